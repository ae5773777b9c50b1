"""The checks on entries: the wording of their findings, and what staff are asked about each."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

from wikibot.model.decisions import ENTRY_TYPES, KINDS
from wikibot.model.findings import Finding, Spot, define
from wikibot.model.page import Page, Revision
from wikibot.parsing.records import Entry
from wikibot.records.answers import NOTHING_TO_DO, Question, accepting, asked
from wikibot.records.entries import Entries, counted_entries, is_past_row, of_type
from wikibot.records.old_formats import first_id
from wikibot.records.tracked import R, Tracked, date_item, pay_item
from wikibot.words import quoted, shortened, signed

UNREADABLE_ENTRY = define(
    "unreadable-entry",
    "review",
    """A staff entry has a type, date or amount that cannot be read, so what the character earned is unknown
    until staff correct it. Dates need a four-digit year; 2024-03-04 is always safe.""",
    hides_totals=True,
    names_its_place=True,
)
PENDING_CLAIM = define(
    "pending-claim",
    "review",
    """An entry counts when staff add it in an edit that does nothing else. This one came in another way, so
    it does nothing yet. Staff accept or refuse it on the dashboard.""",
    names_its_place=True,
    section="Claims",
)
ENTRY_ALTERED = define(
    "entry-altered",
    "review",
    """An entry that counts was changed or removed, by a player or in an edit that also changed other text.
    It still counts as it was. Putting it back settles this, or staff decide on the dashboard.""",
    names_its_place=True,
    section="Claims",
)
FUTURE_ENTRY = define(
    "future-entry",
    "review",
    """A staff entry is dated more than a year after it was saved, which is usually a mistyped year. It does
    nothing until that day. Staff correct the date, or accept it on the dashboard.""",
    names_its_place=True,
)
_CORRECT_IT = "Staff correct it on the page."
_FAR_AHEAD = timedelta(days=366)


def describe(entry: Entry, currency: str) -> str:
    """For example "a grant of +2 BP dated 2024-03-01"."""
    if entry.fault:
        return "an entry that cannot be read"
    if entry.item:
        price = "" if entry.spent is None else f", at {entry.spent}"
        return f"the decision {quoted(entry.note or entry.type, 120)}{price}"
    noun = ENTRY_TYPES["dock" if entry.type == "grant" and (entry.bp or 0) < 0 else entry.type].noun
    what = noun.format(
        points=currency, bp=entry.bp, signed=signed(entry.bp or 0), code=shortened(entry.code, 60)
    )
    what += f", with {entry.spent} spent" * (entry.spent is not None)
    return f"{what} dated {entry.date}" if entry.date else what


def is_far_ahead(tracked: Tracked[R], today: date) -> bool:
    """Whether a date looks like a mistyped year. In a plain file, it is compared with today."""
    vouching = tracked.vouching_of(lambda record: record.date)
    saved = vouching.revision.day if vouching.revision.id else today
    is_confirmed = any(
        v.is_confirmation and v.revision.moment >= vouching.revision.moment for v in tracked.vouchings
    )
    return tracked.day > today and tracked.day > saved + _FAR_AHEAD and not is_confirmed


def entry_findings(
    page: Page, entries: Entries, today: date, currency: str, seen: Revision
) -> Iterator[Finding]:
    """Yield what staff should look at. `seen` is the sheet's revision that accepting a claim would cover."""
    counting = (
        counted_entries(entries) if any(tracked.last_shown.is_row for tracked in entries.records) else []
    )
    for tracked in (tracked for tracked in entries.records if not is_past_row(tracked, counting)):
        counted, shown = tracked.counted, tracked.shown
        line = shown.line if shown else None
        subject, revision = f"{first_id(tracked)}", tracked.last_edit.revision.id or None
        if counted and counted.fault:
            if _is_waived(tracked, entries):
                continue
            message = f"A staff entry cannot be read: {counted.fault.message}."
            at = Spot(counted.fault.field, line)
            yield UNREADABLE_ENTRY(message, _CORRECT_IT, at, subject=subject, revision=revision)
        elif counted and _has_doubtful_date(counted, tracked, entries, today):
            what, at = describe(counted, currency), Spot("date", line)
            message = f"Staff's entry, {what}, lies more than a year ahead, and does nothing until then."
            finding = FUTURE_ENTRY(message, NOTHING_TO_DO, at, subject=subject, revision=revision)
            question = Question(date_item(tracked), f"the date of {what}", page.destination, no=None)
            yield from asked(finding, question, None)
        # A player who clears away a refused claim may well remove the refusal too. It still counts.
        is_cleared = counted and (counted.item or counted.type == "sent-back") and not shown
        if tracked.differences and not (is_cleared and not tracked.last_edit.by_staff):
            finding, question = _difference(page, tracked, currency, seen)
            finding = replace(finding, line=line, subject=subject, revision=revision)
            yield from asked(finding, question, entries.answers.get(question.item))


def _difference(
    page: Page, tracked: Tracked[Entry], currency: str, seen: Revision
) -> tuple[Finding, Question]:
    """Report a claim, or a change to an entry that counts, and ask staff about it."""
    counted, shown, edit = tracked.counted, tracked.shown, tracked.last_edit
    was, now = (describe(entry, currency) if entry else "" for entry in (counted, shown))
    if counted:
        message = f"Staff's entry, {was}, was {'changed' if shown else 'removed'} {edit.by_whom}."
        message += f" It is now {now}." if shown else ""
        finding = ENTRY_ALTERED(message, "It still counts as it was. Put it back, or wait for staff to look.")
        about = f"{now} in place of {was}" if shown else f"the removal of {was}"
        fix = "Put it back as it was."
    else:
        assert shown
        message = f"The page has {now} that does not count. It was saved {edit.by_whom}."
        message += f" It cannot be read: {shown.fault.message}." if shown.fault else ""
        has_reason = shown.note and any(k.type == shown.type and "note" in k.blanks for k in KINDS.values())
        message += f" The reason given is {quoted(shown.note, 200)}." if has_reason else ""
        fix = "It counts once staff accept it. If it is there by mistake, remove it."
        finding = PENDING_CLAIM(message, NOTHING_TO_DO if edit.is_staffs_own else fix)
        about, fix = now, "Remove the entry."
    can_accept = not shown or not (shown.fault or shown.item)
    new_type = shown.type if shown and not (counted and counted.type == shown.type) else None
    return finding, Question(
        tracked.item(),
        f"{about} for {page.display_title}",
        page.destination,
        "accept" if can_accept else None,
        "dismiss" if edit.is_staffs_own else "refuse",
        fix,
        seen=seen if new_type in ("approved", "waiver") else None,
    )


def _has_doubtful_date(entry: Entry, tracked: Tracked[Entry], entries: Entries, today: date) -> bool:
    if not entry.date or not is_far_ahead(tracked, today) or (entry.confirmed and not entry.created):
        return False
    return not any(accepting(entries.answers.get(item(tracked))) for item in (date_item, pay_item))


def _is_waived(tracked: Tracked[Entry], entries: Entries) -> bool:
    """Whether an entry that cannot be read was removed, and staff have since allowed that by a waiver."""
    since = tracked.last_edit.revision.moment
    waivers = () if tracked.shown else of_type("waiver", counted_entries(entries))
    return any(e.entry.code == ENTRY_ALTERED.code and e.voucher.moment > since for e in waivers)
