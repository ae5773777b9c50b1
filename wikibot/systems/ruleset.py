"""What every ruleset has in common."""

from calendar import monthrange
from datetime import date, timedelta
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt


class Ruleset(BaseModel):
    """A table of a ruleset file. An unknown key or a value of the wrong type is an error."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


class Progression(Ruleset):
    settle_hours: NonNegativeInt


class Earning(Ruleset):
    """How a system with Build Points hands them out."""

    starting: NonNegativeInt
    start: Literal["first-approval", "page-creation"]
    first_award_days: int = Field(ge=0, le=3650)
    gaps: Literal["growing", "fixed"]
    gap_months: int = Field(ge=1, le=120)
    per_award: NonNegativeInt
    per_plot: NonNegativeInt

    def award_date(self, start: date, number: int) -> date:
        """When time award `number` (from 1) is due. Counted from the first, so that dates never drift."""
        gaps = number * (number - 1) // 2 if self.gaps == "growing" else number - 1
        first = start + timedelta(days=self.first_award_days)
        years, month = divmod(first.month - 1 + gaps * self.gap_months, 12)
        year = first.year + years
        return date(year, month + 1, min(first.day, monthrange(year, month + 1)[1]))
