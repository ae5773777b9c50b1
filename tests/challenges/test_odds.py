"""Exact odds against the dice library icepool, and seeded rolls against the exact odds."""

from collections import Counter
from itertools import product
from math import sqrt
from random import Random

import icepool
import pytest
from icepool import d, d6

from wikibot.challenges.dice import referees
from wikibot.challenges.dice.base import Request
from wikibot.config.games import games_from

REFEREES = {
    name: referees.REFEREES[name](referees.DICE_RULES[name].of(game)) for name, game in games_from([]).items()
}


def request(**options):
    return Request({name: value if value is True else str(value) for name, value in options.items()})


def assert_agrees(system, die, **options):
    outcomes = REFEREES[system].odds(request(**options)).outcomes
    expected = {outcome: die.probability(outcome) for outcome in die.outcomes()}
    assert {outcome: chance for outcome, chance in outcomes.items() if chance} == expected, options


def degree(margin):
    size = "spectacular " if abs(margin) >= 10 else "significant " if abs(margin) >= 5 else ""
    return size + ("success" if margin >= 0 else "failure")


def test_ffad_against_a_difficulty():
    for value, difficulty in product((1, 2, 5, 10, 14, 23, 40), (-3, 0, 1, 5, 10, 13, 20, 25, 60)):
        assert_agrees(
            "ffad", (d(value) - difficulty).map(degree), attribute=value - 10, difficulty=difficulty
        )


def test_ffad_opposed():
    for value, other in product((1, 2, 6, 10, 11, 17, 40), repeat=2):
        die = (d(value) - d(other)).map(lambda margin: degree(margin) if margin else "draw")
        assert_agrees("ffad", die, attribute=value - 10, against=other)


def test_ffad_odds_of_huge_values_are_counted_not_listed():
    outcomes = REFEREES["ffad"].odds(request(attribute=99_990, against=100_000)).outcomes
    assert outcomes["draw"] * 100_000 == 1 == sum(outcomes.values())


def test_d6():
    def die(ability, difficulty):
        def outcome(kept, extra):
            critical = {(1, 1): "critical success", (6, 6): "critical failure"}
            return critical.get((kept, extra), "success" if kept <= ability else "failure")

        if abs(difficulty) > 2:
            return icepool.Die(["success" if difficulty > 0 else "failure"])
        keep = d6.highest if difficulty < 0 else d6.lowest
        return icepool.map(outcome, keep(1 + abs(difficulty)), d6)

    for ability, difficulty in product(range(-1, 8), range(-4, 4)):
        asked = {"ability": ability, "difficulty": difficulty}
        assert_agrees("d6", die(ability, difficulty), **asked)
        assert_agrees("d6", die(ability - 2, difficulty), **asked, unskilled=True)
        assert_agrees("d6", die(ability + 1, difficulty + 1), **asked, mastered=True, vocation=True)


def test_d6_opposed():
    for ability, other in product(range(8), repeat=2):
        die = ((d6 + ability) - (d6 + other)).sign().map({1: "success", 0: "draw", -1: "failure"})
        assert_agrees("d6", die, ability=ability, against=other)


def test_lotfp():
    for skill in range(1, 7):
        succeeds = d6 + d6 < 12 if skill == 6 else d6 <= skill
        assert_agrees("lotfp", succeeds.if_else("success", "failure"), skill=skill)


@pytest.mark.parametrize(
    ("system", "options"),
    [
        ("ffad", {"attribute": 14, "difficulty": 12}),
        ("ffad", {"attribute": 4, "against": 17}),
        ("d6", {"ability": 6, "difficulty": -2}),
        ("d6", {"ability": 2, "difficulty": 1}),
        ("d6", {"ability": 0}),
        ("d6", {"ability": 3, "against": 4}),
        ("lotfp", {"skill": 2}),
        ("lotfp", {"skill": 6}),
    ],
)
def test_seeded_rolls_follow_the_exact_odds(system, options):
    referee, asked, dice, rolls = REFEREES[system], request(**options), Random(1), 4_000
    seen = Counter(referee.challenge(asked, dice).results[-1].outcome for _ in range(rolls))
    exact = referee.odds(asked).outcomes
    assert seen.keys() <= exact.keys()
    for outcome, chance in exact.items():
        assert abs(seen[outcome] - rolls * chance) <= 4 * sqrt(rolls * chance * (1 - chance)), outcome
