"""Dates, as people write them. Nothing is guessed."""

import re
from datetime import date, timedelta
from typing import Literal

from wikibot.wikitext.markup import Unreadable

DateOrder = Literal["day-first", "month-first"]

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)

_TIME = re.compile(
    r"(?:T|\b(?:at )?)\d{1,2}:\d\d(?::\d\d)?(?:Z|\+00:?00| ?(?i:[ap]m))?"
    r"|\b(?:UTC|GMT)$|\([A-Z]{2,3}T\)|\(UTC\)|\([-+]\d\d(?:\d\d)?\)"
)
_ISO = re.compile(r"(\d{4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,2})日?")
_NUMERIC = re.compile(r"(\d{1,2}) ?[-/.] ?(\d{1,2}) ?[-/.] ?(\d{4})")
_SMALL_WORDS = ("of", "the", "st", "nd", "rd", "th", "de")
_YEARS = range(1900, 2200)


def read_date(text: str, order: DateOrder | None = None) -> date:
    """Read a date in figures or English words. `order` settles 03/04/2024, which is otherwise Unreadable."""
    text = re.sub("[–−‐‑]", "-", _TIME.sub(" ", text)).strip(" ,.")
    if iso := _ISO.fullmatch(text):
        year, month, day = map(int, iso.groups())
    elif numeric := _NUMERIC.fullmatch(text):
        first, second, year = map(int, numeric.groups())
        day, month = _day_and_month(first, second, order)
    else:
        year, month, day = _in_words(text)
    if year not in _YEARS:
        raise Unreadable(f"is not between the years {_YEARS[0]} and {_YEARS[-1]}")
    try:
        return date(year, month, day)
    except ValueError:
        raise Unreadable("is not a day of the calendar") from None


def _day_and_month(first: int, second: int, order: DateOrder | None) -> tuple[int, int]:
    if first > 12 or first == second:
        return first, second
    if second > 12:
        return second, first
    if order is None:
        raise Unreadable("is ambiguous: either number could be the month")
    return (first, second) if order == "day-first" else (second, first)


def _in_words(text: str) -> tuple[int, int, int]:
    # dateutil's parser would fill in a missing year or day, so only its month names are used.
    from dateutil.parser import parserinfo

    names = parserinfo()
    years, months, days = [], [], []
    for word in re.findall(r"[^\s,./-]+", text):
        if re.fullmatch(r"\d{4}", word):
            years.append(int(word))
        elif day := re.fullmatch(r"(\d{1,2})(?:st|nd|rd|th|er)?", word.lower()):
            days.append(int(day[1]))
        elif month := names.month(word):
            months.append(month)
        elif names.weekday(word) is None and word.lower() not in _SMALL_WORDS:
            raise Unreadable("is not a date")
    if days and not years:
        raise Unreadable("has no four-digit year")
    if not len(years) == len(months) == len(days) == 1:
        raise Unreadable("is not a date")
    return years[0], months[0], days[0]


def days_after(day: date, days: int) -> date:
    """Return the day so many days later, or the last that a date can hold."""
    return day + min(timedelta(days), date.max - day)
