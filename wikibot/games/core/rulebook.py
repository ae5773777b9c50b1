"""Finds the kinds, groups and traits that the parts of a game's definition refer to by name."""

import ast
import re
from collections import defaultdict
from functools import cached_property, lru_cache
from typing import NamedTuple

from wikibot.games.core.formulas import parse, words_in
from wikibot.games.core.kinds import Kind
from wikibot.games.definition import MOST_NAMES, GameDefinition, Requirement
from wikibot.words import fold, nearest, quoted, squashed

_FORMULA = r"[<>=≤≥≠]|\w\(['\")]"
_OF_COLLECTIONS = {"total", "highest", "lowest", "count", "sum"}
_OWN_WORDS = {
    *_OF_COLLECTIONS,
    "rank",
    "start",
    "group",
    "min",
    "max",
    "abs",
    "pick",
    "named",
    "field",
    "given",
}


class UnknownReference(ValueError):
    """A game file refers to something that it does not define."""


def items_of(requirement: Requirement) -> list[str]:
    return [requirement] if isinstance(requirement, str) else requirement


class Reference(NamedTuple):
    """One trait that a game file names, with the rank that it asks for."""

    kind: Kind
    name: str
    level: int = 1


class Rulebook:
    """A game's definition with its defaults filled in and its names indexed."""

    def __init__(self, definition: GameDefinition) -> None:
        self.definition = definition
        self.kinds = [Kind(key, table) for key, table in definition.traits.items()]
        self.by_noun = {kind.noun: kind for kind in self.kinds}
        self.by_key = {squashed(kind.key): kind for kind in self.kinds}
        for kind in self.kinds:
            kind.narrows = self.by_key.get(squashed(kind.table.of or ""))
            if kind.narrows and kind.narrows.table.group_cost:
                kind.priced_with = kind.narrows.priced_with = (*kind.narrows.priced_with, kind)
        self.values = {squashed(name): amount for name, amount in definition.values.items()}
        # Every build asks about the same few names.
        self.trait = lru_cache(maxsize=MOST_NAMES)(self._trait)
        self.collection = lru_cache(maxsize=MOST_NAMES)(self._collection)
        self.needed_for = lru_cache(maxsize=MOST_NAMES)(self._needed_for)
        self.condition = lru_cache(maxsize=MOST_NAMES)(self._condition)
        self.as_formula = lru_cache(maxsize=MOST_NAMES)(self._as_formula)

    @cached_property
    def _listed(self) -> dict[str, list[Reference]]:
        found = defaultdict(list)
        for kind in self.kinds:
            for name in kind.names:
                found[squashed(name)].append(Reference(kind, name))
        return dict(found)

    @cached_property
    def self_contained(self) -> set[Kind]:
        """The kinds whose prices depend only on the traits that are priced together, and never on when."""
        return {
            kind
            for kind in self.kinds
            if not kind.creation and all(self._stays_within(kind, str(f)) for f in kind.price_formulas)
        }

    def _stays_within(self, kind: Kind, formula: str) -> bool:
        is_group = bool(kind.table.group_cost and kind.table.groups)
        keys = {each.key for each in kind.priced_with} if kind.table.group_cost and not is_group else set()
        values = (self.values[key] for word in words_in(formula) for key in self.needed_for(squashed(word)))
        for node in (node for each in (formula, *values) for node in ast.walk(parse(str(each)))):
            if (
                isinstance(node, ast.Name)
                and node.id not in _OWN_WORDS
                and squashed(node.id) not in self.values
            ):
                return False
            if isinstance(node, ast.Call) and ast.unparse(node.func) in _OF_COLLECTIONS:
                of = node.args[0]
                if not (of.value in keys if isinstance(of, ast.Constant) else kind.table.group_cost):
                    return False
        return True

    def kind(self, key: str) -> Kind:
        if squashed(key) not in self.by_key:
            meant = nearest(key, self.definition.traits)
            raise UnknownReference(f"There is no [traits.{key}]. The nearest is {meant}.")
        return self.by_key[squashed(key)]

    def _trait(self, text: str) -> Reference:
        """Find "Strength", or "skills: Lore", which also reaches a name that the game does not list."""
        key, colon, name = map(str.strip, text.partition(":"))
        if colon:
            kind = self.kind(key)
            if kind.listed(name) or kind.is_open:
                return Reference(kind, kind.listed(name) or name)
            raise UnknownReference(
                f"{key} has no {quoted(name)}. The nearest is {nearest(name, kind.names)}."
            )
        match self._listed.get(squashed(text), []):
            case [only]:
                return only
            case [first, *_]:
                raise UnknownReference(f"Two kinds of trait have {text}. Write “{first.kind.key}: {text}”.")
        meant = nearest(text, (name for kind in self.kinds for name in kind.names), cutoff=0.6)
        example = next((kind.key for kind in self.kinds if kind.is_open), "skills")
        advice = f"Did you mean {meant}?" if meant else f"Write an unlisted one like “{example}: {text}”."
        raise UnknownReference(f"The game lists no trait called {quoted(text)}. {advice}")

    def _collection(self, text: str) -> tuple[Kind, str | None]:
        """Find a kind, or one group of a kind."""
        if kind := self.by_key.get(squashed(text)):
            return kind, None
        key, _, name = text.rpartition(":")
        found = [
            (kind, group)
            for kind in ([self.kind(key)] if key else self.kinds)
            for group in kind.table.groups
            if squashed(group) == squashed(name)
        ]
        if len(found) > 1:
            raise UnknownReference(f"Two kinds of trait have {name}. Write “{found[0][0].key}: {name}”.")
        if not found:
            meant = nearest(name, (key for kind in self.kinds for key in (kind.key, *kind.table.groups)))
            raise UnknownReference(
                f"{quoted(text)} is no key of traits and no group. The nearest is {meant}."
            )
        return found[0]

    def _needed_for(self, key: str) -> list[str]:
        """A named value, after those that it uses."""
        needed = {key}
        for name, amount in reversed(self.values.items()):
            if name in needed:
                needed |= set(map(squashed, words_in(str(amount))))
        return [name for name in self.values if name in needed]

    def lists(self, name: str) -> bool:
        return squashed(name) in self._listed

    def _condition(self, item: str) -> str | list[Reference]:
        """Read one item of a list of requirements: a formula, or traits of which one is needed.

        "Tier 2" is a formula if Tier is a value. "Strength 13" and "Fighter or Paladin" are traits.
        """
        if re.search(_FORMULA, item):
            return item
        name, _, least = item.rpartition(" ")
        if squashed(name) in self.values and re.fullmatch(r"[+-]?[0-9]{1,6}", least):
            return f"{squashed(name)} >= {int(least)}"
        texts = [item] if squashed(item) in self._listed else item.split(" or ")
        return [Reference(*self._with_rank(text.strip())) for text in texts]

    def _as_formula(self, item: str) -> str:
        if isinstance(condition := self.condition(item), str):
            return condition
        return " or ".join(f"rank_of({f'{kind.key}: {name}'!a}) >= {rank}" for kind, name, rank in condition)

    def _with_rank(self, text: str) -> tuple[Kind, str, int]:
        name, _, last = text.rpartition(" ")
        is_word = any(fold(last) == fold(word) for kind in self.kinds for word in kind.table.words)
        is_number = re.fullmatch(r"[+-]?[0-9]{1,6}", last)
        if not name or squashed(text.rpartition(":")[2]) in self._listed or not (is_word or is_number):
            return self.trait(text)
        kind, name, _ = self.trait(name)
        words = kind.rank_words
        if not kind.ranked or not (is_number or fold(last) in words):
            raise UnknownReference(f"{name} has no rank {last}.")
        return kind, name, int(last) if is_number else words[fold(last)]
