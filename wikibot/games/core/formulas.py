"""The formulas of a game file.

A formula is a Python expression cut down to arithmetic, comparisons and a few functions. It has no loops,
powers or attributes, and every product is bounded. So it always ends quickly, and can reach nothing but the
build that it is given.
"""

import ast
import re
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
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
    if type(value) is int and -_LARGEST < value < _LARGEST:
        return value
    return exact(max(-_LARGEST, min(value, _LARGEST)))


def _is_equal(left: Value, right: Value) -> bool:
    return fold(left) == fold(right) if isinstance(left, str) and isinstance(right, str) else left == right


def _divided(left: Points, right: Points) -> int:
    if not right:
        return 0
    return left // right if isinstance(left, int) and isinstance(right, int) else floor(left / right)


_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "({} + {})",
    ast.Sub: "({} - {})",
    ast.Mult: "bounded({} * {})",
    ast.Div: "divided({}, {})",
    ast.FloorDiv: "divided({}, {})",
    ast.Mod: "remainder({}, {})",
    ast.USub: "(-{})",
    ast.UAdd: "{}",
    ast.Not: "(not {})",
    ast.Eq: "is_equal({}, {})",
    ast.NotEq: "(not is_equal({}, {}))",
    ast.Lt: "({} < {})",
    ast.LtE: "({} <= {})",
    ast.Gt: "({} > {})",
    ast.GtE: "({} >= {})",
}
"""The Python for each operator."""
_NAMES = {
    "__builtins__": {},
    "min": min,
    "max": max,
    "bounded": bounded,
    "number": as_number,
    "Decimal": Decimal,
    "is_equal": _is_equal,
    "divided": _divided,
    "remainder": lambda left, right: left - right * _divided(left, right) if right else 0,
}
"""All that such Python can reach."""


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
    return _function(parse(formula))


def shortfall(rule: str, numbers: Numbers, scope: Scope) -> Points:
    """For a rule that compares two numbers, how far apart they are. For any other rule, 0."""
    match parse(rule):
        case ast.Compare(left=left, comparators=[right]):
            gap = as_number(compiled(ast.unparse(ast.BinOp(left, ast.Sub(), right)))(numbers, scope))
            return exact(max(gap, -gap))
    return 0


def _function(node: ast.expr) -> Compiled:
    function: Compiled = eval(f"lambda numbers, scope: {_python(node)}", _NAMES)
    return function


def _python(node: ast.expr) -> str:
    """Write a formula as Python, which is several times as fast as walking it.

    The author's names and texts go in only as quoted strings, so a formula cannot run code of its own.
    """
    match node:
        case ast.Constant(value=int() | str() as constant):
            return repr(constant)
        case ast.Constant(value=float(fraction)):
            return f"Decimal('{value}')" if isinstance(value := exact(fraction), Decimal) else repr(value)
        case ast.Name(id="rank"):
            return "(scope.rank if scope.trait else numbers.variable('rank', scope))"
        case ast.Name(id=word):
            return f"numbers.variable({word!r}, scope)"
        case ast.Call(ast.Name(id="min" | "max" as name), [_, _, *_] as arguments):
            return f"{name}({', '.join(map(_number, arguments))})"
        case ast.Call(ast.Name(id=name), [of, about_each]) if name in OVER_TRAITS:
            function = f"lambda numbers, scope: {_python(about_each)}"
            return f"numbers.call({name!r}, scope, ({_python(of)}, {function}))"
        case ast.Call(ast.Name(id=name), arguments):
            return f"numbers.call({name!r}, scope, ({''.join(f'{_python(each)}, ' for each in arguments)}))"
        case ast.UnaryOp(op, operand):
            return _OPERATORS[type(op)].format((_python if isinstance(op, ast.Not) else _number)(operand))
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            write = _python if isinstance(op, ast.Eq | ast.NotEq) else _number
            return _OPERATORS[type(op)].format(write(left), write(right))
        case ast.Compare(left, ops, others):
            pairs = zip([left, *others], ops, others, strict=False)
            return _python(ast.BoolOp(ast.And(), [ast.Compare(a, [op], [b]) for a, op, b in pairs]))
        case ast.BoolOp(op, values):
            return f"({(' or ' if isinstance(op, ast.Or) else ' and ').join(map(_python, values))})"
        case ast.IfExp(test, body, orelse):
            return f"({_python(body)} if {_python(test)} else {_python(orelse)})"
    raise FormulaError(f"{quoted(ast.unparse(node))} is not allowed in a formula.")


def _number(node: ast.expr) -> str:
    is_figure = isinstance(node, ast.Constant) and not isinstance(node.value, str)
    is_number = is_figure or isinstance(node, ast.BinOp | ast.UnaryOp | ast.Compare)
    return _python(node) if is_number else f"number({_python(node)})"
