"""Says of each entry that a page shows whether it counts, and who vouched for it."""

from collections import defaultdict
from collections.abc import Iterator

from wikibot.auditing.character import CharacterPage
from wikibot.auditing.statement import EntryState
from wikibot.history.record_tracking import TrackedRecord
from wikibot.model.content import ENTRY, Field
from wikibot.parsing.records import Entry, read_entry


def entry_states(character: CharacterPage) -> Iterator[EntryState]:
    """Yield the state of each entry in the latest revision, in the page's order."""
    page, game = character.page, character.game
    records: dict[Entry | None, list[TrackedRecord[Entry]]] = defaultdict(list)
    for tracked in character.history.at(page.latest.moment):
        records[tracked.shown].append(tracked)
    for call in page.content(page.latest).uses:
        if call.role == ENTRY and (same := records[entry := read_entry(call, game.vocabulary)]):
            yield _state(same.pop(0), entry, call.fields)


def _state(tracked: TrackedRecord[Entry], entry: Entry, fields: tuple[Field, ...]) -> EntryState:
    written = tuple((field.written, field.raw) for field in fields)
    day, staffs, voucher = entry.date or tracked.added.day, tracked.vouched, tracked.voucher
    if not staffs or not voucher:
        return EntryState(written, "claim", day)
    if tracked.is_tampered:
        return EntryState(written, "altered", day)
    if entry.fault:
        return EntryState(written, "unreadable", day)
    is_reworded = entry.note != staffs.note or not tracked.is_intact
    return EntryState(written, "reworded" if is_reworded else "vouched", day, voucher.user, voucher.id)
