"""One game under one set of rules, as the rest of the bot uses it."""

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cached_property
from math import inf
from typing import NamedTuple

from wikibot.games.careers import CareerReview
from wikibot.games.checks import PRICE_DIFFERS, GameChecks
from wikibot.games.core.breaches import Limit, breaches, pool_balance
from wikibot.games.core.evaluation import Evaluation, about
from wikibot.games.core.holdings import Paid, TotalUnknown
from wikibot.games.core.pricing import Pricing, allowances, totals
from wikibot.games.core.rulebook import Rulebook
from wikibot.games.definition import GameDefinition
from wikibot.games.earning import Earning
from wikibot.games.limits import limits_of
from wikibot.games.model import Build, Career, Cost, Currency, Funds, Key, Trait
from wikibot.games.reading import races
from wikibot.games.reading.fields import FieldReader
from wikibot.games.ruleset import Dated, time_on
from wikibot.games.settings import Table
from wikibot.games.wording import costs
from wikibot.games.wording.differences import differences
from wikibot.games.wording.findings import finding_for
from wikibot.games.wording.sentences import sentences
from wikibot.model.findings import CHECKS, Finding
from wikibot.model.page import day_of
from wikibot.parsing.layout import Layout
from wikibot.wikitext.numbers import Points, exact
from wikibot.words import fold, listed, number, squashed


class RuleChange(NamedTuple):
    """Rules that apply from a time on, with the game as it was before and as it is from then."""

    time: int
    before: "Game"
    game: "Game"
    reprice: bool = False
    """Whether characters pay the new prices for what they already have."""
    is_dated: bool = True
    """Whether the house rules name its day. Any other change starts when it is made."""

    @property
    def day(self) -> date:
        return day_of(self.time)

    @property
    def sentences(self) -> list[str]:
        """What changes, in words."""
        said = list(differences(self.before.data, self.game.data, self.game.currency.name))
        return [*said, "Everyone pays the prices in force for all that they have."] if self.reprice else said


class Game:
    """How a game's sheets are read, what they cost, and what makes them lawful.

    `data` is its file with the house rules merged in, and `definition` is the same once it has been checked.
    """

    changes: tuple[RuleChange, ...] = ()
    """All the changes to the game's rules, oldest first, whether or not these rules include them."""

    def __init__(self, definition: GameDefinition, data: Table) -> None:
        self.definition, self.data, self.book = definition, data, Rulebook(definition)
        self.id, self.title, self.earning = definition.id, definition.title, definition.earning
        self.progression, self.currency = (
            definition.progression,
            Currency(definition.currency, definition.left or ""),
        )
        template = definition.template or f"{definition.title} sheet"
        self.template = template[:1].upper() + " ".join(template[1:].replace("_", " ").split(" "))
        self.has_start_formulas = any(isinstance(kind.table.start, str) for kind in self.book.kinds)
        self.has_creation_rules = any(kind.table.creation for kind in self.book.kinds) or any(
            own.at_creation for own in definition.checks.values()
        )

    def at(self, time: int) -> "Game":
        """The same game under the rules that were in force at a time."""
        return self._versions[bisect_right(self.changes, time, key=lambda change: change.time)]

    def on(self, day: date) -> "Game":
        """The same game under the rules with which a day ends."""
        return self.at(time_on(day, inf))

    @property
    def _versions(self) -> list["Game"]:
        return [self.changes[0].before if self.changes else self, *(change.game for change in self.changes)]

    @cached_property
    def earnings(self) -> Dated[Earning] | None:
        """What characters earn at each time. In a game in which they earn nothing, they have no ledger."""
        earnings = tuple(game.earning or Earning() for game in self._versions)
        return Dated(tuple(change.time for change in self.changes), earnings) if self.earning else None

    @cached_property
    def reader(self) -> FieldReader:
        # What could be read while it was free must still be read once it has a price.
        kinds = (kind for game in self._versions for kind in game.book.kinds)
        return FieldReader(self.book, {kind.noun for kind in kinds if not kind.table.cost})

    @property
    def layout(self) -> Layout:
        return self.reader.layout

    @cached_property
    def checks(self) -> GameChecks:
        return GameChecks(self.book)

    def complete(self, written: Build, creation: Build | None = None) -> Build:
        """Add what each blank field stands for, and give each rank its start.

        A start that is a formula is worked out from the `creation` build, and does not move afterwards.
        """
        build = {**{key: blank for key, blank in self._blanks.items() if blank.is_choice}, **written}
        chosen: dict[str, int] = {}
        for kind in self.book.kinds:
            if kind.table.written == "race":
                races.join(kind, build)
            if kind.starts:
                chosen |= kind.starts.get(squashed(build[kind.noun, ""].name), {})
        # "Guns (Pistol)" starts where Guns does.
        narrowed = {
            k: t for k, t in build.items() if t.detail and t.ranked and (t.kind, fold(t.name)) in self._blanks
        }
        for key, blank in (self._blanks | narrowed).items():
            if not blank.ranked:
                continue
            start = chosen.get(fold(blank.name), self.book.by_noun[blank.kind].table.start)
            if isinstance(start, str) and creation is not None:
                same = creation.get((blank.kind, fold(blank.name)))
                start = same.start if same else 0
            start = (
                start
                if isinstance(start, int)
                else int(Evaluation(self.book, build).value(start, about(blank)))
            )
            if key not in build and start:
                build[key] = blank if start == blank.start else replace(blank, level=start, start=start)
            elif key in build and build[key].start != start:
                build[key] = replace(build[key], start=start)
        return build

    @cached_property
    def _blanks(self) -> dict[Key, Trait]:
        """What the sheet leaves out: each choice, and each listed rank that may start above 0."""
        kinds, has_starts = self.book.kinds, any(kind.starts for kind in self.book.kinds)
        blanks = [replace(kind.trait(""), field=kind.field) for kind in kinds if kind.shape == "choice"] + [
            replace(
                kind.trait(name, kind.start), field=fold(name) if fold(name) in kind.fields else kind.field
            )
            for kind in kinds
            if kind.ranked and (kind.table.start or has_starts)
            for name in kind.names
        ]
        return {blank.key: blank for blank in blanks}

    def paid_for(self, build: Build) -> Paid:
        """What a new character pays for a build."""
        return totals(Pricing(self.book, build).charges(build.values()))

    def spent(self, build: Build) -> Points:
        return spent_of(self.paid_for(build))

    def costs(self, build: Build) -> list[Cost]:
        lines = costs.cost_lines(Pricing(self.book, build), build, self.currency) if self.earning else {}
        return [cost for each in lines.values() for cost in each]

    def check(self, build: Build, funds: Funds | None = None) -> list[Finding]:
        """The rules that a new character's build breaks."""
        numbers = self.numbers(build, funds, self.paid_for(build))
        return self.breaches(numbers, funds) + self.check_creation(build, funds)

    def breaches(self, numbers: Evaluation, funds: Funds | None) -> list[Finding]:
        """The rules that a build breaks, apart from those for new characters."""
        build, found = numbers.build, self._findings(self._limits[False], numbers, funds)
        for trait in build.values():
            if trait.noted_price is not None and trait.kind in self.book.by_noun:
                price = Pricing(self.book, build).list_price(trait)
                if price != trait.noted_price:
                    noted, counted = map(self.currency.amount, (trait.noted_price, price))
                    message = f"{trait.label} notes {noted}, but the {trait.kind} is counted at {counted}."
                    fix = "Correct or remove the price. If it is a power, move it to “powers”."
                    found.append(PRICE_DIFFERS(message, fix, trait, subject=trait.subject))
        return found

    def check_creation(self, build: Build, funds: Funds | None = None) -> list[Finding]:
        """The rules for new characters that a creation build breaks."""
        if not (limits := self._limits[True]):
            return []
        return self._findings(limits, self.numbers(build, funds, self.paid_for(build)), funds)

    def numbers(self, build: Build, funds: Funds | None, paid: Paid) -> Evaluation:
        return Evaluation(self.book, build, funds.earned if funds else None, paid)

    @cached_property
    def limits(self) -> list[Limit]:
        return list(limits_of(self.book, self.checks))

    @cached_property
    def _limits(self) -> dict[bool, list[Limit]]:
        """The limits on any build, and under True those on a creation build."""
        return {when: [limit for limit in self.limits if limit.at_creation == when] for when in (False, True)}

    def _findings(self, limits: list[Limit], numbers: Evaluation, funds: Funds | None) -> list[Finding]:
        found = {}
        for breach in breaches(limits, numbers):
            with suppress(TotalUnknown):
                finding = finding_for(breach, self.checks, self.currency, funds)
                found[finding.identity] = finding
        return list(found.values())

    def room(self, numbers: Evaluation) -> Points:
        """How much more the character may spend, which is negative if it has overspent."""
        return numbers.value("left()") + numbers.value(self.earning.overdraft if self.earning else 0)

    def review(self, career: Career) -> CareerReview:
        return CareerReview(self.book, self.checks, self.currency, career)

    def rename_group(self, trait: Trait) -> Hashable | None:
        """Two traits have the same group if swapping one for the other is a renaming. None means never.

        Only a name that players make up can be renamed. In a closed list, another name is another purchase.
        """
        kind = self.book.by_noun.get(trait.kind)
        if not kind or not kind.is_open or trait.is_choice or kind.after_approval in ("any", "staff"):
            return None
        stays = trait.name if kind.narrows else trait.detail if kind.table.written == "language" else ""
        return trait.kind, trait.level, stays, Pricing(self.book, {}).list_price(trait)

    def may_lower(self, trait: Trait, build: Build) -> bool:
        """Whether a build may lack or lower this trait of the baseline without staff's consent."""
        kind, now = self.book.by_noun[trait.kind], build.get(trait.key) or replace(trait, level=0)
        if kind.after_approval == "any" or kind.is_final:
            return True
        numbers = Evaluation(self.book, build)
        with suppress(TotalUnknown):
            # A character that no longer has what a whole kind needs has to put its ranks back to their start.
            is_reset = kind.ranked and now.level == now.start and numbers.unmet(kind.table.needs, trait)
            return bool(is_reset or numbers.value(kind.table.may_lower or 0, about(now)))
        return False

    def describe(self, build: Build) -> str:
        """The character in a few words, for a row of the dashboard."""
        numbers, kinds = Evaluation(self.book, build), self.book.kinds
        if self.definition.summary:
            return " ".join(sentences(self.definition.summary, numbers))
        if chosen := [
            trait.name for kind in kinds if kind.shape == "choice" for trait in numbers.traits(kind)
        ]:
            return ", ".join(chosen)
        ranked = [trait for kind in kinds if kind.ranked for trait in numbers.taken(kind)]
        best = sorted(ranked, key=lambda trait: -trait.level)[:3]
        return ", ".join(f"{trait.label} {trait.rank_text(trait.level)}" for trait in best)

    def pools(self, numbers: Evaluation) -> dict[str, Points]:
        """What is left in each pool that the character has."""
        left = {}
        for name in self.definition.pools:
            with suppress(TotalUnknown):
                if (pool := pool_balance(numbers, name)).is_had or pool.paid:
                    left[name] = exact(pool.left)
        return left

    def remark(self, numbers: Evaluation) -> str:
        """The words that the sheet shows under the points that are left."""
        with suppress(TotalUnknown):
            return " ".join(sentences(self.definition.remark, numbers))
        return ""

    def advise(self, numbers: Evaluation, *, is_draft: bool) -> Iterator[str]:
        """Sentences that say what the player can do next."""
        for kind in self.book.kinds:
            if is_draft and kind.creation and kind.creation.free is not None:
                allowed = allowances(kind, kind.creation, numbers, numbers.taken(kind))
                if any(used < free for used, free in allowed.values()):
                    yield f"{costs.creation_arithmetic(kind, allowed)} What is unused at approval is lost."
        in_use = {kind.table.pool for kind in self.book.kinds if kind.table.drop_cost is None}
        for name in [name for name in self.definition.pools if is_draft or name in in_use]:
            with suppress(TotalUnknown):
                pool = pool_balance(numbers, name)
                if pool.is_had and (room := pool.left - pool.minimum) >= 0:
                    yield costs.pool_arithmetic(numbers, name, pool)
                    yield from [f"{costs.pool_amount(name, room)} can be spent now."] * bool(room)
        with suppress(TotalUnknown):
            if self.earning and (room := self.room(numbers)) > 0:
                yield f"Up to {self.currency.amount(room)} can be spent now."
        with suppress(TotalUnknown):
            yield from sentences(self.definition.advice, numbers)
        with suppress(TotalUnknown):
            shown = [(n, v) for n, v in self.definition.values.items() if isinstance(v, str) and n[0] != "_"]
            yield from [f"{listed(f'{n} is {number(numbers.value(v))}' for n, v in shown)}."] * bool(shown)


def spent_of(paid: Paid) -> Points:
    return exact(sum(points for line, points in paid.items() if line.pool is None))


def known_codes(games: Iterable[Game]) -> set[str]:
    """The codes of the checks that code declares, and of those in these games' rules."""
    return {*CHECKS, *(code for game in games for code in game.definition.checks)}
