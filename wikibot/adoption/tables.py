"""Rewrites tables as "label: value" lines, whether their labels run down the side or along the top."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wikibot.adoption.labels import Labels, Topic
from wikibot.adoption.phrases import SIGNED, any_of
from wikibot.wikitext.markup import display_text, is_nothing
from wikibot.wikitext.scanner import PastLimit

NESTED = 20
"""What is added to the offset of the lines inside a table, a row or a field."""

_DEEPEST_TABLE = 10
_HTML_TAG = re.compile(
    r"(?i)<(table|/table|tr|td|th|caption)\b[^<>]*>|</(?:tr|td|th|caption)>|</?t(?:head|body)>"
)
_WIKI_MARKUP = {"table": "{|", "/table": "|}", "tr": "|-", "td": "| ", "th": "! ", "caption": "|+"}
_ATTRIBUTES = re.compile(r"[^|\[{]*\|(?!\|)")
_AMOUNT = any_of("bps?|points|pts|earned|awarded")
_NOW = any_of("now|current(?:ly)?|today|present|current (?:rank|value)")
_ANOTHER_TIME = any_of(
    "creation|chargen|start(?:ing)?|initial|original|old|was|then|before|planned|goal|next"
)
_COLUMNS = (
    (any_of("running|balance|cumulative"), ""),
    (any_of("earned|gained|awarded|award|awards|change|amount"), "({} BP)"),
    (any_of("cost|price|spent|paid"), "(cost {} BP)"),
    (any_of("bps?|points|pts"), "({} BP)"),
    (any_of("bonus"), "(+{})"),
    (any_of("rank|rating|level|score|value|dots"), "{}"),
)
"""How to write a number in each kind of column. A running total is left out."""


class SourceLine(NamedTuple):
    """One line of wikitext. A greater offset puts it inside the line before it."""

    number: int
    offset: int
    raw: str
    kind: str = ""
    """It is "box", "row" or "field" when the line stands for part of a table or a template."""


class _Cell(NamedTuple):
    number: int
    raw: str
    is_header: bool
    below: list[SourceLine]
    """The further lines within the cell."""


def without_tables(lines: Iterable[SourceLine], labels: Labels) -> Iterator[SourceLine]:
    """Pass lines on, with each table rewritten. A table inside a cell is rewritten with that cell."""
    cells: list[list[_Cell]] = []
    depth, opening = 0, SourceLine(0, 0, "")
    for line in (part for whole in lines for part in _as_wiki_table(whole)):
        start = "" if line.kind else line.raw.lstrip(": \t")
        depth += start.startswith("{|")
        if depth > _DEEPEST_TABLE:
            raise PastLimit(f"its tables are nested, or left unclosed, more than {_DEEPEST_TABLE} deep")
        if not depth:
            yield line
        elif depth == 1 and start.startswith("{|"):
            cells, opening = [[]], line
        elif depth == 1 and start.startswith("|}"):
            yield from _table(opening, cells, labels)
            yield line._replace(raw=start[2:])
        elif depth == 1 and start.startswith("|-"):
            cells.append([])
        elif depth == 1 and start.startswith("|+"):
            cells += [[_cell(line.number, start[2:], True)], []]
        elif depth == 1 and start.startswith(("|", "!")):
            parts = re.split(r"!!|\|\|" if start[0] == "!" else r"\|\|", start[1:])
            cells[-1] += [_cell(line.number, part, start[0] == "!") for part in parts]
        elif cells[-1]:
            cells[-1][-1].below.append(line)
        elif line.raw.strip():
            cells[-1].append(_Cell(line.number, "", False, [line]))
        depth -= bool(depth) and start.startswith("|}")
    if depth:
        yield from _table(opening, cells, labels)


def _as_wiki_table(line: SourceLine) -> Iterator[SourceLine]:
    raw = _HTML_TAG.sub(lambda tag: f"\n{_WIKI_MARKUP[tag[1].lower()]}" if tag[1] else "", line.raw)
    return (line._replace(raw=part) for part in raw.split("\n") if part.strip() or raw == line.raw)


def _cell(number: int, raw: str, is_header: bool) -> _Cell:
    attributes = _ATTRIBUTES.match(raw)
    first, *others = re.split(r"(?i)<br\s*/?>", raw[attributes.end() if attributes else 0 :])
    return _Cell(number, first.strip(), is_header, [SourceLine(number, 0, other) for other in others])


def _table(opening: SourceLine, cells: list[list[_Cell]], labels: Labels) -> Iterator[SourceLine]:
    """A caption stands over the header rows, and a header row over the rows that follow it."""
    caption, heading, body = (opening.offset + NESTED * depth for depth in (1, 2, 3))
    yield opening._replace(raw="", kind="box")
    header: list[str] = []
    rows = list(filter(None, cells))
    for row, following in zip(rows, [*rows[1:], []], strict=False):
        number, texts = row[0].number, [display_text(cell.raw).rstrip(": ") for cell in row]
        names = [labels.rank(text) or labels.exact(text) for text in texts]
        is_words = not re.search(r"\d", "".join(texts)) and not any(cell.below for cell in row)
        is_top = all(cell.is_header for cell in row) and not all(cell.is_header for cell in following)
        if len(row) == 1 and not row[0].below and (row[0].is_header or (is_words and names[0])):
            yield SourceLine(number, caption, row[0].raw, "row")
        elif is_words and len(row) > 1 and (is_top or all(names) or _names_roles(texts, labels)):
            header = texts
            is_list = names[0] in (*labels.layout.lists, Topic.RANKS, Topic.PLOTS)
            is_log = any(map(any_of("date|reason|source|when|running").search, texts))
            topic = "BP log" if is_log and any(map(_AMOUNT.search, texts)) else texts[0] * is_list
            yield SourceLine(number, heading, "" if _names_fields(header, labels) else topic, "box")
        elif len(row) == len(header) and _names_fields(header, labels):
            for label, cell in zip(header, row, strict=True):
                yield SourceLine(cell.number, body, f"{label}: {cell.raw}", "row")
                yield from _below(cell, body, labels)
        else:
            columns = ([""] * len(row) + header)[-len(row) :] if len(row) <= len(header) else [""] * len(row)
            text = row_text(columns, [cell.raw for cell in row], labels)
            yield SourceLine(number, body, text, "row" if text else "box")
            for cell in row:
                yield from _below(cell, body, labels)


def _below(cell: _Cell, offset: int, labels: Labels) -> Iterator[SourceLine]:
    if cell.below:
        yield SourceLine(cell.number, offset + NESTED, "", "box")
        lines = (line._replace(offset=line.offset + offset + 2 * NESTED) for line in cell.below)
        yield from without_tables(lines, labels)


def _names_roles(texts: list[str], labels: Labels) -> bool:
    """Whether these cells are a header such as "Skill, Rank", though not marked as one."""
    is_role = any(pattern.fullmatch(texts[1]) for pattern, _ in _COLUMNS) or _NOW.fullmatch(texts[-1])
    return not labels.rank(texts[0]) and bool(is_role)


def _names_fields(header: list[str], labels: Labels) -> bool:
    """Whether each column is a field of its own, as in "Prowess, Strength", unlike "Skill, Rank"."""
    if any(labels.rank(text) or labels.exact(text) in labels.layout.texts for text in header):
        return True
    is_totals = all(map(any_of("earned|spent|unspent|fortune|total|left|remaining").search, header))
    has_roles = any(pattern.search(text) for pattern, _ in _COLUMNS for text in header)
    return is_totals or (all(map(labels.exact, header)) and not has_roles)


def row_text(columns: list[str], cells: list[str], labels: Labels) -> str:
    """Join the cells of a row: "Combat", "2" and "3" under Skill, Rank and Cost give "Combat: 2 (3 BP)"."""
    text, expects_value = "", False
    has_amounts, has_rank = (any(map(pattern.search, columns)) for pattern in (_AMOUNT, _COLUMNS[-1][0]))
    prices = ""
    for column, raw in zip(columns, cells, strict=True):
        shown = display_text(raw)
        if any(map(_NOW.fullmatch, columns)) and _ANOTHER_TIME.search(column):
            continue
        is_blank = is_nothing(shown) and "{{" not in raw and "[[" not in raw
        if is_blank and not (expects_value and shown.isalpha()):
            expects_value = expects_value and bool(column)
            continue
        form = next((form for pattern, form in _COLUMNS if pattern.search(column)), None)
        form = "" if has_amounts and column.lower() == "total" else form
        is_figure = re.fullmatch(SIGNED, shown)
        is_rank = expects_value and not has_rank and labels.rank(text.split("; ")[-1])
        if is_figure and form not in (None, "{}") and not is_rank:
            prices += " " + (form or "").format(shown.removeprefix("+"))
        elif labels.meaning(column) == "specialties" and text:
            text += f" (specialty: {raw})"
        elif text and not is_figure and any_of("notes?|comments?|description|effect|scope").search(column):
            text += f" - {raw}"
        else:
            text += f"{': ' if expects_value else '; ' if text else ''}{raw}"
            is_name = not re.search(r"\d|:.", shown) and bool(labels.rank(shown) or not expects_value)
            text, expects_value = re.sub(r":('*): ", r":\1 ", text), is_name
            continue
        expects_value = expects_value and form != "{}"
    return text + prices.rstrip()
