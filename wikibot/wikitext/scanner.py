"""Finds template calls the way MediaWiki's preprocessor does, in one pass.

mwparserfromhell cannot do this part: it lets an HTML tag swallow a template's pipes, sees templates
that the wiki does not, and takes quadratic time on unclosed markup.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter

from wikibot import limits
from wikibot.wikitext.calls import COMMENT, Call, Span, without_comments

LITERAL_TAGS = frozenset({"nowiki", "pre", "syntaxhighlight", "source", "math", "templatedata"})
"""Extension tags whose content the wiki never reads as wikitext."""
COMMON_TAGS = LITERAL_TAGS | {"gallery", "indicator", "ref", "references", "poem", "tabber"}
_LAYOUT_TAGS = frozenset({"poem", "tabber"})
_INCLUSION_TAGS = frozenset({"noinclude", "/noinclude", "onlyinclude", "/onlyinclude"})
_UNFINISHED_TAG = re.compile(r"<[a-zA-Z][^<>]*+(?!>)")
_MASK = "\0"
_PLAIN_CALL = r"\{\{[^{}\[<\n]*+\}\}"
"""A call with no other token in it. Taking it in one step is much quicker on a page of many entries."""


class PastLimit(Exception):
    """The text is past one of the stated limits; the message says which."""


@dataclass(slots=True)
class Scan:
    """The template calls in a text, and the markup that hides part of it or is left open."""

    calls: list[Call] = field(default_factory=list)
    unclosed: list[Span] = field(default_factory=list)
    """Each {{, [[, -{ or heading that is never closed, outermost first."""
    inert: list[Span] = field(default_factory=list)
    """Comments, and tags whose content is not part of the wikitext around them."""
    open_comment: int | None = None
    open_tags: list[int] = field(default_factory=list)


@dataclass(slots=True)
class _Opener:
    """A run of `count` opening characters, such as {{ or [[, that has not been closed yet."""

    mark: str
    start: int
    count: int
    masked: list[str] = field(default_factory=list)
    length: int = 0
    """How many characters `masked` has."""
    wants_equals: bool = False
    """The current argument has no equals sign yet, so one that starts a line is not a heading."""

    def add(self, own: str, position: int) -> None:
        """Add text from `position` to `masked`, and mask the nested markup that came before it."""
        offset = position - self.start - self.count
        self.masked.append(_MASK * (offset - self.length) + own)
        self.length = offset + len(own)
        _, pipe, last = own.rpartition("|")
        self.wants_equals = (self.wants_equals or bool(pipe)) and "=" not in last


def blank_out(text: str, spans: Iterable[Span]) -> str:
    """Text of the same length, with spaces for the given ordered spans."""
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], "\n".join(" " * len(line) for line in text[start:end].split("\n"))]
        position = end
    return "".join([*pieces, text[position:]])


def scan(text: str, tags: frozenset[str] = COMMON_TAGS, *, in_template: bool = False) -> Scan:
    """Scan a page, or a value from a template, given the names of the wiki's extension tags."""
    if len(text) > limits.PAGE_CHARACTERS:
        raise PastLimit(f"it has {len(text):,} characters, and the limit is {limits.PAGE_CHARACTERS:,}")
    found = _Scanner(text, tags, in_template).run()
    if text.count("<") + text.count("[[") > limits.UNCLOSED_MARKUP:
        live = blank_out(text, found.inert)
        open_links = max(0, live.count("[[") - live.count("]]"))
        if open_links + len(found.open_tags) + len(_UNFINISHED_TAG.findall(live)) > limits.UNCLOSED_MARKUP:
            raise PastLimit(f"it has more than {limits.UNCLOSED_MARKUP} unclosed tags or links")
    return found


@cache
def _tokens(tags: frozenset[str]) -> dict[str, re.Pattern[str]]:
    """For each kind of opener, match the tokens that matter inside it: any opener, and its own closer."""
    names = "|".join(map(re.escape, sorted({*tags, *_INCLUSION_TAGS, "includeonly"})))
    anywhere = rf"\{{\{{+|<!--|<(?i:{names})(?=\s|/>|>)"
    nested = rf"{anywhere}|\[\[+|-\{{(?!\{{)"
    closers = {"{": r"\}\}|\n=+", "[": r"\]\]|\n=+", "-": r"\}-|\n=+", "=": r"\n"}
    patterns = {"": f"{_PLAIN_CALL}|{anywhere}"} | {mark: f"{end}|{nested}" for mark, end in closers.items()}
    return {mark: re.compile(pattern) for mark, pattern in patterns.items()}


class _Scanner:
    def __init__(self, text: str, tags: frozenset[str], in_template: bool) -> None:
        self.text, self.tokens, self.in_template = text, _tokens(tags), in_template
        self.never_closed: set[str] = set()
        self.stack: list[_Opener] = []
        self.found = Scan()

    def run(self) -> Scan:
        text, stack, position, count = self.text, self.stack, 0, 0
        while match := self.tokens[stack[-1].mark if stack else ""].search(text, position):
            token, (start, end) = match[0], match.span()
            is_whole_call = token[0] == "{" and token[-1] == "}"
            if (count := count + 1 + is_whole_call) > limits.PAGE_MARKUP:
                raise PastLimit(f"it has more than {limits.PAGE_MARKUP:,} pieces of markup")
            if stack:
                stack[-1].add(text[position:start], position)
            if is_whole_call:
                self._record(start, end, token[2:-2])
                position = end
            else:
                position = self._take(token, start, end)
        self.found.unclosed = [Span(o.start, o.start + o.count) for o in stack]
        self.found.calls.sort(key=attrgetter("start"))
        return self.found

    def _take(self, token: str, start: int, end: int) -> int:
        """Act on one token, and return where the next may begin."""
        if token in ("}}", "]]"):
            return self._close(start)
        if token[0] == "<":
            return self._comment(start) if token == "<!--" else self._tag(token[1:], start)
        if token in ("}-", "\n"):
            self.stack.pop()
            return end if token == "}-" else start
        if token == "\n=" and self.stack[-1].wants_equals and self.stack[-1].mark != "[":
            self.stack[-1].add(token, start)
            return end
        self.stack.append(_Opener(token.lstrip("\n")[0], start, len(token)))
        if len(self.stack) > limits.NESTING or (token[0] in "{[" and len(token) > 3 * limits.NESTING):
            raise PastLimit(f"its markup is nested, or left unclosed, more than {limits.NESTING} deep")
        return end

    def _close(self, start: int) -> int:
        opener = self.stack.pop()
        width = 3 if opener.mark == "{" and opener.count >= 3 and self.text.startswith("}}}", start) else 2
        left = opener.count - width
        if left >= 2:
            self.stack.append(_Opener(opener.mark, opener.start, left))
        elif left and self.stack and self.text.startswith("-{", opener.start - 1):
            self.stack.append(_Opener("-", opener.start - 1, 2))
        if opener.mark == "{" and width == 2:
            self._record(opener.start + left, start + 2, "".join(opener.masked))
        return start + width

    def _record(self, start: int, end: int, masked: str) -> None:
        name, stack = self.text[start + 2 : start + 2 + len(masked.partition("|")[0])], self.stack
        enclosing = tuple([o.start + o.count - 2 for o in stack if o.mark == "{"]) if stack else ()
        self.found.calls.append(Call(start, end, without_comments(name).strip(), masked, enclosing))
        if len(self.found.calls) > limits.TEMPLATE_CALLS:
            raise PastLimit(f"it has more than {limits.TEMPLATE_CALLS:,} templates")

    def _comment(self, start: int) -> int:
        comment = COMMENT.match(self.text, start)
        assert comment
        if not comment[0][4:].endswith("-->"):
            self.found.open_comment = start
        return self._inert(start, comment.end())

    def _tag(self, written: str, start: int) -> int:
        name = written.lower()
        end = 0 if ">" in self.never_closed else self.text.find(">", start) + 1
        if not end:
            self.never_closed.add(">")
            return start + 1
        # Outside a template, a tag that only arranges wikitext changes nothing about the calls in it.
        if name in _INCLUSION_TAGS or (name in _LAYOUT_TAGS and not self.stack and not self.in_template):
            return end
        if self.text[end - 2] == "/":
            return self._inert(start, end)
        if name not in self.never_closed:
            if closing := re.compile(rf"</{re.escape(name)}\s*>", re.I).search(self.text, end):
                return self._inert(start, closing.end())
            self.never_closed.add(name)
        self.found.open_tags.append(start)
        return self._inert(start, len(self.text)) if written == "includeonly" else end

    def _inert(self, start: int, end: int) -> int:
        self.found.inert.append(Span(start, end))
        return end
