"""A game from a file in words and boxes, from which `init` makes its sheet template, form and help."""

from collections.abc import Iterator
from typing import NamedTuple

from wikibot.systems.datafile.checks import own_checks, several
from wikibot.systems.datafile.definition import Amount, Creation, GameEarning, Price, RankPrice, Requirement
from wikibot.systems.datafile.rulebook import Kind, Rulebook, items_of, rank_text
from wikibot.systems.datafile.wording import in_words, requirement_in_words
from wikibot.systems.model import Currency
from wikibot.words import capitalised, counted, listed, number

_MOST_CHOICES = 30
_AFTER_APPROVAL = {
    "add": "",
    "review": "After approval, staff review each addition or change.",
    "fixed": "After approval, this does not change.",
    "any": "After approval, this may change freely.",
}


class FieldHelp(NamedTuple):
    """One field of the sheet, as its form and its documentation offer it."""

    name: str
    about: str
    example: str = ""
    kind: str = "line"
    choices: tuple[str, ...] = ()
    in_blank: bool = True
    is_bots: bool = False


class GameDescription:
    """Says what a game's rules are, in sentences that its author did not have to write."""

    def __init__(self, book: Rulebook) -> None:
        self.kinds, self._book, self._game = book.kinds, book, book.definition
        self._currency = Currency(self._game.currency)

    def fields(self) -> Iterator[FieldHelp]:
        yield FieldHelp("name", "The character's name. Blank means the page's title.")
        yield FieldHelp("player", "Your user name on this wiki.")
        for kind in self.kinds:
            for name in kind.fields.values():
                about = (
                    f"A rank{self._range(kind, name)}. Blank is {rank_text(kind.table.start, kind.words)}."
                )
                yield FieldHelp(name, about, choices=tuple(map(kind.written, self.ranks(kind, name))))
            if kind.shape == "choice":
                yield FieldHelp(kind.field, "One name.", kind.example, choices=tuple(kind.names))
            elif kind.is_list:
                is_needed = kind.is_open or len(kind.fields) < len(kind.names)
                about = f"A list of {kind.field}{', each with its rank' * kind.ranked}"
                about += "." if is_needed else ", in place of a field for each."
                yield FieldHelp(kind.field, about, kind.example, "content", in_blank=is_needed)
        counts = [*(f"{self._currency.name} {word}" for word in ("earned", "spent", "left")), "next award"]
        for name in counts if self._game.earning else ():
            if name != "next award" or (self._game.earning and self._game.earning.per_award):
                yield FieldHelp(name, "Leave it blank: the bot keeps it.", is_bots=True)

    def boxes(self, kind: Kind) -> dict[str, list[str]]:
        """The names that have fields of their own, by group. Those with no group come under ""."""
        boxes: dict[str, list[str]] = {}
        for name in kind.fields.values():
            boxes.setdefault(kind.group_of.get(name, ""), []).append(name)
        return boxes

    def ranks(self, kind: Kind, name: str) -> range:
        """The lawful ranks, if they are fixed and few."""
        low, high = kind.bounds(name)
        low = kind.table.start if low is None else low
        is_fixed = isinstance(low, int) and isinstance(high, int) and high - low < _MOST_CHOICES
        return range(int(low), int(high or 0) + 1) if is_fixed else range(0)

    def choices(self) -> list[tuple[str, str]]:
        """The label and the field of each choice."""
        return [(kind.label, kind.field) for kind in self.kinds if kind.shape == "choice"]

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
        for kind in self.kinds:
            yield kind.label, list(filter(None, self._kind(kind)))
        for name, pool in self._game.pools.items():
            sentences = [
                f"A character has {self._figure(pool.size)}.",
                self._needs("It needs", pool.needs),
            ]
            sentences.append(f"At least {number(pool.minimum)} must be left." * bool(pool.minimum))
            yield capitalised(name), list(filter(None, sentences))
        if values := [f"{name} is {self._figure(amount)}." for name, amount in self._game.values.items()]:
            yield "Other values", values
        if own := [c.explanation for c in own_checks(self._book).values() if self._game.checks[c.code].rule]:
            yield "Other rules", own

    def _earning(self, earning: GameEarning) -> Iterator[str]:
        amount = self._currency.amount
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
                else f"at gaps that grow by {gap}"
            )
            yield f"It earns {amount(earning.per_award)} {first} after {since}, and then {later}."
        if earning.per_plot:
            yield f"It earns {amount(earning.per_plot)} for each plot."
        yield (
            f"It may spend up to {earning.overdraft} more than it has."
            if earning.overdraft
            else "It may not spend more than it has."
        )

    def _kind(self, kind: Kind) -> Iterator[str]:
        table = kind.table
        yield table.about
        for group, names in table.groups.items():
            yield f"{group}: {listed(names)}."
        if (loose := [name for name in kind.names if name not in kind.group_of]) and kind.shape != "number":
            yield f"{'Choose from' if kind.shape != 'ranks' else 'They are'} {listed(loose)}."
        if table.aliases:
            yield f"You may write {listed(f'{alias} for {name}' for alias, name in table.aliases.items())}."
        if kind.is_open:
            yield f"Each narrows one of the {table.of}." if table.of else "Any name may be used."
        if kind.ranked:
            blank = f" A blank is {rank_text(table.start, kind.words)}." * bool(kind.names)
            yield f"A rank goes{self._range(kind, '')}.{blank}"
            yield f"The ranks are {listed(f'{word} ({number(n)})' for word, n in kind.words)}." * bool(
                kind.words
            )
        yield "Each rank needs at least as many at the rank below it." * table.pyramid
        for limit, sentence in (
            (
                table.min_count,
                "It is required." if kind.shape == "choice" else "A character has at least {}.",
            ),
            (table.max_count, "A character has at most {}."),
            (table.max_each, f"Each of the {table.of} has at most {{}}."),
            (table.max_refund, "They give back at most {} in all."),
        ):
            yield "" if limit is None else sentence.format(self._figure(limit))
        if table.creation:
            yield from self._creation(kind, table.creation)
        yield from self._prices(kind)
        yield self._needs("Taking any needs", table.needs)
        yield from (self._needs(f"{name} needs", wanted) for name, wanted in table.requires.items())
        yield from (f"{name} favours {listed(names)}." for name, names in table.favours.items())
        for name, ranks in table.starts.items():
            yield f"{name} starts with {listed(f'{trait} {number(rank)}' for trait, rank in ranks.items())}."
        yield _AFTER_APPROVAL[kind.after_approval]

    def _range(self, kind: Kind, name: str) -> str:
        low, high = kind.bounds(name)
        first, last = (
            rank_text(bound, kind.words) if isinstance(bound, int) else bound and self._figure(bound)
            for bound in (kind.table.start if low is None else low, high)
        )
        return f" from {first} {'up' if last is None else f'to {last}'}"

    def _creation(self, kind: Kind, creation: Creation) -> Iterator[str]:
        what = f"ranks{' above the start' * bool(kind.table.start)}" if kind.ranked else kind.field
        if isinstance(creation.free, list):
            figures = listed(map(str, creation.free))
            yield f"At creation, the groups get {figures} free {what}, in any order."
        elif creation.free is not None:
            free = f"{counted(creation.free, 'rank')}" if kind.ranked else several(creation.free, kind)
            yield f"At creation, a character gets {free} for free."
        if creation.spread:
            yield f"At creation, give out the ranks {listed(map(kind.written, creation.spread))} for free."
        if creation.maximum is not None:
            yield f"At creation, none is above {self._figure(creation.maximum)}."
        if creation.cost is not None:
            price = self._price(kind, creation.cost, creation.pool or kind.table.pool)
            yield f"At creation, the price {'of more ' * (creation.free is not None)}is {price}."
            yield f"The first {creation.free_points} points of that are free." * bool(creation.free_points)

    def _prices(self, kind: Kind) -> Iterator[str]:
        table = kind.table
        creation = table.creation
        is_later = creation and (creation.free is not None or creation.cost is not None or creation.spread)
        if table.cost:
            usual = "usual " * bool(table.costs or table.favoured_cost is not None)
            start = "After approval, the" if is_later else "The"
            yield f"{start} {usual}price is {self._price(kind, table.cost, table.pool)}."
        if table.favoured_cost is not None:
            yield f"The price of a favoured one is {self._price(kind, table.favoured_cost, table.pool)}."
        if table.costs:
            prices = (
                f"{name}, {self._price(kind, price, table.pool)}" for name, price in table.costs.items()
            )
            yield f"Prices: {'; '.join(prices)}."
        if table.free:
            yield f"The first {self._figure(table.free)} {'ranks ' * kind.ranked}cost nothing."
        yield "A rank below the start gives its price back." * table.refund

    def _price(self, kind: Kind, price: Price, pool: str | None) -> str:
        currency = Currency(pool) if pool else self._currency
        if not isinstance(price, RankPrice):
            amount = (
                currency.amount(price)
                if isinstance(price, int)
                else f"{self._figure(price)}, in {currency.name},"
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


def split_fields(sheet: str) -> list[str]:
    """The fields of an example. A line with no equals sign continues the field before it."""
    fields: list[str] = []
    for part in filter(None, map(str.strip, sheet.replace("|", "\n").split("\n"))):
        if fields and ("=" not in part or part[0] in "*#"):
            fields[-1] += f"\n{part}"
        else:
            fields.append(part)
    return fields
