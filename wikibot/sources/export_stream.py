"""Reads a Special:Export XML file one revision at a time."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple
from urllib.parse import urlsplit
from xml.etree.ElementTree import Element, ParseError, iterparse

import defusedxml.ElementTree
from xopen import xopen

from wikibot import limits
from wikibot.errors import WikibotError
from wikibot.model.page import Revision, Text, digest_of, seconds
from wikibot.model.summaries import is_undo, job_of, link_of
from wikibot.sources.links import Links
from wikibot.wikitext.dialect import Dialect
from wikibot.wikitext.titles import STANDARD_NAMESPACES, Titles


class ExportedPage(NamedTuple):
    """One <page> element of an export."""

    id: int
    title: str
    namespace: int
    redirect: str | None
    revisions: list[Revision]
    current: Text


class _UnpackedFile:
    """Reads a file that may be compressed, up to the limit on an export's size."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._path, self._file, self._bytes_read = path, file, 0
        self._check_size(path.stat().st_size)

    def read(self, size: int = -1, /) -> bytes:
        try:
            data = self._file.read(size)
        except Exception as error:  # Each compression library has errors of its own.
            raise WikibotError(
                f"{self._path} is cut short or damaged, and cannot be read: {error}."
            ) from None
        self._bytes_read += len(data)
        self._check_size(self._bytes_read)
        return data

    def _check_size(self, size: int) -> None:
        if size > limits.EXPORT_BYTES:
            raise WikibotError(
                f"{self._path} is past the limit of {limits.EXPORT_BYTES // 1024**3} GiB for an export."
            )


class ExportStream:
    """Parses an export, which may be compressed, without holding more than one revision's XML in memory."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.titles, self.links = Titles(), Links()
        """Both are replaced by the wiki's own when the export's <siteinfo> has been read."""
        self.language = "en"

    def pages(
        self,
        on_text: Callable[[str, str], None] = lambda digest, text: None,
        is_wanted: Callable[[str], bool] = lambda title: True,
    ) -> Iterator[ExportedPage]:
        """Read the file once. `on_text` gets each text with its digest, and a page keeps only its last."""
        try:
            yield from self._parse(on_text, is_wanted)
        except OSError as error:
            raise WikibotError(f"Cannot read {self.path}: {error.strerror}.") from None
        except defusedxml.DefusedXmlException:
            raise WikibotError(
                f"{self.path} declares XML entities, which no MediaWiki export does."
            ) from None
        except ParseError as error:
            raise WikibotError(
                f"{self.path} is cut short, or is not well-formed XML in the encoding it states: {error}."
            ) from None
        except (ValueError, LookupError) as error:
            raise WikibotError(f"{self.path} is not a MediaWiki export that can be read: {error}.") from None

    def _parse(
        self, on_text: Callable[[str, str], None], is_wanted: Callable[[str], bool]
    ) -> Iterator[ExportedPage]:
        revisions: list[Revision] = []
        latest: tuple[tuple[int, int], str | None] = ((-1, -1), None)
        is_skipped = False
        # Entities can only be declared before the root, so the rest can go to the much faster parser.
        with xopen(self.path, "rb", threads=0) as file:
            next(defusedxml.ElementTree.iterparse(_UnpackedFile(self.path, file), events=("start",)))
        with xopen(self.path, "rb", threads=0) as file:
            events = iterparse(_UnpackedFile(self.path, file), events=("start", "end"))
            _, root = next(events)
            if _name(root) != "mediawiki":
                raise ValueError(f"it starts with <{_name(root)}>, not <mediawiki>")
            self.language = root.get("{http://www.w3.org/XML/1998/namespace}lang", "en")
            # An export written by hand may have no ids, so pages and revisions are numbered as they come.
            for number, (event, element) in enumerate(events):
                if event != "end":
                    continue
                element.tag = _name(element)
                if element.tag == "siteinfo":
                    self._read_siteinfo(element)
                elif element.tag == "title":
                    is_skipped = not is_wanted(self.titles.normal(element.text or ""))
                elif element.tag == "revision" and is_skipped:
                    element.clear()
                elif element.tag == "revision":
                    revision, text = _revision(element, number)
                    if revision.digest and text is not None:
                        on_text(revision.digest, text)
                    revisions.append(revision)
                    latest = max(latest, (revision.moment, text), key=lambda pair: pair[0])
                    element.clear()
                elif element.tag in ("page", "logitem"):
                    if revisions:
                        yield self._page(element, number, revisions, latest[1])
                    revisions, latest = [], ((-1, -1), None)
                    root.clear()

    def _page(
        self, element: Element, number: int, revisions: list[Revision], text: str | None
    ) -> ExportedPage:
        if not (written := _text(element, "title")):
            raise ValueError("a page has no title")
        namespace, name = self.titles.split(written)
        redirect = element.find("redirect")
        target = redirect.get("title") if redirect is not None else None
        target = target or Dialect(self.titles).redirect_target(text or "")
        title, page_id = self.titles.join(namespace, name), int(_text(element, "id") or number)
        current = Text(title, text, page_id, max(revision.moment for revision in revisions)[1])
        return ExportedPage(
            page_id, title, int(_text(element, "ns") or namespace), target, revisions, current
        )

    def _read_siteinfo(self, siteinfo: Element) -> None:
        names = {int(name.get("key", 0)): (name.text or "").strip() for name in siteinfo.iter("namespace")}
        names, usual = STANDARD_NAMESPACES | names, _text(siteinfo, "case")
        cases = {int(name.get("key", 0)): name.get("case") for name in siteinfo.iter("namespace")}
        case_sensitive = frozenset(key for key in names if (cases.get(key) or usual) == "case-sensitive")
        self.titles = Titles(names, case_sensitive=case_sensitive)
        base = urlsplit(_text(siteinfo, "base"))
        if base.netloc:
            # MediaWiki takes ?title= and ?diff= at the address of any page.
            self.links = Links(f"{base.scheme}://{base.netloc}{re.sub(r'(?<=index.php)/.*', '', base.path)}")


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _text(element: Element | None, child: str) -> str:
    return "" if element is None else unicodedata.normalize("NFC", element.findtext(child, "").strip())


def _is_empty(body: Element) -> bool:
    """Whether a <text> with nothing in it is an empty page, and not a pointer to text stored elsewhere."""
    return body.get("bytes") == "0" or body.attrib.keys().isdisjoint(("bytes", "id", "location"))


def _revision(element: Element, number: int) -> tuple[Revision, str | None]:
    body, text = element.find("text"), None
    if body is not None and "deleted" not in body.attrib and (body.text or _is_empty(body)):
        if len(body):
            raise ValueError(f"a revision's text has the tag <{_name(body[0])}>, where an export has &lt;")
        text = unicodedata.normalize("NFC", body.text or "")
    if not (timestamp := _text(element, "timestamp")):
        raise ValueError("a revision has no timestamp")
    author, summary, model = element.find("contributor"), _text(element, "comment"), _text(element, "model")
    revision = Revision(
        id=int(_text(element, "id") or number),
        parent=int(_text(element, "parentid") or 0),
        time=seconds(timestamp),
        user=_text(author, "username") or _text(author, "ip") or None,
        digest=None if text is None else digest_of(text),
        job=job_of(summary),
        link=link_of(summary),
        model=None if model == "wikitext" else model or None,
        is_undo=is_undo(summary),
    )
    return revision, text
