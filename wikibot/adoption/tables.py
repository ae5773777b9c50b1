"""Turns tables into "label: value" fragments, whether the labels run down the side or along the top."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wikibot.adoption.fragments import Fragment, line_fragments
from wikibot.adoption.labels import Labels, as_value
from wikibot.wikitext.markup import display_text, is_nothing
from wikibot.words import fold

_OPENING = re.compile(r"[\s:]*\{\|")
_ATTRIBUTES = re.compile(r"[^|\[{]*\|(?!\|)")
_RANK_COLUMNS = ("rank", "rating", "level", "score", "value", "dots")


class _Cell(NamedTuple):
    line: int
    raw: str
    is_header: bool
    more: list[tuple[int, str]]
    """The lines that follow within the cell."""

    @property
    def label(self) -> str:
        return display_text(self.raw).rstrip(": ")

    @property
    def has_number(self) -> bool:
        return Fragment(self.line, self.raw).has_number


_Row = list[_Cell]


def fragments_of(lines: Iterable[tuple[int, str]], labels: Labels) -> Iterator[Fragment]:
    rows: list[_Row] = []
    depth = 0
    for line, raw in lines:
        start = raw.lstrip()
        if (opens := bool(_OPENING.match(raw))) or (depth and start.startswith("|}")):
            yield from _table(list(filter(None, rows)), labels)
            rows, depth = [[]], depth + (1 if opens else -1)
            if not opens:
                yield Fragment(line, "", "table end")
                yield from line_fragments(line, start[2:])
        elif depth and start.startswith("|-"):
            rows.append([])
        elif depth and start.startswith("|+"):
            rows += [[_cell(line, start[2:], True)], []]
        elif depth and start.startswith(("|", "!")):
            is_header = start[0] == "!"
            cells = re.split(r"!!|\|\|" if is_header else r"\|\|", start[1:])
            rows[-1] += [_cell(line, cell, is_header) for cell in cells]
        elif depth and rows[-1]:
            rows[-1][-1].more.append((line, raw))
        else:
            yield from line_fragments(line, raw)
    yield from _table(list(filter(None, rows)), labels)


def _cell(line: int, raw: str, is_header: bool) -> _Cell:
    attributes = _ATTRIBUTES.match(raw)
    return _Cell(line, raw[attributes.end() if attributes else 0 :].strip(), is_header, [])


def _table(rows: list[_Row], labels: Labels) -> Iterator[Fragment]:
    header: _Row = []
    for row, below in zip(rows, [*rows[1:], []], strict=False):
        names = [labels.name(cell.label) for cell in row]
        if len(row) == 1 and row[0].is_header and names[0] not in labels.layout.ranks:
            header = []
            yield Fragment(row[0].line, row[0].raw, "caption")
            yield from _more(row[0])
        elif not all(cell.is_header for cell in below) and _is_header(row, names, labels):
            header = row
            if names[0] in labels.layout.lists and not _names_columns(row, labels):
                yield Fragment(row[0].line, row[0].raw, "caption")
        elif len(row) == len(header) and not any(names) and _names_columns(header, labels):
            for top, cell in zip(header, row, strict=True):
                yield from _pair(top, cell)
        else:
            yield from _along(row, names, header if len(header) == len(row) else [], labels)


def _is_header(row: _Row, names: list[str | None], labels: Labels) -> bool:
    if any(cell.has_number or cell.more for cell in row):
        return False
    if len(row) == 1:
        return names[0] in labels.layout.ranks
    if any(
        name and labels.is_rank(name, as_value(cell.label))
        for name, cell in zip(names, row[1:], strict=False)
    ):
        return False
    if len(row) == 2 and names[0] in labels.layout.texts and not names[1]:
        return False
    is_all_labels = all(name or not cell.raw for name, cell in zip(names, row, strict=True))
    return all(cell.is_header for cell in row) or (is_all_labels and all(names[1:]))


def _names_columns(header: _Row, labels: Labels) -> bool:
    """Whether each column is a trait of its own, as opposed to "Skill, Rank" or "Name, Bonus, Cost"."""
    names = [labels.name(cell.label) for cell in header]
    if names[0] in labels.layout.lists and any(fold(cell.label) in _RANK_COLUMNS for cell in header):
        return False
    return any(name in (*labels.layout.ranks, *labels.layout.texts) for name in names) or all(names)


def _along(row: _Row, names: list[str | None], header: _Row, labels: Labels) -> Iterator[Fragment]:
    """A row of labels, each followed by its value."""
    starts = [index for index, name in enumerate(names) if name or not index or _is_label(row, index, header)]
    for start, end in zip(starts, [*starts[1:], len(row)], strict=True):
        label, values = row[start], range(start + 1, end)
        if not values or label.more:
            yield from line_fragments(label.line, f"*{label.raw}" if len(row) == 1 else label.raw)
            yield from _more(label)
            rest = list(values)
        else:
            ranks = [index for index in values if header and fold(header[index].label) in _RANK_COLUMNS]
            numbers = [index for index in values if row[index].has_number]
            # With several numbers and no column that says which is the rank, none is picked.
            is_unclear = len(numbers) > 1 and names[start] in labels.layout.ranks
            chosen = ranks[:1] or (numbers if is_unclear else [values[0]])
            raw = " / ".join(row[index].raw for index in chosen)
            rest = [index for index in values if index not in chosen]
            if row[chosen[0]].raw and names[start] in labels.layout.ranks and header:
                for index in [i for i in rest if labels.name(header[i].label) in labels.layout.lists]:
                    raw += "" if is_nothing(row[index].label) else f" ({row[index].raw})"
                    rest.remove(index)
            yield from _pair(label, row[chosen[0]]._replace(raw=raw))
        for index in rest:
            column = f"{header[index].label}: " if header and not is_nothing(row[index].raw) else ""
            yield Fragment(row[index].line, column + row[index].raw, "extra")
            yield from _more(row[index])


def _is_label(row: _Row, index: int, header: _Row) -> bool:
    """The third cell of "Combat, 2, Luck, 3", though the game does not know it."""
    cell, *after = row[index : index + 2]
    is_word = cell.label[:1].isalpha() and not cell.has_number
    return not header and index % 2 == 0 and is_word and any(value.has_number for value in after)


def _pair(label: _Cell, value: _Cell) -> Iterator[Fragment]:
    first, *others = re.split(r"(?i)<br\s*/?>", value.raw)
    more = [(line, raw) for line, raw in value.more if raw.strip()]
    if not first and len(more) == 1 and not more[0][1].startswith(("*", "#", "-")):
        first, more = more[0][1], []
    yield Fragment(value.line, f"{label.label}: {first}", "cell", 1)
    for line, raw in [*((value.line, other) for other in others), *more]:
        yield from line_fragments(line, f"**{raw.lstrip('*#:')}")


def _more(cell: _Cell) -> Iterator[Fragment]:
    for line, raw in cell.more:
        yield from line_fragments(line, raw)
