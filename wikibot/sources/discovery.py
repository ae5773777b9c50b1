"""Finds a live wiki's sheets and plots, including those that no longer use their template."""

import json
from collections.abc import Callable
from functools import cached_property

from wikibot.mediawiki.client import Client
from wikibot.mediawiki.logs import RecentEdit, edits_since, latest_edits
from wikibot.mediawiki.pages import PageInfo, pages_by_id, pages_by_title, pages_using, titles_using
from wikibot.model.content import ENTRY, PLOT, is_sheet
from wikibot.parsing.vocabulary import STANDARD_TEMPLATES
from wikibot.sources.base import Scope
from wikibot.sources.cache import Cache
from wikibot.wikitext.titles import TEMPLATE

LATEST_CHANGES = 500


class Discovery:
    """Lists the game's pages without reading their histories. Each list is asked for once.

    The wiki lists the pages that use a template today. A page that was blanked or broken is not among them,
    so the bot also looks in its own index, and at the edits made since it saved that.
    """

    def __init__(self, client: Client, cache: Cache, scope: Scope) -> None:
        self._client, self._cache, self._scope = client, cache, scope

    @cached_property
    def sheets(self) -> list[PageInfo]:
        return pages_using(self._client, self._templates(is_sheet), self._scope.namespaces)

    @cached_property
    def sheet_titles(self) -> dict[int, str]:
        """By page id. When only some sheets are audited, this is all that is asked about the rest."""
        if "sheets" in vars(self):
            return {page.id: page.title for page in self.sheets}
        return titles_using(self._client, self._templates(is_sheet), self._scope.namespaces)

    @cached_property
    def plots(self) -> list[PageInfo]:
        """These include the redirects that hold an entry, which staff meant for a sheet that has moved."""
        return pages_using(self._client, self._templates(PLOT.__eq__), None, STANDARD_TEMPLATES[ENTRY])

    @cached_property
    def lost(self) -> list[PageInfo]:
        """The pages that once held a sheet or a plot, and now use neither template."""
        index, listed = self._scope.index_page, self.sheet_titles.keys() | {page.id for page in self.plots}
        # Only an edit can remove a template, so the creation of other pages costs nothing here.
        before_edits = {edit.parent: edit for edit in self._edits_since_index if edit.parent}
        emptied = self._game_pages_among("before", before_edits, listed | index.pages.keys())
        lost = {page.id: page for page in pages_by_id(self._client, {*index.pages.keys() - listed, *emptied})}
        # A page that was deleted and restored, or imported, may have a new id.
        titles = {*self.sheet_titles.values(), *(page.title for page in (*self.plots, *lost.values()))}
        restored = pages_by_title(self._client, set(index.pages.values()) - titles)
        return [page for id, page in (lost | {p.id: p for p in restored}).items() if id not in listed]

    @cached_property
    def never_listed(self) -> list[PageInfo]:
        """The pages whose sheet or plot has been broken or hidden from its first save."""
        known = self.sheet_titles.keys() | {page.id for page in (*self.plots, *self.lost)}
        earlier = self._edits_since_index if self._scope.index_page.since else []
        after_edits = {edit.revision: edit for edit in (*self._latest_edits, *earlier)}
        return pages_by_id(self._client, self._game_pages_among("after", after_edits, known))

    @cached_property
    def _latest_edits(self) -> list[RecentEdit]:
        return latest_edits(self._client, LATEST_CHANGES)

    @cached_property
    def _edits_since_index(self) -> list[RecentEdit]:
        latest, since = self._latest_edits, self._scope.index_page.since
        if len(latest) < LATEST_CHANGES or latest[-1].time < since:
            return [edit for edit in latest if edit.time >= since]
        return list(edits_since(self._client, since))

    def _templates(self, is_wanted: Callable[[str], bool]) -> list[str]:
        return [name for name, role in self._scope.reader.vocabulary.roles.items() if is_wanted(role)]

    def _game_pages_among(self, side: str, revisions: dict[int, RecentEdit], known: set[int]) -> set[int]:
        """The ids of the pages, apart from the known ones, that had a sheet or a plot in these revisions."""
        edits = {
            str(id): edit
            for id, edit in revisions.items()
            if edit.page_id not in known and edit.namespace != TEMPLATE
            if not (edit.job and edit.user in self._scope.bots)
        }
        table = self._cache.table(f"roles {side} recent edits", self._scope.reader.edition)
        cached = table.everything()
        table.remove(cached.keys() - edits.keys())
        fetched = {
            str(id): json.dumps(sorted(self._scope.reader.read(text).roles)).encode()
            for id, text in self._client.revision_texts([int(id) for id in edits if id not in cached])
        }
        table.put(fetched)
        return {
            edits[id].page_id
            for id, roles in (cached | fetched).items()
            if id in edits and roles != b"[]"
            for role in json.loads(roles)
            if role == PLOT or (is_sheet(role) and edits[id].namespace in self._scope.namespaces)
        }
