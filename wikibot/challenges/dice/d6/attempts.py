"""What one side brings to a D6 test."""

from dataclasses import dataclass, replace

from wikibot.challenges.dice.base import Contestant, as_number, named
from wikibot.challenges.dice.rules import D6Challenges
from wikibot.errors import WikibotError
from wikibot.games.model import Build, each
from wikibot.words import fold, nearest, quoted

GOVERNED = ("skill", "spell")
"""The kinds of trait that belong to an ability."""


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
    held = {fold(trait.name): trait for trait in each(build, *GOVERNED)}
    known = held.get(fold(skill))
    own_ability = str((known and known.term("ability")) or "")
    if not ability and not own_ability:
        meant = None if known else nearest(skill, (trait.name for trait in held.values()), cutoff=0.7)
        raise WikibotError(
            f"The sheet of {character.name} gives no ability for {quoted(skill)}."
            + (f" Did you mean {meant}?" if meant else " Name the ability that it needs.")
        )
    if (score := as_number(ability)) is not None:
        attempt = Attempt(score)
    else:
        scores = {trait.name: trait.level for trait in each(build, "ability")}
        name = named(ability or own_ability, scores, f"an ability of {character.name}")
        attempt = Attempt(scores[name], name)
    return replace(
        attempt,
        skill=known.name if known else skill,
        unskilled=bool(skill) and not known,
        mastered=bool(known) and _has(build, "mastered skill", skill),
        vocation=_has(build, "vocation skill", skill) and bool(each(build, "vocation")),
    )


def opposition(character: Contestant | None, text: str) -> Attempt:
    """Reads a score, an ability, a skill, or a skill with its ability in brackets."""
    skill, bracket, ability = (part.strip() for part in text.removesuffix(")").partition("("))
    if bracket:
        return attempt_of(character, ability, skill)
    is_skill = character and any(_has(character.build, k, text) for k in GOVERNED)
    return attempt_of(character, "", text) if is_skill else attempt_of(character, text)


def every_attempt(character: Contestant) -> dict[str, Attempt]:
    attempts = {held.name: Attempt(held.level, held.name) for held in each(character.build, "ability")}
    for held in each(character.build, *GOVERNED):
        if _has(character.build, "ability", ability := str(held.term("ability"))):
            attempts[f"{held.name} ({ability})"] = attempt_of(character, "", held.name)
    return attempts


def _has(build: Build, kind: str, name: str) -> bool:
    return (kind, fold(name)) in build
