"""Margins, their degrees, and the exact chance of each."""

from collections.abc import Callable
from fractions import Fraction

from wikibot.challenges.dice.rules import FFaDChallenges

DRAW = "draw"
_WORST = "spectacular failure"


def _least_margins(rules: FFaDChallenges, opposed: bool) -> dict[str, int]:
    """The least margin for each degree but the worst, best first."""
    tie = rules.tie if opposed else "actor"
    return {
        "spectacular success": rules.spectacular_margin,
        "significant success": rules.significant_margin,
        "success": 0 if tie == "actor" else 1,
        **({DRAW: 0} if tie == "draw" else {}),
        "failure": 1 - rules.significant_margin,
        "significant failure": 1 - rules.spectacular_margin,
    }


def degree(rules: FFaDChallenges, margin: int, *, opposed: bool) -> str:
    return next((name for name, least in _least_margins(rules, opposed).items() if margin >= least), _WORST)


def against_difficulty(rules: FFaDChallenges, value: int, difficulty: int) -> dict[str, Fraction]:
    def reaching(margin: int) -> Fraction:
        return Fraction(min(max(value - difficulty - margin + 1, 0), value), value)

    return _chances(_least_margins(rules, opposed=False), reaching)


def against_opponent(rules: FFaDChallenges, value: int, other: int) -> dict[str, Fraction]:
    def beaten(margin: int) -> int:
        """Pairs of rolls with at least this margin, were there no top to the opponent's roll."""
        return _triangle(value - margin) - _triangle(-margin)

    # Counted by formula, because attributes have no ceiling.
    def reaching(margin: int) -> Fraction:
        return Fraction(beaten(margin) - beaten(margin + other), value * other)

    return _chances(_least_margins(rules, opposed=True), reaching)


def _triangle(n: int) -> int:
    return n * (n + 1) // 2 if n > 0 else 0


def _chances(least_margins: dict[str, int], reaching: Callable[[int], Fraction]) -> dict[str, Fraction]:
    chances, better = {}, Fraction(0)
    for name, least in least_margins.items():
        chances[name] = reaching(least) - better
        better += chances[name]
    return chances | {_WORST: 1 - better}
