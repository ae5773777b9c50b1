"""D6's rules for a build. Each check yields findings, and has its code and explanation beside it."""

from collections.abc import Iterator
from functools import cache, partial

from wikibot.model.findings import Finding, define
from wikibot.systems.checks import needs_more, unlisted
from wikibot.systems.d6 import traits
from wikibot.systems.d6.rules import D6Rules
from wikibot.systems.model import Build, each
from wikibot.words import fold, listed, nearest, number, quoted

ABILITY_OUT_OF_RANGE = define(
    "ability-out-of-range",
    "review",
    "An ability's score is outside the human range. The player changes it, unless staff accept it.",
)
UNLISTED_ABILITY = define(
    "unlisted-ability", "error", "This wiki lists its abilities, and the sheet names another."
)
UNLISTED_SKILL = define("unlisted-skill", "error", "This wiki lists its skills, and the sheet names another.")
NO_GOVERNING_ABILITY = define(
    "no-governing-ability",
    "error",
    "Each skill and each spell names, in brackets, one of the abilities on the same sheet.",
)
TOO_MANY_VOCATIONS = define("too-many-vocations", "error", "A character has at most one vocation.")
TOO_MANY_MASTERIES = define("too-many-masteries", "error", "A character masters at most one skill.")
MASTERY_NOT_KNOWN = define(
    "mastery-not-known", "error", "The mastered skill must be one of the skills that the character knows."
)
VOCATION_MISSING = define(
    "vocation-missing",
    "error",
    "The sheet lists a vocation's skills but no vocation, so they are no easier and no faster to learn.",
)
UNKNOWN_CASTER = define("unknown-caster", "error", "A caster is a sorcerer or a mystic, and never both.")
SPELL_WITH_LEVEL = define("spell-with-level", "error", "Spells have no levels.")
SPELLS_NEED_CASTER = define("spells-need-caster", "error", "Only a caster has spells.")
MARKS_NEED_MYSTIC = define("marks-need-mystic", "error", "Only a mystic has marks.")
STORED_SPELLS_NEED_SORCERER = define(
    "stored-spells-need-sorcerer", "error", "Only a sorcerer stores spells in staves or amulets."
)


def ability_range(rules: D6Rules, build: Build) -> Iterator[Finding]:
    low, high = number(rules.abilities.minimum), number(rules.abilities.maximum)
    for ability in each(build, traits.Ability):
        if (limit := rules.abilities.within_range(ability.level)) != ability.level:
            message = f"{ability.name} is {number(ability.level)}, but abilities run from {low} to {high}."
            fix = f"Set it to {number(limit)}, or wait for staff to allow it."
            extent = abs(ability.level - limit)
            yield ABILITY_OUT_OF_RANGE(message, fix, ability, subject=ability.subject, extent=extent)


def listed_names(rules: D6Rules, build: Build) -> Iterator[Finding]:
    yield from unlisted(UNLISTED_ABILITY, each(build, traits.Ability), rules.abilities.names)
    skills = (*each(build, traits.KnownSkill), *each(build, traits.VocationSkill))
    yield from unlisted(UNLISTED_SKILL, skills, rules.skills.names)


def governing_abilities(rules: D6Rules, build: Build) -> Iterator[Finding]:
    abilities = [ability.name for ability in each(build, traits.Ability)]
    meant_by = cache(partial(nearest, choices=abilities))
    for held in each(build, traits.Governed):
        if traits.has(build, traits.Ability, held.ability):
            continue
        if held.ability:
            message = f"{held.name} belongs to {quoted(held.ability)}, which is not among your abilities."
        else:
            message = f"The {held.kind} {held.name} names no ability."
        if meant := meant_by(held.ability):
            fix = f"Put one of your abilities in brackets, like “{held.name} ({meant})”."
        else:
            fix = "List your abilities; if the sheet is already approved, ask staff to add them."
        yield NO_GOVERNING_ABILITY(message, fix, held, subject=needs_more(held))


def vocation_and_mastery(rules: D6Rules, build: Build) -> Iterator[Finding]:
    for check, kind, allowed in (
        (TOO_MANY_VOCATIONS, traits.Vocation, rules.skills.vocations),
        (TOO_MANY_MASTERIES, traits.Mastery, rules.skills.masteries),
    ):
        held = list(each(build, kind))
        if (extra := len(held) - allowed) > 0:
            names = listed(trait.name for trait in held)
            message = f"The sheet has {names} as its {kind.kind}, but a character may have {allowed}."
            yield check(message, f"Remove {extra}.", held[-1], extent=extra)
    for mastery in each(build, traits.Mastery):
        if not traits.has(build, traits.KnownSkill, mastery.name):
            message = f"{mastery.name} is mastered, but it is not among your skills."
            fix = "Master a skill that you know, or leave “mastery” blank."
            yield MASTERY_NOT_KNOWN(message, fix, mastery, subject=needs_more(mastery))
    first = next(each(build, traits.VocationSkill), None)
    if first and not any(each(build, traits.Vocation)):
        fix = "Name your vocation, or leave “vocation skills” blank."
        yield VOCATION_MISSING("The sheet has vocation skills, but no vocation.", fix, first)


def magic(rules: D6Rules, build: Build) -> Iterator[Finding]:
    for spell in each(build, traits.Spell):
        if spell.states_level:
            message = f"{spell.name} has a level, but spells have none."
            yield SPELL_WITH_LEVEL(message, "Remove the level.", spell, subject=spell.subject)
    caster = next(each(build, traits.Caster), None)
    if caster and caster.name not in map(fold, rules.magic.casters):
        message = f"{quoted(caster.name)} is not a kind of caster."
        fix = f"Write {listed(rules.magic.casters, 'or')}, or leave “caster” blank."
        yield UNKNOWN_CASTER(message, fix, caster, subject=caster.subject)
        return
    for check, kind, allowed in (
        (SPELLS_NEED_CASTER, traits.Spell, rules.magic.casters),
        (MARKS_NEED_MYSTIC, traits.Mark, rules.magic.have_marks),
        (STORED_SPELLS_NEED_SORCERER, traits.StoredSpell, rules.magic.store_spells),
    ):
        held = list(each(build, kind))
        if held and not (caster and caster.name in map(fold, allowed)):
            who, names = listed(allowed, "or a"), listed(trait.name for trait in held)
            message = f"Only a {who} has {kind.kind}s, and the sheet lists {names}."
            fix = f"Remove the {kind.kind}s" + ("." if caster else f", or set “caster” if you are a {who}.")
            yield check(message, fix, held[0], extent=len(held))


BUILD_CHECKS = (ability_range, listed_names, governing_abilities, vocation_and_mastery, magic)
