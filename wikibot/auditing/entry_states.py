"""Says of each entry that a page shows whether it counts, and who vouched for it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from wikibot.auditing.character import CharacterPage
from wikibot.auditing.statement import EntryKind, EntryState
from wikibot.history.decisions import Decisions, record_key
from wikibot.history.entries import entry_in, of_type
from wikibot.history.record_tracking import TrackedRecord
from wikibot.model.content import ENTRY
from wikibot.parsing.records import ACCEPTED, Entry


def entry_states(character: CharacterPage) -> Iterator[EntryState]:
    """Yield the state of each entry in the latest revision, in the page's order."""
    latest, today = character.page.latest, character.context.today
    decisions = character.decisions(latest)
    opened = max((e.day for e in of_type("opening", character.entries(latest), today)), default=date.min)
    # The history may find a fault in an entry that reads well by itself.
    records: dict[Entry, list[TrackedRecord[Entry]]] = defaultdict(list)
    for tracked in character.history.at(latest.moment):
        if tracked.shown:
            records[_faultless(tracked.shown)].append(tracked)
    for call in character.page.content(latest).uses:
        if call.role != ENTRY:
            continue
        entry = entry_in(call, character.context.vocabulary)
        written = tuple((field.written, field.raw) for field in call.fields)
        if not (same := records[_faultless(entry)]):
            yield EntryState(written, "claim", entry.date or latest.day)
            continue
        tracked = same.pop(0)
        day, voucher = entry.date or tracked.added.day, tracked.voucher
        kind = _kind(tracked, decisions, day, opened)
        yield EntryState(written, kind, day, voucher and voucher.user, voucher and voucher.id)


def _faultless(entry: Entry) -> Entry:
    return replace(entry, fault=None) if entry.fault else entry


def _kind(tracked: TrackedRecord[Entry], decisions: Decisions, day: date, opened: date) -> EntryKind:
    """Classify an entry dated `day`. `opened` is the date of the opening balance in force."""
    shown, staffs = tracked.shown, tracked.vouched
    if not shown or not staffs:
        decision = decisions.get(record_key(tracked))
        return "refused" if decision and not decision.accepts else "claim"
    if tracked.is_tampered:
        return "altered"
    if staffs.fault:
        return "unreadable"
    is_reversed = staffs.item and decisions[staffs.item].accepts != (staffs.type == ACCEPTED)
    if (
        is_reversed
        or (staffs.type == "grant" and day <= opened)
        or (staffs.type == "opening" and day < opened)
    ):
        return "superseded"
    return "vouched" if tracked.is_intact and shown.note == staffs.note else "reworded"
