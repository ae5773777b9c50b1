"""LotFP in the format of a game file.

It is built here, and not read from a file, because its house rules have keys of their own: those of
rules/lotfp.toml. They are already validated, so the tables are constructed without being checked again.
"""

from wikibot.systems.datafile.definition import GameDefinition, OwnCheck, Pool, TraitTable
from wikibot.systems.lotfp.rules import LotFPRules
from wikibot.words import listed

POINTS = "skill points"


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
