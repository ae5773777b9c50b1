"""How a system answers `odds` and `challenge`: its options as data, and plain results."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any, ClassVar, Generic, Literal, NamedTuple

from wikibot.errors import WikibotError
from wikibot.systems.base import RulesT
from wikibot.systems.model import Build
from wikibot.wikitext.markup import Unreadable
from wikibot.wikitext.numbers import integer
from wikibot.words import fold, listed, nearest, number, quoted


class Option(NamedTuple):
    name: str
    """As it is typed, without the two dashes."""
    metavar: str
    help: str
    form: Literal["value", "flag", "optional value", "repeated"] = "value"


class Usage(NamedTuple):
    """One command of one system."""

    help: str
    options: tuple[Option, ...]
    examples: tuple[str, ...]
    """What follows `wikibot COMMAND SYSTEM`."""


class Contestant(NamedTuple):
    """A sheet on which every value was read."""

    name: str
    build: Build
    fortune: int | None


@dataclass(frozen=True)
class Request:
    given: Mapping[str, Any]
    """The options that were typed, by name: text, True for a flag, or a tuple for a repeated one."""
    actor: Contestant | None = None
    opponent: Contestant | None = None

    def __contains__(self, name: str) -> bool:
        return name in self.given

    def text(self, name: str) -> str:
        return str(self.given.get(name, "")).strip()

    def texts(self, name: str) -> tuple[str, ...]:
        return tuple(self.given.get(name, ()))

    def number(self, name: str) -> int | None:
        if name not in self:
            return None
        if (value := as_number(self.text(name))) is None:
            raise WikibotError(f"--{name} takes a whole number, not {quoted(self.text(name))}.")
        return value

    def refuse_together(self, name: str, *others: str) -> None:
        if name in self and (clashing := [f"--{other}" for other in others if other in self]):
            raise WikibotError(f"--{name} cannot be used with {listed(clashing)}.")


class Comparison(NamedTuple):
    """Chances of success: a row for each action, a column for each circumstance."""

    key: str
    """Its name in JSON."""
    title: str
    rows: Mapping[str, Mapping[str, Fraction]]


@dataclass(frozen=True)
class Odds:
    working: Sequence[str] = ()
    outcomes: Mapping[str, Fraction] | None = None
    """Best first. None when no one check was asked about."""
    comparisons: Sequence[Comparison] = ()
    notes: Sequence[str] = ()

    @property
    def success(self) -> Fraction | None:
        return None if self.outcomes is None else any_success(self.outcomes)


@dataclass(frozen=True)
class Result:
    """One check. Only its kind and outcome are for players."""

    outcome: str
    secrets: Mapping[str, int | list[int] | None]
    working: Sequence[str]
    """The secrets in words."""
    kind: str = ""
    kept: bool = False
    """Whether this is an earlier check's result, with no new roll."""


class Toll(NamedTuple):
    """What a challenge took from one side."""

    name: str
    lost: Mapping[str, int]
    helpless: bool


@dataclass(frozen=True)
class Resolution:
    results: Sequence[Result]
    """The last one settles it."""
    tolls: Sequence[Toll] = ()
    notes: Sequence[str] = ()


class Referee(ABC, Generic[RulesT]):
    """Raises WikibotError for a request that makes no sense."""

    odds_usage: ClassVar[Usage]
    challenge_usage: ClassVar[Usage]
    has_opponents: ClassVar[bool] = False

    def __init__(self, rules: RulesT) -> None:
        self.rules = rules

    @abstractmethod
    def odds(self, request: Request) -> Odds: ...

    @abstractmethod
    def challenge(self, request: Request, dice: Random) -> Resolution: ...


def is_success(outcome: str) -> bool:
    """The name of an outcome that succeeds ends in "success"."""
    return outcome.endswith("success")


def any_success(outcomes: Mapping[str, Fraction]) -> Fraction:
    return sum((chance for outcome, chance in outcomes.items() if is_success(outcome)), Fraction(0))


def as_number(text: str) -> int | None:
    try:
        return integer(text.strip())
    except Unreadable:
        return None


def named(text: str, choices: Iterable[str], what: str) -> str:
    """The choice that a person means, in its own spelling. `what` completes "X is not …"."""
    by_folded = {fold(choice): choice for choice in choices}
    if fold(text) not in by_folded:
        meant = nearest(text, by_folded.values())
        raise WikibotError(f"{quoted(text)} is not {what}." + (f" The nearest is {meant}." if meant else ""))
    return by_folded[fold(text)]


def arithmetic(parts: Sequence[tuple[int, str]]) -> str:
    """Like "10 + 2 (Prowess) − 1 (Combat)"."""
    (first, name), *rest = parts
    terms = [number(first) + (f" ({name})" if name else "")]
    return " ".join(terms + [f"{'−' if n < 0 else '+'} {abs(n)} ({label})" for n, label in rest])
