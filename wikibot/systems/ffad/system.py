"""FFaD behind the interface of a system."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from wikibot.model.findings import Finding
from wikibot.parsing.layout import Layout
from wikibot.systems.base import System, Translate
from wikibot.systems.ffad import costs, fortune, progression, traits
from wikibot.systems.ffad.checks import BUILD_CHECKS
from wikibot.systems.ffad.checks.ranks import specialty_languages
from wikibot.systems.ffad.parsing import Parser
from wikibot.systems.ffad.rules import FFaDRules
from wikibot.systems.model import Build, Career, Cost, Funds, Trait, each
from wikibot.systems.ruleset import Earning, Progression
from wikibot.wikitext.markup import Item, parse_list
from wikibot.words import fold

_RACE_TYPE = traits.RaceType("").key
_BLOODLINE = traits.Bloodline("").key
_NO_RACE = traits.Race("", field="race")


class FFaD(System[FFaDRules]):
    """FurryFaire Diceless: attributes, skills and powers, bought with Build Points."""

    id = "ffad"
    title = "FFaD"
    template = "FFaD sheet"
    rules_model = FFaDRules
    wiki_templates = "ffad"
    currency = fortune.BP
    price_codes = frozenset({fortune.FORTUNE_BELOW_MINIMUM.code})

    @cached_property
    def _parser(self) -> Parser:
        return Parser(self.rules)

    @property
    def layout(self) -> Layout:
        return self._parser.layout

    @property
    def progression(self) -> Progression:
        return self.rules.progression

    @property
    def earning(self) -> Earning:
        return self.rules.earning

    def split(self, field: str, raw: str) -> Sequence[Item]:
        return self._parser.regroup(field, parse_list(raw))

    def read(self, field: str, item: Item, translate: Translate) -> Iterable[Trait | Finding]:
        return self._parser.read(field, item, translate)

    def complete(self, build: Build) -> Build:
        whole = dict(build)
        race = next(each(build, traits.Race), _NO_RACE)
        if stated := whole.pop(_RACE_TYPE, None):
            race = replace(race, stated_type=stated.name)
        line = whole.pop(_BLOODLINE, None)
        if line and not race.name:
            race = traits.Race(line.name, race.stated_type, field=line.field, line=line.line)
        elif line and costs.race_type(self.rules, race) in ("mundane", None):
            race = replace(race, name=f"{race.name} ({line.name} bloodline)", stated_type="bloodline")
        whole[traits.RACE] = race
        return whole

    def costs(self, build: Build) -> list[Cost]:
        return costs.itemise(self.rules, build)

    def affords(self, build: Build, funds: Funds) -> bool:
        return funds.earned + funds.saved - self.spent(build) >= self.rules.fortune.minimum

    def check(self, build: Build, funds: Funds | None) -> Iterator[Finding]:
        for check in BUILD_CHECKS:
            yield from check(self.rules, build)
        if funds:
            yield from fortune.overspending(self.rules, self.spent(build) - funds.saved, funds)

    def check_career(self, career: Career) -> Iterable[Finding]:
        return progression.changes_for_review(self.rules, career)

    def rename_group(self, trait: Trait) -> Hashable | None:
        if trait.ranked:
            return None
        skill = trait.skill if isinstance(trait, traits.Specialty) else None
        form = trait.form if isinstance(trait, traits.Language) else None
        return trait.kind, skill, form, costs.price(self.rules, trait)

    def may_lower(self, trait: Trait, build: Build) -> bool:
        return isinstance(trait, traits.Language) and fold(trait.name) in specialty_languages(
            self.rules, build
        )

    def describe(self, build: Build) -> str:
        held = (*each(build, traits.Race), *each(build, traits.Order))
        return ", ".join(trait.name for trait in held if trait.name)

    def advise(self, build: Build, funds: Funds | None) -> list[str]:
        if not funds:
            return []
        return list(fortune.advice(self.rules, build, funds.earned + funds.saved - self.spent(build)))
