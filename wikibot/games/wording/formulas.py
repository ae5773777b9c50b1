"""Puts a game's formulas and requirements into words, since players read them."""

import ast
from functools import lru_cache

from wikibot.games.core.formulas import parse
from wikibot.games.core.rulebook import Reference, Rulebook
from wikibot.games.ruleset import Amount
from wikibot.words import listed, number, squashed

_SIGNS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "−",
    ast.Mult: "×",
    ast.Div: "÷",
    ast.FloorDiv: "÷",
    ast.Mod: "modulo",
    ast.USub: "−",
    ast.UAdd: "",
    ast.Not: "not ",
    ast.Eq: "is",
    ast.NotEq: "is not",
    ast.Lt: "is below",
    ast.LtE: "is at most",
    ast.Gt: "is above",
    ast.GtE: "is at least",
}
_VARIABLES = {"rank": "the rank", "start": "the starting rank", "earned": "the points earned", "name": "it"}
_CALLS = {
    "min": "the lower of {all}",
    "max": "the higher of {all}",
    "abs": "the size of {all}",
    "has": "you have {any}",
    "named": "it is {any}",
    "rank_of": "{all}",
    "count": "the number of {all}",
    "total": "the total of {all}",
    "highest": "the highest of {all}",
    "lowest": "the lowest of {all}",
    "spent": "the price of {all}",
    "left": "the points left",
    "field": "its {all}",
    "given": "it gives its {all}",
    "favoured": "it is favoured",
    "listed": "it is listed",
    "price": "(its price)",
    "sum": "the sum over {first} of ({rest})",
    "holds": "your {first} include {rest}",
    "rank_in": "the rank of {rest} among your {first}",
    "pick": "entry {first} of {rest}",
    "mentions": "{first} mentions {rest}",
    "only_words": "{first} has only the words {rest}",
    "is_broad": "{first} is broad",
}


def in_words(amount: Amount, book: Rulebook) -> str:
    """For "wits >= 2 and has('Ally')", give "Wits is at least 2 and you have Ally"."""
    return _words(parse(amount), book) if isinstance(amount, str) else number(amount)


@lru_cache(maxsize=1_000)
def requirement_in_words(items: tuple[str, ...], book: Rulebook) -> str:
    """The items of a requirement, to follow the word "needs"."""
    traits, conditions = [], []
    for item in items:
        if isinstance(condition := book.condition(item), str):
            conditions.append(f"that {in_words(condition, book)}")
        else:
            choices = list(map(_reference_in_words, condition))
            traits.append("either " * (len(choices) > 1) + " or ".join(choices))
    return ", and ".join(filter(None, (listed(traits), *conditions)))


def _reference_in_words(wanted: Reference) -> str:
    kind, name, level = wanted
    return f"{name} {kind.scale.text(level)}" if kind.ranked else f"the {kind.noun} {name}"


def _words(node: ast.expr, book: Rulebook) -> str:
    def part(inner: ast.expr) -> str:
        is_sum = isinstance(inner, ast.BinOp) and isinstance(inner.op, ast.Add | ast.Sub)
        is_loose = isinstance(inner, ast.IfExp | ast.BoolOp | ast.Compare)
        if isinstance(node, ast.BoolOp):
            is_loose = isinstance(inner, ast.IfExp | ast.BoolOp)
        elif isinstance(node, ast.BinOp):
            if isinstance(inner, ast.Call) and ast.unparse(inner.func) in (
                "has",
                "named",
                "favoured",
                "given",
            ):
                return f"(1 if {_words(inner, book)})"
            is_first_term = inner is node.left and isinstance(node.op, ast.Add | ast.Sub)
            is_divisor = inner is node.right and isinstance(node.op, ast.Div | ast.FloorDiv | ast.Mod)
            is_loose |= (is_sum and not is_first_term) or (is_divisor and isinstance(inner, ast.BinOp))
        elif isinstance(node, ast.UnaryOp):
            is_loose |= is_sum
        return f"({_words(inner, book)})" if is_loose else _words(inner, book)

    match node:
        case ast.Constant(value=str(text)):
            return text.rpartition(":")[2].strip()
        case ast.Name(id=word):
            named = (name.strip("_") for name in book.definition.values if squashed(name) == squashed(word))
            own = "the trait that its group is named for" if word == "group" else _VARIABLES.get(word)
            return own or next(named, None) or book.trait(word).name
        case ast.UnaryOp(ast.Not(), ast.Call(ast.Name(id="has"), arguments)):
            return f"you do not have {listed(map(part, arguments), 'or')}"
        case ast.UnaryOp(op, operand):
            return _SIGNS[type(op)] + part(operand)
        case ast.BinOp(left, op, right):
            return f"{part(left)} {_SIGNS[type(op)]} {part(right)}"
        case ast.Compare(ast.Name(id=word), [op], [ast.Constant(value=int(rank))]) if book.lists(word):
            trait = book.trait(word)
            return f"{trait.name} {_SIGNS[type(op)]} {trait.kind.scale.text(rank)}"
        case ast.Compare(left, ops, others):
            pairs = zip([left, *others], ops, others, strict=False)
            return " and ".join(f"{part(one)} {_SIGNS[type(op)]} {part(other)}" for one, op, other in pairs)
        case ast.BoolOp(op, values):
            return (" and " if isinstance(op, ast.And) else " or ").join(map(part, values))
        case ast.IfExp(test, body, otherwise):
            return f"{part(body)} if {_words(test, book)}, and otherwise {_words(otherwise, book)}"
        case ast.Call(ast.Name(id="count"), [traits, rank]):
            return f"the number of {part(traits)} at {part(rank)} or more"
        case ast.Call(ast.Name(id=function), arguments):
            first, *rest = parts = list(map(part, arguments)) or ["all that you have"]
            return _CALLS[function].format(
                all=listed(parts), any=listed(parts, "or"), first=first, rest=listed(rest)
            )
    return ast.unparse(node)
