"""Compares two lists of lines in bounded time, whatever a page holds."""

from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher
from itertools import accumulate

_MOST_COMPARISONS = 3_000_000


class LineMatcher(SequenceMatcher[str]):
    """difflib's matcher with a limit on its work, which could otherwise be cubic in the number of lines.

    Past the limit it matches only the lines with which two stretches begin or end. The differences that it
    reports are then still correct, but may be wider than they need be.
    """

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        super().__init__(None, old, new)
        self._old, self._new, self._allowance = old, new, _MOST_COMPARISONS
        places = vars(self)["b2j"]
        self._costs = list(accumulate((1 + len(places.get(line, ())) for line in old), initial=0))

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        assert ahi is not None and bhi is not None
        if (cost := self._costs[ahi] - self._costs[alo]) <= self._allowance:
            self._allowance -= cost
            return super().find_longest_match(alo, ahi, blo, bhi)
        most = min(ahi - alo, bhi - blo)
        if size := next((n for n in range(most) if self._old[alo + n] != self._new[blo + n]), most):
            return Match(alo, blo, size)
        size = next((n for n in range(most) if self._old[ahi - n - 1] != self._new[bhi - n - 1]), most)
        return Match(ahi - size, bhi - size, size)


def unified_diff(old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    """The hunks of a unified diff, with one line of context."""
    for hunk in LineMatcher(old, new).get_grouped_opcodes(1):
        yield f"@@ -{_range(hunk[0][1], hunk[-1][2])} +{_range(hunk[0][3], hunk[-1][4])} @@"
        for tag, old_start, old_end, new_start, new_end in hunk:
            yield from (f"{' ' if tag == 'equal' else '-'}{line}" for line in old[old_start:old_end])
            yield from (f"+{line}" for line in new[new_start:new_end] if tag != "equal")


def _range(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"
