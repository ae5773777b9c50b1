"""FFaD (FurryFaire Diceless)."""

from wikibot.systems.ffad.system import FFaD

__all__ = ["FFaD"]
