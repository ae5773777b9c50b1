"""The shape of rules/lotfp.toml."""

from typing import Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from wikibot.systems.ruleset import Progression, Ruleset
from wikibot.words import fold


class LotFPSkills(Ruleset):
    """The skills and their range."""

    names: list[str] = Field(min_length=1)
    start: NonNegativeInt
    maximum: PositiveInt


class Points(Ruleset):
    """Which classes raise skills, and how many points their levels give."""

    classes: list[str] = Field(min_length=1)
    first_level: NonNegativeInt
    per_level: NonNegativeInt


class LotFPChallenges(Ruleset):
    """The die that a skill is rolled on."""

    sides: int = Field(ge=2, le=100)


class LotFPRules(Ruleset):
    """LotFP's rules as house rules name them. rules/lotfp.toml explains each key."""

    progression: Progression
    skills: LotFPSkills
    points: Points
    starting_values: dict[str, dict[str, NonNegativeInt]]
    challenges: LotFPChallenges

    def start(self, character_class: str, skill: str) -> int:
        """A skill's starting value, for a class as `starting_values` spells it."""
        own = self.starting_values.get(character_class, {})
        return next((value for name, value in own.items() if fold(name) == fold(skill)), self.skills.start)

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
