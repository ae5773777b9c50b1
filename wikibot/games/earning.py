"""The table of a game that says what characters earn, and when."""

from calendar import monthrange
from datetime import date, timedelta
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from wikibot.games.core.formulas import Scope, as_number, bounded, compiled
from wikibot.games.model import Value
from wikibot.games.ruleset import Amount, Ruleset
from wikibot.wikitext.numbers import Points


def _not_negative(amount: Amount) -> Amount:
    if not isinstance(amount, str) and amount < 0:
        raise ValueError("it should be greater than or equal to 0")
    return amount


Award = Annotated[Amount, AfterValidator(_not_negative)]
AWARD_KEYS = ("starting", "per_award", "per_plot", "max_per_month", "cap")
VARIABLES = ("earned", "months", "year", "month")
"""What the formula of an award may use, besides `min` and `max`."""


class Occasion(NamedTuple):
    """The day of an award, what the character has earned before it, and when its clock started."""

    day: date
    earned: Points = 0
    start: date | None = None

    def worth(self, award: Amount) -> Points:
        return max(0, bounded(as_number(compiled(award)(self, Scope())))) if isinstance(award, str) else award

    def variable(self, word: str, scope: Scope) -> Value:
        day, start = self.day, min(self.start or self.day, self.day)
        months = (day.year - start.year) * 12 + day.month - start.month - (day.day < start.day)
        return (self.earned, months, day.year, day.month)[VARIABLES.index(word)]

    def call(self, function: str, scope: Scope, arguments: tuple[Any, ...]) -> Value:
        """Formulas work out `min` and `max` of several numbers themselves, which leaves those of one."""
        return as_number(arguments[0])


class Earning(Ruleset):
    """What a character starts with, and earns by time and by plots.

    An amount may have a fraction. It may be a formula of `earned` (so far), `months` (since the clock
    started), and the day's `year` and `month`, such as `"6 if earned < 50 else 3"`.
    """

    starting: Award = 0
    """What every character starts with."""
    start: Literal["first-approval", "page-creation"] = "first-approval"
    """The day from which time awards are counted. Or `"page-creation"`."""
    first_award_days: Annotated[int, Field(ge=0, le=3650)] | None = None
    """The days until the first time award. By default it comes after one gap."""
    award_day: Annotated[int, Field(ge=1, le=31)] | None = None
    """The day of the month on which everyone's time awards fall. One that falls in a pause is missed."""
    gaps: Literal["growing", "fixed"] = "fixed"
    """Or `"growing"`, for gaps that are 1, 2, 3… times as long."""
    gap_months: int = Field(default=1, ge=1, le=120)
    """The months between time awards."""
    gap_days: Annotated[int, Field(ge=1, le=3650)] | None = None
    """The days between time awards, in place of gap_months."""
    per_award: Award = 0
    """What each time award pays."""
    per_plot: Award = 0
    """What each plot pays."""
    max_per_month: Award | None = None
    """The most that plots pay one character in a calendar month."""
    cap: Award | None = None
    """The most that a character earns in all. An opening balance above it stands."""
    active_within_days: Annotated[int, Field(ge=1, le=3650)] | None = None
    """If given, a time award needs a plot, or an edit by the owner, in this many days before it."""
    overdraft: int | str = 0
    """How much more than it has earned a character may spend. It may be a formula about the build."""

    @model_validator(mode="after")
    def _has_one_calendar(self) -> Self:
        if self.award_day and self.gap_days:
            raise ValueError("give award_day or gap_days, and not both")
        return self

    def award_date(self, start: date, number: int, after: int = 0) -> date:
        """When time award `number` (from 1) is due. Each is counted from the start, so that none drifts.

        With `after`, `start` is the day of the award that has that number.
        """
        first, gaps = start + timedelta(days=self.first_award_days or 0), self._gaps_until(number)
        if after:
            first, gaps = start, gaps - self._gaps_until(after)
        if self.gap_days:
            return first + timedelta(days=gaps * self.gap_days)
        months = gaps * self.gap_months
        if self.award_day and not after:
            # The first award is on the next such day. The day of the start itself is too soon.
            earliest = start + timedelta(days=1) if self.first_award_days is None else first
            months += (self._day_of_month(first, 0) < earliest) - self._gaps_until(1) * self.gap_months
        return self._day_of_month(first, months)

    def _day_of_month(self, first: date, months_later: int) -> date:
        years, month = divmod(first.month - 1 + months_later, 12)
        year, day = first.year + years, self.award_day or first.day
        # Every month has 28 days, and looking up its length is the slowest step here.
        return date(year, month + 1, day if day <= 28 else min(day, monthrange(year, month + 1)[1]))

    def _gaps_until(self, number: int) -> int:
        passed = number if self.first_award_days is None else number - 1
        return passed * (passed + 1) // 2 if self.gaps == "growing" else passed
