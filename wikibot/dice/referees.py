"""The referee of each game that has one, by the game's id."""

from typing import Any

from wikibot.dice.base import Referee
from wikibot.dice.d6.referee import D6Referee
from wikibot.dice.ffad.referee import FFaDReferee
from wikibot.dice.lotfp import LotFPReferee

REFEREES: dict[str, type[Referee[Any]]] = {"ffad": FFaDReferee, "d6": D6Referee, "lotfp": LotFPReferee}
