"""What every table of rules is made of, and how rules that change are looked up by time."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from math import inf
from typing import Annotated, Generic, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, NonNegativeInt

from wikibot.wikitext.numbers import exact

T = TypeVar("T")
DAY = 86_400
LARGEST_NUMBER = 1_000_000
Text = Annotated[str, Field(max_length=20_000)]
Integer = Annotated[int, Field(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
# A file's 0.1 arrives as a binary float, and becomes exactly one tenth.
Number = Annotated[Decimal, Field(strict=False, ge=-LARGEST_NUMBER, le=LARGEST_NUMBER), AfterValidator(exact)]
_EPOCH = date(1970, 1, 1)


def _formula(text: str) -> str:
    if text == "none":
        raise ValueError('"none" only takes a key away, in house rules')
    return text


Formula = Annotated[Text, AfterValidator(_formula)]
Amount = Integer | Formula | Number


def time_on(day: date, near: float = -inf) -> int:
    """The time of a day that is nearest to another, in seconds. By default it is the day's start."""
    midnight = (day - _EPOCH).days * DAY
    return int(min(max(near, midnight), midnight + DAY - 1))


@dataclass(frozen=True, slots=True)
class Dated(Generic[T]):
    """A value that changes at certain times. `values` has the first, and then one for each of `times`."""

    times: tuple[int, ...]
    values: tuple[T, ...]

    def on(self, day: date, near: float = -inf) -> T:
        """The value on a day: at its start, or at the time when a record for that day was saved."""
        return self.values[bisect_right(self.times, time_on(day, near)) if self.times else 0]

    def periods(self) -> Iterator[tuple[date, date | None, T]]:
        """Yield each value with the first day that starts under it, and the same day of the next."""
        days = [_EPOCH + timedelta(days=-(-time // DAY)) for time in self.times]
        return zip((date.min, *days), (*days, None), self.values, strict=True)


class Ruleset(BaseModel):
    """A table of rules or settings. An unknown key, or a value of the wrong type, is an error."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


class Progression(Ruleset):
    """How long after a purchase an approved character may take it back."""

    settle_hours: NonNegativeInt = 48
    """How long an approved character has to take a purchase back."""
