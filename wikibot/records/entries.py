"""Replays the entries on a page, to tell which of them count."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache, partial
from types import MappingProxyType
from typing import NamedTuple

from wikibot.model.content import ENTRY, Content, Field, TemplateCall
from wikibot.model.findings import Finding
from wikibot.model.page import Page, Revision
from wikibot.parsing.record_fields import given_twice
from wikibot.parsing.records import Entry, read_entry
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.records.answers import Answer, Answers, standing
from wikibot.records.old_formats import OldAnswers
from wikibot.records.plain_edits import Tracker, read_edits
from wikibot.records.replay import History
from wikibot.records.staff import Staff
from wikibot.records.tracked import Tracked

MISPLACED = "but by a link for another page, which has since been moved"


class Entries(NamedTuple):
    """A page's entries after one revision, and the answers among them that stand."""

    records: tuple[Tracked[Entry], ...] = ()
    answers: Answers = MappingProxyType({})


class CountedEntry(NamedTuple):
    """An entry that counts, with the day from which it does and the revision that made it staff's."""

    day: date
    entry: Entry
    voucher: Revision
    tracked: Tracked[Entry]


def entry_in(use: TemplateCall, vocabulary: Vocabulary) -> Entry:
    """`read_entry`, which is cached because each revision of a page repeats the entries of the one before."""
    return _entry_anywhere(use.template, use.line, use.fields, use.hidden, vocabulary)


@lru_cache(maxsize=5_000)
def _entry_anywhere(
    template: str, line: int, fields: tuple[Field, ...], hidden: bool, vocabulary: Vocabulary
) -> Entry:
    """The start is left out of the key, since any edit to the story above an entry changes it."""
    return read_entry(TemplateCall(ENTRY, template, 0, line, fields, hidden), vocabulary)


def entry_history(
    page: Page, staff: Staff, vocabulary: Vocabulary, *, anywhere: bool = False
) -> History[Entries]:
    """With `anywhere`, an entry counts even if a link wrote it for another page."""
    tracker = Tracker[Entry](staff, None if anywhere else partial(_doubt_about, page))
    old_answers = OldAnswers()
    state, states = Entries(), []
    for step in read_edits(page, staff, ENTRY, lambda use: entry_in(use, vocabulary)):
        records = tracker.follow(state.records, step)
        if records is not state.records:
            answers = state.answers
            # An answer may accept the removal of another answer, so they are applied twice.
            for _ in range(2 if step.edit.decides else 0):
                answers = old_answers.translated(standing(_answers_among(records)), records)
                records = tracker.decide(records, answers)
            state = Entries(records, answers)
        states.append(state)
    return History(page, Entries(), states)


def _answers_among(records: Iterable[Tracked[Entry]]) -> Iterator[Answer]:
    for tracked in records:
        if (entry := tracked.counted) and entry.item and not entry.fault:
            yield Answer(entry, tracked.vouching_of(lambda each: each.key).revision)


def _doubt_about(page: Page, entry: Entry) -> str:
    if not page.has_history:
        return ""
    if entry.created and not any(revision.timestamp == entry.created for revision in page.revisions):
        return MISPLACED
    is_known = entry.type != "approved" or not entry.revision or any(_names(entry, r) for r in page.revisions)
    return "" if is_known else "but it names a version that is not in this page's history"


def counted_entries(entries: Entries, undated: date | None = None) -> list[CountedEntry]:
    """Return staff's readable entries by date. In a plain file, one with no date takes `undated`."""
    found = []
    for tracked in entries.records:
        if (entry := tracked.counted) and not entry.fault:
            # A new date for an approval or a waiver does not make it cover a later build.
            vouching = tracked.vouching_of(
                lambda e: (e.type, e.bp, e.spent, e.code, e.item, e.revision, e.bp and e.date)
            )
            if vouching.answer and (seen := vouching.answer.entry).revision:
                entry = replace(entry, revision=seen.revision, digest=seen.digest)
            day = undated if undated and not entry.date else tracked.day
            found.append(CountedEntry(day, entry, vouching.revision, tracked))
    return sorted(found, key=lambda counted: (counted.day, counted.voucher.moment))


def is_past_row(tracked: Tracked[Entry], entries: Sequence[CountedEntry]) -> bool:
    """Whether a row of the wiki's own log is older than the bot's books, so that nobody is asked about it.

    They begin at the last opening balance, or else at the first approval.
    """
    if not tracked.last_shown.is_row:
        return False
    starts = of_type("opening", entries)[-1:] or of_type("approved", entries)[:1]
    return all(tracked.last_edit.revision.moment <= start.voucher.moment for start in starts)


def of_type(kind: str, entries: Iterable[CountedEntry], until: date | None = None) -> list[CountedEntry]:
    """Return the entries of one type, such as "approved", without those that are dated after `until`."""
    return [e for e in entries if e.entry.type == kind and (until is None or e.day <= until)]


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


def repeated_fields(content: Content, role: str, vocabulary: Vocabulary) -> Iterator[Finding]:
    """Warn of each field that is given twice, except `confirmed`, which staff may paste again."""
    return (found for found in given_twice(content.uses, role, vocabulary) if found.field != "confirmed")
