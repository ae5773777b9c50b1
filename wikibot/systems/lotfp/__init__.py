"""The skills of Lamentations of the Flame Princess."""

from wikibot.systems.lotfp.system import LotFP

__all__ = ["LotFP"]
