"""The checks on entries: the wording of their findings, and what staff are asked about each."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

from wikibot.history.decisions import (
    Question,
    asked,
    is_accepted,
    item_key,
    record_key,
    standing_decisions,
)
from wikibot.history.entries import TrackedEntries, as_accepted, counted_entries, entry_text, of_type
from wikibot.history.record_tracking import AttributedEdit, TrackedRecord
from wikibot.history.replay import by_whom
from wikibot.model.findings import Finding, Spot, define
from wikibot.parsing.record_fields import Fault
from wikibot.parsing.records import Entry
from wikibot.words import quoted, signed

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
    cannot be established, so it does nothing yet. Staff accept or refuse it on the
    dashboard. Setting its confirmed field also accepts it.""",
)
ENTRY_ALTERED = define(
    "entry-altered",
    "review",
    """A staff entry was changed or removed by someone else. Staff's version still counts. Putting it back
    settles this and never counts it twice. Staff accept or refuse the change on the dashboard.""",
)
FUTURE_ENTRY = define(
    "future-entry",
    "review",
    """A staff entry is dated more than a year after it was saved, which is usually a mistyped year. It does
    nothing until that day. Staff correct the date, or accept it on the dashboard.""",
)

FAR_AHEAD = timedelta(days=366)
CONFIRMATION = "|confirmed=~~~~"


def _describe(entry: Entry, currency: str) -> str:
    if entry.fault:
        return "an entry that cannot be read"
    what = {
        "approved": f"an approval of revision {entry.revision}" if entry.revision else "an approval",
        "accepted": "a decision to accept",
        "refused": "a decision to refuse",
        "grant": f"a grant of {signed(entry.bp or 0)} {currency}",
        "opening": f"an opening balance of {entry.bp} {currency}",
        "paused": "a pause",
        "retired": "a retirement",
        "resumed": "a return to play",
        "waiver": f"a waiver of {entry.code}",
    }[entry.type]
    return f"{what} dated {entry.date}" if entry.date else what


def entry_findings(records: TrackedEntries, today: date, currency: str, seen: int) -> Iterator[Finding]:
    """Yield what staff should look at. `seen` is the sheet's revision that accepting a claim would cover."""
    decisions = standing_decisions(records)
    for tracked in records:
        staffs, shown = tracked.vouched, tracked.shown
        if (finding := _far_ahead(tracked, today, currency)) and tracked.voucher:
            item = item_key("date", *tracked.id, tracked.voucher.id)
            if not is_accepted(item, decisions):
                yield asked(_about(tracked, finding), Question(item, "Accept the date"), decisions)
        if staffs and staffs.fault and (shown or not _is_removal_accepted(tracked, records)):
            finding = _about(tracked, _unreadable(staffs.fault, shown))
            if shown and not shown.fault:
                finding = asked(finding, _question(tracked, seen)._replace(refuse=None), decisions)
            yield finding
        # A player who clears away a refused claim may well remove the refusal too. It still counts.
        if staffs and tracked.is_tampered and not (staffs.fault and shown) and (shown or not staffs.item):
            finding = _altered(staffs, shown, tracked.last_edit, currency)
        elif shown and not staffs:
            finding = _claim(shown, tracked.last_edit, currency)
        else:
            continue
        yield asked(_about(tracked, finding), _question(tracked, seen), decisions)


def _question(tracked: TrackedRecord[Entry], seen: int) -> Question:
    """Ask about a claim, or about a change to staff's entry, with labels that say what then counts."""
    staffs, shown = as_accepted(tracked), tracked.shown
    accept: str | None = f"Accept {_in_brief(shown, staffs)}" if shown else "Accept the removal"
    if staffs and not shown and staffs.type == "grant" and not staffs.fault:
        accept = f"Accept, withdraw {_in_brief(staffs)}"
    if (shown and (shown.fault or shown.item)) or (staffs and staffs.item):
        accept = None
    if staffs and tracked.voucher:
        refuse, fix = f"Refuse, keep {_in_brief(staffs, shown)}", "Put staff's entry back as it was."
        if shown and shown.type == staffs.type:
            # Accepting a new date for an approval does not approve today's build.
            seen = staffs.revision or tracked.voucher.id
    else:
        is_grant = shown and shown.type == "grant" and not shown.fault
        refuse, fix = "Refuse, pay nothing" if is_grant else "Refuse the entry", "Remove the entry."
    covers_sheet = shown and shown.type in ("approved", "waiver")
    return Question(record_key(tracked), accept, refuse, fix, revision=seen if covers_sheet else None)


def _in_brief(entry: Entry, other: Entry | None = None) -> str:
    """Name an entry for a link, with its date if that tells it from the `other` version."""
    if entry.fault or entry.item:
        return "staff's entry"
    what = {
        "grant": signed(entry.bp or 0),
        "opening": f"an opening balance of {entry.bp}",
        "approved": "the approval",
        "paused": "the pause",
        "retired": "the retirement",
        "resumed": "the return to play",
        "waiver": f"the waiver of {entry.code}",
    }[entry.type]
    return f"{what} on {entry.date}" if entry.date and other and other.date != entry.date else what


def _is_removal_accepted(removed: TrackedRecord[Entry], records: TrackedEntries) -> bool:
    since = removed.last_edit.revision.moment
    waivers = of_type("waiver", counted_entries(records))
    return any(e.entry.code == ENTRY_ALTERED.code and e.voucher.moment > since for e in waivers)


def _far_ahead(tracked: TrackedRecord[Entry], today: date, currency: str) -> Finding | None:
    """Report a year that looks mistyped. A plain file's revision has no date, so today's stands in."""
    entry, voucher, shown = tracked.vouched, tracked.voucher, tracked.shown
    if not entry or not voucher or not entry.date or entry.confirmed:
        return None
    if entry.date <= max(today, (voucher.day if voucher.id else today) + FAR_AHEAD):
        return None
    what = _describe(entry, currency)
    message = f"Staff's entry, {what}, lies more than a year ahead, and does nothing until then."
    fix = "Ask staff to correct the date, or to accept it if it is meant."
    at = Spot("date", shown.line if shown else None)
    return FUTURE_ENTRY(message, fix, at, paste=CONFIRMATION if shown else None)


def _about(tracked: TrackedRecord[Entry], finding: Finding) -> Finding:
    subject = f"{tracked.id} {tracked.shown and tracked.shown.key}"
    return replace(finding, subject=subject, revision=tracked.last_edit.revision.id or None)


def _unreadable(fault: Fault, shown: Entry | None) -> Finding:
    if not shown:
        message = f"A staff entry that someone else removed cannot be read: {fault.message}."
        fix = "Ask staff to write it again, or to accept its removal."
        return UNREADABLE_ENTRY(message, fix)
    fault = shown.fault or fault
    message = f"A staff entry cannot be read: {fault.message}."
    fix = "Ask staff to correct it. A date is best written like 2024-03-04."
    if not shown.fault:
        fix = "It has been corrected, and counts once staff accept that."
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
        paste = entry_text(staffs.type, staffs.date, staffs.bp, staffs.code, staffs.revision)
    return ENTRY_ALTERED(message, fix, Spot(None, shown.line if shown else None), paste=paste or None)


def _claim(entry: Entry, edit: AttributedEdit, currency: str) -> Finding:
    what = _describe(entry, currency) + (f" ({entry.fault.message})" if entry.fault else "")
    message = f"The page has {what} that waits for staff. It was saved {by_whom(edit)}."
    message += f" The reason given is {quoted(entry.note, 200)}." if entry.note and not entry.item else ""
    fix = "It counts once staff accept it. If it is there by mistake, remove it."
    return PENDING_CLAIM(message, fix, Spot(None, entry.line), paste=None if entry.fault else CONFIRMATION)
