"""LotFP behind the interface of a system."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from wikibot.model.findings import Finding
from wikibot.parsing.layout import Layout
from wikibot.systems.base import System, Translate
from wikibot.systems.lotfp import checks, points, traits
from wikibot.systems.lotfp.parsing import Parser
from wikibot.systems.lotfp.rules import Rules
from wikibot.systems.model import Build, Career, Funds, Trait, level_of
from wikibot.systems.ruleset import Progression
from wikibot.wikitext.markup import Item
from wikibot.words import counted, fold, number

if TYPE_CHECKING:
    from wikibot.systems.play import Referee


class LotFP(System[Rules]):
    id = "lotfp"
    title = "LotFP"
    template = "LotFP sheet"
    rules_model = Rules
    wiki_templates = "lotfp"

    @cached_property
    def _parser(self) -> Parser:
        return Parser(self.rules)

    @property
    def layout(self) -> Layout:
        return self._parser.layout

    @property
    def progression(self) -> Progression:
        return self.rules.progression

    def read(self, field: str, item: Item, translate: Translate) -> Iterator[Trait]:
        return self._parser.read(field, item, translate)

    def complete(self, build: Build) -> Build:
        whole = {traits.CLASS: traits.NO_CLASS, traits.LEVEL: traits.FIRST_LEVEL, **build}
        for name in self.rules.skills.names:
            blank = traits.Skill(name, level=points.start_of(self.rules, whole, name), field=fold(name))
            whole.setdefault(blank.key, blank)
        return whole

    def check(self, build: Build, funds: Funds | None) -> Iterator[Finding]:
        for check in checks.BUILD_CHECKS:
            yield from check(self.rules, build)

    def check_career(self, career: Career) -> Iterator[Finding]:
        return checks.changes_for_review(career)

    def may_lower(self, trait: Trait, build: Build) -> bool:
        """A class with no points has to stand at its starting values, whatever the class was before."""
        return (
            isinstance(trait, traits.Skill)
            and not self.rules.points.are_for(build[traits.CLASS].name)
            and level_of(build, trait.key) == points.start_of(self.rules, build, trait.name)
        )

    def describe(self, build: Build) -> str:
        return f"Level {number(build[traits.LEVEL].level)} {build[traits.CLASS].name}".strip()

    def advise(self, build: Build, funds: Funds | None) -> list[str]:
        budget = points.budget(self.rules, build)
        if not budget or budget.left < 0:
            return []
        more = f"The next level gives {self.rules.points.per_level} more."
        return [
            budget.arithmetic,
            f"{counted(budget.left, 'point')} can be spent now." if budget.left else more,
        ]

    @staticmethod
    def referee() -> "type[Referee[Rules]]":
        from wikibot.systems.lotfp.referee import LotFPReferee

        return LotFPReferee
