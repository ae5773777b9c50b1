"""What an FFaD character can have."""

from dataclasses import dataclass

from wikibot.systems.model import Build, Trait, level_of
from wikibot.words import fold


class Attribute(Trait):
    """One of the attributes, which are priced in pairs."""

    kind = "attribute"
    ranked = True


class Skill(Trait):
    """A skill with its rank, which may be negative."""

    kind = "skill"
    ranked = True


@dataclass(frozen=True)
class Specialty(Trait):
    """A narrow field of one skill."""

    kind = "specialty"
    skill: str

    @property
    def identity(self) -> str:
        return f"{self.skill} ({self.name})"

    @property
    def label(self) -> str:
        return self.identity


@dataclass(frozen=True)
class Language(Trait):
    """A language in one form, spoken or written. Each form takes a slot."""

    kind = "language"
    form: str

    @property
    def identity(self) -> str:
        return f"{self.name} ({self.form})"

    @property
    def label(self) -> str:
        return self.identity


class _Single(Trait):
    """A kind of trait of which a character has only one, so that a new name makes it no other trait."""

    @property
    def identity(self) -> str:
        return ""


@dataclass(frozen=True)
class Race(_Single):
    """The character's race. `stated_type` is the type that the sheet gives it, if any."""

    kind = "race"
    stated_type: str = ""


class RaceType(_Single):
    """The `race type` field, until it is joined to the race."""

    kind = "race type"


class Bloodline(_Single):
    """The `bloodline` field, until it is joined to the race."""

    kind = "bloodline"


class PsionicField(Trait):
    """A field of psionics, which gifts and endowments need."""

    kind = "psionic field"


class SorceryPath(Trait):
    """A path of sorcery, which spells and enchantments need."""

    kind = "sorcery path"


class Order(Trait):
    """Membership of an order, which its abilities need."""

    kind = "order"


@dataclass(frozen=True)
class Effect(Trait):
    """A power or an order's ability, with the bonus, the scope and the price that the sheet states."""

    bonus: int | None = None
    scope: str = ""
    price: int | None = None
    nature: str = ""
    """The `kind` that the sheet states, such as spell."""


class Power(Effect):
    """A power that a player writes freely."""

    kind = "power"


class OrderAbility(Effect):
    """An ability that is learned from an order."""

    kind = "order ability"


RACE = Race("").key


def attribute_rank(build: Build, name: str) -> int:
    return level_of(build, (Attribute.kind, fold(name)))


def skill_rank(build: Build, name: str) -> int:
    return level_of(build, (Skill.kind, fold(name)))
