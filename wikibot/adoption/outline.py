"""Turns a page into plain lines, each with the headings that it stands under.

Every layout comes out in one shape. These three all give the cell "Combat: 2" under "Skills":

    == Skills ==        {{Skills              {|
    * Combat: 2         | Combat = 2          |+ Skills
                        }}                    |-
                                              | Combat || 2
"""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from wikibot.adoption.tables import Kind, Piece, without_tables
from wikibot.model.content import ENTRY, POWER, is_sheet
from wikibot.parsing.layout import SPENT
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.wikitext.calls import Call, Span, named_arguments, value_span
from wikibot.wikitext.scanner import PastLimit, blank_out, scan

_MOST_PIECES = 3_000
_PIECE = re.compile(r"\S\n|\||!!|<[a-zA-Z]|\d[,;/ ]|:")
_TITLE_LEVEL, _TEXT_LEVEL = 7, 8
_VERBATIM = re.compile(r"(?i)</?(?:pre|nowiki|poem|tabber)\b[^<>]*>")
_WRAPPER = re.compile(
    r"(?i)</?(?:center|blockquote|font|span|code|tt)\b(?![^<>]*(?:line-through|none))[^<>]*>"
)
_STRUCK = re.compile(r"(?is)<(s|del|strike)(?:\s[^<>]*)?>(?:(?!<\1\b).)*?</\1>")
_PICTURE = re.compile(r"(?i)\[\[ ?(?:file|image) ?:(?:[^\[\]]|\[\[[^\[\]]*+\]\])*+\]\]")
_CATEGORY = re.compile(r"(?i)\[\[ *category *:([^\[\]|\n]+)[^\[\]\n]*\]\]")
_SETTING = re.compile(r"\{\{(?:DEFAULTSORT|DISPLAYTITLE):[^{}\n]*\}\}")
_BULLET = re.compile(r"[*#:;]*\s*(?:[•·]|\d\d?[.)](?= )|[-–—](?=\s+\D|[^\W\d]|['\[]))?")
_BREAK = re.compile(r"(?i)</?(?:br|p|div|ul|ol|hr)\b[^<>]*>|</li>|(?=<li\b)")
_TITLE = re.compile(r"(?:'''[^']+'''|<(b|u|big)>[^:]*:?</\1>) ?(?:\([^()]*\))?:?|[^:]{1,60}:(?:'''|</b>)?")


class Line(NamedTuple):
    """One line, one row of a table or one template, as wikitext."""

    number: int
    kind: Kind
    cells: tuple[tuple[str, str], ...]
    """Each value with the name of its field or column, if it has one."""
    above: tuple[str, ...]
    page: str | None = None
    """The subpage that it is on, if any."""

    @property
    def template(self) -> str:
        """The name of the template that it stands in, if any."""
        return next((each.strip("{}") for each in reversed(self.above) if each.startswith("{{")), "")


def outline(text: str, vocabulary: Vocabulary, wanted: Container[str] = ()) -> Iterator[Line]:
    """Of the page's sheet template, only the `wanted` fields are given."""
    if len(_PIECE.findall(text)) > _MOST_PIECES:
        raise PastLimit(f"it has more than {_MOST_PIECES:,} lines, cells and list items")
    text = _visible(text, vocabulary)
    yield from _Outliner(vocabulary, wanted).lines(_SETTING.sub("", _CATEGORY.sub("", text)), 1, ())
    for found in _CATEGORY.finditer(text):
        yield Line(text.count("\n", 0, found.start()) + 1, "category", (("", found[1]),), ())


def _visible(text: str, vocabulary: Vocabulary) -> str:
    """Blank out comments, footnotes and struck-out text. Every line keeps its number."""
    dialect = vocabulary.dialect
    text = blank_out(text, [s for s in scan(text, dialect.tags).inert if not _VERBATIM.match(text, s.start)])
    text = blank_out(text, [Span(*struck.span()) for struck in _STRUCK.finditer(text)])
    return dialect.with_english_links(_WRAPPER.sub("", _VERBATIM.sub("", text)))


class _Outliner:
    def __init__(self, vocabulary: Vocabulary, wanted: Container[str]) -> None:
        self._vocabulary, self._wanted = vocabulary, wanted

    def lines(self, text: str, number: int, above: tuple[str, ...]) -> Iterator[Line]:
        """A heading lasts until the next, and a title such as a bold line until the next gap."""
        stack: list[tuple[int, str]] = []
        is_fresh = False
        for piece in without_tables(self._pieces(text, number)):
            for raw in _BREAK.split(piece.raw) if piece.kind == "text" else [""]:
                level, kind, raw = (
                    _placed(raw.strip()) if piece.kind == "text" else (_TEXT_LEVEL, piece.kind, "")
                )
                if piece.kind == "text" and not raw:
                    ends_title = not piece.raw.strip() and not is_fresh
                    stack = [each for each in stack if each[0] < _TITLE_LEVEL or not ends_title]
                    continue
                stack = [each for each in stack if each[0] < level]
                under = (
                    piece.above if piece.is_mapped else (*above, *piece.above, *(title for _, title in stack))
                )
                yield from self._line(piece, kind, raw, under)
                # Only a line with no value can head the bullets under it without being read first.
                stack += [(level, raw)] * (kind in ("heading", "item"))
                is_fresh = kind == "heading"

    def _line(self, piece: Piece, kind: Kind, raw: str, above: tuple[str, ...]) -> Iterator[Line]:
        """A value of several lines is outlined in turn, under its label."""
        cells = piece.cells or (("", raw, piece.number),)
        simple = tuple((label, value) for label, value, _ in cells if not re.search(r"\n|^[*#]", value))
        if simple:
            yield Line(piece.number, kind, simple, above)
        for label, value, number in cells:
            if (label, value) not in simple:
                yield from self.lines(value, number, (*above, label) if label else above)

    def _pieces(self, text: str, number: int) -> Iterator[Piece]:
        """Split text into lines. A template with named fields is a piece of its own."""
        position, pending = 0, ""
        for call in [*scan(text, self._vocabulary.dialect.tags).calls, None]:
            if call and call.start < position:
                continue
            *whole, pending = (pending + text[position : call.start if call else None]).split("\n")
            yield from (Piece(number + down, "text", raw) for down, raw in enumerate(whole))
            number += len(whole)
            if not call:
                yield Piece(number, "text", pending)
                return
            position, written, role = (
                call.end,
                text[call.start : call.end],
                self._vocabulary.role_of(call.name),
            )
            if role == POWER or not (role or "=" in call.masked or "\n" in written or not pending.strip()):
                pending += written.replace("\n", " ")
            elif not role or is_sheet(role):
                yield from self._template(text, call, number, bool(role))
            elif (
                role == ENTRY
                and self._vocabulary.dialect.template_name(call.name) in self._vocabulary.own_templates
            ):
                yield from self._row(text, call, number)
            number += written.count("\n")

    def _row(self, text: str, call: Call, number: int) -> Iterator[Piece]:
        """A row of the wiki's own log is one wherever it stands. Its fields get the bot's names."""
        raws = {
            self._vocabulary.ours(ENTRY, name): text[slice(*value_span(argument))].strip()
            for name, argument in named_arguments(text, call)
        }
        # A link in a note names a scene, which says nothing of the row.
        raws["note"] = re.sub(r"\[\[[^\]]*\]\]", "", raws.get("note", ""))
        given = {"amount": raws.pop("bp", ""), SPENT: raws.pop("spent", ""), **raws, "date": ""}
        if "type" not in raws and (given["amount"] or given[SPENT]):
            cells = tuple((label, raw, number) for label, raw in given.items() if raw)
            yield Piece(number, "entry", "", cells, (), True)

    def _template(self, text: str, call: Call, number: int, is_the_sheet: bool) -> Iterator[Piece]:
        cells = tuple(
            ("" if name.isdigit() else name, raw, number + text.count("\n", call.start, span.start))
            for name, argument in named_arguments(text, call)
            if (raw := text[slice(*(span := value_span(argument)))].rstrip().lstrip(" "))
            and (not is_the_sheet or name in self._wanted)
        )
        if not call.arguments and not is_the_sheet:
            yield Piece(number, "text", text[call.start : call.end])
        elif cells:
            yield Piece(
                number, "template", "", cells, () if is_the_sheet else (f"{{{{{call.name}}}}}",), is_the_sheet
            )


def _placed(raw: str) -> tuple[int, Kind, str]:
    """How deep a line stands, its kind, and its wikitext without the marks that say so."""
    if heading := re.fullmatch(r"(={1,6})(.+?)=+", raw):
        return len(heading[1]), "heading", heading[2].strip()
    bullet = "*" if raw.startswith("<li") else match[0] if (match := _BULLET.match(raw)) else ""
    raw = raw.removeprefix(bullet).strip()
    # A rank that is drawn as a picture is unreadable, not blank.
    raw = _PICTURE.sub(lambda picture: " a picture" * raw[: picture.start()].strip("' ").endswith(":"), raw)
    if depth := len(re.sub(r"[\s;\d]", "", bullet)):
        return _TEXT_LEVEL + depth, "item", raw
    is_title = (bullet.startswith(";") or _TITLE.fullmatch(raw)) and not re.search(r":'* *[^\s'<]", raw)
    return (_TITLE_LEVEL, "heading", raw) if is_title else (_TEXT_LEVEL, "text", raw)
