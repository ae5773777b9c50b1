"""Follows records through one edit, keeping staff's version of each apart from the page's."""

import re
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

from wikibot.history.provenance import COVERED, PUT_BACK, UNDONE, Change, Doubt, is_correction
from wikibot.model.page import Revision

# Pairing changed records compares each with each; past this, they count as removed and added.
_MOST_PAIRS = 10_000
# Any link but the kind that a signature has, which leads to a user's own pages.
_PAGE_LINK = re.compile(r"\[\[(?![^\[\]|/:]*+:[^\[\]|/]*+[|\]])[^\[\]]*+\]\]")


class Record(Protocol):
    @property
    def key(self) -> Hashable: ...

    @property
    def confirmed(self) -> str: ...

    @property
    def hidden(self) -> bool: ...

    def likeness(self, other: Self) -> int: ...


R = TypeVar("R", bound=Record)


class Act(NamedTuple):
    """A revision, and whether what it changes can be taken as staff's doing."""

    revision: Revision
    doubt: str | None
    """Why it cannot, as the end of a sentence."""
    change: Change | None = None


@dataclass(frozen=True)
class Slot(Generic[R]):
    """One record through its life."""

    id: tuple[int, int]
    added: Revision
    touched: Act
    """The edit that last changed what the page shows."""
    shown: R | None
    vouched: R | None = None
    voucher: Revision | None = None

    @property
    def is_claim(self) -> bool:
        return self.vouched is None

    @property
    def is_tampered(self) -> bool:
        return self.vouched is not None and (self.shown is None or self.shown.key != self.vouched.key)

    @property
    def shows_staffs(self) -> bool:
        """Whether the page shows staff's version, with no confirmation that someone else added."""
        staffs, shown = self.vouched, self.shown
        return bool(
            staffs and shown and shown.key == staffs.key and shown.confirmed in ("", staffs.confirmed)
        )

    def vouch(self, revision: Revision) -> Self:
        return replace(self, vouched=self.shown, voucher=revision)


def advance(
    slots: Sequence[Slot[R]],
    records: Sequence[R],
    act: Act,
    detail: Callable[[R], Hashable] = lambda record: record.confirmed,
    scope: Hashable = None,
) -> tuple[Slot[R], ...]:
    """Return the slots after an edit that left these records on the page.

    `detail` gives a record's free text, which tells two alike apart. `scope` names the list, where a page
    has several of one kind.
    """
    change = act.change or Change(act.revision)
    # Of two alike, staff's is matched first: a copy can never stand in for it, or outlive it.
    free = dict(sorted(enumerate(slots), key=lambda pair: pair[1].is_claim))
    unmatched = dict(enumerate(records))
    after: dict[int, Slot[R]] = {}
    doubts: dict[int, Doubt] = {}

    def version(record: R) -> Hashable:
        return scope, record.key, detail(record)

    def act_for(position: int) -> Act:
        return act._replace(doubt=doubts[position].reason) if position in doubts else act

    def pair(index: int, position: int) -> None:
        after[index] = _changed(free.pop(index), unmatched.pop(position), act_for(position))

    def match(of_slot: Callable[[Slot[R]], Hashable], of_record: Callable[[R], Hashable]) -> None:
        if not free or not unmatched:
            return
        waiting: dict[Hashable, list[int]] = {}
        for position in reversed(unmatched):
            waiting.setdefault(of_record(unmatched[position]), []).append(position)
        for index, slot in list(free.items()):
            if positions := waiting.get(of_slot(slot)):
                pair(index, positions.pop())

    match(lambda s: version(s.shown) if s.shown else None, version)
    if not act.doubt:
        change.note_arrivals(map(version, unmatched.values()))
        for position, record in unmatched.items():
            text = detail(record)
            is_unique = any(text) if isinstance(text, tuple) else bool(text)
            if doubt := change.doubt_about(record, record.confirmed, version(record), is_unique):
                doubts[position] = doubt
    kept = {record.key for record in records} if free else set()
    for slot in free.values():
        if slot.shown and not (slot.shows_staffs and slot.shown.key in kept):
            change.note_removal(version(slot.shown), slot.shows_staffs)

    match(lambda s: (s.shown.key, s.shown.confirmed) if s.shown else None, lambda r: (r.key, r.confirmed))
    match(lambda s: s.shown.key if s.shown else None, lambda r: r.key)
    match(lambda s: s.vouched.key if s.vouched else None, lambda r: r.key)
    for index, position in _likely_pairs(free, unmatched, doubts):
        if index in free and position in unmatched:
            pair(index, position)

    copies: dict[Hashable, list[int]] = {}
    for index, slot in after.items():
        if slot.is_claim and slot.shown:
            copies.setdefault(slot.shown.key, []).append(index)
    for index, slot in free.items():
        if slot.vouched and (twins := copies.get(slot.vouched.key)):
            after[index] = replace(slot, shown=after.pop(twins.pop()).shown)
        elif left := _removed(slot, act, change):
            after[index] = left

    added = (Slot((act.revision.id, n), act.revision, act_for(n), record) for n, record in unmatched.items())
    new = [slot if slot.touched.doubt else slot.vouch(act.revision) for slot in added]
    return (*(after[index] for index in sorted(after)), *new)


def can_revert(now: Collection[Slot[Any]], then: Collection[Slot[Any]]) -> bool:
    """Whether staff, by saving an earlier text, can be taken to go back on their own later decisions.

    They cannot where someone else has already done that part: removed an entry that staff added since, or
    put back one that staff withdrew. Tidying up after that person may then recreate the old text by chance.
    """
    staffs_now, staffs_then = ({(s.id, s.vouched.key) for s in slots if s.vouched} for slots in (now, then))
    added, withdrawn = staffs_now - staffs_then, {key for _, key in staffs_then - staffs_now}
    return not any(
        (slot.is_tampered and slot.vouched and (slot.id, slot.vouched.key) in added)
        or (slot.shown and not slot.shows_staffs and slot.shown.key in withdrawn)
        for slot in now
    )


def is_confirmation(before: Record | None, after: Record) -> bool:
    """Whether `confirmed` has a new value. A find-and-replace that respells a link in it gives it none."""
    if before is None or not after.confirmed:
        return False
    return _PAGE_LINK.sub("[[]]", after.confirmed) != _PAGE_LINK.sub("[[]]", before.confirmed)


def _changed(slot: Slot[R], record: R, act: Act) -> Slot[R]:
    before = slot.shown
    if record == before:
        return slot
    is_edited = before is None or before.key != record.key
    slot = replace(slot, shown=record)
    if is_edited:
        # A claim that is rewritten is a new one, and must not lend its age to what takes its place.
        slot = replace(slot, touched=act, added=act.revision if slot.is_claim else slot.added)
    if act.doubt:
        # The names in a plot that was put back are put back with it.
        return replace(slot, touched=act) if act.doubt == PUT_BACK else slot
    staffs = slot.vouched if slot.vouched and slot.vouched.key == record.key else None
    if is_edited:
        is_vouched = staffs is None
    else:
        is_vouched = is_confirmation(before, record) and (staffs is None or is_confirmation(staffs, record))
    return slot.vouch(act.revision) if is_vouched else slot


def _removed(slot: Slot[R], act: Act, change: Change) -> Slot[R] | None:
    """Return what is left of a record that is no longer on the page: nothing, if staff withdrew it."""
    if not slot.vouched:
        return None
    if not slot.shown:
        return slot
    if not act.doubt:
        last = slot.touched
        was_put_back = last.doubt and slot.voucher and slot.voucher.moment < last.revision.moment
        if slot.is_tampered:
            # Staff removed someone else's version, not their own.
            return replace(slot, shown=None)
        if change.covers(slot.shown):
            act = act._replace(doubt=COVERED)
        elif was_put_back and last.change and change.undoes(last.change):
            act = act._replace(doubt=UNDONE)
        else:
            return None
    return replace(slot, shown=None, touched=act)


def _likely_pairs(
    slots: dict[int, Slot[R]], records: dict[int, R], doubts: dict[int, Doubt]
) -> list[tuple[int, int]]:
    """Pair slots with the records that may be their edited forms, the likeliest first."""

    def likeness(slot: Slot[R], position: int) -> int:
        record = records[position]
        if slot.shown:
            return slot.shown.likeness(record)
        if not slot.vouched:
            return 0
        if position in doubts and doubts[position].cause == slot.touched.revision:
            # One edit took staff's record away and left this text behind.
            return max(slot.vouched.likeness(record), is_correction(slot.vouched, record))
        return is_correction(slot.vouched, record)

    if len(slots) * len(records) > _MOST_PAIRS:
        return []
    scored = [(-likeness(slot, n), index, n) for index, slot in slots.items() for n in records]
    return [(index, position) for score, index, position in sorted(scored) if score]
