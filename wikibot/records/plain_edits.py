"""The rule of trust: only a plain edit by staff changes what counts.

The wiki tells for certain who saved an edit, and never who wrote the text in it. So the rule asks only what
the edit did. It is *plain* if the page is the same before and after, once its records, its headings, the
figures in its count fields and its white space are taken out.

    A plain edit by staff that                 has this effect
    adds a record                              It counts, unless it has ever stood without counting.
    changes or removes one as staff left it    It is corrected or withdrawn.
    changes a claim, or swaps it for another   None, unless it also sets `confirmed`.

Records have no ids. So after each edit, those on the page are paired with the ones known before. A wrong
pairing can change how a question is worded, and never what a player can get paid.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Generic, NamedTuple

from wikibot.model.content import PLOT, Content, TemplateCall
from wikibot.model.page import Page, day_of
from wikibot.model.summaries import Job
from wikibot.parsing.records import PURCHASE, Entry, Identity, Plot
from wikibot.records import old_formats
from wikibot.records.answers import Answer, Answers, accepting, item_key
from wikibot.records.staff import Staff
from wikibot.records.tracked import AttributedEdit, R, Tracked, Vouching, limit_item, new_version
from wikibot.words import squashed

AFTER_GAP = "but the history before that edit is incomplete"
_WITH_SUBST = "but the page held a leftover subst: or signature, which must be removed first"
_NOT_PLAIN = "in an edit that also changed other text"
_SWAPPED = "in an edit that changed or replaced text which did not count"
_REPEATED = "but the same grant had just been saved"
_DAY = 24 * 3600
_MOST_PAIRS = 10_000
"""Pairing changed records compares each with each. Past this, they are taken as removed and added."""
_PAGE_LINK = re.compile(r"\[\[(?![^\[\]|/:]*+:[^\[\]|/]*+[|\]])[^\[\]]*+\]\]")
"""Any link but the kind in a signature. A find-and-replace may change such a link in a player's text."""

Records = tuple[Tracked[R], ...]


class ReadEdit(NamedTuple, Generic[R]):
    """One edit, with the records that it left on the page."""

    edit: AttributedEdit
    records: list[R] | None
    """None if its text cannot be read."""
    newly_buried: list[R]


def read_edits(
    page: Page, staff: Staff, role: str, read: Callable[[TemplateCall], R]
) -> Iterator[ReadEdit[R]]:
    """Say of each revision in turn whether staff saved it, and whether it is plain."""
    before, old_rule, texts = Content(), old_formats.OldRule(), set()
    for index, revision in enumerate(page.revisions):
        after, is_old = page.content(revision), revision.time <= staff.upgraded
        records = [read(use) for use in after.uses if use.role == role]
        records = [
            record for record in records if not (isinstance(record, Entry) and record.type == PURCHASE)
        ]
        by_staff = staff.saved(revision) or (role == PLOT and staff.narrator_saved(revision))
        has_subst, is_plain = bool(before.leftovers), before.rest == after.rest
        if is_old:
            has_subst, is_plain = old_rule.judge(before, after, records, by_staff)
        if not page.has_history:
            by_staff, doubt = True, ""
        elif before.refusal or page.follows_gap(index):
            doubt = AFTER_GAP
        elif by_staff and has_subst:
            doubt = _WITH_SUBST
        else:
            # Under a staff login, the bot adds or removes a sheet together with entries of its own making.
            doubt = "" if is_plain or not by_staff or revision.job in (Job.ADOPT, Job.UNDO) else _NOT_PLAIN
        earlier = {read(use).text for use in before.buried if use.role == role}
        buried = [r for use in after.buried if use.role == role and (r := read(use)).text not in earlier]
        edit = AttributedEdit(revision, by_staff, doubt, is_old, revision.digest in texts)
        yield ReadEdit(edit, None if after.refusal else records, buried)
        before = after
        texts.add(revision.digest)


class Tracker(Generic[R]):
    """Applies the rule to one page's entries, or to the plots of every page, edit by edit."""

    def __init__(
        self, staff: Staff, doubt_about: Callable[[R], str] | None = None, remembered: Mapping[str, int] = {}
    ) -> None:
        """`doubt_about` gives any reason why a record cannot count by itself, whoever adds it.

        `remembered` is what `claims` gave in earlier runs, which covers pages that have since been deleted.
        """
        self._staff, self._remembered = staff, remembered
        self._doubt_about: Callable[[R], str] = doubt_about or (lambda record: "")
        self._stood: dict[Identity, AttributedEdit] = {}
        """Each record that has stood without counting, with the edit that first left it so."""
        self._movable: dict[Hashable, tuple[Tracked[R], int]] = {}
        """Records that keep their author and date if staff paste them, and when they were last seen."""

    def claims(self) -> dict[str, int]:
        """Return a digest of each record that has stood without counting, with the time when it first did."""
        return {_digest(identity): edit.revision.time for identity, edit in self._stood.items()}

    def follow(self, known: Records[R], read: ReadEdit[R]) -> Records[R]:
        """Bring the `known` records up to date with an edit."""
        edit, records, buried = read
        for record in () if edit.is_old and edit.decides else buried:
            self._note_standing(record, edit)
        if records is None or records == [tracked.shown for tracked in known if tracked.shown]:
            return known
        places = _paired(known, records, edit)
        pairs = [(tracked, records[n] if n is not None else None, n) for tracked, n in places]
        changed = [old for old, new, _ in pairs if old.shown and (not new or new.text != old.shown.text)]
        result = [self._changed(old, new, n or 0, edit, changed) for old, new, n in pairs]
        taken = {n for _, n in places}
        result += [
            self._added(new, n, edit, changed, known) for n, new in enumerate(records) if n not in taken
        ]
        # An accepted removal is remembered, since staff can take their answer back.
        return tuple(t for t in result if t.shown or t.counted or (t.vouchings and t.vouchings[-1].answer))

    def decide(self, known: Records[R], answers: Answers) -> Records[R]:
        """Take back each acceptance that no longer stands, and apply those that now do."""
        result = tuple(self._decided(tracked, answers) for tracked in known)
        return known if result == known else result

    def _changed(
        self,
        old: Tracked[R],
        record: R | None,
        position: int,
        edit: AttributedEdit,
        changed: list[Tracked[R]],
    ) -> Tracked[R]:
        before, counted = old.shown, old.counted
        if record == before:
            return old
        if record and before and record.text == before.text:
            return replace(old, shown=record)
        is_restored = bool(edit.by_staff and record and counted and record.text == counted.text)
        if edit.decides and not self._has_say(edit, old):
            edit = edit._replace(by_staff=False)
        if record:
            edit = self._judged(record, edit, changed, old)
        new = replace(old, shown=record, is_as_left=is_restored)
        if (before and before.key) != (record and record.key):
            versions = (*old.versions, new_version(record, edit, position, old.versions[-1].stamp))
            new = replace(new, versions=versions, added=old.added if counted else edit.revision)
        is_confirmation = bool(record and before and _confirms(record, [old]))
        if edit.decides and edit.is_old and not is_confirmation:
            if vouching := old_formats.vouching_for(old, record, edit):
                new = new.vouched(vouching)
        elif edit.decides and (old.is_as_left or is_confirmation):
            new = new.vouched(Vouching(record, edit.revision, is_confirmation=is_confirmation))
        if before and counted and not record and not new.counted:
            self._movable[before.identity] = old, edit.revision.time
        return self._noted(new, edit)

    def _added(
        self, record: R, position: int, edit: AttributedEdit, changed: list[Tracked[R]], known: Records[R]
    ) -> Tracked[R]:
        if edit.decides and (moved := self._moved(record, edit)):
            return self._noted(replace(moved, shown=record, is_as_left=True), edit)
        edit = self._judged(record, edit, changed, None)
        if edit.decides and _is_repeat(record, edit, known):
            edit = edit._replace(doubt=_REPEATED)
        new = Tracked(record, (new_version(record, edit, position),), edit.revision)
        return self._noted(new.vouched(Vouching(record, edit.revision)) if edit.decides else new, edit)

    def _judged(
        self, record: R, edit: AttributedEdit, changed: list[Tracked[R]], old: Tracked[R] | None
    ) -> AttributedEdit:
        """Return the edit as it bears on one record that it added or changed."""
        is_relaid = old and old.is_as_left and old.shown and old.shown.identity == record.identity
        if not edit.by_staff or edit.revision.job == Job.ADOPT or is_relaid:
            return edit
        source = self._stood.get(record.identity)
        if source and not old_formats.may_be_retyped(record, edit, is_added=not (old and old.shown)):
            day, user = source.revision.day, source.revision.user or "someone"
            doubt = f"but it had stood without counting since {day}, when {user} saved it"
            return edit._replace(doubt=doubt, source=source)
        since = self._remembered and self._remembered.get(_digest(record.identity))
        if since and since < edit.revision.time and not edit.is_old:
            return edit._replace(doubt=f"but it had stood without counting since {day_of(since)}")
        if edit.doubt or (old and _confirms(record, changed)):
            return edit
        is_swap = not edit.is_old and any(not each.is_as_left for each in changed)
        is_swap = is_swap and not _confirms(record, changed)
        return edit._replace(doubt=_SWAPPED if is_swap else self._doubt_about(record))

    def _has_say(self, edit: AttributedEdit, old: Tracked[R]) -> bool:
        """A narrator has a say only in a plot that nobody else has vouched for."""
        is_narrators = self._staff.narrator_saved(edit.revision)
        return not is_narrators or all(v.revision.user == edit.revision.user for v in old.vouchings)

    def _moved(self, record: R, edit: AttributedEdit) -> Tracked[R] | None:
        """Return the record that counted, if this one is the same after a cut or a copy."""
        earlier, seen = self._movable.get(record.identity, (None, 0))
        if not earlier or not self._has_say(edit, earlier):
            return None
        if isinstance(record, Plot):
            return earlier if record.name or not edit.is_old else None
        del self._movable[record.identity]
        # A bare entry that staff type again on another day is a new one.
        is_same = record.date or record.confirmed or edit.is_revert or edit.revision.time - seen < _DAY
        return earlier if is_same else None

    def _noted(self, tracked: Tracked[R], edit: AttributedEdit) -> Tracked[R]:
        shown, counted = tracked.shown, tracked.counted
        if shown and (not counted or shown.identity != counted.identity):
            self._note_standing(shown, edit)
        elif isinstance(shown, Plot):
            self._movable[shown.identity] = tracked, edit.revision.time
        return tracked

    def _note_standing(self, record: R, edit: AttributedEdit) -> None:
        self._movable.pop(record.identity, None)
        for form in (record, replace(record, confirmed="")):
            self._stood.setdefault(form.identity, edit.source or edit)

    def _decided(self, tracked: Tracked[R], answers: Answers) -> Tracked[R]:
        kept = tuple(v for v in tracked.vouchings if not v.answer or _stands(v.answer, answers))
        if len(kept) < len(tracked.vouchings):
            tracked = replace(tracked, vouchings=kept, is_as_left=False)
        # Once staff have accepted a narrator's amount, the plot is no longer the narrator's alone.
        answer = accepting(answers.get(limit_item(tracked))) if tracked.counted and answers else None
        if answer and all(vouching.answer != answer for vouching in tracked.vouchings):
            endorsement = Vouching(tracked.counted, answer.voucher, frozenset(), answer)
            tracked = replace(tracked, vouchings=(*tracked.vouchings, endorsement))
        for part in [None, *sorted(tracked.differences)] if answers and tracked.differences else ():
            answer = accepting(answers.get(tracked.item(part)))
            if answer and (part is None or part in tracked.differences):
                parts = None if part is None else frozenset([part])
                tracked = tracked.vouched(Vouching(tracked.shown, answer.voucher, parts, answer))
                tracked = replace(tracked, is_as_left=not tracked.differences)
        return tracked


def _digest(identity: Identity) -> str:
    parts, *words = identity
    return item_key(*sorted(map(repr, parts)), *words)


def _stands(answer: Answer, answers: Answers) -> bool:
    return answer.entry.item in answers and answers[answer.entry.item].accepts


def _confirms(record: Entry | Plot, changed: Sequence[Tracked[R]]) -> bool:
    """Whether a record has a `confirmed` value that none of the records which the edit changed had."""
    if not record.confirmed:
        return False
    written = squashed(_PAGE_LINK.sub("", f"confirmed{record.confirmed}"))
    return not any(old.shown and written in squashed(_PAGE_LINK.sub("", old.shown.text)) for old in changed)


def _is_repeat(record: Entry | Plot, edit: AttributedEdit, known: Records[R]) -> bool:
    """Whether a grant is saved twice, as happens when staff press Back and Save."""
    if not isinstance(record, Entry) or record.type != "grant" or (edit.is_old and not record.created):
        return False
    return any(
        isinstance(old.counted, Entry)
        and (old.counted.key, old.counted.note) == (record.key, record.note)
        and (record.date or edit.revision.time - old.added.time < _DAY)
        for old in known
    )


def _name_of(record: Entry | Plot) -> Hashable:
    return record.parts.get("|name") or record


def _paired(
    known: Records[R], records: Sequence[R], edit: AttributedEdit
) -> list[tuple[Tracked[R], int | None]]:
    """Give each known record the position of the one that it has become, if any."""
    # Of two alike, the one that counts is paired first, so that a copy can never outlive it.
    old = sorted(range(len(known)), key=lambda index: known[index].counted is None)
    new, places = dict(enumerate(records)), dict[int, int]()

    def pair_by(of_old: Callable[[Tracked[R]], R | None], aspect: Callable[[R], Hashable]) -> None:
        waiting: dict[Hashable, list[int]] = {}
        for position in reversed(new) if len(places) < len(old) else ():
            waiting.setdefault(aspect(new[position]), []).append(position)
        for index in old if waiting else ():
            record = None if index in places else of_old(known[index])
            if record and (positions := waiting.get(aspect(record))):
                places[index] = positions.pop()
                del new[places[index]]

    pair_by(lambda tracked: tracked.shown, lambda record: record.text)
    pair_by(lambda tracked: tracked.shown, lambda record: record.key)
    pair_by(lambda tracked: tracked.counted, lambda record: record.identity)
    pair_by(lambda tracked: tracked.counted and tracked.counted.bare, lambda record: record.identity)
    if edit.is_old:
        pair_by(lambda tracked: tracked.counted, lambda record: record.key)
    # What was taken off the page may come back as someone else had changed it.
    pair_by(lambda tracked: tracked.last_shown if tracked.counted else None, lambda record: record.identity)
    pair_by(lambda tracked: None if tracked.shown else tracked.counted, _name_of)
    rest = [(index, shown) for index in old if index not in places and (shown := known[index].shown)]
    if len(rest) * len(new) <= _MOST_PAIRS:
        scored = sorted((-shown.likeness(new[n]), index, n) for index, shown in rest for n in new)
        for score, index, position in scored:
            if score and index not in places and position in new:
                places[index] = position
                del new[position]
    return [(tracked, places.get(index)) for index, tracked in enumerate(known)]
