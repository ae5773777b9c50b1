"""Reads a revision's text into its Content."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache

from wikibot import limits
from wikibot.reading.content import POWER, Content, Damage, Field, Use, is_sheet
from wikibot.reading.vocabulary import Vocabulary
from wikibot.wikitext.optout import declines_messages
from wikibot.wikitext.scanner import (
    Call,
    PastLimit,
    Scan,
    blank_out,
    named_arguments,
    scan,
    value_span,
    without_comments,
)
from wikibot.words import fold, quoted

_REDIRECT = re.compile(r"\s*#[^\W\d]+\s*:?\s*\[\[([^\]|\n]+)(?:\|[^\]\n]*)?\]\]")
_FIELD_START = re.compile(r"\s*\|\s*([^|={}\n]{1,40}?)\s*=")


class Reader:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.dialect = vocabulary.dialect
        self._template_name = lru_cache(maxsize=5_000)(self.dialect.template_name)
        self._roles = {name: role for name, role in vocabulary.roles.items() if role != POWER}
        self._roles_in_any_case = {fold(name): (name, role) for name, role in self._roles.items()}
        names = "|".join(re.escape(name).replace(r"\ ", "[ _]+") for name in self._roles)
        self._mention = re.compile(
            rf"\{{\s{{0,20}}(?:[^\s:{{}}|]{{1,30}} ?: ?)?({names})\s*(?=[|}}<\n]|\Z)", re.IGNORECASE
        )
        words = "|".join(map(re.escape, self.dialect.subst_words))
        self._leftover = re.compile(rf"\{{\{{\s*(?:{words})[^{{}}|]{{0,255}}|~{{3,5}}", re.IGNORECASE)

    @property
    def edition(self) -> object:
        """Everything, apart from the program, on which reading a text depends."""
        dialect = self.dialect
        return sorted(self._roles.items()), dialect.titles, sorted(dialect.tags), dialect.subst_words

    def read(self, text: str) -> Content:
        try:
            return self._read(text)
        except PastLimit as limit:
            mentions = {self._role_mentioned(match): match for match in self._mention.finditer(text)}
            damage = (
                Damage(role, text.count("\n", 0, match.start()) + 1, None, str(limit))
                for role, match in mentions.items()
                if role
            )
            return Content(damage=tuple(damage), refusal=str(limit))

    def _role_mentioned(self, mention: re.Match[str]) -> str:
        return self._roles_in_any_case.get(fold(mention[1]), ("", ""))[1]

    def _read(self, text: str) -> Content:
        if redirect := _REDIRECT.match(text):
            target = self.dialect.titles.normal(redirect[1])
        found = scan(text, self.dialect.tags)
        page = _Text(text, found)
        uses = list(self._uses(page, found, 0))
        damage = list(self._damage(page, found, uses))
        if found.open_comment is not None:
            offset = found.open_comment + len("<!--")
            swallowed = scan(text[offset:].replace("<!--", "    "), self.dialect.tags)
            uses += self._uses(page, swallowed, offset)
            if hidden := next((use for use in uses if use.start >= offset), None):
                line, field = page.line(found.open_comment), None
                damage.append(Damage(hidden.role, line, field, "a comment opened with <!-- is never closed"))
        return Content(
            uses=tuple(uses),
            damage=tuple(damage),
            redirect=target if redirect else None,
            leftovers=tuple(self._leftover.findall(page.live)),
            declines_messages="optout" in text and declines_messages(text, found),
        )

    def _uses(self, page: "_Text", found: Scan, offset: int) -> Iterator[Use]:
        text = page.text[offset:] if offset else page.text
        conditionals = {call.start for call in found.calls if call.name.startswith("#")}
        for call in found.calls:
            template = self._template_name(call.name[:300])
            if template in self._roles:
                hidden = offset > 0 or not conditionals.isdisjoint(call.enclosing)
                start = call.start + offset
                fields = _fields(page, text, call, offset)
                yield Use(self._roles[template], template, start, page.line(start), fields, hidden)

    def _damage(self, page: "_Text", found: Scan, uses: list[Use]) -> Iterator[Damage]:
        ends = {call.start: call.end for call in found.calls}
        for use in uses:
            if use.hidden:
                reason = "it stands inside a parser function such as #if, which the bot cannot work out"
                yield Damage(use.role, use.line, None, reason)
            elif is_sheet(use.role) and (stray := self._field_after(page, found, ends[use.start])):
                reason = f"its closing braces come before the field {quoted(stray[1])}"
                yield Damage(use.role, page.line(stray.start(1)), fold(stray[1]), reason)
        read = {use.start + 1 for use in uses}
        for mention in self._mention.finditer(page.live):
            role = self._role_mentioned(mention)
            if role and mention.start() not in read and (cause := self._cause(page, found, mention, ends)):
                position, reason = cause
                yield Damage(role, page.line(position), page.field_at(position, mention.end()), reason)

    def _field_after(self, page: "_Text", found: Scan, end: int) -> re.Match[str] | None:
        inside_another = any(call.start < end < call.end for call in found.calls)
        return None if inside_another or "{|" in page.live[:end] else _FIELD_START.match(page.live, end)

    def _cause(
        self, page: "_Text", found: Scan, mention: re.Match[str], ends: dict[int, int]
    ) -> tuple[int, str] | None:
        """Why the wiki does not see a template where a person wrote one."""
        brace = mention.start()
        if page.live[brace - 1 : brace] != "{":
            has_fields = page.live.startswith("|", mention.end())
            return (brace, "it opens with one brace, and needs two") if has_fields else None
        if brace - 1 in ends:
            proper = self._roles_in_any_case[fold(mention[1])][0]
            name = next(call.name for call in found.calls if call.start == brace - 1)
            if self._template_name(name[:300]) or "\n" in name:
                return brace, f"its name must be exactly {quoted(proper)}, followed by a pipe"
            return None
        if found.open_comment is not None and found.open_comment > brace:
            return found.open_comment, "a comment opened with <!-- is never closed"
        inner = [span for span in found.unclosed if span.start > brace and page.text[span.start] in "[-"]
        if inner:
            return inner[0].start, f"{page.text[slice(*inner[0])]} is never closed"
        return brace, "its braces do not pair up"


class _Text:
    def __init__(self, text: str, found: Scan) -> None:
        self.text = text
        self.live = blank_out(text, found.inert)
        self._line_ends = [match.start() for match in re.finditer("\n", text)]

    def line(self, position: int) -> int:
        return bisect(self._line_ends, position - 1) + 1

    def field_at(self, position: int, after: int) -> str | None:
        names = _FIELD_START.findall(self.live[max(after, position - 2_000) : position])
        return fold(names[-1]) if names else None


def _fields(page: _Text, text: str, call: Call, offset: int) -> tuple[Field, ...]:
    if len(call.arguments) > limits.SHEET_FIELDS:
        raise PastLimit(f"a template has more than {limits.SHEET_FIELDS} fields")
    fields = []
    for name, argument in named_arguments(text, call):
        start, end = value_span(argument)
        raw = text[start:end].rstrip().lstrip(" \t")
        if argument.equals is not None or without_comments(raw).strip():
            fields.append(Field(name, raw, page.line(start + offset)))
    return tuple(fields)
