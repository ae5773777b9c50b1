"""Works out a game's formulas for one build."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from wikibot.games.core.formulas import ABOUT_A_TRAIT, Scope, as_number, bounded, compiled
from wikibot.games.core.functions import FUNCTIONS
from wikibot.games.core.kinds import Kind
from wikibot.games.core.rulebook import Reference, Rulebook, items_of
from wikibot.games.definition import Amount, Requirement
from wikibot.games.model import Build, Key, Trait, Value
from wikibot.wikitext.numbers import Points
from wikibot.words import fold, squashed

WHOLE_BUILD = Scope()


class Line(NamedTuple):
    """What a payment is for, and the pool that it comes from. That is None for the game's currency."""

    key: Key
    pool: str | None


Paid = Mapping[Line, Points]


class TotalUnknown(Exception):
    """A formula uses what the character has earned or spent, which is unknown. Its rule is then skipped."""


def about(trait: Trait | None) -> Scope:
    return Scope(trait, trait.level) if trait else WHOLE_BUILD


class Evaluation:
    """Answers formulas for one build. A formula may be asked of every trait, so answers are kept."""

    def __init__(
        self, book: Rulebook, build: Build, earned: int | None = None, paid: Paid | None = None
    ) -> None:
        self.book, self.build, self._earned, self._paid = book, build, earned, paid
        self.by_kind: dict[str, list[Trait]] = defaultdict(list)
        for trait in build.values():
            self.by_kind[trait.kind].append(trait)
        self._members: dict[tuple[Kind, str | None], list[Trait]] = {}
        self._answers: dict[object, Value] = {}
        self._values: dict[str, Points] = {}
        self._values_tried: set[str] = set()

    @property
    def earned(self) -> int:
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

    def unmet(self, requirement: Requirement, trait: Trait | None = None) -> list[str]:
        """The items of a requirement that the build does not meet."""
        as_formula = self.book.as_formula
        return [item for item in items_of(requirement) if not self.value(as_formula(item), about(trait))]

    def value(self, amount: Amount, scope: Scope = WHOLE_BUILD) -> Points:
        return bounded(as_number(compiled(amount)(self, scope))) if isinstance(amount, str) else amount

    def variable(self, word: str, scope: Scope) -> Value:
        if trait := scope.trait:
            match word:
                case "rank":
                    return scope.rank
                case "start" | "name":
                    return trait.start if word == "start" else trait.name
                case "group":
                    return self.book.by_noun[trait.kind].group(trait)
        if word in ABOUT_A_TRAIT and not self.book.lists(word):
            return scope.group if word == "group" else ""
        if word == "earned":
            return self.earned
        key = squashed(word)
        return self._named_value(key) if key in self.book.values else self.level(self.book.trait(word))

    def _named_value(self, key: str) -> Points:
        # Taken in order, a long chain of values does not nest their formulas on the stack.
        for each in () if key in self._values_tried else self.book.needed_for(key):
            if each not in self._values_tried:
                self._values_tried.add(each)
                with suppress(TotalUnknown):
                    self._values[each] = self.value(self.book.values[each])
        if key not in self._values:
            raise TotalUnknown
        return self._values[key]

    def call(self, function: str, scope: Scope, arguments: tuple[Any, ...]) -> Value:
        if not (known := FUNCTIONS.get(function)):
            return scope.functions[function](self, scope, *arguments)
        if known.about == "numbers":
            return known.work(*arguments)
        if known.about == "trait":
            return known.work(self, scope.trait, *arguments) if scope.trait else 0
        if (key := (function, arguments)) not in self._answers:
            self._answers[key] = known.work(self, *arguments)
        return self._answers[key]
