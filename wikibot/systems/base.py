"""The interface of a game system."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from wikibot.model.findings import CHECKS, Check, Finding
from wikibot.parsing.layout import Layout
from wikibot.systems.model import Build, Career, Cost, Currency, Funds, Trait
from wikibot.systems.ruleset import Earning, Progression, Ruleset
from wikibot.wikitext.markup import Item, Unreadable, parse_list

RulesT = TypeVar("RulesT", bound=Ruleset)
Translate = Callable[[str], str]
"""Folds a word, and turns it into the game's own if the wiki's settings map it."""


class UnknownName(Unreadable):
    """A list names something that the game does not have. `choices` are the names that it does have."""

    def __init__(self, name: str, choices: Iterable[str]) -> None:
        super().__init__(name)
        self.name, self.choices = name, tuple(choices)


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

    def __init__(self, rules: RulesT) -> None:
        self.rules = rules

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
        return sum(cost.points for cost in self.costs(build))

    def affords(self, build: Build, funds: Funds) -> bool:
        return self.spent(build) <= funds.earned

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
