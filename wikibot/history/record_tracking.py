"""Follows records through one edit, keeping staff's version of each apart from the page's."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

from wikibot.model.page import Revision

# Pairing changed records compares each with each; past this, they count as removed and added.
_MOST_PAIRS = 10_000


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

    def vouch(self, revision: Revision) -> Self:
        return replace(self, vouched=self.shown, voucher=revision)


def advance(
    slots: Sequence[Slot[R]],
    records: Sequence[R],
    act: Act,
    detail: Callable[[R], Hashable] = lambda record: record.confirmed,
) -> tuple[Slot[R], ...]:
    """The slots after an edit that left these records on the page. `detail` tells two alike apart."""
    # Of two alike, staff's is matched first: a copy can never stand in for it, or outlive it.
    free = dict(sorted(enumerate(slots), key=lambda pair: pair[1].is_claim))
    unmatched = dict(enumerate(records))
    after: dict[int, Slot[R]] = {}

    def match(of_slot: Callable[[Slot[R]], Hashable], of_record: Callable[[R], Hashable]) -> None:
        if not free or not unmatched:
            return
        waiting: dict[Hashable, list[int]] = {}
        for position in reversed(unmatched):
            waiting.setdefault(of_record(unmatched[position]), []).append(position)
        for index, slot in list(free.items()):
            if positions := waiting.get(of_slot(slot)):
                after[index] = _changed(free.pop(index), unmatched.pop(positions.pop()), act)

    match(lambda s: (s.shown.key, detail(s.shown)) if s.shown else None, lambda r: (r.key, detail(r)))
    match(lambda s: (s.shown.key, s.shown.confirmed) if s.shown else None, lambda r: (r.key, r.confirmed))
    match(lambda s: s.shown.key if s.shown else None, lambda r: r.key)
    match(lambda s: s.vouched.key if s.vouched else None, lambda r: r.key)
    for index, position in _likely_pairs(free, unmatched):
        if index in free and position in unmatched:
            after[index] = _changed(free.pop(index), unmatched.pop(position), act)

    copies: dict[Hashable, list[int]] = {}
    for index, slot in after.items():
        if slot.is_claim and slot.shown:
            copies.setdefault(slot.shown.key, []).append(index)
    for index, slot in free.items():
        if not slot.vouched:
            continue
        if twins := copies.get(slot.vouched.key):
            after[index] = replace(slot, shown=after.pop(twins.pop()).shown)
        elif slot.shown is None:
            after[index] = slot
        elif act.doubt:
            after[index] = replace(slot, shown=None, touched=act)
        elif slot.is_tampered:
            # Staff removed someone else's version, not their own.
            after[index] = replace(slot, shown=None)

    added = (Slot((act.revision.id, n), act.revision, act, record) for n, record in unmatched.items())
    new = [slot if act.doubt else slot.vouch(act.revision) for slot in added]
    return (*(after[index] for index in sorted(after)), *new)


def is_confirmation(before: Record | None, after: Record) -> bool:
    return before is not None and bool(after.confirmed) and after.confirmed != before.confirmed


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
        return slot
    staffs = slot.vouched if slot.vouched and slot.vouched.key == record.key else None
    if is_edited:
        is_vouched = staffs is None
    else:
        is_vouched = is_confirmation(before, record) and (staffs is None or is_confirmation(staffs, record))
    return slot.vouch(act.revision) if is_vouched else slot


def _likely_pairs(slots: dict[int, Slot[R]], records: dict[int, R]) -> list[tuple[int, int]]:
    if len(slots) * len(records) > _MOST_PAIRS:
        return []
    scored = [
        (-likeness, index, position)
        for index, slot in slots.items()
        for position, record in records.items()
        if slot.shown and (likeness := slot.shown.likeness(record))
    ]
    return [(index, position) for _, index, position in sorted(scored)]
