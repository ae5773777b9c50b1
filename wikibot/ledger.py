"""What a character has earned: a pure function of the rules, staff's records and the date."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import accumulate, count, islice
from typing import Literal, NamedTuple

from wikibot.history.entries import CountedEntry
from wikibot.model.page import Page, Revision
from wikibot.systems.ruleset import Earning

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


class Credit(NamedTuple):
    """A character's part in a plot, which earns the award for one plot."""

    day: date
    plot: str
    page: str
    voucher: Revision


class Ledger:
    """A character's points and status on one day. `earning` is None in a game in which nothing is earned."""

    def __init__(
        self,
        page: Page,
        earning: Earning | None,
        entries: Sequence[CountedEntry],
        credits: Sequence[Credit],
        day: date,
        currency: str = "points",
    ) -> None:
        self.page, self.earning, self.day, self._currency = page, earning, day, currency
        self._all_entries, self._all_credits = entries, credits
        self._entries = [counted for counted in entries if counted.day <= day]
        self.approval = next((counted for counted in self._entries if counted.entry.type == "approved"), None)
        self._approver = self.approval.voucher if self.approval else None
        self._stops, self.status = self._clock()

    @cached_property
    def earned(self) -> int:
        return sum(line.points for line in self.lines)

    def earned_on(self, day: date) -> int:
        """Return what the same entries and plots add up to on another day."""
        if not self.earning or day > self.day or (self.approval and day < self.approval.day):
            return Ledger(self.page, self.earning, self._all_entries, self._all_credits, day).earned
        if opened := bisect_right(self._openings, day, key=_date_of):
            opening = self._openings[opened - 1]
            return opening.points + self._awarded_by(day) - self._awarded_by(opening.date)
        return self.earning.starting + self._awarded_by(day)

    @cached_property
    def lines(self) -> tuple[LedgerLine, ...]:
        if not self.earning:
            return ()
        if self._openings:
            opening = self._openings[-1]
            return opening, *(line for line in self._awards if line.date > opening.date)
        created = self._start or (self.page.revisions[0].day if self.page.has_history else self.day)
        first = min(created, self.day, *(line.date for line in self._awards[:1]))
        reason = f"Starting {self._currency}"
        return _line(first, "creation", self.earning.starting, reason, self._approver), *self._awards

    @property
    def next_award(self) -> date | None:
        """The day of the next time award. None for a draft, and for a paused or retired character."""
        return self._time[1] if self.status == "active" else None

    def upcoming(self, most: int) -> list[date]:
        return list(islice(self._schedule(len(self._time[0]) + 1), most)) if self.next_award else []

    @cached_property
    def _openings(self) -> list[LedgerLine]:
        return list(self._of_type("opening", "Opening balance"))

    @cached_property
    def _awards(self) -> list[LedgerLine]:
        if not self.earning:
            return []
        lines = [
            _line(due, "time", self.earning.per_award, f"Time award {number}", self._approver)
            for number, due in enumerate(self._time[0], 1)
        ]
        for day, plot, page, voucher in self._all_credits:
            if day <= self.day:
                lines.append(_line(day, "plot", self.earning.per_plot, f"Plot: {plot}", voucher, page))
        return sorted([*lines, *self._of_type("grant", "Grant")], key=_date_of)

    @cached_property
    def _running_totals(self) -> list[int]:
        return list(accumulate((line.points for line in self._awards), initial=0))

    def _awarded_by(self, day: date) -> int:
        return self._running_totals[bisect_right(self._awards, day, key=_date_of)]

    @property
    def _start(self) -> date | None:
        if not self.approval:
            return None
        if self.earning and self.earning.start == "page-creation" and self.page.has_history:
            return min(self.page.revisions[0].day, self.approval.day)
        return self.approval.day

    def _clock(self) -> tuple[list[tuple[date, date | None]], Status]:
        """Return the first and last day of each pause or retirement, and the status after them all."""
        stops: list[tuple[date, date | None]] = []
        status: Status = "active"
        for day, entry, _ in self._entries:
            if entry.type in ("paused", "retired"):
                if status == "active":
                    stops.append((day, None))
                status = "paused" if entry.type == "paused" else "retired"
            elif entry.type == "resumed" and status != "active":
                stops[-1], status = (stops[-1][0], day), "active"
        return stops, status if self.approval or status == "retired" else "draft"

    def _schedule(self, first: int = 1) -> Iterator[date]:
        start = self._start
        if not start or not self.earning or not self.earning.per_award:
            return
        # The schedule ends when its dates pass the year 9999.
        with suppress(OverflowError, ValueError):
            for number in count(first):
                due = self.earning.award_date(start, number)
                for stopped, resumed in self._stops:
                    if due > stopped:
                        if resumed is None:
                            return
                        due += max(timedelta(), resumed - max(stopped, start))
                yield due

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
        for day, entry, voucher in self._entries:
            if entry.type == source and entry.bp is not None:
                name = "Dock" if source == "grant" and entry.bp < 0 else label
                yield _line(day, source, entry.bp, f"{name}: {entry.note}" if entry.note else name, voucher)


def _line(
    day: date, source: LineSource, points: int, reason: str, by: Revision | None, page: str | None = None
) -> LedgerLine:
    return LedgerLine(day, source, points, reason, by and by.user, page, (by and by.id) or None)


def _date_of(line: LedgerLine) -> date:
    return line.date
