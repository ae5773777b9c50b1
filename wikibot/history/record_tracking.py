"""Follows each record (an entry, a plot or a name in a cast) through a page's revisions.

Records have no ids in the text. So after each edit, the records now on the page are matched with those
known before: first the ones that are unchanged, then those with the same key (type, date and amount),
then those that look alike. What is left over was added or removed. Each `TrackedRecord` keeps what the
page shows apart from the version that staff vouched for, and only an edit that is staff's own work
changes the second. `provenance` decides whether it is.

    Edit                          shown   vouched   Result
    Staff add a grant of 2        2       2         It pays 2.
    Alice changes it to 20        20      2         It pays 2, and is reported as altered.
    Alice removes a brace         -       2         The same.
    Staff put the brace back      20      2         The same, because staff did not write the 20.
    Staff set `confirmed`         20      20        It pays 20.
"""

import re
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

from wikibot.history.provenance import (
    COVERED,
    PUT_BACK,
    UNDONE,
    EditTrace,
    Origin,
    is_correction,
    spells_out_date,
)
from wikibot.model.page import Revision

# Pairing changed records compares each with each; past this, they count as removed and added.
_MOST_PAIRS = 10_000
# Any link but the kind that a signature has, which leads to a user's own pages.
_PAGE_LINK = re.compile(r"\[\[(?![^\[\]|/:]*+:[^\[\]|/]*+[|\]])[^\[\]]*+\]\]")


class Record(Protocol):
    """An entry, a plot or a cast name. `likeness` is above 0 if one may be an edited form of the other."""

    @property
    def key(self) -> Hashable: ...

    @property
    def confirmed(self) -> str: ...

    def likeness(self, other: Self) -> int: ...


R = TypeVar("R", bound=Record)


class AttributedEdit(NamedTuple):
    """A revision, and whether what it changes can be taken as staff's work."""

    revision: Revision
    untrusted_reason: str | None
    """Why it cannot, worded as the end of a sentence that names its author. None if it can."""
    trace: EditTrace | None = None


class Acceptance(NamedTuple):
    """The decision by which staff accepted a record, with what to go back to if they withdraw it."""

    item: str
    revision: int | None
    """The revision of the sheet that staff saw, if the decision names one."""
    before: "TrackedRecord[Any]"


@dataclass(frozen=True)
class TrackedRecord(Generic[R]):
    """One record at one point in a page's history."""

    id: tuple[int, int]
    """The revision in which it first appeared, and its position there. It never changes."""
    added: Revision
    last_edit: AttributedEdit
    """The edit that last changed, removed or put back what the page shows."""
    shown: R | None
    vouched: R | None = None
    """The version that counts. `voucher` is the revision in which staff wrote or confirmed it."""
    voucher: Revision | None = None
    acceptance: Acceptance | None = None
    """Set if a decision made it count. After an accepted removal, it is neither shown nor vouched."""

    @property
    def is_claim(self) -> bool:
        return self.vouched is None

    @property
    def is_tampered(self) -> bool:
        return self.vouched is not None and (self.shown is None or self.shown.key != self.vouched.key)

    @property
    def is_intact(self) -> bool:
        """Whether the page shows staff's version, with no confirmation that someone else added."""
        if not self.shown or not self.vouched:
            return False
        return not self.is_tampered and self.shown.confirmed in ("", self.vouched.confirmed)

    def vouch(self, revision: Revision) -> Self:
        return replace(self, vouched=self.shown, voucher=revision, acceptance=None)


def track(
    known: Sequence[TrackedRecord[R]],
    records: Sequence[R],
    edit: AttributedEdit,
    detail: Callable[[R], Hashable] = lambda record: record.confirmed,
    scope: Hashable = None,
    closed: Mapping[tuple[int, int], AttributedEdit] | None = None,
) -> tuple[TrackedRecord[R], ...]:
    """Bring the `known` records up to date with an edit that left `records` on the page.

    `detail` gives a record's free text, which tells two with the same key apart. `scope` names the list,
    where a page has several of one kind. `closed` gives, by id, the records over which this editor has no
    say, each with the edit as it counts for that record.
    """
    trace, closed = edit.trace or EditTrace(edit.revision), closed or {}
    # Of two alike, staff's is matched first: a copy can never stand in for it, or outlive it.
    old = dict(sorted(enumerate(known), key=lambda pair: pair[1].is_claim))
    new = dict(enumerate(records))
    result: dict[int, TrackedRecord[R]] = {}
    origins: dict[int, Origin] = {}

    def version(record: R) -> tuple[Hashable, Hashable, Hashable]:
        return scope, record.key, detail(record)

    def edit_for(position: int) -> AttributedEdit:
        return edit._replace(untrusted_reason=origins[position].reason) if position in origins else edit

    def pair(index: int, position: int) -> None:
        tracked = old.pop(index)
        result[index] = _changed(tracked, new.pop(position), closed.get(tracked.id) or edit_for(position))

    def match(by: Callable[[R], Hashable], with_vouched: bool = False) -> None:
        waiting: dict[Hashable, list[int]] = {}
        for position in reversed(new) if old else ():
            waiting.setdefault(by(new[position]), []).append(position)
        for index, tracked in list(old.items()) if waiting else ():
            earlier = tracked.vouched if with_vouched else tracked.shown
            if earlier and (positions := waiting.get(by(earlier))):
                pair(index, positions.pop())

    match(version)
    if not edit.untrusted_reason:
        for tracked in old.values():
            if tracked.shown and not tracked.is_intact:
                trace.note_change(tracked.shown, tracked.last_edit.revision)
        origins |= trace.origins({n: (r, r.confirmed, version(r)) for n, r in new.items()})
    keys = {record.key for record in records} if old else set()
    for tracked in old.values():
        if tracked.shown and not (tracked.is_intact and tracked.shown.key in keys):
            trace.note_removal(version(tracked.shown), was_staffs=tracked.is_intact)
    match(lambda record: (record.key, record.confirmed))
    match(lambda record: record.key)
    match(lambda record: record.key, with_vouched=True)
    for index, position in _likely_pairs(old, new, origins):
        if index in old and position in new:
            pair(index, position)

    # If staff's record is gone and a copy of it remains, the copy is all that was removed.
    copies: dict[Hashable, list[int]] = {}
    for index, tracked in result.items():
        if tracked.is_claim and tracked.shown:
            copies.setdefault(tracked.shown.key, []).append(index)
    for index, tracked in old.items():
        if tracked.vouched and (same := copies.get(tracked.vouched.key)):
            result[index] = replace(tracked, shown=result.pop(same.pop()).shown)
        elif left := _removed(tracked, closed.get(tracked.id, edit), trace):
            result[index] = left

    added = (TrackedRecord((edit.revision.id, n), edit.revision, edit_for(n), new[n]) for n in new)
    return (
        *(result[index] for index in sorted(result)),
        *(each if each.last_edit.untrusted_reason else each.vouch(edit.revision) for each in added),
    )


def can_revert(now: Collection[TrackedRecord[Any]], then: Collection[TrackedRecord[Any]]) -> bool:
    """Whether staff, by saving an earlier text, can be taken to go back on their own later decisions.

    They cannot where someone else has already done that part: removed an entry that staff added since, or
    put back one that staff withdrew. Tidying up after that person may then recreate the old text by chance.
    """
    staffs_now, staffs_then = ({(t.id, t.vouched.key) for t in state if t.vouched} for state in (now, then))
    added, withdrawn = staffs_now - staffs_then, {key for _, key in staffs_then - staffs_now}
    return not any(
        (tracked.is_tampered and tracked.vouched and (tracked.id, tracked.vouched.key) in added)
        or (tracked.shown and not tracked.is_intact and tracked.shown.key in withdrawn)
        for tracked in now
    )


def is_confirmation(before: Record | None, after: Record) -> bool:
    """Whether `confirmed` has a new value. A find-and-replace that respells a link in it gives it none."""
    if before is None or not after.confirmed:
        return False
    return _PAGE_LINK.sub("[[]]", after.confirmed) != _PAGE_LINK.sub("[[]]", before.confirmed)


def _changed(tracked: TrackedRecord[R], record: R, edit: AttributedEdit) -> TrackedRecord[R]:
    """Show the record's new version, and vouch for it if staff rewrote or confirmed it."""
    before = tracked.shown
    if record == before:
        return tracked
    is_rewritten = before is None or before.key != record.key
    is_only_dated = not tracked.is_intact and spells_out_date(before, record, tracked.added.day)
    tracked = replace(tracked, shown=record)
    if is_rewritten or edit.untrusted_reason == PUT_BACK:
        tracked = replace(tracked, last_edit=edit)
    if is_rewritten and tracked.is_claim:
        # A claim that is rewritten is a new one, and must not lend its age to what takes its place.
        tracked = replace(tracked, added=edit.revision)
    if edit.untrusted_reason:
        return tracked
    staffs = None if tracked.is_tampered else tracked.vouched
    if is_rewritten and not is_only_dated:
        is_vouched = staffs is None
    else:
        is_vouched = is_confirmation(before, record) and (staffs is None or is_confirmation(staffs, record))
    return tracked.vouch(edit.revision) if is_vouched else tracked


def _removed(tracked: TrackedRecord[R], edit: AttributedEdit, trace: EditTrace) -> TrackedRecord[R] | None:
    """Return what is left of a record that is off the page: nothing, if a claim or withdrawn by staff."""
    if not tracked.voucher:
        return None
    if not tracked.shown or (tracked.is_tampered and not edit.untrusted_reason):
        # It was gone already, or staff removed someone else's version and not their own.
        return replace(tracked, shown=None) if tracked.shown else tracked
    last, reason = tracked.last_edit, edit.untrusted_reason
    was_put_back = last.untrusted_reason and tracked.voucher.moment < last.revision.moment
    if not reason and trace.covers(tracked.shown):
        reason = COVERED
    elif not reason and was_put_back and last.trace and trace.undoes(last.trace):
        reason = UNDONE
    return replace(tracked, shown=None, last_edit=edit._replace(untrusted_reason=reason)) if reason else None


def _likely_pairs(
    old: dict[int, TrackedRecord[R]], new: dict[int, R], origins: dict[int, Origin]
) -> Iterator[tuple[int, int]]:
    """Pair known records with the new ones that may be their edited forms, the likeliest first."""

    def likeness(tracked: TrackedRecord[R], position: int) -> int:
        if tracked.shown:
            return tracked.shown.likeness(new[position])
        # One edit may have taken staff's record off the page, and left this text in its place.
        is_related = position in origins and origins[position].revision == tracked.last_edit.revision
        score = tracked.vouched.likeness(new[position]) if tracked.vouched and is_related else 0
        return score or is_correction(tracked.vouched, new[position])

    if len(old) * len(new) <= _MOST_PAIRS:
        scored = [(-likeness(tracked, n), index, n) for index, tracked in old.items() for n in new]
        yield from ((index, position) for score, index, position in sorted(scored) if score)
