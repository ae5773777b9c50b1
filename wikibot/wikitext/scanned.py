"""Questions about the surroundings of a template call."""

import re
from bisect import bisect
from functools import cached_property

from wikibot.wikitext.calls import Call, Span
from wikibot.wikitext.flattening import STRUCK
from wikibot.wikitext.scanner import blank_out, scan


class ScannedPage:
    """A page's text, together with what the scanner found in it."""

    def __init__(self, text: str, tags: frozenset[str]) -> None:
        self.text = text
        self.found = scan(text, tags)
        self.calls = {call.start: call for call in self.found.calls}
        self.live = blank_out(text, self.found.inert)
        """The text with spaces for its comments and extension tags."""
        self._position, self._line = 0, 1

    def line(self, position: int) -> int:
        """Return a position's line number. Counting from the last call keeps a pass over a page linear."""
        if position < self._position:
            self._line -= self.text.count("\n", position, self._position)
        else:
            self._line += self.text.count("\n", self._position, position)
        self._position = position
        return self._line

    def span_of(self, start: int) -> Span:
        """Return the range of the call that begins here."""
        return Span(start, self.calls[start].end)

    def is_struck(self, call: Call) -> bool:
        return bool(self._struck and span_at(self._struck, call.start))

    @cached_property
    def _struck(self) -> list[Span]:
        return [Span(*match.span()) for match in STRUCK.finditer(self.live)]

    def is_in_table(self, call: Call) -> bool:
        return self.live.rfind("{|", 0, call.start) > self.live.rfind("\n|}", 0, call.start)

    def after(self, call: Call) -> str:
        """What follows a call, up to the next heading or table, without the templates in it."""
        rest = self.live[call.end : call.end + 20_000]
        end = call.end + (stop.start() if (stop := re.search(r"\n=|\{\|", rest)) else len(rest))
        return self.without_calls(call.end, end)

    def calls_in(self, start: int, end: int) -> list[Call]:
        """Return the calls that begin in a range, except those inside another of them."""
        calls: list[Call] = []
        for call in self.found.calls:
            if (calls[-1].end if calls else start) <= call.start < end:
                calls.append(call)
        return calls

    def without_calls(self, start: int, end: int) -> str:
        """Return a range of `live`, with spaces in place of the calls that begin in it."""
        spans = [Span(call.start - start, min(call.end, end) - start) for call in self.calls_in(start, end)]
        return blank_out(self.live[start:end], spans)


def span_at(spans: list[Span], position: int) -> Span | None:
    """Find the span that contains a position. The spans must be in order."""
    index = bisect(spans, position, key=lambda span: span.start)
    return spans[index - 1] if index and position < spans[index - 1].end else None
