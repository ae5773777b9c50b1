"""Finds template calls the way MediaWiki's preprocessor does, in one pass.

mwparserfromhell cannot do this part: it lets an HTML tag swallow a template's pipes, sees templates
that the wiki does not, and takes quadratic time on unclosed markup.
"""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from wikibot import limits

COMMON_TAGS = frozenset(
    {"nowiki", "pre", "gallery", "indicator", "ref", "references", "templatedata", "syntaxhighlight", "math"}
)


class PastLimit(Exception):
    """The text is past one of the stated limits; the message says which."""


class Argument(NamedTuple):
    """Offsets of what follows one pipe of a call."""

    start: int
    equals: int | None
    end: int


class Span(NamedTuple):
    start: int
    end: int


@dataclass(slots=True)
class Call:
    start: int
    end: int
    name: str
    arguments: list[Argument]
    enclosing: tuple[int, ...]
    """Where each pair of braces around this call opens."""


@dataclass(slots=True)
class Scan:
    calls: list[Call] = field(default_factory=list)
    unclosed: list[Span] = field(default_factory=list)
    """Openers that nothing closes, outermost first."""
    inert: list[Span] = field(default_factory=list)
    """Comments, and tags whose content is not wikitext."""
    open_comment: int | None = None
    open_tags: list[int] = field(default_factory=list)


@dataclass(slots=True)
class _Opener:
    mark: str
    start: int
    count: int
    pipes: list[int] = field(default_factory=list)
    equals: dict[int, int] = field(default_factory=dict)

    @property
    def wants_equals(self) -> bool:
        return bool(self.pipes) and self.pipes[-1] not in self.equals


_OPENERS = r"\{\{+|\[\[+|-\{(?!\{)|<"
# Only the innermost opener's closer means anything, and only a template has pipes.
_TOKENS = {
    "": re.compile(r"\{\{+|<"),
    "{": re.compile(rf"[|=]|\}}\}}|\n=+|{_OPENERS}"),
    "[": re.compile(rf"\]\]|\n=+|{_OPENERS}"),
    "-": re.compile(rf"\}}-|\n=+|{_OPENERS}"),
    "=": re.compile(rf"\n|{_OPENERS}"),
}
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_INCLUSION_TAG = re.compile(r"</?(?:noinclude|onlyinclude)\s*/?>", re.IGNORECASE)
_UNFINISHED_TAG = re.compile(r"<[a-zA-Z][^<>]*+(?!>)")


def without_comments(text: str) -> str:
    """Text less what the wiki drops before it reads a name or a value."""
    return _INCLUSION_TAG.sub("", _COMMENT.sub("", text)) if "<" in text else text


def blank_out(text: str, spans: list[Span]) -> str:
    """Text of the same length, with spaces for the given ordered spans."""
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], re.sub(r"[^\n]", " ", text[start:end])]
        position = end
    return "".join([*pieces, text[position:]])


def scan(text: str, tags: frozenset[str] = COMMON_TAGS) -> Scan:
    """Scan a page, given the names of the wiki's extension tags."""
    if len(text) > limits.PAGE_CHARACTERS:
        raise PastLimit(f"it has {len(text):,} characters, and the limit is {limits.PAGE_CHARACTERS:,}")
    unclosed = len(_UNFINISHED_TAG.findall(text)) + text.count("[[") - text.count("]]")
    if unclosed > limits.UNCLOSED_MARKUP:
        raise PastLimit(f"it has more than {limits.UNCLOSED_MARKUP} unclosed tags or links")
    return _Scanner(text, tags).run()


@cache
def _opening_tag(tags: frozenset[str]) -> re.Pattern[str]:
    names = "|".join(re.escape(tag) for tag in sorted(tags | {"includeonly"}))
    return re.compile(rf"<({names})(?=\s|/>|>)[^>]*>", re.IGNORECASE)


class _Scanner:
    def __init__(self, text: str, tags: frozenset[str]) -> None:
        self.text = text
        self.opening_tag = _opening_tag(tags)
        self.never_closed: set[str] = set()
        self.stack: list[_Opener] = []
        self.found = Scan()

    def run(self) -> Scan:
        text, stack, position = self.text, self.stack, 0
        while match := _TOKENS[stack[-1].mark if stack else ""].search(text, position):
            token, (start, position) = match[0], match.span()
            if token == "|":
                stack[-1].pipes.append(start)
            elif token == "=" or (token == "\n=" and stack[-1].wants_equals):
                if stack[-1].wants_equals:
                    stack[-1].equals[stack[-1].pipes[-1]] = position - 1
            elif token == "<":
                position = self._skip_tag(start)
            elif token in ("}}", "]]"):
                position = self._close(start)
            elif token == "}-":
                stack.pop()
            elif token == "\n":
                stack.pop()
                position = start
            else:
                self._open(_Opener(token.lstrip("\n")[0], start, len(token)))
        self.found.unclosed = [Span(o.start, o.start + o.count) for o in stack]
        self.found.calls.sort(key=lambda call: call.start)
        return self.found

    def _open(self, opener: _Opener) -> None:
        self.stack.append(opener)
        if len(self.stack) > limits.NESTING or (opener.mark in "{[" and opener.count > 3 * limits.NESTING):
            raise PastLimit(f"its markup is nested, or left unclosed, more than {limits.NESTING} deep")

    def _close(self, start: int) -> int:
        opener = self.stack.pop()
        width = 3 if opener.mark == "{" and opener.count >= 3 and self.text.startswith("}}}", start) else 2
        left = opener.count - width
        if left >= 2:
            self.stack.append(_Opener(opener.mark, opener.start, left))
        if opener.mark == "{" and width == 2:
            self._record(opener, opener.start + left, start)
        return start + width

    def _record(self, opener: _Opener, start: int, closer: int) -> None:
        ends = [*opener.pipes, closer]
        arguments = [
            Argument(pipe + 1, opener.equals.get(pipe), end)
            for pipe, end in zip(opener.pipes, ends[1:], strict=True)
        ]
        name = without_comments(self.text[start + 2 : ends[0]]).strip()
        enclosing = tuple(outer.start + outer.count - 2 for outer in self.stack if outer.mark == "{")
        self.found.calls.append(Call(start, closer + 2, name, arguments, enclosing))
        if len(self.found.calls) > limits.TEMPLATE_CALLS:
            raise PastLimit(f"it has more than {limits.TEMPLATE_CALLS:,} templates")

    def _skip_tag(self, start: int) -> int:
        if comment := _COMMENT.match(self.text, start):
            if not comment[0][4:].endswith("-->"):
                self.found.open_comment = start
            return self._inert(start, comment.end())
        tag = self.opening_tag.match(self.text, start)
        if not tag:
            return start + 1
        if tag[0].endswith("/>"):
            return self._inert(start, tag.end())
        name = tag[1].lower()
        if name not in self.never_closed:
            closing = re.compile(rf"</{re.escape(name)}\s*>", re.IGNORECASE).search(self.text, tag.end())
            if closing:
                return self._inert(start, closing.end())
            self.never_closed.add(name)
        self.found.open_tags.append(start)
        return self._inert(start, len(self.text)) if tag[1] == "includeonly" else tag.end()

    def _inert(self, start: int, end: int) -> int:
        self.found.inert.append(Span(start, end))
        return end


def named_arguments(text: str, call: Call) -> list[tuple[str, Argument]]:
    """A call's arguments in order, under the names that the wiki gives them: 1, 2… when they have none."""
    named, position = [], 0
    for argument in call.arguments:
        if argument.equals is None:
            position += 1
            named.append((str(position), argument))
        else:
            named.append((without_comments(text[argument.start : argument.equals]).strip(), argument))
    return named


def value_span(argument: Argument) -> Span:
    return Span(argument.start if argument.equals is None else argument.equals + 1, argument.end)


def arguments_of(text: str, call: Call) -> dict[str, str]:
    """A call's raw values by name. The last of a name wins, as on the wiki."""
    return {
        name: text[slice(*value_span(argument))].strip() for name, argument in named_arguments(text, call)
    }
