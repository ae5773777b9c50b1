"""The entries on a sheet's page: which count, and which wait for staff."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from wikibot.history.record_tracking import AttributedEdit, TrackedRecord, track
from wikibot.history.replay import History, by_whom, replay
from wikibot.history.staff import Staff
from wikibot.model.content import ENTRY, Content
from wikibot.model.findings import Finding, Spot, define
from wikibot.model.page import Page, Revision
from wikibot.parsing.record_fields import Fault, given_twice
from wikibot.parsing.records import Entry, read_entry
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
TrackedEntries = tuple[TrackedRecord[Entry], ...]
_read_entry = lru_cache(maxsize=20_000)(read_entry)


class CountedEntry(NamedTuple):
    """An entry that counts, with the day from which it does and the revision that made it staff's."""

    day: date
    entry: Entry
    voucher: Revision


def entry_history(page: Page, staff: Staff, vocabulary: Vocabulary) -> History[TrackedEntries]:
    def step(records: TrackedEntries, content: Content, edit: AttributedEdit) -> TrackedEntries:
        entries = [_read_entry(use, vocabulary) for use in content.uses if use.role == ENTRY]
        if entries == [tracked.shown for tracked in records if tracked.shown]:
            return records
        if edit.trace and not edit.untrusted_reason:
            edit.trace.mended |= _unreadable_versions(records, entries, edit.trace.before)
        return track(records, entries, edit, lambda entry: (entry.confirmed, entry.note))

    return replay(page, staff, (), step, lambda records: records)


def _unreadable_versions(
    records: TrackedEntries, entries: list[Entry], before: Content
) -> dict[str, Revision]:
    """Return the text of each entry that someone else left unreadable, and that this edit changes."""
    kept = {entry.key for entry in entries}
    authors = {
        tracked.shown.line: tracked.last_edit.revision
        for tracked in records
        if tracked.shown and tracked.shown.fault and tracked.shown.key not in kept and not tracked.is_intact
    }
    return {
        "|".join(field.raw for field in use.fields): authors[use.line]
        for use in before.uses
        if use.role == ENTRY and use.line in authors
    }


def counted_entries(records: TrackedEntries, undated: date | None = None) -> list[CountedEntry]:
    """Return staff's readable entries by date. In a plain file, one with no date takes `undated`."""
    entries = [
        CountedEntry(tracked.vouched.date or undated or tracked.added.day, tracked.vouched, tracked.voucher)
        for tracked in records
        if tracked.vouched and tracked.voucher and not tracked.vouched.fault
    ]
    return sorted(entries, key=lambda counted: (counted.day, counted.voucher.moment))


def entry_text(kind: str, day: date | None = None, bp: int | None = None, code: str = "") -> str:
    fields = {"type": kind, "date": day, "bp": bp, "code": code or None}
    written = "".join(f"|{name}={value}" for name, value in fields.items() if value is not None)
    return "{{BP entry" + written + "}}"


def repeated_fields(content: Content, role: str, vocabulary: Vocabulary) -> Iterator[Finding]:
    """Warn of each field that is given twice, except `confirmed`, which staff may paste again."""
    return (found for found in given_twice(content.uses, role, vocabulary) if found.field != "confirmed")


def _describe(entry: Entry, currency: str) -> str:
    if entry.fault:
        return "an entry that cannot be read"
    what = {
        "approved": "an approval",
        "grant": f"a grant of {signed(entry.bp or 0)} {currency}",
        "opening": f"an opening balance of {entry.bp} {currency}",
        "paused": "a pause",
        "retired": "a retirement",
        "resumed": "a return to play",
        "waiver": f"a waiver of {entry.code}",
    }[entry.type]
    return f"{what} dated {entry.date}" if entry.date else what


def entry_findings(records: TrackedEntries, today: date, currency: str) -> Iterator[Finding]:
    for tracked in records:
        staffs, shown = tracked.vouched, tracked.shown
        if finding := _far_ahead(tracked, today, currency):
            yield _about(tracked, finding)
        if staffs and staffs.fault and (shown or not _is_removal_accepted(tracked, records)):
            yield _about(tracked, _unreadable(staffs.fault, shown))
        if staffs and tracked.is_tampered and not (staffs.fault and shown):
            yield _about(tracked, _altered(staffs, shown, tracked.last_edit, currency))
        elif shown and not staffs:
            yield _about(tracked, _claim(shown, tracked.last_edit, currency))


def _is_removal_accepted(removed: TrackedRecord[Entry], records: TrackedEntries) -> bool:
    since = removed.last_edit.revision.moment
    return any(
        e.entry.code == ENTRY_ALTERED.code and e.voucher.moment > since for e in counted_entries(records)
    )


def _far_ahead(tracked: TrackedRecord[Entry], today: date, currency: str) -> Finding | None:
    """Report a year that looks mistyped. A plain file's revision has no date, so today's stands in."""
    entry, voucher, shown = tracked.vouched, tracked.voucher, tracked.shown
    if not entry or not voucher or not entry.date or entry.confirmed:
        return None
    if entry.date <= max(today, (voucher.day if voucher.id else today) + _FAR_AHEAD):
        return None
    what = _describe(entry, currency)
    message = f"Staff's entry, {what}, lies more than a year ahead, and does nothing until then."
    fix = "Ask staff to correct the date, or to confirm that it is meant."
    at = Spot("date", shown.line if shown else None)
    return FUTURE_ENTRY(message, fix, at, paste=CONFIRMATION if shown else None)


def _about(tracked: TrackedRecord[Entry], finding: Finding) -> Finding:
    subject = f"{tracked.id} {tracked.shown and tracked.shown.key}"
    return replace(finding, subject=subject, revision=tracked.last_edit.revision.id or None)


def _unreadable(fault: Fault, shown: Entry | None) -> Finding:
    if not shown:
        message = f"A staff entry that someone else removed cannot be read: {fault.message}."
        fix = "Ask staff to write it again, or to accept its removal with a waiver of entry-altered."
        return UNREADABLE_ENTRY(message, fix)
    fault = shown.fault or fault
    message = f"A staff entry cannot be read: {fault.message}."
    fix = "Ask staff to correct it. A date is best written like 2024-03-04."
    if not shown.fault:
        fix = "It has been corrected, which staff confirm."
    return UNREADABLE_ENTRY(message, fix, fault, paste=None if shown.fault else CONFIRMATION)


def _altered(staffs: Entry, shown: Entry | None, edit: AttributedEdit, currency: str) -> Finding:
    what = _describe(staffs, currency)
    message = f"Staff's entry, {what}, was {'changed' if shown else 'removed'} {by_whom(edit)}."
    message += f" It is now {_describe(shown, currency)}." if shown else ""
    fix = "Staff's version still counts. Put it back as it was, or wait for staff to look."
    if staffs.fault:
        fix, paste = "Nothing to do: staff will look at it.", entry_text("waiver", code=ENTRY_ALTERED.code)
    elif shown:
        paste = "" if shown.fault else CONFIRMATION
    else:
        paste = entry_text(staffs.type, staffs.date, staffs.bp, staffs.code)
    return ENTRY_ALTERED(message, fix, Spot(None, shown.line if shown else None), paste=paste or None)


def _claim(entry: Entry, edit: AttributedEdit, currency: str) -> Finding:
    what = _describe(entry, currency) + (f" ({entry.fault.message})" if entry.fault else "")
    message = f"The page has {what} that waits for staff. It was saved {by_whom(edit)}."
    fix = "It counts once staff confirm it. If it is there by mistake, remove it."
    return PENDING_CLAIM(message, fix, Spot(None, entry.line), paste=None if entry.fault else CONFIRMATION)
