"""LotFP behind the interface of a system. All but its ways of writing a value comes from its definition.

That is in the format of a game file. It is built here, and not read from a file, because LotFP's house rules
have keys of their own: those of rules/lotfp.toml. They are already validated, so the tables are constructed
without being checked again.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from wikibot.model.findings import Finding
from wikibot.systems.base import Translate
from wikibot.systems.datafile.definition import GameDefinition, OwnCheck, Pool, TraitTable
from wikibot.systems.datafile.game import DefinedSystem
from wikibot.systems.lotfp.rules import LotFPRules
from wikibot.systems.model import Build, Funds, Trait
from wikibot.wikitext.markup import Item, Unreadable, is_nothing, refuse_templates
from wikibot.words import listed

_ORDINAL = re.compile(r"(?i)(?<=\d)(?:st|nd|rd|th)(?: level)?$")
POINTS = "skill points"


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


def definition_of(rules: LotFPRules) -> GameDefinition:
    classes, points = rules.points.classes, rules.points
    has_points = f"has({', '.join(repr(f'class: {name}') for name in classes)})"
    who = listed(classes, "or a").replace("{", "").replace("}", "")
    traits, check = TraitTable.model_construct, OwnCheck.model_construct
    return GameDefinition.model_construct(
        id="lotfp",
        title="LotFP",
        summary="Level {level} {class}",
        progression=rules.progression,
        traits={
            "class": traits(
                shape="choice",
                names=[*rules.starting_values, *classes],
                any_name=True,
                starts=rules.starting_values,
            ),
            "level": traits(shape="number", start=1, minimum=1, after_approval="review"),
            "skills": traits(
                shape="ranks",
                names=rules.skills.names,
                start=rules.skills.start,
                maximum=rules.skills.maximum,
                needs=has_points,
                cost=1,
                pool=POINTS,
            ),
        },
        pools={
            POINTS: Pool.model_construct(
                size=f"{points.first_level} + {points.per_level} * max(0, level - 1)",
                source="Level {level}",
                needs=has_points,
            )
        },
        checks={
            "skill-out-of-range": check(
                replaces="rank-out-of-range",
                on="skills",
                explanation="A skill is below its starting value or above the highest. A low skill returns no"
                " points, and a high one is costed as written.",
            ),
            "skill-needs-specialist": check(
                replaces="prerequisite-missing",
                on="skills",
                message=f"{{name}} is {{rank}}, but only a {who} raises skills.",
                fix="Set it to {start}, or correct the class.",
                explanation="Only a Specialist raises skills. House rules may give other classes their own"
                " starting values.",
            ),
            "skill-points-overspent": check(
                replaces="pool-overspent",
                on=POINTS,
                explanation="Each step above a skill's starting value takes a point, and the sheet spends"
                " more than its level gives.",
            ),
            "level-below-first": check(
                replaces="rank-out-of-range",
                on="level",
                message="The level is {rank}, but levels start at 1.",
                explanation="Levels start at 1.",
            ),
            "level-gained": check(
                replaces="change-needs-review",
                on="level",
                explanation="The level is higher than the one that staff last approved.",
            ),
            "class-changed": check(
                replaces="change-needs-review",
                on="class",
                explanation="The class differs from the one that staff last approved.",
            ),
        },
    )
