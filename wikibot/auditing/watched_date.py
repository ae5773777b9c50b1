"""Finds out on which days a calculation would come out the same, by watching how it uses today's date."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

_DAY = timedelta(1)


@dataclass(slots=True)
class DateRange:
    """The days from `first` to `last`, both included."""

    first: date = date.min
    last: date = date.max

    def __contains__(self, day: date) -> bool:
        return self.first <= day <= self.last


class DateWatcher:
    """Gives out `today`, which acts as the date does, and narrows `same_on` each time that it is used.

    Asking whether an award of 1 May is due leaves the days on today's side of 1 May, since all of those give
    the same answer. Any use but a comparison, such as printing the date or adding to it, leaves today alone.
    So a rule that depends on the date need not declare that, and cannot forget to. To keep statements cached,
    write `today > day + period`, and not `today - day > period`.
    """

    def __init__(self, day: date) -> None:
        self.day, self.same_on = day, DateRange()
        self.today: date = _WatchedDate(day.year, day.month, day.day)
        object.__setattr__(self.today, "watcher", self)

    def restart(self) -> None:
        self.same_on = DateRange()

    def pin(self) -> date:
        """Note that the result may hold for today alone, and return the plain date."""
        self.same_on = DateRange(self.day, self.day)
        return self.day

    def split_at(self, other: date, before: bool, after: bool) -> None:
        """Keep the days on today's side of a boundary just before another day, just after it, or both."""
        same_on = self.same_on
        if self.day < other:
            same_on.last = min(same_on.last, other - _DAY if before else other)
        elif self.day > other:
            same_on.first = max(same_on.first, other + _DAY if after else other)
        else:
            same_on.first, same_on.last = other if before else same_on.first, other if after else same_on.last


def _watcher(today: date) -> DateWatcher:
    watcher: DateWatcher = object.__getattribute__(today, "watcher")
    return watcher


def _comparison(compare: Callable[[Any, Any], Any], *, before: bool = False, after: bool = False) -> Any:
    def method(today: date, other: object) -> Any:
        watcher = _watcher(today)
        if other is today:
            other = watcher.day
        elif isinstance(other, date):
            watcher.split_at(other, before, after)
        return compare(watcher.day, other)

    return method


def _pinning(name: str) -> Any:
    return lambda today, *arguments: getattr(today, name)(*arguments)


class _WatchedDate(date):
    """Python asks a subclass first, so these methods also run when it is on the right of an operator."""

    __lt__, __ge__ = _comparison(operator.lt, before=True), _comparison(operator.ge, before=True)
    __gt__, __le__ = _comparison(operator.gt, after=True), _comparison(operator.le, after=True)
    __eq__, __ne__ = (_comparison(each, before=True, after=True) for each in (operator.eq, operator.ne))
    __add__, __radd__, __sub__, __rsub__ = map(_pinning, ("__add__", "__radd__", "__sub__", "__rsub__"))
    __str__, __repr__, __format__, __hash__ = map(_pinning, ("__str__", "__repr__", "__format__", "__hash__"))

    def __getattribute__(self, name: str) -> Any:
        return _WatchedDate if name == "__class__" else getattr(_watcher(self).pin(), name)
