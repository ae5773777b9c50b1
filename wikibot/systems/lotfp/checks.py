"""LotFP's rules for a build and for its changes. Each has its code and explanation beside it."""

from collections.abc import Iterator

from wikibot.model.findings import Finding, define
from wikibot.systems.checks import WAIT_FOR_STAFF, needs_more
from wikibot.systems.lotfp import traits
from wikibot.systems.lotfp.points import budget, start_of
from wikibot.systems.lotfp.rules import Rules
from wikibot.systems.model import Build, Career, each
from wikibot.words import counted, fold, listed, number, quoted

SKILL_OUT_OF_RANGE = define(
    "skill-out-of-range",
    "error",
    """A skill is below its starting value or above the highest. A low skill returns no points, and a high
    one is costed as written.""",
)
SKILL_NEEDS_SPECIALIST = define(
    "skill-needs-specialist",
    "error",
    "Only a Specialist raises skills. House rules may give other classes their own starting values.",
)
SKILL_POINTS_OVERSPENT = define(
    "skill-points-overspent",
    "error",
    "Each step above a skill's starting value takes a point, and the sheet spends more than its level gives.",
)
LEVEL_BELOW_FIRST = define("level-below-first", "error", "Levels start at 1.")
LEVEL_GAINED = define("level-gained", "review", "The level is higher than the one that staff last approved.")
CLASS_CHANGED = define("class-changed", "review", "The class differs from the one that staff last approved.")


def skill_range(rules: Rules, build: Build) -> Iterator[Finding]:
    character_class, highest = build[traits.CLASS].name, rules.skills.maximum
    for skill in each(build, traits.Skill):
        start, now = start_of(rules, build, skill.name), f"{skill.name} is {number(skill.level)}"
        if skill.level > start and not rules.points.are_for(character_class):
            who = listed(rules.points.classes, "or a")
            this = f"the class is {quoted(character_class)}" if character_class else "the sheet has no class"
            message = f"{now}, but only a {who} raises skills, and {this}."
            fix = f"Set it to {start}, or correct the class."
            yield SKILL_NEEDS_SPECIALIST(
                message, fix, skill, subject=needs_more(skill), extent=skill.level - start
            )
        elif not start <= skill.level <= highest:
            limit, verb = (start, "starts") if skill.level < start else (highest, "stops")
            message, extent = f"{now}, but it {verb} at {limit}.", abs(skill.level - limit)
            yield SKILL_OUT_OF_RANGE(
                message, f"Set it to {limit}.", skill, subject=skill.subject, extent=extent
            )


def level_and_points(rules: Rules, build: Build) -> Iterator[Finding]:
    level = build[traits.LEVEL]
    if level.level < 1:
        message = f"The level is {number(level.level)}, but levels start at 1."
        yield LEVEL_BELOW_FIRST(message, "Set it to 1.", level, subject=level.subject)
    if (points := budget(rules, build)) and points.left < 0:
        fix = f"Spend {counted(-points.left, 'point')} less, starting with what you raised last."
        yield SKILL_POINTS_OVERSPENT(points.arithmetic, fix, level, extent=-points.left)


def changes_for_review(career: Career) -> Iterator[Finding]:
    old, new = career.approved.build[traits.LEVEL], career.current[traits.LEVEL]
    if new.level > max(old.level, 1):
        message = f"The level went up from {number(old.level)} to {new.level}."
        yield LEVEL_GAINED(message, WAIT_FOR_STAFF, new, extent=new.level)
    old, new = career.approved.build[traits.CLASS], career.current[traits.CLASS]
    if fold(old.name) != fold(new.name):
        message = f"The class was {old.name or 'blank'}, and is now {new.name or 'blank'}."
        yield CLASS_CHANGED(message, WAIT_FOR_STAFF, new, subject=fold(new.name))


BUILD_CHECKS = (skill_range, level_and_points)
