"""Printing. Text from a wiki is never read as rich's markup, and never carries control characters."""

import json
from functools import cache
from typing import TYPE_CHECKING

import click

from wikibot.wikitext.quoting import printable
from wikibot.words import number

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

STYLES = {"error": "bold red", "review": "yellow", "warning": "cyan", "ok": "green"}


@cache
def _console() -> "Console":
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        # A log or a pipe is searched line by line, so nothing is folded.
        console.width = 10_000
    return console


def styled(*parts: str | tuple[str, str]) -> "Text":
    """Text from pieces, each plain or with its style."""
    from rich.text import Text

    return Text.assemble(*(printable(p) if isinstance(p, str) else (printable(p[0]), p[1]) for p in parts))


def say(*parts: str | tuple[str, str]) -> None:
    _console().print(styled(*parts), soft_wrap=True)


def table(*headings: str, right: tuple[str, ...] = ()) -> "Table":
    from rich.table import Table

    grid = Table(box=None, pad_edge=False, header_style="bold")
    for heading in headings:
        grid.add_column(heading, justify="right" if heading in right else "left", overflow="fold")
    return grid


def add_row(grid: "Table", *cells: object) -> None:
    """A cell is a value, or a (text, style) pair. None is shown as a dash."""
    grid.add_row(*(styled(cell if isinstance(cell, tuple) else _plain(cell)) for cell in cells))


def show(grid: "Table") -> None:
    _console().print(grid)


def emit(text: str) -> None:
    """Output for a program or a file: UTF-8, whatever the terminal's encoding is."""
    click.echo(text.encode(), nl=False)


def emit_json(data: object) -> None:
    emit(json.dumps(data) + "\n")


def _plain(value: object) -> str:
    return "–" if value is None else number(value) if isinstance(value, int) else str(value)
