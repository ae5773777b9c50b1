"""A game as the script takes it: its kinds, prices and limits, with each formula as a tree."""

import ast
from typing import Any

from wikibot.auditing.context import AuditContext
from wikibot.games.core.breaches import Limit
from wikibot.games.core.formulas import PLACEHOLDER, parse
from wikibot.games.core.kinds import Kind
from wikibot.games.core.rulebook import Rulebook, items_of
from wikibot.games.definition import Creation, Requirement, Sentences
from wikibot.games.earning import Occasion
from wikibot.games.game import Game
from wikibot.games.reading import races
from wikibot.games.ruleset import Amount
from wikibot.games.wording.formulas import requirement_in_words
from wikibot.model.content import POWER
from wikibot.parsing.vocabulary import STANDARD_TEMPLATES
from wikibot.words import fold, squashed

Json = dict[str, Any]


def game_data(game: Game, context: AuditContext) -> Json:
    """`Game` in script/types.d.ts describes the result."""
    book, vocabulary = game.book, context.vocabulary
    field_names = context.assemblers[game.id].sorter.names
    find, is_purchase = field_names.find, field_names.is_purchase
    mapped = context.settings.templates.get(game.id)
    names = (*vocabulary.fields.get(game.id, {}), *game.layout.ranks, *game.layout.texts, "name")
    names += tuple(word for name, stem in game.layout.lists.items() for word in (name, stem, f"{stem}#"))
    return {
        "id": game.id,
        "title": game.title,
        "currency": game.currency.name,
        "left": game.currency.left,
        "starting": game.earning and Occasion(context.today).worth(game.earning.starting),
        "kinds": [_kind(kind, game) for kind in book.kinds],
        "values": {name: tree(amount) for name, amount in book.values.items()},
        "pools": {
            name: {
                "size": tree(pool.size),
                "minimum": pool.minimum,
                "source": _sentences(pool.source),
                "needs": _requirement(pool.needs, book),
            }
            for name, pool in game.definition.pools.items()
        },
        "limits": [_limit(limit, game) for limit in game.limits],
        "remark": _sentences(game.definition.remark),
        "templates": {
            name: name in vocabulary.own_templates
            for name, role in vocabulary.roles.items()
            if role == game.id
        },
        "fields": {
            fold(name): named.name
            for name in names
            if (named := find(written := name.replace("#", "1")))
            and (is_purchase(written) or named.name == "name")
        },
        "theirFields": [name for name in mapped.fields if find(name.replace("#", "1"))] if mapped else [],
        "rankFields": {fold(name): rank for rank, name in mapped.ranks.items()} if mapped else {},
        "powerTemplate": STANDARD_TEMPLATES[POWER],
    }


def tree(amount: Amount | None) -> Any:
    """A number stays one, a variable is its name, and the rest are lists that start with an operator."""
    return _tree(parse(amount)) if isinstance(amount, str) else amount


def _tree(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value=str(text)):
            return ["text", text]
        case ast.Constant(value=int(figure) | float(figure)):
            return +figure
        case ast.Name(id=word):
            return word
        case ast.Call(ast.Name(id=name), arguments):
            return ["call", name, *map(_tree, arguments)]
        case ast.UnaryOp(op, operand):
            return [type(op).__name__, _tree(operand)]
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            return [type(op).__name__, _tree(left), _tree(right)]
        case ast.Compare(left, ops, others):
            pairs = zip([left, *others], ops, others, strict=False)
            return ["And", *(_tree(ast.Compare(a, [op], [b])) for a, op, b in pairs)]
        case ast.BoolOp(op, values):
            return [type(op).__name__, *map(_tree, values)]
    assert isinstance(node, ast.IfExp)
    return ["if", _tree(node.test), _tree(node.body), _tree(node.orelse)]


def _kind(kind: Kind, game: Game) -> Json:
    table = kind.table
    priced = (*table.costs, *(table.creation.costs if table.creation else ()))

    def by_name(name: str) -> Json:
        steps = (kind.step_price(name, at_creation) for at_creation in (False, True))
        return {
            "steps": [[tree(formula), refunds] for formula, refunds in steps],
            "bounds": list(map(tree, kind.bounds(name))),
        }

    usual = by_name("")
    return {
        **{name: getattr(kind, name) for name in ("key", "noun", "field", "singular", "label", "shape")},
        **{name: getattr(table, name) for name in ("written", "about", "groups", "words", "signed", "pool")},
        "ranked": kind.ranked,
        "isList": kind.is_list,
        "isOpen": kind.is_open,
        "isFinal": kind.is_final,
        "hasPrices": kind.has_prices,
        "hasOwnCost": bool(table.cost or table.costs),
        "afterApproval": kind.after_approval,
        "start": tree(table.start),
        "names": kind.names,
        "ownNames": kind.own_names,
        "hasFields": bool(kind.fields),
        "aliases": {fold(alias): name for alias, name in kind.aliases.items()},
        "terms": {fold(name): holds for name, holds in table.fields.items()},
        "modifiers": {name: [each.each, each.times, each.flat] for name, each in kind.modifiers.items()},
        "statedPrice": table.stated_price,
        "pricedNames": list(map(fold, table.costs)),
        "byName": {"": usual}
        | {name: own for name in map(fold, (*kind.names, *priced)) if (own := by_name(name)) != usual},
        "free": tree(table.free),
        "maxRefund": tree(table.max_refund),
        "groupCost": tree(table.group_cost),
        "dropCost": tree(table.drop_cost),
        "mayLower": tree(table.may_lower or 0),
        "creation": table.creation and _creation(table.creation, kind),
        "pricedWith": [each.noun for each in kind.priced_with],
        "narrows": kind.narrows and kind.narrows.noun,
        "needs": _requirement(table.needs, game.book),
        "requires": {name: _requirement(wanted, game.book) for name, wanted in kind.requires.items()},
        "favours": table.favours,
        "starts": kind.starts,
        "typeField": races.type_field(kind) if table.written == "race" else None,
        "waits": bool(table.wait_days),
    }


def _creation(creation: Creation, kind: Kind) -> Json:
    free = creation.free if isinstance(creation.free, list) else [creation.free or 0]
    return {
        "applies": bool(kind.creation),
        "hasPrices": creation.has_prices,
        "hasFree": creation.free is not None,
        "isSplit": isinstance(creation.free, list),
        "free": list(map(tree, free)),
        "freeUpTo": tree(creation.free_up_to),
        "freePoints": tree(creation.free_points),
        "spread": sorted(creation.spread, reverse=True),
        "pool": creation.pool,
    }


def _requirement(requirement: Requirement, book: Rulebook) -> list[Json]:
    return [
        {
            "formula": tree(book.as_formula(item)),
            "words": requirement_in_words((item,), book),
            "isCondition": isinstance(book.condition(item), str),
        }
        for item in items_of(requirement)
    ]


def _limit(limit: Limit, game: Game) -> Json:
    code = game.checks.own_code(limit.check.code, limit.on, limit.alias)
    own, check = game.definition.checks.get(code), game.checks.by_code.get(code, limit.check)
    return {
        "code": check.code,
        "severity": check.severity,
        "formula": tree(limit.formula),
        "kind": limit.kind and limit.kind.noun,
        "ofEach": limit.of_each,
        "atCreation": limit.at_creation,
        "pool": limit.pool,
        "messages": list(map(_sentences, [own.message if own else "", limit.message])),
        "fixes": list(map(_sentences, [own.fix if own else "", limit.fix])),
        "explanation": check.explanation if own and own.rule else "",
    }


def _sentences(text: Sentences) -> list[Json]:
    """Each sentence's parts are text and formulas by turns. A formula comes with its own letters."""
    said = [(1, part) if isinstance(part, str) else (part.when, part.say) for part in _as_list(text)]
    return [
        {
            "when": tree(when),
            "parts": [
                [squashed(part), tree(part.strip())] if place % 2 else part
                for place, part in enumerate(PLACEHOLDER.split(words))
            ],
        }
        for when, words in said
        if words
    ]


def _as_list(text: Sentences) -> list[Any]:
    return [text] if isinstance(text, str) else text
