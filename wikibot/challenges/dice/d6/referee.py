"""D6's tests, from the command line and in a scene on the wiki: how each becomes a roll."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import ClassVar, NamedTuple

from wikibot.challenges.dice.base import (
    ChallengeResult,
    CheckResult,
    Comparison,
    Contestant,
    Odds,
    Option,
    Referee,
    Request,
    Usage,
    any_success,
    arithmetic,
    as_number,
)
from wikibot.challenges.dice.d6 import rolls as d6
from wikibot.challenges.dice.d6.attempts import GOVERNED, Attempt, attempt_of, every_attempt, opposition
from wikibot.challenges.dice.moves import Meaning, Move, Opposition, SceneReferee, refuse_number
from wikibot.challenges.dice.rules import D6Rules
from wikibot.errors import WikibotError
from wikibot.games.model import each
from wikibot.words import listed, nearest, number, quoted, signed

_OPTIONS = (
    Option("ability", "N|NAME", "The ability's score; or, with a sheet, its name."),
    Option("skill", "NAME", "With a sheet: the skill or spell. It settles the three flags below."),
    Option("unskilled", "", "A needed skill is lacking.", "flag"),
    Option("mastered", "", "It is the mastered skill.", "flag"),
    Option("vocation", "", "It is a skill of the vocation.", "flag"),
    Option("difficulty", "N", "From -2 (hard) to +2 (easy). Default: 0."),
    Option("against", "N|NAME", "The opponent's score; or, with their sheet, an ability or a skill."),
)


class _Test(NamedTuple):
    """A roll under an ability, with every modifier counted."""

    ability: int
    difficulty: int
    working: list[str]


class D6Referee(Referee[D6Rules]):
    """Settles D6's tests, in which a die is rolled at or under an ability."""

    has_opponents = True
    title = "D6"
    odds_usage = Usage(
        "The chance of each outcome. With a sheet: also each ability and skill at each difficulty.",
        _OPTIONS,
        ("--ability 3 --difficulty -1 --mastered", "--ability 3 --against 4", "--sheet wren.wiki"),
    )
    challenge_usage = Usage(
        "Roll a test, or an opposed test.",
        _OPTIONS,
        (
            "--ability 3 --difficulty -1",
            "--sheet Wren --skill Climbing --reveal",
            "--sheet Wren --skill Sneaking --against-sheet Tam --against Mind",
        ),
    )

    def odds(self, request: Request) -> Odds:
        tables = [self._every_attempt(request.actor)] if request.actor else []
        if tables and not request.given and not request.opponent:
            return Odds(comparisons=tables)
        own, other = self._sides(request)
        rules, notes = self.rules.challenges, list(self._notes(request, own, other))
        if other and rules.opposed == "both-roll":
            outcomes = d6.opposed_chances(rules, own.total(rules), other.total(rules))
            return Odds([f"Ability {self._sum(own)}. Each side adds a die."], outcomes, tables, notes)
        test = self._test(own, request.number("difficulty") or 0, other)
        return Odds(test.working, d6.chances(rules, test.ability, test.difficulty), tables, notes)

    def challenge(self, request: Request, dice: Random) -> ChallengeResult:
        own, other = self._sides(request)
        if other and self.rules.challenges.opposed == "both-roll":
            result = self._both_roll(own, other, dice)
        else:
            result = self._roll_under(self._test(own, request.number("difficulty") or 0, other), dice)
        return ChallengeResult([result], notes=list(self._notes(request, own, other)))

    def _roll_under(self, test: _Test, dice: Random) -> CheckResult:
        throw = d6.throw(self.rules.challenges, test.ability, test.difficulty, dice)
        kept = f", and kept {throw.kept}" if len(throw.dice) > 1 else ""
        extra = f"; then {throw.extra}" if throw.extra else ""
        rolled = [f"Rolled {listed(map(str, throw.dice))}{kept}{extra}."] if throw.dice else []
        secrets = {"value": test.ability, "difficulty": test.difficulty, "roll": throw.kept}
        return CheckResult(
            throw.outcome, {**secrets, "dice": throw.dice, "extra_roll": throw.extra}, test.working + rolled
        )

    def _both_roll(self, own: Attempt, other: Attempt, dice: Random) -> CheckResult:
        rules = self.rules.challenges
        value, their_value = own.total(rules), other.total(rules)
        roll, their_roll = dice.randint(1, rules.sides), dice.randint(1, rules.sides)
        working = [
            f"Ability {self._sum(own)}; rolled {roll}, for {number(value + roll)}.",
            f"Opponent {self._sum(other)}; rolled {their_roll}, for {number(their_value + their_roll)}.",
        ]
        secrets = {"value": value, "roll": roll, "opponent_value": their_value, "opponent_roll": their_roll}
        return CheckResult(d6.opposed_outcome(value + roll, their_value + their_roll), secrets, working)

    def _sides(self, request: Request) -> tuple[Attempt, Attempt | None]:
        request.refuse_together("unskilled", "mastered")
        request.refuse_together("skill", "unskilled", "mastered", "vocation")
        if "skill" in request and not request.actor:
            raise WikibotError(
                "--skill needs --sheet. Without one, use --unskilled, --mastered or --vocation."
            )
        if "ability" not in request and "skill" not in request:
            raise WikibotError("Which ability? Give --ability; or --skill, with a sheet.")
        own = attempt_of(request.actor, request.text("ability"), request.text("skill"))
        if "skill" not in request:
            own = replace(
                own,
                unskilled="unskilled" in request,
                mastered="mastered" in request,
                vocation="vocation" in request,
            )
        if "against" not in request:
            if request.opponent:
                raise WikibotError(f"What does {request.opponent.name} use? Name it with --against.")
            return own, None
        if self.rules.challenges.opposed == "both-roll":
            request.refuse_together("against", "difficulty")
        return own, opposition(request.opponent, request.text("against"))

    def _test(self, own: Attempt, difficulty: int, other: Attempt | None = None) -> _Test:
        rules = self.rules.challenges
        ability, steps = own.total(rules), [(difficulty, "")]
        working = f"Ability {self._sum(own)}"
        if own.vocation:
            steps.append((rules.vocation_steps, "vocation"))
        if other:
            steps.append((rules.even_opposition - other.total(rules), "opposition"))
        if (
            rules.out_of_range == "difficulty"
            and (held := min(max(ability, self.rules.abilities.minimum), self.rules.abilities.maximum))
            != ability
        ):
            steps.append((ability - held, "ability out of range"))
            ability, working = held, f"{working}, rolled as {held}"
        difficulty = sum(step for step, _ in steps)
        how = f" = {arithmetic(steps)}" if len(steps) > 1 else ""
        certain = {"success": ": automatic", "failure": ": impossible", None: ""}[
            d6.cut_off(rules, difficulty)
        ]
        return _Test(ability, difficulty, [f"{working}.", f"Difficulty {signed(difficulty)}{how}{certain}."])

    def _sum(self, attempt: Attempt) -> str:
        parts = attempt.parts(self.rules.challenges)
        total = number(attempt.total(self.rules.challenges))
        return f"{total} = {arithmetic(parts)}" if len(parts) > 1 else total

    def _notes(self, request: Request, own: Attempt, other: Attempt | None) -> Iterator[str]:
        for character, attempt in ((request.actor, own), (request.opponent, other)):
            if character and attempt and attempt.unskilled and attempt.skill:
                yield f"{character.name} does not know the skill {attempt.skill}."
        if other and (own.vocation or other.vocation) and self.rules.challenges.opposed == "both-roll":
            yield "A vocation does not help when both sides roll: such a test has no difficulty."

    def _every_attempt(self, character: Contestant) -> Comparison:
        rules = self.rules.challenges
        rows = {
            label: {
                signed(difficulty): any_success(d6.chances(rules, *self._test(attempt, difficulty)[:2]))
                for difficulty in range(rules.hardest, rules.easiest + 1)
            }
            for label, attempt in every_attempt(character).items()
        }
        return Comparison("chances", "Chance of success, from hard to easy", rows)


class D6Scene(SceneReferee[D6Rules]):
    """D6's moves: a test of an ability or a skill."""

    fields = ("ability", "skill", "difficulty")
    usual_fields = (*fields, "opponent")
    from_sheet: ClassVar = {"ability": ("ability",), "skill": GOVERNED}

    def choices(self) -> Mapping[str, Sequence[str]]:
        rules = self.rules.challenges
        return {"difficulty": [signed(step) for step in range(rules.hardest, rules.easiest + 1)]}

    def meaning(self, move: Move) -> Meaning:
        attempt = attempt_of(move.character, move.fields.get("ability", ""), move.fields.get("skill", ""))
        # One skill that a character lacks is as good as another.
        skill = "untrained" if attempt.unskilled else attempt.skill
        difficulty = as_number(move.fields.get("difficulty", "0"))
        return Meaning(f"{attempt.ability} {skill}", difficulty, skill or attempt.ability)

    def check(self, move: Move, is_opposed: bool) -> None:
        ability, skill = move.fields.get("ability", ""), move.fields.get("skill", "")
        if not ability and not skill:
            raise WikibotError(f"What does {move.character.name} use? Fill in “ability” or “skill”.")
        refuse_number("ability", ability)
        held = (trait.name for trait in each(move.character.build, *GOVERNED))
        if attempt_of(move.character, ability, skill).unskilled and (meant := nearest(skill, held, 0.75)):
            raise WikibotError(
                f"Did you mean {meant}? For a skill that is not on the sheet, write skill=untrained."
            )
        if difficulty := move.fields.get("difficulty"):
            if is_opposed:
                raise WikibotError("Give a difficulty or an opponent, not both.")
            if as_number(difficulty) is None:
                raise WikibotError(f"A difficulty is a number, like −1 for hard, not {quoted(difficulty)}.")

    def roll(self, move: Move, against: Opposition, dice: Random) -> str:
        if against is None:
            request = Request(move.fields, move.character)
        elif isinstance(against, int):
            request = Request({**move.fields, "against": str(against)}, move.character)
        else:
            ability, skill = against.fields.get("ability", ""), against.fields.get("skill", "")
            uses = f"{skill} ({ability})" if skill else ability
            request = Request({**move.fields, "against": uses}, move.character, against.character)
        return D6Referee(self.rules).challenge(request, dice).results[0].outcome
