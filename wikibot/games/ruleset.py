"""The tables of a game that say what characters earn, and how rules that change are looked up by time."""

from bisect import bisect_right
from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from math import inf
from typing import Annotated, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

T = TypeVar("T")
DAY = 86_400
LARGEST_NUMBER = 1_000_000
Count = Annotated[int, Field(ge=0, le=LARGEST_NUMBER)]
_EPOCH = date(1970, 1, 1)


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


class Earning(Ruleset):
    """What a character starts with, and earns by time and by plots."""

    starting: Count = 0
    """What every character starts with."""
    start: Literal["first-approval", "page-creation"] = "first-approval"
    """The day from which time awards are counted. Or `"page-creation"`."""
    first_award_days: Annotated[int, Field(ge=0, le=3650)] | None = None
    """The days until the first time award. By default it comes after one gap."""
    gaps: Literal["growing", "fixed"] = "fixed"
    """Or `"growing"`, for gaps that are 1, 2, 3… times as long."""
    gap_months: int = Field(default=1, ge=1, le=120)
    """The months between time awards."""
    gap_days: Annotated[int, Field(ge=1, le=3650)] | None = None
    """The days between time awards, in place of gap_months."""
    per_award: Count = 0
    """What each time award pays."""
    per_plot: Count = 0
    """What each plot pays."""
    active_within_days: Annotated[int, Field(ge=1, le=3650)] | None = None
    """If given, a time award needs a plot, or an edit by the owner, in this many days before it."""
    overdraft: int | str = 0
    """How much more than it has earned a character may spend. It may be a formula."""

    def award_date(self, start: date, number: int, after: int = 0) -> date:
        """When time award `number` (from 1) is due. Each is counted from the start, so that none drifts.

        With `after`, `start` is the day of the award that has that number.
        """
        first, gaps = start + timedelta(days=self.first_award_days or 0), self._gaps_until(number)
        if after:
            first, gaps = start, gaps - self._gaps_until(after)
        if self.gap_days:
            return first + timedelta(days=gaps * self.gap_days)
        years, month = divmod(first.month - 1 + gaps * self.gap_months, 12)
        year, day = first.year + years, first.day
        # Every month has 28 days, and looking up its length is the slowest step here.
        return date(year, month + 1, day if day <= 28 else min(day, monthrange(year, month + 1)[1]))

    def _gaps_until(self, number: int) -> int:
        passed = number if self.first_award_days is None else number - 1
        return passed * (passed + 1) // 2 if self.gaps == "growing" else passed
