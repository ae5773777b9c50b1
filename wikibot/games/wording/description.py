"""A game in words and boxes, from which `init` makes its sheet template, its form and its help."""

from collections.abc import Iterator
from functools import lru_cache

from wikibot.games.core.evaluation import Evaluation
from wikibot.games.core.kinds import Kind
from wikibot.games.core.rulebook import items_of
from wikibot.games.definition import Creation, Price, RankPrice, Requirement
from wikibot.games.earning import Earning
from wikibot.games.game import Game
from wikibot.games.model import Currency
from wikibot.games.reading import races
from wikibot.games.ruleset import Amount
from wikibot.games.wording.costs import several
from wikibot.games.wording.formulas import in_words, requirement_in_words
from wikibot.games.wording.sentences import sentences
from wikibot.parsing.layout import TemplateField
from wikibot.words import capitalised, counted, fold, listed, number, signed, squashed

_MOST_DOTS = 10
_MOST_CHOICES = 30
_AFTER_APPROVAL = {
    "add": "",
    "review": "After approval, staff review each addition or change.",
    "fixed": "After approval, this does not change.",
    "staff": "After approval, staff review any change, and it costs nothing.",
    "any": "After approval, this may change freely.",
}


class GameDescription:
    """Says what a game's rules are, in sentences that its author did not have to write."""

    def __init__(self, game: Game) -> None:
        self.kinds, self._book, self._game = game.book.kinds, game.book, game.definition
        self._currency, self._layout, self._checks = game.currency, game.layout, game.checks
        self._limits = game.limits
        starting = game.earning.starting if game.earning else 0
        self._blank = Evaluation(
            game.book, game.complete({}), 0 if isinstance(starting, str) else starting, {}
        )

    def fields(self) -> Iterator[TemplateField]:
        yield TemplateField("name", "The character's name. Blank means the page's title.")
        yield TemplateField("player", "Your user name on this wiki.")
        for kind in self.kinds:
            for name in kind.fields.values():
                about = f"A rank{self._range(kind, name)}. Blank is {self._rank(kind, kind.table.start)}."
                yield TemplateField(name, about, choices=tuple(map(kind.written, self.ranks(kind, name))))
            example = self._layout.examples[kind.field]
            if kind.is_list:
                is_needed = kind.is_open or len(kind.fields) < len(kind.names)
                about = f"A list of {several(2, kind)[2:]}{', each with its rank' * kind.ranked}"
                about += "".join(f", each with its {field} in brackets" for field in kind.refers_to)
                about += "." if is_needed else ", in place of a field for each."
                names = () if kind.ranked or kind.refers_to else tuple(kind.names)
                yield TemplateField(
                    kind.field, about, example * is_needed, "content", names, in_blank=is_needed
                )
            elif not kind.ranked:
                yield TemplateField(kind.field, "One name.", example, choices=tuple(kind.names))
            if kind.table.written == "race":
                groups, lines = tuple(kind.table.groups), tuple(kind.table.groups.get(races.BLOODLINE, ()))
                about = f"Only for a {kind.noun} that the rules do not list: {listed(groups, 'or')}."
                yield TemplateField(races.type_field(kind), about, choices=groups)
                about = f"A listed bloodline, if the {kind.noun} does not already name it."
                yield TemplateField(races.BLOODLINE, about, choices=lines, in_blank=False)
        if earning := self._game.earning:
            counts = f"{self._currency.name} earned", f"{self._currency.name} spent", self._currency.left
            for name in (*counts, *["next award"] * bool(earning.per_award)):
                yield TemplateField(name, "Leave it blank: the bot keeps it.", is_bots=True)

    def dots(self, kind: Kind) -> int:
        """How many dots show a rank on the sheet. It is 0 where a number or a word reads better."""
        highest = kind.table.maximum if isinstance(kind.table.maximum, int) else 0
        is_plain = kind.start <= 1 and not kind.table.words and not kind.table.signed
        return highest if 0 < highest <= _MOST_DOTS and is_plain else 0

    def usual_ranks(self, kind: Kind) -> list[int]:
        """The ranks that the sheet draws. It shows any other as it is written."""
        low, high = (bound if isinstance(bound, int) else None for bound in kind.bounds(""))
        return sorted(
            {*range(max(low or 0, -9), min(12 if high is None else high, 20) + 1), *kind.table.words.values()}
        )

    def start_with(self, choice: Kind, chosen: str, name: str) -> int | None:
        return choice.starts[squashed(chosen)].get(fold(name))

    def has_boxes(self, kind: Kind) -> bool:
        """Whether the sheet shows each group as a small box, as suits a few modifiers."""
        return (
            kind.table.signed
            and bool(kind.table.groups)
            and max(map(len, self.boxes(kind).values()), default=3) < 3
        )

    def boxes(self, kind: Kind) -> dict[str, list[str]]:
        """The names that have fields of their own, by group. Those with no group come under ""."""
        boxes: dict[str, list[str]] = {}
        for name in kind.fields.values():
            boxes.setdefault(kind.group_of.get(fold(name), ""), []).append(name)
        return boxes

    def ranks(self, kind: Kind, name: str) -> range:
        """The lawful ranks, if they are fixed and few."""
        low, high = kind.bounds(name)
        low = kind.start if low is None else low
        is_fixed = isinstance(low, int) and isinstance(high, int) and high - low < _MOST_CHOICES
        return range(int(low), int(high or 0) + 1) if is_fixed else range(0)

    def choices(self) -> list[tuple[str, str]]:
        """The label and the field of each choice."""
        return [(capitalised(field), field) for field in self._layout.texts]

    def example(self) -> list[tuple[str, str]]:
        """The fields and values of the author's first example of a lawful draft, if there is one."""
        drafts = (e for e in self._game.examples if e.approved_as is None and not (e.plots or e.granted))
        sheet = next((example.sheet for example in drafts if not example.findings), "")
        pairs = (field.replace("\n*", ",").partition("=") for field in split_fields(sheet))
        return [(name.strip(), value.strip(" ,")) for name, _, value in pairs]

    def rules(self) -> Iterator[tuple[str, list[str]]]:
        """The rules as headings, each with its sentences."""
        if earning := self._game.earning:
            yield self._currency.label, list(self._earning(earning))
        own = {fold(heading): sentences(said, self._blank) for heading, said in self._game.help.items()}
        for kind in self.kinds:
            yield kind.label, list(filter(None, self._kind(kind, own.get(kind.field))))
        for name, pool in self._game.pools.items():
            said = [f"A character has {self._figure(pool.size)}.", self._needs("It needs", pool.needs)]
            said.append(f"At least {number(pool.minimum)} must be left." * bool(pool.minimum))
            yield capitalised(name), own.get(fold(name)) or list(filter(None, said))
        values = {name: amount for name, amount in self._game.values.items() if name[0] != "_"}
        if values:
            yield "Other values", [f"{name} is {self._figure(amount)}." for name, amount in values.items()]
        covered = {*map(fold, self._game.pools), *(kind.field for kind in self.kinds)}
        yield from (
            (heading, own[fold(heading)]) for heading in self._game.help if fold(heading) not in covered
        )
        checks = [self._checks.by_code[code] for code, check in self._game.checks.items() if check.rule]
        if checks and not own:
            yield "Other rules", [check.explanation for check in checks]

    def _earning(self, earning: Earning) -> Iterator[str]:
        def amount(award: Amount) -> str:
            if not isinstance(award, str):
                return self._currency.amount(award)
            return f"{self._currency.name} by the formula “{award.replace('*', '×')}”"

        yield f"A character starts with {amount(earning.starting)}."
        if earning.per_award:
            gap = (
                counted(earning.gap_days, "day") if earning.gap_days else counted(earning.gap_months, "month")
            )
            since = "its first approval" if earning.start == "first-approval" else "its page was made"
            first = gap if earning.first_award_days is None else counted(earning.first_award_days, "day")
            later = (
                f"every {gap.removeprefix('1 ')}"
                if earning.gaps == "fixed"
                else f"after {gap}, then after twice as long, three times as long, and so on"
            )
            when = f"{first} after {since}"
            if earning.award_day:
                when = f"after {since}" if earning.first_award_days is None else f"at least {when}"
                when = f"on day {earning.award_day} of the month, for the first time {when}"
            yield f"It earns {amount(earning.per_award)} {when}, and then {later}."
        if earning.per_plot:
            yield f"It earns {amount(earning.per_plot)} for each plot."
        if earning.max_per_month is not None:
            yield f"In one calendar month, plots pay it at most {amount(earning.max_per_month)}."
        if earning.cap is not None:
            yield f"In all, it earns at most {amount(earning.cap)}."
        overdraft = self._blank.value(earning.overdraft)
        yield (
            f"It may spend up to {number(overdraft)} more than it has."
            if overdraft
            else "It may not spend more than it has."
        )

    def _kind(self, kind: Kind, own: list[str] | None) -> Iterator[str]:
        """The game's `own` sentences replace those on prices, requirements and limits that it words."""
        table = kind.table
        yield table.about
        yield from (
            f"{capitalised(group)}: {listed(names)}." for group, names in table.groups.items() if names
        )
        if (
            loose := [name for name in kind.names if fold(name) not in kind.group_of]
        ) and kind.shape != "number":
            start = (
                "They are"
                if kind.shape == "ranks"
                else "They include"
                if kind.is_open and not kind.own_names
                else "Choose from"
            )
            yield f"{start} {listed(loose)}."
        if kind.aliases:
            yield f"You may write {listed(f'{alias} for {name}' for alias, name in kind.aliases.items())}."
        if kind.is_open and not (kind.own_names and self._game.help):
            yield f"Each narrows one of the {table.of}." if table.of else "Any name may be used."
        if kind.ranked:
            blank = f" A blank is {self._rank(kind, table.start)}." * bool(kind.fields or table.start)
            yield f"A rank goes{self._range(kind, '')}.{blank}"
            words = (f"{word} ({(signed if table.signed else number)(n)})" for word, n in table.words.items())
            yield f"The rank words are {listed(words)}." * bool(table.words)
        for name, of in table.fields.items() if own is None else ():
            if of != "text":
                what = (
                    listed(of, "or")
                    if isinstance(of, list)
                    else "a number"
                    if of == "number"
                    else f"one of your {of}"
                )
                yield f"Give its {name} in brackets: {what}."
        yield from (
            limit.help
            for limit in self._limits
            if limit.kind is kind
            and not (own and self._checks.own_code(limit.check.code, limit.on, limit.alias))
        )
        yield from self._terms(kind) if own is None else own
        if table.costs:
            yield f"Prices: {self._price_list(kind, table.costs, table.pool)}."
        yield from (f"{name} favours {listed(names)}." for name, names in table.favours.items())
        for name, ranks in table.starts.items():
            yield f"{name} starts with {listed(f'{trait} {number(rank)}' for trait, rank in ranks.items())}."
        yield _AFTER_APPROVAL[kind.after_approval]

    def _terms(self, kind: Kind) -> Iterator[str]:
        table = kind.table
        for limit, sentence in (
            (
                table.wait_days or None,
                "After approval, they are learned one at a time. The days for each: {}.",
            ),
            (table.drop_cost, "After approval, giving one up returns nothing, and costs {}."),
            (table.group_cost, f"{'Each group costs' if table.groups else 'Together they cost'} {{}}."),
        ):
            yield "" if limit is None else sentence.format(self._figure(limit))
        if table.creation:
            yield from self._creation(kind, table.creation)
        yield from self._prices(kind)
        yield self._needs("Taking any needs", table.needs)
        yield from (self._needs(f"{name} needs", wanted) for name, wanted in table.requires.items())

    def _range(self, kind: Kind, name: str) -> str:
        low, high = kind.bounds(name)
        last = "up" if high is None else f"to {self._rank(kind, high)}"
        return f" from {self._rank(kind, kind.table.start if low is None else low)} {last}"

    def _rank(self, kind: Kind, rank: Amount) -> str:
        return kind.scale.text(rank) if isinstance(rank, int) else self._figure(rank)

    def _creation(self, kind: Kind, creation: Creation) -> Iterator[str]:
        what = f"ranks{' above the start' * bool(kind.table.start)}" if kind.ranked else kind.field
        pool = creation.pool or kind.table.pool
        if isinstance(creation.free, list):
            figures = listed(map(self._figure, creation.free))
            yield f"At creation, the groups get {figures} free {what}, in any order."
        elif isinstance(creation.free, str):
            yield f"At creation, the number of free {what} is {self._figure(creation.free)}."
        elif creation.free is not None:
            free = f"{counted(creation.free, 'rank')}" if kind.ranked else several(creation.free, kind)
            yield f"At creation, a character gets {free} for free."
        if creation.free_up_to is not None:
            yield f"The highest rank that can be free is {self._figure(creation.free_up_to)}."
        if creation.spread:
            yield f"At creation, give out the ranks {listed(map(kind.written, creation.spread))} for free."
        if creation.maximum is not None:
            yield f"At creation, none is above {self._figure(creation.maximum)}."
        if creation.cost is not None:
            price = self._price(kind, creation.cost, pool)
            yield f"At creation, the price {'of more ' * (creation.free is not None)}is {price}."
        if creation.costs:
            yield f"Prices at creation: {self._price_list(kind, creation.costs, pool)}."
        if creation.free_points:
            yield f"The first {self._figure(creation.free_points)} points of that are free."

    def _prices(self, kind: Kind) -> Iterator[str]:
        table = kind.table
        if table.cost:
            usual = "usual " * bool(table.costs or table.favoured_cost is not None)
            start = "After approval, the" if kind.creation else "The"
            yield f"{start} {usual}price is {self._price(kind, table.cost, table.pool)}."
        if table.favoured_cost is not None:
            yield f"The price of a favoured one is {self._price(kind, table.favoured_cost, table.pool)}."
        for name in table.modifiers:
            each, times, flat = (
                getattr(kind.modifiers[fold(name)], key) for key in ("each", "times", "flat")
            )
            parts = [
                f"adds {number(each)} for each rank" * bool(each),
                f"multiplies the price by {times}" * (times != 1),
                f"adds {number(flat)}" * bool(flat),
            ]
            yield f"“{name}” in its brackets {listed(filter(None, parts)) or 'changes no price'}."
        yield "A player may state another price in its brackets, for staff to review." * table.stated_price
        if table.free:
            yield f"The first {self._figure(table.free)} {'ranks ' * kind.ranked}cost nothing."
        yield "A rank below the start gives its price back." * table.refund

    def _price_list(self, kind: Kind, prices: dict[str, Price], pool: str | None) -> str:
        return "; ".join(f"{name}, {self._price(kind, price, pool)}" for name, price in prices.items())

    def _price(self, kind: Kind, price: Price, pool: str | None) -> str:
        currency = Currency(pool) if pool else self._currency
        if not isinstance(price, RankPrice):
            amount = (
                f"{self._figure(price)}, in {currency.name},"
                if isinstance(price, str)
                else currency.amount(price)
            )
            return f"{amount} for each rank" if kind.ranked else amount.rstrip(",")
        if price.table:
            totals = (f"{number(total)} for {kind.written(int(rank))}" for rank, total in price.table.items())
            return f"{listed(totals)} (the total, in {currency.name})"
        times, which = (
            (price.per_old_rank, "old") if price.per_new_rank is None else (price.per_new_rank, "new")
        )
        first = "" if price.first_rank is None else f", and {number(price.first_rank)} for the first"
        return f"{number(times or 0)} × the {which} rank, in {currency.name}, for each step{first}"

    def _figure(self, amount: Amount) -> str:
        return in_words(amount, self._book)

    def _needs(self, start: str, requirement: Requirement) -> str:
        needs = requirement_in_words(tuple(items_of(requirement)), self._book)
        return f"{start} {needs}." if needs else ""


@lru_cache(maxsize=100)
def described(game: Game) -> GameDescription:
    return GameDescription(game)


def split_fields(sheet: str) -> list[str]:
    """The fields of an example. A line with no equals sign continues the field before it."""
    fields: list[str] = []
    for part in filter(None, map(str.strip, sheet.replace("|", "\n").split("\n"))):
        if fields and ("=" not in part or part[0] in "*#"):
            fields[-1] += f"\n{part}"
        else:
            fields.append(part)
    return fields
