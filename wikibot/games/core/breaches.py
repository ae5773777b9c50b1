"""Finds the limits that a build breaks."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from wikibot.games.core.evaluation import Evaluation, about
from wikibot.games.core.formulas import Scope, compiled, shortfall
from wikibot.games.core.holdings import Line, TotalUnknown
from wikibot.games.core.kinds import Kind
from wikibot.games.core.pricing import OVER_LIMIT, allowances
from wikibot.games.definition import Creation, Sentences
from wikibot.games.model import Trait, Value
from wikibot.model.findings import Check, Place
from wikibot.wikitext.numbers import Points
from wikibot.words import squashed


class Limit(NamedTuple):
    """A formula that must be true: of the whole build, or of each trait or group of one kind."""

    check: Check
    formula: str
    message: Sentences
    fix: Sentences
    help: str = ""
    """The sentence that tells players of it."""
    kind: Kind | None = None
    of_each: Literal["", "trait", "taken", "group"] = ""
    """With "taken", it is only about items that the character holds, and ranks above their start."""
    at_creation: bool = False
    pool: str = ""
    alias: str = ""
    """A name, besides its check's code, by which a game's own check can replace it."""
    subject: "Callable[[Breach], str] | None" = None
    """What tells one of its findings from another. By default that is the trait."""
    place: "Callable[[Breach], Place | None] | None" = None
    """Where its finding points. By default that is the trait, or else the last of the kind."""
    extent: str = ""
    """A formula for how far past it a build is. By default that is the gap between its two sides."""

    @property
    def on(self) -> str:
        """The key of the kind or pool that it is about, if any."""
        return self.kind.key if self.kind else self.pool


class Breach(NamedTuple):
    """A limit that a build breaks, and by how much."""

    limit: Limit
    numbers: Evaluation
    scope: Scope
    excess: Points

    @property
    def kind(self) -> Kind:
        assert self.limit.kind
        return self.limit.kind

    @property
    def trait(self) -> Trait:
        assert self.scope.trait
        return self.scope.trait

    @property
    def taken(self) -> list[Trait]:
        """What the character has of the kind, or of the group."""
        return self.numbers.taken(self.kind, self.scope.group)


def breaches(limits: list[Limit], numbers: Evaluation) -> Iterator[Breach]:
    scopes: dict[tuple[Kind | None, str], list[Scope]] = {}
    for limit in limits:
        if limit.of_each in ("trait", "taken") and limit.kind and not numbers.by_kind.get(limit.kind.noun):
            continue
        if (key := (limit.kind, limit.of_each)) not in scopes:
            scopes[key] = _scopes(limit, numbers)
        holds = compiled(limit.formula)
        for scope in scopes[key]:
            try:
                if not holds(numbers, scope):
                    yield Breach(limit, numbers, scope, shortfall(limit.formula, numbers, scope))
            except TotalUnknown:
                continue


def _scopes(limit: Limit, numbers: Evaluation) -> list[Scope]:
    if not (kind := limit.kind) or not limit.of_each:
        return [Scope(functions=FUNCTIONS)]
    if limit.of_each == "group":
        is_split = kind.creation and isinstance(kind.creation.free, list)
        return [Scope(None, 0, group, FUNCTIONS) for group in (kind.table.groups if is_split else [""])]
    traits = numbers.taken(kind) if limit.of_each == "taken" else numbers.traits(kind)
    return [Scope(trait, trait.level, "", FUNCTIONS) for trait in traits]


def unmet(numbers: Evaluation, trait: Trait) -> list[str]:
    """The items of what a trait needs, and of what its whole kind does, that the build does not meet."""
    kind = numbers.book.by_noun[trait.kind]
    own = kind.requires.get(squashed(trait.name), [])
    return numbers.unmet(kind.table.needs, trait) + numbers.unmet(own, trait)


def lawful_rank(numbers: Evaluation, trait: Trait, *, highest: bool) -> int:
    """The lowest or the highest rank that a trait may have. With no maximum, that is the one that it has."""
    bound = numbers.book.by_noun[trait.kind].bounds(trait.name)[highest]
    if bound is None:
        return trait.level if highest else trait.start
    return int(numbers.value(bound, about(trait)))


def spread_limits(numbers: Evaluation, kind: Kind) -> list[tuple[Trait, int]]:
    """Each trait that was raised at creation, highest first, with the rank that the spread leaves it."""
    spread = sorted(kind.table.creation.spread if kind.table.creation else (), reverse=True)
    raised = sorted(numbers.taken(kind), key=lambda trait: -trait.level)
    return [(trait, (spread[place:] or [trait.start])[0]) for place, trait in enumerate(raised)]


class PoolBalance(NamedTuple):
    """How one pool stands for one build."""

    is_had: bool
    """Whether the character has what the pool needs. If not, the pool is empty."""
    size: Points
    minimum: int
    paid: dict[Line, Points]

    @property
    def left(self) -> Points:
        return self.size - sum(self.paid.values())


def pool_balance(numbers: Evaluation, name: str) -> PoolBalance:
    book, pool = numbers.book, numbers.book.definition.pools[name]
    paid = {line: points for line, points in numbers.paid.items() if line.pool == name and points}
    if not numbers.unmet(pool.needs):
        return PoolBalance(True, numbers.value(pool.size), pool.minimum, paid)
    # The traits of a kind that the character may not take are errors already.
    lawful = {t.key for k in book.kinds for t in numbers.traits(k) if not numbers.unmet(k.table.needs, t)}
    return PoolBalance(False, 0, 0, {line: points for line, points in paid.items() if line.key in lawful})


def _room(numbers: Evaluation, scope: Scope, name: str) -> Points:
    balance = pool_balance(numbers, name)
    return balance.left - balance.minimum


def _withheld(numbers: Evaluation, scope: Scope, key: str) -> Points:
    over = numbers.book.kind(key).noun, OVER_LIMIT
    return sum(points for line, points in numbers.paid.items() if line.key == over)


def _past_free(numbers: Evaluation, scope: Scope, key: str) -> Points:
    kind = numbers.book.kind(key)
    used, free = allowances(kind, kind.table.creation or Creation(), numbers, numbers.taken(kind))[
        scope.group
    ]
    return used - free


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "lacking": lambda numbers, scope: (
        scope.rank > scope.trait.start
        and bool(unmet(numbers, scope.trait)) * (scope.rank - scope.trait.start)
    ),
    "minimum": lambda numbers, scope: lawful_rank(numbers, scope.trait, highest=False),
    "maximum": lambda numbers, scope: lawful_rank(numbers, scope.trait, highest=True),
    "room": _room,
    "withheld": _withheld,
    "past_free": _past_free,
    "past_spread": lambda numbers, scope, key: sum(
        max(0, trait.level - most) for trait, most in spread_limits(numbers, numbers.book.kind(key))
    ),
}
"""The functions that only a limit may call."""
