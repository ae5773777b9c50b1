"""What an FFaD character can have."""

from dataclasses import dataclass

from wikibot.systems.model import Build, Trait, level_of
from wikibot.words import fold


@dataclass(frozen=True)
class Attribute(Trait):
    kind = "attribute"
    ranked = True


@dataclass(frozen=True)
class Skill(Trait):
    kind = "skill"
    ranked = True


@dataclass(frozen=True)
class Specialty(Trait):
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
    kind = "language"
    form: str

    @property
    def identity(self) -> str:
        return f"{self.name} ({self.form})"

    @property
    def label(self) -> str:
        return self.identity


@dataclass(frozen=True)
class Race(Trait):
    kind = "race"
    stated_type: str = ""

    @property
    def identity(self) -> str:
        return ""


@dataclass(frozen=True)
class RaceType(Trait):
    """The `race type` field, until it is joined to the race."""

    kind = "race type"

    @property
    def identity(self) -> str:
        return ""


@dataclass(frozen=True)
class Bloodline(Trait):
    """The `bloodline` field, until it is joined to the race."""

    kind = "bloodline"

    @property
    def identity(self) -> str:
        return ""


@dataclass(frozen=True)
class PsionicField(Trait):
    kind = "psionic field"


@dataclass(frozen=True)
class SorceryPath(Trait):
    kind = "sorcery path"


@dataclass(frozen=True)
class Order(Trait):
    kind = "order"


@dataclass(frozen=True)
class Effect(Trait):
    """What powers and order abilities have in common."""

    bonus: int | None = None
    scope: str = ""
    price: int | None = None
    nature: str = ""
    """The `kind` that the sheet states, such as spell."""


@dataclass(frozen=True)
class Power(Effect):
    kind = "power"


@dataclass(frozen=True)
class OrderAbility(Effect):
    kind = "order ability"


RACE = Race("").key


def attribute_rank(build: Build, name: str) -> int:
    return level_of(build, (Attribute.kind, fold(name)))


def skill_rank(build: Build, name: str) -> int:
    return level_of(build, (Skill.kind, fold(name)))
