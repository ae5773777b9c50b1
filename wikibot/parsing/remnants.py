"""Describes the text around a page's readable entries and plots, which tells housekeeping from writing."""

import re
from collections.abc import Iterator, Sequence
from zlib import crc32

from wikibot.model.content import ENTRY, PLOT
from wikibot.parsing.records import ENTRY_TYPES
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.repeats import once_for_repeats
from wikibot.wikitext.calls import COMMENT, Call
from wikibot.wikitext.flattening import STRUCK
from wikibot.wikitext.scanned import ScannedPage

_STRIKE_TAG = re.compile(r"<(?:s|del|strike)(?=[\s>])", re.IGNORECASE)
_TAG_START = re.compile(r"<!--|<\w+")
_BRACES = re.compile(r"\}+")
_LINE = re.compile(rb"[^\s*#:](?:.*\S)?")
_TYPES = "|".join(ENTRY_TYPES)
_TELLING_FIELD = rf"type\s*+=\s*+(?:{_TYPES})|(?:bp|characters)\s*+=|(?:grant|opening)\s*+\|"
_KIND_FIELD = re.compile(rf"(?i)\|\s*+(?:(?:type\s*+=\s*+)?(?:{_TYPES})\s*+(?=[|}}])|characters\s*+=)")
"""An entry's type or a plot's cast. Two of these in one template mean that two records ran together."""
# Up to the closing braces, passing over a simple template inside a line. Any other template cuts it short.
_REST = r"(?:[^{}]++|(?<!\n)\{\{[^{}]*+\}\}|\{(?!\{)|\}(?!\}))*+(?:\}\}|\{\{(?!\0))?"


class RemnantFinder:
    """Finds text that is not read as an entry or a plot, but that a small edit could turn into one."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        names = "|".join(
            re.escape(name).replace(r"\ ", "[ _]*+")
            for name, role in vocabulary.roles.items()
            if role in (ENTRY, PLOT)
        )
        self._name_pattern = rf"(?:[^\s:{{}}|]{{1,30}}:)?(?:{names})"
        # The fields give a record away even if its template's name is misspelt.
        start = rf"(?<=\{{)\s*+{self._name_pattern}\b|(?<=\|)\s*+(?:{_TELLING_FIELD})"
        # A pattern that begins with a plain set of characters skips over prose several times as fast.
        self._remnant = re.compile(rf"[{{|](?i:{start}){_REST}")

    def find(self, page: ScannedPage, records: Sequence[Call]) -> Iterator[str]:
        """Yield each record that is broken, commented out or struck, and each such part of a readable one.

        A remnant whose end could not be found ends with "{{".
        """
        for remnant in self._remnant.findall("\n{{\0".join(_around(page.text, records))):
            # One brace after the last field ends it, so that it does not change with the text that follows.
            end = _BRACES.search(remnant, remnant.rfind("|") + 1)
            yield remnant[: end.end()] if end and not remnant.endswith("{{") else remnant.rstrip()
        for call in records:
            yield from _within(page.text[call.start : call.end], self._name_pattern)


@once_for_repeats(1_000)
def _within(record: str, name_pattern: str) -> tuple[str, ...]:
    """Return the hidden parts of a readable record, and all of it if a second record has run into it.

    That happens when the first lacks a closing brace and the second an opening one, as the wiki then
    sees a single template.
    """
    parts = [part[0] for pattern in (COMMENT, STRUCK) for part in pattern.finditer(record)]
    named_again = re.search(rf"(?i)[\n{{}}][ \t]*+{name_pattern}\s*+\|", record[2:])
    return (*parts, record) if named_again or len(_KIND_FIELD.findall(record)) > 1 else tuple(parts)


def unclosed_tags(page: ScannedPage) -> Iterator[str]:
    """Yield the start of each comment or tag that will hide what follows it, once someone closes it."""
    for position in (page.found.open_comment, *page.found.open_tags):
        if position is not None and (tag := _TAG_START.match(page.text, position)):
            yield tag[0]
    if _STRIKE_TAG.search(page.live):
        yield from _STRIKE_TAG.findall(STRUCK.sub("", page.live))


def line_checksums(text: str, records: Sequence[Call]) -> tuple[int, ...]:
    """Return a checksum of each line of the text, leaving out the records and any bare bullet."""
    return tuple(map(crc32, _LINE.findall("".join(_around(text, records)).encode(errors="replace"))))


def _around(text: str, calls: Sequence[Call]) -> Iterator[str]:
    position = 0
    for call in calls:
        yield text[position : call.start]
        position = max(position, call.end)
    yield text[position:]
