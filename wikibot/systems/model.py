"""The terms in which every system describes a character."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from dataclasses import field as attribute
from datetime import date
from functools import cached_property
from typing import ClassVar, TypeVar

from wikibot.words import fold, signed

Key = tuple[str, str]


@dataclass(frozen=True)
class Trait:
    """One thing that a character has. A trait that is not in the build is at level 0."""

    kind: ClassVar[str]
    ranked: ClassVar[bool] = False
    """Whether it has a rank, or is simply held, at level 1."""

    name: str
    level: int = attribute(default=1, kw_only=True)
    field: str | None = attribute(default=None, kw_only=True, compare=False)
    line: int | None = attribute(default=None, kw_only=True, compare=False)

    @cached_property
    def key(self) -> Key:
        return self.kind, fold(self.identity)

    @property
    def identity(self) -> str:
        """What makes it the same trait in another revision."""
        return self.name

    @property
    def subject(self) -> str:
        """The subject of a finding about it. A purchase with such an error never joins the baseline."""
        return ": ".join(self.key)

    @property
    def label(self) -> str:
        return self.name

    def rank_text(self, level: int) -> str:
        return signed(level)


Build = Mapping[Key, Trait]
T = TypeVar("T", bound=Trait)


def each(build: Build, kind: type[T]) -> Iterator[T]:
    return (trait for trait in build.values() if isinstance(trait, kind))


def level_of(build: Build, key: Key) -> int:
    return build[key].level if key in build else 0


@dataclass(frozen=True, slots=True)
class Cost:
    item: str
    points: int
    detail: str = ""


@dataclass(frozen=True)
class Funds:
    """What a character has to spend on one day."""

    earned: int
    upcoming: tuple[date, ...] = ()
    """The day on which each further BP arrives by time, as far ahead as is useful."""
    returnable: tuple[str, ...] | None = None
    """The purchases that can still be taken back. None before approval, when everything can."""


@dataclass(frozen=True)
class Step:
    """The build as one revision left it."""

    time: int
    day: date
    user: str | None
    revision: int
    build: Build


@dataclass(frozen=True)
class Career:
    """A character since its latest approval."""

    approved: Step
    later: tuple[Step, ...]
    """Each later revision that could be read."""
    today: date
    renamed: frozenset[Key] = frozenset()
    """Traits that are already reported as renamed."""

    @property
    def current(self) -> Build:
        return (self.later[-1] if self.later else self.approved).build
