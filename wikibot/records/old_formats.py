"""Reads what staff saved under formats 1 and 2.

Staff then saved a record together with other text, and could correct a player's claim in place. So an edit
from before the upgrade need not be plain. It is enough that the record is new, and that the edit did not
mend or uncover a piece of a record which someone else had left.

Decisions then named their items by page ids and revision ids. An import changes those, so an old decision is
also known by its note, which those releases made of the link's label and the finding's message.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from wikibot.games.model import Step
from wikibot.model.content import Content
from wikibot.model.findings import Finding
from wikibot.parsing.records import AMOUNT, Entry, Plot, is_name
from wikibot.records.answers import Answer, Answers, item_key
from wikibot.records.tracked import (
    AttributedEdit,
    R,
    Tracked,
    Version,
    Vouching,
    date_item,
    limit_item,
    meaning_item,
    own_item,
    parts_changed,
)
from wikibot.words import quoted, shortened, signed

_NOTE_CHARACTERS = 160
_RUN_TOGETHER = re.compile(r"(?:BP entry|TP)\|")


class OldRule:
    """Stands in for the test of a plain edit, along one page's history."""

    def __init__(self) -> None:
        self._pieces: dict[int | str, bool] = {}
        """The page's records and its scraps of records, and whether each cannot be read."""
        self._not_staffs: set[int | str] = set()

    def judge(
        self, before: Content, after: Content, records: Sequence[R], by_staff: bool
    ) -> tuple[bool, bool]:
        """Return whether an edit expanded a leftover subst:, and whether it is as good as plain."""
        old, self._pieces = self._pieces, dict.fromkeys(after.scraps, True)
        self._pieces |= {r.text: bool(r.fault or _RUN_TOGETHER.search(r.text)) for r in records}
        gone, new = (old.keys() - self._pieces) & self._not_staffs, self._pieces.keys() - old
        is_mending = any(old[piece] for piece in gone)
        if gone or not by_staff:
            self._not_staffs |= new
        has_expanded = bool(before.leftovers and Counter(before.leftovers) - Counter(after.leftovers))
        return has_expanded, not is_mending


def may_be_retyped(record: Entry | Plot, edit: AttributedEdit, is_added: bool) -> bool:
    """Whether it counts although a player had typed it too. A bare approval did, and a name in a cast."""
    if isinstance(record, Plot):
        return edit.is_old and not (is_added or edit.is_revert or edit.revision.is_undo)
    return edit.is_old and record.bp is None and not record.note and not record.confirmed


def vouching_for(old: Tracked[R], record: R | None, edit: AttributedEdit) -> Vouching | None:
    """Return what counted of an edit by staff that changed or removed a record: the parts that it changed."""
    before = old.last_shown
    if not record:
        is_withdrawn = not old.differences and (old.is_as_left or not before.hidden)
        return Vouching(None, edit.revision) if is_withdrawn else None
    if old.is_as_left:
        return Vouching(record, edit.revision)
    parts, is_uncovered = parts_changed(before, record), record.text.count("<") < before.text.count("<")
    if is_uncovered or not parts or replace(before, date=before.date or old.added.day).key == record.key:
        return None
    if not isinstance(record, Plot) or not isinstance(before, Plot):
        return Vouching(record, edit.revision)
    # A name that takes the place of a claimed one may be the same name, respelt.
    claims = [title for title in before.titles if title in parts and title in old.differences]
    is_as_long = len(record.cast) == len(before.cast)
    was = dict(zip(record.titles, before.titles, strict=True)) if is_as_long else {}
    parts -= {t for t in record.titles for claim in claims if was.get(t) == claim or claim in t or t in claim}
    has_effect = old.counted or AMOUNT in parts or not parts.isdisjoint(record.titles)
    return Vouching(record, edit.revision, parts) if has_effect else None


class _OldQuestion(NamedTuple):
    """A question that staff could be asked, with its old key, words from its note, and today's keys."""

    key: str
    words: tuple[str, ...]
    items: list[str]


class OldAnswers:
    """Gives one page's old decisions their present keys. Each is matched once, when it was saved."""

    def __init__(self) -> None:
        self._items: dict[Hashable, list[str]] = {}

    def translated(self, answers: Answers, known: Sequence[Tracked[R]]) -> Answers:
        old = {answer.entry.identity: answer for answer in answers.values() if not answer.entry.created}
        if new := old.keys() - self._items:
            questions = [question for tracked in known for question in _questions(tracked)]
            self._items |= {key: _items_of(old[key].entry, questions, known) for key in new}
        return {item: answer for key, answer in old.items() for item in self._items[key]} | dict(answers)


def _items_of(entry: Entry, questions: list[_OldQuestion], known: Sequence[Tracked[R]]) -> list[str]:
    if entry.item.startswith("all-"):
        claims = [
            (t, p) for t in known if t.shown for p in t.differences if is_name(p) and p in t.shown.parts
        ]
        # The decision lapsed if the names had changed since staff saw them.
        is_current = f" {len(claims)} names in " in entry.note
        return [tracked.item(name) for tracked, name in claims] if is_current else []
    meaning = re.fullmatch(r"(\d+-\d+-\w{20}-)\d+-(\d+)", entry.item)
    by_key = [each for each in questions if each.key == (meaning[1] if meaning else entry.item)]
    by_note = [
        q for q in questions if q.key.endswith("-") == bool(meaning) and all(w in entry.note for w in q.words)
    ]
    found = by_key or by_note
    items = [item for question in found if question.key == found[0].key for item in question.items]
    if not meaning:
        return items
    title = re.match(r"Accept, pay (.*?)\. The name ", entry.note)
    character = f"id {meaning[2]}" if by_key else f"title {title[1]}" if title else "id 0"
    return [f"{item}-{character}" for item in items]


def _questions(tracked: Tracked[R]) -> Iterator[_OldQuestion]:
    shown, counted, first = tracked.shown, tracked.counted, first_id(tracked)
    prefix = "" if isinstance(tracked.versions[0].record, Entry) else "{}-{}-".format(*first)
    if counted:
        voucher = tracked.vouching_of(lambda record: record.date).revision.id
        key = prefix + item_key("date", *(() if prefix else first), voucher)
        yield _OldQuestion(
            key, ("Accept the date", _amount(counted), f"dated {counted.date}"), [date_item(tracked)]
        )
    if prefix:
        yield from _plot_questions(tracked, prefix)
    elif tracked.differences:
        key, words = _change(first, tracked.versions[-1], shown is None)
        opening = "Staff's entry" if counted else "The page has"
        yield _OldQuestion(key, (_amount(shown), opening, words), [tracked.item()])


def _amount(record: Entry | Plot | None) -> str:
    """Return the words in which a note gave a grant's amount."""
    return f" of {signed(record.bp or 0)} " if isinstance(record, Entry) and record.type == "grant" else ""


def _plot_questions(tracked: Tracked[R], prefix: str) -> Iterator[_OldQuestion]:
    shown, counted, differences = tracked.shown, tracked.counted, tracked.differences
    heading = ("|name", "|date", "|fault")
    last = max(map(tracked.version_of, heading), key=lambda version: version.edit.revision.moment)
    if counted and not differences.isdisjoint(heading):
        key, words = _change(first_id(tracked), last, shown is None)
        items = list(map(tracked.item, heading)) if shown else [tracked.item()]
        yield _OldQuestion(prefix + key, (f"” was {'changed' if shown else 'removed'}{words}",), items)
    for record, item in ((shown, tracked.item(AMOUNT)), (counted, limit_item(tracked))):
        if record:
            amount = "usual" if record.bp is None else record.bp
            written = _first_with(tracked, AMOUNT, record)
            yield _OldQuestion(f"{prefix}amount-{written[0]}-{amount}", (f" to pay {amount}",), [item])
    for name in filter(is_name, {**(counted.parts if counted else {}), **(shown.parts if shown else {})}):
        is_counted, named = bool(counted and name in counted.parts), f"The name {quoted(name)} "
        name_id = _first_with(tracked, name, counted if is_counted else shown)
        if shown and name in differences:
            key, words = _change(name_id, tracked.version_of(name), is_counted, last.edit.revision.id)
            how = "was taken out" if is_counted else "waited for staff. It was saved"
            yield _OldQuestion(prefix + key, (named, how, words), [tracked.item(name)])
        if counted and is_counted:
            own = prefix + item_key("own", *name_id, counted.date, counted.bp)
            yield _OldQuestion(own, (named, " narrated "), [own_item(tracked, name)])
            meaning = f"{prefix}{item_key('meaning', *name_id)}-"
            yield _OldQuestion(meaning, (named,), [meaning_item(tracked, name)])


def _change(id: tuple[int, int], version: Version, is_removal: bool, *more: int) -> tuple[str, str]:
    """Return the old key of a change, and the words in which a note gave its day."""
    revision = version.edit.revision
    return item_key(*id, revision.id, int(is_removal), *more), f" on {revision.day} by "


def _first_with(tracked: Tracked[R], part: str, record: Entry | Plot | None) -> tuple[int, int]:
    """Return the revision that last gave a plot one part of `record`, and that part's place in the cast."""
    found, had_it = (0, 0), False
    for version in tracked.versions:
        plot = version.record
        has_it = isinstance(plot, Plot) and part not in parts_changed(plot, record)
        if isinstance(plot, Plot) and has_it and not had_it:
            found = version.edit.revision.id, plot.titles.index(part) if is_name(part) else 0
        had_it = has_it
    return found


def first_id(tracked: Tracked[R]) -> tuple[int, int]:
    """Return the revision in which a record first appeared, and its place there."""
    return tracked.versions[0].edit.revision.id, tracked.versions[0].position


def answer_on_finding(finding: Finding, page_id: int | None, answers: Answers) -> Answer | None:
    """Return the old decision on a finding. The key of a broken rule held the page's id and the extent."""
    key = item_key(*filter(None, [page_id]), *finding.identity)
    for entry, voucher in answers.values():
        item, _, extent = entry.item.partition("-")
        is_within = not extent or (extent.isdecimal() and finding.extent <= int(extent[:12]))
        is_named = item == key or entry.note.endswith(shortened(finding.message, _NOTE_CHARACTERS))
        if not entry.created and not entry.code and is_within and is_named:
            return Answer(entry, voucher)
    return None


def step_decided(answer: Answer, changes: Sequence[Step]) -> Step | None:
    """Return the step that an old decision on a change names, among the `changes` to its traits."""
    earlier = [step for step in changes if (step.time, step.revision) < answer.voucher.moment]
    named = [step for step in earlier if answer.entry.item.startswith(f"{step.revision}-")]
    return None if answer.entry.created else next(iter(named or earlier[-1:]), None)
