"""What was read from a page that has no template, and what was not."""

from dataclasses import dataclass, field
from typing import NamedTuple

from wikibot.adoption.fragments import Fragment
from wikibot.adoption.labels import Labels
from wikibot.words import quoted

ABOUT = ("name", "player")
NOT_UNDERSTOOD = "not understood"
_CARRIED = "copied as it is, for the audit to report"


class Unread(NamedTuple):
    line: int
    reason: str
    text: str
    is_purchase: bool = False
    """Whether it stands where a purchase would, so that the build may cost more than it seems to."""


class Note(NamedTuple):
    """A total or an approval date, as a person wrote it."""

    name: str
    label: str
    text: str
    line: int


@dataclass
class Value:
    name: str
    raw: str
    fragment: Fragment
    is_read: bool = True


@dataclass
class Transcript:
    labels: Labels
    values: list[Value] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)

    def fields(self) -> tuple[dict[str, str], list[Unread]]:
        """The template's fields in the page's order, and the lines that they do not account for."""
        by_name: dict[str, list[Value]] = {}
        for value in self.values:
            by_name.setdefault(value.name, []).append(value)
        fields, unread = {}, list(self.unread)
        for name, values in by_name.items():
            if name in self.labels.layout.ranks and any(value.is_read for value in values):
                # Beside the rank, "Education: self-taught" is a line of the biography.
                words = [value for value in values if not value.is_read and not value.fragment.has_number]
                unread += [
                    Unread(value.fragment.line, NOT_UNDERSTOOD, value.fragment.text) for value in words
                ]
                values = [value for value in values if value.is_read or value.fragment.has_number]
            first, *others = distinct = list(dict.fromkeys(value.raw for value in values))
            faulty = [(value, _CARRIED) for value in values if not value.is_read]
            if name in self.labels.layout.lists:
                is_short = not others or not any(mark in raw for raw in distinct for mark in ",:{")
                fields[name] = ", ".join(distinct) if is_short else "".join(f"\n* {raw}" for raw in distinct)
            elif all(self._agree(name, first, raw) for raw in others):
                fields[name] = first
            else:
                # Joined, two ranks are one that the audit refuses.
                fields[name] = first if name in ABOUT else " / ".join(distinct)
                faulty = [(value, f"one of several values for {quoted(name)}") for value in values]
            unread += [Unread(value.fragment.line, reason, value.fragment.text) for value, reason in faulty]
        return fields, unread

    def _agree(self, name: str, one: str, other: str) -> bool:
        sheets = [self.labels.read([(name, raw)]) for raw in (one, other)]
        return name not in ABOUT and all(s.is_whole for s in sheets) and sheets[0].build == sheets[1].build
