"""Sorts a sheet's fields into those that the game reads and those that are the player's business."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from wikibot.findings import Finding, Spot
from wikibot.reading import checks
from wikibot.reading.content import Field, Use
from wikibot.reading.vocabulary import Vocabulary
from wikibot.wikitext.markup import Unreadable, is_nothing, shown, whole
from wikibot.wikitext.numbers import rank, with_dots
from wikibot.wikitext.scanner import without_comments
from wikibot.words import fold, nearest, quoted

EARNED, SPENT, FORTUNE, NEXT_AWARD = COUNT_FIELDS = ("bp earned", "bp spent", "fortune", "next award")
ABOUT_FIELDS = ("name", "player", "approved")
"""Fields that every sheet may have. Only `adopt` reads `approved`."""

_NUMBERED = re.compile(r"(.*?) ?(\d{1,3})")
_INNERMOST_TEMPLATE = re.compile(r"\{\{[^{}]*\}\}")
_ASSIGNMENT = re.compile(r"(?<![\w'\"-])([^\W\d][\w]{0,30}(?: [\w]{1,30})?)[ \t]*=(?!=)")


@dataclass(frozen=True)
class Layout:
    """The fields that a system reads."""

    ranks: tuple[str, ...]
    texts: tuple[str, ...]
    lists: Mapping[str, str]
    """Each list's name, with the stem of its numbered form: skills, and skill for skill1, skill2."""
    rank_words: Mapping[str, int]
    words: tuple[str, ...] = ()
    """Words in values that a wiki may map its own to."""


class Value(NamedTuple):
    name: str
    """Our name for the field."""
    slot: str
    """The name, with its number if it has one."""
    written: str
    raw: str
    line: int

    @property
    def field(self) -> str:
        return fold(self.written)


class FieldSorter:
    def __init__(self, role: str, layout: Layout, vocabulary: Vocabulary) -> None:
        self.role, self.layout, self.vocabulary = role, layout, vocabulary
        self._names = {*layout.ranks, *layout.texts, *layout.lists, *ABOUT_FIELDS, *COUNT_FIELDS}
        self._stems = {stem: name for name, stem in layout.lists.items()} | {n: n for n in layout.lists}
        # Most fields are the same from one revision, and one sheet, to the next.
        self._sorted = lru_cache(maxsize=50_000)(self._sort)
        self._named = lru_cache(maxsize=5_000)(self._name)

    def sort(self, use: Use) -> tuple[dict[str, Value], list[Finding]]:
        """The fields that count, by slot, and what is wrong with how they are written."""
        values: dict[str, Value] = {}
        findings: list[Finding] = []
        is_ours = use.template not in self.vocabulary.own_templates
        in_list = False
        for field in use.fields:
            value, problems = self._sorted(field, is_ours, in_list)
            findings += problems
            if not field.written.isdigit():
                in_list = value is not None and value.name in self.layout.lists
            if value is None:
                continue
            if earlier := values.get(value.slot):
                if earlier.written != value.written and not (earlier.raw and value.raw):
                    value = value if value.raw else earlier
                elif earlier.raw or value.raw:
                    findings.append(_given_twice(earlier, value))
            values[value.slot] = value
        return values, findings

    def _name(self, written: str) -> tuple[str, str] | None:
        name = self.vocabulary.ours(self.role, shown(written))
        if name in self.vocabulary.ignored:
            return None
        if name in self._names:
            return name, name
        stem, number = numbered.groups() if (numbered := _NUMBERED.fullmatch(name)) else (name, "")
        stem = self.vocabulary.ours(self.role, stem)
        if stem in self._stems:
            name = self._stems[stem]
            return name, self.layout.lists[name] + number
        return None

    def _sort(self, field: Field, is_ours: bool, in_list: bool) -> tuple[Value | None, tuple[Finding, ...]]:
        at = Spot(fold(field.written), field.line)
        if field.written.isdigit():
            return None, (self._nameless(field, in_list),)
        named = self._named(field.written)
        findings = list(self._swallowed(field, named[0] if named else None))
        if named is None:
            return None, (*findings, *self._misspelt(field, at))
        name, slot = named
        has_text = bool(without_comments(field.raw).strip())
        if is_ours and has_text and field.written != slot and field.written not in self._mapped:
            message = f"The sheet does not show the field {quoted(field.written)}, though it is counted."
            findings.append(checks.FIELD_NOT_SHOWN(message, f"Rename it {quoted(slot)}.", at, subject=slot))
        return Value(name, slot, field.written, field.raw if has_text else "", field.line), tuple(findings)

    @property
    def _mapped(self) -> Mapping[str, str]:
        return self.vocabulary.fields.get(self.role, {})

    def _nameless(self, field: Field, in_list: bool) -> Finding:
        text = shown(field.raw)
        at, subject = Spot(None, field.line), quoted(text)
        first_words = re.match(r"[^\W\d]+(?: [^\W\d]+)?", text)
        words = first_words[0] if first_words else ""
        if in_list or self._is_purchase(words) or self._is_purchase(words.partition(" ")[0]):
            fix = "Write a field as “| name = value”, and separate a list's items with commas."
            return checks.SWALLOWED_FIELD(f"{subject} has no field name.", fix, at, subject=subject)
        fix = "Give it a field name, or move it out of the sheet."
        return checks.STRAY_TEXT(f"{subject} is in no field.", fix, at, subject=subject)

    def _is_purchase(self, written: str) -> bool:
        named = self._named(written)
        return named is not None and named[0] not in ABOUT_FIELDS

    def _swallowed(self, field: Field, name: str | None) -> Iterator[Finding]:
        if "=" not in field.raw:
            return
        text = without_comments(field.raw)
        for _ in range(3):
            text = _INNERMOST_TEMPLATE.sub(lambda call: "\n" * call[0].count("\n"), text)
        for match in _ASSIGNMENT.finditer(text):
            inner = next(filter(self._is_purchase, (match[1], match[1].rpartition(" ")[2])), None)
            if inner is None:
                continue
            is_rank = self.vocabulary.ours(self.role, inner) in self.layout.ranks
            if is_rank and name in self.layout.lists and "|" not in text:
                continue
            at = Spot(fold(field.written), field.line + text.count("\n", 0, match.start()))
            message = f"The field {quoted(inner)} is inside the value of {quoted(field.written)}."
            fix = f"Put a pipe before it, and close any link or tag first: “| {inner} = …”."
            yield checks.SWALLOWED_FIELD(message, fix, at, subject=fold(inner))
            return

    def _misspelt(self, field: Field, at: Spot) -> Iterator[Finding]:
        name = fold(field.written)
        if name in self.vocabulary.ignored or (is_nothing(shown(field.raw)) and "{{" not in field.raw):
            return
        lists = [stem for stem in self._stems if len(stem) > 5]
        meant = nearest(name.rstrip("0123456789 "), [*lists, *self.layout.texts], cutoff=0.83)
        if self._is_rank(field.raw):
            mapped = [theirs for theirs, ours in self._mapped.items() if fold(ours) in self.layout.ranks]
            meant = nearest(name, [*self.layout.ranks, *mapped], cutoff=0.76) or meant
        if meant:
            message = f"The game has no {quoted(field.written)}. Did you mean {quoted(meant)}?"
            fix = "Correct the name. If it is something else, ask an admin to add it to ignore_fields."
            yield checks.UNKNOWN_TRAIT(message, fix, at, subject=name)

    def _is_rank(self, raw: str) -> bool:
        try:
            rank(with_dots(whole(raw)), self.layout.rank_words)
        except Unreadable:
            return False
        return True


def _given_twice(earlier: Value, later: Value) -> Finding:
    counts = quoted(shown(later.raw)) if later.raw else "which is blank"
    message = f"{quoted(later.written)} is also on line {earlier.line}. Only the last one counts, {counts}."
    return checks.GIVEN_TWICE(message, "Keep one of the two.", later, subject=later.slot)
