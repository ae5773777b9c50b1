"""Reads the fields of a D6 sheet."""

import re
from collections.abc import Iterator

from wikibot.model.findings import Finding
from wikibot.parsing.checks import COMMA_IN_ITEM
from wikibot.parsing.layout import Layout
from wikibot.systems.base import Translate
from wikibot.systems.d6 import traits
from wikibot.systems.d6.rules import D6Rules
from wikibot.systems.model import Trait
from wikibot.wikitext.markup import Item, Unreadable, is_nothing, refuse_templates
from wikibot.wikitext.numbers import name_and_rank, with_dots
from wikibot.words import fold, quoted

# Vocation and mastery are lists so that a second one is seen, and not read as part of the first one's name.
_LISTS = {
    "abilities": "ability",
    "skills": "skill",
    "vocation": "vocation",
    "vocation skills": "vocation skill",
    "mastery": "mastery",
    "spells": "spell",
    "marks": "mark",
    "stored spells": "stored spell",
}
_NAMED = {"vocation": traits.Vocation, "marks": traits.Mark, "stored spells": traits.StoredSpell}
_SKILL_NAMES = {"vocation skills": traits.VocationSkill, "mastery": traits.Mastery}
_NAME_AND_ABILITY = re.compile(r"([^():]+?) ?(?:\(([^()]*)\)|(?::| [-–—]) ?([^():]*))?")
_LEVEL_WORD = r"(?:level|lvl|lv)\.?"
_LEVEL = re.compile(
    rf"(?i)\b{_LEVEL_WORD} ?\d+\b|\b\d+(?:st|nd|rd|th)?[ -]{_LEVEL_WORD}|(?<![^ (])\d+(?= ?(?:[(),:]|$))"
)
_LONGEST = 300
# Two names joined into one would slip past a limit or a learning time.
_LIMITED = ("skills", "vocation", "mastery")
_JOINED = re.compile(r"(?i) and |[&/]")


def layout(rules: D6Rules) -> Layout:
    ability, skill = (*rules.abilities.names, "Agility")[0], (*rules.skills.names, "Climbing")[0]
    examples = {
        "abilities": f"{ability} {rules.abilities.maximum}",
        "skills": f"{skill} ({ability})",
        "vocation": "Scout",
        "vocation skills": skill,
        "mastery": skill,
        "caster": next(iter(rules.magic.casters), ""),
        "spells": f"Ward ({ability})",
        "marks": "White eyes",
        "stored spells": "Ward (staff)",
    }
    return Layout((), ("caster",), _LISTS, {}, tuple(map(fold, rules.magic.casters)), examples)


def read(field: str, item: Item, translate: Translate) -> Iterator[Trait | Finding]:
    if field == "abilities":
        name, ranked = name_and_rank(with_dots(item), {})
        if ranked.remarks:
            raise Unreadable("is not an ability and its score, like “Agility 3”")
        yield traits.Ability(name, level=ranked.value)
        return
    refuse_templates(item)
    text = item.text
    if is_nothing(text) or (field == "caster" and fold(text) == "no"):
        return
    if len(text) > _LONGEST:
        raise Unreadable(f"is past the limit of {_LONGEST} characters")
    if field in _LIMITED and _JOINED.search(text):
        message = f"{quoted(text)} is counted as one {_LISTS[field]}."
        yield COMMA_IN_ITEM(message, "If you mean several, put commas between them.", subject=fold(text))
    if field == "caster":
        yield traits.Caster(translate(text))
    elif field in _NAMED:
        yield _NAMED[field](text)
    elif field == "spells":
        yield _spell(text)
    else:
        name, ability = _name_and_ability(text, "Climbing (Agility)")
        if re.search(r"(?:^|[ +-])\d+$", name) or re.search(r"\d", ability):
            raise Unreadable("has a rank, but a skill is either known or not")
        yield traits.KnownSkill(name, ability) if field == "skills" else _SKILL_NAMES[field](name)


def _spell(text: str) -> Trait:
    bare, levels = _LEVEL.subn("", text)
    if levels:
        bare = re.sub(r"\([ ,;]*\)|(?<=\()[ ,;]+|[ ,;]+(?=\))", "", bare)
    name, ability = _name_and_ability(" ".join(bare.split()), "Ward (Mind)")
    return traits.Spell(name, ability, states_level=bool(levels))


def _name_and_ability(text: str, example: str) -> tuple[str, str]:
    if not (match := _NAME_AND_ABILITY.fullmatch(text)):
        raise Unreadable(f"is not a name with its ability in brackets, like “{example}”")
    return match[1], (match[2] or match[3] or "").strip()
