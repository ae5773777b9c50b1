"""FFaD behind the interface of a system, with the limit on Fortune and the advice on spending it."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import takewhile

from wikibot.model.findings import Finding, Spot, define
from wikibot.parsing.layout import FORTUNE, Layout
from wikibot.systems.base import System, Translate
from wikibot.systems.checks import spend_less
from wikibot.systems.ffad import costs, traits
from wikibot.systems.ffad.checks import BUILD_CHECKS
from wikibot.systems.ffad.checks.purchases import changes_for_review
from wikibot.systems.ffad.checks.ranks import specialty_languages
from wikibot.systems.ffad.parsing.named import PRICE_DIFFERS
from wikibot.systems.ffad.parsing.parser import Parser
from wikibot.systems.ffad.rules import FFaDRules
from wikibot.systems.model import Build, Career, Cost, Currency, Funds, Trait, each
from wikibot.systems.ruleset import Earning, Progression
from wikibot.wikitext.markup import Item, Unreadable, parse_list
from wikibot.words import fold, listed, number, signed

_RACE_TYPE = traits.RaceType("").key
_BLOODLINE = traits.Bloodline("").key
_NO_RACE = traits.Race("", field="race")
BP = Currency("BP", "Fortune")
FORTUNE_BELOW_MINIMUM = define(
    "fortune-below-minimum",
    "error",
    """Fortune is BP earned less BP spent. Spending more than was earned is allowed, but only down to the
    limit in the rules.""",
)


class FFaD(System[FFaDRules]):
    """FurryFaire Diceless: attributes, skills and powers, bought with Build Points."""

    id = "ffad"
    title = "FFaD"
    template = "FFaD sheet"
    rules_model = FFaDRules
    wiki_templates = "ffad"
    currency = BP
    price_codes = frozenset({FORTUNE_BELOW_MINIMUM.code})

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
        if not self.changes:
            return self._parser.read(field, item, translate)
        # A price that is noted beside a name may be an old one, which must not make the item wrong.
        try:
            found = list(self._parser.read(field, item, translate))
        except Unreadable:
            if (earlier := self._earlier_reading(field, item, translate)) is None:
                raise
            return earlier
        if any(map(_is_price_warning, found)) and self._earlier_reading(field, item, translate):
            return [each for each in found if not _is_price_warning(each)]
        return found

    def _earlier_reading(self, field: str, item: Item, translate: Translate) -> list[Trait | Finding] | None:
        """Read an item under the latest earlier rules that can read it and agree with its noted price."""
        past = takewhile(lambda system: system is not self, (change.before for change in self.changes))
        for system in reversed([system for system in past if isinstance(system, FFaD)]):
            with suppress(Unreadable):
                found = list(system._parser.read(field, item, translate))
                if not any(map(_is_price_warning, found)):
                    return found
        return None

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
            yield from _overspending(self.rules, self.spent(build) - funds.saved, funds)

    def check_career(self, career: Career) -> Iterable[Finding]:
        return changes_for_review(self.rules, career)

    def rename_group(self, trait: Trait) -> Hashable | None:
        if trait.ranked:
            return None
        skill = trait.skill if isinstance(trait, traits.Specialty) else None
        form = trait.form if isinstance(trait, traits.Language) else None
        return trait.kind, skill, form, costs.price(self.rules, trait)

    def may_lower(self, trait: Trait, build: Build) -> bool:
        is_language = isinstance(trait, traits.Language)
        return is_language and fold(trait.name) in specialty_languages(self.rules, build)

    def describe(self, build: Build) -> str:
        held = (*each(build, traits.Race), *each(build, traits.Order))
        return ", ".join(trait.name for trait in held if trait.name)

    def advise(self, build: Build, funds: Funds | None) -> list[str]:
        if not funds:
            return []
        return list(_advice(self.rules, build, funds.earned + funds.saved - self.spent(build)))


def _is_price_warning(found: Trait | Finding) -> bool:
    return isinstance(found, Finding) and found.code == PRICE_DIFFERS.code


def _overspending(rules: FFaDRules, spent: int, funds: Funds) -> Iterator[Finding]:
    limit = rules.fortune.minimum
    fortune = funds.earned - spent
    if (excess := limit - fortune) <= 0:
        return
    message = (
        f"Fortune is {number(fortune)}: {spent} BP spent, {number(funds.earned)} earned,"
        f" and the limit is {number(limit)}."
    )
    yield FORTUNE_BELOW_MINIMUM(message, spend_less(excess, funds, BP), Spot(FORTUNE), extent=spent)


def _advice(rules: FFaDRules, build: Build, fortune: int) -> Iterator[str]:
    room = fortune - rules.fortune.minimum
    if room < 0:
        return
    if options := [f"{name} ({cost} BP)" for name, cost in _on_offer(rules, build) if 0 < cost <= room]:
        yield f"Up to {room} BP can be spent now, on {listed(options, 'or')}."
    else:
        yield f"Nothing more can be bought now: Fortune stops at {number(rules.fortune.minimum)}."
    now = rules.fortune.modifier(fortune)
    sentence = f"The Fortune modifier is {signed(now)}."
    for spend in range(1, min(room, 2 * rules.fortune.step) + 1):
        if (lower := rules.fortune.modifier(fortune - spend)) != now:
            sentence += f" Spending {spend} BP takes it to {signed(lower)}."
            break
    yield sentence


def _on_offer(rules: FFaDRules, build: Build) -> Iterator[tuple[str, int]]:
    most = rules.attributes.maximum
    if most == "none" or any(traits.attribute_rank(build, name) < most for name in rules.attributes.names):
        yield "an attribute point", rules.attributes.cost
    if any(traits.skill_rank(build, name) < rules.skills.maximum for name in rules.skills.names):
        yield "a skill rank", rules.skills.cost
    yield "a specialty", rules.specialties.cost
    if any(each(build, traits.Order)):
        yield "an order's ability", rules.orders.ability_cost
    yield "a power", rules.powers.cost_without_bonus
    yield "a psionic field", rules.psionics.cost
    yield "a sorcery path", rules.sorcery.cost
