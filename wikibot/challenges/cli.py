"""`wikibot odds` and `wikibot challenge`: a subcommand for each game, which finds the rules and sheets."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from inspect import cleandoc
from math import floor
from pathlib import Path
from random import Random, SystemRandom
from typing import Any, NamedTuple

import click

from wikibot.auditing.batch import audit
from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Statement
from wikibot.challenges import terminal as outcomes
from wikibot.challenges.dice.base import Contestant, Option, Referee, Request, Usage
from wikibot.challenges.dice.referees import DICE_RULES, REFEREES
from wikibot.cli.options import format_option, shared_options
from wikibot.config.options import Options
from wikibot.errors import WikibotError
from wikibot.games.game import Game
from wikibot.model.findings import all_read
from wikibot.sources.base import Selection, Source
from wikibot.sources.opening import open_source
from wikibot.terminal import emit_json
from wikibot.words import counted, listed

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


class Scene(NamedTuple):
    """The rules and the two sides of a roll, with notes about the sheets that were used."""

    game: Game
    actor: Contestant | None
    opponent: Contestant | None
    notes: list[str]


def find_scene(options: Options, game: str, actor: str | None, opponent: str | None) -> Scene:
    """Read the rules and sheets. A wiki's house rules apply, unless every sheet comes from a file."""
    wanted = [name for name in (actor, opponent) if name is not None]
    files = {name: open_source(replace(options, paths=(Path(name),))) for name in wanted if _is_file(name)}
    if not wanted and not options.paths and not options.local.wiki:
        today = options.as_of or datetime.now(UTC).date()
        return Scene(options.resolve(None)[1][game].on(today), None, None, [])
    is_local = files and not options.paths and files.keys() == set(wanted)
    main = files[wanted[0]] if is_local else open_source(options)
    finder = _Finder(AuditContext.of(main, options), game)

    def find(name: str | None) -> Contestant | None:
        if name is None:
            return None
        return (
            finder.find(files[name], Selection()) if name in files else finder.find(main, Selection((name,)))
        )

    first = finder.find(main, Selection()) if actor is None and options.paths else find(actor)
    return Scene(finder.context.games[game], first, find(opponent), finder.notes)


def _is_file(name: str) -> bool:
    return name.lower().endswith((".wiki", ".xml"))


class _Finder:
    def __init__(self, context: AuditContext, game: str) -> None:
        self.context, self.game = context, context.games[game]
        self.notes: list[str] = []

    def find(self, source: Source, selection: Selection) -> Contestant:
        report = audit(source, self.context, selection)
        if len(report.sheets) != 1:
            hint = " Choose one with --sheet TITLE." if report.sheets else ""
            raise WikibotError(f"The path holds {counted(len(report.sheets), 'character sheet')}.{hint}")
        statement = report.sheets[0]
        self._refuse_unread(statement)
        if statement.game != self.game.id:
            other = self.context.games[statement.game or ""].title
            raise WikibotError(f"{statement.title} has a sheet for {other}, not for {self.game.title}.")
        uses = self.context.reader.read(source.texts([statement.title])[statement.title].text or "").sheets
        sheets = [self.context.assemblers[use.role].assemble(use) for use in uses]
        if len(sheets) != 1 or not sheets[0].is_whole or sheets[0].game is not self.game:
            raise WikibotError(f"{statement.title} changed while it was being read. Try again.")
        if statement.verdict == "error":
            self.notes.append(f"The sheet of {statement.name} breaks a rule, and is used as written.")
        if statement.fortune is not None and statement.revision:
            self.notes += [notice for notice in report.notices if notice not in self.notes]
        fortune = None if statement.fortune is None else floor(statement.fortune)
        return Contestant(statement.name, sheets[0].build, fortune)

    def _refuse_unread(self, statement: Statement) -> None:
        for finding in statement.findings:
            if not all_read([finding]):
                line = f", line {finding.line}," if finding.line else ""
                raise WikibotError(f"The sheet of {statement.title}{line} cannot be used. {finding.message}")
        if self.game.earning and statement.game == self.game.id and statement.fortune is None:
            raise WikibotError(f"The Fortune of {statement.title} is unknown. `wikibot audit` says why.")


class _Games(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0].lower()
        if name not in self.commands and not ctx.resilient_parsing:
            raise WikibotError(f"There is no game {args[0]}. Choose {listed(self.commands, 'or')}.")
        return super().resolve_command(ctx, [name, *args[1:]])


@click.group(cls=_Games, options_metavar="", subcommand_metavar="GAME [OPTIONS]")
def odds() -> None:
    """Show the exact chance of each outcome."""


@click.group(cls=_Games, options_metavar="", subcommand_metavar="GAME [OPTIONS]")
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
    """Takes a game's own options out of the arguments, and returns those that were typed."""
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
        answer(
            kind(DICE_RULES[name].of(scene.game)),
            Request(given, scene.actor, scene.opponent),
            scene.notes,
            **arguments,
        )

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
    group.command(name, help=text, short_help=kind.title)(command)
    group.help = f"{group.help}\n{examples[0]}"


def _add_games() -> None:
    for group in (odds, challenge):
        group.help = f"{cleandoc(group.help or '')}\n\n\b\nExamples:"
    for name, kind in REFEREES.items():
        _add(odds, name, kind, kind.odds_usage, _tell_odds)
        _add(challenge, name, kind, kind.challenge_usage, _roll, *_ROLLING)


_add_games()
