"""The terms in which every game describes a character."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from dataclasses import field as attribute
from datetime import date
from functools import cached_property
from typing import NamedTuple

from wikibot.wikitext.numbers import Points
from wikibot.words import capitalised, fold, number, signed

Key = tuple[str, str]
"""A trait's kind and its folded identity. It names the same trait in every revision of a sheet."""
Value = Points | str
STATED_PRICE = "price"
"""The term that holds the price which a player states for a trait."""


class Scale(NamedTuple):
    """How the ranks of one kind of trait are written."""

    words: tuple[tuple[str, int], ...] = ()
    is_signed: bool = False

    def text(self, level: int) -> str:
        if self.is_signed:
            return signed(level)
        word = next((word for word, value in self.words if value == level), "")
        if not word and not level and any(re.search(r"\d", word) for word, _ in self.words):
            return "none"
        return word if re.search(r"\d", word) else f"{number(level)} ({word})" if word else number(level)


@dataclass(frozen=True)
class Trait:
    """One thing that a character has, such as a skill or a power. One that it lacks is at level 0."""

    kind: str
    """The word for such a trait."""
    name: str
    level: int = 1
    detail: str = ""
    """What the sheet adds in brackets, which tells "Enemy (the Duke)" from "Enemy (the Guild)"."""
    description: str = ""
    """The text after the name and a colon."""
    terms: tuple[tuple[str, Value], ...] = ()
    """Its fields, its modifiers and its stated price, by their folded names and in their order."""
    start: int = 0
    """The rank that it has for nothing."""
    scale: Scale | None = attribute(default=None, compare=False)
    """None for a trait that has no ranks, and is simply held."""
    is_choice: bool = attribute(default=False, compare=False)
    noted_price: int | None = attribute(default=None, compare=False)
    """A price that the sheet notes beside it, although the rules set its price."""
    field: str | None = attribute(default=None, compare=False)
    line: int | None = attribute(default=None, compare=False)

    @cached_property
    def key(self) -> Key:
        """A character has one of each choice, so a new name makes that no other trait."""
        return self.kind, "" if self.is_choice else fold(self.label)

    def __hash__(self) -> int:
        return hash((self.key, self.level))

    @property
    def ranked(self) -> bool:
        return self.scale is not None

    @property
    def subject(self) -> str:
        """The subject of a finding about this trait alone. Notes store its hash, so it must not change."""
        return ": ".join(self.key)

    @property
    def label(self) -> str:
        return f"{self.name} ({self.detail})" if self.detail else self.name

    def term(self, name: str) -> Value | None:
        return next((value for key, value in self.terms if key == name), None)

    def rank_text(self, level: int) -> str:
        return (self.scale or Scale()).text(level)


Build = Mapping[Key, Trait]
"""All of a character's traits."""


def each(build: Build, *kinds: str) -> list[Trait]:
    return [trait for trait in build.values() if trait.kind in kinds]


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

    def amount(self, points: Points) -> str:
        return f"{number(points)} {self.unit if abs(points) == 1 else self.name}"

    def balance(self, points: Points) -> str:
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
    points: Points
    detail: str = ""
    traits: tuple[Key, ...] = ()
    remark: str = ""
    """A sentence about the price that staff should read before they approve it."""


@dataclass(frozen=True)
class Funds:
    """What a character has to spend on one day."""

    earned: Points
    upcoming: tuple[tuple[date, Points], ...] = ()
    """The next time awards, as far ahead as advice needs."""
    returnable: tuple[str, ...] | None = None
    """The purchases that can still be taken back. It is None before approval, when all of them can."""


@dataclass(frozen=True)
class Step:
    """The build as one revision left it, with who saved it and when."""

    time: int
    day: date
    user: str | None
    revision: int
    build: Build

    @property
    def moment(self) -> tuple[int, int]:
        return self.time, self.revision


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
