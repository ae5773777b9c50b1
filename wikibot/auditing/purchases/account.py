"""What one character has paid, what any other build would come to, and which rules it must meet."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from wikibot.auditing.purchases.lots import Leg, Lots, absent
from wikibot.games.core.evaluation import Evaluation
from wikibot.games.core.holdings import Line, Paid
from wikibot.games.core.pricing import Created, Pricing, creation_part
from wikibot.games.game import Game, RuleChange, spent_of
from wikibot.games.model import Build, Career, Funds, Key, Trait
from wikibot.model.findings import Finding
from wikibot.wikitext.numbers import Points


class Creation(NamedTuple):
    """Where a character's purchases begin: at its first approval, or at an opening balance."""

    build: Build
    time: int
    spent: Points | None = None
    """What an opening balance says that the build cost. The rules for new characters then do not apply."""


@dataclass(frozen=True)
class Account:
    """A character's payments at one time, under the rules then. With no `creation`, it is a draft's."""

    game: Game
    time: int
    build: Build
    paid: Paid
    creation: Creation | None = None
    lots: Lots = field(default_factory=lambda: Lots({}, {}))
    refused: Mapping[Key, Trait | None] = field(default_factory=dict)
    """The changes that staff have refused. While one stands on the sheet, it is not charged."""

    @property
    def created(self) -> Created:
        return self.lots.created if self.creation else None

    def paid_for(self, build: Build) -> Paid:
        build = self.without_refused(build)
        if build is self.build or build == self.build:
            return self.paid
        if not self.creation:
            return self.game.paid_for(build)
        changes = self.changes_to(build, Pricing(self.game.book, build, self.created))
        return added(self.paid, *(price for _, _, price in changes))

    def spent(self, build: Build) -> Points:
        return spent_of(self.paid_for(build))

    def numbers(self, build: Build, funds: Funds | None) -> Evaluation:
        """What the game's formulas give for a build. Those for the account's own are worked out once."""
        if build is not self.build:
            return self.game.numbers(build, funds, self.paid_for(build))
        if (earned := funds.earned if funds else None) not in self._own_numbers:
            self._own_numbers[earned] = self.game.numbers(build, funds, self.paid)
        return self._own_numbers[earned]

    @cached_property
    def _own_numbers(self) -> dict[Points | None, Evaluation]:
        return {}

    def affords(self, build: Build, funds: Funds) -> bool:
        return self.game.room(self.numbers(build, funds)) >= 0

    def without_refused(self, build: Build) -> Build:
        """The build with each refused change put back to what the character securely had."""
        secure = {
            key: self.lots.secure_form(key) for key, trait in self.refused.items() if build.get(key) == trait
        }
        return {key: trait for key, trait in {**build, **secure}.items() if trait} if secure else build

    def changes_to(self, build: Build, prices: Pricing) -> Iterator[tuple[Trait, Trait, Paid]]:
        """Yield each trait that differs in a build, as it is and as it would be, with what that costs."""
        others = dict(self.build)
        for old, new in differences(self.build, build):
            back, forth = (self.lots.way_to(each, min(old.level, new.level)) for each in (old, new))
            returned = added(*(self.price_of(leg, others, prices) for leg in back if leg not in forth))
            charged = (self.price_of(leg, others, prices) for leg in forth if leg not in back)
            yield old, new, added({line: -points for line, points in returned.items()}, *charged)
            others[new.key] = new

    def price_of(self, leg: Leg, others: Build, prices_now: Pricing) -> Paid:
        (lot, start, end), kind = leg, self.game.book.by_noun.get(leg.end.kind)
        if not kind or start == end or kind.after_approval == "staff":
            return {}
        if not lot or not lot.prices:
            is_drop = kind.table.drop_cost is not None and end.level < start.level
            return prices_now.drop(start, end) if is_drop else prices_now.change(others, start, end)
        if leg.set_price is not None:
            return {Line(end.key, kind.table.pool): leg.set_price}
        is_clipped = kind.creation and lot.prices.is_for_creation
        return lot.prices.change(creation_part(others, self.created) if is_clipped else others, start, end)

    def check(self, build: Build, funds: Funds | None) -> list[Finding]:
        """The rules that a build breaks, leaving out those that only a change of the rules made it break."""
        findings = self._check(self.game, build, funds)
        for change in self._rule_changes() if findings else ():
            old = self.lots.held_before(build, change.time)
            findings = _without(
                findings, *(self._check(game, old, funds) for game in (self.game, change.before))
            )
        return findings

    def check_career(self, career: Career) -> list[Finding]:
        """The same for the game's rules on change: what was allowed when it was done is no error."""
        findings = list(self.game.review(career).findings())
        for change in self._rule_changes() if findings else ():
            past = replace(career, later=tuple(step for step in career.later if step.time < change.time))
            caused = (found for found in self.game.review(past).findings() if found.severity == "error")
            findings = _without(findings, caused, change.before.review(past).findings())
        return findings

    def _rule_changes(self) -> list[RuleChange]:
        since = self.creation.time if self.creation else self.time
        return [change for change in self.game.changes if since < change.time <= self.time]

    def _check(self, game: Game, build: Build, funds: Funds | None) -> list[Finding]:
        numbers = (
            self.numbers(build, funds)
            if game is self.game
            else game.numbers(build, funds, self.paid_for(build))
        )
        findings = game.breaches(numbers, funds)
        if not game.has_creation_rules or (self.creation and self.creation.spent is not None):
            return findings
        broken = game.check_creation(creation_part(build, self.created), funds)
        if broken and self.creation:
            # What is wrong with a creation can be mended later, but nothing later makes it wrong.
            then = game.at(self.creation.time).check_creation(self.creation.build, funds)
            broken = [finding for finding in broken if finding.identity in {each.identity for each in then}]
        return findings + broken


def differences(before: Build, after: Build) -> Iterator[tuple[Trait, Trait]]:
    """Yield each trait that differs, as it was and as it is. One that is missing is at level 0."""
    for key, trait in {**before, **after}.items():
        old, new = before.get(key), after.get(key)
        # A field that an edit left alone gives the very same trait, which needs no comparing.
        if old is not new and old != new:
            yield old or absent(trait), new or absent(trait)


def added(*payments: Paid) -> dict[Line, Points]:
    total: dict[Line, Points] = {}
    for paid in payments:
        for line, points in paid.items():
            total[line] = total.get(line, 0) + points
    return total


def _without(findings: list[Finding], caused: Iterable[Finding], earlier: Iterable[Finding]) -> list[Finding]:
    """Leave out each finding that the change `caused`, unless it has grown or was there `earlier` too."""
    known = {finding.identity for finding in earlier}
    allowed = {finding.identity: finding.extent for finding in caused if finding.identity not in known}
    return [f for f in findings if f.identity not in allowed or f.extent > allowed[f.identity]]
