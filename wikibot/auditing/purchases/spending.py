"""The lines of a statement that show what a character has spent, and the state of each purchase."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date

from wikibot.auditing.purchases.account import Account
from wikibot.auditing.purchases.replay import OPENING, Accounts, Payments, Purchase
from wikibot.games.core.pricing import Pricing
from wikibot.games.model import Build, Cost, Key
from wikibot.games.wording.costs import cost_lines, item_of
from wikibot.wikitext.numbers import Points, exact
from wikibot.words import number

_MOST_PAYMENTS = 8


def costs_of(account: Account, shown: Build, payments: Payments) -> Iterator[Cost]:
    """Each line has today's arithmetic, unless something else was paid. It then lists the payments."""
    book = account.game.book
    today = cost_lines(Pricing(book, account.build, account.created), account.build, account.game.currency)
    paid = {line.key: exact(points) for line, points in account.paid.items() if line.pool is None}
    bought = {key: lot.trait for key, lots in account.lots.by_key.items() for lot in lots}
    if has_opening := OPENING.key in paid:
        yield Cost("Before the opening balance", paid.pop(OPENING.key), "as staff entered it")
    for key in {**today, **paid}:
        lines, points = today.get(key, []), paid.get(key, 0)
        if points == sum(line.points for line in lines):
            yield from lines
        elif points or (lines and not has_opening):
            line = (
                lines[-1]
                if lines
                else Cost(item_of(book, {**bought, **account.build}, key), 0, traits=(key,))
            )
            yield replace(line, points=points, detail=_as_paid(payments.get(key, []), line))
    for key in account.refused.keys() & shown.keys():
        yield Cost(shown[key].label, 0, f"{shown[key].kind}; refused, and not charged")


def _as_paid(payments: list[tuple[date | None, Points]], line: Cost) -> str:
    terms = [f"{number(exact(points))} {f'on {day}' if day else 'at creation'}" for day, points in payments]
    paid = (
        " + ".join(terms).replace("+ −", "− ")
        if len(terms) <= _MOST_PAYMENTS
        else f"in {len(terms)} purchases"
    )
    return "; ".join(filter(None, (line.detail.partition(": ")[0], f"paid {paid or 'nothing'}")))


def with_pending(
    accounts: Accounts, costs: list[Cost], waiting: Collection[Key]
) -> tuple[list[Cost], list[Purchase]]:
    """Mark the costs and the purchases of the traits that are `waiting` for staff."""
    purchases = [
        replace(each, state="pending")
        if each.trait in waiting and not each.state and place >= accounts.seen.get(each.trait, 0)
        else each
        for place, each in enumerate(accounts.purchases)
    ]
    last = {key: place for place, cost in enumerate(costs) for key in cost.traits if key in waiting}.values()
    return [
        replace(c, detail=f"{c.detail}; pending") if n in last else c for n, c in enumerate(costs)
    ], purchases
