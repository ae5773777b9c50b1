"""The interface of a referee. It declares its options as data, and returns plain results."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any, ClassVar, Generic, Literal, NamedTuple

from wikibot.challenges.dice.rules import RulesT
from wikibot.errors import WikibotError
from wikibot.games.model import Build
from wikibot.wikitext.markup import Unreadable
from wikibot.wikitext.numbers import integer
from wikibot.words import fold, listed, nearest, number, quoted

_LIKE_A_SLIP = 0.6


class Option(NamedTuple):
    """One command-line option of a referee."""

    name: str
    """As it is typed, without the two dashes."""
    metavar: str
    help: str
    form: Literal["value", "flag", "optional value", "repeated"] = "value"


class Usage(NamedTuple):
    """The help, the options and the examples of `odds` or `challenge` for one game."""

    help: str
    options: tuple[Option, ...]
    examples: tuple[str, ...]
    """What follows `wikibot COMMAND GAME`."""


class Contestant(NamedTuple):
    """A character who takes part, from a sheet on which every value could be read."""

    name: str
    build: Build
    fortune: int | None


@dataclass(frozen=True)
class Request:
    """What the person who runs the scene asked: the options, and the sheets of the two sides."""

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
    """A table of chances of success, with a row for each action and a column for each circumstance."""

    key: str
    """Its name in JSON."""
    title: str
    rows: Mapping[str, Mapping[str, Fraction]]


@dataclass(frozen=True)
class Odds:
    """The answer to `odds`. `working` is its arithmetic in sentences."""

    working: Sequence[str] = ()
    outcomes: Mapping[str, Fraction] | None = None
    """Best first. None when no one check was asked about."""
    comparisons: Sequence[Comparison] = ()
    notes: Sequence[str] = ()

    @property
    def success(self) -> Fraction | None:
        return None if self.outcomes is None else any_success(self.outcomes)


@dataclass(frozen=True)
class CheckResult:
    """One roll and its outcome. Players see only the kind and the outcome; the rest needs --reveal."""

    outcome: str
    secrets: Mapping[str, int | list[int] | None]
    working: Sequence[str]
    """The secrets in words."""
    kind: str = ""
    kept: bool = False
    """Whether this is an earlier check's result, with no new roll."""


class Losses(NamedTuple):
    """The points that a challenge took from one side, and whether that left it helpless."""

    name: str
    lost: Mapping[str, int]
    helpless: bool


@dataclass(frozen=True)
class ChallengeResult:
    """The answer to `challenge`."""

    results: Sequence[CheckResult]
    """The checks in order. The last one settles the challenge."""
    losses: Sequence[Losses] = ()
    notes: Sequence[str] = ()


class Referee(ABC, Generic[RulesT]):
    """Answers `odds` and `challenge` for one game. It raises WikibotError for a senseless request."""

    title: ClassVar[str]
    odds_usage: ClassVar[Usage]
    challenge_usage: ClassVar[Usage]
    has_opponents: ClassVar[bool] = False

    def __init__(self, rules: RulesT) -> None:
        self.rules = rules

    @abstractmethod
    def odds(self, request: Request) -> Odds: ...

    @abstractmethod
    def challenge(self, request: Request, dice: Random) -> ChallengeResult: ...


def is_success(outcome: str) -> bool:
    """Whether an outcome succeeds, which its name shows by ending in "success"."""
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
        hint = f" Choose {listed(by_folded.values(), 'or')}." if by_folded else ""
        if meant := nearest(text, by_folded.values(), _LIKE_A_SLIP):
            hint = f" The nearest is {meant}."
        raise WikibotError(f"{quoted(text)} is not {what}.{hint}")
    return by_folded[fold(text)]


def arithmetic(parts: Sequence[tuple[int, str]]) -> str:
    """Write a sum like "10 + 2 (Prowess) − 1 (Combat)"."""
    (first, name), *rest = parts
    terms = [number(first) + (f" ({name})" if name else "")]
    return " ".join(terms + [f"{'−' if n < 0 else '+'} {abs(n)} ({label})" for n, label in rest])
