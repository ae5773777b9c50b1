"""Fills in a limit's words for a build that breaks it."""

from collections.abc import Callable
from itertools import accumulate
from math import ceil

from wikibot.games.checks import GameChecks
from wikibot.games.core.breaches import Breach, pool_balance, spread_limits, unmet
from wikibot.games.core.pricing import allowances
from wikibot.games.definition import Creation, Sentences
from wikibot.games.model import Currency, Funds, Value
from wikibot.games.wording.costs import creation_arithmetic, pool_arithmetic, several
from wikibot.games.wording.formulas import requirement_in_words
from wikibot.games.wording.places import usual_place
from wikibot.games.wording.sentences import sentences
from wikibot.model.findings import Finding
from wikibot.wikitext.numbers import Points, exact
from wikibot.words import fold, listed, nearest, quoted


def finding_for(breach: Breach, own: GameChecks, currency: Currency, funds: Funds | None) -> Finding:
    limit, numbers, scope, excess = breach
    given = _functions(breach, currency, funds or Funds(0))
    functions = {name: lambda _, __, *values, work=work: work(*values) for name, work in given.items()}

    def said(text: Sentences) -> str:
        return " ".join(sentences(text, numbers, scope.trait, {**scope.functions, **functions}))

    usual = limit.check(
        said(limit.message),
        said(limit.fix),
        (limit.place or usual_place)(breach),
        subject=limit.subject(breach) if limit.subject else scope.trait.subject if scope.trait else "",
        extent=ceil(numbers.value(limit.extent or excess)),
    )
    return own.finding(usual, numbers, scope.trait, limit.on, limit.alias, excess=excess)


def _functions(breach: Breach, currency: Currency, funds: Funds) -> dict[str, Callable[..., Value]]:
    """What only a limit's message may call. The builder has the same in wording.js."""
    limit, numbers, scope, excess = breach
    return {
        "excess": lambda: excess,
        "over": lambda: ceil(excess),
        "taken": lambda: len(breach.taken),
        "several": lambda count: several(count, breach.kind),
        "as_rank": lambda rank: breach.kind.scale.text(rank),
        "amount": lambda points, pool="": (Currency(pool) if pool else currency).amount(exact(points)),
        "quoted": lambda text: quoted(str(text)),
        "group_name": lambda: scope.group,
        "explanation": lambda: limit.check.explanation,
        "what_is_lacking": lambda: requirement_in_words(tuple(unmet(numbers, breach.trait)), numbers.book),
        "nearest_held": lambda key, name: (
            nearest(str(name), (held.label for held in numbers.traits(numbers.book.kind(key)))) or ""
        ),
        "details": lambda: listed(t.detail for t in breach.taken if fold(t.name) == fold(breach.trait.name)),
        "most_refunded": lambda: numbers.value(breach.kind.table.max_refund or 0),
        "ranks": lambda: listed(t.rank_text(t.level) for t, _ in spread_limits(numbers, breach.kind)),
        "lowerings": lambda: listed(
            f"{trait.label} to {trait.rank_text(most)}"
            for trait, most in spread_limits(numbers, breach.kind)
            if trait.level > most
        ),
        "creation_arithmetic": lambda: _creation_arithmetic(breach),
        "pool_arithmetic": lambda: pool_arithmetic(numbers, limit.pool, pool_balance(numbers, limit.pool)),
        "ways_out": lambda: _ways_out(excess, funds, currency),
    }


def _creation_arithmetic(breach: Breach) -> str:
    kind, numbers = breach.kind, breach.numbers
    allowed = allowances(kind, kind.table.creation or Creation(), numbers, numbers.taken(kind))
    return creation_arithmetic(kind, allowed)


def _ways_out(excess: Points, funds: Funds, currency: Currency) -> str:
    """The end of the fix for overspending: what to give up, or how long to wait."""
    fix = f", starting with what you added last ({listed(funds.returnable)})" if funds.returnable else ""
    totals = accumulate(points for _, points in funds.upcoming)
    if enough := next((count for count, total in enumerate(totals, 1) if total >= excess), None):
        amount, dates = (
            currency.amount(excess),
            [str(day) for day, points in funds.upcoming[:enough] if points],
        )
        if excess == 1 and not dates[1:]:
            fix += f", or wait: your next {currency.unit} arrives on {dates[0]}"
        elif excess <= 3 and not dates[3:]:
            fix += f", or wait: your next {amount} arrive on {listed(dates)}"
        else:
            fix += f", or wait: time alone brings {amount} by {dates[-1]}"
    return fix
