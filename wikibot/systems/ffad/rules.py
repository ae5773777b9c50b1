"""The shape of rules/ffad.toml."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from wikibot.systems.ruleset import Earning, Progression, Ruleset
from wikibot.words import fold, nearest

_STANDARD_ALIAS = "Occult", "Mysticism"
"""This one lapses without complaint under house rules that have other skills."""


class Named(Ruleset):
    """A table of things that have names. `aliases` gives the name for which each other name stands."""

    aliases: dict[str, str]

    def proper_name(self, written: str) -> str:
        return self._proper_names.get(fold(written), written) if self.aliases else written

    @cached_property
    def _proper_names(self) -> dict[str, str]:
        return {fold(alias): name for alias, name in self.aliases.items()}

    def check_aliases(self, key: str, names: Iterable[str], *, is_closed: bool) -> None:
        """`is_closed` says whether `names` are the only names that there are."""
        known = {fold(name): name for name in names}
        for alias, name in self.aliases.items():
            if (alias, name) == _STANDARD_ALIAS:
                continue
            if fold(alias) in known:
                raise ValueError(f"{key}.aliases has {alias}, which is a name in its own right")
            if not name.strip() or fold(name) in self._proper_names:
                raise ValueError(f"{key}.aliases.{alias} must stand for a name that is not an alias")
            if is_closed and fold(name) not in known:
                meant = nearest(name, known.values())
                raise ValueError(
                    f"{key}.aliases.{alias} is {name}, which is not listed. The nearest is {meant}"
                )


class Priced(Named):
    """A table in which `costs` gives some names a price of their own."""

    costs: dict[str, NonNegativeInt]

    @cached_property
    def own_prices(self) -> dict[str, int]:
        return {fold(name): price for name, price in self.costs.items()}


class Attributes(Named):
    """The attributes, their pairs and their price."""

    minimum: int = Field(le=0)
    maximum: NonNegativeInt | Literal["none"]
    cost: NonNegativeInt
    refund: Literal["per-attribute", "per-two-points"]
    words: dict[str, int]
    groups: dict[str, Annotated[list[str], Field(min_length=2, max_length=2)]]

    @cached_property
    def names(self) -> list[str]:
        return [name for group in self.groups.values() for name in group]


class FFaDSkills(Named):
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


class Races(Priced):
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
    def names(self) -> list[str]:
        return _distinct((*self.mundane, *self.bloodline, *self.true_race, *self.costs))

    @cached_property
    def kinds(self) -> dict[str, str]:
        lists = {"mundane": self.mundane, "bloodline": self.bloodline, "true race": self.true_race}
        return {fold(name): kind for kind, names in lists.items() for name in names}

    @cached_property
    def prices(self) -> dict[str, int]:
        true_race = self.true_race_cost + (0 if self.true_race_replaces_bloodline else self.bloodline_cost)
        return {"mundane": self.mundane_cost, "bloodline": self.bloodline_cost, "true race": true_race}


class Catalogue(Priced):
    """Things that are held by name. An empty list of names accepts any."""

    names: list[str]
    cost: NonNegativeInt

    @cached_property
    def listed(self) -> list[str]:
        """The names, and those that have a price."""
        return _distinct((*self.names, *self.costs))

    def price(self, name: str) -> int:
        return self.own_prices.get(fold(name), self.cost) if self.costs else self.cost


class Orders(Catalogue):
    """The orders, and the usual price of their abilities."""

    ability_cost: NonNegativeInt


class Powers(Priced):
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
        self.attributes.check_aliases("attributes", self.attributes.names, is_closed=True)
        self.skills.check_aliases("skills", self.skills.names, is_closed=True)
        self.races.check_aliases("races", self.races.names, is_closed=False)
        self.powers.check_aliases("powers", self.powers.costs, is_closed=False)
        for key, table in {"psionics": self.psionics, "sorcery": self.sorcery, "orders": self.orders}.items():
            table.check_aliases(key, table.listed, is_closed=bool(table.names))
        return self

    @cached_property
    def rank_aliases(self) -> dict[str, str]:
        """The attribute or skill for which each alias stands, both folded."""
        names = {fold(name) for name in (*self.attributes.names, *self.skills.names)}
        pairs = ((fold(a), fold(name)) for a, name in (self.attributes.aliases | self.skills.aliases).items())
        return {alias: name for alias, name in pairs if name in names and alias not in names}

    @property
    def all_aliases(self) -> list[tuple[str, str]]:
        """Each alias that is in force, with its name, as the rules spell them."""
        ranks = (self.attributes.aliases | self.skills.aliases).items()
        others = (self.races, self.psionics, self.sorcery, self.orders, self.powers)
        return [
            *((alias, name) for alias, name in ranks if fold(alias) in self.rank_aliases),
            *(pair for table in others for pair in table.aliases.items()),
        ]


def _distinct(names: Iterable[str]) -> list[str]:
    return list({fold(name): name for name in names}.values())
