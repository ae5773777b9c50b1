"""Reads the fields of an entry or a plot, and notices values that are misplaced or misspelt."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from wikibot.model.content import ENTRY, PLOT, Field, TemplateCall
from wikibot.model.decisions import ENTRY_TYPES
from wikibot.model.findings import Finding, Spot
from wikibot.parsing import checks
from wikibot.parsing.layout import NUMBERED
from wikibot.parsing.vocabulary import Vocabulary, unnumbered
from wikibot.wikitext.calls import without_comments
from wikibot.wikitext.dates import is_signature
from wikibot.wikitext.markup import Unreadable, display_text, is_nothing, strict_text
from wikibot.wikitext.numbers import Points, amount
from wikibot.words import fold, nearest, quoted

ENTRY_FIELDS = ("type", "date", "bp", "note", "code", "confirmed")
PLOT_FIELDS = ("name", "date", "characters", "bp", "confirmed")

_KNOWN = {ENTRY: (*ENTRY_FIELDS, "spent"), PLOT: PLOT_FIELDS}
ENTRY_POSITIONS = {"1": "type", "2": "date", "3": "bp", "4": "note"}
_OTHER_WORDS = {
    **dict.fromkeys(("day", "on", "when", "since", "from"), "date"),
    **dict.fromkeys(("cast", "players", "participants", "pcs", "chars"), "characters"),
    **dict.fromkeys(("title", "plot"), "name"),
}
_ASSIGNMENT = re.compile(r"(?<![\w?&;-])(\w{1,30}+)[ \t]*+=")
_URL = re.compile(r"\[?(?:\w+:)?//")
_REFUSALS = {"false", "0", "n", "pending", "?", "tbd"}


def amount_field(currency: str) -> str:
    """What a wiki that counts in this currency calls the field `bp`."""
    return "bp" if (name := fold(currency)) in (*ENTRY_FIELDS, *PLOT_FIELDS, *ENTRY_TYPES) else name


class Fault(NamedTuple):
    """Why an entry or a plot cannot be read, and where."""

    field: str
    line: int
    message: str


class RecordFields:
    """The fields of one entry or plot under the bot's own names. `fault` keeps the first problem found."""

    def __init__(self, use: TemplateCall, vocabulary: Vocabulary) -> None:
        self.use, self.vocabulary = use, vocabulary
        self.fault: Fault | None = None
        self.fields: dict[str, Field] = {}
        """A numbered part of a cast has a name such as "characters 2"."""
        self.overridden: list[tuple[Field, Field]] = []
        for field in use.fields:
            if not vocabulary.is_ignored(field.written):
                self._add(self._name(field.written), field)
        defaults = vocabulary.defaults.get(use.role, {}) if use.template in vocabulary.own_templates else {}
        self.defaulted = [name for name in defaults if not self.raw(name)]
        self.fields |= {name: Field(name, defaults[name], use.line) for name in self.defaulted}
        for name, field in self.fields.items():
            self._check(name, field)

    def _name(self, written: str) -> str:
        role = self.use.role
        name = self.vocabulary.ours(role, display_text(written))
        if role == ENTRY and written.isdigit() and self.use.template not in self.vocabulary.own_templates:
            name = written
        if role == PLOT and name != "characters" and (numbered := NUMBERED.fullmatch(name[:100])):
            stems = (self.vocabulary.ours(role, stem) for stem in (numbered[1], unnumbered(name)[0]))
            is_cast = not {"character", "characters"}.isdisjoint(stems)
            return f"characters {numbered[2]}" if is_cast else name
        return ENTRY_POSITIONS.get(name, name) if role == ENTRY else name

    def _add(self, name: str, field: Field) -> None:
        field = field if without_comments(field.raw).strip() else field._replace(raw="")
        if (earlier := self.fields.get(name)) and earlier.raw:
            if earlier.written == field.written:
                self.overridden.append((earlier, field))
            elif not field.raw:
                return
            elif name in _KNOWN[self.use.role] and name != "note" and earlier.raw != field.raw:
                message = f"its {name} is given as both {quoted(earlier.raw)} and {quoted(field.raw)}"
                self.fail(name, message + ", perhaps by a pipe in its note" * field.written.isdigit())
        self.fields[name] = field

    def _check(self, name: str, field: Field) -> None:
        """Look for a value that was meant for one of the fields that are blank."""
        role, known = self.use.role, _KNOWN[self.use.role]
        # The wiki takes unnamed text up to an equals sign, such as the one in a URL, for a field's name.
        is_text = "[[" in field.written or "//" in field.written
        if role == PLOT and is_text and not (_URL.match(field.written) and self.raw("characters")):
            self.fail(name, f"{quoted(f'{field.written}={field.raw}')} is in no field")
        if not field.raw:
            return
        blank = [other for other in known if other != "note" and not self.raw(other)]
        for inner in _ASSIGNMENT.findall(without_comments(field.raw)) if "=" in field.raw else ():
            if self.vocabulary.ours(role, inner) in blank:
                self.fail(name, f"a pipe is missing before {quoted(inner)}")
        if name in known or name.startswith("characters "):
            return
        if name.isdigit() and role == PLOT:
            self.fail(name, f"{quoted(field.raw)} is in no field")
        meant = _OTHER_WORDS.get(name) or nearest(name, [k for k in known if k[0] == name[:1]], cutoff=0.75)
        if "\n" in field.written:
            meant = next((word for word in name.split() if word in known), meant)
        if meant in blank or (meant == "characters" and name not in _OTHER_WORDS):
            self.fail(name, f"it has no field {quoted(field.written)}; did you mean {quoted(meant or '')}?")

    def raw(self, name: str) -> str:
        return self.fields[name].raw if name in self.fields else ""

    def line(self, name: str) -> int:
        return self.fields[name].line if name in self.fields else self.use.line

    def fail(self, name: str, message: str) -> None:
        self.fault = self.fault or Fault(name.strip(), self.line(name), message)

    def unreadable(self, name: str, reason: object) -> None:
        what = "amount" if name == "bp" else name.strip()
        self.fail(name, f"its {what} {quoted(without_comments(self.raw(name)))} {reason}")

    @property
    def confirmed(self) -> str:
        """The text of the confirmed field, or a blank if it says something like "no" or "pending"."""
        text = " ".join(without_comments(self.raw("confirmed")).split())
        return "" if is_nothing(text) or fold(text) in _REFUSALS else text

    @property
    def text(self) -> str:
        written = "|".join(f"{field.written}={field.raw.strip()}" for field in self.use.fields)
        return " ".join(written.split()) + " (hidden)" * self.use.hidden

    @property
    def has_time_of_day(self) -> bool:
        return is_signature(self.raw("date"))

    def date(self) -> date | None:
        try:
            return self.vocabulary.date(text) if (text := strict_text(self.raw("date"))) else None
        except Unreadable as reason:
            self.unreadable("date", reason)
            return None

    def amount(self, name: str) -> Points | None:
        try:
            return amount(strict_text(self.raw(name)), self.vocabulary.units)
        except Unreadable as reason:
            self.unreadable(name, reason if self.raw(name) else "is missing")
            return None


def given_twice(uses: tuple[TemplateCall, ...], role: str, vocabulary: Vocabulary) -> Iterator[Finding]:
    """Yield a warning for each field that an entry or a plot has twice."""
    for use in uses:
        if use.role != role or use.hidden or len({field.written for field in use.fields}) == len(use.fields):
            continue
        for _, later in RecordFields(use, vocabulary).overridden:
            counts = quoted(later.raw) if later.raw else "which is blank"
            what = "An entry" if role == ENTRY else "A plot"
            message = f"{what} has {quoted(later.written)} twice. Only the last one counts, {counts}."
            at = Spot(fold(later.written), later.line)
            yield checks.GIVEN_TWICE(message, "Keep one of the two.", at, subject=f"{role} {at.field}")
