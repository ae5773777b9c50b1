"""LotFP behind the interface of a system. All but its ways of writing a value comes from its definition."""

import re
from collections.abc import Iterator
from dataclasses import replace

from wikibot.model.findings import Finding
from wikibot.systems.base import Translate
from wikibot.systems.datafile.game import DefinedSystem
from wikibot.systems.lotfp.definition import definition_of
from wikibot.systems.lotfp.rules import LotFPRules
from wikibot.systems.model import Build, Funds, Trait
from wikibot.wikitext.markup import Item, Unreadable, is_nothing, refuse_templates

_ORDINAL = re.compile(r"(?i)(?<=\d)(?:st|nd|rd|th)(?: level)?$")


class LotFP(DefinedSystem[LotFPRules]):
    """The class, level and skills of Lamentations of the Flame Princess."""

    id = "lotfp"
    title = "LotFP"
    template = "LotFP sheet"
    rules_model = LotFPRules
    wiki_templates = "lotfp"

    def __init__(self, rules: LotFPRules) -> None:
        super().__init__(rules, definition_of(rules))

    def read(self, field: str, item: Item, translate: Translate) -> Iterator[Trait | Finding]:
        """Also read a level as "3rd", and a skill as a chance, "3 in 6". A class is all of its field."""
        if field == "class":
            refuse_templates(item)
            if re.search(r"\d", item.text):
                raise Unreadable("has a number, which belongs in “level”")
            classes = self.book.kind(field)
            name = classes.listed(translate(item.text)) or item.text
            return iter([] if is_nothing(item.text) else [classes.trait(name)])
        if field != "level" and re.search(r"[+＋] ?\d", item.text):
            raise Unreadable("has a plus sign, so it could be the skill's value or the points spent on it")
        out_of = rf"(?<=\d)(?: ?/ ?|[ -]in[ -]){self.rules.challenges.sides}$"
        text = re.sub(_ORDINAL if field == "level" else out_of, "", item.text)
        return super().read(field, replace(item, text=text), translate)

    def advise(self, build: Build, funds: Funds | None) -> list[str]:
        is_all_spent = any(pool.left == 0 for pool in self.pools(build, None))
        next_level = [f"The next level gives {self.rules.points.per_level} more."] if is_all_spent else []
        return [*super().advise(build, funds), *next_level]
