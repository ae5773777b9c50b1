"""The options that commands share."""

import logging
from collections.abc import Callable
from dataclasses import fields
from datetime import date
from functools import wraps
from pathlib import Path
from typing import Any

import click

from wikibot.config.options import Options
from wikibot.wikitext.dates import read_date
from wikibot.wikitext.markup import Unreadable

Command = Callable[..., Any]
_FILE = click.Path(path_type=Path)


def _date(context: click.Context, parameter: click.Parameter, text: str | None) -> date | None:
    try:
        return read_date(text) if text else None
    except Unreadable as reason:
        raise click.BadParameter(f"{text} {reason}. Write it like 2024-08-01.") from None


def _verbose(context: click.Context, parameter: click.Parameter, is_set: bool) -> None:
    logging.getLogger("wikibot").setLevel(logging.INFO if is_set else logging.WARNING)


_OPTIONS = {
    "paths": click.argument("paths", nargs=-1, type=_FILE, metavar="[PATH]..."),
    "wiki": click.option("--wiki", metavar="API_URL", help="The wiki's api.php. Also WIKIBOT_WIKI."),
    "config": click.option(
        "--config", type=_FILE, metavar="FILE", help="Settings. Default: wikibot.toml, if any."
    ),
    "rules": click.option(
        "--rules", type=_FILE, metavar="FILE", help="House rules: only the keys that differ."
    ),
    "staff": click.option("--staff", metavar="NAME", multiple=True, help="Also count this account as staff."),
    "pages": click.option("--page", "pages", metavar="TITLE", multiple=True, help="Only this sheet."),
    "categories": click.option(
        "--category", "categories", metavar="NAME", multiple=True, help="Only sheets in it."
    ),
    "as_of": click.option(
        "--as-of", metavar="DATE", callback=_date, help="The standing on this day, past or future."
    ),
    "throttle": click.option(
        "--throttle",
        type=click.FloatRange(0, 3600),
        metavar="SECONDS",
        help="Time between edits. Default: 1, or what the rate limit allows.",
    ),
    "max_edits": click.option(
        "--max-edits", type=click.IntRange(0), metavar="N", help="Save at most N edits."
    ),
}
_VERBOSE = click.option(
    "-v",
    "--verbose",
    is_flag=True,
    expose_value=False,
    callback=_verbose,
    help="Log retries and other details.",
)


def shared_options(*, without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    """Add the shared options to a command, which receives them as its first argument."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def collect(**given: Any) -> Any:
            shared = {field.name: given.pop(field.name) for field in fields(Options) if field.name in given}
            return command(Options(**shared), **given)

        decorated: Command = _VERBOSE(collect)
        for name in reversed(_OPTIONS):
            if name not in without:
                decorated = _OPTIONS[name](decorated)
        return decorated

    return decorate


def format_option(*formats: str) -> Callable[[Command], Command]:
    return click.option(
        "--format", "output", type=click.Choice(formats), default=formats[0], show_default=True
    )


def apply_option(command: Command) -> Command:
    """Add the options of a command that edits."""
    diff = click.option("--diff", is_flag=True, help="Show each edit's changes, line by line.")
    return click.option("--apply", is_flag=True, help="Save the edits. Without it, they are only listed.")(
        diff(command)
    )
