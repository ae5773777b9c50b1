"""What files and exports have in common: every page is at hand."""

import re
from collections.abc import Collection, Iterable

from wikibot.errors import WikibotError
from wikibot.model.content import PLOT
from wikibot.model.page import Page, Text
from wikibot.sources.base import Scope, Selection, Source
from wikibot.wikitext.calls import without_comments
from wikibot.wikitext.titles import CATEGORY

_LINK = re.compile(r"\[\[ *+([^:\[\]|][^\[\]|]*)")


class OfflineSource(Source):
    """A source that is read from disk. `current` holds the latest text of its pages, by title."""

    def __init__(self) -> None:
        self.current: dict[str, Text] = {}

    def texts(self, titles: Iterable[str]) -> dict[str, Text]:
        normal = self.dialect.titles.normal
        return {
            title: self.current.get(title) or self.current.get(normal(title), Text(title)) for title in titles
        }

    def every_text(self) -> Iterable[Text]:
        return self.current.values()

    def every_title(self) -> Iterable[str]:
        return self.current

    def subpages(self, title: str) -> list[str]:
        prefix = f"{self.dialect.titles.normal(title)}/"
        return sorted(known for known in self.every_title() if known.startswith(prefix))

    def members(self, category: str) -> list[str]:
        titles = list(dict.fromkeys(page.title for page in self.every_text() if self.is_in(page, category)))
        if not titles:
            raise WikibotError(f"No page's own text puts it in the category {category}.")
        return titles

    def is_in(self, page: Text, category: str) -> bool:
        split = self.dialect.titles.split
        return split(category, CATEGORY) in map(split, _LINK.findall(without_comments(page.text or "")))


class LoadedPages:
    """The PageStore of a source whose pages have all been read."""

    def __init__(self, source: OfflineSource, scope: Scope, pages: list[Page]) -> None:
        self._source, self._scope, self._titles = source, scope, source.dialect.titles
        self._pages = {self._titles.normal(page.title): page for page in pages}
        self._all = pages

    def sheets(self, selection: Selection) -> list[Page]:
        if not selection:
            return [page for page in self._all if page.had_sheet or not page.has_history]
        chosen = list(filter(None, map(self._followed, selection.pages)))
        for category in selection.categories:
            members = [page for page in self._all if page.had_sheet and self._is_in(page, category)]
            if not members:
                raise WikibotError(f"No sheet's own text puts it in the category {category}.")
            chosen += members
        return list(dict.fromkeys(chosen))

    def plots(self) -> list[Page]:
        return [page for page in self._all if PLOT in page.roles]

    def others(self, titles: Collection[str]) -> list[Page]:
        return [page for page in map(self._pages.get, titles) if page]

    def known(self) -> dict[int, str]:
        sheets = [page for page in self._all if page.had_sheet and page.namespace in self._scope.namespaces]
        return {page.id: page.title for page in (*sheets, *self.plots())}

    def _followed(self, title: str) -> Page | None:
        page, seen = self._pages.get(self._titles.normal(title)), set()
        while page and (target := page.content(page.latest).redirect) and target not in seen:
            seen.add(target)
            page = self._pages.get(target)
        return page

    def _is_in(self, page: Page, category: str) -> bool:
        return self._source.is_in(self._source.current[page.title], category)
