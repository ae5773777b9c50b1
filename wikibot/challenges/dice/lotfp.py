"""LotFP's skill rolls."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from random import Random

from wikibot.challenges.dice.base import (
    ChallengeResult,
    CheckResult,
    Comparison,
    Odds,
    Option,
    Referee,
    Request,
    Usage,
    as_number,
    named,
)
from wikibot.challenges.dice.moves import Meaning, Move, Opposition, SceneReferee, refuse_number
from wikibot.challenges.dice.rules import LotFPRules
from wikibot.errors import WikibotError
from wikibot.games.core.evaluation import Evaluation
from wikibot.games.model import Build, level_of
from wikibot.words import fold, number, quoted

_SKILL = Option("skill", "N|NAME", "The skill's value; or, with a sheet, its name.")


class LotFPReferee(Referee[LotFPRules]):
    """Rolls one die at or under a skill. At the highest value, only two top rolls in a row fail."""

    title = "LotFP"
    odds_usage = Usage(
        "A skill's chance. With a sheet: every skill's, and what one more point would change.",
        (_SKILL,),
        ("--skill 6", "--sheet wren.wiki"),
    )
    challenge_usage = Usage("Roll a skill.", (_SKILL,), ("--skill 3", "--sheet Wren --skill Climb --reveal"))

    def odds(self, request: Request) -> Odds:
        tables = [self._every_skill(request.actor.build)] if request.actor else []
        if tables and "skill" not in request:
            return Odds(comparisons=tables)
        name, value = self._skill(request)
        chance = self._chance(value)
        return Odds([self._working(name, value)], {"success": chance, "failure": 1 - chance}, tables)

    def challenge(self, request: Request, dice: Random) -> ChallengeResult:
        name, value = self._skill(request)
        sides = self.rules.challenges.sides
        roll = dice.randint(1, sides)
        extra = dice.randint(1, sides) if roll == sides <= value else None
        outcome = "success" if roll <= value and extra != sides else "failure"
        working = [self._working(name, value), f"Rolled {roll}" + (f", then {extra}." if extra else ".")]
        return ChallengeResult(
            [CheckResult(outcome, {"value": value, "roll": roll, "extra_roll": extra}, working)]
        )

    @property
    def _highest(self) -> int:
        most = self.rules.skill_kind.table.maximum
        return most if isinstance(most, int) else self.rules.challenges.sides

    def _chance(self, value: int) -> Fraction:
        sides = self.rules.challenges.sides
        return 1 - Fraction(1, sides**2) if value >= sides else Fraction(max(0, value), sides)

    def _working(self, name: str, value: int) -> str:
        return f"{name} is {number(value)} in {self.rules.challenges.sides}."

    def _skill(self, request: Request) -> tuple[str, int]:
        text, highest = request.text("skill"), self._highest
        if not text:
            raise WikibotError("Which skill? Give --skill with its value, or with its name and --sheet.")
        if (value := as_number(text)) is not None:
            if not 0 <= value <= highest:
                raise WikibotError(f"--skill is {number(value)}, but a skill is 0 to {highest}.")
            return "The skill", value
        if not request.actor:
            raise WikibotError(f"--skill {quoted(text)} is not a whole number. A skill's name needs --sheet.")
        name = named(text, self.rules.skill_kind.names, "a skill")
        return name, level_of(request.actor.build, ("skill", fold(name)))

    def _every_skill(self, build: Build) -> Comparison:
        rows, can_raise = (
            {},
            not Evaluation(self.rules.game.book, build).unmet(self.rules.skill_kind.table.needs),
        )
        for name in sorted(self.rules.skill_kind.names):
            value = level_of(build, ("skill", fold(name)))
            row = rows[name] = {"Now": self._chance(value)}
            if can_raise:
                row["One more point"] = self._chance(min(value + 1, self._highest))
        return Comparison("chances", "Chance of success", rows)


class LotFPScene(SceneReferee[LotFPRules]):
    """LotFP's moves: a skill roll, which nobody opposes."""

    fields = usual_fields = ("skill",)
    has_opponents = False

    def choices(self) -> Mapping[str, Sequence[str]]:
        return {"skill": self.rules.skill_kind.names}

    def meaning(self, move: Move) -> Meaning:
        skill = named(move.fields.get("skill", ""), self.rules.skill_kind.names, "a skill")
        return Meaning(skill, None, skill)

    def check(self, move: Move, is_opposed: bool) -> None:
        if "skill" not in move.fields:
            raise WikibotError(f"Which skill does {move.character.name} use? Fill in “skill”.")
        refuse_number("skill", move.fields["skill"])
        named(move.fields["skill"], self.rules.skill_kind.names, "a skill")

    def roll(self, move: Move, against: Opposition, dice: Random) -> str:
        request = Request(move.fields, move.character)
        return LotFPReferee(self.rules).challenge(request, dice).results[0].outcome
