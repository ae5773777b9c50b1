"""A game file behind the interface of a system."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from wikibot.model.findings import Check, Finding, Spot
from wikibot.parsing.layout import EARNED, FORTUNE, SPENT, Layout
from wikibot.systems.base import RulesT, System, Translate
from wikibot.systems.checks import spend_less
from wikibot.systems.datafile import checks
from wikibot.systems.datafile.checks import PoolBalance
from wikibot.systems.datafile.definition import GameDefinition, GameEarning
from wikibot.systems.datafile.evaluation import EarningsUnknown
from wikibot.systems.datafile.pricing import Pricing, allowances
from wikibot.systems.datafile.reading import FieldReader
from wikibot.systems.datafile.rulebook import GameTrait, Rulebook
from wikibot.systems.model import Build, Career, Cost, Currency, Funds, Trait, each, level_of
from wikibot.systems.ruleset import Progression
from wikibot.wikitext.markup import Item
from wikibot.words import fold, listed, number

if TYPE_CHECKING:
    from wikibot.systems.datafile.description import GameDescription


class DefinedSystem(System[RulesT]):
    """A system whose traits, prices and checks all come from a `GameDefinition`."""

    def __init__(self, rules: RulesT, definition: GameDefinition) -> None:
        super().__init__(rules)
        self.definition, self.book = definition, Rulebook(definition)
        self.currency = Currency(definition.currency)
        self.has_creation_rules = any(kind.table.creation for kind in self.book.kinds) or any(
            own.at_creation for own in definition.checks.values()
        )
        self._reader, self._own_checks = FieldReader(self.book), checks.own_checks(self.book)
        priced = {checks.OVERSPENT.code, checks.POOL_OVERSPENT.code, checks.REFUND_TOO_LARGE.code}
        self.price_codes = frozenset(
            priced | {c for c, own in definition.checks.items() if own.replaces in priced}
        )

    @cached_property
    def layout(self) -> Layout:
        kinds, currency = self.book.kinds, fold(self.currency.name)
        counts = {f"{currency} earned": EARNED, f"{currency} spent": SPENT, f"{currency} left": FORTUNE}
        unfielded = tuple(fold(name) for k in kinds for name in k.names if fold(name) not in k.fields)
        aliases = {fold(alias): fold(name) for kind in kinds for alias, name in kind.table.aliases.items()}
        tops = (kind.bounds(name)[1] for kind in kinds for name in kind.fields.values())
        starts = (2 * kind.table.start for kind in kinds)
        return Layout(
            ranks=tuple(field for kind in kinds for field in kind.fields),
            texts=tuple(kind.field for kind in kinds if kind.shape == "choice"),
            lists={kind.field: kind.singular for kind in kinds if kind.is_list},
            rank_words={fold(word): value for kind in kinds for word, value in kind.words},
            words=unfielded,
            examples={kind.field: kind.example for kind in kinds}
            | {field: kind.written(kind.table.start or 1) for kind in kinds for field in kind.fields},
            synonyms=("lvl", "lv") if "level" in self.book.by_key else (),
            item_names=frozenset((*unfielded, *aliases)),
            highest_rank=max(10, *starts, *(top for top in tops if isinstance(top, int))),
            has_open_ranks=any(kind.ranked and kind.is_open for kind in kinds),
            count_names=counts if self.earning else {},
            aliases=aliases,
        )

    @property
    def progression(self) -> Progression:
        return self.definition.progression

    @property
    def earning(self) -> GameEarning | None:
        return self.definition.earning

    @property
    def checks(self) -> list[Check]:
        return list(self._own_checks.values())

    def split(self, field: str, raw: str) -> Sequence[Item]:
        return self._reader.split(field, raw)

    def read(self, field: str, item: Item, translate: Translate) -> Iterator[Trait | Finding]:
        return self._reader.read(field, item, translate)

    def complete(self, build: Build) -> Build:
        whole = {**{blank.key: blank for blank in self._blanks if blank.is_choice}, **build}
        numbers = Pricing(self.book, build).numbers
        for blank in self._blanks:
            if blank.key not in whole and (
                start := numbers.start(self.book.by_singular[blank.kind], blank.name)
            ):
                whole[blank.key] = blank if start == blank.level else replace(blank, level=start)
        return whole

    @cached_property
    def _blanks(self) -> list[GameTrait]:
        """What each choice and each listed rank is when the sheet leaves it out."""
        kinds = self.book.kinds
        return [replace(kind.trait(""), field=kind.field) for kind in kinds if kind.shape == "choice"] + [
            replace(
                kind.trait(name, kind.table.start),
                field=fold(name) if fold(name) in kind.fields else kind.field,
            )
            for kind in kinds
            if kind.ranked
            for name in kind.names
        ]

    def likely_creation(self, build: Build) -> Build:
        if not any(finding.severity == "error" for finding in self.check(build, None)):
            return build
        levels = Pricing(self.book, build).likely_creation()
        return {key: replace(trait, level=levels[key]) for key, trait in build.items()}

    def with_creation(self, build: Build, creation: Build) -> Build:
        return {t.key: replace(t, created=level_of(creation, t.key)) for t in each(build, GameTrait)}

    def costs(self, build: Build) -> list[Cost]:
        if not self.earning:
            return []
        return [
            Cost(charge.item, charge.points, charge.working, (charge.trait.key,))
            for charge in Pricing(self.book, build).paid_from(None)
            if charge.points
        ]

    def affords(self, build: Build, funds: Funds) -> bool:
        return self.spent(build) - funds.saved <= funds.earned + (
            self.earning.overdraft if self.earning else 0
        )

    def pools(self, build: Build, earned: int | None) -> list[PoolBalance]:
        return list(checks.pool_balances(Pricing(self.book, build, earned)))

    def check(self, build: Build, funds: Funds | None) -> Iterator[Finding]:
        pricing = Pricing(self.book, build, funds.earned if funds else None)
        yield from checks.Checker(pricing, self._own_checks).findings()
        if not funds or not self.earning:
            return
        spent = sum(charge.points for charge in pricing.paid_from(None)) - funds.saved
        overdraft = self.earning.overdraft
        if (excess := spent - funds.earned - overdraft) > 0:
            message = f"The sheet spends {self.currency.amount(spent)}, and has {number(funds.earned)}."
            message += f" It may go {overdraft} over." if overdraft else ""
            at, fix = Spot(f"{fold(self.currency.name)} left"), spend_less(excess, funds, self.currency)
            yield checks.OVERSPENT(message, fix, at, extent=spent)

    def check_career(self, career: Career) -> Iterator[Finding]:
        return checks.Checker(Pricing(self.book, career.current), self._own_checks).changes(career)

    def rename_group(self, trait: Trait) -> Hashable | None:
        """Only names that a player made up can be renamed. One listed name for another is a new purchase."""
        kind = self.book.by_singular[trait.kind]
        is_made_up = kind.shape == "specialties" or (kind.is_list and not kind.listed(trait.name))
        return (trait.kind, trait.level) if is_made_up and kind.after_approval != "any" else None

    def may_lower(self, trait: Trait, build: Build) -> bool:
        """A character who no longer has what a whole kind needs has to put its ranks back to their start."""
        kind = self.book.by_singular[trait.kind]
        if kind.after_approval == "any":
            return True
        if not kind.ranked or not kind.table.needs or not isinstance(trait, GameTrait):
            return False
        numbers = Pricing(self.book, build).numbers
        with suppress(EarningsUnknown):
            is_reset = level_of(build, trait.key) == numbers.start(kind, trait.name)
            return is_reset and bool(numbers.unmet(kind.table.needs, trait))
        return False

    def describe(self, build: Build) -> str:
        numbers = Pricing(self.book, build).numbers
        if self.definition.summary:
            return numbers.sentence(self.definition.summary)
        if chosen := [name for k in self.book.kinds if k.shape == "choice" and (name := numbers.chosen(k))]:
            return ", ".join(chosen)
        ranked = [trait for kind in self.book.kinds if kind.ranked for trait in numbers.taken(kind)]
        best = sorted(ranked, key=lambda trait: -trait.level)[:3]
        return ", ".join(f"{trait.label} {trait.rank_text(trait.level)}" for trait in best)

    def advise(self, build: Build, funds: Funds | None) -> list[str]:
        pricing = Pricing(self.book, build, funds.earned if funds else None)
        is_draft = all(trait.created is None for trait in each(build, GameTrait))
        advice = list(self._unused_at_creation(pricing)) if is_draft else []
        later = {kind.table.pool for kind in self.book.kinds}
        for pool in checks.pool_balances(pricing):
            if (room := pool.left - pool.minimum) >= 0 and (is_draft or pool.name in later):
                advice += [pool.arithmetic, *[f"{pool.amount(room)} can be spent now."] * bool(room)]
        if funds and self.earning:
            room = funds.earned + funds.saved + self.earning.overdraft - self.spent(build)
            advice += [f"{self.currency.amount(room)} can be spent now."] if room > 0 else []
        with suppress(EarningsUnknown):
            derived = [
                f"{name} is {number(pricing.numbers.value(amount))}"
                for name, amount in self.definition.values.items()
                if isinstance(amount, str)
            ]
            advice += [f"{listed(derived)}."] if derived else []
        return advice

    def _unused_at_creation(self, pricing: Pricing) -> Iterator[str]:
        for kind in self.book.kinds:
            if (creation := kind.table.creation) and creation.free is not None:
                used = pricing.used_at_creation(kind, creation)
                if any(used[group] < free for group, free in allowances(creation.free, used).items()):
                    arithmetic = checks.creation_arithmetic(kind, creation.free, used)
                    yield f"{arithmetic} What is unused at approval is lost."


class DataGame(DefinedSystem[GameDefinition]):
    """A game from a file. Its rules are its definition, so house rules can change any key of the file."""

    rules_model = GameDefinition
    wiki_templates = "game"

    def __init__(self, rules: GameDefinition) -> None:
        super().__init__(rules, rules)
        self.id, self.title = rules.id, rules.title
        template = rules.template or f"{rules.title} sheet"
        self.template = template[:1].upper() + " ".join(template[1:].replace("_", " ").split(" "))

    @cached_property
    def description(self) -> "GameDescription":
        """The game in words, for its sheet template and its help."""
        from wikibot.systems.datafile.description import GameDescription

        return GameDescription(self.book)
