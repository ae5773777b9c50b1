"""Cuts a page into the small pieces in which people write one fact: a line, a bullet, a pair of cells."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from wikibot.model.content import POWER
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.wikitext.calls import Call, Span, named_arguments, value_span
from wikibot.wikitext.markup import Item, Unreadable, parse_value
from wikibot.wikitext.scanner import blank_out, scan

Kind = Literal["heading", "text", "caption", "cell", "extra", "table end", "field"]
"""A field is one of a template. An extra is a cell that belongs to no label."""

_NUMBER = re.compile(r"[\d●○⬤★☆]")
_VERBATIM = re.compile(r"</?(?:pre|nowiki)\b[^<>]*>", re.IGNORECASE)
_STRIKE = re.compile(r"<(/?)(?:s|del|strike)(?:\s[^<>]*)?>", re.IGNORECASE)
_PICTURE = re.compile(r"(?i)\[\[ ?(?:file|image) ?:(?:[^\[\]]|\[\[[^\[\]]*+\]\])*+\]\]")
_HEADING = re.compile(r"=+([^=].*)=")
_MARKER = re.compile(r"[*#:;]*\s*(?:[•·]|[-–—](?=\s+\D|[^\W\d]|['\[]))?")
_BREAK = re.compile(r"</?(?:br|p|li|div|tr)\b[^<>]*>", re.IGNORECASE)
_BOLD_LABEL = re.compile(r"(?<=\s)(?=(?:'''|<b>)[^'<:]{1,30}(?::\s?(?:'''|</b>)|(?:'''|</b>):))")


@dataclass(frozen=True)
class Fragment:
    line: int
    raw: str
    kind: Kind = "text"
    depth: int = 0
    """How deep in a list it stands, 0 outside one; or a heading's level."""
    template: str = ""

    @cached_property
    def item(self) -> Item | None:
        """What it shows. None when its markup cannot be read."""
        try:
            item = parse_value(_PICTURE.sub("", self.raw))
            # Dots may be drawn as a picture. Such a rank is unreadable, not blank.
            is_drawn = item.text.endswith(":") and _PICTURE.search(self.raw)
            return replace(item, text=f"{item.text} a picture") if is_drawn else item
        except Unreadable:
            return None

    @property
    def text(self) -> str:
        return self.item.text if self.item else self.raw

    @property
    def has_number(self) -> bool:
        calls = self.item.templates if self.item else ()
        return any(map(_NUMBER.search, [self.text, *(raw for c in calls for raw in c.arguments.values())]))


def visible_lines(text: str, vocabulary: Vocabulary) -> tuple[list[tuple[int, str]], list[Fragment]]:
    """The numbered lines that a reader sees, and the fields of templates that the bot does not know."""
    found = scan(text, vocabulary.dialect.tags)
    live = blank_out(text, [span for span in found.inert if not _VERBATIM.match(text, span.start)])
    live = _VERBATIM.sub(lambda tag: re.sub(r"[^\n]", " ", tag[0]), live)
    live = blank_out(live, list(_struck_out(live)))
    fields: list[Fragment] = []
    pieces, position, line = [], 0, 1
    # What else a wrapper around the sheet holds is read as lines.
    wrappers = {start for call in found.calls if _is_record(call, vocabulary) for start in call.enclosing}
    for call in found.calls:
        if call.start < position or live[call.start] != "{" or call.start in wrappers:
            continue
        role = vocabulary.role_of(call.name)
        is_box = role is None and not live[live.rfind("\n", 0, call.start) + 1 : call.start].strip()
        line += text.count("\n", position, call.start)
        written = live[call.start : call.end]
        if is_box and any(argument.equals is not None for argument in call.arguments):
            fields += _fields(text, live, call, line)
            written = ""
        # A call stays on its first line, whatever lines it spans.
        kept = written.replace("\n", " ") if role in (None, POWER) else ""
        lines = text.count("\n", call.start, call.end)
        pieces += [live[position : call.start], kept, "\n" * lines]
        position, line = call.end, line + lines
    visible = vocabulary.dialect.with_english_links("".join([*pieces, live[position:]]))
    return list(enumerate(visible.split("\n"), 1)), fields


def line_fragments(line: int, raw: str) -> Iterator[Fragment]:
    raw = raw.strip()
    if heading := _HEADING.fullmatch(raw):
        yield Fragment(line, heading[1].strip("= "), "heading", len(raw) - len(raw.lstrip("=")))
        return
    marker = match[0] if (match := _MARKER.match(raw)) else ""
    depth = len(re.sub(r"[\s;]", "", marker))
    for part in _BREAK.split(raw[len(marker) :]):
        bullet = match[0] if (match := _MARKER.match(part := part.strip())) else ""
        for piece in _BOLD_LABEL.split(part[len(bullet) :]):
            if piece := piece.removesuffix("; ").strip(" \t,|/•·"):
                yield Fragment(line, piece, depth=depth or bool(bullet))


def _is_record(call: Call, vocabulary: Vocabulary) -> bool:
    return vocabulary.role_of(call.name) not in (None, POWER)


def _fields(text: str, live: str, call: Call, line: int) -> Iterator[Fragment]:
    position = call.start
    for name, argument in named_arguments(text, call):
        line, position = line + text.count("\n", position, argument.start), argument.start
        if value := live[slice(*value_span(argument))].strip():
            yield Fragment(line, value if name.isdigit() else f"{name}: {value}", "field", template=call.name)


def _struck_out(text: str) -> Iterator[Span]:
    start = None
    for tag in _STRIKE.finditer(text):
        if not tag[1]:
            start = tag.start() if start is None else start
        elif start is not None:
            yield Span(start, tag.end())
            start = None
