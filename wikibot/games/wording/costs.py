"""Shows the arithmetic of what a build costs."""

from dataclasses import replace
from itertools import groupby

from wikibot.games.core.breaches import PoolBalance
from wikibot.games.core.evaluation import Evaluation
from wikibot.games.core.formulas import as_number
from wikibot.games.core.kinds import Kind
from wikibot.games.core.pricing import OVER_LIMIT, Charge, Pricing
from wikibot.games.core.rulebook import Rulebook
from wikibot.games.model import STATED_PRICE, Build, Cost, Currency, Key, Trait
from wikibot.games.wording.sentences import sentences
from wikibot.wikitext.numbers import Points, exact
from wikibot.words import capitalised, counted, listed, number, signed

_MOST_TERMS = 10


def cost_lines(pricing: Pricing, build: Build, currency: Currency) -> dict[Key, list[Cost]]:
    """What a build costs in the game's currency, by what each line pays for.

    A free item has a line too, if the game gives its kind a price.
    """
    lines: dict[Key, list[Cost]] = {}
    for charge in pricing.charges(build.values()):
        trait, kind = charge.traits[0], pricing.book.by_noun[charge.traits[0].kind]
        is_shown = charge.points or charge.reason == "group" or (trait.name and not kind.ranked)
        if is_shown and charge.line.pool is None:
            item, keys = item_of(pricing.book, build, charge.line.key), tuple(t.key for t in charge.traits)
            cost = Cost(
                item,
                exact(charge.points),
                _working(kind, charge),
                keys,
                underpricing(pricing, trait, currency),
            )
            lines.setdefault(charge.line.key, []).append(cost)
    return lines


def item_of(book: Rulebook, build: Build, key: Key) -> str:
    """What a payment is for: a trait, a group, or what a kind gives back over its limit."""
    (noun, name), kind = key, book.by_noun.get(key[0])
    label = kind.label if kind else capitalised(noun)
    if trait := build.get(key):
        return trait.label or label
    return f"{label} over their limit" if name == OVER_LIMIT else capitalised(name.removeprefix("#")) or label


def underpricing(pricing: Pricing, trait: Trait, currency: Currency) -> str:
    """Say so if an item states a price below the one that it would have otherwise."""
    if (written := trait.term(STATED_PRICE)) is None:
        return ""
    stated, usual = max(0, as_number(written)), pricing.list_price(without_stated_price(trait))
    return (
        f"{trait.name} states {currency.amount(stated)}, below the usual {usual}." if stated < usual else ""
    )


def terms_in_words(trait: Trait) -> str:
    """What an item says besides its name, such as "bonus 2; scope: holding on"."""
    terms = (
        f"{name}: {value}" if isinstance(value, str) else f"{name} {number(value)}"
        for name, value in trait.terms
    )
    return "; ".join(filter(None, (*terms, trait.description)))


def without_stated_price(trait: Trait) -> Trait:
    return replace(trait, terms=tuple(term for term in trait.terms if term[0] != STATED_PRICE))


def _working(kind: Kind, charge: Charge) -> str:
    trait = charge.traits[0]
    if charge.reason == "limit":
        return "not given back"
    if charge.reason == "group":
        members = kind.names if kind.table.groups else []
        in_order = sorted(
            charge.traits, key=lambda each: members.index(each.name) if each.name in members else 0
        )
        return ", ".join(f"{each.label} {each.rank_text(each.level)}" for each in in_order)
    working = (kind.table.written == "race" and kind.group(trait)) or kind.noun
    working = (
        f"{trait.rank_text(charge.origin)} to {trait.rank_text(trait.level)}" if kind.ranked else working
    )
    working += " at creation" * (charge.reason == "creation")
    runs = [
        (price, sum(run.times for run in same))
        for price, same in groupby(charge.steps, lambda run: run.price)
    ]
    if (
        sum(times for _, times in runs) > 1
        and [price for price, _ in runs] != [1]
        and len(runs) <= _MOST_TERMS
    ):
        working += ": " + " + ".join(f"{times} × " * (times > 1) + number(price) for price, times in runs)
    for name, value in trait.terms:
        if name in kind.modifiers:
            working += f", {name}" + f" {value}" * (value != 1)
        elif name == "bonus" and value and not isinstance(value, str):
            working += f", {signed(value)}"
        elif name == STATED_PRICE and kind.table.written != "power":
            working += ", at its stated price"
    return working + f", less {exact(charge.waived)} free" * bool(charge.waived)


def pool_arithmetic(numbers: Evaluation, name: str, balance: PoolBalance) -> str:
    book, paid = numbers.book, balance.paid.items()
    source = " ".join(sentences(book.definition.pools[name].source, numbers))
    on = listed(
        f"{number(exact(points))} on {item_of(book, numbers.build, line.key)}" for line, points in paid
    )
    spends = f"{number(exact(balance.size - balance.left))}: {on}" if on else "none"
    keeps = f" At least {number(balance.minimum)} must be left." if balance.minimum else ""
    giver = source if balance.is_had else "For this character the game"
    return f"{giver} gives {Currency(name).amount(balance.size)}, and the sheet spends {spends}.{keeps}"


def pool_amount(name: str, points: Points) -> str:
    """Once the arithmetic has named the pool, "2 points" is enough for 2 skill points."""
    return Currency(name.split()[-1]).amount(exact(points))


def creation_arithmetic(kind: Kind, allowed: dict[str, tuple[int, Points]]) -> str:
    if "" in allowed:
        used, free = allowed[""]
        what = f"{kind.label} get {counted(free, 'free rank')}"
        if not kind.ranked:
            what = f"{several(free, kind)} {'is' if free == 1 else 'are'} free"
        return f"{what} at creation, and the sheet takes {used}."
    takes = listed(f"{used} for {group}" for group, (used, _) in allowed.items())
    given = listed(map(str, sorted((free for _, free in allowed.values()), reverse=True)))
    return f"At creation the groups of {kind.field} get {given} ranks, in any order. The sheet takes {takes}."


def several(count: Points, kind: Kind) -> str:
    plural = kind.field if kind.noun == kind.singular != kind.field else f"{kind.noun}s"
    return f"{count} {kind.noun if count == 1 else plural}"
