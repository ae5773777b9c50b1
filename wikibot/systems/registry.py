"""Every game system. Nothing else outside a system's subpackage names one."""

from typing import Any

from wikibot.systems.base import System
from wikibot.systems.d6 import D6
from wikibot.systems.ffad import FFaD
from wikibot.systems.lotfp import LotFP

_ALL: tuple[type[System[Any]], ...] = (FFaD, D6, LotFP)
SYSTEMS = {system.id: system for system in _ALL}
