"""What has been read from a page so far, and what has not."""

from dataclasses import dataclass, field
from typing import NamedTuple

from wikibot.adoption.labels import Labels
from wikibot.adoption.outline import Line
from wikibot.wikitext.numbers import Points
from wikibot.wikitext.scanner import PastLimit

_MOST_VALUES = 500


class Doubt(NamedTuple):
    """A line that keeps a page from being approved, and the reason, which follows the line in a message."""

    line: Line
    reason: str
    is_firm: bool = False
    """A BP spent that agrees with the build settles a doubt about purchases, but not a firm one."""


class Value(NamedTuple):
    """The wikitext for a field of the sheet, or for one item of a list."""

    name: str
    raw: str
    line: Line
    owner: tuple[str, ...] = ()
    """The unfamiliar headings and labels above it. They may name another character, or another version."""


class Figure(NamedTuple):
    """A number of BP that a person wrote down. `name` says what it counts."""

    name: str
    points: int
    line: Line


@dataclass
class Transcript:
    """Collects the values, figures and doubts of one page."""

    labels: Labels
    own_name: set[str]
    """The words of the page's title, in lower case."""
    values: list[Value] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    prose: list[tuple[str, Line]] = field(default_factory=list)
    """Text that gave nothing. It is searched for traits once the build is known."""
    spending: list[Line] = field(default_factory=list)
    """The lines of a log that record a purchase."""
    log_remarks: list[Line] = field(default_factory=list)
    """The lines of a log that are neither clearly an award nor clearly a purchase."""
    plots: list[Line] = field(default_factory=list)
    approvals: list[tuple[str, Line]] = field(default_factory=list)
    dashed: list[Line] = field(default_factory=list)
    """A line for each rank that follows a dash, as in "Craft - 1"."""
    races: list[tuple[dict[str, str], Line]] = field(default_factory=list)
    """The fields that each line about the race would give."""
    unpriced_races: list[Line] = field(default_factory=list)
    outdated: list[Value] = field(default_factory=list)
    """The values that were set aside as part of an older version."""
    remarks: list[str] = field(default_factory=list)

    def doubt(self, line: Line, reason: str = "not understood") -> None:
        self.doubts.append(Doubt(line, reason))

    def hold(self, line: Line, reason: str) -> None:
        self.doubts.append(Doubt(line, reason, is_firm=True))

    def add(self, name: str, raw: str, line: Line, owner: tuple[str, ...]) -> bool:
        """Add a value if the system can read it, and a doubt if not."""
        if len(self.values) + len(self.doubts) > _MOST_VALUES:
            raise PastLimit(f"it has more than {_MOST_VALUES} ranks and purchases")
        if is_read := self.labels.can_read(name, raw):
            self.values.append(Value(name, raw, line, owner))
        else:
            self.doubt(line)
        return is_read

    def fields(self, start: int = 0) -> dict[str, str]:
        """Return the values from this index on as fields. Of two for one field, the first counts."""
        grouped: dict[str, dict[str, None]] = {}
        for value in self.values[start:]:
            grouped.setdefault(value.name, {})[value.raw] = None
        fields = {}
        for name, (first, *others) in grouped.items():
            if not others or name not in self.labels.layout.lists:
                fields[name] = first
            elif any(mark in raw for raw in (first, *others) for mark in ",:{"):
                fields[name] = "".join(f"\n* {raw}" for raw in (first, *others))
            else:
                fields[name] = ", ".join((first, *others))
        return fields

    def cost(self, start: int) -> Points:
        """Return what the values from this index on cost by themselves."""
        return self.labels.cost(*self.fields(start).items())
