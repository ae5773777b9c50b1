"""A Special:Export XML file."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from wikibot import limits
from wikibot.config.settings import SETTINGS_PAGE
from wikibot.errors import WikibotError
from wikibot.model.content import Content
from wikibot.model.page import Page, Text
from wikibot.sources.base import Scope, Shelf, T, synonyms_among
from wikibot.sources.export_stream import ExportStream
from wikibot.sources.offline import LoadedShelf, OfflineSource
from wikibot.wikitext.dialect import Dialect
from wikibot.wikitext.titles import MEDIAWIKI, PROJECT, TEMPLATE


class Export(OfflineSource):
    """Takes two passes, because the settings and the templates' redirects decide how pages are read."""

    notices = ("An export has no user groups: only the staff named in the settings or by --staff count.",)

    def __init__(self, path: Path) -> None:
        super().__init__()
        if path.stat().st_size > limits.EXPORT_BYTES:
            raise WikibotError(
                f"{path} is past the limit of {limits.EXPORT_BYTES // 1024**3} GiB for an export."
            )
        self._stream = stream = ExportStream(path)
        self._redirects: dict[str, str] = {}
        self._titles: set[str] = set()
        # An export does not list the wiki's words for a redirect, but its redirects show them.
        redirect_words = set(Dialect.redirect_words)
        for page in stream.pages():
            self._titles.add(page.title)
            if page.redirect and (word := re.match(r"\s*(#[^\s:\[]{1,40})", page.current.text or "")):
                redirect_words.add(word[1])
            if page.namespace == TEMPLATE and page.redirect:
                self._redirects[stream.titles.split(page.title)[1]] = stream.titles.split(page.redirect)[1]
            elif page.namespace == MEDIAWIKI and page.title == stream.titles.normal(SETTINGS_PAGE):
                self.current[page.title] = page.current
        self.dialect = Dialect(stream.titles, redirect_words=tuple(sorted(redirect_words)))
        self.links = stream.links

    def synonyms(self, templates: Iterable[str]) -> Mapping[str, str]:
        return synonyms_among(self._redirects, templates)

    def texts(self, titles: Iterable[str]) -> dict[str, Text]:
        """Only the texts that a run usually needs are held in memory. Any other takes one more pass."""
        titles = list(titles)
        if wanted := (set(map(self.dialect.titles.normal, titles)) & self._titles) - self.current.keys():
            self.current |= {text.title: text for text in self.every_text() if text.title in wanted}
        return super().texts(titles)

    def every_text(self) -> Iterator[Text]:
        return (page.current for page in self._stream.pages())

    def with_shelf(self, scope: Scope, job: Callable[[Shelf], T]) -> T:
        packed: dict[str, bytes] = {}
        contents = lru_cache(maxsize=5_000)(
            lambda digest: Content.unpack(packed[digest]) if digest in packed else Content()
        )

        def read(digest: str, text: str) -> None:
            if digest not in packed and (content := scope.reader.read(text)) != Content():
                packed[digest] = content.pack()

        pages: dict[str, Page] = {}
        for exported in self._stream.pages(read):
            # A page may come in several parts, as when its history was exported a piece at a time.
            earlier = pages.get(exported.title)
            revisions = {r.id: r for r in (*(earlier.revisions if earlier else ()), *exported.revisions)}
            page_id = earlier.id if earlier else exported.id
            page = Page.read(page_id, exported.title, exported.namespace, revisions.values(), contents)
            pages[page.title] = page
            is_needed = page.roles or page.namespace == PROJECT or page.namespace - 1 in scope.namespaces
            if is_needed and page.latest.id == exported.current.revision:
                self.current[page.title] = exported.current
        return job(LoadedShelf(self, scope, list(pages.values())))
