"""The options of `odds ffad` and `challenge ffad`, and their answers."""

from random import Random

from wikibot.challenges.dice.base import ChallengeResult, Odds, Option, Referee, Request, Usage
from wikibot.challenges.dice.ffad import comparisons, notation
from wikibot.challenges.dice.ffad.conflict import Conflict
from wikibot.challenges.dice.ffad.notation import Contest, Difficulty
from wikibot.challenges.dice.ffad.sides import Action, Side
from wikibot.challenges.dice.rules import FFaDRules
from wikibot.errors import WikibotError
from wikibot.words import number

_OPPONENT = "against-"
_ONE_CHECK = (
    Option("attribute", "N|NAME", "The attribute's rank; or, with a sheet, its name."),
    Option("skill", "N|NAME", "The skill's rank; or, with a sheet, its name."),
    Option("specialty", "[NAME]", "A specialty fits. Name it if the sheet has several.", "optional value"),
    Option("power", "NAME", "A power on the sheet fits."),
    Option("bonus", "N", "A fitting power's bonus, as a number."),
    Option("difficulty", "N|NAME", "Trivial, Average, Hard, Very Hard, Impossible, or a number."),
    Option("against", "VALUE", "The opponent's value; or what they use, like 'Strength + Combat'."),
)
_STANDING = (
    Option("fortune", "N", "Fortune. Default: the sheet's, or 0."),
    Option("against-fortune", "N", "The opponent's Fortune."),
    Option("fatigue", "POINTS", "Fatigue from earlier, like 'Prowess -1, Health -1'.", "repeated"),
    Option("against-fatigue", "POINTS", "The opponent's fatigue from earlier.", "repeated"),
)
_CONFLICT = (
    Option("cost", "POINTS", "What a strong spell costs, like '2 Resolve' or '1 Fortune'."),
    Option("check", "'KIND: ACTION vs ACTION'", "One contest of a conflict. Repeat it in order.", "repeated"),
    Option("tenacity", "NAME", "What pays for a lost roll. Default: the higher attribute.", "repeated"),
    Option("against-tenacity", "NAME", "What pays for the opponent's lost roll.", "repeated"),
)

_ODDS = Usage(
    "The chance of each degree. With a sheet: also each difficulty, and what one more BP would change.",
    (*_ONE_CHECK, *_STANDING),
    (
        "--attribute 2 --skill 2 --fortune -2 --difficulty 10",
        "--attribute 2 --skill 1 --specialty --against 14 --format json",
        "--sheet 'Maren Thistledown' --attribute Prowess --skill Combat",
    ),
)
_CHALLENGE = Usage(
    """Resolve an action, or a whole conflict with its fatigue.

    For a conflict, give a --check each time the kind of contest changes. An ACTION is an attribute, a skill,
    a specialty and a power, joined by plus signs, and may end with a cost. Without a sheet, write the ranks:
    'Prowess 2 + Combat 1'. A kind alone goes back to its first result.""",
    (*_ONE_CHECK, *_STANDING, *_CONFLICT),
    (
        "--attribute 2 --skill 2 --difficulty hard",
        "--sheet maren.wiki --attribute Prowess --skill Combat --against 12",
        """--sheet 'Maren Thistledown' --against-sheet Osk \\
    --check 'swords: Prowess + Combat (Spears) vs Strength + Combat' \\
    --check 'spell: Resolve + Mysticism, cost 2 Resolve vs Resolve' \\
    --check swords --tenacity Health""",
    ),
)


class FFaDReferee(Referee[FFaDRules]):
    """Settles FFaD's challenges, in which each side rolls from 1 up to its value."""

    has_opponents = True
    title = "FFaD"
    odds_usage, challenge_usage = _ODDS, _CHALLENGE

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
        request.refuse_together("check", "cost", *(option.name for option in _ONE_CHECK))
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
        if "difficulty" in request:
            return notation.read_difficulty(request.text("difficulty"), self.rules)
        return None

    def _start_tired(self, request: Request, actor: Side, opponent: Side) -> None:
        """Called once every rank has been stated, since a rank decides what overflows into Fortune."""
        for side, prefix in ((actor, ""), (opponent, _OPPONENT)):
            for text in request.texts(f"{prefix}fatigue"):
                for name, points in notation.read_points(text, self.rules).items():
                    side.tire(name, points)
