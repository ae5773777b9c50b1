"""Sorts a sheet's fields into those that the game reads and those that are the player's business."""

from functools import lru_cache
from typing import NamedTuple

from wikibot import limits
from wikibot.model.content import Field, Use
from wikibot.model.findings import Finding, Spot
from wikibot.parsing import checks
from wikibot.parsing.layout import (
    ABOUT_FIELDS,
    COUNT_FIELDS,
    EARNED,
    FORTUNE,
    NEXT_AWARD,
    SPENT,
    FieldNames,
    Layout,
    Named,
)
from wikibot.parsing.missing_delimiters import nameless, swallowed
from wikibot.parsing.misspelled_fields import Lookalikes
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.wikitext.calls import without_comments
from wikibot.wikitext.markup import shown
from wikibot.words import fold, quoted

__all__ = ["ABOUT_FIELDS", "COUNT_FIELDS", "EARNED", "FORTUNE", "NEXT_AWARD", "SPENT", "Layout"]

_NUMBERS_SHOWN = {"", *map(str, range(1, limits.NUMBERED_FIELDS_SHOWN + 1))}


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
        self.names = FieldNames(role, layout, vocabulary)
        self._lookalikes = Lookalikes(self.names)
        # Most fields are the same from one revision, and one sheet, to the next.
        self._sorted = lru_cache(maxsize=50_000)(self._sort)

    def sort(self, use: Use) -> tuple[dict[str, Value], list[Finding]]:
        """The fields that count, by slot, and what is wrong with how they are written."""
        values: dict[str, Value] = {}
        findings: list[Finding] = []
        is_ours = use.template not in self.vocabulary.own_templates
        previous: Value | None = None
        for field in use.fields:
            if field.written.isdigit() and not self.names.find(field.written):
                findings += nameless(field, previous.name if previous else None, is_ours, self.names)
                continue
            value, problems = self._sorted(field, is_ours)
            previous = value
            findings += problems
            if value is None:
                continue
            if earlier := values.get(value.slot):
                if earlier.written != value.written and not (earlier.raw and value.raw):
                    value = value if value.raw else earlier
                elif earlier.raw or value.raw:
                    findings.append(_given_twice(earlier, value))
            values[value.slot] = value
        return values, findings

    def _sort(self, field: Field, is_ours: bool) -> tuple[Value | None, tuple[Finding, ...]]:
        named = self.names.find(field.written)
        findings = list(swallowed(field, self.names))
        if named is None:
            return None, tuple(findings or self._lookalikes.findings(field))
        raw = field.raw if without_comments(field.raw).strip() else ""
        if is_ours and raw and (fix := self._unshown(field.written, named)):
            message = f"The sheet does not show the field {quoted(field.written)}, though it is counted."
            at = Spot(fold(field.written), field.line)
            findings.append(checks.FIELD_NOT_SHOWN(message, fix, at, subject=named.slot))
        return Value(named.name, named.slot, field.written, raw, field.line), tuple(findings)

    def _unshown(self, written: str, named: Named) -> str | None:
        """How to make the installed template show a field, if it does not."""
        if written in self.names.mapped:
            return None
        if named.number not in _NUMBERS_SHOWN:
            return (
                f"Number it from 1 to {limits.NUMBERED_FIELDS_SHOWN}, or move it into {quoted(named.name)}."
            )
        if written != named.slot and shown(written) == named.slot and not written.isprintable():
            return "Type the name and the spaces around it again: one of them is not an ordinary space."
        return None if written == named.slot else f"Rename it {quoted(named.slot)}."


def _given_twice(earlier: Value, later: Value) -> Finding:
    counts = quoted(shown(later.raw)) if later.raw else "which is blank"
    message = f"{quoted(later.written)} is also on line {earlier.line}. Only the last one counts, {counts}."
    return checks.GIVEN_TWICE(message, "Keep one of the two.", later, subject=later.slot)
