"""What traits cost, in the game's currency and in each pool."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from wikibot.games.core.evaluation import Evaluation, about
from wikibot.games.core.formulas import Scope, words_in
from wikibot.games.core.holdings import Line
from wikibot.games.core.kinds import Kind
from wikibot.games.core.rulebook import Rulebook
from wikibot.games.definition import Creation
from wikibot.games.model import STATED_PRICE, Build, Key, Trait
from wikibot.wikitext.numbers import Points, exact

MOST_STEPS = 100
"""A price that changes with the rank is worked out a step at a time, so it needs a maximum this near."""
OVER_LIMIT = "#over the limit"
Created = Mapping[Key, int] | None
"""Each trait's level in the creation build. It is None for a draft, all of which is its creation build."""


class Steps(NamedTuple):
    """A number of steps in one trait's rank, all at one price."""

    trait: Trait
    price: Points
    times: int
    may_be_free: bool = True


class Charge(NamedTuple):
    """What one trait, or one group of them, takes from one pool, with the arithmetic."""

    line: Line
    points: Points
    traits: list[Trait]
    reason: Literal["ranks", "creation", "group", "limit"]
    origin: int = 0
    """The rank from which the `steps` start."""
    steps: tuple[Steps, ...] = ()
    waived: Points = 0


def creation_part(build: Build, created: Created) -> Build:
    """The part of a build that the character has had since its creation."""
    if created is None:
        return build
    levels = ((trait, min(trait.level, created.get(key, 0))) for key, trait in build.items())
    return {
        t.key: t if level == t.level else replace(t, level=level) for t, level in levels if level or t.start
    }


def totals(charges: Iterable[Charge]) -> dict[Line, Points]:
    paid: dict[Line, Points] = {}
    for charge in charges:
        paid[charge.line] = paid.get(charge.line, 0) + charge.points
    return paid


class Pricing:
    """Prices traits under one game's rules, for a character with one build.

    The build only answers the formulas, so the same prices can later be asked about other ranks. A trait is
    priced in two parts. With a start of 1, Wits 2 at creation and Wits 4 now, the first step is priced by
    the `creation` table, and the other two by `cost`. A kind with no such table has only the second part.
    """

    def __init__(self, book: Rulebook, build: Build, created: Created = None) -> None:
        self.book, self._build, self._created = book, build, created
        self.is_for_creation = created is None

    @cached_property
    def numbers(self) -> Evaluation:
        return Evaluation(self.book, self._build)

    @cached_property
    def _at_creation(self) -> Evaluation:
        return Evaluation(self.book, creation_part(self._build, self._created))

    def charges(self, traits: Iterable[Trait], group: str | None = None) -> Iterator[Charge]:
        """What these traits cost together. With `group`, no other group's price is worked out."""
        by_kind: dict[str, list[Trait]] = {}
        for trait in traits:
            if trait.level or trait.start:
                by_kind.setdefault(trait.kind, []).append(trait)
        for kind in self.book.kinds:
            if kind.has_prices and kind.noun in by_kind:
                if kind in self.book.self_contained:
                    yield from _by_themselves(self.book, kind, by_kind, group)
                else:
                    yield from self._of_kind(kind, by_kind, group)

    def _of_kind(self, kind: Kind, by_kind: Mapping[str, list[Trait]], group: str | None) -> Iterator[Charge]:
        if kind.table.group_cost:
            yield from self._group_charges(kind, kind.table.group_cost, by_kind, group)
        yield from self._capped(kind, list(self._charges(kind, by_kind[kind.noun])))

    def change(self, build: Build, old: Trait, new: Trait) -> dict[Line, Points]:
        """What it costs to have `new` in place of `old`, beside the other traits of a build."""
        if not (kind := self.book.by_noun.get(new.kind)) or not kind.has_prices:
            return {}
        if self._created is None or not (old.level and new.level) or old.terms == new.terms:
            return self._difference(kind, build, old, new)
        # New terms are a later purchase, unless that would keep what the old ones gave at creation.
        later = Pricing(self.book, self._build, {**self._created, new.key: new.start})
        both = (each._difference(kind, build, old, new) for each in (later, self))
        return max(both, key=lambda paid: paid.get(Line(new.key, kind.table.pool), 0))

    def _difference(self, kind: Kind, build: Build, old: Trait, new: Trait) -> dict[Line, Points]:
        nouns = [each.noun for each in kind.priced_with]
        others = [t for t in build.values() if t.kind in nouns and t.key != new.key] if nouns else []
        group = kind.group(new) or None
        paid = totals(self.charges([*others, new], group))
        for line, points in totals(self.charges([*others, old], group)).items():
            paid[line] = paid.get(line, 0) - points
        return paid

    def drop(self, old: Trait, new: Trait) -> dict[Line, Points]:
        """What it costs to give up an item or some ranks, in a kind that has a `drop_cost`."""
        if not (kind := self.book.by_noun.get(old.kind)) or kind.table.drop_cost is None:
            return {}
        created = (self._created or {}).get(old.key, 0) if kind.creation and kind.creation.has_prices else 0
        usual = {"price": lambda numbers, at: self._step(kind, numbers, old, at.rank, at.rank <= created)}
        ranks = range(old.level, new.level, -1)[:MOST_STEPS]
        points = sum(self.numbers.value(kind.table.drop_cost, Scope(old, rank, "", usual)) for rank in ranks)
        return {Line(old.key, None if self.book.definition.earning else kind.table.pool): points}

    def list_price(self, trait: Trait) -> Points:
        """What a trait costs by itself after creation, with nothing free."""
        if not (kind := self.book.by_noun.get(trait.kind)):
            return 0
        return _adjusted(kind, trait, trait.start, self._steps(kind, self.numbers, trait, trait.start))

    def _group_charges(
        self, kind: Kind, formula: str, by_kind: Mapping[str, list[Trait]], only: str | None
    ) -> Iterator[Charge]:
        nouns = [each.noun for each in kind.priced_with]
        build = {key: trait for key, trait in self._build.items() if trait.kind not in nouns}
        numbers = Evaluation(self.book, build | {t.key: t for n in nouns for t in by_kind.get(n, ())})
        for group in [only] if only else kind.table.groups or [""]:
            if members := [trait for trait in numbers.traits(kind, group) if trait.level != trait.start]:
                points = numbers.value(formula, Scope(group=f"{kind.key}: {group}" if group else kind.key))
                yield Charge(Line((kind.noun, f"#{group}"), kind.table.pool), points, members, "group")

    def _capped(self, kind: Kind, charges: list[Charge]) -> Iterator[Charge]:
        """What a kind gives back above its limit is charged again, so that it cannot be spent."""
        yield from charges
        if kind.table.max_refund is not None and (refunds := [c for c in charges if c.points < 0]):
            excess = -sum(charge.points for charge in refunds) - self.numbers.value(kind.table.max_refund)
            if excess > 0:
                line = Line((kind.noun, OVER_LIMIT), refunds[-1].line.pool)
                yield Charge(line, excess, refunds[-1].traits, "limit")

    def _charges(self, kind: Kind, traits: list[Trait]) -> Iterator[Charge]:
        if kind.table.group_cost and not (kind.table.cost or kind.table.costs or kind.creation):
            return
        traits = [trait for trait in traits if trait.name or kind.group(trait)]
        origins = {trait.key: trait.start for trait in traits}
        if kind.creation:
            created = creation_part({trait.key: trait for trait in traits}, self._created)
            if kind.creation.has_prices:
                yield from self._creation_charges(kind, kind.creation, list(created.values()))
            origins |= {key: trait.level for key, trait in created.items()}
        steps = [run for t in traits for run in self._steps(kind, self.numbers, t, origins[t.key])]
        for runs in _by_trait(_with_free(steps, self.numbers.value(kind.table.free))):
            trait, origin = runs[0].trait, origins[runs[0].trait.key]
            points = _adjusted(kind, trait, origin, runs)
            yield Charge(Line(trait.key, kind.table.pool), points, [trait], "ranks", origin, runs)

    def _creation_charges(self, kind: Kind, creation: Creation, traits: list[Trait]) -> Iterator[Charge]:
        """These go by the creation build alone, which what is bought later cannot make cheaper."""
        numbers, budget = self._at_creation, self._at_creation.value(creation.free_points)
        for group, (_, free) in allowances(kind, creation, numbers, traits).items():
            steps: list[Steps] = []
            for trait in (trait for trait in traits if not group or kind.group(trait) == group):
                top = _highest_free(creation, numbers, trait)
                lower = self._steps(kind, numbers, replace(trait, level=top), trait.start, at_creation=True)
                steps += (run._replace(trait=trait) for run in lower)
                higher = self._steps(kind, numbers, trait, top, at_creation=True)
                steps += (run._replace(may_be_free=False) for run in higher)
            for runs in _by_trait(_with_free(steps, free)):
                trait = runs[0].trait
                points = _adjusted(kind, trait, trait.start, runs)
                budget -= (waived := max(0, min(budget, points)))
                line = Line(trait.key, creation.pool or kind.table.pool)
                yield Charge(line, points - waived, [trait], "creation", trait.start, runs, waived)

    def _steps(
        self, kind: Kind, numbers: Evaluation, trait: Trait, origin: int, *, at_creation: bool = False
    ) -> list[Steps]:
        """The steps from `origin` to the trait's level. A step down has a negative price."""
        if origin == trait.level:
            return []
        sign, (low, high) = 1 if trait.level > origin else -1, sorted((origin, trait.level))
        formula, refunds = kind.step_price(kind.priced_as(trait)[0], at_creation)
        ranks = range((low if refunds else max(low, trait.start)) + 1, high + 1)[::sign]
        # A wild rank is an error anyway. Its steps past the nearest ones are priced alike.
        singly = MOST_STEPS if "rank" in words_in(formula) else 0
        rest = ranks[singly:]
        runs = [(rank, 1) for rank in ranks[:singly]] + [(rank, len(rest)) for rank in rest[:1]]
        return [Steps(trait, sign * self._step(kind, numbers, trait, r, at_creation), n) for r, n in runs]

    def _step(self, kind: Kind, numbers: Evaluation, trait: Trait, rank: int, at_creation: bool) -> Points:
        formulas = (kind.step_price(name, at_creation).formula for name in kind.priced_as(trait))
        return max(numbers.value(formula, Scope(trait, rank)) for formula in formulas)


def _by_themselves(
    book: Rulebook, kind: Kind, by_kind: Mapping[str, list[Trait]], only: str | None
) -> Iterator[Charge]:
    """Price traits whose price depends on nothing else. Most builds have the same few of these."""
    if kind.table.group_cost and kind.table.groups:
        members: dict[str, list[Trait]] = {group: [] for group in kind.table.groups}
        for trait in by_kind[kind.noun]:
            members.get(kind.group(trait), []).append(trait)
        for group in [only] if only else members:
            yield from _priced_alone(book, kind, tuple(members[group]), group)
    else:
        traits = (trait for each in kind.priced_with or [kind] for trait in by_kind.get(each.noun, ()))
        yield from _priced_alone(
            book, kind, tuple(traits if kind.table.group_cost else by_kind[kind.noun]), None
        )


@lru_cache(maxsize=5_000)
def _priced_alone(book: Rulebook, kind: Kind, traits: tuple[Trait, ...], group: str | None) -> list[Charge]:
    by_kind = {each.noun: [t for t in traits if t.kind == each.noun] for each in (kind, *kind.priced_with)}
    return list(Pricing(book, {})._of_kind(kind, by_kind, group))


def allowances(
    kind: Kind, creation: Creation, numbers: Evaluation, traits: list[Trait]
) -> dict[str, tuple[int, Points]]:
    """For each group, the ranks that could be free, and how many are. The most go to the one that uses most.

    If the groups share one allowance, there is one group, with a blank name.
    """
    figures = creation.free if isinstance(creation.free, list) else [creation.free or 0]
    used = dict.fromkeys(kind.table.groups if isinstance(creation.free, list) else [""], 0)
    for trait in traits:
        if (group := "" if "" in used else kind.group(trait)) in used:
            used[group] += max(0, _highest_free(creation, numbers, trait) - trait.start)
    order = sorted(used, key=lambda group: -used[group])
    free = dict(zip(order, sorted(map(numbers.value, figures), reverse=True), strict=True))
    return {group: (used[group], free[group]) for group in used}


def _highest_free(creation: Creation, numbers: Evaluation, trait: Trait) -> int:
    if creation.free_up_to is None:
        return trait.level
    return min(trait.level, max(trait.start, int(numbers.value(creation.free_up_to, about(trait)))))


def _adjusted(kind: Kind, trait: Trait, origin: int, steps: Iterable[Steps]) -> Points:
    """The price of some steps, after the trait's modifiers. What is paid once goes with its first step."""
    points, is_first = sum(run.price * run.times for run in steps), origin == trait.start
    if not trait.terms:
        return points
    if (stated := trait.term(STATED_PRICE)) is not None and not isinstance(stated, str):
        return max(0, stated) * is_first
    given = [(kind.modifiers[n], v) for n, v in trait.terms if n in kind.modifiers and not isinstance(v, str)]
    changed = points + sum(change.each * times for change, times in given) * (trait.level - origin)
    for change, _ in given:
        changed *= change.times
    changed += sum(change.flat * times for change, times in given) * is_first
    return exact(min(changed, 0) if points < 0 else max(changed, 0))


def _with_free(steps: list[Steps], free: Points) -> list[Steps]:
    """Make the dearest steps free, so that the order of a list never changes its total."""
    if free <= 0:
        return steps
    waived: Counter[int] = Counter()
    for index in sorted(range(len(steps)), key=lambda index: -steps[index].price):
        if free > 0 and steps[index].price > 0 and steps[index].may_be_free:
            waived[index] = min(int(free), steps[index].times)
            free -= waived[index]
    return [
        part
        for index, (trait, price, times, _) in enumerate(steps)
        for part in (Steps(trait, 0, waived[index]), Steps(trait, price, times - waived[index]))
        if part.times
    ]


def _by_trait(steps: list[Steps]) -> list[tuple[Steps, ...]]:
    by_key: dict[Key, list[Steps]] = {}
    for run in steps:
        by_key.setdefault(run.trait.key, []).append(run)
    return list(map(tuple, by_key.values()))
