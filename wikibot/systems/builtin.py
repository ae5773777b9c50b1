"""The systems that are always on. Each has its standard rules in rules/, in a file named for its id."""

from typing import Any

from wikibot.systems.base import System
from wikibot.systems.d6.system import D6
from wikibot.systems.ffad.system import FFaD
from wikibot.systems.lotfp.system import LotFP

BUILT_IN: dict[str, type[System[Any]]] = {FFaD.id: FFaD, D6.id: D6, LotFP.id: LotFP}
