"""What a build costs, in the game's currency and in each pool."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from wikibot.systems.datafile.definition import Creation, Price, RankPrice
from wikibot.systems.datafile.evaluation import Evaluation
from wikibot.systems.datafile.rulebook import GameTrait, Kind, Rulebook
from wikibot.systems.model import Build, Key, each
from wikibot.words import number, squashed

MOST_STEPS = 100
"""A price that changes with the rank is worked out a step at a time, so it needs a maximum this near."""


class Steps(NamedTuple):
    """A number of steps in one trait's rank, all at one price. Holding an item is one step."""

    trait: GameTrait
    price: int
    times: int


class Charge(NamedTuple):
    """What one trait takes from one pool. The pool is None for the game's currency."""

    trait: GameTrait
    item: str
    pool: str | None
    points: int
    working: str


def allowances(free: int | Sequence[int], used: dict[str | None, int]) -> dict[str | None, int]:
    """Share the free ranks among the groups. The largest figure goes to the group that uses most."""
    if isinstance(free, int):
        return {None: free}
    return dict(zip(sorted(used, key=lambda group: -used[group]), sorted(free, reverse=True), strict=True))


class Pricing:
    """Prices one build.

    A trait is priced in two parts: from its start to its rank at creation, and from there to its rank now.
    With a start of 1, Wits 2 at creation and Wits 4 now, the first step is priced by the `creation` table,
    and the other two by `cost`. A kind with no `creation` table has only the second part.
    """

    def __init__(self, book: Rulebook, build: Build, earned: int | None = None) -> None:
        self.book, self._earned = book, earned
        self.numbers = Evaluation(book, build, earned, self._spent_on)

    @cached_property
    def charges(self) -> list[Charge]:
        return [
            charge for kind in self.book.kinds if kind.has_prices for charge in self._capped_charges(kind)
        ]

    @cached_property
    def at_creation(self) -> "Pricing":
        """The same for the character's creation build."""
        created = (
            replace(trait, level=trait.level_at_creation) for trait in each(self.numbers.build, GameTrait)
        )
        return Pricing(self.book, {trait.key: trait for trait in created if trait.level}, self._earned)

    def paid_from(self, pool: str | None) -> list[Charge]:
        return [charge for charge in self.charges if charge.pool == pool]

    def lawfully_paid_from(self, pool: str) -> list[Charge]:
        """The same without the traits whose kind the character may not take, which are errors already."""
        numbers = self.numbers
        lawful = {
            trait.key
            for kind in self.book.kinds
            for trait in (numbers.traits(kind) if pool in kind.pools else ())
            if trait.level != numbers.start(kind, trait.name) and not numbers.unmet(kind.table.needs, trait)
        }
        return [charge for charge in self.paid_from(pool) if charge.trait.key in lawful] if lawful else []

    def charges_of(self, kind: Kind) -> list[Charge]:
        return [charge for charge in self.charges if charge.trait.kind == kind.singular]

    def used_at_creation(self, kind: Kind, creation: Creation) -> dict[str | None, int]:
        """The ranks or items taken at creation, for each group if the groups have separate allowances."""
        groups: list[str | None] = [*kind.table.groups] if isinstance(creation.free, list) else [None]
        return {
            group: sum(
                max(0, trait.level_at_creation - self.numbers.start(kind, trait.name))
                for trait in self.numbers.taken(kind, group)
            )
            for group in groups
        }

    def likely_creation(self) -> dict[Key, int]:
        """For a character whose creation build is on no record: a lawful one, highest ranks first."""
        levels = {key: trait.level for key, trait in self.numbers.build.items()}
        for kind in self.book.kinds:
            if creation := kind.table.creation:
                levels |= self._likely_levels(kind, creation)
        return levels

    def _likely_levels(self, kind: Kind, creation: Creation) -> dict[Key, int]:
        traits = sorted(self.numbers.taken(kind), key=lambda trait: -trait.level)
        starts = {trait.key: self.numbers.start(kind, trait.name) for trait in traits}
        levels = {}
        for place, trait in enumerate(traits):
            caps = [trait.level]
            if creation.maximum is not None:
                caps.append(self.numbers.value(creation.maximum, trait))
            if creation.spread:
                caps += sorted(creation.spread, reverse=True)[place : place + 1] or [starts[trait.key]]
            levels[trait.key] = max(starts[trait.key], min(caps))
        if creation.free is None:
            return levels
        for group, allowed in allowances(creation.free, self.used_at_creation(kind, creation)).items():
            # Where prices rise with the rank, the free ranks save most when they go to the highest traits.
            for trait in (trait for trait in traits if not group or kind.group_of.get(trait.name) == group):
                ranks = min(allowed, levels[trait.key] - starts[trait.key])
                levels[trait.key], allowed = starts[trait.key] + ranks, allowed - ranks
        return levels

    def _spent_on(self, kind: Kind, group: str | None) -> int:
        charges = self.charges_of(kind)
        return sum(c.points for c in charges if not group or kind.group_of.get(c.trait.name) == group)

    def _capped_charges(self, kind: Kind) -> list[Charge]:
        """What a kind gives back above its limit is charged again, so that it cannot be spent."""
        charges = list(self._charges(kind))
        refunds = [charge for charge in charges if charge.points < 0]
        if refunds and kind.table.max_refund is not None:
            excess = -sum(charge.points for charge in refunds) - self.numbers.value(kind.table.max_refund)
            if excess > 0:
                item = f"{kind.label} over their limit"
                charges.append(refunds[-1]._replace(item=item, points=excess, working="not given back"))
        return charges

    def _charges(self, kind: Kind) -> Iterator[Charge]:
        creation, traits, lowest = kind.table.creation, [], {}
        for trait in self.numbers.traits(kind):
            start = self.numbers.start(kind, trait.name)
            if trait.name and not start == trait.level == trait.level_at_creation:
                traits.append(trait)
                lowest[trait.key] = start
        if not traits:
            return
        if creation and (creation.cost is not None or creation.free is not None or creation.spread):
            created = [replace(trait, level=trait.level_at_creation) for trait in traits]
            if creation.cost is not None:
                # Priced by the creation build alone, which what is bought later cannot make cheaper.
                charges = self.at_creation._creation_charges(kind, creation, creation.cost, created, lowest)
                yield from _less(list(charges), creation.free_points)
            lowest = {trait.key: trait.level for trait in created}
        steps = [run for t in traits for run in self._steps(kind, self._price(kind, t), t, lowest[t.key])]
        steps = _with_free(steps, self.numbers.value(kind.table.free))
        yield from _totalled(steps, kind.table.pool, lowest, "")

    def _creation_charges(
        self, kind: Kind, creation: Creation, price: Price, traits: list[GameTrait], starts: dict[Key, int]
    ) -> Iterator[Charge]:
        for group, free in allowances(creation.free or 0, self.used_at_creation(kind, creation)).items():
            members = (trait for trait in traits if not group or kind.group_of.get(trait.name) == group)
            steps = [run for trait in members for run in self._steps(kind, price, trait, starts[trait.key])]
            pool = creation.pool or kind.table.pool
            yield from _totalled(_with_free(steps, free), pool, starts, " at creation")

    def _price(self, kind: Kind, trait: GameTrait) -> Price:
        if kind.table.favoured_cost is not None:
            names = map(squashed, (trait.name, kind.group_of.get(trait.name, "")))
            if not self.numbers.favoured.isdisjoint(names):
                return kind.table.favoured_cost
        own = kind.own_price(trait.name)
        return kind.table.cost if own is None else own

    def _steps(self, kind: Kind, price: Price, trait: GameTrait, origin: int) -> Iterator[Steps]:
        """The steps from `origin` to the trait's level. A step down has a negative price."""
        start, sign = self.numbers.start(kind, trait.name), 1 if trait.level >= origin else -1
        low, high = sorted((origin, trait.level))
        if not kind.table.refund and not (isinstance(price, RankPrice) and price.table):
            low = max(low, start)
        if isinstance(price, int):
            yield from [Steps(trait, sign * price, high - low)] if high > low else []
            return
        # A wild rank is an error anyway. Its steps past the nearest ones are priced alike.
        ranks = range(low + 1, high + 1)[::sign]
        for rank in ranks[:MOST_STEPS]:
            yield Steps(trait, sign * self._step(price, trait, rank), 1)
        if rest := ranks[MOST_STEPS:]:
            yield Steps(trait, sign * self._step(price, trait, rest[0]), len(rest))

    def _step(self, price: Price, trait: GameTrait, rank: int) -> int:
        """The price of the step up to `rank`."""
        if not isinstance(price, RankPrice):
            return self.numbers.value(price, trait, rank)
        if price.table:
            below = price.table.get(str(rank - 1), 0 if rank == 1 else None)
            return 0 if below is None else price.table.get(str(rank), below) - below
        if rank == 1 and price.first_rank is not None:
            return price.first_rank
        return (price.per_new_rank or 0) * rank + (price.per_old_rank or 0) * (rank - 1)


def _with_free(steps: list[Steps], free: int) -> list[Steps]:
    """Make the dearest steps free, so that the order of a list never changes its total."""
    if free <= 0:
        return steps
    waived: Counter[int] = Counter()
    for index in sorted(range(len(steps)), key=lambda index: -steps[index].price):
        if free > 0 and steps[index].price > 0:
            waived[index] = min(free, steps[index].times)
            free -= waived[index]
    return [
        part
        for index, (trait, price, times) in enumerate(steps)
        for part in (Steps(trait, 0, waived[index]), Steps(trait, price, times - waived[index]))
        if part.times
    ]


def _less(charges: list[Charge], free: int) -> Iterator[Charge]:
    """Take free points off the charges, until they are used up."""
    for charge in charges:
        waived = max(0, min(free, charge.points))
        free -= waived
        working = f"{charge.working}, less {waived} free" if waived else charge.working
        yield charge._replace(points=charge.points - waived, working=working)


def _totalled(steps: list[Steps], pool: str | None, origins: dict[Key, int], when: str) -> Iterator[Charge]:
    by_trait: dict[Key, list[Steps]] = {}
    for run in steps:
        by_trait.setdefault(run.trait.key, []).append(run)
    for key, runs in by_trait.items():
        trait, working = runs[0].trait, f"{runs[0].trait.kind}{when}"
        if trait.ranked:
            working = f"{trait.rank_text(origins[key])} to {trait.rank_text(trait.level)}{when}"
            if {run.price for run in runs} != {1} and len(runs) <= 10 and sum(run.times for run in runs) > 1:
                terms = (f"{run.times} × " * (run.times > 1) + number(run.price) for run in runs)
                working += f": {' + '.join(terms)}"
        yield Charge(trait, trait.label, pool, sum(run.price * run.times for run in runs), working)
