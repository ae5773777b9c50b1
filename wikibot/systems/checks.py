"""What the checks of several systems have in common."""

from collections.abc import Iterable, Iterator, Sequence

from wikibot.model.findings import Check, Finding
from wikibot.systems.model import Currency, Funds, Trait
from wikibot.words import fold, listed, nearest, quoted

WAIT_FOR_STAFF = "Nothing to do: staff will look at it."


def needs_more(trait: Trait) -> str:
    """The subject of a finding that a trait lacks another.

    It differs from the trait's own subject, so the finding is withheld while any value is unreadable.
    """
    return f"what {trait.subject} needs"


def spend_less(excess: int, funds: Funds, currency: Currency) -> str:
    """The fix for overspending: what to give up, or how long to wait."""
    amount = currency.amount(excess)
    fix = f"Spend {amount} less"
    if funds.returnable:
        fix += f", starting with what you added last ({listed(funds.returnable)})"
    if len(dates := funds.upcoming[:excess]) == excess:
        if excess == 1:
            fix += f", or wait: your next {currency.unit} arrives on {dates[0]}"
        elif excess <= 3:
            fix += f", or wait: your next {amount} arrive on {listed(map(str, dict.fromkeys(dates)))}"
        else:
            fix += f", or wait: time alone brings {amount} by {dates[-1]}"
    return f"{fix}."


def unlisted(check: Check, held: Iterable[Trait], names: Sequence[str]) -> Iterator[Finding]:
    """Report each trait whose name is not among `names`. An empty list accepts any name."""
    known = set(map(fold, names))
    for trait in held if names else ():
        if fold(trait.name) not in known:
            message = f"This wiki has no {trait.kind} called {quoted(trait.name)}."
            fix = f"Choose one from its list. The nearest is {nearest(trait.name, names)}."
            yield check(message, fix, trait, subject=trait.subject)
