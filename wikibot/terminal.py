"""Printing, in UTF-8. Text from a wiki is never read as rich's markup, and has no control characters."""

import json
import os
import sys
from decimal import Decimal
from functools import cache
from io import TextIOWrapper
from typing import TYPE_CHECKING

from wikibot.errors import WikibotError
from wikibot.wikitext.quoting import printable
from wikibot.words import number

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.table import Table
    from rich.text import Text

Part = str | tuple[str, str]
"""Text, plain or with its style."""

STYLES = {"error": "bold red", "review": "yellow", "warning": "cyan", "ok": "green"}
_UNFOLDED = 10_000


def is_terminal() -> bool:
    return _console().is_terminal


def screen_size() -> tuple[int, int]:
    """Columns and lines."""
    return _console().size if is_terminal() else (80, 24)


def styled(*parts: Part) -> "Text":
    """Text from pieces, each plain or with its style."""
    from rich.text import Text

    return Text.assemble(*(printable(p) if isinstance(p, str) else (printable(p[0]), p[1]) for p in parts))


def say(*parts: Part) -> None:
    """Print a line as it is, so that it can be copied."""
    if _console().color_system:
        _write(_rendered(styled(*parts), soft_wrap=True))
    else:
        _write("".join(printable(part if isinstance(part, str) else part[0]) for part in parts) + "\n")


def paragraph(*parts: Part, indent: int = 0) -> None:
    """Print prose, which a terminal gets folded between words."""
    from rich.padding import Padding

    if is_terminal():
        show(Padding.indent(styled(*parts), indent))
    else:
        say(" " * indent, *parts)


def clipped(text: str, width: int) -> str:
    """Text that fills at most this many columns of a terminal. A log gets all of it."""
    from rich.cells import cell_len, set_cell_size

    text, dots = printable(" ".join(text.split())), "…"
    if not is_terminal() or cell_len(text) <= width:
        return text
    return set_cell_size(text, max(width - len(dots), 0)).rstrip() + dots


def table(*headings: str, right: tuple[str, ...] = ()) -> "Table":
    from rich.table import Table

    grid = Table(box=None, pad_edge=False, header_style="bold")
    for heading in headings:
        grid.add_column(styled(heading), justify="right" if heading in right else "left", overflow="fold")
    return grid


def add_row(grid: "Table", *cells: object) -> None:
    """A cell is a value, or a (text, style) pair. None is shown as a dash."""
    grid.add_row(*(styled(cell if isinstance(cell, tuple) else cell_text(cell)) for cell in cells))


def cell_text(value: object) -> str:
    return "–" if value is None else number(value) if isinstance(value, int | Decimal) else str(value)


def show(grid: "RenderableType") -> None:
    _write("".join(f"{line.rstrip(' ')}\n" for line in _rendered(grid).split("\n")[:-1]))


def emit(text: str) -> None:
    """Output for a program or a file, with its line ends as they are."""
    # A file's name may hold bytes that are not text.
    _write(text.encode(errors="replace"))


def emit_json(data: object) -> None:
    emit(json.dumps(data, default=float) + "\n")


@cache
def _console() -> "Console":
    from rich.console import Console

    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    colours = None if os.environ.get("NO_COLOR") else "auto"
    console = Console(markup=False, emoji=False, highlight=False, color_system=colours)  # type: ignore[arg-type]
    if not console.is_terminal:
        # A log or a pipe is searched line by line, so nothing is folded.
        console.size = (_UNFOLDED, _UNFOLDED)
    return console


def _rendered(thing: "RenderableType", *, soft_wrap: bool = False) -> str:
    with _console().capture() as capture:
        _console().print(thing, soft_wrap=soft_wrap)
    return capture.get()


def _write(output: str | bytes) -> None:
    if sys.stdout is None:
        return
    try:
        if isinstance(output, bytes):
            sys.stdout.buffer.write(output)
        else:
            sys.stdout.write(output)
        sys.stdout.flush()
    except OSError as error:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), sys.stdout.fileno())
        # A reader such as `head` has seen enough. The work goes on, and the exit status stays true.
        if not isinstance(error, BrokenPipeError):
            raise WikibotError(f"Cannot write the output: {error.strerror}.") from None
