"""One entry or plot at one point in a page's history: what the page shows, and what counts."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar, cast

from wikibot.model.page import Revision
from wikibot.parsing.records import Entry, Plot
from wikibot.records.answers import Answer, item_key

R = TypeVar("R", Entry, Plot)


class AttributedEdit(NamedTuple):
    """A revision, and whether it can change what counts."""

    revision: Revision
    by_staff: bool = False
    """Whether staff saved it; or, for plots, a narrator."""
    doubt: str = ""
    """Why it decides nothing, whoever saved it. This ends a sentence that names its author."""
    is_old: bool = False
    """Whether it is from before the wiki's upgrade to format 3."""
    is_revert: bool = False
    """Whether the page has had exactly this text before."""
    source: "AttributedEdit | None" = None
    """The edit that first left the same record without counting, if this one only brought it back."""

    @property
    def decides(self) -> bool:
        return self.by_staff and not self.doubt

    @property
    def is_staffs_own(self) -> bool:
        """Whether no player had a hand in it, as far as the history shows."""
        return (self.source or self).by_staff

    @property
    def by_whom(self) -> str:
        """For example "on 2024-03-01 by Alice", with any doubt."""
        author = f"on {self.revision.day} by {self.revision.user or 'someone whose name is hidden'}"
        return f"{author}, {self.doubt}" if self.doubt else author


class Version(NamedTuple):
    """What an edit made a record say. None stands for its removal."""

    record: Entry | Plot | None
    edit: AttributedEdit
    position: int
    """Its place among the page's entries, or among its plots."""
    stamp: str
    """Names this version by a time and a digest, which survive an export and import."""


class Vouching(NamedTuple):
    """One edit by which staff made a record count, corrected it or withdrew it."""

    record: Entry | Plot | None
    revision: Revision
    parts: frozenset[str] | None = None
    """The parts of a plot that it covers, if not all."""
    answer: Answer | None = None
    """Set if it was a decision to accept, which staff can take back."""
    is_confirmation: bool = False


@dataclass(frozen=True, eq=False)
class Tracked(Generic[R]):
    """A record, with its past."""

    shown: R | None
    versions: tuple[Version, ...]
    added: Revision
    """The revision from which it counts if it states no date."""
    vouchings: tuple[Vouching, ...] = ()
    is_as_left: bool = False
    """Whether its text is staff's, and nobody else has touched it since they saved that."""

    @cached_property
    def counted_versions(self) -> list[tuple[R | None, Vouching]]:
        """What counted after each vouching."""
        found: list[tuple[R | None, Vouching]] = []
        record = None
        for vouching in self.vouchings:
            new = vouching.record
            record = new.merged_into(record, vouching.parts) if isinstance(new, Plot) else new
            found.append((cast("R | None", record), vouching))
        return found

    @property
    def counted(self) -> R | None:
        return self.counted_versions[-1][0] if self.vouchings else None

    @property
    def last_edit(self) -> AttributedEdit:
        return self.versions[-1].edit

    @property
    def last_shown(self) -> R:
        records = (self.shown, *(version.record for version in reversed(self.versions)))
        return cast(R, next(filter(None, records)))

    @cached_property
    def differences(self) -> frozenset[str]:
        """The parts in which the page differs from what counts."""
        return parts_changed(self.counted, self.shown)

    @property
    def day(self) -> date:
        """Its date. A signature gives the wiki's local day, which may be a day off the one in UTC."""
        record, saved = self.counted or self.shown, self.added.day
        if not record or not record.date:
            return saved
        return saved if record.is_signature_date and abs((record.date - saved).days) == 1 else record.date

    def vouching_of(self, aspect: Callable[[R], Hashable]) -> Vouching:
        """Return the vouching since which something about the record that counts has been as it is."""
        now, first = self.counted_versions[-1]
        for record, vouching in reversed(self.counted_versions):
            if not record or not now or aspect(record) != aspect(now):
                break
            first = vouching
        return first

    def version_of(self, part: str) -> Version:
        """Return the version since which one part has been as the page shows it."""
        first = self.versions[-1]
        for version in reversed(self.versions):
            if part in parts_changed(version.record, self.shown):
                break
            first = version
        return first

    def item(self, part: str | None = None) -> str:
        """Return the key by which a decision names the difference, or one part of it."""
        return item_key(self.version_of(part).stamp, part) if part else item_key(self.versions[-1].stamp)

    def vouched(self, vouching: Vouching) -> "Tracked[R]":
        return replace(self, vouchings=(*self.vouchings, vouching), is_as_left=vouching.parts is None)


def parts_changed(before: Entry | Plot | None, after: Entry | Plot | None) -> frozenset[str]:
    if before is after:
        return frozenset()
    old, new = (record.parts.items() if record else {}.items() for record in (before, after))
    return frozenset(part for part, _ in old ^ new)


def new_version(
    record: Entry | Plot | None, edit: AttributedEdit, position: int, before: str = ""
) -> Version:
    """A removal has no place on the page, so it is known by the stamp of the version `before` it."""
    stamp = f"{edit.revision.time} {edit.revision.digest} {position if record else before}"
    return Version(record, edit, position, stamp)


# These give the keys of the questions about a record that counts. Each changes with what staff were shown.


def date_item(tracked: Tracked[R]) -> str:
    """Is a date that lies far ahead meant?"""
    return item_key("date", tracked.versions[0].stamp, tracked.day)


def pay_item(tracked: Tracked[R]) -> str:
    """Is it to be paid, although its date or its name keeps it from paying?"""
    return item_key("pay", tracked.versions[0].stamp, tracked.counted and tracked.counted.amounts)


def limit_item(tracked: Tracked[R]) -> str:
    """May a narrator's plot pay what it states?"""
    return item_key("limit", tracked.versions[0].stamp, tracked.counted and tracked.counted.amounts)


def own_item(tracked: Tracked[R], name: str) -> str:
    """May a narrator's plot pay their own character?"""
    return item_key("own", limit_item(tracked), tracked.day, name)


def meaning_item(tracked: Tracked[R], name: str) -> str:
    """Whom does a name in the cast mean? The whole key ends with a hyphen and the character's key."""
    return item_key("meaning", tracked.versions[0].stamp, name)
