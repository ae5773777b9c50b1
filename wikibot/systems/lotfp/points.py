"""A LotFP character's skill points."""

from typing import NamedTuple

from wikibot.systems.lotfp import traits
from wikibot.systems.lotfp.rules import Rules
from wikibot.systems.model import Build, each
from wikibot.words import counted, listed, number


class Budget(NamedTuple):
    level: int
    available: int
    raised: dict[traits.Skill, int]
    """The points spent on each skill that has any."""

    @property
    def spent(self) -> int:
        return sum(self.raised.values())

    @property
    def left(self) -> int:
        return self.available - self.spent

    @property
    def arithmetic(self) -> str:
        on = listed(f"{points} on {skill.name}" for skill, points in self.raised.items())
        gives = f"Level {number(self.level)} gives {counted(self.available, 'skill point')}"
        return f"{gives}, and the sheet spends {f'{self.spent}: {on}' if on else 'none'}."


def start_of(rules: Rules, build: Build, skill: str) -> int:
    return rules.start(build[traits.CLASS].name, skill)


def budget(rules: Rules, build: Build) -> Budget | None:
    """None for a class that has no skill points."""
    if not rules.points.are_for(build[traits.CLASS].name):
        return None
    steps = {skill: skill.level - start_of(rules, build, skill.name) for skill in each(build, traits.Skill)}
    level = build[traits.LEVEL].level
    return Budget(level, rules.points.at(level), {skill: n for skill, n in steps.items() if n > 0})
