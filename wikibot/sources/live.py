"""A live wiki as a source."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import datetime
from functools import cached_property

from wikibot.config.settings import SETTINGS_PAGES
from wikibot.mediawiki import logs, pages
from wikibot.mediawiki.client import Client
from wikibot.mediawiki.pages import PageInfo, TitlePair
from wikibot.mediawiki.revisions import latest_by_title, latest_versions, newest_revisions
from wikibot.mediawiki.storage import local_file
from wikibot.mediawiki.users import AccountNames, read_groups
from wikibot.model.groups import Account, Groups
from wikibot.model.page import Page, Revision, Text, digest_of
from wikibot.model.summaries import Job
from wikibot.parsing.reader import Reader
from wikibot.records.replay import is_complete
from wikibot.sources.base import NoSuchSheet, PageStore, SavedText, Scope, Selection, Source
from wikibot.sources.cache import Cache
from wikibot.sources.discovery import Discovery
from wikibot.sources.histories import HistoryLoader
from wikibot.sources.index import Index, read_index
from wikibot.sources.links import Links
from wikibot.wikitext.titles import CATEGORY


class LiveWiki(Source):
    """A wiki that is read through its API, with a local cache of what has been read before."""

    client: Client
    cache: Cache

    def __init__(self, client: Client) -> None:
        self.client, self.account, self.page_bytes = client, client.account, client.site.page_bytes
        self.dialect, self.links = client.site.dialect, Links(client.site.script)
        self.cache = Cache(local_file(client.url, ".sqlite"))
        self._is_private: dict[str, bool] = {}

    def pages(self, scope: Scope) -> PageStore:
        return LivePages(self.client, self.cache, scope)

    def texts(self, titles: Iterable[str]) -> dict[str, Text]:
        return self.client.texts(titles)

    def versions(self, titles: list[str]) -> dict[str, str]:
        return latest_versions(self.client, titles)

    def private(self, titles: Sequence[str]) -> set[str]:
        if unasked := [title for title in titles if title not in self._is_private]:
            private = self.client.private_titles(unasked)
            self._is_private |= {title: title in private for title in unasked}
        return {title for title in titles if self._is_private[title]}

    def revision_texts(self, ids: Sequence[int]) -> dict[int, str]:
        return dict(self.client.revision_texts(ids))

    def members(self, category: str) -> list[str]:
        return [page.title for page in _members(self.client, category)]

    def subpages(self, title: str) -> list[str]:
        namespace, name = self.dialect.titles.split(title)
        return pages.titles_starting(self.client, namespace, f"{name}/")

    def title_of(self, page_id: int) -> str | None:
        return next((page.title for page in pages.pages_by_id(self.client, [page_id])), None)

    def now(self) -> datetime:
        return self.client.now()

    def groups(self, names: list[str], accounts: list[Account]) -> Groups:
        return read_groups(self.client, names, accounts)

    def account_finder(self) -> Callable[[str, int], str | None]:
        return AccountNames(self.client).holder

    def _settings_pages(self) -> Iterator[Text]:
        for title, latest in latest_by_title(self.client, SETTINGS_PAGES).items():
            yield Text(title, self._cached_text("settings", latest), revision=latest.id)

    def last_text(self, title: str, is_wanted: Callable[[Revision], bool]) -> SavedText | None:
        for revision in filter(is_wanted, self._revisions_at(title)):
            if (text := self._cached_text(title, revision)) is not None:
                return SavedText(text, revision.time)
        return None

    def index(self, title: str, is_bots: Callable[[Revision], bool]) -> Index:
        unproven: Revision | None = None
        for revision in self._revisions_at(title):
            if is_bots(revision) and (text := self._cached_text("index", revision)) is not None:
                return read_index(text, revision.time)
            if revision.digest and revision.job == Job.INDEX:
                unproven = unproven or revision
        # A visitor may not know which account is the bot. An extra page to look at does no harm.
        return read_index(self._cached_text("index", unproven) or "", None) if unproven else Index()

    def template_links(self, names: list[str]) -> tuple[list[TitlePair], list[TitlePair]]:
        return pages.template_links(self.client, names)

    def histories(self, titles: Collection[str], reader: Reader, kind: str) -> list[Page]:
        found = pages.pages_by_title(self.client, list(titles))
        return HistoryLoader(self.client, self.cache, reader, kind).pages(found) if found else []

    def _revisions_at(self, title: str) -> Iterator[Revision]:
        """A page's revisions, newest first; then those of any page that was moved away from its title."""
        exists = False
        for revision in newest_revisions(self.client, title):
            exists = True
            yield revision
        # Only admins can move a page without leaving a redirect.
        for move in logs.moves(self.client, title) if exists else ():
            yield from newest_revisions(self.client, move.page_id)

    def _cached_text(self, kind: str, revision: Revision) -> str | None:
        """A revision's text, or None if it is hidden or missing. The cache keeps one text of each kind."""
        if not revision.digest:
            return None
        table = self.cache.table(kind, revision.digest)
        if (cached := table.get("text")) is not None:
            return cached.decode()
        text = self.revision_texts([revision.id]).get(revision.id, "")
        if not text and revision.digest != digest_of(""):
            return None
        table.put({"text": text.encode()})
        return text


class LivePages:
    """The PageStore of a live wiki."""

    def __init__(self, client: Client, cache: Cache, scope: Scope) -> None:
        self._client, self.scope = client, scope
        self.loader = HistoryLoader(client, cache, scope.reader)
        self._load = self.loader.pages
        self._found, self._is_upgraded = Discovery(client, cache, scope), bool(scope.index_page.upgraded)
        self._by_title: dict[str, PageInfo | None] = {}
        self._others: dict[str, PageInfo | None] = {}

    def sheets(self, selection: Selection) -> list[Page]:
        if not selection:
            wanted = [*self._found.sheets, *self._found.never_listed]
            # The plots are needed next, and reading them together takes fewer requests.
            self._load([*wanted, *self._found.lost, *self._found.plots])
            return self._load([*wanted, *self._lost])
        chosen = self._reached(list(map(self._client.site.dialect.titles.normal, selection.pages)))
        for category in selection.categories:
            known = self.known()
            chosen += [page for page in _members(self._client, category) if page.id in known]
        return self._load(chosen)

    def plots(self) -> list[Page]:
        # From format 3 on, even a plot in a comment keeps a copy of it from counting.
        buried = self._found.never_listed if self._is_upgraded else []
        return self._load([*self._found.plots, *self._found.lost, *buried])

    def others(self, titles: Collection[str]) -> list[Page]:
        wanted = sorted(set(titles).difference(self._found.sheet_titles.values()))
        if unasked := [title for title in wanted if title not in self._others]:
            normal = self._client.site.dialect.titles.normal
            found = {normal(page.title): page for page in pages.pages_by_title(self._client, unasked)}
            self._others |= {title: found.get(normal(title)) for title in unasked}
        return self._load(list(filter(None, map(self._others.get, wanted))))

    def add(self, page: PageInfo, *, is_sheet: bool, is_plot: bool) -> None:
        """Take in a page that has become a sheet's or a plot's since the wiki listed them."""
        if is_sheet:
            self._found.sheets.append(page)
            self._found.sheet_titles[page.id] = page.title
        if is_plot:
            self._found.plots.append(page)
        self._others.pop(self._client.site.dialect.titles.normal(page.title), None)
        self._by_title.clear()

    def was_asked_for(self, title: str) -> bool:
        """Whether an answer so far has depended on what has this title, even if nothing has."""
        normal = self._client.site.dialect.titles.normal(title)
        return normal in self._others or normal in self._by_title

    def known(self) -> dict[int, str]:
        others = (*self._found.plots, *self._lost, *self._found.never_listed)
        return self._found.sheet_titles | {page.id: page.title for page in others}

    @cached_property
    def _lost(self) -> list[PageInfo]:
        """After an import, the ids in the index lead to other pages, which never held a sheet or a plot."""
        held = {p.id for p in self._load(self._found.lost) if p.roles or not is_complete(p)}
        return [page for page in self._found.lost if page.id in held]

    def _reached(self, titles: list[str]) -> list[PageInfo]:
        if unasked := sorted(set(titles) - self._by_title.keys()):
            # A character stays itself when a player turns its page into a redirect.
            ungendered = self._client.site.dialect.titles.ungendered
            lost = {ungendered(page.title): page for page in self._lost}
            self._by_title |= dict.fromkeys(unasked) | pages.pages_reached(self._client, unasked) | lost
        return list(filter(None, map(self._by_title.get, titles)))


def _members(client: Client, category: str) -> list[PageInfo]:
    title = client.site.dialect.titles.normal(category, CATEGORY)
    if not (members := pages.category_members(client, title)):
        raise NoSuchSheet(f"{title} has no pages.")
    return members
