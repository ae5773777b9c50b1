"""What a D6 character can have."""

from dataclasses import dataclass

from wikibot.systems.model import Build, Trait, each
from wikibot.words import fold, number


class Ability(Trait):
    """An ability with its score."""

    kind = "ability"
    ranked = True

    def rank_text(self, level: int) -> str:
        return number(level)


@dataclass(frozen=True)
class Governed(Trait):
    """A skill or a spell, which belongs to one of the character's abilities."""

    ability: str = ""


class KnownSkill(Governed):
    """A skill that the character knows. It has no rank."""

    kind = "skill"


@dataclass(frozen=True)
class Spell(Governed):
    """A spell. `states_level` says that the sheet gives it a level, which spells do not have."""

    kind = "spell"
    states_level: bool = False


class Vocation(Trait):
    """A calling, whose skills are easier and faster to learn."""

    kind = "vocation"


class VocationSkill(Trait):
    """A skill of the vocation, whether the character knows it yet or not."""

    kind = "vocation skill"


class Mastery(Trait):
    """The one skill that the character has mastered."""

    kind = "mastered skill"


class Caster(Trait):
    """The kind of caster that the character is."""

    kind = "kind of caster"


class Mark(Trait):
    """A visible mark of a mystic's magic."""

    kind = "mark"


class StoredSpell(Trait):
    """A spell that a sorcerer keeps in a staff or an amulet until it is used."""

    kind = "stored spell"


def has(build: Build, kind: type[Trait], name: str) -> bool:
    return (kind.kind, fold(name)) in build


def is_of_vocation(build: Build, skill: str) -> bool:
    """Whether a skill belongs to the character's vocation."""
    return has(build, VocationSkill, skill) and any(each(build, Vocation))
