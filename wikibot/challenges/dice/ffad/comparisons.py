"""A character's chances at each difficulty, and what one more BP would change."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import replace
from fractions import Fraction
from math import ceil

from wikibot.challenges.dice.base import Comparison, any_success
from wikibot.challenges.dice.ffad.degrees import against_difficulty, against_opponent
from wikibot.challenges.dice.ffad.notation import Difficulty
from wikibot.challenges.dice.ffad.sides import FORTUNE, SPECIALTY, Action, Side
from wikibot.challenges.dice.rules import FFaDRules
from wikibot.games.model import Build, Trait, each, level_of
from wikibot.words import fold, signed

Target = Difficulty | int
"""A difficulty, or an opponent's value."""


def outcomes(rules: FFaDRules, value: int, target: Target) -> dict[str, Fraction]:
    if isinstance(target, Difficulty):
        return against_difficulty(rules.challenges, value, target.number)
    return against_opponent(rules.challenges, value, target)


def _row(rules: FFaDRules, value: int, asked: Target | None) -> dict[str, Fraction]:
    levels = rules.challenges.difficulties
    targets: dict[str, Target] = {name: Difficulty(number, name) for name, number in levels.items()}
    if isinstance(asked, int):
        targets["Opposed"] = asked
    elif asked and asked.number not in levels.values():
        targets[asked.label.capitalize()] = asked
    return {name: any_success(outcomes(rules, value, target)) for name, target in targets.items()}


def chances(side: Side, actions: list[Action], asked: Target | None) -> Comparison:
    rows = {action.label: _row(side.rules, side.value(action), asked) for action in actions}
    return Comparison("chances", "Chance of success", rows)


def likely_actions(side: Side, partial: Action) -> list[Action]:
    """The action with each attribute. If it names no skill, also the best of those with each skill held."""
    actions = [replace(partial, attribute=name) for name in side.rules.attributes.names]
    if not partial.skill:
        best = max(actions, key=side.value)
        actions += [replace(best, skill=skill.name) for skill in each(side.build, "skill") if skill.level]
        actions += [
            replace(best, skill=held.name, specialty=held.detail) for held in each(side.build, SPECIALTY)
        ]
    return actions


def one_more_bp(side: Side, action: Action, asked: Target | None) -> Comparison:
    """Compare the lawful ways to use one more BP on this action."""
    rules = side.rules
    spent, errors = rules.game.spent(side.build), _errors(rules, side.build)
    values = {"Now": side.value(action), "Kept as Fortune": _value_after(side, action, {FORTUNE: 1})}
    for label, bought, gains, improved in _purchases(side, action):
        build = {**side.build, bought.key: bought}
        price = ceil(rules.game.spent(build) - spent)
        if price <= 1 and _errors(rules, build) <= errors:
            value = _value_after(side, improved, {**gains, FORTUNE: 1 - price})
            values[label if price == 1 else f"{label}, which is free"] = value
    rows = {label: _row(rules, value, asked) for label, value in values.items()}
    return Comparison("one_more_bp", f"{action.label}, with one more BP", rows)


def _purchases(side: Side, action: Action) -> Iterator[tuple[str, Trait, dict[str, int], Action]]:
    rules, kind_of = side.rules, side.rules.game.book.kind
    for kind, name in ((kind_of("attributes"), action.attribute), (kind_of("skills"), action.skill)):
        if name in kind.names:
            rank = level_of(side.build, (kind.noun, fold(name))) + 1
            yield f"{name} to {signed(rank)}", kind.trait(name, rank), {name: 1}, action
    if action.skill in rules.skill_kind.names and not action.specialty:
        specialty = kind_of("specialties").trait(action.skill, 1, "a new one")
        yield "A specialty that fits", specialty, {}, replace(action, specialty=specialty.detail)
    if not action.power:
        power = kind_of("powers").trait("a new one", bonus=rules.powers.minimum_bonus)
        yield (
            f"A {signed(rules.powers.minimum_bonus)} power that fits",
            power,
            {},
            replace(action, power=power),
        )


def _value_after(side: Side, action: Action, gains: Mapping[str, int]) -> int:
    changed = copy(side)
    changed.lost = side.lost.copy()
    changed.lost.subtract(gains)
    return changed.value(action)


def _errors(rules: FFaDRules, build: Build) -> set[tuple[str, str, int]]:
    return {(*found.identity, found.extent) for found in rules.game.check(build) if found.severity == "error"}


def spending_early(side: Side) -> Iterator[str]:
    """Warn if spending one BP now would lower the Fortune modifier."""
    fortune = side.rank(FORTUNE)
    now, after = (side.rules.fortune.modifier(points) for points in (fortune, fortune - 1))
    if now != after and fortune > side.rules.fortune.minimum:
        change = f"from {signed(now)} to {signed(after)}"
        yield f"Spending 1 BP before the next one arrives takes the Fortune modifier {change}."
