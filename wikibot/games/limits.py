"""Every limit that a game file can set, each with its formula and all its words.

The audit, the help and the builder all take them from here. A formula is written as in a game file, and so is
a message, whose braces hold formulas. Both may call the functions of core/functions.py and
core/breaches.py, and a message also those of wording/sentences.py and wording/findings.py.
"""

from collections.abc import Iterator

from wikibot.games import checks
from wikibot.games.checks import WAIT_FOR_STAFF, GameChecks
from wikibot.games.core.breaches import Limit
from wikibot.games.core.kinds import Kind
from wikibot.games.core.rulebook import Rulebook
from wikibot.games.definition import Conditional, Creation, RankPrice, Sentences
from wikibot.games.wording import places
from wikibot.games.wording.formulas import in_words
from wikibot.words import fold, listed, with_article


def limits_of(book: Rulebook, own_checks: GameChecks) -> Iterator[Limit]:
    game = book.definition
    for kind in book.kinds:
        creation = _at_creation(kind, kind.table.creation) if kind.table.creation else ()
        yield from (limit._replace(kind=kind) for limit in (*_of_each(kind, book), *_of_all(kind, book)))
        yield from (limit._replace(kind=kind, at_creation=True) for limit in creation)
    for name in game.pools:
        yield Limit(
            checks.POOL_OVERSPENT,
            f"room({name!a}) >= 0",
            "{pool_arithmetic()}",
            f"Spend {{amount(excess(), {name.split()[-1]!a})}} less, starting with what you raised last.",
            pool=name,
            place=places.pool_payer,
        )
    for code, own in game.checks.items():
        check = own_checks.by_code[code]
        for on in own.targets or [""] if own.rule else ():
            yield Limit(
                check,
                own.rule or "",
                f"{'{name}' if on else 'The sheet'} breaks a rule. {{explanation()}}",
                WAIT_FOR_STAFF
                if check.severity == "review"
                else "Change the sheet, or ask staff to allow it.",
                kind=book.kind(on) if on else None,
                of_each="taken" if on else "",
                at_creation=own.at_creation,
                subject=places.what_it_needs,
                place=places.named_in_formula,
            )
    if game.earning:
        overdraft = "-left() - excess()"
        yield Limit(
            checks.OVERSPENT,
            f"left() >= -({game.earning.overdraft})",
            [
                "The sheet spends {amount(spent())}, and has {earned}.",
                Conditional.model_construct(when=overdraft, say=f"It may go {{{overdraft}}} over."),
            ],
            "Spend {amount(excess())} less{ways_out()}.",
            place=places.points_left,
            extent="spent()",
        )


def _of_each(kind: Kind, book: Rulebook) -> Iterator[Limit]:
    """The limits on one trait."""
    table, key = kind.table, ascii(kind.key)
    if table.needs or table.requires:
        undo = "Set it to {as_rank(start)}" if kind.ranked else "Remove it"
        yield Limit(
            checks.PREREQUISITE_MISSING,
            "lacking() <= 0",
            "{name} needs {what_is_lacking()}.",
            f"{undo}, or take what it needs.",
            of_each="taken",
            subject=places.what_it_needs,
        )
    if kind.ranked:
        yield from _range(kind)
    for field, target in kind.refers_to.items():
        yield _reference(kind, field, book.kind(target))
    if table.max_each is not None:
        yield Limit(
            checks.TOO_MANY,
            f"count({key}, name) <= ({table.max_each})",
            f"{{field('name')}} has {{several(count({key}, name))}}, {{details()}},"
            f" but may have {{count({key}, name) - over()}}.",
            "Remove {over()}.",
            help=f"Each of the {table.of} has at most {in_words(table.max_each, book)}.",
            of_each="taken",
            subject=lambda breach: fold(breach.trait.name),
        )
    if table.pyramid:
        here, below = (f"(count({key}, rank - {n}) - count({key}, rank - {n} + 1))" for n in (0, 1))
        yield Limit(
            checks.PYRAMID_BROKEN,
            f"{here} * (rank > {kind.start + 1}) <= {below}",
            f"The sheet has {{several({here})}} at {{rank}} and {{{below}}} at {{as_rank(rank - 1)}},"
            " but each rank needs at least as many at the rank below it.",
            "Add {over()} at {as_rank(rank - 1)}, or have fewer at {rank}.",
            help="Each rank needs at least as many at the rank below it.",
            of_each="taken",
            subject=lambda breach: str(breach.trait.level),
        )


def _range(kind: Kind) -> Iterator[Limit]:
    """A bound that all the names share is written into the formula, which is faster than a call."""
    table, (low, high) = kind.table, kind.bounds("")
    is_shared = not any(isinstance(price, RankPrice) and price.table for price in table.costs.values())
    lowest = f"({'start' if low is None else low})" if is_shared and not isinstance(low, str) else "minimum()"
    highest = f"({high})" if is_shared and isinstance(high, int) else "maximum()"
    gaps = {"minimum": f"{lowest} - rank"}
    if high is not None or not is_shared:
        gaps["maximum"] = f"rank - {highest}"
    # A rank that the character may not have at all is not also out of range.
    excused = " * (not lacking())" if table.needs or table.requires else ""
    it = with_article(kind.noun) if table.signed else "it"
    for end, gap in gaps.items():
        verb = "starts" if end == "minimum" and not table.signed else "stops"
        yield Limit(
            checks.RANK_OUT_OF_RANGE,
            f"({gap}){excused} <= 0",
            f"{{name}} is {{rank}}, but {it} {verb} at {{as_rank({end}())}}.",
            f"Set it to {{as_rank({end}())}}.",
            of_each="trait",
            alias=end,
        )


def _reference(kind: Kind, field: str, target: Kind) -> Limit:
    """A field in an item's brackets must name another of the character's traits."""
    named = f"field({field!a})"
    meant = f"nearest_held({target.key!a}, {named})"
    return Limit(
        checks.PREREQUISITE_MISSING,
        f"holds({target.key!a}, {named})",
        _either(
            named,
            f"{{field('name')}} belongs to {{quoted({named})}}, which is not among your {target.field}.",
            f"The {kind.noun} {{field('name')}} names no {field}.",
        ),
        _either(
            meant,
            f"Put one of your {target.field} in brackets, like “{{field('name')}} ({{{meant}}})”.",
            f"List your {target.field}; if the sheet is already approved, ask staff to add them.",
        ),
        of_each="taken",
        subject=places.what_it_needs,
    )


def _either(condition: str, then: str, otherwise: str) -> Sentences:
    said = {condition: then, f"not {condition}": otherwise}
    return [Conditional.model_construct(when=when, say=say) for when, say in said.items()]


def _of_all(kind: Kind, book: Rulebook) -> Iterator[Limit]:
    """The limits on a kind's traits together."""
    table, key = kind.table, ascii(kind.key)
    if table.max_count is not None:
        yield Limit(
            checks.TOO_MANY,
            f"count({key}) <= ({table.max_count})",
            "The sheet has {several(taken())}, but may have {taken() - over()}.",
            "Remove {over()}.",
            help=f"A character has at most {in_words(table.max_count, book)}.",
        )
    if table.min_count is not None:
        is_list, least = kind.is_list, in_words(table.min_count, book)
        yield Limit(
            checks.TOO_FEW,
            f"count({key}) >= ({table.min_count})",
            "The sheet has {several(taken())}, but needs {taken() + over()}."
            if is_list
            else f"The sheet has no {kind.noun}.",
            "Add {over()}." if is_list else f"Fill in “{kind.field}”.",
            help="It is required." if kind.shape == "choice" else f"A character has at least {least}.",
            place=places.whole_field,
        )
    if table.max_refund is not None:
        pool = f", {table.pool!a}" if table.pool else ""
        yield Limit(
            checks.REFUND_TOO_LARGE,
            f"withheld({key}) <= 0",
            f"The sheet gets back {{amount(most_refunded() + excess(){pool})}} for its {kind.field},"
            " but the most is {most_refunded()}.",
            f"Give up {{amount(excess(){pool})}} of that.",
            help=f"They give back at most {in_words(table.max_refund, book)} in all.",
            place=places.last_refund,
        )


def _at_creation(kind: Kind, creation: Creation) -> Iterator[Limit]:
    """The help describes these with the prices at creation."""
    for highest in (creation.maximum, None if creation.has_prices else creation.free_up_to):
        if highest is not None:
            yield Limit(
                checks.CREATION_LIMIT,
                f"rank <= max(start, {highest})",
                "{name} is {rank} at creation, but a new character stops at {as_rank(rank - over())}.",
                "Set it to {as_rank(rank - over())}.",
                of_each="taken",
            )
    if creation.spread:
        given = listed(map(kind.scale.text, sorted(creation.spread, reverse=True)))
        yield Limit(
            checks.CREATION_LIMIT,
            f"past_spread({kind.key!a}) <= 0",
            f"At creation the {kind.field} are {{ranks()}}, but the ranks to give out are {given}.",
            "Lower {lowerings()}.",
            subject=lambda breach: "spread",
            place=places.past_spread,
        )
    if creation.free is not None and not creation.has_prices:
        yield Limit(
            checks.CREATION_LIMIT,
            f"past_free({kind.key!a}) <= 0",
            "{creation_arithmetic()}",
            f"Take {{over()}} from {{group_name() or {f'your {kind.field}'!a}}}.",
            of_each="group",
            subject=lambda breach: fold(breach.scope.group),
        )
