"""How an approved character has changed since its latest approval."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from functools import cached_property
from sys import maxsize
from typing import Any

from wikibot.auditing.character import Character
from wikibot.history.entries import Vouched, vouched
from wikibot.ledger import Account, Credit
from wikibot.model.findings import Finding
from wikibot.model.page import Revision
from wikibot.progression.baseline import Baseline, Unread
from wikibot.progression.changes import has_fallen
from wikibot.systems.base import System
from wikibot.systems.model import Career, Funds, Step


class Progression:
    """`revision` must hold a whole sheet of this system. `funds` are today's, if they are known."""

    def __init__(
        self,
        character: Character,
        system: System[Any],
        approval: Vouched,
        revision: Revision,
        credits: Sequence[Credit],
        funds: Funds | None,
        today: date,
    ) -> None:
        self._character, self._system, self._credits = character, system, credits
        self._funds, self._today = funds, today
        self._accounts: dict[tuple[int, int], Account] = {}
        steps = character.steps(approval.voucher, revision)
        start, first = next((index, step) for index, step in enumerate(steps) if isinstance(step, Step))
        self._approved = replace(first, day=approval.day)
        self._later: list[Step | Unread] = steps[start + 1 :]
        partial = character.sheet(approval.voucher)
        if start and partial and partial.system is system:
            # Staff approved a sheet with an unreadable value: its first readable form fills the blank.
            filled = {**first.build, **partial.build}
            self._approved = replace(self._approved, time=approval.voucher.time, build=filled)
            self._later = steps[start:]

    def findings(self) -> Iterator[Finding]:
        steps = tuple(step for step in self._later if isinstance(step, Step))
        renamed = self.baseline.renamed if (is_lower := has_fallen((self._approved, *steps))) else frozenset()
        if is_lower:
            yield from self.baseline.findings()
        yield from self._system.check_career(Career(self._approved, steps, self._today, renamed))

    @cached_property
    def baseline(self) -> Baseline:
        return Baseline(self._system, self._approved, self._later, self._funds_at, self._funds)

    def _funds_at(self, time: int) -> Funds | None:
        """By the entries and plots that had been saved by then."""
        if not self._funds:
            return None
        slots = self._character.history.at((time, maxsize))
        known = bisect_right(self._credits_as_saved, time, key=lambda credit: credit.voucher.time)
        if (account := self._accounts.get((id(slots), known))) is None:
            page, credits = self._character.page, self._credits_as_saved[:known]
            account = Account(page, self._system.earning, vouched(slots), credits, self._today)
            self._accounts[id(slots), known] = account
        return Funds(account.earned_on(datetime.fromtimestamp(time, UTC).date()))

    @cached_property
    def _credits_as_saved(self) -> list[Credit]:
        return sorted(self._credits, key=lambda credit: credit.voucher.time)
