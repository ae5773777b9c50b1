"""Reads what the person who runs a scene types: "swords: Prowess + Combat (Spears) vs Strength + Combat"."""

import re
from collections import Counter
from typing import NamedTuple

from wikibot.challenges.dice.base import as_number, named
from wikibot.challenges.dice.ffad.sides import (
    FORTUNE,
    POWERS,
    SOME_ATTRIBUTE,
    SOME_SKILL,
    SPECIALTY,
    Action,
    Side,
)
from wikibot.challenges.dice.rules import FFaDRules
from wikibot.errors import WikibotError
from wikibot.games.model import each
from wikibot.wikitext.numbers import NUMBER
from wikibot.words import fold, listed, quoted

_RANKED = re.compile(rf"(.*?)(?:^|\s)({NUMBER})")
_WITH_BRACKETS = re.compile(r"([^()]*)\(([^()]*)\)")
_EXAMPLE = "“swords: Prowess + Combat vs Strength + Combat”"


class Difficulty(NamedTuple):
    """A number to reach, with its name."""

    number: int
    label: str


class Contest(NamedTuple):
    """One check of a conflict. `kind` is the name that the person gave it, such as "swords"."""

    kind: str
    action: Action | None
    """None for a kind that is only named, because the conflict goes back to it."""
    against: Action | Difficulty | None


def read_contest(text: str, actor: Side, opponent: Side) -> Contest:
    kind, colon, rest = (part.strip() for part in text.partition(":"))
    halves = re.split(r"(?i)\s(?:vs\.?|versus)\s", rest if colon else text)
    if kind and not colon and len(halves) == 1:
        return Contest(kind, None, None)
    if not kind or not colon or len(halves) != 2:
        raise WikibotError(f"--check {quoted(text)} is not written like {_EXAMPLE}.")
    action, against = read_action(halves[0], actor), halves[1].strip()
    if as_number(against) is not None:
        raise WikibotError(f"“vs {against}” could mean “vs difficulty {against}” or “vs value {against}”.")
    word, _, level = against.partition(" ")
    if fold(word) == "difficulty":
        return Contest(kind, action, read_difficulty(level, actor.rules))
    if fold(against) in map(fold, actor.rules.challenges.difficulties):
        return Contest(kind, action, read_difficulty(against, actor.rules))
    return Contest(kind, action, read_action(against, opponent))


def read_difficulty(text: str, rules: FFaDRules) -> Difficulty:
    if (number := as_number(text)) is not None:
        return Difficulty(number, f"difficulty {text.strip()}")
    levels = rules.challenges.difficulties
    name = named(text.replace("-", " "), levels, "a difficulty or a whole number")
    return Difficulty(levels[name], f"{name} ({levels[name]})")


def read_action(text: str, side: Side) -> Action:
    """Read terms joined by plus signs, and then perhaps ", cost 2 Resolve"."""
    terms, *costs = re.split(r"(?i),\s*cost(?:s|ing)?\s", " ".join(text.split()))
    action = Action(cost=read_points(", ".join(costs), side.rules) if costs else Counter())
    name, rank = _name_and_rank(terms)
    if fold(name) in ("", "value") and rank is not None:
        if rank < (least := side.rules.challenges.minimum_value):
            raise WikibotError(f"A value is at least {least}.")
        action.attribute, action.value = SOME_ATTRIBUTE, rank
        return action
    # A plus sign that touches a digit belongs to a rank.
    for term in re.split(r"\+(?!\d)", terms):
        _add_term(action, term.strip(), side)
    if not action.attribute:
        raise WikibotError(f"{quoted(terms)} names no attribute for {side.name}.")
    return action


def _add_term(action: Action, term: str, side: Side) -> None:
    rules = side.rules
    specialties = [trait.detail for trait in each(side.build, SPECIALTY)]
    powers = [trait.name for trait in each(side.build, *POWERS)]
    bracketed = _WITH_BRACKETS.fullmatch(term)
    name, rank = _name_and_rank(bracketed[1] if bracketed else term)
    if not bracketed and fold(name) in map(fold, rules.attributes.names):
        add_attribute(action, term, side)
    elif fold(name) in map(fold, rules.skill_kind.names):
        add_skill(action, term, side)
    elif fold(term) in map(fold, powers):
        add_power(action, term, side)
    elif fold(term) in map(fold, specialties):
        add_specialty(action, term, side)
    elif not bracketed and fold(name) == "bonus" and rank is not None:
        action.bonus += rank
    elif not name:
        raise WikibotError("Each term needs a name: a rank is “Combat 2”, and a bonus is “bonus 2”.")
    else:
        choices = (*rules.attributes.names, *rules.skill_kind.names, *specialties, *powers)
        named(term, choices, f"an attribute, a skill, a specialty or a power of {side.name}")


def add_attribute(action: Action, text: str, side: Side) -> None:
    name, rank = _name_and_rank(text)
    name = (
        named(name, side.rules.attributes.names, "an attribute or a whole number") if name else SOME_ATTRIBUTE
    )
    _only_one("attribute", action.attribute, name)
    side.state(name, rank)
    action.attribute = name


def add_skill(action: Action, text: str, side: Side) -> None:
    bracketed = _WITH_BRACKETS.fullmatch(text)
    name, rank = _name_and_rank(bracketed[1] if bracketed else text)
    name = named(name, side.rules.skill_kind.names, "a skill or a whole number") if name else SOME_SKILL
    if not (action.specialty and action.skill == name):
        _only_one("skill", action.skill, name)
    side.state(name, rank)
    action.skill = name
    if bracketed:
        add_specialty(action, bracketed[2].strip(), side)


def add_specialty(action: Action, name: str, side: Side) -> None:
    """Add the named specialty to the action; or, with no name, the skill's only one."""
    _only_one("specialty", action.specialty, name)
    if not side.character:
        action.specialty = name or "specialty"
        return
    held = {s.detail: s for s in each(side.build, SPECIALTY) if action.skill in ("", s.name)}
    what = f"{action.skill} specialty".strip()
    if not held:
        raise WikibotError(f"{side.name} has no {what}.")
    if not name and len(held) > 1:
        raise WikibotError(f"Which {what} of {side.name}: {listed(held, 'or')}?")
    specialty = held[named(name, held, f"{side.name}'s {what}") if name else next(iter(held))]
    action.skill, action.specialty = specialty.name, specialty.detail


def add_power(action: Action, name: str, side: Side) -> None:
    if not side.character:
        raise WikibotError("A power's name needs a sheet. Without one, give its --bonus.")
    held = {effect.name: effect for effect in each(side.build, *POWERS)}
    power = held[named(name, held, f"a power of {side.name}")]
    _only_one("power", action.power.name if action.power else "", power.name)
    action.power = power


def read_points(text: str, rules: FFaDRules) -> Counter[str]:
    """Points lost, as in "2 Resolve, 1 Fortune", or "Prowess −1" as fatigue is printed."""
    points: Counter[str] = Counter()
    for item in re.split(r",|\band\b", text):
        first, _, rest = item.strip().partition(" ")
        name, amount = _name_and_rank(item) if as_number(first) is None else (rest, as_number(first))
        if not name or amount is None:
            raise WikibotError(f"{quoted(text)} is not written like “2 Resolve” or “1 Resolve, 1 Fortune”.")
        points[
            named(name, (*rules.attributes.names, SOME_ATTRIBUTE, FORTUNE), "an attribute or Fortune")
        ] += abs(amount)
    return points


def read_tenacity(text: str, side: Side) -> str:
    name, rank = _name_and_rank(text)
    group = side.rules.fatigue.group
    name = named(name or text, side.rules.attributes.groups[group], f"a {group} attribute")
    if rank is not None:
        side.state(name, rank)
    return name


def _name_and_rank(text: str) -> tuple[str, int | None]:
    match = _RANKED.fullmatch(text.strip())
    rank = as_number(match[2]) if match else None
    return (match[1].strip(), rank) if match and rank is not None else (text.strip(), None)


def _only_one(what: str, earlier: str, later: str) -> None:
    if earlier:
        raise WikibotError(f"A side uses one {what} in a check, not both {earlier} and {later}.")
