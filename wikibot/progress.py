"""Progress bars for long work. They show only on a terminal, and only for the command line."""

import sys
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
enabled = ContextVar("progress", default=False)


def track(things: Sequence[T], description: str, *, worth_showing: int = 200) -> Iterable[T]:
    if not enabled.get() or len(things) < worth_showing or not sys.stderr.isatty():
        return things
    from rich import console, progress

    return progress.track(things, description, console=console.Console(stderr=True), transient=True)
