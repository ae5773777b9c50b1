"""What a reader of the page sees in one field: its text, or its list of items."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from wikibot import limits
from wikibot.wikitext.calls import Call, arguments_of, named_arguments
from wikibot.wikitext.flattening import (
    BOLD,
    BREAK,
    CALL,
    CALL_END,
    CALLS,
    HIDDEN_LINE,
    LABEL,
    LINK,
    LINK_END,
    MARKS,
    PICTURE,
    STRAY_STRIKE,
    flatten,
)
from wikibot.wikitext.scanner import PastLimit
from wikibot.words import fold


class Unreadable(ValueError):
    """A value cannot be read. The message finishes a sentence that begins with the value."""


@dataclass(frozen=True)
class Template:
    """A template inside a value, such as {{Power}}, with its arguments as wikitext."""

    name: str
    arguments: dict[str, str]
    repeated: tuple[str, ...] = ()
    """The arguments that are given more than once."""


@dataclass(frozen=True)
class Item:
    """A value, or one item of a list, with its markup removed."""

    text: str
    """The visible text, without any templates."""
    lines_down: int
    """How many lines below the start of the value it stands."""
    links: tuple[str, ...] = ()
    templates: tuple[Template, ...] = ()
    joint: str = ""
    """The separator before it, such as a comma. Empty if it starts a line."""
    wrapped: bool = False
    """It begins a line with no bullet, so it may be the rest of the line before."""
    indented: bool = False
    """It stands under an earlier item: deeper in the list, or as plain text below a bullet or a bold line."""
    unlinked: str = ""
    """Its text with [[]] for each link, if it has any."""
    is_picture: bool = False
    """It shows a picture or a bare link, and no words."""


_TARGETS = re.compile(f"{LINK}([^{LINK}{LABEL}]*+){LABEL}")
_LINKS = re.compile(f"{LINK}[^{LINK}{LINK_END}]*+{LINK_END}")
_INVISIBLE = re.compile(f"[{MARKS}\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff]")
_BULLET = re.compile(r"(?:[*#:•·‣▪]+ ?|[-–—] (?!\d)|[-–—](?=[^\W\d])|\d{1,2}[.)] )+")
_INDENT = re.compile(f"[ {HIDDEN_LINE}]*([*#:]*)")
_AND = re.compile(r"(?:and|&) ")
_SEPARATORS = re.compile(
    f"[,;·、，；\n{BREAK}()\\[\\]{LINK}{LINK_END}]"
    # One dot between words sets them apart; a row of dots is a rank.
    rf"|(?<![•◦○])•(?= ?(?:[^\W\d]|{LINK}))"
    f"|(?<=[\\d)●○{LINK_END}{CALL_END}])(?: and | ?[&/] ?)(?=[A-Z{LINK}{CALL}])"
)
_NOTHING = re.compile(
    r"[-–—−]*|\(?(?:none|n ?[/.]? ?a|nil|no|nope|nothing|not applicable|not yet"
    r"|keine|aucune?|ningun[oa]|nessun[oa]|nenhuma?|geen|brak|нет|なし|无)"
    r"(?: yet| so far| currently| at present| for now| known)?\)?(?: \([^()\d]*\))?"
)


def is_nothing(text: str) -> bool:
    """Whether a text only says that there is nothing: none, n/a, a dash."""
    return bool(_NOTHING.fullmatch(fold(text).rstrip(".!")))


@lru_cache(maxsize=20_000)
def parse_value(raw: str) -> Item:
    """Read a value as one item, whatever commas it has. Raises Unreadable."""
    return _item(*_flattened(raw))


def strict_text(raw: str) -> str:
    """Return a value's visible text. Raises Unreadable if a template or a picture may show more."""
    item = parse_value(raw)
    refuse_templates(item)
    return item.text


def display_text(raw: str) -> str:
    """Return the visible text of a value that is only displayed, such as a note. Never raises."""
    try:
        return parse_value(raw).text
    except Unreadable:
        return " ".join(raw[:200].split())


def refuse_templates(item: Item) -> None:
    if item.templates:
        raise Unreadable("holds a template, and the bot cannot tell what that shows")
    if item.is_picture:
        raise Unreadable("has a picture or a bare link where the bot needs words or a number")


def parse_list(raw: str, most: int = limits.LIST_ITEMS) -> tuple[Item, ...]:
    """Read a value as a list. A comma inside a link or brackets does not split it."""
    flat, templates = _flattened(raw)
    found: list[Item] = []
    lines_down, indents, has_headings = 0, set[int](), False
    for separator, piece in _pieces(flat):
        lines_down += separator == "\n"
        starts_line = separator in ("\n", BREAK)
        if starts_line:
            indent = len(match[1]) if (match := _INDENT.match(piece)) else 0
        if not piece.strip():
            continue
        item = _item(piece, templates)
        opening = _tidy(piece.partition(CALL)[0]) + " " if item.templates else item.text
        bullet = _BULLET.match(opening) or (None if starts_line else _AND.match(opening))
        text = item.text[bullet.end() :] if bullet else item.text
        if item.templates or item.links or item.is_picture or not is_nothing(text):
            indents.add(indent)
            wrapped = starts_line and not bullet and bool(found)
            item = replace(
                item,
                text=text,
                lines_down=lines_down,
                joint="" if starts_line else separator,
                wrapped=wrapped,
                indented=indent > min(indents) or (wrapped and has_headings and BOLD not in piece),
            )
            found.append(item)
            has_headings = has_headings or (starts_line and (BOLD in piece or bool(bullet)))
        if len(found) > most:
            raise Unreadable(f"is past the limit of {most:,} items in a list")
        lines_down += piece.count("\n") + piece.count(HIDDEN_LINE)
    return tuple(found)


def _pieces(flat: str) -> Iterator[tuple[str, str]]:
    """Each piece of a list, with the separator before it."""
    separator, start, depth, in_link = BREAK, 0, 0, False
    for match in _SEPARATORS.finditer(flat):
        mark = match[0]
        if mark in (LINK, LINK_END):
            in_link = mark == LINK
        elif in_link:
            continue
        elif mark in ("(", "["):
            depth += 1
        elif mark in (")", "]"):
            depth = max(0, depth - 1)
        elif not depth:
            piece = flat[start : match.start()]
            yield separator, piece
            # A dot or a semicolon that begins a line is its bullet.
            is_bullet = separator in ("\n", BREAK) and mark != "\n" and not piece.strip()
            separator, start = BREAK if is_bullet else mark, match.end()
    if depth:
        raise Unreadable("has a bracket that is never closed")
    yield separator, flat[start:]


def _item(flat: str, templates: list[Template]) -> Item:
    text = _tidy(_TARGETS.sub("", flat))
    calls = tuple(templates[int(index)] for index in CALLS.findall(flat))
    links = tuple(_TARGETS.findall(flat))
    return Item(
        text,
        0,
        links,
        calls,
        unlinked=_tidy(_LINKS.sub("[[]]", flat)) if links else "",
        is_picture=PICTURE in flat and not re.search(r"\w", text),
    )


def _tidy(flat: str) -> str:
    text = _INVISIBLE.sub("", CALLS.sub(" ", flat).replace(BREAK, " ").replace(PICTURE, " "))
    return " ".join(unicodedata.normalize("NFC", text).split())


def _flattened(raw: str) -> tuple[str, list[Template]]:
    if len(raw) > limits.FIELD_CHARACTERS:
        raise Unreadable(f"is past the limit of {limits.FIELD_CHARACTERS:,} characters in a field")
    try:
        flat, calls = flatten(raw)
    except PastLimit as limit:
        raise Unreadable(f"is past a limit: {limit}") from None
    if STRAY_STRIKE in flat:
        raise Unreadable("has a strike-out tag that is not paired")
    return flat, [_template(raw, call) for call in calls]


def _template(raw: str, call: Call) -> Template:
    arguments = arguments_of(raw, call)
    if len(arguments) == call.masked.count("|"):
        return Template(call.name, arguments)
    uses = Counter(name for name, _ in named_arguments(raw, call))
    return Template(call.name, arguments, tuple(name for name in uses if uses[name] > 1))
