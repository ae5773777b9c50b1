"""The numbers of one build: its starting ranks, its limits, and the value of each formula."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

from wikibot.systems.datafile import formulas
from wikibot.systems.datafile.definition import Amount, Requirement
from wikibot.systems.datafile.rulebook import GameTrait, Kind, Reference, Rulebook, UnknownReference, items_of
from wikibot.systems.model import Build, each
from wikibot.words import fold, number, squashed


class EarningsUnknown(Exception):
    """A formula uses `earned`, and what the character has earned is unknown. Its rule is then skipped."""


class Evaluation:
    """Answers a game's formulas for one build. `spent` gives what a kind or a group costs.

    A formula may be asked of every trait, and of every step in its rank, so each answer is kept.
    """

    def __init__(
        self, book: Rulebook, build: Build, earned: int | None, spent: Callable[[Kind, str | None], int]
    ) -> None:
        self.book, self.build, self._earned, self._spent = book, build, earned, spent
        self._traits: dict[str, list[GameTrait]] = defaultdict(list)
        for trait in each(build, GameTrait):
            self._traits[trait.kind].append(trait)
        self._starts: dict[str, int] = {}
        for kind in book.kinds:
            if kind.starts:
                self._starts |= kind.starts.get(squashed(self.chosen(kind)), {})
        self._answers: dict[object, int] = {}

    def traits(self, kind: Kind, group: str | None = None) -> list[GameTrait]:
        traits = self._traits[kind.singular]
        return [trait for trait in traits if kind.group_of.get(trait.name) == group] if group else traits

    def taken(self, kind: Kind, group: str | None = None) -> list[GameTrait]:
        """The items that the character holds, or the ranks that are above their start."""
        return [t for t in self.traits(kind, group) if t.name and t.level > self.start(kind, t.name)]

    def chosen(self, kind: Kind) -> str:
        traits = self._traits[kind.singular]
        return traits[0].name if traits else ""

    def start(self, kind: Kind, name: str) -> int:
        if self._starts and kind.ranked:
            return self._starts.get(fold(name), kind.table.start)
        return kind.table.start

    @cached_property
    def favoured(self) -> set[str]:
        """The squashed names and groups that the character's traits favour."""
        return {
            squashed(favoured)
            for kind in self.book.kinds
            for name, names in kind.table.favours.items()
            if self.level(Reference(kind, name)) > 0
            for favoured in names
        }

    def level(self, reference: Reference) -> int:
        kind, name, _ = reference
        if kind.shape == "choice":
            return int(squashed(name) == squashed(self.chosen(kind)))
        if (folded := fold(name)) in kind.fields:
            trait = self.build.get((kind.singular, folded))
            return trait.level if trait else 0
        return self._levels.get((kind.singular, squashed(name)), 0)

    @cached_property
    def _levels(self) -> dict[tuple[str, str], int]:
        """A trait answers to its label, and to its bare name: "Craft" finds the highest Craft (anything)."""
        ascending = sorted(each(self.build, GameTrait), key=lambda trait: trait.level)
        return {(t.kind, squashed(name)): t.level for t in ascending for name in (t.name, t.label)}

    def unmet(self, requirement: Requirement, trait: GameTrait | None = None) -> list[str]:
        """The items of a requirement that the build does not meet."""
        return [item for item in items_of(requirement) if not self._meets(item, trait)]

    def _meets(self, item: str, trait: GameTrait | None) -> bool:
        condition = self.book.condition(item)
        if isinstance(condition, str):
            return bool(self.value(condition, trait))
        return any(self.level(wanted) >= wanted.level for wanted in condition)

    def value(self, amount: Amount, trait: GameTrait | None = None, rank: int | None = None) -> int:
        """Work out a formula. For one about a trait, `rank` is the trait's own unless it is given."""
        if isinstance(amount, int):
            return amount
        numbers: formulas.Numbers = self
        key: object = amount
        if trait and (words := formulas.trait_words(amount)):
            numbers = _TraitNumbers(self, trait, trait.level if rank is None else rank)
            key = (amount, trait.kind, *map(numbers.variable, words))
        if key not in self._answers:
            self._answers[key] = formulas.evaluate(amount, numbers)
        return self._answers[key]

    def shortfall(self, rule: str, trait: GameTrait | None) -> int:
        return formulas.shortfall(rule, _TraitNumbers(self, trait, trait.level) if trait else self)

    def sentence(self, text: str, trait: GameTrait | None = None) -> str:
        """Fill in the braces of an author's sentence."""
        if not text:
            return ""
        parts = formulas.PLACEHOLDER.split(text)
        parts[1::2] = (self._filled(formula.strip(), trait) for formula in parts[1::2])
        # A blank choice leaves a gap.
        return " ".join("".join(parts).split()).replace(" ,", ",").strip(", ")

    def _filled(self, formula: str, trait: GameTrait | None) -> str:
        if trait and formula in ("name", "rank"):
            return trait.label if formula == "name" else trait.rank_text(trait.level)
        kind = self.book.by_key.get(squashed(formula))
        return self.chosen(kind) if kind and kind.shape == "choice" else number(self.value(formula, trait))

    def variable(self, word: str) -> int:
        if word == "earned":
            if self._earned is None:
                raise EarningsUnknown
            return self._earned
        if (key := squashed(word)) not in self.book.values:
            return self.level(self.book.trait(word))
        if (amount := self.book.values[key]) not in self._answers:
            # Taken in order, a long chain of values does not nest their formulas on the stack.
            for earlier in self.book.values_under[key]:
                with suppress(EarningsUnknown):
                    self.value(self.book.values[earlier])
        return self.value(amount)

    def call(self, function: str, *arguments: Any) -> int:
        if (key := (function, *arguments)) not in self._answers:
            self._answers[key] = self._answer(function, *arguments)
        return self._answers[key]

    def _answer(self, function: str, name: str, *more: Any) -> int:
        if function == "has":
            return any(self._rank_of(each) > 0 for each in (name, *more))
        if function == "rank_of":
            return self._rank_of(name)
        kind, group = self.book.collection(name)
        ranks = [trait.level for trait in self.traits(kind, group) if trait.name]
        match function:
            case "count":
                return sum(rank >= more[0] for rank in ranks) if more else len(self.taken(kind, group))
            case "total":
                return sum(ranks)
            case "highest":
                return max(ranks, default=0)
            case "lowest":
                fielded = (n for n in kind.fields.values() if not group or kind.group_of.get(n) == group)
                return min([*ranks, *(self.level(Reference(kind, n)) for n in fielded)], default=0)
        return self._spent(kind, group)

    def _rank_of(self, name: str) -> int:
        # The name may be a trait's `group`, or one that a player made up, and so be no listed trait.
        if ":" not in name and not self.book.lists(name):
            return 0
        try:
            return self.level(self.book.trait(name))
        except UnknownReference:
            return 0


class _TraitNumbers:
    """The numbers for a formula about one trait at one rank."""

    def __init__(self, numbers: Evaluation, trait: GameTrait, rank: int) -> None:
        kind, self._numbers = numbers.book.by_singular[trait.kind], numbers
        self._own: dict[str, Any] = {
            "rank": rank,
            "start": numbers.start(kind, trait.name),
            "name": trait.name,
            "group": kind.group_of.get(trait.name, ""),
        }

    def variable(self, word: str) -> Any:
        return self._own[word] if word in self._own else self._numbers.variable(word)

    def call(self, function: str, *arguments: Any) -> int:
        if function != "named":
            return self._numbers.call(function, *arguments)
        own = {squashed(self._own["name"]), squashed(self._own["group"])}
        return not own.isdisjoint(squashed(name.rpartition(":")[2]) for name in arguments)
