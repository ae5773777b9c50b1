"""What a reader of the page sees in one field: its text, or its list of items."""

import html
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from wikibot import limits
from wikibot.wikitext.scanner import PastLimit, arguments_of, scan
from wikibot.words import fold


class Unreadable(ValueError):
    """A value cannot be read. The message finishes a sentence that begins with the value."""


@dataclass(frozen=True)
class Template:
    name: str
    arguments: dict[str, str]


@dataclass(frozen=True)
class Item:
    text: str
    """What is left when the templates are taken out."""
    lines_down: int
    """How many lines below the start of the value it stands."""
    links: tuple[str, ...] = ()
    templates: tuple[Template, ...] = ()
    after_comma: bool = False


# Control characters, which a wiki page cannot hold, carry structure through the stripping of markup.
_BREAK, _HIDDEN_LINE, _LINK, _LABEL, _LINK_END, _CALL, _CALL_END = "\x01\x02\x03\x04\x05\x06\x07"
_CONTROLS = re.compile("[\x00-\x08]")
_CALLS = re.compile(f"{_CALL}(\\d+){_CALL_END}")
_TARGETS = re.compile(f"{_LINK}([^{_LABEL}]*){_LABEL}")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\x02\x05]")
_EMPHASIS = re.compile(r"'{2,}")
_HAS_MARKUP = re.compile(r"[<\[&]")
_LINE_BREAK = re.compile(r"</?(?:br|hr|li|ul|ol|p)\s*/?>", re.IGNORECASE)
_STYLE_TAG = re.compile(r"</?(?:b|i|u|em|strong|big|small|noinclude|onlyinclude)\s*/?>", re.IGNORECASE)
_UNSEEN_TAGS = {"s", "del", "strike", "ref", "includeonly"}
_UNSEEN_STYLE = re.compile(r"line-through|display\s*:\s*none", re.IGNORECASE)
_STRAY_STRIKE = re.compile(r"</?(?:s|del|strike)\b", re.IGNORECASE)
_NOT_SHOWN_LINK = re.compile(r"\s*(?:category|file|image)\s*:", re.IGNORECASE)
_BULLET = re.compile(r"^(?:[*#:•·]+\s*|[-–—]\s+(?!\d)|[-–—](?=[^\W\d])|\d{1,2}[.)]\s+)+")
_SEPARATORS = re.compile(f"[,;•·、，\n{_BREAK}()\\[\\]{_LINK}{_LINK_END}]")
_NOTHING = {"", "none", "n/a", "na", "nil", "-", "--", "–", "—", "−", "(none)", "none yet"}


def is_nothing(text: str) -> bool:
    return fold(text).rstrip(".") in _NOTHING


@lru_cache(maxsize=20_000)
def whole(raw: str) -> Item:
    """A value as one item, whatever commas it has."""
    flat, templates = _flatten(raw)
    return _item(flat.replace(_BREAK, " "), templates, 0)


def plain(raw: str) -> str:
    """The text of a value that has no business holding a template."""
    item = whole(raw)
    refuse_templates(item)
    return item.text


def shown(raw: str) -> str:
    """The text of a value that decides nothing, such as a name or a note. Never fails."""
    try:
        return whole(raw).text
    except Unreadable:
        return " ".join(raw.split())[:200]


def refuse_templates(item: Item) -> None:
    if item.templates:
        raise Unreadable("holds a template, and the bot cannot tell what that shows")


@lru_cache(maxsize=20_000)
def items(raw: str) -> tuple[Item, ...]:
    """A value as a list. A comma inside a link or brackets does not split it."""
    flat, templates = _flatten(raw)
    flat += "\n"
    found, start, depth, lines_down, in_link, after_comma = [], 0, 0, 0, False, False
    for match in _SEPARATORS.finditer(flat):
        mark = match[0]
        if mark in (_LINK, _LINK_END):
            in_link = mark == _LINK
        elif in_link:
            continue
        elif mark in "([":
            depth += 1
        elif mark in ")]":
            depth = max(0, depth - 1)
        elif not depth:
            piece = flat[start : match.start()]
            item = _item(piece, templates, lines_down, after_comma=after_comma, in_list=True)
            if item.templates or item.links or not is_nothing(item.text):
                found.append(item)
            lines_down += piece.count("\n") + piece.count(_HIDDEN_LINE) + (mark == "\n")
            start, after_comma = match.end(), mark == ","
    if depth:
        raise Unreadable("has a bracket that is never closed")
    return tuple(found)


def _item(
    flat: str, templates: list[Template], lines_down: int, *, after_comma: bool = False, in_list: bool = False
) -> Item:
    text = _INVISIBLE.sub("", _TARGETS.sub("", _CALLS.sub(" ", flat))).replace(_BREAK, " ")
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if in_list:
        text = _BULLET.sub("", text)
        text = text.removeprefix("and ") if after_comma else text
    calls = tuple(templates[int(index)] for index in _CALLS.findall(flat))
    return Item(text, lines_down, tuple(_TARGETS.findall(flat)), calls, after_comma)


def _flatten(raw: str) -> tuple[str, list[Template]]:
    if len(raw) > limits.FIELD_CHARACTERS:
        raise Unreadable(f"is longer than the limit of {limits.FIELD_CHARACTERS:,} characters")
    text, templates = _lift_templates(_CONTROLS.sub("\ufffd", raw))
    text = _STYLE_TAG.sub("", _LINE_BREAK.sub(_BREAK, _EMPHASIS.sub("", text)))
    if _HAS_MARKUP.search(text):
        text = _strip_markup(text)
    return text, templates


def _lift_templates(raw: str) -> tuple[str, list[Template]]:
    if "{{" not in raw:
        return raw, []
    try:
        calls = [call for call in scan(raw).calls if not call.enclosing]
    except PastLimit as limit:
        raise Unreadable(f"is past a limit: {limit}") from None
    pieces, position = [], 0
    for index, call in enumerate(calls):
        pieces += [raw[position : call.start], f"{_CALL}{index}{_CALL_END}"]
        pieces.append(_lines_of(raw[call.start : call.end]))
        position = call.end
    templates = [Template(call.name, arguments_of(raw, call)) for call in calls]
    return "".join([*pieces, raw[position:]]), templates


def _lines_of(unseen: str) -> str:
    return _HIDDEN_LINE * (unseen.count("\n") + unseen.count(_HIDDEN_LINE))


def _strip_markup(text: str) -> str:
    import mwparserfromhell  # Most runs meet no markup, and start faster without it.

    opened = len(re.findall(r"<[a-zA-Z]|\[|\{", text))
    closed = len(re.findall(r"</[a-zA-Z]|/>|\]", text))
    if opened - closed > limits.NESTING // 4 or len(re.findall(r"<[a-zA-Z]", text)) > limits.FIELD_MARKUP:
        raise Unreadable("has more markup, or more of it unclosed, than the limit for one field")
    return _visible(mwparserfromhell.parse(text, skip_style_tags=True))


def _visible(code: Any) -> str:
    return "".join(_visible_node(node) for node in code.nodes)


def _visible_node(node: Any) -> str:
    match type(node).__name__:
        case "Comment":
            return _lines_of(str(node))
        case "HTMLEntity":
            return _CONTROLS.sub("\ufffd", html.unescape(str(node)))
        case "Wikilink":
            if _NOT_SHOWN_LINK.match(str(node.title)):
                return ""
            target = _CALLS.sub("", _visible(node.title)).strip()
            label = _visible(node.text) if node.text else target.lstrip(":")
            return f"{_LINK}{target}{_LABEL}{label}{_LINK_END}"
        case "ExternalLink" if node.brackets:
            return _visible(node.title) if node.title else ""
        case "Tag":
            return _visible_tag(node)
    if _STRAY_STRIKE.search(str(node)):
        raise Unreadable("has a strike-out tag that is not paired")
    return str(node)


def _visible_tag(tag: Any) -> str:
    if tag.wiki_markup:
        return ":" if tag.wiki_markup == ":" else " "
    name = str(tag.tag).lower()
    if name in _UNSEEN_TAGS or any(_UNSEEN_STYLE.search(str(attribute)) for attribute in tag.attributes):
        return _lines_of(str(tag))
    inside = _visible(tag.contents) if tag.contents else ""
    if name in ("div", "li", "p", "br"):
        return f"{_BREAK}{inside}{_BREAK}"
    # A footnote mark must not join the number before it.
    return f" {inside} " if name in ("sup", "sub") else inside
