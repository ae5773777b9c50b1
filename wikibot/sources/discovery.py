"""Finds a live wiki's sheets and plots, including those that no longer use their template."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from wikibot.reading.content import PLOT, is_sheet
from wikibot.reading.page import Revision
from wikibot.reading.summaries import Job, job_of
from wikibot.sources.base import Scope
from wikibot.sources.cache import Cache
from wikibot.sources.index import read_index
from wikibot.sources.revisions import REVISION_FIELDS, Head, heads, revision_of
from wikibot.wiki.client import Client
from wikibot.wikitext.titles import TEMPLATE, is_legal

_INDEX_MARGIN = 24 * 3600
"""Recent changes are read from this long before the index was saved, since a run takes time."""


class Found(NamedTuple):
    sheets: dict[int, Head]
    plots: dict[int, Head]
    lost: dict[int, Head]
    """Known from the index or from recent changes, and on neither template's list."""


class _Suspect(NamedTuple):
    revision: int
    page: int
    namespace: int


class Discovery:
    def __init__(self, client: Client, cache: Cache, scope: Scope) -> None:
        self._client, self._cache, self._scope = client, cache, scope

    def find(self) -> Found:
        sheets = self._users_of(is_sheet, gtinamespace=sorted(self._scope.namespaces))
        plots = {id: head for id, head in self._users_of(PLOT.__eq__).items() if head.namespace != TEMPLATE}
        listed = sheets.keys() | plots.keys()
        indexed, saved = self._index()
        missing = {id: title for id, title in indexed.items() if id not in listed}
        lost = self._heads("pageids", {*missing, *self._recently_held(listed | indexed.keys(), saved)})
        # A page that was deleted and restored may have a new id.
        lost |= self._heads(
            "titles", {title for id, title in missing.items() if id not in lost and is_legal(title)}
        )
        return Found(sheets, plots, {id: head for id, head in lost.items() if id not in listed})

    def _users_of(self, is_wanted: Callable[[str], bool], **query: object) -> dict[int, Head]:
        vocabulary = self._scope.reader.vocabulary
        titles = [f"Template:{name}" for name, role in vocabulary.roles.items() if is_wanted(role)]
        return self._heads("titles", titles, generator="transcludedin", gtilimit="max", **query)

    def _heads(self, key: str, values: Iterable[int | str], **query: object) -> dict[int, Head]:
        batches = self._client.batches(sorted(values))
        return {head.id: head for batch in batches for head in heads(self._client, **{key: batch}, **query)}

    def _index(self) -> tuple[dict[int, str], int | None]:
        """The index as the bot last saved it, and when that was."""
        unproven: Revision | None = None
        query = {
            "titles": self._scope.index_title,
            "prop": "revisions",
            "rvprop": REVISION_FIELDS,
            "rvlimit": 20,
        }
        for page in self._client.listing("pages", **query):
            for revision in map(revision_of, page.get("revisions", ())):
                if revision.digest and self._scope.saved_index(revision):
                    return self._read_index(revision), revision.time
                if revision.digest and revision.job == Job.INDEX:
                    unproven = unproven or revision
        # A visitor may not know which account is the bot. An extra page to look at does no harm.
        return self._read_index(unproven) if unproven else {}, None

    def _read_index(self, revision: Revision) -> dict[int, str]:
        table = self._cache.table("index", revision.digest)
        if (text := table.get("text")) is None:
            text = "".join(text for _, text in self._client.revision_texts([revision.id])).encode()
            table.put({"text": text})
        return read_index(text.decode())

    def _recently_held(self, known: set[int], index_saved: int | None) -> set[int]:
        """Other pages that had a sheet or a plot just before or after a recent edit."""
        suspects = dict(self._recent_revisions(known, index_saved))
        table = self._cache.table("recent", self._scope.reader.edition)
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

    def _recent_revisions(self, known: set[int], index_saved: int | None) -> Iterator[tuple[str, _Suspect]]:
        changes = self._client.listing(
            "recentchanges",
            list="recentchanges",
            rctype="edit|new",
            rcprop="ids|title|timestamp|user|comment",
            rclimit="max",
            rcend=index_saved and index_saved - _INDEX_MARGIN,
        )
        seen: set[int] = set()
        for change in changes:
            page, namespace = change["pageid"], change["ns"]
            is_bots = change.get("user") in self._scope.bots and job_of(change.get("comment", ""))
            if page in known or namespace == TEMPLATE or is_bots:
                continue
            for id in {change["revid"], change["old_revid"]} - {0} - seen:
                seen.add(id)
                yield f"{id} {change['timestamp']}", _Suspect(id, page, namespace)
