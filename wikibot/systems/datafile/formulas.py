"""The integer formulas of a game file.

A formula is a Python expression cut down to arithmetic, comparisons and a few functions. It has no loops,
powers or attributes, text can only be a function's argument, and every product is bounded. So it always ends
quickly, and can reach nothing but the numbers that it is given.
"""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Any, Protocol

from wikibot.words import quoted

if TYPE_CHECKING:
    from simpleeval import SimpleEval

PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
"""A formula inside a sentence."""
_LARGEST = 10**9
_DEEPEST = 42
_TYPOGRAPHY = str.maketrans({"×": "*", "÷": "/", "−": "-", "≤": "<=", "≥": ">=", "≠": "!=", "\n": " "})


def _bounded(number: int) -> int:
    return max(-_LARGEST, min(int(number), _LARGEST))


_OPERATORS: dict[type[ast.AST], Callable[..., int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: lambda left, right: _bounded(left * right),
    ast.Div: lambda left, right: left // right if right else 0,
    ast.FloorDiv: lambda left, right: left // right if right else 0,
    ast.Mod: lambda left, right: left % right if right else 0,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
ARITHMETIC: dict[str, Callable[..., int]] = {
    "min": lambda *numbers: min(numbers),
    "max": lambda *numbers: max(numbers),
    "abs": abs,
}
"""The functions that take numbers. All others take names."""
OF_TRAITS, OF_KINDS = ("has", "rank_of", "named"), ("count", "total", "highest", "lowest", "spent")
ABOUT_A_TRAIT = ("rank", "start", "name", "group")
"""The variables of a formula that is about one trait."""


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
        raise FormulaError(f"{quoted(formula)} is not a formula.{hint}") from None
    level: list[ast.AST] = [tree]
    for _ in range(_DEEPEST):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise FormulaError("The formula is nested too deeply.")
    return tree


def references(node: ast.AST) -> Iterator[ast.Name | ast.Call]:
    """Yield each variable and each call that takes names. Raise FormulaError at anything not allowed."""
    parts: list[ast.expr] = []
    match node:
        case ast.Constant(value=int(figure)):
            if figure > _LARGEST:
                raise FormulaError(f"A number in a formula is {_LARGEST:,} at most.")
        case ast.Name():
            yield node
        case ast.Call(func=ast.Name(id=name), args=[_, *more], keywords=[]) if name in ARITHMETIC:
            if name == "abs" and more:
                raise FormulaError("abs takes one number.")
            parts = node.args
        case ast.Call(func=ast.Name(), keywords=[]):
            yield node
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
        case ast.Constant(value=str()):
            raise FormulaError(f"A name in quotes belongs in a function, as in has({ast.unparse(node)}).")
        case _:
            raise FormulaError(
                f"{quoted(ast.unparse(node))} is not allowed: a formula has whole numbers only."
            )
    for part in parts:
        yield from references(part)


def words_in(formula: str) -> set[str]:
    """The names of a formula's variables and functions."""
    return {node.id for node in ast.walk(parse(formula)) if isinstance(node, ast.Name)}


@lru_cache(maxsize=5_000)
def trait_words(formula: str) -> tuple[str, ...]:
    """What a formula needs to know about its trait. Traits that agree in that get the same answer."""
    words = words_in(formula)
    return tuple(word for word in ABOUT_A_TRAIT if word in words or (word == "name" and "named" in words))


class Numbers(Protocol):
    """What gives a formula its numbers."""

    def variable(self, word: str) -> int | str: ...

    def call(self, function: str, *arguments: Any) -> int:
        """Answer one of the functions that take names."""


def evaluate(formula: str | ast.expr, numbers: Numbers) -> int:
    """Work out a valid formula."""
    node = parse(formula) if isinstance(formula, str) else formula
    if isinstance(node, ast.Name):
        return int(numbers.variable(node.id))
    outer = _numbers.set(numbers)
    try:
        return _bounded(_evaluator().eval("", node))
    finally:
        _numbers.reset(outer)


def shortfall(rule: str, numbers: Numbers) -> int:
    """For a rule that compares two numbers, how far apart they are. For any other rule, 0."""
    match parse(rule):
        case ast.Compare(left=left, comparators=[right]):
            return abs(evaluate(left, numbers) - evaluate(right, numbers))
    return 0


_numbers: ContextVar[Numbers] = ContextVar("numbers")


@cache
def _evaluator() -> "SimpleEval":
    """One evaluator serves every build, since making one takes longer than most formulas do."""
    from simpleeval import SimpleEval

    def call(function: str, *arguments: object) -> int:
        return _numbers.get().call(function, *arguments)

    functions = {name: partial(call, name) for name in (*OF_TRAITS, *OF_KINDS)}
    return SimpleEval(_OPERATORS, ARITHMETIC | functions, lambda node: _numbers.get().variable(node.id))
