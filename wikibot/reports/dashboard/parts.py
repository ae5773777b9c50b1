"""Shares a long section out among subpages. Each keeps its range, so a change to one row rewrites one."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from wikibot.reports.dashboard.sections import Row

_ROW_OVERHEAD = 9
"""A row's line end, and its lines' hashes in the block's marker."""
_FILL = 0.7
"""How full a new subpage is, which leaves it room to grow."""
_MERGE_BELOW = 0.4


class Part(NamedTuple):
    """The rows of a section that go on one subpage."""

    number: int
    start: str
    """The lowest key that belongs here."""
    rows: list[Row]


def size(rows: Iterable[Row]) -> int:
    return sum(len(row.text.encode()) + _ROW_OVERHEAD for row in rows)


def split(rows: Sequence[Row], starts: Mapping[int, str], room: float) -> list[Part]:
    """Share out rows, at most `room` bytes to a subpage. `starts` has each saved subpage's start."""
    parts: list[Part] = []
    for part in _as_before(rows, starts):
        for piece in _pieces(part, room):
            if parts and size(parts[-1].rows) + size(piece.rows) < room * _MERGE_BELOW:
                parts[-1].rows.extend(piece.rows)
            else:
                parts.append(piece)
    taken = {part.number for part in parts}
    free = (number for number in count(1) if number not in taken)
    return [
        Part(part.number or next(free), part.start if index else "", part.rows)
        for index, part in enumerate(parts)
    ]


def _as_before(rows: Sequence[Row], starts: Mapping[int, str]) -> list[Part]:
    parts = [Part(number, starts[number], []) for number in sorted(starts, key=lambda n: (starts[n], n))]
    parts = parts or [Part(0, "", [])]
    later_starts = [part.start for part in parts[1:]]
    for row in rows:
        parts[bisect_right(later_starts, row.key)].rows.append(row)
    return [part for part in parts if part.rows]


def _pieces(part: Part, room: float) -> Iterator[Part]:
    """The part, cut up if it has outgrown its page. A new piece has the number 0."""
    if size(part.rows) <= room:
        yield part
        return
    piece, used = Part(part.number, part.start, []), 0
    for row in part.rows:
        if piece.rows and used + size([row]) > room * _FILL:
            yield piece
            piece, used = Part(0, row.key, []), 0
        piece.rows.append(row)
        used += size([row])
    yield piece
