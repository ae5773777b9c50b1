"""Sorts a sheet's fields into those that the game reads and those that are the player's business."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from wikibot import limits
from wikibot.games.reading.missing_delimiters import check_swallowed_fields, check_unnamed_argument
from wikibot.games.reading.misspelled_fields import MisspelledFields
from wikibot.model.content import Field, TemplateCall
from wikibot.model.findings import Finding, Spot
from wikibot.parsing import checks
from wikibot.parsing.layout import ADOPTION_RECORD, FieldNames, Layout, StandardName
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.wikitext.calls import without_comments
from wikibot.wikitext.markup import display_text, is_nothing
from wikibot.wikitext.numbers import FULL_DOTS
from wikibot.words import fold, quoted

_NUMBERS_SHOWN = {"", *map(str, range(1, limits.NUMBERED_FIELDS_SHOWN + 1))}


class SheetField(NamedTuple):
    """A field that the bot reads: its StandardName, its name as written, its wikitext and its line."""

    name: str
    key: str
    written: str
    raw: str
    line: int

    @property
    def field(self) -> str:
        return fold(self.written)


class FieldSorter:
    """Picks out the fields of a sheet that the bot reads, and reports mistakes in how any is written."""

    def __init__(self, role: str, layout: Layout, vocabulary: Vocabulary) -> None:
        self.role, self.layout, self.vocabulary = role, layout, vocabulary
        self.names = FieldNames(role, layout, vocabulary)
        self._misspelled = MisspelledFields(self.names)
        # Most fields are the same from one revision, and one sheet, to the next.
        self._sorted = lru_cache(maxsize=50_000)(self._sort)

    def sort(self, use: TemplateCall) -> tuple[dict[str, SheetField], list[Finding]]:
        """Return the fields that count, by key, and the findings."""
        values: dict[str, SheetField] = {}
        findings: list[Finding] = []
        is_installed = use.template not in self.vocabulary.own_templates
        previous: SheetField | None = None
        for field in (
            self._with_ranks(use.fields, findings) if self.vocabulary.ranks.get(self.role) else use.fields
        ):
            if field.written == ADOPTION_RECORD:
                continue
            if field.written.isdigit() and not self.names.find(field.written):
                findings += check_unnamed_argument(
                    field, previous.name if previous else None, is_installed, self.names
                )
                continue
            value, problems = self._sorted(field, is_installed)
            previous = value
            findings += problems
            if value is None:
                continue
            if earlier := values.get(value.key):
                if earlier.written != value.written and not (earlier.raw and value.raw):
                    value = value if value.raw else earlier
                elif earlier.raw or value.raw:
                    findings.append(_given_twice(value))
            values[value.key] = value
        return values, findings

    def _with_ranks(self, fields: tuple[Field, ...], findings: list[Finding]) -> Iterator[Field]:
        """Put each rank that has a field of its own beside its name, as in "Potence 2"."""
        ranks = {name: field for field in fields if (name := self.names.name_field(field.written))}
        named = {fold(field.written) for field in fields if not is_nothing(display_text(field.raw))}
        for name, rank in ranks.items():
            if name not in named and re.search(f"[1-9{FULL_DOTS}]", without_comments(rank.raw)):
                message = f"{quoted(rank.written)} has a rank, and {quoted(name)} names nothing."
                at = Spot(fold(rank.written), rank.line)
                findings.append(checks.UNREADABLE_VALUE(message, "Give both, or neither.", at, subject=name))
        for field in fields:
            if (name := fold(field.written)) in named and name in ranks:
                yield field._replace(raw=f"{field.raw.strip()}: {ranks[name].raw.strip()}")
            elif not self.names.name_field(field.written):
                yield field

    def text(self, use: TemplateCall, key: str) -> str:
        """What one field shows, without the cost of sorting the others."""
        find = self.names.find
        fields = tuple(field for field in use.fields if (named := find(field.written)) and named.key == key)
        value = self.sort(use._replace(fields=fields))[0].get(key)
        return display_text(value.raw) if value else ""

    def _sort(self, field: Field, is_installed: bool) -> tuple[SheetField | None, tuple[Finding, ...]]:
        named = self.names.find(field.written)
        findings = list(check_swallowed_fields(field, self.names))
        if named is None:
            return None, tuple(findings or self._misspelled.findings(field))
        raw = field.raw if without_comments(field.raw).strip() else ""
        if is_installed and raw and (fix := self._fix_if_not_shown(field.written, named)):
            message = f"The sheet does not show the field {quoted(field.written)}, though it is counted."
            at = Spot(fold(field.written), field.line)
            findings.append(checks.FIELD_NOT_SHOWN(message, fix, at, subject=named.key))
        # The wiki's own template shows each of its fields, so several of them may make up one list.
        key = f"{named.key} ({fold(field.written)})" if named.is_theirs and not is_installed else named.key
        return SheetField(named.name, key, field.written, raw, field.line), tuple(findings)

    def _fix_if_not_shown(self, written: str, named: StandardName) -> str | None:
        """Return advice if the template that `init` installs would not show this field."""
        if written in self.names.mapped:
            return None
        if named.number not in _NUMBERS_SHOWN:
            return (
                f"Number it from 1 to {limits.NUMBERED_FIELDS_SHOWN}, or move it into {quoted(named.name)}."
            )
        if written != named.key and display_text(written) == named.key and not written.isprintable():
            return "Type the name and the spaces around it again: one of them is not an ordinary space."
        return None if written == named.key else f"Rename it {quoted(named.key)}."


def _given_twice(later: SheetField) -> Finding:
    counts = quoted(display_text(later.raw)) if later.raw else "which is blank"
    message = f"{quoted(later.written)} is given twice. Only the last one counts, {counts}."
    return checks.GIVEN_TWICE(message, "Keep one of the two.", later, subject=later.key)
