"""The referee of each game that has one, by the game's id."""

from typing import Any

from wikibot.dice.base import Referee
from wikibot.dice.d6.referee import D6Referee, D6Scene
from wikibot.dice.ffad.referee import FFaDReferee
from wikibot.dice.ffad.scene import FFaDScene
from wikibot.dice.lotfp import LotFPReferee, LotFPScene
from wikibot.dice.moves import SceneReferee
from wikibot.dice.rules import D6Rules, DiceRules, FFaDRules, LotFPRules

REFEREES: dict[str, type[Referee[Any]]] = {"ffad": FFaDReferee, "d6": D6Referee, "lotfp": LotFPReferee}
SCENE_REFEREES: dict[str, type[SceneReferee[Any]]] = {"ffad": FFaDScene, "d6": D6Scene, "lotfp": LotFPScene}
DICE_RULES: dict[str, type[DiceRules]] = {"ffad": FFaDRules, "d6": D6Rules, "lotfp": LotFPRules}
