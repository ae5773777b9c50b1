"""The entries on a sheet's page: which count, and which wait for staff."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from wikibot.history.record_tracking import Act, Slot, advance
from wikibot.history.replay import History, by_whom, replay
from wikibot.history.staff import Staff
from wikibot.model.content import ENTRY, Content
from wikibot.model.findings import Finding, Spot, define
from wikibot.model.page import Page, Revision
from wikibot.parsing.record_fields import given_twice
from wikibot.parsing.records import Entry, Fault, read_entry
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.words import signed

UNREADABLE_ENTRY = define(
    "unreadable-entry",
    "error",
    """A staff entry has a type, date or amount that cannot be read, so what the character earned is unknown.
    Dates need a four-digit year; 2024-03-04 is always safe.""",
    hides_totals=True,
)
PENDING_CLAIM = define(
    "pending-claim",
    "review",
    """An entry counts when a staff account saves it. This one was saved by someone else, or its author
    cannot be established, so it does nothing yet. Staff confirm it by setting its confirmed field, or
    remove it.""",
)
ENTRY_ALTERED = define(
    "entry-altered",
    "review",
    """A staff entry was changed or removed by someone else. Staff's version still counts. Putting it back
    settles this and never counts it twice. To accept a change, staff set the entry's confirmed field; to
    accept a removal, they put the entry back, save, and then comment it out.""",
)
FUTURE_ENTRY = define(
    "future-entry",
    "review",
    """A staff entry is dated more than a year after it was saved, which is usually a mistyped year. It does
    nothing until that day. Staff correct the date, or set the entry's confirmed field if they meant it.""",
)

_FAR_AHEAD = timedelta(days=366)
CONFIRMATION = "|confirmed=~~~~"
Slots = tuple[Slot[Entry], ...]
_read_entry = lru_cache(maxsize=20_000)(read_entry)


class Vouched(NamedTuple):
    """An entry that counts."""

    day: date
    entry: Entry
    voucher: Revision


def entry_history(page: Page, staff: Staff, vocabulary: Vocabulary) -> History[Slots]:
    def step(slots: Slots, content: Content, act: Act) -> Slots:
        entries = [_read_entry(use, vocabulary) for use in content.uses if use.role == ENTRY]
        if entries == [slot.shown for slot in slots if slot.shown]:
            return slots
        if act.change and not act.doubt:
            act.change.mended |= _unreadable_versions(slots, entries, act.change.before)
        return advance(slots, entries, act, lambda entry: (entry.confirmed, entry.note))

    return replay(page, staff, (), step, lambda slots: slots)


def _unreadable_versions(slots: Slots, entries: list[Entry], before: Content) -> dict[str, Revision]:
    """Return the text of each entry that someone else left unreadable, and that this edit changes."""
    kept = {entry.key for entry in entries}
    authors = {
        slot.shown.line: slot.touched.revision
        for slot in slots
        if slot.shown and slot.shown.fault and slot.shown.key not in kept and not slot.shows_staffs
    }
    return {
        "|".join(field.raw for field in use.fields): authors[use.line]
        for use in before.uses
        if use.role == ENTRY and use.line in authors
    }


def vouched(slots: Slots, undated: date | None = None) -> list[Vouched]:
    """In date order. `undated` stands in for the date of a plain file's revision."""
    entries = [
        Vouched(slot.vouched.date or undated or slot.added.day, slot.vouched, slot.voucher)
        for slot in slots
        if slot.vouched and slot.voucher and not slot.vouched.fault
    ]
    return sorted(entries, key=lambda counted: (counted.day, counted.voucher.moment))


def entry_text(kind: str, day: date | None = None, bp: int | None = None, code: str = "") -> str:
    fields = {"type": kind, "date": day, "bp": bp, "code": code or None}
    return (
        "{{BP entry"
        + "".join(f"|{name}={value}" for name, value in fields.items() if value is not None)
        + "}}"
    )


def repeated_fields(content: Content, role: str, vocabulary: Vocabulary) -> Iterator[Finding]:
    """A second confirmation may simply be pasted after the first."""
    return (
        finding for finding in given_twice(content.uses, role, vocabulary) if finding.field != "confirmed"
    )


def describe(entry: Entry) -> str:
    if entry.fault:
        return "an entry that cannot be read"
    what = {
        "approved": "an approval",
        "grant": f"a grant of {signed(entry.bp or 0)} BP",
        "opening": f"an opening balance of {entry.bp} BP",
        "paused": "a pause",
        "retired": "a retirement",
        "resumed": "a return to play",
        "waiver": f"a waiver of {entry.code}",
    }[entry.type]
    return f"{what} dated {entry.date}" if entry.date else what


def entry_findings(slots: Slots, today: date) -> Iterator[Finding]:
    for slot in slots:
        staffs, shown = slot.vouched, slot.shown
        if staffs and slot.voucher and _is_far_ahead(staffs, slot.voucher, today):
            yield _about(slot, _far_ahead(staffs, shown))
        if staffs and staffs.fault and not shown and not _is_removal_accepted(slot, slots):
            yield _about(slot, _unreadable_and_removed(staffs.fault))
        if staffs and staffs.fault and shown:
            yield _about(slot, _unreadable(shown.fault or staffs.fault, is_mended=not shown.fault))
        elif staffs and slot.is_tampered:
            yield _about(slot, _altered(staffs, shown, slot.touched))
        elif shown and not staffs:
            yield _about(slot, _claim(shown, slot.touched))


def _is_far_ahead(entry: Entry, voucher: Revision, today: date) -> bool:
    """Whether the year looks mistyped. A plain file's revision has no date, so today's stands in."""
    if not entry.date or entry.date <= today or entry.confirmed:
        return False
    return entry.date > (voucher.day if voucher.id else today) + _FAR_AHEAD


def _is_removal_accepted(removed: Slot[Entry], slots: Slots) -> bool:
    since = removed.touched.revision.moment
    return any(e.entry.code == ENTRY_ALTERED.code and e.voucher.moment > since for e in vouched(slots))


def _far_ahead(staffs: Entry, shown: Entry | None) -> Finding:
    message = f"Staff's entry, {describe(staffs)}, lies more than a year ahead, and does nothing until then."
    fix = "Ask staff to correct the date, or to confirm that it is meant."
    at = Spot("date", shown.line if shown else None)
    return FUTURE_ENTRY(message, fix, at, paste=CONFIRMATION if shown else None)


def _unreadable_and_removed(fault: Fault) -> Finding:
    message = f"A staff entry that someone else removed cannot be read: {fault.message}."
    fix = "Ask staff to write it again correctly, or to accept its removal with a waiver of entry-altered."
    return UNREADABLE_ENTRY(message, fix)


def _about(slot: Slot[Entry], finding: Finding) -> Finding:
    subject = f"{slot.id} {slot.shown and slot.shown.key}"
    return replace(finding, subject=subject, revision=slot.touched.revision.id or None)


def _unreadable(fault: Fault, is_mended: bool) -> Finding:
    message = f"A staff entry cannot be read: {fault.message}."
    if is_mended:
        return UNREADABLE_ENTRY(
            message, "It has been corrected, which staff confirm.", fault, paste=CONFIRMATION
        )
    return UNREADABLE_ENTRY(
        message, "Ask staff to correct it. A date is best written like 2024-03-04.", fault
    )


def _altered(staffs: Entry, shown: Entry | None, act: Act) -> Finding:
    message = f"Staff's entry, {describe(staffs)}, was {'changed' if shown else 'removed'} {by_whom(act)}."
    message += f" It is now {describe(shown)}." if shown else ""
    fix = "Staff's version still counts. Put it back as it was, or wait for staff to look."
    if staffs.fault:
        fix, paste = "Nothing to do: staff will look at it.", entry_text("waiver", code=ENTRY_ALTERED.code)
    elif shown:
        paste = "" if shown.fault else CONFIRMATION
    else:
        paste = entry_text(staffs.type, staffs.date, staffs.bp, staffs.code)
    return ENTRY_ALTERED(message, fix, Spot(None, shown.line if shown else None), paste=paste or None)


def _claim(entry: Entry, act: Act) -> Finding:
    what = describe(entry) + (f" ({entry.fault.message})" if entry.fault else "")
    message = f"The page has {what} that waits for staff. It was saved {by_whom(act)}."
    fix = "It counts once staff confirm it. If it is there by mistake, remove it."
    return PENDING_CLAIM(message, fix, Spot(None, entry.line), paste=None if entry.fault else CONFIRMATION)
