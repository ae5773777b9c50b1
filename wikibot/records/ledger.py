"""What a character has earned: a pure function of the rules, staff's records and the date."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice
from math import inf
from typing import Literal, NamedTuple

from wikibot.games.earning import Earning, Occasion
from wikibot.games.ruleset import Dated, time_on
from wikibot.model.decisions import Decision
from wikibot.model.findings import Finding
from wikibot.model.page import Page, Revision, day_of
from wikibot.records.entries import CountedEntry, of_type
from wikibot.records.schedule import Stop, award_days
from wikibot.wikitext.dates import days_after
from wikibot.wikitext.numbers import Points, exact
from wikibot.words import counted as number_of

Status = Literal["draft", "active", "paused", "retired"]
LineSource = Literal["creation", "time", "plot", "grant", "opening"]


@dataclass(frozen=True, slots=True)
class LedgerLine:
    """One amount of points that a character gained or lost, with its reason."""

    date: date
    source: LineSource
    points: Points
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
    stated: Points | None = None
    """The amount that the plot gives in place of the usual one."""
    limit: Points | None = None
    """The most that it may give, if a narrator stated the amount. The usual amount is always allowed."""
    item: str = ""
    """The key of the decision that pays it, if it does not pay by itself."""
    doubt: Finding | None = None
    """What staff are asked for as long as it pays nothing."""
    repeats: str | None = None
    """The page of the plot that it is taken for, if it is a second telling."""

    def worth(self, usual: Points) -> Points:
        if self.stated is None:
            return usual
        return self.stated if self.limit is None else min(self.stated, max(self.limit, usual))


class _Due(NamedTuple):
    """Something that changes a total, before the rules have given it its amount."""

    line: LedgerLine
    earning: Earning
    credit: Credit | None = None
    is_missed: bool = False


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

    @property
    def earned(self) -> Points:
        return self._history[-1][1] if self.earnings else 0

    def earned_on(self, day: date) -> Points:
        """Return what the same entries and plots add up to on another day."""
        if not self.earnings or day > self.day or (self.approval and day < self.approval.day):
            entries, credits = self._all_entries, self._all_credits
            return Ledger(self.page, self.earnings, entries, credits, day, edit_days=self._edit_days).earned
        return self._history[max(0, bisect_right(self._history, day, key=lambda each: each[0].date) - 1)][1]

    @cached_property
    def lines(self) -> tuple[LedgerLine, ...]:
        """The lines that add up to the total: those from the last opening balance on."""
        lines = [line for line, _ in self._history]
        return tuple(lines[max((n for n, line in enumerate(lines) if line.source == "opening"), default=0) :])

    def worth(self, credit: Credit) -> Points:
        """What a plot gives, before the limits on a month's plots and on the total."""
        if not self.earnings:
            return 0
        usual = self.earnings.on(credit.day, credit.voucher.time).per_plot
        before = self.earned_on(min(days_after(credit.day, -1), self.day)) if isinstance(usual, str) else 0
        return credit.worth(Occasion(credit.day, before, self._start).worth(usual))

    @cached_property
    def _history(self) -> list[tuple[LedgerLine, Points]]:
        """Every line in order, with the total after it. An opening balance starts the total afresh."""
        history: list[tuple[LedgerLine, Points]] = []
        from_plots: dict[tuple[int, int], Points] = {}
        total: Points = 0
        is_opened = False
        for due in sorted(self._due(), key=lambda due: (due.line.date, due.line.source == "opening")):
            if due.line.source == "opening":
                line, total, is_opened = due.line, 0, True
            elif due.line.source != "creation":
                line = self._awarded(due, total, from_plots)
            elif not is_opened:
                line = due.line
            else:
                continue
            history.append((line, total := exact(total + line.points)))
        return history

    def _awarded(self, due: _Due, total: Points, from_plots: dict[tuple[int, int], Points]) -> LedgerLine:
        """Give an award its amount. `from_plots` keeps what plots have paid in each month."""
        line, earning, credit, is_missed = due
        occasion, points, reason = Occasion(line.date, total, self._start), line.points, line.reason
        month, limits = (line.date.year, line.date.month), []
        if line.source == "time" and not is_missed:
            points = occasion.worth(earning.per_award)
        elif credit:
            points = credit.worth(occasion.worth(earning.per_plot))
            if credit.stated not in (None, points):
                reason += f" (it states {credit.stated}, and a narrator may give {points})"
            if earning.max_per_month is not None:
                most = occasion.worth(earning.max_per_month)
                limits.append((most - from_plots.get(month, 0), f"plots pay at most {most} in a month"))
        if earning.cap is not None:
            most = occasion.worth(earning.cap)
            limits.append((most - total, f"a character earns at most {most} in all"))
        if limits and points > (paid := exact(max(0, (tightest := min(limits))[0]))):
            points, reason = paid, f"{reason} ({exact(points - paid)} of {points} withheld: {tightest[1]})"
        if credit:
            from_plots[month] = from_plots.get(month, 0) + points
        return LedgerLine(line.date, line.source, points, reason, line.vouched_by, line.page, line.revision)

    def _due(self) -> list[_Due]:
        if not (earnings := self.earnings):
            return []
        awards = [
            self._time_award(number, day, earnings.on(day)) for number, day in enumerate(self._time[0], 1)
        ]
        for credit in (credit for credit in self._all_credits if credit.day <= self.day):
            line = _line(credit.day, "plot", 0, f"Plot: {credit.plot}", credit.voucher, credit.page)
            # On a day when the rules change, a record goes by when it was saved.
            awards.append(_Due(line, earnings.on(credit.day, credit.voucher.time), credit))
        for day, entry, voucher, _ in self._entries:
            if entry.bp is not None:
                source: LineSource = "opening" if entry.type == "opening" else "grant"
                name = "Opening balance" if source == "opening" else "Dock" if entry.bp < 0 else "Grant"
                line = _line(day, source, entry.bp, f"{name}: {entry.note}" if entry.note else name, voucher)
                awards.append(_Due(line, earnings.on(day, voucher.time)))
        created = self._start or (self.page.revisions[0].day if self.page.has_history else self.day)
        first = min(created, self.day, *(due.line.date for due in awards if due.line.source != "opening"))
        return [*(_Due(line, earnings.values[0]) for line in self._starting(earnings, first)), *awards]

    def _starting(self, earnings: Dated[Earning], first: date) -> Iterator[LedgerLine]:
        """Yield the starting points, and each change to them until the first approval."""
        created, reason = self._when_created(self.day), f"Starting {self._currency}"
        worth = Occasion(created[0]).worth
        starting = worth(earnings.on(first).starting)
        yield _line(first, "creation", starting, reason, self._approver)
        for time, earning in zip(earnings.times, earnings.values[1:], strict=True):
            if time_on(first) < time <= time_on(*created) and (new := worth(earning.starting)) != starting:
                more, starting = exact(new - starting), new
                yield _line(day_of(time), "creation", more, f"{reason}, changed to {new}", self._approver)

    def _when_created(self, today: date) -> tuple[date, float]:
        """The day and time whose rules give the starting points. For a draft, they are the latest."""
        return (self.approval.day, self.approval.voucher.time) if self.approval else (today, inf)

    @property
    def next_award(self) -> date | None:
        """The day of the next time award. None for a draft, and for a paused or retired character."""
        return self._time[1] if self.status == "active" else None

    def upcoming(self, most: int) -> list[tuple[date, Points]]:
        """Return the next time awards, as they will be if the character earns nothing else."""
        paid, awards, total = len(self._time[0]), [], self.earned
        for day in islice(self._schedule(), paid, paid + most) if self.next_award else ():
            assert self.earnings
            points = self._awarded(
                _Due(LedgerLine(day, "time", 0, ""), self.earnings.on(day)), total, {}
            ).points
            awards.append((day, points))
            total += points
        return awards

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

    def _time_award(self, number: int, day: date, earning: Earning) -> _Due:
        reason, days = f"Time award {number}", earning.active_within_days
        if is_missed := self.is_idle(day, days):
            reason += (
                f", missed: no plot and no edit by its owner in the {number_of(days or 0, 'day')} before"
            )
        return _Due(_line(day, "time", 0, reason, self._approver), earning, is_missed=is_missed)

    @cached_property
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


def _line(
    day: date, source: LineSource, points: Points, reason: str, by: Revision | None, page: str | None = None
) -> LedgerLine:
    return LedgerLine(day, source, points, reason, by and by.user, page, (by and by.id) or None)
