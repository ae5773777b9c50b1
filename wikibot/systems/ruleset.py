"""The tables that the rules of every game have in common."""

from bisect import bisect_right
from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Dated(Generic[T]):
    """A value that changes on certain days. `values` has the first one, and then one for each of `days`."""

    days: tuple[date, ...]
    values: tuple[T, ...]

    def on(self, day: date) -> T:
        return self.values[bisect_right(self.days, day)]

    def periods(self) -> Iterator[tuple[date, date | None, T]]:
        """Yield each value with its first day, and the first day of the next."""
        return zip((date.min, *self.days), (*self.days, None), self.values, strict=True)


class Ruleset(BaseModel):
    """A table of rules or settings. An unknown key, or a value of the wrong type, is an error."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


class Progression(Ruleset):
    """How long after a purchase an approved character may take it back."""

    settle_hours: NonNegativeInt


class Earning(Ruleset):
    """What a character starts with, and earns by time and by plots."""

    starting: NonNegativeInt
    start: Literal["first-approval", "page-creation"]
    first_award_days: int | None = Field(ge=0, le=3650)
    gaps: Literal["growing", "fixed"]
    gap_months: int = Field(ge=1, le=120)
    gap_days: int | None = Field(default=None, ge=1, le=3650)
    per_award: NonNegativeInt
    per_plot: NonNegativeInt
    active_within_days: int | None = Field(default=None, ge=1, le=3650)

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
