"""Every game system. Nothing else outside a system's subpackage names one."""

from typing import Any

from wikibot.systems.base import System
from wikibot.systems.ffad import FFaD

_ALL: tuple[type[System[Any]], ...] = (FFaD,)
SYSTEMS = {system.id: system for system in _ALL}
