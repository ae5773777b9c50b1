"""Strips the markup from a value, and leaves the text that a reader sees.

Links, templates and line breaks matter to a list, so control characters, which no page can contain, mark
where they were: `[[Osk|him]]<br>{{dots|2}}` becomes LINK Osk LABEL him LINK_END BREAK CALL 0 CALL_END.
HIDDEN_LINE stands for a line end in something unseen, such as a comment, so that line numbers stay right.

Patterns remove the simple markup, and mwparserfromhell pairs up whatever tags and brackets are left. Given
the whole job, it is slower, and it leaves an unpaired <b> or a link with '' in its title as text.
"""

import html
import re
from typing import Any

from wikibot import limits
from wikibot.wikitext.calls import Call, Span
from wikibot.wikitext.quoting import escape
from wikibot.wikitext.scanner import LITERAL_TAGS, PastLimit, scan

# Not NUL, which mwparserfromhell takes for the end of the text.
MARKS = "\x01\x02\x03\x04\x05\x06\x07\x08\x0e\x0f"
BREAK, HIDDEN_LINE, LINK, LABEL, LINK_END, CALL, CALL_END, STRAY_STRIKE, PICTURE, BOLD = list(MARKS)
CALLS = re.compile(f"{CALL}(\\d+){CALL_END}")
STRUCK = re.compile(r"<(s|del|strike)(?:\s[^<>]*+)?>(?:(?!</?\1[\s>]).)*+</\1\s*>", re.I | re.DOTALL)

_CONTROLS = re.compile(f"[\0{MARKS}]")
_ANY_MARKUP = re.compile(f"[\0{MARKS}<[{{&\u0335\u0336]|''|__")
_EMPHASIS = re.compile(r"'{2,}")
_BOLD_LINE = re.compile(f"((?:^|[\n{BREAK}])[ *#]*+)'''")
_SWITCH = re.compile("__[A-Z]{3,20}__")
_OVERSTRUCK = re.compile(".[\u0335\u0336]")
_ENTITY = re.compile(r"&#?\w{1,32};")
_SIMPLE_LINK = re.compile(r"\[\[([^\[\]|<>\n]++)(?:\|([^\[\]]*+))?\]\]")
_PICTURE_LINK = re.compile(r"(?i)\s*(?:(?:file|image)\s*:|[^:]+:[^:]+\.(?:png|jpe?g|gif|svg|webp)\s*$)")
_CATEGORY_LINK = re.compile(r"(?i)\s*category\s*:")
_TAG = re.compile(r"<(?:(/?)([a-zA-Z][a-zA-Z0-9]*+)([\s/][^<>]*+)?>)?")
_UNSEEN_STYLE = re.compile(r"line-through|display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_STYLE_TAGS = {"i", "u", "em", "big", "small", "noinclude", "onlyinclude"}
_BREAKING_TAGS = {"br", "hr", "li", "ul", "ol", "p", "dl", "dt", "dd", "table", "tr", "td", "th"}
_STRIKING_TAGS = {"s", "del", "strike"}
_NESTED = re.compile(r"</?\w+|[\[\]]")


def flatten(raw: str) -> tuple[str, list[Call]]:
    """The text that a reader sees, and the templates that stand in it."""
    if not _ANY_MARKUP.search(raw):
        return raw, []
    text, calls = _replace_preprocessed(_CONTROLS.sub("\ufffd", raw))
    text = _SIMPLE_LINK.sub(lambda link: _link(link[1], link[2]), _TAG.sub(_tidy_tag, text))
    text = _OVERSTRUCK.sub("", _EMPHASIS.sub("", _BOLD_LINE.sub(rf"\1{BOLD}''", _SWITCH.sub("", text))))
    if "<" in text or "[" in text:
        text = _strip_nested(text)
    return _ENTITY.sub(lambda entity: _CONTROLS.sub("\ufffd", html.unescape(entity[0])), text), calls


def _replace_preprocessed(text: str) -> tuple[str, list[Call]]:
    """Replace what the wiki's preprocessor handles: templates, comments and extension tags."""
    if "{{" not in text and "<" not in text:
        return text, []
    found = scan(text)
    starts = {call.start: call for call in found.calls}
    pieces: list[str] = []
    calls: list[Call] = []
    position = 0
    for start, end in sorted([*found.inert, *(Span(call.start, call.end) for call in found.calls)]):
        if start < position:
            continue
        pieces.append(text[position:start])
        if start in starts:
            pieces.append(f"{CALL}{len(calls)}{CALL_END}{_hidden_lines(text[start:end])}")
            calls.append(starts[start])
        else:
            pieces.append(_inert_text(text[start:end]))
        position = end
    return "".join([*pieces, text[position:]]), calls


def _inert_text(markup: str) -> str:
    """Return what a comment, or an extension tag such as <nowiki> or <ref>, shows in the line."""
    name = re.split(r"[\s/>]", markup[1:], maxsplit=1)[0].lower()
    if name in LITERAL_TAGS:
        literal = markup.partition(">")[2].rpartition("<")[0]
        return escape(literal, "<['")
    if name.startswith("!--") or name in ("includeonly", "references"):
        return _hidden_lines(markup)
    # The digits on either side of a footnote must not join.
    return (" " if name == "ref" else PICTURE) + _hidden_lines(markup)


def _hidden_lines(unseen: str) -> str:
    return HIDDEN_LINE * (unseen.count("\n") + unseen.count(HIDDEN_LINE))


def _link(target: str, label: str | None) -> str:
    if _PICTURE_LINK.match(target):
        return PICTURE
    if _CATEGORY_LINK.match(target):
        return ""
    target = CALLS.sub("", target).strip()
    # Doubled apostrophes are part of a title, not emphasis.
    title = escape(target, "'")
    return f"{LINK}{title}{LABEL}{label or target.lstrip(':')}{LINK_END}"


def _tidy_tag(tag: re.Match[str]) -> str:
    """Drop a tag that needs no partner. Strip the attributes of others, which slow mwparserfromhell down."""
    if not tag[2]:
        return "&lt;"
    name, attributes = tag[2].lower(), tag[3] or ""
    if _UNSEEN_STYLE.search(attributes):
        return f"<{name} unseen>"
    if name in ("b", "strong"):
        return "'''"
    if name in _BREAKING_TAGS:
        return BREAK
    return "" if name in _STYLE_TAGS or attributes.endswith("/") else f"<{tag[1]}{name}>"


def _strip_nested(text: str) -> str:
    import mwparserfromhell  # Most runs meet no such markup, and start faster without it.

    marks = _NESTED.findall(text)
    if len(marks) > 2 * limits.FIELD_MARKUP:
        raise PastLimit(f"it has more than {limits.FIELD_MARKUP} tags and brackets")
    expected: list[str] = []
    for mark in marks:
        if expected[-1:] == [mark]:
            expected.pop()
        elif mark != "]" and not mark.startswith("</"):
            expected.append("]" if mark == "[" else f"</{mark[1:]}")
        if len(expected) > limits.NESTING:
            raise PastLimit(f"its markup is nested, or left unclosed, more than {limits.NESTING} deep")
    # Tables and headings are no part of a value, and the parser would search for their ends.
    inert = escape(text, "{=")
    return _visible(mwparserfromhell.parse(inert, skip_style_tags=True))


def _visible(code: Any) -> str:
    return "".join(map(_visible_node, code.nodes)) if code else ""


def _visible_node(node: Any) -> str:
    match type(node).__name__:
        case "Wikilink":
            return _link(_visible(node.title), _visible(node.text))
        case "ExternalLink" if node.brackets:
            return _visible(node.title) or PICTURE
        case "Tag":
            return str(node.wiki_markup or _visible_tag(node))
    return re.sub(r"</?(?:s|del|strike|\w+ unseen)>", STRAY_STRIKE, str(node))


def _visible_tag(tag: Any) -> str:
    name = str(tag.tag)
    if name in _STRIKING_TAGS or tag.attributes:
        return " " + _hidden_lines(str(tag))
    gap = BREAK if name in ("div", "center", "blockquote") else " " if name in ("sup", "sub") else ""
    return f"{gap}{_visible(tag.contents)}{gap}"
