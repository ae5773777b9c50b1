"""The functions that a formula may call."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Literal, NamedTuple

from wikibot.games.core.formulas import Compiled, Scope, as_number
from wikibot.games.core.holdings import Holdings
from wikibot.games.core.rulebook import Reference, Rulebook, UnknownReference
from wikibot.games.model import Trait, Value
from wikibot.wikitext.numbers import Points
from wikibot.words import fold, squashed

_LETTER = re.compile(r"[^\W\d]")
# In "Combat, when mounted" the comma starts a condition, not another item.
_NEXT_ITEM = re.compile(
    r"[,;](?! ?(?:against|at|but|if|in|on|only|using|vs|when|while|with)\b|[^,;]* only\b)"
)


class Function(NamedTuple):
    """A function, with what it needs. It is given the evaluation, and then the trait, if it is about them."""

    work: Callable[..., Value]
    about: Literal["numbers", "build", "trait"]
    takes: str
    """A letter for each argument, as a regular expression: k for a key of traits or a group, t for a trait's
    name, f for a field's name, e for a formula about each trait, and n for any other formula."""


def _in(numbers: Holdings, collection: str) -> list[Trait]:
    return numbers.traits(*numbers.book.collection(collection))


def _rank_of(numbers: Holdings, name: str) -> int:
    # The name may be a trait's `group`, or one that a player made up, and so be no listed trait.
    with suppress(UnknownReference):
        if ":" in name or numbers.book.lists(name):
            return numbers.level(numbers.book.trait(name))
    return 0


def _holds(numbers: Holdings, key: str, name: Value, detail: Value = "") -> bool:
    label = f"{name} ({detail})" if detail else str(name)
    return (numbers.book.collection(key)[0].noun, squashed(label)) in numbers.levels


def _count(numbers: Holdings, collection: str, which: Value | None = None) -> int:
    if which is None:
        return len(numbers.taken(*numbers.book.collection(collection)))
    traits = _in(numbers, collection)
    return sum(fold(t.name) == fold(which) if isinstance(which, str) else t.level >= which for t in traits)


def _sum(numbers: Holdings, collection: str, formula: Compiled) -> Points:
    return sum(as_number(formula(numbers, Scope(trait, trait.level))) for trait in _in(numbers, collection))


def _lowest(numbers: Holdings, collection: str) -> int:
    kind, group = numbers.book.collection(collection)
    fielded = (name for name in kind.fields if not group or kind.group_of.get(name) == group)
    levels = (numbers.level(Reference(kind, name)) for name in fielded)
    return min([*(trait.level for trait in numbers.traits(kind, group)), *levels], default=0)


def _spent(numbers: Holdings, collection: str = "") -> Points:
    if not collection:
        return sum(points for line, points in numbers.paid.items() if line.pool is None)
    kind, group = numbers.book.collection(collection)
    keys = {(kind.noun, f"#{group}"), *(trait.key for trait in numbers.traits(kind, group))}
    paid = numbers.paid.items()
    return sum(points for (key, _), points in paid if (key in keys if group else key[0] == kind.noun))


def _named(numbers: Holdings, trait: Trait, *names: str) -> bool:
    own = {squashed(trait.name), squashed(numbers.book.by_noun[trait.kind].group(trait))}
    return not own.isdisjoint(squashed(name.rpartition(":")[2]) for name in names)


def _field(numbers: Holdings, trait: Trait, name: str) -> Value:
    """A field that the sheet leaves out is blank, which counts as 0."""
    own = {"name": trait.name, "detail": trait.detail, "description": trait.description}
    return own.get(name, "") if (value := trait.term(fold(name))) is None else value


def _favoured(numbers: Holdings, trait: Trait) -> bool:
    return any(
        _named(numbers, trait, *names)
        for kind in numbers.book.kinds
        for name, names in kind.table.favours.items()
        if numbers.level(Reference(kind, name)) > 0
    )


def _listed(numbers: Holdings, trait: Trait) -> bool:
    kind = numbers.book.by_noun[trait.kind]
    has_list = kind.own_names or (kind.table.written == "race" and kind.names)
    return bool(not has_list or kind.group(trait) or any(map(kind.listed, kind.priced_as(trait))))


@lru_cache(maxsize=500)
def _words(*texts: Value) -> frozenset[str]:
    return frozenset(word for text in texts for word in re.findall(r"\w+", fold(str(text))))


def _mentions(text: Value, *words: Value) -> bool:
    return not {w.removesuffix("s") for w in _words(text)}.isdisjoint(
        fold(str(w)).removesuffix("s") for w in words
    )


def _is_broad(numbers: Holdings, text: Value, *fillers: Value) -> bool:
    """Whether any item of a text is nothing but these words and the names of ranked traits and groups."""
    broad = _any_of(numbers.book, fillers)
    items = filter(_LETTER.search, _NEXT_ITEM.split(fold(str(text))))
    return any(not _LETTER.search(broad.sub("", item)) for item in items)


@lru_cache(maxsize=50)
def _any_of(book: Rulebook, fillers: tuple[Value, ...]) -> re.Pattern[str]:
    names = (name for kind in book.kinds if kind.ranked for name in (*kind.names, *kind.table.groups))
    longest_first = sorted(map(fold, (*names, *map(str, fillers))), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b")


FUNCTIONS = {
    "min": Function(lambda *values: min(map(as_number, values)), "numbers", "n+"),
    "max": Function(lambda *values: max(map(as_number, values)), "numbers", "n+"),
    "abs": Function(lambda value: max(as_number(value), -as_number(value)), "numbers", "n"),
    "pick": Function(lambda place, *values: dict(enumerate(values, 1)).get(place, 0), "numbers", "n+"),
    "mentions": Function(_mentions, "numbers", "n+"),
    "only_words": Function(lambda text, *words: _words(text) <= _words(*words), "numbers", "n+"),
    "is_broad": Function(_is_broad, "build", "n+"),
    "has": Function(lambda numbers, *names: any(_rank_of(numbers, n) > 0 for n in names), "build", "t+"),
    "rank_of": Function(_rank_of, "build", "t"),
    "holds": Function(_holds, "build", "knn?"),
    "rank_in": Function(lambda numbers, key, name: _rank_of(numbers, f"{key}: {name}"), "build", "kn"),
    "count": Function(_count, "build", "kn?"),
    "sum": Function(_sum, "build", "ke"),
    "total": Function(lambda numbers, of: sum(trait.level for trait in _in(numbers, of)), "build", "k"),
    "highest": Function(
        lambda numbers, of: max((t.level for t in _in(numbers, of)), default=0), "build", "k"
    ),
    "lowest": Function(_lowest, "build", "k"),
    "spent": Function(_spent, "build", "k?"),
    "left": Function(lambda numbers: numbers.earned - _spent(numbers), "build", ""),
    "named": Function(_named, "trait", "t*"),
    "field": Function(_field, "trait", "f"),
    "given": Function(lambda numbers, trait, name: _field(numbers, trait, name) != "", "trait", "f"),
    "favoured": Function(_favoured, "trait", ""),
    "listed": Function(_listed, "trait", ""),
}
