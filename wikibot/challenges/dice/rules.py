"""The settings that each game's dice need. Its file in rules/ explains each of them."""

from typing import Literal, Self, TypeVar

from pydantic import ConfigDict, Field, NonNegativeInt, PositiveInt, model_validator

from wikibot.games.core.kinds import Kind
from wikibot.games.game import Game
from wikibot.games.ruleset import Ruleset


class _Section(Ruleset):
    """A table of which the dice need only some keys."""

    model_config = ConfigDict(extra="ignore", arbitrary_types_allowed=True)


class DiceRules(_Section):
    """A game, with the settings for its dice."""

    game: Game

    @classmethod
    def of(cls, game: Game) -> Self:
        return cls.model_validate({**game.definition.settings, "game": game})

    @property
    def skill_kind(self) -> Kind:
        return self.game.book.kind("skills")


RulesT = TypeVar("RulesT", bound=DiceRules)


class Attributes(_Section):
    minimum: int
    groups: dict[str, list[str]]

    @property
    def names(self) -> list[str]:
        return [name for group in self.groups.values() for name in group]


class Specialties(_Section):
    bonus: NonNegativeInt


class Powers(_Section):
    minimum_bonus: int


class Fortune(_Section):
    """How low Fortune may go, and what it adds to a challenge."""

    minimum: int
    step: PositiveInt
    modifier_per_step: NonNegativeInt

    def modifier(self, fortune: int) -> int:
        """The Fortune modifier. Only full steps count, so it rounds towards zero."""
        return abs(fortune) // self.step * self.modifier_per_step * (1 if fortune > 0 else -1)


class FFaDChallenges(_Section):
    """The numbers of a challenge and of its degrees of success."""

    base: int
    minimum_value: PositiveInt
    significant_margin: PositiveInt
    spectacular_margin: PositiveInt
    tie: Literal["draw", "actor", "opponent"]
    difficulties: dict[str, int]

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.significant_margin > self.spectacular_margin:
            raise ValueError("significant_margin is above spectacular_margin")
        return self


class Fatigue(_Section):
    """What a conflict costs those who are in it."""

    per_attribute_used: NonNegativeInt
    per_roll_lost: NonNegativeInt
    group: str
    paid_by: Literal["each-loser", "final-loser"]
    temporary: bool


class FFaDRules(DiceRules):
    attributes: Attributes
    specialties: Specialties
    powers: Powers
    fortune: Fortune
    challenges: FFaDChallenges
    fatigue: Fatigue

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        if self.fatigue.group not in self.attributes.groups:
            raise ValueError(f"fatigue.group is {self.fatigue.group}, which is not in attributes.groups")
        return self


class Range(_Section):
    minimum: int
    maximum: int


class D6Challenges(_Section):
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


class D6Rules(DiceRules):
    abilities: Range
    challenges: D6Challenges


class LotFPChallenges(_Section):
    sides: int = Field(ge=2, le=100)


class LotFPRules(DiceRules):
    challenges: LotFPChallenges
