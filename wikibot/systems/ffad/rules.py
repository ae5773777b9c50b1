"""The shape of rules/ffad.toml."""

import re
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from wikibot.systems.ruleset import Earning, Progression, Ruleset
from wikibot.words import fold


class Attributes(Ruleset):
    """The attributes, their pairs and their price."""

    minimum: int = Field(le=0)
    cost: NonNegativeInt
    refund: Literal["per-attribute", "per-two-points"]
    words: dict[str, int]
    groups: dict[str, Annotated[list[str], Field(min_length=2, max_length=2)]]

    @cached_property
    def names(self) -> list[str]:
        return [name for group in self.groups.values() for name in group]


class FFaDSkills(Ruleset):
    """The skills, their range and their price."""

    names: list[str]
    minimum: int = Field(le=0)
    maximum: NonNegativeInt
    cost: NonNegativeInt
    penalties_pay_for_specialties: bool
    words: dict[str, int]


class Specialties(Ruleset):
    """What a specialty costs, gives and needs."""

    cost: NonNegativeInt
    bonus: NonNegativeInt
    per_skill: NonNegativeInt
    minimum_rank: int | Literal["any"]


class Languages(Ruleset):
    """How many languages a character has room for."""

    skill: str
    native_slots: NonNegativeInt
    slots_per_rank: NonNegativeInt
    specialty_needs_slot: bool


class Races(Ruleset):
    """The listed races, by type, and each type's price."""

    mundane: list[str]
    bloodline: list[str]
    true_race: list[str]
    mundane_cost: NonNegativeInt
    bloodline_cost: NonNegativeInt
    true_race_cost: NonNegativeInt
    true_race_replaces_bloodline: bool

    @model_validator(mode="after")
    def _one_kind_each(self) -> Self:
        names = [
            name for names in (self.mundane, self.bloodline, self.true_race) for name in set(map(fold, names))
        ]
        if repeated := sorted(name for name in names if names.count(name) > 1):
            raise ValueError(f"{repeated[0]} is in two of the lists mundane, bloodline and true_race")
        return self

    @cached_property
    def kinds(self) -> dict[str, str]:
        lists = {"mundane": self.mundane, "bloodline": self.bloodline, "true race": self.true_race}
        return {fold(name): kind for kind, names in lists.items() for name in names}

    @cached_property
    def prices(self) -> dict[str, int]:
        true_race = self.true_race_cost + (0 if self.true_race_replaces_bloodline else self.bloodline_cost)
        return {"mundane": self.mundane_cost, "bloodline": self.bloodline_cost, "true race": true_race}


class Catalogue(Ruleset):
    """Things that are held by name at one price. An empty list of names accepts any."""

    names: list[str]
    cost: NonNegativeInt


class Orders(Catalogue):
    """The orders, and the usual price of their abilities."""

    ability_cost: NonNegativeInt


class Powers(Ruleset):
    """The price and the limits of a power."""

    cost_per_bonus: NonNegativeInt
    cost_without_bonus: NonNegativeInt
    minimum_bonus: int
    maximum_bonus: int
    need_sorcery: list[str]
    need_psionics: list[str]
    filler_words: list[str]


class Fortune(Ruleset):
    """How low Fortune may go, and what it adds to a challenge."""

    minimum: int
    step: PositiveInt
    modifier_per_step: NonNegativeInt

    def modifier(self, fortune: int) -> int:
        """The Fortune modifier. Only full steps count, so it rounds towards zero."""
        return abs(fortune) // self.step * self.modifier_per_step * (1 if fortune > 0 else -1)


class FFaDChallenges(Ruleset):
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


class Fatigue(Ruleset):
    """What a conflict costs those who are in it."""

    per_attribute_used: NonNegativeInt
    per_roll_lost: NonNegativeInt
    group: str
    paid_by: Literal["each-loser", "final-loser"]
    temporary: bool


class FFaDRules(Ruleset):
    """All of FFaD's rules. rules/ffad.toml explains each key."""

    earning: Earning
    progression: Progression
    attributes: Attributes
    skills: FFaDSkills
    specialties: Specialties
    languages: Languages
    races: Races
    psionics: Catalogue
    sorcery: Catalogue
    orders: Orders
    powers: Powers
    fortune: Fortune
    challenges: FFaDChallenges
    fatigue: Fatigue

    @cached_property
    def broad_words(self) -> re.Pattern[str]:
        """Matches each word, folded, that does not narrow a power's scope."""
        words = (
            *self.attributes.groups,
            *self.attributes.names,
            *self.skills.names,
            *self.powers.filler_words,
        )
        longest_first = sorted(map(fold, words), key=len, reverse=True)
        return re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b")

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        names = [fold(name) for name in (*self.attributes.names, *self.skills.names)]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"{repeated[0]} is named twice among the attributes and skills")
        if self.languages.skill not in self.skills.names:
            raise ValueError(f"languages.skill is {self.languages.skill}, which is not in skills.names")
        if self.fatigue.group not in self.attributes.groups:
            raise ValueError(f"fatigue.group is {self.fatigue.group}, which is not in attributes.groups")
        return self
