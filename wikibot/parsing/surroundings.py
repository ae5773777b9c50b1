"""Describes the text around a page's entries and plots, which tells whether an edit changed only those."""

import re
from collections.abc import Iterable
from zlib import crc32

from wikibot.model.page import digest_of
from wikibot.wikitext.calls import Span

_HEADING = re.compile(r"(?m)\n=[^<>{}\n]*+(?:<!--\w{4}-->[^<>{}\n]*+)?(?<=[ =])$")
"""A link for staff adds a heading, since the wiki makes the edit summary from it."""
_LINE = re.compile(rb"[^\s*#:](?:.*\S)?")


def outside(text: str, spans: Iterable[Span]) -> str:
    """Return a text without these spans, which may lie inside one another."""
    pieces, position = [], 0
    for start, end in sorted(spans):
        pieces.append(text[position:start])
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def digest_of_rest(text: str) -> str:
    """Return a digest of a text without its headings and its white space; or a blank, if that is all."""
    rest = "".join(_HEADING.sub("\n", f"\n{text}").split())
    return rest and digest_of(rest)


def line_checksums(text: str) -> tuple[int, ...]:
    """Return a checksum of each line of a text, leaving out any bare bullet."""
    return tuple(map(crc32, _LINE.findall(text.encode(errors="replace"))))
