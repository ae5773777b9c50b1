"""What one side brings to a D6 test."""

from dataclasses import dataclass, replace

from wikibot.dice.base import Contestant, as_number, named
from wikibot.errors import WikibotError
from wikibot.systems.d6 import traits
from wikibot.systems.d6.rules import D6Challenges
from wikibot.systems.model import each
from wikibot.words import fold, nearest, quoted


@dataclass(frozen=True)
class Attempt:
    """An ability's score, with what the character knows of the skill that the test needs."""

    score: int
    ability: str = "ability"
    skill: str = ""
    unskilled: bool = False
    mastered: bool = False
    vocation: bool = False

    def parts(self, rules: D6Challenges) -> list[tuple[int, str]]:
        parts = [(self.score, self.ability)]
        if self.unskilled:
            parts.append((rules.unskilled, f"lacking {self.skill or 'the skill'}"))
        if self.mastered:
            parts.append((rules.mastered, "mastered"))
        return parts

    def total(self, rules: D6Challenges) -> int:
        return sum(points for points, _ in self.parts(rules))


def attempt_of(character: Contestant | None, ability: str, skill: str = "") -> Attempt:
    """Find the score and the modifiers. A known skill or spell uses its own ability, unless one is named."""
    if character is None:
        if (score := as_number(ability)) is None or skill:
            raise WikibotError(f"{quoted(skill or ability)} is not a whole number. A name needs a sheet.")
        return Attempt(score)
    build = character.build
    held = {fold(trait.name): trait for trait in each(build, traits.Governed)}
    known = held.get(fold(skill))
    if not ability and not (known and known.ability):
        meant = None if known else nearest(skill, (trait.name for trait in held.values()), cutoff=0.7)
        raise WikibotError(
            f"The sheet of {character.name} gives no ability for {quoted(skill)}."
            + (f" Did you mean {meant}?" if meant else " Name the ability that it needs.")
        )
    if (score := as_number(ability)) is not None:
        attempt = Attempt(score)
    else:
        scores = {trait.name: trait.level for trait in each(build, traits.Ability)}
        name = named(ability or (known.ability if known else ""), scores, f"an ability of {character.name}")
        attempt = Attempt(scores[name], name)
    return replace(
        attempt,
        skill=known.name if known else skill,
        unskilled=bool(skill) and not known,
        mastered=bool(known) and traits.has(build, traits.Mastery, skill),
        vocation=traits.is_of_vocation(build, skill),
    )


def opposition(character: Contestant | None, text: str) -> Attempt:
    """Reads a score, an ability, a skill, or a skill with its ability in brackets."""
    skill, bracket, ability = (part.strip() for part in text.removesuffix(")").partition("("))
    if bracket:
        return attempt_of(character, ability, skill)
    is_skill = character and any(
        traits.has(character.build, k, text) for k in (traits.KnownSkill, traits.Spell)
    )
    return attempt_of(character, "", text) if is_skill else attempt_of(character, text)


def every_attempt(character: Contestant) -> dict[str, Attempt]:
    attempts = {held.name: Attempt(held.level, held.name) for held in each(character.build, traits.Ability)}
    for held in each(character.build, traits.Governed):
        if traits.has(character.build, traits.Ability, held.ability):
            attempts[f"{held.name} ({held.ability})"] = attempt_of(character, "", held.name)
    return attempts
