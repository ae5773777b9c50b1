"""A game's definition with its defaults filled in and its names indexed."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from wikibot.systems.datafile.definition import (
    MOST_NAMES,
    Amount,
    GameDefinition,
    Price,
    RankPrice,
    Requirement,
    TraitTable,
)
from wikibot.systems.datafile.formulas import words_in
from wikibot.systems.model import Key, Trait
from wikibot.words import capitalised, fold, nearest, number, quoted, squashed

_MOST_DOTS = 10
_FORMULA = r"[<>=≤≥≠]|\w\(['\"]"


class UnknownReference(ValueError):
    """A game file refers to something that it does not define."""


@dataclass(frozen=True)
class GameTrait(Trait):
    """A trait of a game from a file."""

    kind: str = ""
    ranked: bool = False
    is_choice: bool = False
    detail: str = ""
    """What the sheet adds in brackets, which tells "Enemy (the Duke)" from "Enemy (the Guild)"."""
    description: str = ""
    """The text after the name and a colon."""
    words: tuple[tuple[str, int], ...] = field(default=(), compare=False)
    created: int | None = field(default=None, compare=False)
    """Its level in the creation build. It is None on a draft, all of which is the creation build."""

    @property
    def identity(self) -> str:
        return "" if self.is_choice else self.label

    @property
    def label(self) -> str:
        return f"{self.name} ({self.detail})" if self.detail else self.name

    @property
    def level_at_creation(self) -> int:
        return self.level if self.created is None else min(self.level, self.created)

    def rank_text(self, level: int) -> str:
        return rank_text(level, self.words)


def rank_text(level: int, words: tuple[tuple[str, int], ...]) -> str:
    if not words:
        return number(level)
    word = next((word for word, value in words if value == level), "")
    if not word and not level and any(re.search(r"\d", word) for word, _ in words):
        return "none"
    return word if re.search(r"\d", word) else f"{number(level)} ({word})" if word else number(level)


def items_of(requirement: Requirement) -> list[str]:
    return [requirement] if isinstance(requirement, str) else requirement


class Kind:
    """One table under `traits`, such as skills."""

    def __init__(self, key: str, table: TraitTable) -> None:
        self.key, self.table, self.shape, self.field = key, table, table.shape, fold(key)
        self.ranked = table.shape in ("ranks", "number")
        self.is_list = table.shape not in ("number", "choice")
        stem = re.sub(r"(?<!s)s$", "", re.sub(r"ies$", "y", self.field)) if self.is_list else self.field
        self.singular = fold(table.singular or stem)
        self.after_approval = table.after_approval or ("review" if table.shape == "choice" else "add")
        self.words = tuple(table.words.items())
        self.group_of = {name: group for group, names in table.groups.items() for name in names}
        own = [self.label] if table.shape == "number" else [*table.names, *self.group_of]
        self.fields = {fold(name): name for name in own if self.ranked and table.own_fields}
        """The listed names that are fields of the sheet."""
        priced = (name for name in table.costs if name not in table.groups)
        self.names = list(dict.fromkeys((*own, *priced)))
        self.has_prices = bool(table.cost or table.costs or table.favoured_cost or table.creation)
        self.pools = {table.pool, table.creation.pool if table.creation else None}
        limits = table.min_count, table.max_count, table.max_each, table.max_refund, table.creation
        self.has_joint_limits = table.pyramid or any(limit is not None for limit in limits)
        """Whether any rule is about several of these traits together."""
        self.is_open = table.any_name or not self.names
        self.narrows: Kind | None = None
        """For specialties, the kind that they are of."""
        self.requires = {squashed(name): wanted for name, wanted in table.requires.items()}
        self.starts = {
            squashed(name): {fold(trait): rank for trait, rank in ranks.items()}
            for name, ranks in table.starts.items()
        }
        self._spellings = {squashed(name): name for name in self.names}
        self._bounds = {name: self._bounds_at(self.own_price(name)) for name in self.names}
        self._usual_bounds = self._bounds_at(None)

    def listed(self, written: str) -> str | None:
        """The game's spelling of a listed name."""
        return self._spellings.get(squashed(written))

    def trait(self, name: str, level: int = 1, detail: str = "", description: str = "") -> GameTrait:
        is_choice = self.shape == "choice"
        return GameTrait(
            name, self.singular, self.ranked, is_choice, detail, description, self.words, level=level
        )

    def written(self, rank: int) -> str:
        """A rank as a player would type it."""
        return next((word for word, value in self.words if value == rank), str(rank))

    @property
    def label(self) -> str:
        return capitalised(self.key.replace("_", " "))

    @property
    def dots(self) -> int:
        """How many dots show a rank on the sheet. It is 0 where a number or a word reads better."""
        highest = self.table.maximum if isinstance(self.table.maximum, int) else 0
        return highest if 0 < highest <= _MOST_DOTS and self.table.start <= 1 and not self.words else 0

    @property
    def example(self) -> str:
        """A well-written value for the kind's field."""
        name = self.names[0] if self.names else "Lore" if self.ranked else "Keen Eye"
        if self.shape == "specialties":
            return f"{self.narrows.names[0] if self.narrows and self.narrows.names else 'Lore'} (Ruins)"
        return f"{name} {self.written(self.table.start + 1)}" if self.ranked else name

    def key_of(self, name: str) -> Key:
        return self.singular, "" if self.shape == "choice" else fold(name)

    def own_price(self, name: str) -> Price | None:
        """The price that `costs` gives to a name or to its group."""
        return self.table.costs.get(name, self.table.costs.get(self.group_of.get(name, "")))

    def bounds(self, name: str) -> tuple[Amount | None, Amount | None]:
        """The lowest and the highest rank. A table of prices limits the ranks to those that it has."""
        return self._bounds.get(name, self._usual_bounds)

    def _bounds_at(self, own: Price | None) -> tuple[Amount | None, Amount | None]:
        price = self.table.cost if own is None else own
        if isinstance(price, RankPrice) and (ranks := list(map(int, price.table))):
            low, high = self.table.minimum, self.table.maximum
            first = 0 if min(ranks) == 1 and not self.table.start else min(ranks)
            return (
                first if low is None else max(low, first) if isinstance(low, int) else low,
                max(ranks) if high is None else min(high, max(ranks)) if isinstance(high, int) else high,
            )
        return self.table.minimum, self.table.maximum


class Reference(NamedTuple):
    """One trait that a game file names, with the rank that it asks for."""

    kind: Kind
    name: str
    level: int = 1

    @property
    def text(self) -> str:
        if self.kind.ranked:
            return f"{self.name} {rank_text(self.level, self.kind.words)}"
        return f"the {self.kind.singular} {self.name}"


class Rulebook:
    """Finds the kinds, groups and traits that the parts of a definition refer to by name."""

    def __init__(self, definition: GameDefinition) -> None:
        self.definition = definition
        self.kinds = [Kind(key, table) for key, table in definition.traits.items()]
        self.by_singular = {kind.singular: kind for kind in self.kinds}
        self.by_key = {squashed(kind.key): kind for kind in self.kinds}
        for kind in self.kinds:
            kind.narrows = self.by_key.get(squashed(kind.table.of or ""))
        self.values = {squashed(name): amount for name, amount in definition.values.items()}
        self.replacements = {
            (own.replaces, key): code
            for code, own in reversed(definition.checks.items())
            for key in (*definition.traits, *definition.pools)
            if own.replaces and squashed(own.on or key) == squashed(key)
        }
        """The game's own code for a standard check on one kind or pool."""
        # Every build asks about the same few names.
        self.trait = lru_cache(maxsize=MOST_NAMES)(self._trait)
        self.condition = lru_cache(maxsize=MOST_NAMES)(self._condition)

    @cached_property
    def values_under(self) -> dict[str, list[str]]:
        """For each value, the values that it uses, directly or not, in the order of the file."""
        under: dict[str, list[str]] = {}
        for key, amount in self.values.items():
            direct = set(map(squashed, words_in(str(amount)))) & under.keys()
            used = direct.union(*(under[name] for name in direct))
            under[key] = [name for name in under if name in used]
        return under

    @cached_property
    def _listed(self) -> dict[str, list[Reference]]:
        found = defaultdict(list)
        for kind in self.kinds:
            for name in kind.names:
                found[squashed(name)].append(Reference(kind, name))
        return dict(found)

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

    def collection(self, text: str) -> tuple[Kind, str | None]:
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

    def lists(self, name: str) -> bool:
        return squashed(name) in self._listed

    def _condition(self, item: str) -> str | list[Reference]:
        """Read one item of a list of requirements: a formula, or traits of which one is needed.

        "Tier 2" is a formula if Tier is a value. "Strength 13" and "Fighter or Paladin" are traits.
        """
        name, _, least = item.rpartition(" ")
        if squashed(name) in self.values and re.fullmatch(r"[+-]?[0-9]{1,6}", least):
            return f"{squashed(name)} >= {int(least)}"
        if re.search(_FORMULA, item):
            return item
        texts = [item] if squashed(item) in self._listed else item.split(" or ")
        return [Reference(*self._with_rank(text.strip())) for text in texts]

    def _with_rank(self, text: str) -> tuple[Kind, str, int]:
        name, _, last = text.rpartition(" ")
        is_word = any(fold(last) == fold(word) for kind in self.kinds for word in kind.table.words)
        is_number = re.fullmatch(r"[+-]?[0-9]{1,6}", last)
        if not name or squashed(text.rpartition(":")[2]) in self._listed or not (is_word or is_number):
            return self.trait(text)
        kind, name, _ = self.trait(name)
        words = {fold(word): value for word, value in kind.words}
        if not kind.ranked or not (is_number or fold(last) in words):
            raise UnknownReference(f"{name} has no rank {last}.")
        return kind, name, int(last) if is_number else words[fold(last)]
