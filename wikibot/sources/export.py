"""A Special:Export XML file as a source."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from wikibot.errors import WikibotError
from wikibot.model.content import Content
from wikibot.model.page import Page, Revision, Text
from wikibot.parsing.reader import Reader
from wikibot.records.moves import title_periods
from wikibot.sources.base import PageStore, SavedText, Scope
from wikibot.sources.contents import ContentStore
from wikibot.sources.export_stream import ExportedPage, ExportStream
from wikibot.sources.offline import LoadedPages, OfflineSource
from wikibot.wikitext.dates import months_in, order_in
from wikibot.wikitext.dialect import Dialect
from wikibot.wikitext.titles import MEDIAWIKI, PROJECT, TEMPLATE


class Export(OfflineSource):
    """An XML export. A first pass finds the settings and the aliases, which decide how pages are read."""

    notices = ("An export has no user groups: only the staff named in the settings or by --staff count.",)

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._stream = stream = ExportStream(path)
        self._templates: list[ExportedPage] = []
        self._latest: dict[str, Revision] = {}
        # An export does not list the wiki's words for a redirect, but its redirects show them.
        redirect_words, has_text, lacks_text = set(Dialect.redirect_words), False, False
        for page in stream.pages():
            self._latest[page.title] = max(page.revisions, key=lambda revision: revision.moment)
            has_text, lacks_text = (
                has_text or bool(page.current.text),
                lacks_text or page.current.text is None,
            )
            if page.redirect and (word := re.match(r"\s*(#[^\s:\[]{1,40})", page.current.text or "")):
                redirect_words.add(word[1])
            if page.namespace == TEMPLATE:
                self._templates.append(page)
            elif page.namespace == MEDIAWIKI or page.title.endswith(("/Index", "/Rules")):
                self.current[page.title] = page.current
        if lacks_text and not has_text:
            raise WikibotError(
                f"{path} lists pages but holds none of their text, as dumpBackup.php --stub does."
                " Export them again with their text."
            )
        self.dialect = Dialect(
            stream.titles,
            redirect_words=tuple(sorted(redirect_words)),
            months=months_in(stream.language),
            date_order=order_in(stream.language),
        )
        self.links = stream.links

    def pages(self, scope: Scope) -> PageStore:
        pages: dict[str, Page] = {}
        for page, current in self._read(scope.reader):
            pages[page.title] = page
            is_needed = page.roles or page.namespace == PROJECT or page.namespace - 1 in scope.namespaces
            if is_needed and page.latest.id == current.revision:
                self.current[page.title] = current
        return LoadedPages(self, scope, list(pages.values()))

    def texts(self, titles: Iterable[str]) -> dict[str, Text]:
        """Only the texts that a run usually needs are held in memory. Any other takes one more pass."""
        titles = list(titles)
        if wanted := (self._latest.keys() & map(self.dialect.titles.normal, titles)) - self.current.keys():
            self.current |= {text.title: text for text in self.every_text() if text.title in wanted}
        return super().texts(titles)

    def every_text(self) -> Iterator[Text]:
        return (page.current for page in self._stream.pages())

    def every_title(self) -> Iterable[str]:
        return self._latest

    def last_text(self, title: str, is_wanted: Callable[[Revision], bool]) -> SavedText | None:
        latest = self._latest.get(title)
        if not latest or is_wanted(latest):
            return latest and SavedText(self.texts([title])[title].text or "", latest.time)
        texts: dict[str, str] = {}
        for page in self._stream.pages(texts.__setitem__, title.__eq__):
            if own := [revision for revision in page.revisions if revision.digest and is_wanted(revision)]:
                return SavedText(texts[own[-1].digest or ""], own[-1].time)
        return None

    def template_links(self, names: list[str]) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
        moves = []
        for template in self._templates:
            revisions = tuple(sorted(template.revisions, key=lambda revision: revision.moment))
            page = Page(template.id, template.title, TEMPLATE, revisions, frozenset(), lambda _: Content())
            moves += [
                (new.arrival.moment, old.title, new.title) for old, new in pairwise(title_periods(page))
            ]
        redirects = [(page.title, page.redirect) for page in self._templates if page.redirect]
        return redirects, [(old, new) for _, old, new in sorted(moves)]

    def histories(self, titles: Collection[str], reader: Reader, kind: str) -> list[Page]:
        wanted = self._latest.keys() & titles
        return (
            list({page.title: page for page, _ in self._read(reader, wanted.__contains__)}.values())
            if wanted
            else []
        )

    def _read(
        self, reader: Reader, is_wanted: Callable[[str], bool] = lambda title: True
    ) -> Iterator[tuple[Page, Text]]:
        """Each page with its latest text. One that was exported in parts comes again with each part."""
        contents = ContentStore(reader)
        earlier: dict[str, Page] = {}
        for part in self._stream.pages(contents.add, is_wanted):
            before = earlier.get(part.title)
            revisions = {r.id: r for r in (*(before.revisions if before else ()), *part.revisions)}
            page_id = before.id if before else part.id
            earlier[part.title] = contents.page(page_id, part.title, part.namespace, revisions.values())
            yield earlier[part.title], part.current
