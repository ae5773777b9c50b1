"""D6's dice. Odds and rolls share one rule for what a throw means."""

from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random
from typing import NamedTuple

from wikibot.challenges.dice.rules import D6Challenges

OUTCOMES = ("critical success", "success", "failure", "critical failure")
OPPOSED_OUTCOMES = ("success", "draw", "failure")


class Throw(NamedTuple):
    """The dice of one test: those rolled, the one kept, and the extra one that may make it critical."""

    outcome: str
    dice: list[int]
    kept: int | None = None
    extra: int | None = None


def cut_off(rules: D6Challenges, difficulty: int) -> str | None:
    """The outcome of a test that is impossible or automatic. None for one that is rolled."""
    return "failure" if difficulty < rules.hardest else "success" if difficulty > rules.easiest else None


def _outcome(rules: D6Challenges, ability: int, kept: int, extra: int | None) -> str:
    if kept == extra == 1:
        return "critical success"
    if kept == extra == rules.sides:
        return "critical failure"
    return "success" if kept <= ability else "failure"


def chances(rules: D6Challenges, ability: int, difficulty: int) -> dict[str, Fraction]:
    result = dict.fromkeys(OUTCOMES, Fraction(0))
    if certain := cut_off(rules, difficulty):
        return result | {certain: Fraction(1)}
    sides, count = rules.sides, 1 + abs(difficulty)
    for kept, extra in product(range(1, sides + 1), repeat=2):
        # The faces that the other dice may show without being kept instead.
        faces = kept if difficulty < 0 else sides + 1 - kept
        ways = faces**count - (faces - 1) ** count
        result[_outcome(rules, ability, kept, extra)] += Fraction(ways, sides ** (count + 1))
    return result


def throw(rules: D6Challenges, ability: int, difficulty: int, dice: Random) -> Throw:
    if certain := cut_off(rules, difficulty):
        return Throw(certain, [])
    rolled = [dice.randint(1, rules.sides) for _ in range(1 + abs(difficulty))]
    kept = max(rolled) if difficulty < 0 else min(rolled)
    extra = dice.randint(1, rules.sides) if kept in (1, rules.sides) else None
    return Throw(_outcome(rules, ability, kept, extra), rolled, kept, extra)


def opposed_outcome(total: int, other: int) -> str:
    return "success" if total > other else "draw" if total == other else "failure"


def opposed_chances(rules: D6Challenges, ability: int, other: int) -> dict[str, Fraction]:
    throws = product(range(1, rules.sides + 1), repeat=2)
    ways = Counter(opposed_outcome(ability + own, other + theirs) for own, theirs in throws)
    return {outcome: Fraction(ways[outcome], rules.sides**2) for outcome in OPPOSED_OUTCOMES}
