"""A Special:Export XML file, read as a stream."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from wikibot import limits
from wikibot.config.settings import SETTINGS_PAGE
from wikibot.errors import WikibotError
from wikibot.reading.content import Content
from wikibot.reading.dialect import Dialect
from wikibot.reading.page import Page, Revision, Text, digest_of, seconds
from wikibot.reading.summaries import job_of, link_of
from wikibot.sources.base import Scope, Shelf, T, synonyms_among
from wikibot.sources.links import Links
from wikibot.sources.offline import LoadedShelf, OfflineSource
from wikibot.wikitext.titles import MEDIAWIKI, PROJECT, STANDARD_NAMESPACES, TEMPLATE, Titles


class _Exported(NamedTuple):
    id: int
    title: str
    namespace: int
    redirect: str | None
    revisions: list[Revision]
    latest_text: str | None


class Export(OfflineSource):
    """Takes two passes, because the settings and the templates' redirects decide how pages are read."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        if path.stat().st_size > limits.EXPORT_BYTES:
            raise WikibotError(
                f"{path} is past the limit of {limits.EXPORT_BYTES // 1024**3} GiB for an export."
            )
        self._path = path
        self._redirects: dict[str, str] = {}
        self.notices = (
            "An export has no user groups: only the staff named in the settings or by --staff count.",
        )
        for page in self._pages(lambda digest, text: None):
            titles = self.dialect.titles
            if page.namespace == TEMPLATE and page.redirect:
                self._redirects[titles.split(page.title)[1]] = titles.split(page.redirect)[1]
            elif page.namespace == MEDIAWIKI and page.title == titles.normal(SETTINGS_PAGE):
                self._keep_text(page)

    def synonyms(self, templates: Iterable[str]) -> Mapping[str, str]:
        return synonyms_among(self._redirects, templates)

    def with_shelf(self, scope: Scope, job: Callable[[Shelf], T]) -> T:
        packed: dict[str, bytes] = {}
        contents = lru_cache(maxsize=5_000)(
            lambda digest: Content.unpack(packed[digest]) if digest in packed else Content()
        )

        def read(digest: str, text: str) -> None:
            if digest not in packed and (content := scope.reader.read(text)) != Content():
                packed[digest] = content.pack()

        pages: dict[str, Page] = {}
        for exported in self._pages(read):
            page = Page.read(exported.id, exported.title, exported.namespace, exported.revisions, contents)
            if earlier := pages.get(page.title):
                revisions = {revision.id: revision for revision in (*earlier.revisions, *page.revisions)}
                page = Page.read(earlier.id, page.title, page.namespace, revisions.values(), contents)
            pages[page.title] = page
            is_current = page.latest in exported.revisions
            if is_current and (
                page.roles or page.namespace == PROJECT or page.namespace - 1 in scope.namespaces
            ):
                self._keep_text(exported)
        return job(LoadedShelf(self, scope, list(pages.values())))

    def _keep_text(self, page: _Exported) -> None:
        latest = max(page.revisions, key=lambda revision: revision.moment)
        self.current[page.title] = Text(page.title, page.latest_text, page.id, latest.id)

    def _pages(self, on_text: Callable[[str, str], None]) -> Iterator[_Exported]:
        try:
            yield from self._parse(on_text)
        except OSError as error:
            raise WikibotError(f"Cannot read {self._path}: {error.strerror}.") from None
        except DefusedXmlException:
            raise WikibotError(
                f"{self._path} declares XML entities, which no MediaWiki export does."
            ) from None
        except ParseError as error:
            raise WikibotError(f"{self._path} is cut short, or is not well-formed XML: {error}.") from None
        except (ValueError, LookupError) as error:
            raise WikibotError(f"{self._path} is not a MediaWiki export that can be read: {error}.") from None

    def _parse(self, on_text: Callable[[str, str], None]) -> Iterator[_Exported]:
        revisions: list[Revision] = []
        latest: tuple[tuple[int, int], str | None] = ((-1, -1), None)
        with self._path.open("rb") as file:
            events = iterparse(file, events=("start", "end"))
            _, root = next(events)
            if _name(root) != "mediawiki":
                raise ValueError(f"it starts with <{_name(root)}>, not <mediawiki>")
            # An export written by hand may have no ids, so pages and revisions are numbered as they come.
            for number, (event, element) in enumerate(events):
                if event != "end":
                    continue
                element.tag = _name(element)
                if element.tag == "siteinfo":
                    self._read_siteinfo(element)
                elif element.tag == "revision":
                    revision, text = _revision(element, number)
                    if revision.digest and text is not None:
                        on_text(revision.digest, text)
                    revisions.append(revision)
                    latest = max(latest, (revision.moment, text), key=lambda pair: pair[0])
                    element.clear()
                elif element.tag == "page":
                    if revisions:
                        yield self._page(element, number, revisions, latest[1])
                    revisions, latest = [], ((-1, -1), None)
                    root.clear()

    def _page(self, element: Element, number: int, revisions: list[Revision], text: str | None) -> _Exported:
        namespace, name = self.dialect.titles.split(element.findtext("title", ""))
        redirect = element.find("redirect")
        target = redirect.get("title") if redirect is not None else None
        if not target and (written := re.match(r"(?i)\s*#redirect\s*\[\[([^\]|]+)", text or "")):
            target = written[1]
        title, page_id = self.dialect.titles.join(namespace, name), int(element.findtext("id") or number)
        return _Exported(page_id, title, int(element.findtext("ns") or namespace), target, revisions, text)

    def _read_siteinfo(self, siteinfo: Element) -> None:
        names = {
            int(namespace.get("key", 0)): namespace.text or "" for namespace in siteinfo.iter("namespace")
        }
        capitalise = siteinfo.findtext("case") != "case-sensitive"
        self.dialect = Dialect(Titles(STANDARD_NAMESPACES | names, capitalise=capitalise))
        base = urlsplit(siteinfo.findtext("base", ""))
        if base.netloc:
            # MediaWiki takes ?title= and ?diff= at the address of any page.
            self.links = Links(f"{base.scheme}://{base.netloc}{re.sub(r'(?<=index.php)/.*', '', base.path)}")


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _revision(element: Element, number: int) -> tuple[Revision, str | None]:
    body = element.find("text")
    is_withheld = (
        body is None or "deleted" in body.attrib or (not body.text and body.get("bytes", "0") != "0")
    )
    text = None if body is None or is_withheld else body.text or ""
    user = element.findtext("contributor/username") or element.findtext("contributor/ip") or None
    timestamp = element.findtext("timestamp")
    if not timestamp:
        raise ValueError("a revision has no timestamp")
    summary, model = element.findtext("comment", ""), element.findtext("model")
    revision = Revision(
        id=int(element.findtext("id") or number),
        parent=int(element.findtext("parentid") or 0),
        time=seconds(timestamp.strip()),
        user=user,
        digest=None if text is None else digest_of(text),
        job=job_of(summary),
        link=link_of(summary),
        model=None if model == "wikitext" else model or None,
    )
    return revision, text
