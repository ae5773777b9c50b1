"""Progress bars for long work. They show only on a terminal, and only for the command line."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
enabled = ContextVar("progress", default=False)


def track(things: Sequence[T], description: str, *, worth_showing: int = 200) -> Iterable[T]:
    if not enabled.get() or len(things) < worth_showing or not sys.stderr.isatty():
        return things
    return _with_bar(things, description)


def _with_bar(things: Sequence[T], description: str) -> Iterator[T]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(
        stderr=True, soft_wrap=True, color_system=None if os.environ.get("NO_COLOR") else "auto"
    )
    # On a terminal, results are printed above the bar. When they are piped, they must stay in the pipe.
    bar = Progress(console=console, transient=True, redirect_stdout=os.isatty(1))
    # Work within this work gets no bar of its own.
    enabled.set(False)
    try:
        with bar:
            yield from bar.track(things, description=description)
    finally:
        enabled.set(True)
