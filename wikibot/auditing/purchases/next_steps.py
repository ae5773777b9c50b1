"""The price of each next step that a character could take."""

from collections.abc import Iterator
from dataclasses import replace

from wikibot.auditing.purchases.account import Account, added
from wikibot.games.core.breaches import lawful_rank, unmet
from wikibot.games.core.evaluation import Evaluation
from wikibot.games.core.holdings import TotalUnknown
from wikibot.games.core.kinds import Kind
from wikibot.games.model import Build, Currency, Trait
from wikibot.wikitext.numbers import exact
from wikibot.words import listed, with_article

_MOST_NAMES = 40


def next_steps(account: Account, build: Build) -> Iterator[tuple[str, str]]:
    """Yield the steps that share each price, with that price: each next rank, and each new item."""
    game, numbers, paid = account.game, Evaluation(account.game.book, build), account.paid_for(build)
    for kind in game.book.kinds:
        is_frozen = account.creation and kind.after_approval in ("fixed", "staff")
        by_price: dict[str, list[str]] = {}
        for label, trait in _steps(kind, numbers) if kind.has_prices and not is_frozen else ():
            change = added(
                account.paid_for({**build, trait.key: trait}),
                {line: -points for line, points in paid.items()},
            )
            pools = added(*({line._replace(key=("", "")): points} for line, points in change.items()))
            prices = (
                Currency(line.pool or game.currency.name).amount(exact(n)) for line, n in pools.items() if n
            )
            by_price.setdefault(listed(prices) or "free", []).append(label)
        yield from ((", ".join(labels), price) for price, labels in by_price.items())


def _steps(kind: Kind, numbers: Evaluation) -> Iterator[tuple[str, Trait]]:
    if kind.shape == "choice":
        return
    held = {trait.key: trait for trait in numbers.traits(kind)}
    lacking = (kind.trait(name, 0) for name in kind.names[:_MOST_NAMES] if not kind.narrows)
    for trait in ({each.key: each for each in lacking} | held).values():
        step = replace(trait, level=trait.level + 1)
        is_possible = (
            step.level <= lawful_rank(numbers, step, highest=True) if kind.ranked else not trait.level
        )
        if is_possible and not _lacks(numbers, step):
            yield f"{step.label} {step.rank_text(step.level)}" if kind.ranked else step.label, step
    if kind.is_open and kind.is_list:
        new = kind.trait("Another", kind.start + 1)
        if not _lacks(numbers, new):
            yield with_article(f"new {kind.noun}"), new


def _lacks(numbers: Evaluation, trait: Trait) -> bool:
    try:
        return bool(unmet(numbers, trait))
    except TotalUnknown:
        return False
