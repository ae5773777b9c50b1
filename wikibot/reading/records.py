"""Entries and plots: the records by which staff create BP."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from wikibot.reading.content import Use
from wikibot.reading.vocabulary import Vocabulary
from wikibot.wikitext.dates import read_date
from wikibot.wikitext.markup import Unreadable, items, plain, refuse_templates, shown
from wikibot.wikitext.numbers import points
from wikibot.wikitext.scanner import without_comments
from wikibot.words import fold, listed, nearest, quoted

ENTRY_TYPES = ("approved", "grant", "opening", "paused", "retired", "resumed", "waiver")
ENTRY_FIELDS = ("type", "date", "bp", "note", "code", "confirmed")
PLOT_FIELDS = ("name", "date", "characters", "confirmed")
POWER_FIELDS = ("name", "bonus", "scope", "cost", "kind")
_BY_POSITION = {"1": "type", "2": "date", "3": "bp", "4": "note"}


class Fault(NamedTuple):
    field: str
    line: int
    message: str


@dataclass(frozen=True)
class Entry:
    type: str
    date: date | None
    bp: int | None
    code: str
    note: str
    confirmed: str
    line: int
    hidden: bool = False
    fault: Fault | None = None

    @property
    def key(self) -> tuple[object, ...]:
        """What the entry is. Its layout and note are not part of that."""
        return self.type, self.date, self.bp, self.code, self.fault and self.fault.message

    def likeness(self, other: "Entry") -> int:
        """Above 0 when one may be an edited form of the other."""
        alike = (
            self.date == other.date,
            self.bp == other.bp,
            bool(self.note) and self.note == other.note,
            self.line == other.line,
        )
        return max(0, sum(alike) - (0 if self.type == other.type else 2))


@dataclass(frozen=True)
class CastName:
    """A name in a plot's cast."""

    title: str
    confirmed: str
    line: int
    hidden: bool = False

    @property
    def key(self) -> str:
        return self.title

    def likeness(self, other: "CastName") -> int:
        return 0


@dataclass(frozen=True)
class Plot:
    name: str
    """Blank when it takes its page's title."""
    date: date | None
    cast: tuple[CastName, ...]
    confirmed: str
    line: int
    hidden: bool = False
    fault: Fault | None = None

    @property
    def key(self) -> tuple[object, ...]:
        return fold(self.name), self.date, self.fault and self.fault.message

    def likeness(self, other: "Plot") -> int:
        shared = {name.key for name in self.cast} & {name.key for name in other.cast}
        return 3 * (fold(self.name) == fold(other.name)) + (self.date == other.date) + bool(shared)


class _Fields:
    """A record's values by our names, and the first thing that is wrong with them."""

    def __init__(self, use: Use, vocabulary: Vocabulary, known: tuple[str, ...], by_position: dict[str, str]):
        self.use, self.vocabulary = use, vocabulary
        self.fault: Fault | None = None
        self.fields = {}
        for field in use.fields:
            name = by_position.get(field.written) or vocabulary.ours(use.role, field.written)
            self.fields[name] = field
            if name in known or name in vocabulary.ignored or not field.raw:
                continue
            if name.isdigit() and not by_position:
                self.fail(name, f"{quoted(field.raw)} is in no field")
            elif meant := nearest(name, known, cutoff=0.75):
                self.fail(name, f"it has no field {quoted(field.written)}; did you mean {quoted(meant)}?")

    def raw(self, name: str) -> str:
        return self.fields[name].raw if name in self.fields else ""

    def line(self, name: str) -> int:
        return self.fields[name].line if name in self.fields else self.use.line

    def fail(self, name: str, message: str) -> None:
        self.fault = self.fault or Fault(name, self.line(name), message)

    def unreadable(self, name: str, reason: object) -> None:
        self.fail(name, f"its {name} {quoted(without_comments(self.raw(name)))} {reason}")

    @property
    def confirmed(self) -> str:
        return " ".join(without_comments(self.raw("confirmed")).split())

    def date(self) -> date | None:
        try:
            text = plain(self.raw("date"))
            return read_date(text, self.vocabulary.date_order) if text else None
        except Unreadable as reason:
            self.unreadable("date", reason)
            return None


def read_entry(use: Use, vocabulary: Vocabulary) -> Entry:
    fields = _Fields(use, vocabulary, ENTRY_FIELDS, _BY_POSITION)
    kind = vocabulary.ours(use.role, shown(fields.raw("type")))
    if kind not in ENTRY_TYPES:
        fields.unreadable("type", f"is not {listed(ENTRY_TYPES, 'or')}")
    day, bp = fields.date(), None
    if kind in ("grant", "opening"):
        try:
            bp = points(plain(fields.raw("bp")))
        except Unreadable as reason:
            fields.unreadable("bp", reason if fields.raw("bp") else "is missing")
    code = fold(shown(fields.raw("code"))).replace(" ", "-") if kind == "waiver" else ""
    if kind == "waiver" and not code:
        fields.fail("code", "it does not name the code of a finding")
    note = shown(fields.raw("note"))
    if any(f"\n{name}=" in fields.raw("note").replace(" ", "") for name in ENTRY_FIELDS):
        fields.fail("note", "a pipe is missing after its note")
    return Entry(kind, day, bp, code, note, fields.confirmed, use.line, use.hidden, fields.fault)


def read_plot(use: Use, vocabulary: Vocabulary) -> Plot:
    fields = _Fields(use, vocabulary, PLOT_FIELDS, {})
    day = fields.date()
    if any(f"{name}=" in fields.raw("name").replace(" ", "") for name in PLOT_FIELDS):
        fields.fail("name", "a pipe is missing after its name")
    cast: dict[str, CastName] = {}
    try:
        for item in items(fields.raw("characters")):
            refuse_templates(item)
            for name in item.links or [item.text]:
                title = vocabulary.dialect.titles.normal(name)
                line = fields.line("characters") + item.lines_down
                cast.setdefault(title, CastName(title, fields.confirmed, line, use.hidden))
    except Unreadable as reason:
        fields.unreadable("characters", reason)
    name = shown(fields.raw("name"))
    return Plot(name, day, tuple(cast.values()), fields.confirmed, use.line, use.hidden, fields.fault)
