"""The formulas of a game file.

A formula is a Python expression cut down to arithmetic, comparisons and a few functions. It has no loops,
powers or attributes, and every product is bounded. So it always ends quickly, and can reach nothing but the
build that it is given.
"""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from math import floor
from typing import Any, NamedTuple, Protocol

from wikibot.games.model import Trait, Value
from wikibot.wikitext.numbers import Points, exact
from wikibot.words import fold, quoted

PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
"""A formula inside a sentence."""
ABOUT_A_TRAIT = ("rank", "start", "name", "group")
"""The variables of a formula that is about one trait."""
OVER_TRAITS = ("sum", "names")
"""The functions whose second argument is a formula about each trait of the first."""
_LARGEST = 10**9
_DEEPEST = 42
_TYPOGRAPHY = str.maketrans({"×": "*", "÷": "/", "−": "-", "≤": "<=", "≥": ">=", "≠": "!=", "\n": " "})


class Scope(NamedTuple):
    """What a formula is about: one trait at one rank, a group, or the whole build."""

    trait: Trait | None = None
    rank: int = 0
    group: str = ""
    functions: Mapping[str, Callable[..., Value]] = {}
    """Functions that only this formula has, such as a message's. Each is given the numbers and this scope."""


class Numbers(Protocol):
    """What gives a formula its variables and functions."""

    def variable(self, word: str, scope: Scope) -> Value: ...

    def call(self, function: str, scope: Scope, arguments: tuple[Any, ...]) -> Value: ...


Compiled = Callable[[Numbers, Scope], Value]


def as_number(value: Value) -> Points:
    """Text counts as 0."""
    return 0 if isinstance(value, str) else value


def bounded(value: Points) -> Points:
    return exact(max(-_LARGEST, min(value, _LARGEST)))


def _is_equal(left: Value, right: Value) -> bool:
    return fold(left) == fold(right) if isinstance(left, str) and isinstance(right, str) else left == right


def _divided(left: Points, right: Points) -> int:
    if not right:
        return 0
    return left // right if isinstance(left, int) and isinstance(right, int) else floor(left / right)


_OPERATORS: dict[type[ast.AST], Callable[..., Value]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: lambda left, right: bounded(left * right),
    ast.Div: _divided,
    ast.FloorDiv: _divided,
    ast.Mod: lambda left, right: left - right * _divided(left, right) if right else 0,
    ast.USub: lambda value: -as_number(value),
    ast.UAdd: as_number,
    ast.Not: operator.not_,
    ast.Eq: _is_equal,
    ast.NotEq: lambda left, right: not _is_equal(left, right),
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class FormulaError(ValueError):
    """A formula is not valid. The message says why."""


@lru_cache(maxsize=5_000)
def parse(formula: str) -> ast.expr:
    try:
        tree = ast.parse(formula.translate(_TYPOGRAPHY).strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        hint = " To compare, write ==." if re.search(r"(?<![<>=!])=(?!=)", formula) else ""
        if re.search(r"\w \w", re.sub(r"\b(?:and|or|not|if|else)\b|'[^']*'", ",", formula)):
            hint += " Write a name of several words with underscores, as in open_doors."
        if setting := re.search(r"\$[\w.]+", formula):
            hint += f" There is no setting {setting[0]}."
        raise FormulaError(f"{quoted(formula)} is not a formula.{hint}") from None
    level: list[ast.AST] = [tree]
    for _ in range(_DEEPEST):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise FormulaError("The formula is nested too deeply.")
    return tree


def references(node: ast.AST) -> Iterator[ast.Name | ast.Call]:
    """Yield each variable and each call. Raise FormulaError at anything that is not allowed."""
    parts: list[ast.expr] = []
    match node:
        case ast.Constant(value=int(figure) | float(figure)) if figure > _LARGEST:
            raise FormulaError(f"A number in a formula is {_LARGEST:,} at most.")
        case ast.Constant(value=int() | float() | str()):
            pass
        case ast.Name() | ast.Call(func=ast.Name(), keywords=[]):
            yield node
        case ast.BinOp(left=ast.Constant(value=str(text))) | ast.BinOp(right=ast.Constant(value=str(text))):
            raise FormulaError(f"A name in quotes belongs in a function, as in has({text!r}).")
        case ast.UnaryOp(op=op) if type(op) in _OPERATORS:
            parts = [node.operand]
        case ast.BinOp(op=op) if type(op) in _OPERATORS:
            parts = [node.left, node.right]
        case ast.Compare(ops=ops) if all(type(op) in _OPERATORS for op in ops):
            parts = [node.left, *node.comparators]
        case ast.BoolOp():
            parts = node.values
        case ast.IfExp():
            parts = [node.test, node.body, node.orelse]
        case _:
            raise FormulaError(f"{quoted(ast.unparse(node))} is not allowed in a formula.")
    for part in parts:
        yield from references(part)


@lru_cache(maxsize=5_000)
def words_in(formula: str) -> frozenset[str]:
    """The names of a formula's variables and functions."""
    return frozenset(node.id for node in ast.walk(parse(formula)) if isinstance(node, ast.Name))


@lru_cache(maxsize=5_000)
def compiled(formula: str) -> Compiled:
    """Turn a valid formula into a function."""
    return _compile(parse(formula))


def shortfall(rule: str, numbers: Numbers, scope: Scope) -> Points:
    """For a rule that compares two numbers, how far apart they are. For any other rule, 0."""
    match parse(rule):
        case ast.Compare(left=left, comparators=[right]):
            gap = as_number(_compile(ast.BinOp(left, ast.Sub(), right))(numbers, scope))
            return exact(max(gap, -gap))
    return 0


def _compile(node: ast.expr) -> Compiled:
    match node:
        case ast.Constant(value=int() | float() | str() as written):
            constant = written if isinstance(written, str) else exact(written)
            return lambda numbers, scope: constant
        case ast.Name(id=word):
            return lambda numbers, scope: numbers.variable(word, scope)
        case ast.Call(ast.Name(id=name), [of, about_each]) if name in OVER_TRAITS:
            traits, formula = _compile(of), _compile(about_each)
            return lambda numbers, scope: numbers.call(name, scope, (traits(numbers, scope), formula))
        case ast.Call(ast.Name(id=name), arguments):
            parts = list(map(_compile, arguments))
            return lambda numbers, scope: numbers.call(name, scope, tuple([p(numbers, scope) for p in parts]))
        case ast.UnaryOp(op, operand):
            apply, only = _OPERATORS[type(op)], _compile(operand)
            return lambda numbers, scope: apply(only(numbers, scope))
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            return _binary(_compile(left), op, _compile(right))
        case ast.Compare(left, [op, *ops], [right, *others]):
            pairs: list[ast.expr] = [ast.Compare(left, [op], [right]), ast.Compare(right, ops, others)]
            return _compile(ast.BoolOp(ast.And(), pairs))
        case ast.BoolOp(op, values):
            return _first_that_settles(list(map(_compile, values)), isinstance(op, ast.Or))
        case ast.IfExp(test, body, orelse):
            condition, then, otherwise = map(_compile, (test, body, orelse))
            return lambda numbers, scope: (then if condition(numbers, scope) else otherwise)(numbers, scope)
    raise FormulaError(f"{quoted(ast.unparse(node))} is not allowed in a formula.")


def _binary(left: Compiled, op: ast.AST, right: Compiled) -> Compiled:
    apply = _OPERATORS[type(op)]
    if isinstance(op, ast.Eq | ast.NotEq):
        return lambda numbers, scope: apply(left(numbers, scope), right(numbers, scope))
    return lambda numbers, scope: apply(as_number(left(numbers, scope)), as_number(right(numbers, scope)))


def _first_that_settles(parts: list[Compiled], settling: bool) -> Compiled:
    def evaluate(numbers: Numbers, scope: Scope) -> Value:
        for part in parts:
            if bool(value := part(numbers, scope)) is settling:
                break
        return value

    return evaluate
