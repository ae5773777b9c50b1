"""The shape of rules/d6.toml."""

from typing import Literal, Self

from pydantic import Field, NonNegativeInt, model_validator

from wikibot.systems.ruleset import Progression, Ruleset
from wikibot.words import fold


class Abilities(Ruleset):
    """The abilities and their range. An empty list of names accepts any."""

    names: list[str]
    minimum: int
    maximum: int

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.minimum > self.maximum:
            raise ValueError("minimum is above maximum")
        return self

    def within_range(self, score: int) -> int:
        return min(max(score, self.minimum), self.maximum)


class D6Skills(Ruleset):
    """The skills, how long they take to learn, and the limits on vocations and masteries."""

    names: list[str]
    learning_days: int = Field(ge=0, le=3650)
    vocation_learning_days: int = Field(ge=0, le=3650)
    vocations: NonNegativeInt
    masteries: NonNegativeInt


class Magic(Ruleset):
    """The kinds of caster, and what each may have."""

    casters: list[str] = Field(min_length=1)
    have_marks: list[str] = Field(min_length=1)
    store_spells: list[str] = Field(min_length=1)

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        for name in (*self.have_marks, *self.store_spells):
            if fold(name) not in map(fold, self.casters):
                raise ValueError(f"{name} is not in casters")
        return self


class D6Challenges(Ruleset):
    """The die, the modifiers, and how an opposed test is settled."""

    sides: int = Field(ge=2, le=100)
    unskilled: int
    mastered: int
    hardest: int = Field(ge=-20, le=0)
    easiest: int = Field(ge=0, le=20)
    vocation_steps: NonNegativeInt
    out_of_range: Literal["as-is", "difficulty"]
    opposed: Literal["both-roll", "player-rolls"]
    even_opposition: int


class D6Rules(Ruleset):
    """All of D6's rules. rules/d6.toml explains each key."""

    progression: Progression
    abilities: Abilities
    skills: D6Skills
    magic: Magic
    challenges: D6Challenges
