"""D6's tests in a scene on the wiki."""

from random import Random

from wikibot.dice.base import Request, as_number
from wikibot.dice.d6.attempts import attempt_of
from wikibot.dice.d6.referee import D6Referee
from wikibot.dice.moves import Move, Opposition, SceneReferee, refuse_number
from wikibot.errors import WikibotError
from wikibot.systems.d6.rules import D6Rules
from wikibot.words import quoted


class D6Scene(SceneReferee[D6Rules]):
    """D6's moves: a test of an ability or a skill."""

    fields = ("ability", "skill", "difficulty")
    usual_fields = (*fields, "opponent")

    def check(self, move: Move, is_opposed: bool) -> None:
        ability, skill = move.fields.get("ability", ""), move.fields.get("skill", "")
        if not ability and not skill:
            raise WikibotError(f"What does {move.character.name} use? Fill in “ability” or “skill”.")
        refuse_number("ability", ability)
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
