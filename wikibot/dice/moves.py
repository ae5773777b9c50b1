"""Rolls for a scene on the wiki, where each side writes its own move and every rank comes from its sheet.

The referees of the command line do the rolling. These classes decide what a player may ask of them.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Generic, NamedTuple

from wikibot.dice.base import Contestant, Request, as_number, named
from wikibot.dice.d6.attempts import attempt_of
from wikibot.dice.d6.referee import D6Referee
from wikibot.dice.ffad import notation
from wikibot.dice.ffad.conflict import Conflict
from wikibot.dice.ffad.sides import Action, Side
from wikibot.dice.lotfp import LotFPReferee
from wikibot.errors import WikibotError
from wikibot.systems.base import RulesT
from wikibot.systems.d6.rules import D6Rules
from wikibot.systems.ffad.rules import FFaDRules
from wikibot.systems.lotfp.rules import LotFPRules
from wikibot.words import fold, number, quoted


class PastMove(NamedTuple):
    """Something that a character has already done in the open conflict."""

    fields: Mapping[str, str]
    opponent: str
    """Identifies the other side. It is blank for a roll against a difficulty."""
    outcome: str
    was_rolled: bool
    """False if an earlier result stood."""


class Move(NamedTuple):
    """What one character does now, and what it did before."""

    character: Contestant
    fields: Mapping[str, str]
    earlier: Sequence[PastMove] = ()


Opposition = Move | int | None
"""Another character's move, the value of an opponent with no sheet, or None if nobody opposes."""


class SceneReferee(ABC, Generic[RulesT]):
    """Judges moves in one game. It raises WikibotError, in words for a player, if one cannot be rolled."""

    fields: ClassVar[tuple[str, ...]]
    """The fields that describe a move in this game."""
    usual_fields: ClassVar[tuple[str, ...]]
    """Those that a blank challenge offers."""
    has_opponents: ClassVar[bool] = True

    def __init__(self, rules: RulesT) -> None:
        self.rules = rules

    @abstractmethod
    def check(self, move: Move, is_opposed: bool) -> None:
        """Refuse a move that could not be rolled, without rolling it."""

    @abstractmethod
    def roll(self, move: Move, against: Opposition, dice: Random) -> str:
        """Return the outcome for a move that has been checked."""

    def fatigue(self, character: Contestant, moves: Sequence[PastMove]) -> str:
        """Say what these moves have taken from a character. It is blank in a game that has no fatigue."""
        return ""


def reverse(outcome: str) -> str:
    """The same outcome as the other side sees it."""
    return re.sub("success|failure", lambda word: "failure" if word[0] == "success" else "success", outcome)


class FFaDScene(SceneReferee[FFaDRules]):
    """FFaD's moves. Fatigue is worked out afresh from a character's earlier moves before each roll."""

    fields = ("attribute", "skill", "specialty", "power", "cost", "tenacity", "difficulty")
    usual_fields = ("attribute", "skill", "difficulty", "opponent")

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

    def roll(self, move: Move, against: Opposition, dice: Random) -> str:
        actor, opponent = self._tired(move.character, move.earlier), Side(self.rules, None, "", None)
        target: Action | notation.Difficulty
        if against is None:
            target = notation.read_difficulty(move.fields["difficulty"], self.rules)
        elif isinstance(against, int):
            target = notation.read_action(str(against), opponent)
        else:
            opponent = self._tired(against.character, against.earlier)
            target = self._action(opponent, against.fields)
        contest = notation.Contest("", self._action(actor, move.fields), target)
        return Conflict(actor, opponent, {actor: (), opponent: ()}).play([contest], dice).results[0].outcome

    def fatigue(self, character: Contestant, moves: Sequence[PastMove]) -> str:
        side = self._tired(character, moves)
        lost = ", ".join(f"{name} {number(-points)}" for name, points in side.lost.items())
        helpless = f" {side.name} is helpless." if side.is_helpless else ""
        return lost and f"{side.name}: {lost}.{helpless}"

    def _action(self, side: Side, fields: Mapping[str, str]) -> Action:
        if "attribute" not in fields:
            raise WikibotError(f"Which attribute does {side.name} use? Fill in “attribute”.")
        action = Action(attribute=named(fields["attribute"], self.rules.attributes.names, "an attribute"))
        if "skill" in fields:
            named(fields["skill"].partition("(")[0], self.rules.skills.names, "a skill")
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


class D6Scene(SceneReferee[D6Rules]):
    """D6's moves: a test of an ability or a skill."""

    fields = ("ability", "skill", "difficulty")
    usual_fields = (*fields, "opponent")

    def check(self, move: Move, is_opposed: bool) -> None:
        ability, skill = move.fields.get("ability", ""), move.fields.get("skill", "")
        if not ability and not skill:
            raise WikibotError(f"What does {move.character.name} use? Fill in “ability” or “skill”.")
        _refuse_number("ability", ability)
        attempt_of(move.character, ability, skill)
        if difficulty := move.fields.get("difficulty"):
            if is_opposed:
                raise WikibotError("Give a difficulty or an opponent, not both.")
            if as_number(difficulty) is None:
                raise WikibotError(f"A difficulty is a number, like −1 for hard, not {quoted(difficulty)}.")

    def roll(self, move: Move, against: Opposition, dice: Random) -> str:
        referee = D6Referee(self.rules)
        if against is None:
            return referee.challenge(Request(move.fields, move.character), dice).results[0].outcome
        if isinstance(against, int):
            request = Request({**move.fields, "against": str(against)}, move.character)
        else:
            ability, skill = against.fields.get("ability", ""), against.fields.get("skill", "")
            uses = f"{skill} ({ability})" if skill else ability
            request = Request({**move.fields, "against": uses}, move.character, against.character)
        return referee.challenge(request, dice).results[0].outcome


class LotFPScene(SceneReferee[LotFPRules]):
    """LotFP's moves: a skill roll, which nobody opposes."""

    fields = usual_fields = ("skill",)
    has_opponents = False

    def check(self, move: Move, is_opposed: bool) -> None:
        if "skill" not in move.fields:
            raise WikibotError(f"Which skill does {move.character.name} use? Fill in “skill”.")
        _refuse_number("skill", move.fields["skill"])
        named(move.fields["skill"], self.rules.skills.names, "a skill")

    def roll(self, move: Move, against: Opposition, dice: Random) -> str:
        request = Request(move.fields, move.character)
        return LotFPReferee(self.rules).challenge(request, dice).results[0].outcome


def _refuse_number(field: str, text: str) -> None:
    if as_number(text) is not None:
        raise WikibotError(f"“{field}” takes a name. Its score comes from the sheet.")


SCENE_REFEREES: dict[str, type[SceneReferee[Any]]] = {"ffad": FFaDScene, "d6": D6Scene, "lotfp": LotFPScene}
