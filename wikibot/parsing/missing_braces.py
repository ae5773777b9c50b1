"""Finds where the closing braces of a template went missing.

The wiki pairs each }} with the nearest {{. So when a {{Power}} in a sheet lacks a brace, it takes the sheet's
closing braces, and the sheet is what seems to be unclosed. The person needs to be shown the Power.
"""

import re

from wikibot.wikitext.calls import Call
from wikibot.wikitext.scanned import ScannedPage
from wikibot.words import fold, quoted

FIELD_START = re.compile(r"\|\s*+([^|={}\n]{1,40}?)[ \t]*+=")
_FIELD_ON_NEW_LINE = re.compile(r"\n[ \t]*+\|[^|={}\n]{1,60}=")
_PAIRED_BRACES = re.compile(r"(?<!\{)\{[^{}]*+\}")
# The } of a table or of a smiley is not half of a pair.
_LONE_BRACE = re.compile(r"(?<![}:;])(?<!\n\|)(?<![:;]-)\}(?=[ \t]*+(?:[|,;<{\n]|\Z))")
_TABLE_OR_TEMPLATE = re.compile(r"\n\{[|{]")
_PARAGRAPH_END = re.compile(r"\n[ \t]*+(?:\n|=|\{\||\[\[[^\[\]:\n]{1,30}:)|\Z")


def locate(page: ScannedPage, start: int, next_record: re.Pattern[str]) -> tuple[int, str]:
    """Return the position and the fix for an unclosed template whose name begins at `start`.

    `next_record` matches the start of a sheet, an entry or a plot, which is no part of this template.
    """
    end, inner = _extent(page, start, next_record)
    text = page.live[start : max([end, *(call.end for call in inner)])]
    if brace := _LONE_BRACE.search(_PAIRED_BRACES.sub(lambda pair: " " * len(pair[0]), text)):
        position = start + brace.start()
        line = _text_before(page, start, position + 1)
        where = "the } that stands on a line of its own" if line == quoted("}") else line
        return position, f"Add a second }} to {where}."
    for call in inner:
        if _FIELD_ON_NEW_LINE.search(call.masked) and "|" not in page.live[call.end : end]:
            return call.start, f"Add }}}} at the end of the template {quoted('{{' + call.name)}."
    if (hidden := page.without_calls(start, end).find("}}")) >= 0:
        return start + hidden, "Put the closing }} on a line of its own."
    return end, f"Add }}}} after the last field, which seems to end with {_text_before(page, start, end)}."


def field_at(page: ScannedPage, start: int, position: int) -> str | None:
    """Return the field that contains `position`, of the template whose name begins at `start`."""
    names = FIELD_START.findall(page.without_calls(start, max(start, position)).partition("{{")[0])
    return fold(names[-1]) if names else None


def _extent(page: ScannedPage, start: int, next_record: re.Pattern[str]) -> tuple[int, list[Call]]:
    """Return where an unclosed template seems to end, and the templates inside it.

    It ends with the paragraph of its last field, or with its first line if no field starts a line.
    """
    own = _TABLE_OR_TEMPLATE.split(page.without_calls(start, len(page.text)), maxsplit=1)[0]
    fields = [start + field.end() for field in _FIELD_ON_NEW_LINE.finditer(own)]
    last = fields[-1] if fields else start
    stops = (_PARAGRAPH_END if fields else re.compile(r"\n|\Z"), next_record)
    end = min(stop.start() for pattern in stops if (stop := pattern.search(page.live, last)))
    end = start + len(page.live[start:end].rstrip("{").rstrip())
    return end, page.calls_in(start, end)


def _text_before(page: ScannedPage, start: int, position: int) -> str:
    """Quote the end of the line up to `position`, by which a person can find the place in an editor."""
    line = page.text[max(0, start - 2) : position].rpartition("\n")[2].strip()
    return quoted(line if len(line) <= 40 else f"…{line[-39:]}")
