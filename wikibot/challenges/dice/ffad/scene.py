"""FFaD's rolls and fatigue in a scene on the wiki."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import ClassVar

from wikibot.challenges.dice.base import Contestant, named
from wikibot.challenges.dice.ffad import notation
from wikibot.challenges.dice.ffad.conflict import Conflict
from wikibot.challenges.dice.ffad.sides import POWERS, SPECIALTY, Action, Side
from wikibot.challenges.dice.moves import Meaning, Move, Opposition, PastMove, SceneReferee
from wikibot.challenges.dice.rules import FFaDRules
from wikibot.errors import WikibotError
from wikibot.words import fold, number


class FFaDScene(SceneReferee[FFaDRules]):
    """FFaD's moves. Fatigue is worked out afresh from a character's earlier moves before each roll."""

    fields = ("attribute", "skill", "specialty", "power", "cost", "tenacity", "difficulty")
    usual_fields = ("attribute", "skill", "difficulty", "opponent")
    from_sheet: ClassVar = {"specialty": (SPECIALTY,), "power": POWERS}

    def choices(self) -> Mapping[str, Sequence[str]]:
        return {
            "attribute": self.rules.attributes.names,
            "skill": self.rules.skill_kind.names,
            "tenacity": self.rules.attributes.groups[self.rules.fatigue.group],
            "difficulty": list(self.rules.challenges.difficulties),
        }

    def meaning(self, move: Move) -> Meaning:
        action = self._action(Side(self.rules, move.character, "", None), move.fields)
        written = move.fields.get("difficulty")
        difficulty = notation.read_difficulty(written, self.rules).number if written else None
        return Meaning(action.label, difficulty, action.skill or action.attribute)

    def check(self, move: Move, is_opposed: bool) -> None:
        side, fields = self._tired(move.character, move.earlier), move.fields
        self._action(side, fields)
        if "tenacity" in fields:
            self._tenacity(fields["tenacity"])
        if side.is_helpless:
            raise WikibotError(f"{side.name} is helpless, and rolls no more until the conflict is closed.")
        if is_opposed == ("difficulty" in fields):
            raise WikibotError(f"Give a difficulty or an opponent{', not both' if is_opposed else ''}.")
        if not is_opposed:
            notation.read_difficulty(fields["difficulty"], self.rules)

    def roll(self, move: Move | int, against: Opposition, dice: Random) -> str:
        actor, action = self._side(move)
        opponent = Side(self.rules, None, "", None)
        target: Action | notation.Difficulty
        if against is None:
            assert isinstance(move, Move)
            target = notation.read_difficulty(move.fields["difficulty"], self.rules)
        else:
            opponent, target = self._side(against)
        contest = notation.Contest("", action, target)
        return Conflict(actor, opponent, {actor: (), opponent: ()}).play([contest], dice).results[0].outcome

    def roll_for_creature(self, value: int, against: Move, dice: Random) -> str:
        """A house rule may give a tie to the side that acts."""
        return self.roll(value, against, dice)

    def _side(self, move: Move | int) -> tuple[Side, Action]:
        if isinstance(move, int):
            side = Side(self.rules, None, "", None)
            return side, notation.read_action(str(move), side)
        side = self._tired(move.character, move.earlier)
        return side, self._action(side, move.fields)

    def fatigue(self, character: Contestant, moves: Sequence[PastMove]) -> str:
        side = self._tired(character, moves)
        lost = ", ".join(f"{name} {number(-points)}" for name, points in side.lost.items())
        helpless = f" {side.name} is helpless." if side.is_helpless else ""
        return lost and f"{side.name}: {lost}.{helpless}"

    @property
    def fatigue_lasts(self) -> bool:
        return not self.rules.fatigue.temporary

    def _action(self, side: Side, fields: Mapping[str, str]) -> Action:
        if "attribute" not in fields:
            raise WikibotError(f"Which attribute does {side.name} use? Fill in “attribute”.")
        action = Action(attribute=named(fields["attribute"], self.rules.attributes.names, "an attribute"))
        if "skill" in fields:
            named(fields["skill"].partition("(")[0], self.rules.skill_kind.names, "a skill")
            notation.add_skill(action, fields["skill"], side)
        if specialty := fields.get("specialty"):
            notation.add_specialty(action, "" if fold(specialty) == "yes" else specialty, side)
        if "power" in fields:
            notation.add_power(action, fields["power"], side)
        if "cost" in fields:
            action.cost = notation.read_points(fields["cost"], self.rules)
        return action

    def _tenacity(self, text: str) -> str:
        group = self.rules.fatigue.group
        return named(text, self.rules.attributes.groups[group], f"a {group} attribute")

    def _tired(self, character: Contestant, moves: Sequence[PastMove]) -> Side:
        side, rules = Side(self.rules, character, character.name, None), self.rules.fatigue
        last_outcomes = {move.opponent: move.outcome for move in moves}
        used = set()
        for fields, opponent, outcome, was_rolled in moves:
            if "cost" in fields:
                for name, points in notation.read_points(fields["cost"], self.rules).items():
                    side.tire(name, points)
            if not opponent:
                continue
            attribute = named(fields.get("attribute", ""), self.rules.attributes.names, "an attribute")
            if (opponent, attribute) not in used:
                used.add((opponent, attribute))
                side.tire(attribute, rules.per_attribute_used)
            pays = rules.paid_by != "final-loser" or last_outcomes[opponent].endswith("failure")
            if was_rolled and outcome.endswith("failure") and pays:
                higher = max(self.rules.attributes.groups[rules.group], key=side.rank)
                side.tire(self._tenacity(fields.get("tenacity", higher)), rules.per_roll_lost)
        return side
