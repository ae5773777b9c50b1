"""Lowers a game's limits to rules, each a formula that is true of a lawful build, and finds those broken."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from wikibot.games.core.evaluation import Evaluation, about
from wikibot.games.core.formulas import Scope, compiled, shortfall
from wikibot.games.core.holdings import Line, TotalUnknown
from wikibot.games.core.kinds import Kind
from wikibot.games.core.pricing import OVER_LIMIT, allowances
from wikibot.games.core.rulebook import Rulebook
from wikibot.games.definition import Creation, RankPrice
from wikibot.games.model import Trait, Value
from wikibot.wikitext.numbers import Points
from wikibot.words import squashed


class Rule(NamedTuple):
    """A formula that must be true: of the whole build, or of each trait or group of one kind."""

    name: str
    """The key of the game file that it comes from, or the code of the game's own check."""
    formula: str
    kind: Kind | None = None
    of_each: Literal["", "trait", "taken", "group"] = ""
    at_creation: bool = False
    about: str = ""
    """The pool or the field that it concerns."""


class Breach(NamedTuple):
    """A rule that a build breaks, and by how much."""

    rule: Rule
    numbers: Evaluation
    scope: Scope
    extent: Points


def rules_of(book: Rulebook) -> Iterator[Rule]:
    game = book.definition
    for kind in book.kinds:
        yield from _rules_of_kind(kind)
        if kind.table.creation:
            yield from _creation_rules(kind, kind.table.creation)
    for name in game.pools:
        yield Rule("pool", f"room({name!a}) >= 0", about=name)
    for code, own in game.checks.items():
        for on in own.targets or [""] if own.rule else ():
            kind_on = book.kind(on) if on else None
            yield Rule(code, own.rule or "", kind_on, "taken" if on else "", own.at_creation, "own")
    if game.earning:
        yield Rule("overdraft", f"left() >= -({game.earning.overdraft})")


def _rules_of_kind(kind: Kind) -> Iterator[Rule]:
    table, key = kind.table, ascii(kind.key)
    # A rank that the character may not have at all is not also out of range.
    excused = " * (not lacking())" if table.needs or table.requires else ""
    if excused:
        yield Rule("needs", "lacking() <= 0", kind, "taken")
    if kind.ranked:
        low, high = kind.bounds("")
        is_alike = not any(isinstance(price, RankPrice) and price.table for price in table.costs.values())
        lowest = (
            f"({'start' if low is None else low})" if is_alike and not isinstance(low, str) else "minimum()"
        )
        yield Rule("minimum", f"({lowest} - rank){excused} <= 0", kind, "trait")
        if high is not None or not is_alike:
            highest = f"({high})" if is_alike and isinstance(high, int) else "maximum()"
            yield Rule("maximum", f"(rank - {highest}){excused} <= 0", kind, "trait")
    for field, target in kind.refers_to.items():
        yield Rule("fields", f"holds({target!a}, field({field!a}))", kind, "taken", about=field)
    if table.max_count is not None:
        yield Rule("max_count", f"count({key}) <= ({table.max_count})", kind)
    if table.min_count is not None:
        yield Rule("min_count", f"count({key}) >= ({table.min_count})", kind)
    if table.max_each is not None:
        yield Rule("max_each", f"count({key}, name) <= ({table.max_each})", kind, "taken")
    if table.pyramid:
        here, below = (f"(count({key}, rank - {n}) - count({key}, rank - {n} + 1))" for n in (0, 1))
        yield Rule("pyramid", f"{here} * (rank > {kind.start + 1}) <= {below}", kind, "taken")
    if table.max_refund is not None:
        yield Rule("max_refund", f"withheld({key}) <= 0", kind)


def _creation_rules(kind: Kind, creation: Creation) -> Iterator[Rule]:
    for highest in (creation.maximum, None if creation.has_prices else creation.free_up_to):
        if highest is not None:
            yield Rule("creation.maximum", f"rank <= max(start, {highest})", kind, "taken", True)
    if creation.spread:
        yield Rule("creation.spread", f"past_spread({kind.key!a}) <= 0", kind, "", True)
    if creation.free is not None and not creation.has_prices:
        yield Rule("creation.free", f"past_free({kind.key!a}) <= 0", kind, "group", True)


def breaches(rules: list[Rule], numbers: Evaluation) -> Iterator[Breach]:
    scopes: dict[tuple[Kind | None, str], list[Scope]] = {}
    for rule in rules:
        if rule.of_each in ("trait", "taken") and rule.kind and not numbers.by_kind.get(rule.kind.noun):
            continue
        if (key := (rule.kind, rule.of_each)) not in scopes:
            scopes[key] = _scopes(rule, numbers)
        holds = compiled(rule.formula)
        for scope in scopes[key]:
            try:
                if not holds(numbers, scope):
                    yield Breach(rule, numbers, scope, shortfall(rule.formula, numbers, scope))
            except TotalUnknown:
                continue


def _scopes(rule: Rule, numbers: Evaluation) -> list[Scope]:
    if not (kind := rule.kind) or not rule.of_each:
        return [Scope(functions=_FUNCTIONS)]
    if rule.of_each == "group":
        is_split = kind.creation and isinstance(kind.creation.free, list)
        return [Scope(None, 0, group, _FUNCTIONS) for group in (kind.table.groups if is_split else [""])]
    traits = numbers.taken(kind) if rule.of_each == "taken" else numbers.traits(kind)
    return [Scope(trait, trait.level, "", _FUNCTIONS) for trait in traits]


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


_FUNCTIONS: dict[str, Callable[..., Value]] = {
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
"""The functions that only these rules call."""
