"""D6, a human-scale roll-under game with no point budget."""

from wikibot.systems.d6.system import D6

__all__ = ["D6"]
