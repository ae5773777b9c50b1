"""The interface of a game system."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import date
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from wikibot.model.findings import CHECKS, Check, Finding
from wikibot.parsing.layout import Layout
from wikibot.systems.model import Build, Career, Cost, Currency, Funds, Trait
from wikibot.systems.rule_differences import differences
from wikibot.systems.ruleset import Dated, Earning, Progression, Ruleset
from wikibot.wikitext.markup import Item, Unreadable, parse_list

RulesT = TypeVar("RulesT", bound=Ruleset)
Translate = Callable[[str], str]
"""Folds a word, and turns it into the game's own if the wiki's settings map it."""


class UnknownName(Unreadable):
    """A list names something that the game does not have. `choices` are the names that it does have."""

    def __init__(self, name: str, choices: Iterable[str]) -> None:
        super().__init__(name)
        self.name, self.choices = name, tuple(choices)


class RuleChange(NamedTuple):
    """House rules that apply from a day on, with the game as it was before and as it is from then."""

    day: date
    before: "System[Any]"
    system: "System[Any]"
    reprice: bool
    """Whether characters pay the new prices for what they already have."""

    @property
    def sentences(self) -> list[str]:
        """What changes, in words."""
        said = list(differences(self.before.rules, self.system.rules, self.system.currency.name))
        return [*said, "Everyone pays the prices in force for all that they have."] if self.reprice else said


class System(ABC, Generic[RulesT]):
    """One game under one set of rules: how its sheets are read, what they cost, and what makes them lawful.

    A system is a pure function of its rules, so `type(system)(other_rules)` is the same game under others.
    """

    id: str
    """Names the game in settings, house rules and reports."""
    title: str
    template: str
    """The name of its sheet's template."""
    rules_model: ClassVar[type[Ruleset]]
    wiki_templates: ClassVar[str]
    """The folder in templates/wiki/ from which `init` makes its sheet and its help."""
    currency = Currency()
    has_creation_rules = False
    """Whether prices or checks depend on the creation build, which `with_creation` then has to supply."""
    price_codes: frozenset[str] = frozenset()
    """The checks that a dearer price can make a build fail."""
    changes: tuple[RuleChange, ...] = ()
    """All of the game's changes with a date, oldest first, whether or not `rules` include them."""

    def __init__(self, rules: RulesT) -> None:
        self.rules = rules
        self._last_spent: tuple[Build | None, int] = None, 0

    @property
    @abstractmethod
    def layout(self) -> Layout: ...

    @property
    @abstractmethod
    def progression(self) -> Progression: ...

    @property
    def earning(self) -> Earning | None:
        """What characters earn. A game in which they earn nothing has None, and no ledger or counts."""
        return None

    def on(self, day: date) -> "System[Any]":
        """The same game under the rules in force on a day."""
        return self._versions.on(day) if self.changes else self

    @cached_property
    def earnings(self) -> Dated[Earning] | None:
        """What characters earn, on each day."""
        earnings = tuple(system.earning for system in self._versions.values if system.earning)
        return Dated(self._versions.days, earnings) if earnings else None

    @cached_property
    def _versions(self) -> Dated["System[Any]"]:
        first = self.changes[0].before if self.changes else self
        return Dated(tuple(c.day for c in self.changes), (first, *(c.system for c in self.changes)))

    @property
    def checks(self) -> Sequence[Check]:
        """The checks that the rules declare. Those that code declares, with `define`, are not among them."""
        return ()

    def split(self, field: str, raw: str) -> Sequence[Item]:
        """Split the value of a list into one item for each purchase."""
        return parse_list(raw)

    @abstractmethod
    def read(self, field: str, item: Item, translate: Translate) -> Iterable[Trait | Finding]:
        """Read a field that is not blank, or one item of a list. Raise Unreadable rather than guess."""

    def complete(self, build: Build) -> Build:
        """Add what each blank field stands for, and join what is spread over several fields."""
        return build

    def with_creation(self, build: Build, creation: Build) -> Build:
        """Mark each trait of an approved character with its level in the build that was first approved."""
        return build

    def likely_creation(self, build: Build) -> Build:
        """The part of a build to take as its creation build, for a character older than its record."""
        return build

    def costs(self, build: Build) -> list[Cost]:
        return []

    def spent(self, build: Build) -> int:
        # An audit asks about one build several times in a row.
        last, spent = self._last_spent
        if last is not build:
            self._last_spent = build, (spent := sum(cost.points for cost in self.costs(build)))
        return spent

    def affords(self, build: Build, funds: Funds) -> bool:
        return self.spent(build) - funds.saved <= funds.earned

    @abstractmethod
    def check(self, build: Build, funds: Funds | None) -> Iterable[Finding]:
        """The rules that a build breaks by itself. `funds` is None if unknown, or if the game has none."""

    @abstractmethod
    def check_career(self, career: Career) -> Iterable[Finding]:
        """This game's own rules on change. Lowering and renaming are checked alike for every game."""

    def rename_group(self, trait: Trait) -> Hashable | None:
        """Two traits have the same group if swapping one for the other is a renaming. None means never."""
        return None

    def may_lower(self, trait: Trait, build: Build) -> bool:
        """Whether the build may lack or lower this trait of the baseline, as when another includes it."""
        return False

    @abstractmethod
    def describe(self, build: Build) -> str:
        """The character in a few words, for a row of the dashboard."""

    def advise(self, build: Build, funds: Funds | None) -> list[str]:
        """Sentences that say what the player can do next."""
        return []


def known_codes(systems: Iterable[System[Any]]) -> set[str]:
    """The codes of the checks that code declares, and of those in these systems' rules."""
    return {*CHECKS, *(check.code for system in systems for check in system.checks)}
