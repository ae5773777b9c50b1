"""Turns the lines of each table, in wiki markup or in HTML, into rows of cells."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

Kind = Literal["heading", "text", "item", "row", "template", "entry", "category"]
"""A heading may also be a line that acts as one, such as a bold one. An item is a bullet, and an entry is a
row in one of the wiki's mapped templates."""

_HTML_TAG = re.compile(
    r"(?i)<(table|/table|tr|td|th|caption)\b[^<>]*>|</(?:tr|td|th|caption)>|</?t(?:head|body)>"
)
_WIKI_MARKUP = {"table": "{|", "/table": "|}", "tr": "|-", "td": "| ", "th": "! ", "caption": "|+"}
_ATTRIBUTES = re.compile(r"^[^|\[{]*\|(?!\|)")


class Piece(NamedTuple):
    """A line of wikitext, or the cells of a row or a template: each has a label, a value and a line."""

    number: int
    kind: Kind
    raw: str = ""
    cells: tuple[tuple[str, str, int], ...] = ()
    above: tuple[str, ...] = ()
    """The caption of its table, or the call of its template."""
    is_mapped: bool = False
    """Whether it is the sheet or a row of the log, which mean the same under any heading."""


class _Cell(NamedTuple):
    number: int
    raw: str
    is_header: bool


def without_tables(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """A table inside a cell stays part of that cell's text."""
    rows: list[list[_Cell]] = []
    depth = 0
    for piece in (part for whole in pieces for part in _as_wiki_markup(whole)):
        start = piece.raw.lstrip(": \t")
        depth += start.startswith("{|")
        if not depth or piece.kind != "text":
            yield piece
        elif depth == 1 and start.startswith("{|"):
            rows = [[]]
        elif depth == 1 and start.startswith("|}"):
            yield from _rows(rows)
            yield piece._replace(raw=start[2:])
        elif depth == 1 and start.startswith("|-"):
            rows.append([])
        elif depth == 1 and start.startswith("|+"):
            rows += [[_cell(piece.number, start[2:], True)], []]
        elif depth == 1 and start.startswith(("|", "!")):
            parts = re.split(r"!!|\|\|" if start[0] == "!" else r"\|\|", start[1:])
            rows[-1] += [_cell(piece.number, part, start[0] == "!") for part in parts]
        else:
            last = rows[-1].pop() if rows[-1] else _Cell(piece.number, "", False)
            rows[-1].append(last._replace(raw=f"{last.raw}\n{piece.raw}"))
        depth -= bool(depth) and start.startswith("|}")
    yield from _rows(rows) if depth else ()


def _as_wiki_markup(piece: Piece) -> Iterator[Piece]:
    raw = _HTML_TAG.sub(lambda tag: f"\n{_WIKI_MARKUP[tag[1].lower()]}" if tag[1] else "", piece.raw)
    return (piece._replace(raw=part) for part in raw.split("\n") if part.strip() or raw == piece.raw)


def _cell(number: int, raw: str, is_header: bool) -> _Cell:
    return _Cell(number, _ATTRIBUTES.sub("", raw).strip(), is_header)


def _rows(rows: list[list[_Cell]]) -> Iterator[Piece]:
    """One header alone is a caption. A row of headers, with no figure in it, labels the rows under it."""
    caption: tuple[str, ...] = ()
    header: list[str] = []
    rows = list(filter(None, rows))
    for row, following in zip(rows, [*rows[1:], []], strict=False):
        texts = [re.sub(r"(?i)<br\s*/?>", "\n", cell.raw).rstrip() for cell in row]
        heads_others = len(row) == 1 or not all(cell.is_header for cell in following)
        if all(cell.is_header for cell in row) and heads_others and not re.search(r"[\d\n]", "".join(texts)):
            caption, header = (tuple(filter(None, texts)), header) if len(row) == 1 else (caption, texts)
            continue
        labels = header if len(header) == len(row) else [""] * len(row)
        if len(row) == 2 and "\n" in texts[1] and texts[0] and "\n" not in texts[0]:
            labels, texts, row = texts[:1], texts[1:], row[1:]
        cells = zip(labels, texts, (cell.number for cell in row), strict=True)
        yield Piece(row[0].number, "row", "", tuple(cells), caption)
