"""How an approved D6 character may change."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from wikibot.model.findings import Finding, Spot, define
from wikibot.systems.checks import WAIT_FOR_STAFF
from wikibot.systems.d6 import traits
from wikibot.systems.d6.rules import D6Rules
from wikibot.systems.model import Career, Key, each
from wikibot.wikitext.dates import days_after
from wikibot.words import counted, fold, listed, number

ABILITY_RAISED = define(
    "ability-raised",
    "error",
    "After approval, no ability rises and none is added, unless staff accept it.",
)
SKILL_TOO_SOON = define(
    "skill-too-soon",
    "error",
    """A new skill takes time, counted from the latest approval or from the last skill learned. A skill
    that was listed early is learned on the day its time is up, and the error then goes away.""",
)
VOCATION_CHANGED = define(
    "vocation-changed", "review", "The vocation, or its list of skills, differs from what staff approved."
)
MASTERY_CHANGED = define(
    "mastery-changed", "review", "The mastered skill differs from the one that staff approved."
)
GOVERNING_ABILITY_CHANGED = define(
    "governing-ability-changed",
    "review",
    "A skill or a spell belongs to another ability than the one that staff approved.",
)


class Lesson(NamedTuple):
    """The learning of one skill: it takes `days` from `start`, and counts from the day `learned`."""

    skill: traits.KnownSkill
    days: int
    after: str
    """What the days are counted from."""
    start: date
    learned: date


def raised_abilities(rules: D6Rules, career: Career) -> Iterator[Finding]:
    for ability in each(career.current, traits.Ability):
        before = career.approved.build.get(ability.key)
        if before and (rise := ability.level - max(before.level, rules.abilities.minimum)) > 0:
            was, now = number(before.level), number(ability.level)
            message = f"{ability.name} went up from {was} to {now}, but abilities never rise."
            fix = f"Put it back to {was}, or ask staff to approve the change."
            yield ABILITY_RAISED(message, fix, ability, subject=ability.subject, extent=rise)
        elif not before and ability.key not in career.renamed:
            message = f"The ability {ability.name} is new since approval, but abilities never rise."
            fix = "Remove it, or ask staff to approve the change."
            yield ABILITY_RAISED(message, fix, ability, subject=ability.subject, extent=ability.level)


def lessons(rules: D6Rules, career: Career) -> Iterator[Lesson]:
    """Each skill added since approval, in the order of learning: one at a time, the soonest first."""
    first_listed: dict[Key, date] = {}
    for step in career.later:
        for skill in each(step.build, traits.KnownSkill):
            first_listed.setdefault(skill.key, step.day)
    queues: dict[int, deque[traits.KnownSkill]] = defaultdict(deque)
    new = (
        skill for skill in each(career.current, traits.KnownSkill) if skill.key not in career.approved.build
    )
    for skill in sorted(new, key=lambda skill: first_listed[skill.key]):
        if skill.key not in career.renamed:
            of_vocation = traits.is_of_vocation(career.current, skill.name)
            days = rules.skills.vocation_learning_days if of_vocation else rules.skills.learning_days
            queues[days].append(skill)
    after, start = "the approval", career.approved.day
    while any(queues.values()):
        choices = (
            Lesson(queue[0], days, after, start, max(first_listed[queue[0].key], days_after(start, days)))
            for days, queue in queues.items()
            if queue
        )
        # Of two that are ready on one day, the slower goes first, which leaves the shorter wait.
        lesson = min(choices, key=lambda choice: (choice.learned, -choice.days))
        yield lesson
        queues[lesson.days].popleft()
        after, start = f"learning {lesson.skill.name}", lesson.learned


def early_skills(rules: D6Rules, career: Career) -> Iterator[Finding]:
    for skill, days, after, start, learned in lessons(rules, career):
        if learned > career.today:
            message = (
                f"{skill.name} is not learned until {learned}:"
                f" it takes {counted(days, 'day')} after {after} on {start}."
            )
            fix = f"Remove it until {learned}, or wait: it counts from that day."
            yield SKILL_TOO_SOON(message, fix, skill, subject=skill.subject)


def changes_for_review(rules: D6Rules, career: Career) -> Iterator[Finding]:
    for check, kind, field, what in (
        (VOCATION_CHANGED, traits.Vocation, "vocation", "The vocation was"),
        (VOCATION_CHANGED, traits.VocationSkill, "vocation skills", "The vocation's skills were"),
        (MASTERY_CHANGED, traits.Mastery, "mastery", "The mastered skill was"),
    ):
        old, new = (list(each(build, kind)) for build in (career.approved.build, career.current))
        if {trait.key for trait in old} != {trait.key for trait in new}:
            was, now = (listed(trait.name for trait in held) or "none" for held in (old, new))
            subject = f"{field}: {', '.join(sorted(fold(trait.name) for trait in new))}"
            at = new[0] if new else Spot(field)
            finding = check(
                f"{what} {was}, and the sheet now has {now}.", WAIT_FOR_STAFF, at, subject=subject
            )
            yield replace(finding, traits=tuple(sorted({t.key for t in old} ^ {t.key for t in new})))
    for held in each(career.current, traits.Governed):
        before = career.approved.build.get(held.key)
        # When its ability is gone or was never there, the skill had to move.
        if (
            isinstance(before, traits.Governed)
            and fold(before.ability) != fold(held.ability)
            and all(traits.has(career.current, traits.Ability, t.ability) for t in (before, held))
        ):
            message = f"{held.name} belonged to {before.ability}, and now belongs to {held.ability}."
            subject = f"{held.subject} {fold(held.ability)}"
            yield GOVERNING_ABILITY_CHANGED(message, WAIT_FOR_STAFF, held, subject=subject)


CAREER_CHECKS = (raised_abilities, early_skills, changes_for_review)
