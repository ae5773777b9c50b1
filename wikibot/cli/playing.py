"""`wikibot odds` and `wikibot challenge`: a subcommand for each system, from the options it declares."""

from collections.abc import Callable
from inspect import cleandoc
from random import Random, SystemRandom
from typing import Any

import click

from wikibot.cli import outcomes
from wikibot.cli.contestants import find_scene
from wikibot.cli.options import format_option, shared_options
from wikibot.config.options import Options
from wikibot.dice.base import Option, Referee, Request, Usage
from wikibot.dice.referees import REFEREES
from wikibot.errors import WikibotError
from wikibot.systems.builtin import BUILT_IN
from wikibot.terminal import emit_json
from wikibot.words import listed

_Answer = Callable[..., None]
_SHEET = click.option(
    "--sheet",
    "--page",
    "sheet",
    metavar="TITLE|FILE",
    help="The character who acts: a page, or a .wiki file.",
)
_AGAINST_SHEET = click.option("--against-sheet", metavar="TITLE|FILE", help="The character who opposes.")
_ROLLING = (
    click.option("--reveal", is_flag=True, help="Also show the values and the rolls."),
    click.option("--seed", type=int, metavar="N", help="Roll the same way each time. Default: at random."),
)
_FORMS: dict[str, dict[str, Any]] = {
    "value": {},
    "flag": {"is_flag": True},
    "optional value": {"is_flag": False, "flag_value": ""},
    "repeated": {"multiple": True},
}


class _Systems(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0].lower()
        if name not in self.commands and not ctx.resilient_parsing:
            raise WikibotError(f"There is no system {args[0]}. Choose {listed(self.commands, 'or')}.")
        return super().resolve_command(ctx, [name, *args[1:]])


@click.group(cls=_Systems, options_metavar="", subcommand_metavar="SYSTEM [OPTIONS]")
def odds() -> None:
    """Show the exact chance of each outcome."""


@click.group(cls=_Systems, options_metavar="", subcommand_metavar="SYSTEM [OPTIONS]")
def challenge() -> None:
    """Roll a challenge, and say how it went.

    Values and rolls are shown only with --reveal. Nothing is saved.
    """


def _tell_odds(referee: Referee[Any], request: Request, notes: list[str], output: str) -> None:
    answer = referee.odds(request)
    if output == "json":
        emit_json(outcomes.odds_data(answer, notes))
    else:
        outcomes.show_odds(answer, notes)


def _roll(
    referee: Referee[Any], request: Request, notes: list[str], output: str, reveal: bool, seed: int | None
) -> None:
    resolution = referee.challenge(request, SystemRandom() if seed is None else Random(seed))
    if output == "json":
        emit_json(outcomes.resolution_data(resolution, notes, reveal))
    else:
        outcomes.show_resolution(resolution, notes, reveal)


def _given(declared: tuple[Option, ...], arguments: dict[str, Any]) -> dict[str, Any]:
    """Takes a system's own options out of the arguments, and returns those that were typed."""
    given = {}
    for option in declared:
        value = arguments.pop(option.name.replace("-", "_"))
        if option.form == "value" and value is not None and not value.strip():
            raise WikibotError(f"--{option.name} is blank.")
        if value not in (None, False, ()):
            given[option.name] = value
    return given


def _add(
    group: click.Group, name: str, kind: type[Referee[Any]], usage: Usage, answer: _Answer, *more: Any
) -> None:
    def run(options: Options, sheet: str | None, against_sheet: str | None = None, **arguments: Any) -> None:
        given = _given(usage.options, arguments)
        scene = find_scene(options, name, sheet, against_sheet)
        answer(kind(scene.rules), Request(given, scene.actor, scene.opponent), scene.notes, **arguments)

    decorators = [
        *(
            click.option(
                f"--{option.name}", metavar=option.metavar or None, help=option.help, **_FORMS[option.form]
            )
            for option in usage.options
        ),
        _SHEET,
        *([_AGAINST_SHEET] if kind.has_opponents else []),
        *more,
        format_option("text", "json"),
        shared_options(without=("pages", "categories", "throttle", "max_edits")),
    ]
    command: Any = run
    for decorate in reversed(decorators):
        command = decorate(command)
    examples = [f"  wikibot {group.name} {name} {example}" for example in usage.examples]
    where = "A TITLE is looked up in PATH (an export, or .wiki files), or else on the wiki."
    text = "\n".join([cleandoc(usage.help), "", where, "", "\b", "Examples:", *examples])
    group.command(name, help=text, short_help=BUILT_IN[name].title)(command)
    group.help = f"{group.help}\n{examples[0]}"


def _add_systems() -> None:
    for group in (odds, challenge):
        group.help = f"{cleandoc(group.help or '')}\n\n\b\nExamples:"
    for name, kind in REFEREES.items():
        _add(odds, name, kind, kind.odds_usage, _tell_odds)
        _add(challenge, name, kind, kind.challenge_usage, _roll, *_ROLLING)


_add_systems()
