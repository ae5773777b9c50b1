"""A live wiki as a source."""

import logging
from collections.abc import Callable, Collection, Iterable, Mapping

from wikibot.config.settings import SETTINGS_PAGE
from wikibot.errors import WikibotError
from wikibot.mediawiki.client import Client
from wikibot.mediawiki.storage import local_file
from wikibot.model.groups import Groups
from wikibot.model.page import Page, Text
from wikibot.sources.base import Scope, Selection, Shelf, Source, T
from wikibot.sources.cache import Cache, CacheDamaged
from wikibot.sources.discovery import Discovery
from wikibot.sources.histories import Histories
from wikibot.sources.links import Links
from wikibot.sources.live_aliases import read_synonyms
from wikibot.sources.live_groups import read_groups
from wikibot.sources.revisions import Head, heads, heads_reached
from wikibot.wikitext.titles import CATEGORY, is_legal

log = logging.getLogger(__name__)


class LiveWiki(Source):
    def __init__(self, client: Client) -> None:
        self.client = client
        self.dialect, self.links, self.account = (
            client.site.dialect,
            Links(client.site.script),
            client.account,
        )
        self.cache: Cache = Cache(local_file(client.url, ".sqlite"))

    def with_shelf(self, scope: Scope, job: Callable[[Shelf], T]) -> T:
        return self._with_cache(lambda cache: job(_LiveShelf(self.client, cache, scope)))

    def texts(self, titles: Iterable[str]) -> dict[str, Text]:
        return self.client.texts(titles)

    def members(self, category: str) -> list[str]:
        return [head.title for head in _members(self.client, category)]

    def title_of(self, page_id: int) -> str | None:
        return next((head.title for head in heads(self.client, pageids=page_id)), None)

    def settings_page(self) -> str | None:
        query = {"titles": SETTINGS_PAGE, "prop": "revisions", "rvprop": "sha1"}
        revisions = [r for page in self.client.listing("pages", **query) for r in page.get("revisions", ())]

        def read(cache: Cache) -> str:
            table = cache.table("settings", revisions[0]["sha1"])
            if (text := table.get("text")) is None:
                text = (self.texts([SETTINGS_PAGE])[SETTINGS_PAGE].text or "").encode()
                table.put({"text": text})
            return text.decode()

        return self._with_cache(read) if revisions else None

    def synonyms(self, templates: Iterable[str]) -> Mapping[str, str]:
        return read_synonyms(self.client, templates)

    def groups(self, names: list[str]) -> Groups:
        return read_groups(self.client, names)

    def _with_cache(self, job: Callable[[Cache], T]) -> T:
        for on_disk in (True, False):
            try:
                return job(self.cache)
            except CacheDamaged as damage:
                log.info("Starting again with an empty cache: %s", damage)
                self.cache = self.cache.replacement(on_disk=on_disk)
        return job(self.cache)


class _LiveShelf:
    def __init__(self, client: Client, cache: Cache, scope: Scope) -> None:
        self._client = client
        self._histories = Histories(client, cache, scope.reader)
        self._found = Discovery(client, cache, scope)
        self._by_name: dict[str, Head | None] = {}

    def sheets(self, selection: Selection) -> list[Page]:
        if not selection:
            wanted = [*self._found.sheets, *self._found.lost, *self._found.never_listed]
            # The plots are needed next, and reading them together takes fewer requests.
            self._pages([*wanted, *self._found.plots])
            return self._pages(wanted)
        chosen = self._named(list(map(self._client.site.dialect.titles.normal, selection.pages)))
        for category in selection.categories:
            known = self.known()
            chosen += [head for head in _members(self._client, category) if head.id in known]
        return self._pages(chosen)

    def plots(self) -> list[Page]:
        return self._pages([*self._found.plots, *self._found.lost])

    def others(self, titles: Collection[str]) -> list[Page]:
        sheets = set(self._found.sheet_titles.values())
        return self._pages(self._look_up(sorted(set(titles) - sheets)))

    def known(self) -> dict[int, str]:
        others = (*self._found.plots, *self._found.lost, *self._found.never_listed)
        return self._found.sheet_titles | {head.id: head.title for head in others}

    def _pages(self, wanted: list[Head]) -> list[Page]:
        return self._histories.pages(list({head.id: head for head in wanted}.values()))

    def _named(self, titles: list[str]) -> list[Head]:
        if unasked := sorted(set(titles) - self._by_name.keys()):
            # A character stays itself when a player turns its page into a redirect.
            lost = {head.title: head for head in self._found.lost}
            self._by_name |= dict.fromkeys(unasked) | heads_reached(self._client, unasked) | lost
        return list(filter(None, map(self._by_name.get, titles)))

    def _look_up(self, titles: list[str]) -> list[Head]:
        batches = self._client.batches(list(filter(is_legal, titles)))
        return [head for batch in batches for head in heads(self._client, titles=batch)]


def _members(client: Client, category: str) -> list[Head]:
    title = client.site.dialect.titles.normal(category, CATEGORY)
    if not is_legal(title) or not (
        members := list(heads(client, generator="categorymembers", gcmtitle=title, gcmlimit="max"))
    ):
        raise WikibotError(f"{title} has no pages.")
    return members
