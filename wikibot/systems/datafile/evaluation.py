"""The numbers of one build: its starting ranks, its limits, and the value of each formula."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from wikibot.systems.datafile.definition import Amount, Requirement
from wikibot.systems.datafile.formulas import PLACEHOLDER, Calculator
from wikibot.systems.datafile.rulebook import GameTrait, Kind, Reference, Rulebook, UnknownReference, items_of
from wikibot.systems.model import Build, each, level_of
from wikibot.words import fold, number, squashed


class EarningsUnknown(Exception):
    """A formula uses `earned`, and what the character has earned is unknown. Its rule is then skipped."""


class Evaluation:
    """Answers a game's formulas for one build. `spent` gives what a kind or a group costs."""

    def __init__(
        self, book: Rulebook, build: Build, earned: int | None, spent: Callable[[Kind, str | None], int]
    ) -> None:
        self.book, self.build, self._earned, self._spent = book, build, earned, spent
        self._traits: dict[str, list[GameTrait]] = defaultdict(list)
        for trait in each(build, GameTrait):
            self._traits[trait.kind].append(trait)
        self._answers: dict[tuple[object, ...], int] = {}
        self._subject: tuple[GameTrait, int] | None = None

    def traits(self, kind: Kind, group: str | None = None) -> list[GameTrait]:
        traits = self._traits[kind.singular]
        return [trait for trait in traits if kind.group_of.get(trait.name) == group] if group else traits

    def taken(self, kind: Kind, group: str | None = None) -> list[GameTrait]:
        """The items that the character holds, or the ranks that are above their start."""
        return [t for t in self.traits(kind, group) if t.name and t.level > self.start(kind, t.name)]

    def chosen(self, kind: Kind) -> str:
        return next((trait.name for trait in self.traits(kind)), "")

    def start(self, kind: Kind, name: str) -> int:
        if kind.ranked and self._starts:
            return self._starts.get(fold(name), kind.table.start)
        return kind.table.start

    @cached_property
    def _starts(self) -> dict[str, int]:
        return {
            fold(trait): rank
            for kind in self.book.kinds
            for name, ranks in kind.table.starts.items()
            if fold(name) == fold(self.chosen(kind))
            for trait, rank in ranks.items()
        }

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
        if reference.kind.shape == "choice":
            return int(squashed(reference.name) == squashed(self.chosen(reference.kind)))
        if fold(reference.name) in reference.kind.fields:
            return level_of(self.build, reference.kind.key_of(reference.name))
        return self._levels.get((reference.kind.singular, squashed(reference.name)), 0)

    @cached_property
    def _levels(self) -> dict[tuple[str, str], int]:
        """A trait answers to its label, and to its bare name: "Craft" finds the highest Craft (anything)."""
        ascending = sorted(each(self.build, GameTrait), key=lambda trait: trait.level)
        return {(t.kind, squashed(name)): t.level for t in ascending for name in (t.name, t.label)}

    def unmet(self, requirement: Requirement, trait: GameTrait | None = None) -> list[str]:
        """The items of a requirement that the build does not meet."""
        return [item for item in items_of(requirement) if not self._meets(item, trait)]

    def _meets(self, item: str, trait: GameTrait | None) -> bool:
        if formula := self.book.formula_in(item):
            return bool(self.value(formula, trait))
        return any(self.level(wanted) >= wanted.level for wanted in self.book.alternatives(item))

    def value(self, amount: Amount, trait: GameTrait | None = None, rank: int | None = None) -> int:
        """Work out a formula. For one about a trait, `rank` is the trait's own unless it is given."""
        return amount if isinstance(amount, int) else self._about(trait, rank, self._calculator.value, amount)

    def shortfall(self, rule: str, trait: GameTrait | None) -> int:
        return self._about(trait, None, self._calculator.shortfall, rule)

    def sentence(self, text: str, trait: GameTrait | None = None) -> str:
        """Fill in the braces of an author's sentence."""

        def filled(formula: str) -> str:
            kind = self.book.by_key.get(squashed(formula))
            if trait and formula in ("name", "rank"):
                return trait.label if formula == "name" else trait.rank_text(trait.level)
            if kind and kind.shape == "choice":
                return self.chosen(kind)
            return number(self.value(formula, trait))

        # A blank choice leaves a gap.
        words = PLACEHOLDER.sub(lambda match: filled(match[1].strip()), text).split()
        return " ".join(words).replace(" ,", ",").strip(", ")

    def _about(
        self, trait: GameTrait | None, rank: int | None, work: Callable[[str], int], formula: str
    ) -> int:
        outer = self._subject
        self._subject = (trait, trait.level if rank is None else rank) if trait else None
        try:
            return work(formula)
        finally:
            self._subject = outer

    @cached_property
    def _calculator(self) -> Calculator:
        def ranks(text: str) -> list[int]:
            return [trait.level for trait in self.traits(*self.book.collection(text)) if trait.name]

        def rank_of(name: str) -> int:
            # The name may be a trait's `group`, or one that a player made up, and so be no listed trait.
            try:
                return self.level(self.book.trait(name))
            except UnknownReference:
                return 0

        def count(text: str, least: int | None = None) -> int:
            if least is None:
                return len(self.taken(*self.book.collection(text)))
            return sum(rank >= least for rank in ranks(text))

        def lowest(text: str) -> int:
            kind, group = self.book.collection(text)
            blank = [name for name in kind.fields.values() if not group or kind.group_of.get(name) == group]
            return min([*ranks(text), *(self.level(Reference(kind, name)) for name in blank)], default=0)

        functions: dict[str, Callable[..., int]] = {
            "has": lambda *names: any(rank_of(name) > 0 for name in names),
            "rank_of": rank_of,
            "count": count,
            "total": lambda text: sum(ranks(text)),
            "highest": lambda text: max(ranks(text), default=0),
            "lowest": lowest,
            "spent": lambda text: self._spent(*self.book.collection(text)),
        }
        remembered = {name: self._remembering(function) for name, function in functions.items()}
        return Calculator(self._variable, {**remembered, "named": self._is_named})

    def _remembering(self, function: Callable[..., int]) -> Callable[..., int]:
        """A formula may be asked of every trait, and must not go through the whole build each time."""

        def answer(*arguments: object) -> int:
            if (key := (function, *arguments)) not in self._answers:
                self._answers[key] = function(*arguments)
            return self._answers[key]

        return answer

    def _is_named(self, *names: str) -> bool:
        own = (squashed(str(self._variable(word))) for word in ("name", "group"))
        return not set(map(squashed, names)).isdisjoint(own)

    def _variable(self, word: str) -> int | str:
        if self._subject and word in ("rank", "start", "name", "group"):
            trait, rank = self._subject
            kind = self.book.by_singular[trait.kind]
            about: dict[str, int | str] = {
                "rank": rank,
                "start": self.start(kind, trait.name),
                "name": trait.name,
                "group": kind.group_of.get(trait.name, ""),
            }
            return about[word]
        if word == "earned":
            if self._earned is None:
                raise EarningsUnknown
            return self._earned
        if (key := squashed(word)) not in self.book.values:
            return self.level(self.book.trait(word))
        if (key,) not in self._answers:
            self._answers[key,] = self.value(self.book.values[key])
        return self._answers[key,]
