"""Saves work on the pieces of a page that one revision repeats from another, such as an entry or a field."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
_clearers: list[Callable[[], None]] = []


def once_for_repeats(most: int) -> Callable[[Function], Function]:
    """Keep the latest `most` results of a pure function, until `forget_repeats` is called."""

    def decorate(function: Function) -> Function:
        cached = lru_cache(maxsize=most)(function)
        _clearers.append(cached.cache_clear)
        return cast(Function, cached)

    return decorate


def forget_repeats() -> None:
    """Free the results, which are of little use once their pages have been read."""
    for clear in _clearers:
        clear()
