"""How an approved character has changed, and which prices it keeps from before a change of the rules."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from sys import maxsize
from typing import Any

from wikibot.auditing.character import CharacterPage
from wikibot.history.answers import asked
from wikibot.history.entries import CountedEntry, Entries, counted_entries, of_type, revision_seen
from wikibot.ledger import Credit, Ledger
from wikibot.model.findings import Finding
from wikibot.model.page import Revision, day_of
from wikibot.progression.baseline import TRAIT_LOWERED, Baseline, UnknownBuild, has_fallen, with_accepted
from wikibot.progression.decisions import cause_of, change_question, decided_changes
from wikibot.progression.terms_history import TermsHistory
from wikibot.systems.base import System
from wikibot.systems.model import Career, Funds, Key, Step


class ProgressionReview:
    """Checks the builds from an approval up to `revision`, which must hold a readable sheet of `system`."""

    def __init__(
        self,
        character: CharacterPage,
        system: System[Any],
        approval: CountedEntry,
        revision: Revision,
        credits: Sequence[Credit],
        funds: Funds | None,
        today: date,
        terms: TermsHistory,
        by_others: Mapping[int, frozenset[Key]],
    ) -> None:
        self._character, self._system, self._credits = character, system, sorted(credits, key=_time_saved)
        self._funds, self._today, self._terms, self._by_others = funds, today, terms, by_others
        self._last_ledger: tuple[Entries, int, Ledger] | None = None
        seen = revision_seen(character.page, approval)
        steps = character.steps(seen, revision)
        start, first = next((index, step) for index, step in enumerate(steps) if isinstance(step, Step))
        self._approved = replace(first, day=approval.day)
        self._later: list[Step | UnknownBuild] = steps[start + 1 :]
        partial = character.sheet(seen)
        if start and partial and partial.system is system:
            # Staff approved a sheet with an unreadable value: its first readable form fills the blank.
            filled = {**first.build, **partial.build}
            self._approved = replace(self._approved, time=seen.time, build=filled)
            self._later = steps[start:]
        self._steps = (self._approved, *(step for step in self._later if isinstance(step, Step)))
        self._decided = decided_changes(character.page, self._steps, character.answers(revision))

    def findings(self) -> Iterator[Finding]:
        """Yield the findings about changes, each with the edit that made it and with staff's choices."""
        found: list[Finding] = []
        renamed: frozenset[Key] = frozenset()
        if has_fallen(self._steps):
            found, renamed = list(self.baseline.findings()), self.baseline.renamed
        approved = with_accepted(self._approved, self._decided)
        found += self._terms.now.check_career(Career(approved, self._steps[1:], self._today, renamed))
        for finding in found:
            cause = cause_of(finding.traits, self._steps)
            before = self.baseline.traits if finding.code == TRAIT_LOWERED.code else approved.build
            question = change_question(self._character.page, finding, cause, before)
            own = (c for c in reversed(self._decided) if c.step is cause and c.code == finding.code)
            answer = next((change.answer for change in own if change.key in finding.traits), None)
            yield from asked(replace(finding, revision=cause.revision), question, answer)

    @cached_property
    def baseline(self) -> Baseline:
        return Baseline(
            self._terms,
            self._approved,
            self._later,
            self._funds_at,
            self._funds,
            self._decided,
            self._by_others,
        )

    def _funds_at(self, time: int) -> Funds | None:
        """Return the funds at a time, going only by the entries and plots that had been saved by then."""
        if not self._funds:
            return None
        entries = self._character.history.at((time, maxsize))
        plots = bisect_right(self._credits, time, key=_time_saved)
        # Most revisions change neither, and a new ledger for each would take quadratic time.
        if not self._last_ledger or self._last_ledger[0] is not entries or self._last_ledger[1] != plots:
            ledger = self._character.ledger(counted_entries(entries), self._credits[:plots], self._today)
            self._last_ledger = entries, plots, ledger
        return Funds(self._last_ledger[2].earned_on(day_of(time)))


def _time_saved(credit: Credit) -> int:
    return credit.voucher.time


def terms_history(
    character: CharacterPage,
    system: System[Any],
    revision: Revision,
    day: date,
    funds_on: Callable[[date], Funds | None],
) -> TermsHistory:
    """A character's terms up to one revision, under the changes that have started by `day`.

    The build that staff first approved counts as bought on the date of the earliest approval, even if the
    entry was saved later. In a plain file, which has no history, so does all of the build.
    """
    if not system.changes:
        return TermsHistory(system)
    day, page = min(day, character.context.today), character.page
    approved: dict[int, Step] = {}
    first_day = day
    for counted in of_type("approved", character.entries(revision), day):
        seen = revision_seen(page, counted) if page.has_history else revision
        if (sheet := character.sheet(seen)) and sheet.system is not system:
            continue
        first_day, build = min(first_day, counted.day), sheet.build if sheet else {}
        if not sheet or not sheet.is_whole:
            # The next readable form of the sheet fills the blanks.
            later = (step.build for step in character.steps(seen, revision) if isinstance(step, Step))
            build = {**next(later, {}), **build}
        approved[seen.id] = Step(seen.time, seen.day, seen.user, seen.id, build)
    history = TermsHistory(system.on(first_day))
    if changes := [change for change in system.changes if first_day < change.day <= day]:
        first = character.revision_at(min(map(_moment_of, approved.values())))
        edits = {step.revision: step for step in character.steps(first, revision) if isinstance(step, Step)}
        steps = sorted((edits | approved).values(), key=_moment_of)
        accepted = [c for c in decided_changes(page, steps, character.answers(revision)) if c.accepts]
        history.follow(changes, steps, approved, accepted, funds_on)
    return history


def _moment_of(step: Step) -> tuple[int, int]:
    return step.time, step.revision
