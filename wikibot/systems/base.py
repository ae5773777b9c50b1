"""The interface of a game system."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from wikibot.model.findings import Finding
from wikibot.parsing.layout import Layout
from wikibot.systems.model import Build, Career, Cost, Funds, Trait
from wikibot.systems.ruleset import Earning, Progression, Ruleset
from wikibot.wikitext.markup import Item, Unreadable, parse_list

if TYPE_CHECKING:
    from wikibot.systems.play import Referee

RulesT = TypeVar("RulesT", bound=Ruleset)
Translate = Callable[[str], str]
"""Gives our folded name for a word that the wiki's config maps, and any other word folded."""


class UnknownName(Unreadable):
    """A list names something that the game does not have."""

    def __init__(self, name: str, choices: Iterable[str]) -> None:
        super().__init__(name)
        self.name, self.choices = name, tuple(choices)


class System(ABC, Generic[RulesT]):
    id: ClassVar[str]
    """Names its ruleset file, its table in house rules, and its folder of templates."""
    title: ClassVar[str]
    template: ClassVar[str]
    rules_model: ClassVar[type[Ruleset]]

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
        """None for a system with no Build Points, which gets no ledger and no counts."""
        return None

    def split(self, field: str, raw: str) -> Sequence[Item]:
        return parse_list(raw)

    @abstractmethod
    def read(self, field: str, item: Item, translate: Translate) -> Iterable[Trait | Finding]:
        """Read a field that is not blank, or one item of a list. Raise Unreadable rather than guess."""

    def complete(self, build: Build) -> Build:
        """Add what a blank field stands for, and join what is spread over several fields."""
        return build

    def costs(self, build: Build) -> list[Cost]:
        return []

    def spent(self, build: Build) -> int:
        return sum(cost.points for cost in self.costs(build))

    def affords(self, build: Build, funds: Funds) -> bool:
        return self.spent(build) <= funds.earned

    @abstractmethod
    def check(self, build: Build, funds: Funds | None) -> Iterable[Finding]:
        """The rules that a build breaks by itself. `funds` is None when unknown, or not of this system."""

    @abstractmethod
    def check_career(self, career: Career) -> Iterable[Finding]:
        """This system's own rules on change. Lowering and renaming are checked for every system."""

    def rename_group(self, trait: Trait) -> Hashable | None:
        """Equal for two traits when swapping one for the other is a renaming. None if it never is."""
        return None

    def may_lower(self, trait: Trait, build: Build) -> bool:
        """Whether the build may lack or lower this trait of the baseline, as when another includes it."""
        return False

    @abstractmethod
    def describe(self, build: Build) -> str:
        """The character in a few words, for a row of the dashboard."""

    def advise(self, build: Build, funds: Funds | None) -> list[str]:
        """What the player can do next, a sentence each."""
        return []

    @staticmethod
    def referee() -> "type[Referee[Any]] | None":
        """What answers `odds` and `challenge`. Import it here, so that an audit does not load it."""
        return None
