"""A build, indexed for the questions that formulas ask of it."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from wikibot.games.core.formulas import Scope
from wikibot.games.core.kinds import Kind
from wikibot.games.core.rulebook import Reference, Rulebook
from wikibot.games.model import Build, Key, Trait, Value
from wikibot.wikitext.numbers import Points
from wikibot.words import fold, squashed


class Line(NamedTuple):
    """What a payment is for, and the pool that it comes from. That is None for the game's currency."""

    key: Key
    pool: str | None


Paid = Mapping[Line, Points]


class TotalUnknown(Exception):
    """A formula uses what the character has earned or spent, which is unknown. Its rule is then skipped."""


class Holdings(ABC):
    """What a character has, has earned and has paid."""

    def __init__(
        self, book: Rulebook, build: Build, earned: Points | None = None, paid: Paid | None = None
    ) -> None:
        self.book, self.build, self._earned, self._paid = book, build, earned, paid
        self.by_kind: dict[str, list[Trait]] = defaultdict(list)
        for trait in build.values():
            self.by_kind[trait.kind].append(trait)
        self._members: dict[tuple[Kind, str | None], list[Trait]] = {}

    @abstractmethod
    def variable(self, word: str, scope: Scope) -> Value: ...

    @abstractmethod
    def call(self, function: str, scope: Scope, arguments: tuple[Any, ...]) -> Value: ...

    @property
    def earned(self) -> Points:
        if self._earned is None:
            raise TotalUnknown
        return self._earned

    @property
    def paid(self) -> Paid:
        if self._paid is None:
            raise TotalUnknown
        return self._paid

    def traits(self, kind: Kind, group: str | None = None) -> list[Trait]:
        """The traits of a kind or a group, without a choice that is blank."""
        if (key := (kind, group or None)) not in self._members:
            every = self.by_kind[kind.noun]
            self._members[key] = [t for t in every if t.name and (not group or kind.group(t) == group)]
        return self._members[key]

    def taken(self, kind: Kind, group: str | None = None) -> list[Trait]:
        """The items that the character holds, or the ranks that are above their start."""
        return [trait for trait in self.traits(kind, group) if trait.level > trait.start]

    def level(self, reference: Reference) -> int:
        kind, name, _ = reference
        if (folded := fold(name)) in kind.fields:
            trait = self.build.get((kind.noun, folded))
            return trait.level if trait else 0
        return self.levels.get((kind.noun, squashed(name)), 0)

    @cached_property
    def levels(self) -> dict[Key, int]:
        """A trait answers to its label, and to its bare name: "Craft" finds the highest Craft (anything)."""
        ascending = sorted(self.build.values(), key=lambda trait: trait.level)
        return {(t.kind, squashed(name)): t.level for t in ascending for name in {t.name, t.label}}
