"""Fills in the sentences of a game file, whose braces hold formulas."""

import re
from collections.abc import Callable, Mapping

from wikibot.games.core.evaluation import Evaluation, about
from wikibot.games.core.formulas import PLACEHOLDER, Compiled, Scope, as_number, compiled
from wikibot.games.definition import Sentences
from wikibot.games.model import Trait, Value
from wikibot.wikitext.numbers import exact
from wikibot.words import counted, fold, listed, nearest, number, signed, squashed

Functions = Mapping[str, Callable[..., Value]]
_COMMAS = re.compile(r"(?: ?,){2,}| ,")


def _names(numbers: Evaluation, scope: Scope, collection: str, test: Compiled | None = None) -> str:
    traits = numbers.traits(*numbers.book.collection(collection))
    return listed(trait.label for trait in traits if not test or test(numbers, about(trait)))


def _nearest(numbers: Evaluation, scope: Scope) -> str:
    """The listed name that is most like the trait's."""
    trait = scope.trait
    return (trait and nearest(trait.name, numbers.book.by_noun[trait.kind].names)) or ""


FUNCTIONS: dict[str, tuple[Callable[..., Value], str]] = {
    "names": (_names, "ke?"),
    "nearest": (_nearest, ""),
    "noun": (lambda numbers, scope: scope.trait.kind if scope.trait else "", ""),
    "signed": (lambda numbers, scope, value: signed(exact(as_number(value))), "n"),
    "counted": (lambda numbers, scope, count, *noun: counted(count, *noun), "nnn?"),
    "either": (lambda numbers, scope, *words: listed(map(str, words), "or"), "n*"),
    "lower": (lambda numbers, scope, text: fold(str(text)), "n"),
}
"""The functions that only a sentence may call, each with the arguments that it takes."""
FACTS = ("excess", "was", "key")
"""The functions that the message of a check may call besides."""
_WITHOUT_FACTS = {name: function for name, (function, _) in FUNCTIONS.items()}
_WITHOUT_FACTS |= dict.fromkeys(FACTS, lambda numbers, scope: "")


def sentences(
    text: Sentences, numbers: Evaluation, trait: Trait | None = None, functions: Functions | None = None
) -> list[str]:
    """The sentences that apply, filled in. They may call these functions besides the usual ones."""
    functions = functions or {}
    scope = _scope(trait, functions)
    said = (
        part if isinstance(part, str) else part.say
        for part in ([text] if isinstance(text, str) else text)
        if isinstance(part, str) or compiled(part.when)(numbers, scope)
    )
    # A blank choice leaves a gap.
    spaced = (" ".join(filled(part, numbers, trait, functions).split()) for part in said)
    return list(filter(None, (_COMMAS.sub(",", part).strip(", ") for part in spaced)))


def filled(text: str, numbers: Evaluation, trait: Trait | None, functions: Functions) -> str:
    def value_of(placeholder: re.Match[str]) -> str:
        formula = placeholder[1].strip()
        if trait and formula in ("name", "rank"):
            return trait.label if formula == "name" else trait.rank_text(trait.level)
        if (kind := numbers.book.by_key.get(squashed(formula))) and kind.shape in ("choice", "item"):
            return listed(held.name for held in numbers.traits(kind))
        value = compiled(formula)(numbers, _scope(trait, functions))
        return value if isinstance(value, str) else number(exact(value))

    return PLACEHOLDER.sub(value_of, text)


def stating(facts: Mapping[str, Value]) -> Functions:
    """A function for each fact, which gives it."""
    return {name: lambda numbers, scope, value=value: value for name, value in facts.items()}


def _scope(trait: Trait | None, functions: Functions) -> Scope:
    return Scope(trait, trait.level if trait else 0, "", {**_WITHOUT_FACTS, **functions})
