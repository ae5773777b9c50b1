"""Dates, as people write them. Nothing is guessed."""

import re
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Literal

from wikibot.wikitext.markup import Unreadable
from wikibot.words import LETTER, fold

DateOrder = Literal["day-first", "month-first"]

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)

_TIME = re.compile(r"(?:T|\b(?:at )?)\d{1,2}:\d\d(?::\d\d)?(?:Z|\+00:?00| ?(?i:[ap]m))?|\b(?:UTC|GMT)$")
_ZONE = re.compile(r"\((?:[A-Z]{3,5}|ChST|[-+]\d\d(?:\d\d)?)\)$")
_SIGNED_TIME = re.compile(r"(?<![\d.])\d\d[:.h]\d\d(?:min)?(?![\d.])|\(\D\)")
_ISO = re.compile(r"(\d{4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,2})日?")
_NUMERIC = re.compile(r"(\d{1,2}) ?[-/.] ?(\d{1,2}) ?[-/.] ?(\d{4})")
_SMALL_WORDS = ("of", "the", "st", "nd", "rd", "th", "de")
_YEARS = range(1900, 2200)


def order_in(language: str) -> DateOrder | None:
    """How a language reads 03/04/2024. In English and Filipino, it may be either."""
    return None if language.partition("-")[0] in ("en", "tl", "fil") else "day-first"


def months_in(language: str) -> dict[str, int]:
    """The number of each month by its folded names, for a source that gives only its language."""
    if (code := language.partition("-")[0]) == "en":
        return {}
    from babel import Locale, localedata

    forms = Locale(code).months.values() if localedata.exists(code) else ()
    names = (pair for form in forms for width in ("wide", "abbreviated") for pair in form[width].items())
    return {fold(name).rstrip("."): number for number, name in names}


def is_signature(text: str) -> bool:
    """Whether a date has a time of day and a time zone, as five tildes give."""
    return bool(_ZONE.search(text.strip()) and _SIGNED_TIME.search(text))


def read_date(text: str, order: DateOrder | None = None, months: Mapping[str, int] = {}) -> date:
    """Read a date in figures or words. `order` settles 03/04/2024, which is otherwise Unreadable.

    `months` gives the number of each month by its folded names, besides the English ones.
    """

    def in_english(word: re.Match[str]) -> str:
        # A name may be cut short, and Finnish adds an ending to it.
        name = fold(word[0])
        alike = {n for own, n in months.items() if name[2:] and (own.startswith(name) or own == name[:-2])}
        if month := months.get(name) or (len(alike) == 1 and alike.pop()):
            return MONTHS[month - 1]
        # The words of a signature that are no month only join its parts, as "à" does in French.
        return "" if is_signed and not _ISO.search(text) and name not in MONTHS else word[0]

    if is_signed := bool(months) and is_signature(text):
        text = _SIGNED_TIME.sub(" ", _ZONE.sub("", text))
    text = re.sub(f"{LETTER}+", in_english, _ZONE.sub("", text)) if months else _ZONE.sub("", text)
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
