"""Answers `odds ffad` and `challenge ffad`."""

from random import Random

from wikibot.dice.base import ChallengeResult, Odds, Referee, Request
from wikibot.dice.ffad import comparisons, notation, usage
from wikibot.dice.ffad.conflict import Conflict
from wikibot.dice.ffad.notation import Contest, Difficulty
from wikibot.dice.ffad.sides import Action, Side
from wikibot.errors import WikibotError
from wikibot.systems.ffad.rules import FFaDRules
from wikibot.words import number

_OPPONENT = "against-"


class FFaDReferee(Referee[FFaDRules]):
    """Settles FFaD's challenges, in which each side rolls from 1 up to its value."""

    has_opponents = True
    odds_usage, challenge_usage = usage.ODDS, usage.CHALLENGE

    def odds(self, request: Request) -> Odds:
        actor, opponent = self._sides(request)
        action, against = self._action(request, actor), self._against(request, opponent)
        self._start_tired(request, actor, opponent)
        target = opponent.value(against) if isinstance(against, Action) else against
        actions = [action] if action.attribute else comparisons.likely_actions(actor, action)
        tables = [comparisons.chances(actor, actions, target)] if actor.character or target is None else []
        limit = number(self.rules.fortune.minimum)
        notes = [
            f"{s.name} is helpless: Fortune is below {limit}." for s in (actor, opponent) if s.is_helpless
        ]
        if actor.character:
            tables.append(comparisons.one_more_bp(actor, max(actions, key=actor.value), target))
            notes += comparisons.spending_early(actor)
        if not action.attribute:
            return Odds(comparisons=tables, notes=notes)
        working = [f"{actor.working(action)}."]
        if target is None:
            return Odds(working, None, tables, notes)
        whom = opponent.name if opponent.character else f"value {target}"
        working.append(f"Against {target.label if isinstance(target, Difficulty) else whom}.")
        return Odds(working, comparisons.outcomes(self.rules, actor.value(action), target), tables, notes)

    def challenge(self, request: Request, dice: Random) -> ChallengeResult:
        actor, opponent = self._sides(request)
        request.refuse_together("check", "cost", *(option.name for option in usage.ONE_CHECK))
        contests = [notation.read_contest(text, actor, opponent) for text in request.texts("check")]
        contests = contests or [self._one_contest(request, actor, opponent)]
        tenacity = {
            side: [notation.read_tenacity(text, side) for text in request.texts(f"{prefix}tenacity")]
            for side, prefix in ((actor, ""), (opponent, _OPPONENT))
        }
        self._start_tired(request, actor, opponent)
        return Conflict(actor, opponent, tenacity).play(contests, dice)

    def _one_contest(self, request: Request, actor: Side, opponent: Side) -> Contest:
        action, against = self._action(request, actor), self._against(request, opponent)
        if not action.attribute:
            raise WikibotError(f"Which attribute does {actor.name} use? Give --attribute, or --check.")
        if against is None:
            raise WikibotError("Against what? Give --difficulty, --against or --check.")
        if "cost" in request:
            action.cost = notation.read_points(request.text("cost"), self.rules)
        return Contest("", action, against)

    def _sides(self, request: Request) -> tuple[Side, Side]:
        return (
            Side(self.rules, request.actor, "The actor", request.number("fortune")),
            Side(self.rules, request.opponent, "The opponent", request.number(f"{_OPPONENT}fortune")),
        )

    def _action(self, request: Request, actor: Side) -> Action:
        action = Action(bonus=request.number("bonus") or 0)
        if "attribute" in request or not actor.character:
            notation.add_attribute(action, request.text("attribute") or "0", actor)
        for name, add in (
            ("skill", notation.add_skill),
            ("specialty", notation.add_specialty),
            ("power", notation.add_power),
        ):
            if name in request:
                add(action, request.text(name), actor)
        return action

    def _against(self, request: Request, opponent: Side) -> Action | Difficulty | None:
        request.refuse_together("against", "difficulty")
        if "against" in request:
            return notation.read_action(request.text("against"), opponent)
        if opponent.character:
            raise WikibotError(f"What does {opponent.name} use? Say so like --against 'Strength + Combat'.")
        return (
            notation.read_difficulty(request.text("difficulty"), self.rules)
            if "difficulty" in request
            else None
        )

    def _start_tired(self, request: Request, actor: Side, opponent: Side) -> None:
        """Called once every rank has been stated, since a rank decides what overflows into Fortune."""
        for side, prefix in ((actor, ""), (opponent, _OPPONENT)):
            for text in request.texts(f"{prefix}fatigue"):
                for name, points in notation.read_points(text, self.rules).items():
                    side.tire(name, points)
