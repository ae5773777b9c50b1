"""How a character has changed since its latest approval."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from sys import maxsize

from wikibot.auditing.character import CharacterPage
from wikibot.auditing.purchases.baseline import (
    TRAIT_LOWERED,
    Baseline,
    UnknownBuild,
    has_fallen,
    with_accepted,
)
from wikibot.auditing.purchases.questions import cause_of, change_question, decided_changes
from wikibot.auditing.purchases.replay import Accounts
from wikibot.games.model import Career, Funds, Key, Step
from wikibot.model.findings import Finding
from wikibot.model.page import Revision, day_of
from wikibot.records.answers import asked
from wikibot.records.entries import CountedEntry, Entries, counted_entries, revision_seen
from wikibot.records.ledger import Credit, Ledger


class ProgressionReview:
    """Checks the builds from an approval up to `revision`, which must hold a readable sheet of its game."""

    def __init__(
        self,
        character: CharacterPage,
        approval: CountedEntry,
        revision: Revision,
        credits: Sequence[Credit],
        funds: Funds | None,
        today: date,
        accounts: Accounts,
        by_others: Mapping[int, frozenset[Key]],
    ) -> None:
        self._character, self._credits = character, sorted(credits, key=_time_saved)
        self._funds, self._today, self._accounts, self._by_others = funds, today, accounts, by_others
        self._last_ledger: tuple[Entries, int, Ledger] | None = None
        seen = revision_seen(character.page, approval)
        steps = character.steps(seen, revision)
        start, first = next((index, step) for index, step in enumerate(steps) if isinstance(step, Step))
        self._approved = replace(first, day=approval.day)
        self._later: list[Step | UnknownBuild] = steps[start + 1 :]
        partial = character.sheet(seen)
        if start and partial and partial.game is character.game:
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
        approved = self.career.approved
        found += self._accounts.now.check_career(replace(self.career, renamed=renamed))
        for finding in found:
            cause = cause_of(finding.traits, self._steps)
            before = self.baseline.traits if finding.code == TRAIT_LOWERED.code else approved.build
            question = change_question(self._character.page, finding, cause, before)
            own = (c for c in reversed(self._decided) if c.step is cause and c.code == finding.code)
            answer = next((change.answer for change in own if change.key in finding.traits), None)
            yield from asked(replace(finding, revision=cause.revision), question, answer)

    @cached_property
    def career(self) -> Career:
        return Career(with_accepted(self._approved, self._decided), self._steps[1:], self._today)

    @cached_property
    def baseline(self) -> Baseline:
        return Baseline(
            self._accounts,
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
