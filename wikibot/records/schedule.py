"""The days on which a character's time awards fall, through pauses and changes of the rules."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import count

from wikibot.games.earning import Earning
from wikibot.games.ruleset import Dated

Stop = tuple[date, date | None]
"""The first day of a pause or a retirement, and the day of the return if there was one."""


def award_days(earnings: Dated[Earning], start: date, stops: Sequence[Stop]) -> Iterator[date]:
    """Yield the day of each time award, counted from `start`.

    When the gaps change, the new ones are counted from the last award, and growing gaps carry on from its
    place in the series. An award that would then fall before the change is skipped, so there is no back pay.
    """
    # An award is known by its day and its place in the series. The start has place 0.
    origin = last = start, 0
    gaps = None
    # The schedule ends when its dates pass the year 9999.
    with suppress(OverflowError, ValueError):
        for first_day, end, earning in earnings.periods():
            if not earning.per_award:
                continue
            if gaps != (timing := (earning.gaps, earning.gap_days or -earning.gap_months, earning.award_day)):
                origin, gaps = last, timing
            elif last[1] and earning.first_award_days != earnings.on(last[0]).first_award_days:
                origin = last
            for place in count(last[1] + 1):
                usual = earning.award_date(origin[0], place, origin[1])
                due = _after_stops(usual, origin[0], [s for s in stops if not (earning.award_day and s[1])])
                is_missed = earning.award_day and any(a < usual < (b or date.max) for a, b in stops)
                if due is None or (end and due >= end):
                    break
                if due >= first_day and not is_missed:
                    last = due, place
                    yield due


def _after_stops(due: date, origin: date, stops: Sequence[Stop]) -> date | None:
    """Put a day off by the time that the clock stood still since `origin`. None if it is still standing."""
    for stopped, resumed in stops:
        if due > stopped:
            if resumed is None:
                return None
            due += max(timedelta(), resumed - max(stopped, origin))
    return due
