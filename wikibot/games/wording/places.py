"""Where on the sheet the finding of a broken limit points, and what it is about."""

import ast

from wikibot.games.core import formulas
from wikibot.games.core.breaches import Breach, pool_balance, spread_limits
from wikibot.games.core.evaluation import Evaluation
from wikibot.games.model import Currency, Trait
from wikibot.model.findings import Place, Spot
from wikibot.words import fold, squashed


def what_it_needs(breach: Breach) -> str:
    """The subject of a finding that a trait lacks another.

    It differs from the trait's own subject, so the finding is withheld while any value is unreadable.
    """
    return f"what {breach.trait.subject} needs" if breach.scope.trait else ""


def usual_place(breach: Breach) -> Place:
    return breach.scope.trait or next(reversed(breach.taken), whole_field(breach))


def whole_field(breach: Breach) -> Place:
    return Spot(breach.kind.field)


def points_left(breach: Breach) -> Place:
    game = breach.numbers.book.definition
    return Spot(fold(Currency(game.currency, game.left or "").left))


def last_refund(breach: Breach) -> Place:
    refunding = {line.key for line, points in breach.numbers.paid.items() if points < 0}
    traits = reversed(breach.numbers.traits(breach.kind))
    return next((trait for trait in traits if trait.key in refunding), usual_place(breach))


def past_spread(breach: Breach) -> Place:
    return next(trait for trait, most in spread_limits(breach.numbers, breach.kind) if trait.level > most)


def pool_payer(breach: Breach) -> Place:
    """The field that sets the pool's size, or else the last that is paid from it."""
    name, numbers = breach.limit.pool, breach.numbers
    payers = filter(
        None, (numbers.build.get(line.key) for line in reversed(pool_balance(numbers, name).paid))
    )
    at = _trait_in(str(numbers.book.definition.pools[name].size), numbers) or next(payers, None)
    return Spot(at.field, at.line) if at else Spot()


def named_in_formula(breach: Breach) -> Place | None:
    return breach.scope.trait or _trait_in(breach.limit.formula, breach.numbers)


def _trait_in(formula: str, numbers: Evaluation) -> Trait | None:
    """The first trait that its formula names, or the lowest of the first kind."""
    book = numbers.book
    for node in ast.walk(formulas.parse(formula)):
        traits = []
        match node:
            case ast.Name(word) if book.lists(word) and word not in formulas.ABOUT_A_TRAIT:
                kind, name, _ = book.trait(word)
                traits = [trait for trait in numbers.traits(kind) if trait.name == name]
            case ast.Name(word) if word[0] == "_" and squashed(word) in book.values:
                traits = list(filter(None, [_trait_in(str(book.values[squashed(word)]), numbers)]))
            case ast.Call(args=[ast.Constant(str(key)), *_]) if squashed(key) in book.by_key:
                traits = sorted(numbers.traits(book.kind(key)), key=lambda trait: -trait.level)[::-1]
        if traits:
            return traits[0]
    return None
