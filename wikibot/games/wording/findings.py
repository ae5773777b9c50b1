"""Says what is wrong with a build that breaks a rule, and what its player can do."""

import ast
from itertools import accumulate
from math import ceil

from wikibot.games import checks
from wikibot.games.checks import WAIT_FOR_STAFF, GameChecks
from wikibot.games.core import formulas, limits
from wikibot.games.core.evaluation import Evaluation
from wikibot.games.core.kinds import Kind
from wikibot.games.core.limits import Breach
from wikibot.games.core.pricing import allowances
from wikibot.games.definition import Creation
from wikibot.games.model import Currency, Funds, Trait
from wikibot.games.wording.costs import creation_arithmetic, pool_amount, pool_arithmetic, several
from wikibot.games.wording.formulas import requirement_in_words
from wikibot.model.findings import Finding, Spot
from wikibot.wikitext.numbers import Points, exact
from wikibot.words import fold, listed, nearest, number, quoted, squashed, with_article


def finding_for(breach: Breach, own: GameChecks, currency: Currency, funds: Funds | None) -> Finding:
    rule, numbers, scope, extent = breach
    if rule.about == "own":
        usual = _own_rule(breach, own)
    elif rule.name == "pool":
        usual = _pool(breach)
    elif not rule.kind:
        usual = _overspending(breach, currency, funds or Funds(0))
    elif scope.trait:
        usual = _about_a_trait(breach, rule.kind, scope.trait)
    else:
        usual = _about_a_kind(breach, rule.kind, currency)
    on = rule.kind.key if rule.kind else rule.about
    return own.finding(usual, numbers, scope.trait, on, rule.name, excess=extent)


def _needs_more(trait: Trait) -> str:
    """The subject of a finding that a trait lacks another.

    It differs from the trait's own subject, so the finding is withheld while any value is unreadable.
    """
    return f"what {trait.subject} needs"


def _about_a_trait(breach: Breach, kind: Kind, trait: Trait) -> Finding:
    (rule, numbers, _, _), extent = breach, ceil(breach.extent)
    label, text, subject = trait.label, trait.rank_text, trait.subject
    match rule.name:
        case "needs":
            needs = requirement_in_words(tuple(limits.unmet(numbers, trait)), numbers.book)
            check, message, subject = (
                checks.PREREQUISITE_MISSING,
                f"{label} needs {needs}.",
                _needs_more(trait),
            )
            fix = (
                f"{f'Set it to {text(trait.start)}' if kind.ranked else 'Remove it'}, or take what it needs."
            )
        case "fields":
            check, subject = checks.PREREQUISITE_MISSING, _needs_more(trait)
            message, fix = _missing_reference(numbers, kind, trait, rule.about)
        case "minimum" | "maximum":
            bound = text(limits.lawful_rank(numbers, trait, highest=rule.name == "maximum"))
            what = with_article(kind.noun) if kind.table.signed else "it"
            verb = "starts" if rule.name == "minimum" and not kind.table.signed else "stops"
            check, fix = checks.RANK_OUT_OF_RANGE, f"Set it to {bound}."
            message = f"{label} is {text(trait.level)}, but {what} {verb} at {bound}."
        case "creation.maximum":
            check, bound = checks.CREATION_LIMIT, text(trait.level - extent)
            message = f"{label} is {text(trait.level)} at creation, but a new character stops at {bound}."
            fix = f"Set it to {bound}."
        case "max_each":
            held = [each.detail for each in numbers.taken(kind) if fold(each.name) == fold(trait.name)]
            check, fix, subject = checks.TOO_MANY, f"Remove {extent}.", fold(trait.name)
            has = f"{several(len(held), kind)}, {listed(held)}"
            message = f"{trait.name} has {has}, but may have {len(held) - extent}."
        case _:
            here = sum(each.level == trait.level for each in numbers.taken(kind))
            check, upper, lower, subject = (
                checks.PYRAMID_BROKEN,
                text(trait.level),
                text(trait.level - 1),
                str(trait.level),
            )
            message = (
                f"The sheet has {several(here, kind)} at {upper} and {here - extent} at {lower}, but each"
                " rank needs at least as many at the rank below it."
            )
            fix = f"Add {extent} at {lower}, or have fewer at {upper}."
    return check(message, fix, trait, subject=subject, extent=extent)


def _missing_reference(numbers: Evaluation, kind: Kind, trait: Trait, field: str) -> tuple[str, str]:
    of, named = numbers.book.kind(kind.refers_to[field]), str(trait.term(field) or "")
    message = f"{trait.name} belongs to {quoted(named)}, which is not among your {of.field}."
    fix = f"List your {of.field}; if the sheet is already approved, ask staff to add them."
    if meant := nearest(named, (held.label for held in numbers.traits(of))):
        fix = f"Put one of your {of.field} in brackets, like “{trait.name} ({meant})”."
    return message if named else f"The {kind.noun} {trait.name} names no {field}.", fix


def _about_a_kind(breach: Breach, kind: Kind, currency: Currency) -> Finding:
    (rule, numbers, scope, excess), extent = breach, ceil(breach.extent)
    taken, subject, creation = numbers.taken(kind, scope.group), "", kind.table.creation or Creation()
    has, at = f"The sheet has {several(len(taken), kind)}", taken[-1] if taken else Spot(kind.field)
    match rule.name:
        case "max_count":
            check, fix = checks.TOO_MANY, f"Remove {extent}."
            message = f"{has}, but may have {len(taken) - extent}."
        case "min_count":
            check, at, fix = checks.TOO_FEW, Spot(kind.field), f"Add {extent}."
            message = f"{has}, but needs {len(taken) + extent}."
            if not kind.is_list:
                message, fix = f"The sheet has no {kind.noun}.", f"Fill in “{kind.field}”."
        case "max_refund":
            check, most = checks.REFUND_TOO_LARGE, numbers.value(kind.table.max_refund or 0)
            amount = (Currency(kind.table.pool) if kind.table.pool else currency).amount
            back = amount(exact(most + excess))
            message = f"The sheet gets back {back} for its {kind.field}, but the most is {most}."
            refunding = {line.key for line, points in numbers.paid.items() if points < 0}
            at = next((trait for trait in reversed(numbers.traits(kind)) if trait.key in refunding), at)
            fix = f"Give up {amount(excess)} of that."
        case "creation.spread":
            most_each = limits.spread_limits(numbers, kind)
            over = [(trait, most) for trait, most in most_each if trait.level > most]
            ranks = listed(kind.scale.text(trait.level) for trait, _ in most_each)
            given = listed(map(kind.scale.text, sorted(creation.spread, reverse=True)))
            check, at, subject = checks.CREATION_LIMIT, over[0][0], "spread"
            message = f"At creation the {kind.field} are {ranks}, but the ranks to give out are {given}."
            fix = f"Lower {listed(f'{trait.label} to {trait.rank_text(most)}' for trait, most in over)}."
        case _:
            check, subject = checks.CREATION_LIMIT, fold(scope.group)
            message = creation_arithmetic(kind, allowances(kind, creation, numbers, numbers.taken(kind)))
            fix = f"Take {extent} from {scope.group or f'your {kind.field}'}."
    return check(message, fix, at, subject=subject, extent=extent)


def _pool(breach: Breach) -> Finding:
    name, numbers = breach.rule.about, breach.numbers
    balance = limits.pool_balance(numbers, name)
    fix = f"Spend {pool_amount(name, breach.extent)} less, starting with what you raised last."
    payers = filter(None, (numbers.build.get(line.key) for line in reversed(balance.paid)))
    at = _trait_in(str(numbers.book.definition.pools[name].size), numbers) or next(payers, None)
    place = Spot(at.field, at.line) if at else Spot()
    return checks.POOL_OVERSPENT(
        pool_arithmetic(numbers, name, balance), fix, place, extent=ceil(breach.extent)
    )


def _overspending(breach: Breach, currency: Currency, funds: Funds) -> Finding:
    spent, overdraft = breach.numbers.value("spent()"), breach.numbers.value("-left()") - breach.extent
    message = f"The sheet spends {currency.amount(spent)}, and has {number(funds.earned)}."
    message += f" It may go {exact(overdraft)} over." if overdraft else ""
    fix = _spend_less(breach.extent, funds, currency)
    return checks.OVERSPENT(message, fix, Spot(fold(currency.left)), extent=ceil(spent))


def _spend_less(excess: Points, funds: Funds, currency: Currency) -> str:
    """The fix for overspending: what to give up, or how long to wait."""
    fix = f"Spend {currency.amount(excess)} less"
    if funds.returnable:
        fix += f", starting with what you added last ({listed(funds.returnable)})"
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
    return f"{fix}."


def _own_rule(breach: Breach, own: GameChecks) -> Finding:
    check, trait = own.by_code[breach.rule.name], breach.scope.trait
    message = f"{trait.label if trait else 'The sheet'} breaks a rule. {check.explanation}"
    fix = WAIT_FOR_STAFF if check.severity == "review" else "Change the sheet, or ask staff to allow it."
    at = trait or _trait_in(breach.rule.formula, breach.numbers)
    return check(message, fix, at, subject=_needs_more(trait) if trait else "", extent=ceil(breach.extent))


def _trait_in(formula: str, numbers: Evaluation) -> Trait | None:
    """Where a finding points: at the first trait that its formula names, or the lowest of the first kind."""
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
