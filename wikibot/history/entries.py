"""Replays the entries on a page, to tell which of them count."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from wikibot.history.decisions import (
    decided,
    record_key,
    standing_decisions,
)
from wikibot.history.record_tracking import AttributedEdit, TrackedRecord, track
from wikibot.history.replay import History, replay
from wikibot.history.staff import Staff
from wikibot.model.content import ENTRY, Content, Field, TemplateCall
from wikibot.model.findings import Finding
from wikibot.model.page import Page, Revision
from wikibot.parsing.record_fields import Fault, given_twice
from wikibot.parsing.records import Entry, read_entry
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.repeats import once_for_repeats

TrackedEntries = tuple[TrackedRecord[Entry], ...]


class CountedEntry(NamedTuple):
    """An entry that counts, with the day from which it does and the revision that made it staff's."""

    day: date
    entry: Entry
    voucher: Revision


def entry_in(use: TemplateCall, vocabulary: Vocabulary) -> Entry:
    """`read_entry`, which is cached because each revision of a page repeats the entries of the one before."""
    return _entry_anywhere(use.template, use.line, use.fields, use.hidden, vocabulary)


@once_for_repeats(5_000)
def _entry_anywhere(
    template: str, line: int, fields: tuple[Field, ...], hidden: bool, vocabulary: Vocabulary
) -> Entry:
    """The start is left out of the key, since any edit to the story above an entry changes it."""
    return read_entry(TemplateCall(ENTRY, template, 0, line, fields, hidden), vocabulary)


def entry_history(page: Page, staff: Staff, vocabulary: Vocabulary) -> History[TrackedEntries]:
    def read(use: TemplateCall) -> Entry:
        entry = entry_in(use, vocabulary)
        if entry.type != "approved" or not entry.revision or not page.has_history:
            return entry
        if any(_names(entry, revision) for revision in page.revisions):
            return entry
        fault = Fault("revision", entry.line, f"its revision {entry.revision} is not in this page's history")
        return replace(entry, fault=fault)

    @lru_cache(maxsize=1)  # `unreadable` and then `step` ask for each revision.
    def entries_in(revision: Revision) -> tuple[list[Entry], list[TemplateCall]]:
        uses = [use for use in page.content(revision).uses if use.role == ENTRY]
        return list(map(read, uses)), uses

    def unreadable(revision: Revision) -> tuple[str, ...]:
        pairs = zip(*entries_in(revision), strict=True)
        return tuple("|".join(field.raw for field in use.fields) for entry, use in pairs if entry.fault)

    def step(records: TrackedEntries, _: Content, edit: AttributedEdit) -> TrackedEntries:
        entries = entries_in(edit.revision)[0]
        if entries == [tracked.shown for tracked in records if tracked.shown]:
            return records
        records = track(records, entries, edit, lambda entry: (entry.confirmed, entry.note))
        if edit.untrusted_reason:
            return records
        decisions = standing_decisions(records)
        return tuple(
            tracked
            if tracked.is_intact and not tracked.acceptance
            else decided(tracked, record_key(tracked), decisions)
            for tracked in records
        )

    return replay(page, staff, (), step, lambda records: records, unreadable=unreadable)


def counted_entries(records: TrackedEntries, undated: date | None = None) -> list[CountedEntry]:
    """Return staff's readable entries by date. In a plain file, one with no date takes `undated`."""
    entries = [
        CountedEntry(entry.date or undated or tracked.added.day, entry, tracked.voucher)
        for tracked in records
        if (entry := as_accepted(tracked)) and tracked.voucher and not entry.fault
    ]
    return sorted(entries, key=lambda counted: (counted.day, counted.voucher.moment))


def of_type(kind: str, entries: Iterable[CountedEntry], until: date | None = None) -> list[CountedEntry]:
    """Return the entries of one type, such as "approved", without those that are dated after `until`."""
    return [e for e in entries if e.entry.type == kind and (until is None or e.day <= until)]


def as_accepted(tracked: TrackedRecord[Entry]) -> Entry | None:
    """Return staff's version of an entry, with the revision that their acceptance of it names."""
    if tracked.vouched and tracked.acceptance and tracked.acceptance.revision:
        return replace(tracked.vouched, revision=tracked.acceptance.revision, digest="")
    return tracked.vouched


def revision_seen(page: Page, counted: CountedEntry) -> Revision:
    """Return the revision that an approval or a waiver covers: the one that it names, or else its own."""
    entry, voucher = counted.entry, counted.voucher
    if not entry.revision:
        return voucher
    named = [r for r in reversed(page.revisions) if _names(entry, r) and r.moment < voucher.moment]
    return max(named, key=lambda revision: revision.id == entry.revision, default=voucher)


def _names(entry: Entry, revision: Revision) -> bool:
    """Whether an entry names this revision. An import changes revisions' numbers, but not their digests."""
    if entry.digest and revision.digest:
        return revision.digest.startswith(entry.digest)
    return revision.id == entry.revision


def entry_text(
    kind: str, day: date | None = None, bp: int | None = None, code: str = "", revision: int | None = None
) -> str:
    fields = {"type": kind, "date": day, "bp": bp, "code": code or None, "revision": revision}
    written = "".join(f"|{name}={value}" for name, value in fields.items() if value is not None)
    return "{{BP entry" + written + "}}"


def repeated_fields(content: Content, role: str, vocabulary: Vocabulary) -> Iterator[Finding]:
    """Warn of each field that is given twice, except `confirmed`, which staff may paste again."""
    return (found for found in given_twice(content.uses, role, vocabulary) if found.field != "confirmed")
