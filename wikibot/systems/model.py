"""The terms in which every system describes a character."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from dataclasses import field as attribute
from datetime import date
from functools import cached_property
from typing import NamedTuple, TypeVar

from wikibot.words import capitalised, fold, number, signed

Key = tuple[str, str]
"""A trait's kind and its folded identity. It names the same trait in every revision of a sheet."""


@dataclass(frozen=True)
class Trait:
    """One thing that a character has, such as a skill or a power. One that it lacks is at level 0.

    A subclass sets `kind`, the word for such a trait, and `ranked`. A trait that is not ranked is simply
    held, at level 1. `field` and `line` say where the sheet gives it.
    """

    kind = ""
    ranked = False

    name: str
    level: int = attribute(default=1, kw_only=True)
    field: str | None = attribute(default=None, kw_only=True, compare=False)
    line: int | None = attribute(default=None, kw_only=True, compare=False)

    @cached_property
    def key(self) -> Key:
        return self.kind, fold(self.identity)

    @property
    def identity(self) -> str:
        """The text that makes it the same trait in another revision."""
        return self.name

    @property
    def subject(self) -> str:
        """The subject of a finding about this trait alone. Notes store its hash, so it must not change."""
        return ": ".join(self.key)

    @property
    def label(self) -> str:
        """How a message names it."""
        return self.name

    def rank_text(self, level: int) -> str:
        return signed(level)


Build = Mapping[Key, Trait]
"""All of a character's traits."""
T = TypeVar("T", bound=Trait)


def each(build: Build, kind: type[T]) -> Iterator[T]:
    return (trait for trait in build.values() if isinstance(trait, kind))


def level_of(build: Build, key: Key) -> int:
    return build[key].level if key in build else 0


class Currency(NamedTuple):
    """What a game calls its points, such as BP, and its own word, if any, for those that are unspent."""

    name: str = "points"
    own_word_for_left: str = ""

    @property
    def left(self) -> str:
        """The label of what is earned and not spent, such as "Fortune" or "XP left"."""
        return self.own_word_for_left or f"{self.label} left"

    @property
    def label(self) -> str:
        """The name as it starts a sentence or a heading."""
        return capitalised(self.name)

    @property
    def unit(self) -> str:
        """The name of one point."""
        return self.name if self.name.endswith("ss") else self.name.removesuffix("s")

    @property
    def left_heading(self) -> str:
        """The heading of the column that follows "Earned" and "Spent"."""
        return self.own_word_for_left or "Left"

    def amount(self, points: int) -> str:
        return f"{number(points)} {self.unit if abs(points) == 1 else self.name}"

    def balance(self, points: int) -> str:
        """What is left, such as "Fortune 3" or "3 XP left"."""
        own = self.own_word_for_left
        return f"{own} {number(points)}" if own else f"{self.amount(points)} left"


def shared_currency(currencies: Iterable[Currency]) -> Currency:
    """The words for a table or a template that serves several games: their own, if they all agree."""
    distinct = set(currencies)
    return distinct.pop() if len(distinct) == 1 else Currency()


@dataclass(frozen=True, slots=True)
class Cost:
    """One line of what a build costs. `traits` are the keys of the traits that the line pays for."""

    item: str
    points: int
    detail: str = ""
    traits: tuple[Key, ...] = ()
    remark: str = ""
    """A sentence about the price that staff should read before they approve it."""


@dataclass(frozen=True)
class Funds:
    """What a character has to spend on one day."""

    earned: int
    upcoming: tuple[date, ...] = ()
    """The day on which each further point arrives by time, as far ahead as advice needs."""
    returnable: tuple[str, ...] | None = None
    """The purchases that can still be taken back. It is None before approval, when all of them can."""
    saved: int = 0
    """How much less than today's prices the character paid for the build, because it bought some earlier."""


@dataclass(frozen=True)
class Step:
    """The build as one revision left it, with who saved it and when."""

    time: int
    day: date
    user: str | None
    revision: int
    build: Build


@dataclass(frozen=True)
class Career:
    """A character's builds from its latest approval until today."""

    approved: Step
    later: tuple[Step, ...]
    """Each later revision that could be read."""
    today: date
    renamed: frozenset[Key] = frozenset()
    """The traits that are already reported as renamed, and need no second finding."""

    @property
    def current(self) -> Build:
        return (self.later[-1] if self.later else self.approved).build
