"""Says of each entry that a page shows whether it counts, and who vouched for it."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from wikibot.auditing.character import CharacterPage
from wikibot.auditing.statement import EntryKind, EntryState
from wikibot.model.content import ENTRY
from wikibot.model.decisions import ACCEPTED
from wikibot.parsing.records import Entry
from wikibot.records.answers import Answers, accepting
from wikibot.records.entries import entry_in, of_type
from wikibot.records.tracked import Tracked, pay_item


def entry_states(character: CharacterPage) -> Iterator[EntryState]:
    """Yield the state of each entry in the latest revision, in the page's order."""
    latest, today = character.page.latest, character.context.today
    opened = max((e.day for e in of_type("opening", character.entries(latest), today)), default=date.min)
    entries, records = character.history.at(None), defaultdict(list)
    for tracked in entries.records:
        records[tracked.shown].append(tracked)
    for call in character.page.content(latest).uses:
        if call.role == ENTRY and (same := records[entry := entry_in(call, character.context.vocabulary)]):
            tracked, written = same.pop(0), tuple((field.written, field.raw) for field in call.fields)
            day = (entry.date or tracked.day) if tracked.differences else tracked.day
            voucher = tracked.vouching_of(lambda each: each.key).revision if tracked.counted else None
            kind = _kind(tracked, entries.answers, day, opened)
            yield EntryState(written, kind, day, voucher and voucher.user, voucher and voucher.id)


def _kind(tracked: Tracked[Entry], answers: Answers, day: date, opened: date) -> EntryKind:
    """Classify an entry dated `day`. `opened` is the date of the opening balance in force."""
    shown, counted = tracked.shown, tracked.counted
    if not shown or not counted:
        return "refused" if tracked.item() in answers else "claim"
    if tracked.differences:
        return "altered"
    if counted.fault:
        return "unreadable"
    is_reversed = counted.item in answers and answers[counted.item].accepts != (counted.type == ACCEPTED)
    is_included = counted.type == "grant" and day <= opened and not accepting(answers.get(pay_item(tracked)))
    if is_reversed or is_included or (counted.type == "opening" and day < opened):
        return "superseded"
    has_same_words = (shown.note, shown.reason) == (counted.note, counted.reason)
    return "vouched" if has_same_words and shown.confirmed in ("", counted.confirmed) else "reworded"
