"""Finds a live wiki's sheets and plots, including those that no longer use their template."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from wikibot.mediawiki.client import Client
from wikibot.mediawiki.transport import Json
from wikibot.model.content import PLOT, is_sheet
from wikibot.model.page import Revision, seconds
from wikibot.model.summaries import Job, job_of
from wikibot.sources.base import Scope
from wikibot.sources.cache import Cache
from wikibot.sources.index import read_index
from wikibot.sources.revisions import REVISION_FIELDS, Head, heads, revision_of
from wikibot.wikitext.titles import TEMPLATE, is_legal

_INDEX_MARGIN = 24 * 3600
"""Recent changes are read from this long before the index was saved, since a run takes time."""
_LATEST_CHANGES = 500
_CHANGES = {"list": "recentchanges", "rcprop": "ids|title|timestamp|user|comment"}


class _Suspect(NamedTuple):
    revision: int
    page: int
    namespace: int


class Discovery:
    def __init__(self, client: Client, cache: Cache, scope: Scope) -> None:
        self._client, self._cache, self._scope = client, cache, scope

    @cached_property
    def sheets(self) -> list[Head]:
        return self._users_of(is_sheet, gtinamespace=sorted(self._scope.namespaces))

    @cached_property
    def sheet_titles(self) -> dict[int, str]:
        """By page id. When only some sheets are audited, this is all that is asked about the rest."""
        if "sheets" in vars(self):
            return {head.id: head.title for head in self.sheets}
        query = {"tiprop": "pageid|title", "tinamespace": sorted(self._scope.namespaces), "tilimit": "max"}
        return {
            page["pageid"]: page["title"]
            for batch in self._client.batches(self._templates(is_sheet))
            for template in self._client.listing("pages", titles=batch, prop="transcludedin", **query)
            for page in template.get("transcludedin", ())
        }

    @cached_property
    def plots(self) -> list[Head]:
        return self._users_of(PLOT.__eq__)

    @cached_property
    def lost(self) -> list[Head]:
        """Known from the index or from recent changes, and on neither template's list."""
        listed = self.sheet_titles.keys() | {head.id for head in self.plots}
        indexed, saved = self._index()
        missing = {id: title for id, title in indexed.items() if id not in listed}
        # Only an edit can take a page off a list, so the creation of other pages costs nothing here.
        edits = self._edits_since(saved - _INDEX_MARGIN if saved else 0)
        lost = self._heads("pageids", {*missing, *self._holding(edits, "old_revid", listed | indexed.keys())})
        # A page that was deleted and restored may have a new id.
        lost |= self._heads(
            "titles", {title for id, title in missing.items() if id not in lost and is_legal(title)}
        )
        return [head for id, head in lost.items() if id not in listed]

    @cached_property
    def never_listed(self) -> list[Head]:
        """Pages among the latest changes whose sheet or plot has been broken from its first save."""
        known = self.sheet_titles.keys() | {head.id for head in (*self.plots, *self.lost)}
        return list(self._heads("pageids", self._holding(self._latest_changes, "revid", known)).values())

    @cached_property
    def _latest_changes(self) -> list[Json]:
        reply = self._client.read("query", **_CHANGES, rctype="edit|new", rclimit=_LATEST_CHANGES)
        return list(reply["query"]["recentchanges"])

    def _edits_since(self, since: int) -> Iterable[Json]:
        latest = self._latest_changes
        if len(latest) < _LATEST_CHANGES or seconds(latest[-1]["timestamp"]) < since:
            return (c for c in latest if c["type"] == "edit" and seconds(c["timestamp"]) >= since)
        return self._client.listing(
            "recentchanges", **_CHANGES, rctype="edit", rclimit="max", rcend=since or None
        )

    def _templates(self, is_wanted: Callable[[str], bool]) -> list[str]:
        roles = self._scope.reader.vocabulary.roles
        return [f"Template:{name}" for name, role in roles.items() if is_wanted(role)]

    def _users_of(self, is_wanted: Callable[[str], bool], **query: object) -> list[Head]:
        query |= {"generator": "transcludedin", "gtilimit": "max"}
        return list(self._heads("titles", self._templates(is_wanted), **query).values())

    def _heads(self, key: str, values: Iterable[int | str], **query: object) -> dict[int, Head]:
        batches = self._client.batches(sorted(values))
        return {head.id: head for batch in batches for head in heads(self._client, **{key: batch}, **query)}

    def _index(self) -> tuple[dict[int, str], int | None]:
        """The index as the bot last saved it, and when that was."""
        unproven: Revision | None = None
        for revision in self._index_revisions():
            if revision.digest and self._scope.saved_index(revision):
                return self._read_index(revision), revision.time
            if revision.digest and revision.job == Job.INDEX:
                unproven = unproven or revision
        # A visitor may not know which account is the bot. An extra page to look at does no harm.
        return self._read_index(unproven) if unproven else {}, None

    def _index_revisions(self) -> Iterator[Revision]:
        """Newest first; then those of any page that was moved away from the index's title."""

        def revisions(**page: object) -> Iterator[Revision]:
            query = {"prop": "revisions", "rvprop": REVISION_FIELDS, "rvlimit": 20}
            for found in self._client.listing("pages", **page, **query):
                yield from map(revision_of, found.get("revisions", ()))

        title, exists = self._scope.index_title, False
        for revision in revisions(titles=title):
            exists = True
            yield revision
        # Only admins can move a page without leaving a redirect.
        moves = {"list": "logevents", "letype": "move", "letitle": title, "leprop": "ids", "lelimit": "max"}
        for move in self._client.listing("logevents", **moves) if exists else ():
            yield from revisions(pageids=move["logpage"])

    def _read_index(self, revision: Revision) -> dict[int, str]:
        table = self._cache.table("index", revision.digest)
        if (text := table.get("text")) is None:
            text = "".join(text for _, text in self._client.revision_texts([revision.id])).encode()
            table.put({"text": text})
        return read_index(text.decode())

    def _holding(self, changes: Iterable[Json], side: str, known: set[int]) -> set[int]:
        """The other pages that had a sheet or a plot on one side of these changes."""
        suspects = {
            f"{change[side]} {change['pageid']}": _Suspect(change[side], change["pageid"], change["ns"])
            for change in changes
            if change["pageid"] not in known and change["ns"] != TEMPLATE and not self._is_bots(change)
        }
        table = self._cache.table(f"recent {side}", self._scope.reader.edition)
        stored = table.everything()
        table.remove(stored.keys() - suspects.keys())
        unread = {suspect.revision: key for key, suspect in suspects.items() if key not in stored}
        read = dict.fromkeys(unread.values(), b"[]")
        for id, text in self._client.revision_texts(list(unread)):
            read[unread[id]] = json.dumps(sorted(self._scope.reader.read(text).roles)).encode()
        table.put(read)
        roles = stored | read
        return {
            suspect.page
            for key, suspect in suspects.items()
            for role in (json.loads(roles[key]) if roles[key] != b"[]" else ())
            if role == PLOT or (is_sheet(role) and suspect.namespace in self._scope.namespaces)
        }

    def _is_bots(self, change: Json) -> bool:
        return change.get("user") in self._scope.bots and job_of(change.get("comment", "")) is not None
