"""Plays out a conflict: one check for each kind of contest, and then the fatigue."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random

from wikibot.challenges.dice.base import ChallengeResult, CheckResult, Losses, is_success
from wikibot.challenges.dice.ffad.degrees import DRAW, degree
from wikibot.challenges.dice.ffad.notation import Contest, Difficulty
from wikibot.challenges.dice.ffad.sides import FORTUNE, Action, Side
from wikibot.errors import WikibotError
from wikibot.words import fold, listed, number, quoted


class Conflict:
    """A series of checks between two sides, and the fatigue that they leave."""

    def __init__(self, actor: Side, opponent: Side, tenacity: Mapping[Side, Sequence[str]]) -> None:
        """`tenacity` names the attribute that a side gives up for each lost roll. The last one repeats."""
        self._rules, self._actor, self._opponent, self._tenacity = actor.rules, actor, opponent, tenacity
        self._sides = (actor, opponent)
        self._before = {side: Counter(side.lost) for side in self._sides}
        self._used: dict[Side, list[str]] = {side: [] for side in self._sides}
        self._results: dict[str, CheckResult] = {}
        self._losers: dict[str, Side] = {}
        self._notes: list[str] = []

    def play(self, contests: Sequence[Contest], dice: Random) -> ChallengeResult:
        _refuse_unknown_kinds(contests)
        for side in self._sides:
            if side.is_helpless:
                limit = number(self._rules.fortune.minimum)
                raise WikibotError(
                    f"{side.name} is helpless, with Fortune below {limit}. There is nothing to roll."
                )
        results: list[CheckResult] = []
        for contest in contests:
            if helpless := [side.name for side in self._sides if side.is_helpless]:
                self._notes.append(
                    f"{helpless[0]} is helpless, so the conflict ends before {quoted(contest.kind)}."
                )
                break
            results.append(self._check(contest, dice))
        self._tire(self._losers.get(fold(results[-1].kind)))
        losses = [
            Losses(side.name, dict(lost), side.is_helpless)
            for side in self._sides
            if (lost := side.lost - self._before[side])
        ]
        return ChallengeResult(results, losses, [*self._notes, *self._docks(losses)])

    def _check(self, contest: Contest, dice: Random) -> CheckResult:
        kind, action, against = fold(contest.kind), contest.action, contest.against
        if kind in self._results or not action or not against:
            result = replace(self._results[kind], kept=True)
        else:
            result = self._results[kind] = replace(self._roll(action, against, dice), kind=contest.kind)
            if isinstance(against, Action) and result.outcome != DRAW:
                self._losers[kind] = self._opponent if is_success(result.outcome) else self._actor
        for side, done in zip(self._sides, (action, against), strict=True):
            if isinstance(done, Action):
                for name, points in done.cost.items():
                    side.tire(name, points)
                if isinstance(against, Action):
                    self._used[side].append(done.attribute)
        return result

    def _roll(self, action: Action, against: Action | Difficulty, dice: Random) -> CheckResult:
        value = self._actor.value(action)
        roll = dice.randint(1, value)
        secrets, working = {"value": value, "roll": roll}, [f"{self._actor.working(action)}; rolled {roll}."]
        if isinstance(against, Difficulty):
            margin = roll - against.number
            secrets["difficulty"] = against.number
            working.append(f"Margin {number(margin)} against {against.label}.")
        else:
            other = self._opponent.value(against)
            their_roll = dice.randint(1, other)
            margin = roll - their_roll
            secrets |= {"opponent_value": other, "opponent_roll": their_roll}
            working += [
                f"{self._opponent.working(against)}; rolled {their_roll}.",
                f"Margin {number(margin)}.",
            ]
        outcome = degree(self._rules.challenges, margin, opposed=isinstance(against, Action))
        return CheckResult(outcome, {**secrets, "margin": margin}, working)

    def _tire(self, final_loser: Side | None) -> None:
        """Charge each side for the attributes that it used, and for the rolls that it lost."""
        fatigue = self._rules.fatigue
        for side in self._sides:
            for attribute in dict.fromkeys(self._used[side]):
                side.tire(attribute, fatigue.per_attribute_used)
            if fatigue.paid_by == "final-loser" and side is not final_loser:
                continue
            chosen = self._tenacity[side]
            lost = list(self._losers.values()).count(side)
            for index in range(lost):
                higher = max(self._rules.attributes.groups[fatigue.group], key=side.rank)
                side.tire(chosen[min(index, len(chosen) - 1)] if chosen else higher, fatigue.per_roll_lost)
            if lost and not chosen:
                self._notes.append(f"{side.name} named no {fatigue.group} attribute, so the higher is taken.")

    def _docks(self, losses: Sequence[Losses]) -> Iterator[str]:
        """Where fatigue lasts, say what staff must record."""
        for side in () if self._rules.fatigue.temporary else losses:
            entry = f"{{{{BP entry|type=grant|bp=-{side.lost.get(FORTUNE)}|note=Fatigue}}}}"
            steps = [f"add {entry}"] if FORTUNE in side.lost else []
            if side.lost.keys() - {FORTUNE}:
                steps.append("lower the attributes, approve again and dock any BP that this gives back")
            yield f"Fatigue lasts on this wiki. For {side.name}, staff {listed(steps)}."


def _refuse_unknown_kinds(contests: Sequence[Contest]) -> None:
    kinds = set()
    for contest in contests:
        if not contest.action and fold(contest.kind) not in kinds:
            raise WikibotError(
                f"No earlier check is of the kind {quoted(contest.kind)}."
                " A new one is written like “swords: Prowess + Combat vs Strength + Combat”."
            )
        kinds.add(fold(contest.kind))
