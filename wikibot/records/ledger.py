"""What a character has earned: a pure function of the rules, staff's records and the date."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import accumulate, islice
from math import inf
from typing import Literal, NamedTuple

from wikibot.games.ruleset import Dated, Earning, time_on
from wikibot.model.decisions import Decision
from wikibot.model.findings import Finding
from wikibot.model.page import Page, Revision, day_of
from wikibot.records.entries import CountedEntry, of_type
from wikibot.records.schedule import Stop, award_days
from wikibot.wikitext.dates import days_after
from wikibot.words import counted as number_of

Status = Literal["draft", "active", "paused", "retired"]
LineSource = Literal["creation", "time", "plot", "grant", "opening"]


@dataclass(frozen=True, slots=True)
class LedgerLine:
    """One amount of points that a character gained or lost, with its reason."""

    date: date
    source: LineSource
    points: int
    reason: str
    vouched_by: str | None = None
    page: str | None = None
    """The page of the revision, when that is not the sheet."""
    revision: int | None = None


@dataclass(frozen=True, slots=True)
class UnpaidLine:
    """A record that names a character and pays it nothing, with the reason and any way to settle that."""

    date: date
    what: str
    why: str
    page: str | None = None
    revision: int | None = None
    decisions: tuple[Decision, ...] = ()


class Credit(NamedTuple):
    """A character's part in a plot."""

    day: date
    plot: str
    page: str
    voucher: Revision
    stated: int | None = None
    """The amount that the plot gives in place of the usual one."""
    limit: int | None = None
    """The most that it may give, if a narrator stated the amount. The usual amount is always allowed."""
    item: str = ""
    """The key of the decision that pays it, if it does not pay by itself."""
    doubt: Finding | None = None
    """What staff are asked for as long as it pays nothing."""
    repeats: str | None = None
    """The page of the plot that it is taken for, if it is a second telling."""

    def usual(self, earnings: Dated[Earning]) -> int:
        """What the rules give for a plot. On a day when they change, that goes by when it was saved."""
        return earnings.on(self.day, self.voucher.time).per_plot

    def worth(self, usual: int) -> int:
        if self.stated is None:
            return usual
        return self.stated if self.limit is None else min(self.stated, max(self.limit, usual))


class Ledger:
    """A character's points and status on one day. `earnings` is None in a game in which nothing is earned.

    Each award is paid by the rules of its own day, and the starting points by those of the first approval.
    `edit_days` are the days on which its owner edited its page. If they are unknown, no award is missed.
    """

    def __init__(
        self,
        page: Page,
        earnings: Dated[Earning] | None,
        entries: Sequence[CountedEntry],
        credits: Sequence[Credit],
        day: date,
        currency: str = "points",
        edit_days: Sequence[date] | None = None,
    ) -> None:
        self.page, self.earnings, self.day, self._currency = page, earnings, day, currency
        self.earning = earnings.on(day, inf) if earnings else None
        self._all_entries, self._all_credits, self._edit_days = entries, credits, edit_days
        self._entries = [counted for counted in entries if counted.day <= day]
        self.approval = next(iter(of_type("approved", self._entries)), None)
        self._approver = self.approval.voucher if self.approval else None
        self._stops, self.status = self._clock()

    @cached_property
    def earned(self) -> int:
        return sum(line.points for line in self.lines)

    def earned_on(self, day: date) -> int:
        """Return what the same entries and plots add up to on another day."""
        if not self.earnings or day > self.day or (self.approval and day < self.approval.day):
            entries, credits = self._all_entries, self._all_credits
            return Ledger(self.page, self.earnings, entries, credits, day, edit_days=self._edit_days).earned
        if opened := bisect_right(self._openings, day, key=_date_of):
            opening = self._openings[opened - 1]
            return opening.points + self._awarded_by(day) - self._awarded_by(opening.date)
        return self.earnings.on(*self._when_created(day)).starting + self._awarded_by(day)

    @cached_property
    def lines(self) -> tuple[LedgerLine, ...]:
        if not self.earnings:
            return ()
        if self._openings:
            opening = self._openings[-1]
            return opening, *(line for line in self._awards if line.date > opening.date)
        created = self._start or (self.page.revisions[0].day if self.page.has_history else self.day)
        first = min(created, self.day, *(line.date for line in self._awards[:1]))
        reason, starting = f"Starting {self._currency}", self.earnings.on(first).starting
        lines = [_line(first, "creation", starting, reason, self._approver)]
        for time, earning in zip(self.earnings.times, self.earnings.values[1:], strict=True):
            if (
                time_on(first) < time <= time_on(*self._when_created(self.day))
                and earning.starting != starting
            ):
                more, starting = earning.starting - starting, earning.starting
                lines.append(
                    _line(day_of(time), "creation", more, f"{reason}, changed to {starting}", self._approver)
                )
        return tuple(sorted([*lines, *self._awards], key=_date_of)) if lines[1:] else (*lines, *self._awards)

    def _when_created(self, today: date) -> tuple[date, float]:
        """The day and time whose rules give the starting points. For a draft, they are the latest."""
        return (self.approval.day, self.approval.voucher.time) if self.approval else (today, inf)

    @property
    def next_award(self) -> date | None:
        """The day of the next time award. None for a draft, and for a paused or retired character."""
        return self._time[1] if self.status == "active" else None

    def upcoming(self, most: int) -> list[date]:
        """Return the days of the next time awards."""
        paid = len(self._time[0])
        return list(islice(self._schedule(), paid, paid + most)) if self.next_award else []

    def last_active(self, before: date) -> date | None:
        """Return the last earlier day on which the character was in a plot, or its owner edited its page."""
        count = bisect_left(self._active_days, before)
        return self._active_days[count - 1] if count else None

    @property
    def is_active_today(self) -> bool:
        return self.day in self._active_days

    def is_idle(self, day: date, within_days: int | None) -> bool:
        """Whether there was no activity in so many days before this one. The first day needs none."""
        if not within_days or self._edit_days is None or day == self._start:
            return False
        last = self.last_active(day)
        return last is None or day > days_after(last, within_days)

    @cached_property
    def _active_days(self) -> list[date]:
        return sorted({*(self._edit_days or ()), *(credit.day for credit in self._all_credits)})

    def _time_line(self, number: int, due: date, earning: Earning) -> LedgerLine:
        points, reason = earning.per_award, f"Time award {number}"
        if (days := earning.active_within_days) and self.is_idle(due, days):
            points = 0
            reason += f", missed: no plot and no edit by its owner in the {number_of(days, 'day')} before"
        return _line(due, "time", points, reason, self._approver)

    @cached_property
    def _openings(self) -> list[LedgerLine]:
        return list(self._of_type("opening", "Opening balance"))

    @cached_property
    def _awards(self) -> list[LedgerLine]:
        if not self.earnings:
            return []
        on = self.earnings.on
        lines = [self._time_line(number, due, on(due)) for number, due in enumerate(self._time[0], 1)]
        lines += (_plot_line(credit, self.earnings) for credit in self._all_credits if credit.day <= self.day)
        return sorted([*lines, *self._of_type("grant", "Grant")], key=_date_of)

    @cached_property
    def _running_totals(self) -> list[int]:
        return list(accumulate((line.points for line in self._awards), initial=0))

    def _awarded_by(self, day: date) -> int:
        return self._running_totals[bisect_right(self._awards, day, key=_date_of)]

    @property
    def _start(self) -> date | None:
        if not self.approval or not self.earnings:
            return None
        if self.earnings.on(self.approval.day).start == "page-creation" and self.page.has_history:
            return min(self.page.revisions[0].day, self.approval.day)
        return self.approval.day

    def _clock(self) -> tuple[list[Stop], Status]:
        """Return the first and last day of each pause or retirement, and the status after them all."""
        stops: list[Stop] = []
        status: Status = "active"
        for day, entry, _, _ in self._entries:
            if entry.type in ("paused", "retired"):
                if status == "active":
                    stops.append((day, None))
                status = "paused" if entry.type == "paused" else "retired"
            elif entry.type == "resumed" and status != "active":
                stops[-1], status = (stops[-1][0], day), "active"
        return stops, status if self.approval or status == "retired" else "draft"

    def _schedule(self) -> Iterator[date]:
        start = self._start
        return award_days(self.earnings, start, self._stops) if start and self.earnings else iter(())

    @cached_property
    def _time(self) -> tuple[list[date], date | None]:
        """The days of the time awards so far, and the day of the next."""
        paid: list[date] = []
        for due in self._schedule():
            if due > self.day:
                return paid, due
            paid.append(due)
        return paid, None

    def _of_type(self, source: LineSource, label: str) -> Iterator[LedgerLine]:
        for day, entry, voucher, _ in self._entries:
            if entry.type == source and entry.bp is not None:
                name = "Dock" if source == "grant" and entry.bp < 0 else label
                yield _line(day, source, entry.bp, f"{name}: {entry.note}" if entry.note else name, voucher)


def _line(
    day: date, source: LineSource, points: int, reason: str, by: Revision | None, page: str | None = None
) -> LedgerLine:
    return LedgerLine(day, source, points, reason, by and by.user, page, (by and by.id) or None)


def _plot_line(credit: Credit, earnings: Dated[Earning]) -> LedgerLine:
    points, reason = credit.worth(credit.usual(earnings)), f"Plot: {credit.plot}"
    if credit.stated not in (None, points):
        reason += f" (it states {credit.stated}, and a narrator may give {points})"
    return _line(credit.day, "plot", points, reason, credit.voucher, credit.page)


def _date_of(line: LedgerLine) -> date:
    return line.date
