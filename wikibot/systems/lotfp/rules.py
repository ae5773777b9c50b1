"""The shape of rules/lotfp.toml."""

from functools import cached_property
from typing import Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from wikibot.systems.ruleset import Progression, Ruleset
from wikibot.words import fold


class Skills(Ruleset):
    names: list[str] = Field(min_length=1)
    start: NonNegativeInt
    maximum: PositiveInt


class Points(Ruleset):
    classes: list[str] = Field(min_length=1)
    first_level: NonNegativeInt
    per_level: NonNegativeInt

    def are_for(self, character_class: str) -> bool:
        return fold(character_class) in map(fold, self.classes)

    def at(self, level: int) -> int:
        return self.first_level + self.per_level * max(0, level - 1)


class Challenges(Ruleset):
    sides: int = Field(ge=2, le=100)


class Rules(Ruleset):
    progression: Progression
    skills: Skills
    points: Points
    starting_values: dict[str, dict[str, NonNegativeInt]]
    challenges: Challenges

    @cached_property
    def _starts(self) -> dict[tuple[str, str], int]:
        return {
            (fold(character_class), fold(skill)): value
            for character_class, values in self.starting_values.items()
            for skill, value in values.items()
        }

    def start(self, character_class: str, skill: str) -> int:
        return self._starts.get((fold(character_class), fold(skill)), self.skills.start)

    @model_validator(mode="after")
    def _values_agree(self) -> Self:
        if self.skills.start > self.skills.maximum:
            raise ValueError("skills.start is above skills.maximum")
        for character_class, values in self.starting_values.items():
            for skill, value in values.items():
                if fold(skill) not in map(fold, self.skills.names):
                    raise ValueError(f"starting_values.{character_class} has {skill}, which is not a skill")
                if value > self.skills.maximum:
                    raise ValueError(f"starting_values.{character_class}.{skill} is above skills.maximum")
        return self
