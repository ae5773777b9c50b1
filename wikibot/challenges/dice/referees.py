"""The referee of each game that has one, by the game's id."""

from typing import Any

from wikibot.challenges.dice.base import Referee
from wikibot.challenges.dice.d6.referee import D6Referee, D6Scene
from wikibot.challenges.dice.ffad.referee import FFaDReferee
from wikibot.challenges.dice.ffad.scene import FFaDScene
from wikibot.challenges.dice.lotfp import LotFPReferee, LotFPScene
from wikibot.challenges.dice.moves import SceneReferee
from wikibot.challenges.dice.rules import D6Rules, DiceRules, FFaDRules, LotFPRules
from wikibot.games.game import Game

REFEREES: dict[str, type[Referee[Any]]] = {"ffad": FFaDReferee, "d6": D6Referee, "lotfp": LotFPReferee}
SCENE_REFEREES: dict[str, type[SceneReferee[Any]]] = {"ffad": FFaDScene, "d6": D6Scene, "lotfp": LotFPScene}
DICE_RULES: dict[str, type[DiceRules]] = {"ffad": FFaDRules, "d6": D6Rules, "lotfp": LotFPRules}


def scene_referee(game: Game) -> SceneReferee[Any] | None:
    """None if the bot has no dice for the game."""
    return SCENE_REFEREES[game.id](DICE_RULES[game.id].of(game)) if game.id in SCENE_REFEREES else None
