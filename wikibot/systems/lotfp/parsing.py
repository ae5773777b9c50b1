"""Reads the fields of a LotFP sheet."""

import re
from collections.abc import Iterator
from dataclasses import replace

from wikibot.parsing.layout import Layout
from wikibot.systems.base import Translate, UnknownName
from wikibot.systems.lotfp import traits
from wikibot.systems.lotfp.rules import Rules
from wikibot.systems.model import Trait
from wikibot.wikitext.markup import Item, Unreadable, is_nothing, refuse_templates
from wikibot.wikitext.numbers import Rank, name_and_rank, rank, with_dots
from wikibot.words import fold

_ORDINAL = re.compile(r"(?i)(?<=\d)(?:st|nd|rd|th)(?: level)?$")


class Parser:
    def __init__(self, rules: Rules) -> None:
        self.skills = {fold(name): name for name in rules.skills.names}
        self.classes = {fold(name): name for name in (*rules.starting_values, *rules.points.classes)}
        # The game writes a skill as a chance: "3 in 6".
        self._out_of = re.compile(rf"(?<=\d)(?: ?/ ?|[ -]in[ -]){rules.challenges.sides}$")
        examples = {
            "class": next(iter(rules.points.classes), ""),
            "skills": ", ".join(f"{name} {rules.skills.start}" for name in rules.skills.names[:2]),
        }
        ranks = ("level", *self.skills)
        self.layout = Layout(ranks, ("class",), {"skills": "skill"}, {}, (*self.classes,), examples)

    def read(self, field: str, item: Item, translate: Translate) -> Iterator[Trait]:
        if field == "class":
            refuse_templates(item)
            if re.search(r"\d", item.text):
                raise Unreadable("has a number, which belongs in “level”")
            if not is_nothing(item.text):
                yield traits.Class(self.classes.get(translate(item.text), item.text))
        elif field == "level":
            yield replace(traits.FIRST_LEVEL, level=_bare(rank(_ORDINAL.sub("", with_dots(item)), {})))
        elif re.search(r"[+＋] ?\d", item.text):
            raise Unreadable("has a plus sign, so it could be the skill's value or the points spent on it")
        elif field == "skills":
            name, ranked = name_and_rank(self._out_of.sub("", with_dots(item)), {})
            if translate(name) not in self.skills:
                raise UnknownName(name, self.skills.values())
            yield traits.Skill(self.skills[translate(name)], level=_bare(ranked))
        else:
            yield traits.Skill(
                self.skills[field], level=_bare(rank(self._out_of.sub("", with_dots(item)), {}))
            )


def _bare(ranked: Rank) -> int:
    if ranked.remarks:
        raise Unreadable("is not a whole number")
    return ranked.value
