"""What a D6 character can have."""

from dataclasses import dataclass

from wikibot.systems.model import Build, Trait, each
from wikibot.words import fold, number


@dataclass(frozen=True)
class Ability(Trait):
    kind = "ability"
    ranked = True

    def rank_text(self, level: int) -> str:
        return number(level)


@dataclass(frozen=True)
class Governed(Trait):
    """What skills and spells have in common: each belongs to an ability."""

    ability: str = ""


@dataclass(frozen=True)
class Skill(Governed):
    kind = "skill"


@dataclass(frozen=True)
class Spell(Governed):
    kind = "spell"
    states_level: bool = False


@dataclass(frozen=True)
class Vocation(Trait):
    kind = "vocation"


@dataclass(frozen=True)
class VocationSkill(Trait):
    """A skill of the vocation, whether the character knows it yet or not."""

    kind = "vocation skill"


@dataclass(frozen=True)
class Mastery(Trait):
    kind = "mastered skill"


@dataclass(frozen=True)
class Caster(Trait):
    kind = "kind of caster"


@dataclass(frozen=True)
class Mark(Trait):
    kind = "mark"


@dataclass(frozen=True)
class StoredSpell(Trait):
    kind = "stored spell"


def has(build: Build, kind: type[Trait], name: str) -> bool:
    return (kind.kind, fold(name)) in build


def is_vocations(build: Build, skill: str) -> bool:
    return has(build, VocationSkill, skill) and any(each(build, Vocation))
