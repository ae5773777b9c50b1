"""What a LotFP character has. A complete build holds a class, a level and every skill."""

from dataclasses import dataclass

from wikibot.systems.model import Trait
from wikibot.words import number


@dataclass(frozen=True)
class Class(Trait):
    kind = "class"

    @property
    def identity(self) -> str:
        return ""


@dataclass(frozen=True)
class Score(Trait):
    ranked = True

    def rank_text(self, level: int) -> str:
        return number(level)


@dataclass(frozen=True)
class Level(Score):
    kind = "level"


@dataclass(frozen=True)
class Skill(Score):
    kind = "skill"


NO_CLASS = Class("", field="class")
FIRST_LEVEL = Level("Level", field="level")
CLASS, LEVEL = NO_CLASS.key, FIRST_LEVEL.key
