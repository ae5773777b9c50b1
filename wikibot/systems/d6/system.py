"""D6 behind the interface of a system."""

from collections.abc import Hashable, Iterator
from functools import cached_property

from wikibot.model.findings import Finding
from wikibot.parsing.layout import Layout
from wikibot.systems.base import System, Translate
from wikibot.systems.d6 import parsing, traits
from wikibot.systems.d6.checks import BUILD_CHECKS
from wikibot.systems.d6.progression import CAREER_CHECKS
from wikibot.systems.d6.rules import D6Rules
from wikibot.systems.model import Build, Career, Funds, Trait, each, level_of
from wikibot.systems.ruleset import Progression
from wikibot.wikitext.markup import Item

# Stored spells are used up, and a change to any of the others has a review of its own.
_MAY_GO = (traits.StoredSpell, traits.Vocation, traits.VocationSkill, traits.Mastery)


class D6(System[D6Rules]):
    """A roll-under game with no points. Abilities are fixed at approval, and skills take time to learn."""

    id = "d6"
    title = "D6"
    template = "D6 sheet"
    rules_model = D6Rules
    wiki_templates = "d6"

    @cached_property
    def layout(self) -> Layout:
        return parsing.layout(self.rules)

    @property
    def progression(self) -> Progression:
        return self.rules.progression

    def read(self, field: str, item: Item, translate: Translate) -> Iterator[Trait | Finding]:
        return parsing.read(field, item, translate)

    def check(self, build: Build, funds: Funds | None) -> Iterator[Finding]:
        for check in BUILD_CHECKS:
            yield from check(self.rules, build)

    def check_career(self, career: Career) -> Iterator[Finding]:
        for check in CAREER_CHECKS:
            yield from check(self.rules, career)

    def rename_group(self, trait: Trait) -> Hashable | None:
        return None if isinstance(trait, _MAY_GO) else (trait.kind, trait.level)

    def may_lower(self, trait: Trait, build: Build) -> bool:
        if isinstance(trait, traits.Ability):
            return level_of(build, trait.key) == self.rules.abilities.maximum
        return isinstance(trait, _MAY_GO)

    def describe(self, build: Build) -> str:
        words = [trait.name for kind in (traits.Vocation, traits.Caster) for trait in each(build, kind)]
        return ", ".join([*words, *(f"master of {held.name}" for held in each(build, traits.Mastery))])
