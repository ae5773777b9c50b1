"""Checks on attributes, skills, specialties and languages."""

from collections import defaultdict
from collections.abc import Iterator

from wikibot.model.findings import Check, Finding, define
from wikibot.systems.checks import needs_more
from wikibot.systems.ffad import costs, traits
from wikibot.systems.ffad.rules import FFaDRules
from wikibot.systems.model import Build, Trait, each
from wikibot.words import counted, fold, listed, signed

ATTRIBUTE_BELOW_MINIMUM = define(
    "attribute-below-minimum",
    "error",
    "An attribute is lower than the rules allow. It is costed as written.",
)
ATTRIBUTE_ABOVE_MAXIMUM = define(
    "attribute-above-maximum",
    "error",
    "This wiki's house rules give attributes a ceiling, and one is higher. It is costed as written.",
)
SKILL_BELOW_MINIMUM = define(
    "skill-below-minimum", "error", "A skill is lower than the rules allow. It is costed as written."
)
SKILL_ABOVE_MAXIMUM = define(
    "skill-above-maximum",
    "error",
    "A skill is higher than the rules allow. It is costed as written. A specialty is the way to go further.",
)
UNUSED_PENALTIES = define(
    "unused-skill-penalties",
    "warning",
    "Skill penalties pay for other skills' ranks and return no BP, so any left over are wasted.",
)
TOO_MANY_SPECIALTIES = define(
    "too-many-specialties",
    "error",
    "A skill has more specialties than the rules allow. Only the skill of languages may have any number.",
)
SPECIALTY_NEEDS_RANK = define(
    "specialty-needs-rank", "error", "This wiki's house rules ask for a rank in a skill before a specialty."
)
TOO_MANY_LANGUAGES = define(
    "too-many-languages",
    "error",
    """Speaking a language takes one slot and reading it takes another. A character has a native slot, and
    more for each rank of Linguistics.""",
)


def out_of_range(rules: FFaDRules, build: Build) -> Iterator[Finding]:
    def beyond(check: Check, trait: Trait, limit: int, more: str = "") -> Finding:
        article = "an" if trait.kind == "attribute" else "a"
        message = (
            f"{trait.name} is {signed(trait.level)}, but {article} {trait.kind} stops at {signed(limit)}."
        )
        fix = f"Set it to {signed(limit)}.{more}"
        return check(message, fix, trait, subject=trait.subject, extent=abs(trait.level - limit))

    for attribute in each(build, traits.Attribute):
        if attribute.level < rules.attributes.minimum:
            yield beyond(ATTRIBUTE_BELOW_MINIMUM, attribute, rules.attributes.minimum)
        elif (most := rules.attributes.maximum) != "none" and attribute.level > most:
            yield beyond(ATTRIBUTE_ABOVE_MAXIMUM, attribute, most)
    for skill in each(build, traits.Skill):
        if skill.level < rules.skills.minimum:
            yield beyond(SKILL_BELOW_MINIMUM, skill, rules.skills.minimum)
        elif skill.level > rules.skills.maximum:
            yield beyond(
                SKILL_ABOVE_MAXIMUM, skill, rules.skills.maximum, _offer_specialty(rules, build, skill)
            )


def _offer_specialty(rules: FFaDRules, build: Build, skill: Trait) -> str:
    """Return a sentence that suggests a specialty, or nothing if the skill has no room for one."""
    held = sum(specialty.skill == skill.name for specialty in each(build, traits.Specialty))
    if held >= rules.specialties.per_skill and skill.name != rules.languages.skill:
        return ""
    return (
        f" For more, take a specialty ({rules.specialties.cost} BP), which adds"
        f" {signed(rules.specialties.bonus)} in one narrow field: add “{skill.name} (your field)” to"
        " “specialties”."
    )


def unused_penalties(rules: FFaDRules, build: Build) -> Iterator[Finding]:
    unused = costs.spare_penalties(build) - costs.specialties_paid_by_penalties(rules, build)
    if unused:
        penalty = next(skill for skill in each(build, traits.Skill) if skill.level < 0)
        message = f"Your skills have {counted(unused, 'penalty point')} left over, which returns no BP."
        yield UNUSED_PENALTIES(message, f"You can add {counted(unused, 'skill rank')} for free.", penalty)


def specialties(rules: FFaDRules, build: Build) -> Iterator[Finding]:
    by_skill = defaultdict(list)
    needed, allowed = rules.specialties.minimum_rank, rules.specialties.per_skill
    for specialty in each(build, traits.Specialty):
        by_skill[specialty.skill].append(specialty)
        if needed != "any" and traits.skill_rank(build, specialty.skill) < needed:
            message = f"{specialty.label} needs {specialty.skill} at {signed(needed)} or more."
            fix = f"Raise {specialty.skill} to {signed(needed)}, or remove the specialty."
            yield SPECIALTY_NEEDS_RANK(message, fix, specialty, subject=needs_more(specialty))
    for skill, held in by_skill.items():
        if len(held) > allowed and skill != rules.languages.skill:
            names = listed(specialty.name for specialty in held)
            message = f"{skill} has {len(held)} specialties, {names}, but a skill may have {allowed}."
            extra = len(held) - allowed
            yield TOO_MANY_SPECIALTIES(message, f"Remove {extra}.", held[-1], subject=skill, extent=extra)


def specialty_languages(rules: FFaDRules, build: Build) -> set[str]:
    return {fold(held.name) for held in each(build, traits.Specialty) if held.skill == rules.languages.skill}


def language_slots(rules: FFaDRules, build: Build) -> Iterator[Finding]:
    skill, per_rank = rules.languages.skill, rules.languages.slots_per_rank
    by_specialty = specialty_languages(rules, build)
    using: list[Trait] = list(each(build, traits.Language))
    if rules.languages.specialty_needs_slot:
        unlisted = by_specialty - {fold(language.name) for language in using}
        using += [held for held in each(build, traits.Specialty) if fold(held.name) in unlisted]
    else:
        using = [language for language in using if fold(language.name) not in by_specialty]
    slots = rules.languages.native_slots + per_rank * max(0, traits.skill_rank(build, skill))
    if (extra := len(using) - slots) > 0:
        names = listed(language.label for language in using)
        message = f"Your languages take {counted(len(using), 'slot')}, and you have {slots}: {names}."
        ranks = range(1, rules.skills.maximum + 1)
        enough = next((r for r in ranks if rules.languages.native_slots + per_rank * r >= len(using)), None)
        fix = f"Remove {extra}, or raise {skill} to {signed(enough)}." if enough else f"Remove {extra}."
        if not rules.languages.specialty_needs_slot:
            fix += f" A language held as a {skill} specialty needs no slot."
        yield TOO_MANY_LANGUAGES(message, fix, using[-1], extent=extra)
