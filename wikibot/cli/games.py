"""`wikibot game`: tools for whoever writes a game file."""

import json
from pathlib import Path

import click

from wikibot.commands.game_examples import ExampleResult, check_examples
from wikibot.config.games import game_file, games_from
from wikibot.games.game import Game
from wikibot.games.model import Currency
from wikibot.games.schema import game_schema
from wikibot.games.wording.description import described
from wikibot.terminal import STYLES, emit_json, paragraph, say
from wikibot.words import counted, number

_GAME = click.argument("name", metavar="FILE")


@click.group()
def game() -> None:
    """Check a game file, or print it for the wiki.

    FILE is a .toml file, or a game that ships: ffad, d6, lotfp, d20, dots or ladder.

    \b
    Examples:
      wikibot game check our-game.toml
      wikibot game json our-game.toml
    """


@game.command()
@_GAME
@click.option("--show", is_flag=True, help="Also show the rules in words, and each example's arithmetic.")
def check(name: str, show: bool) -> None:
    """Find the mistakes in a game file, and audit its examples.

    The exit status is 1 if an example's results are not those that the file expects.

    \b
    Examples:
      wikibot game check our-game.toml
      wikibot game check dots --show
    """
    loaded, path = _load(name)
    for heading, sentences in described(loaded).rules() if show else ():
        paragraph((f"{heading}. ", "bold"), " ".join(sentences))
    results = list(check_examples(loaded, path))
    for result in results:
        say(
            ("wrong", STYLES["error"]) if result.differences else ("right", STYLES["ok"]),
            f"  {result.example.name}",
        )
        for line in (
            *result.differences,
            *(_working(result, loaded.currency) if show or result.differences else ()),
        ):
            paragraph(line, indent=7)
    wrong = sum(bool(result.differences) for result in results)
    examples = f"{len(results) - wrong} of {counted(len(results), 'example')} came out as expected."
    paragraph(f"The file for {loaded.title} is valid. {examples if results else 'It has no examples.'}")
    if show:
        paragraph("These are the file's own rules. The wiki's help page gives them with your house rules.")
    if wrong:
        raise click.exceptions.Exit(1)


@game.command("json")
@_GAME
def as_json(name: str) -> None:
    """Print a game as JSON, to put in the list `games` on the wiki's settings page.

    \b
    Examples:
      wikibot game json our-game.toml
    """
    emit_json(json.loads(json.dumps(_load(name)[0].data, default=str)))


@game.command()
def schema() -> None:
    """Print the JSON Schema of a game file, for an editor.

    \b
    Examples:
      wikibot game schema > game.schema.json
    """
    emit_json(game_schema())


def _load(name: str) -> tuple[Game, Path]:
    file = game_file(name, Path())
    return games_from([], [file])[file.data["id"]], Path(file.origin)


def _working(result: ExampleResult, currency: Currency) -> list[str]:
    sheet = result.statement
    lines = [f"{cost.item}: {currency.amount(cost.points)} ({cost.detail})" for cost in sheet.costs]
    if sheet.earned is not None and sheet.spent is not None:
        lines.append(f"{currency.amount(sheet.earned)} earned, {number(sheet.spent)} spent.")
    return [*lines, *sheet.advice, *(f"[{f.code}] {f.message} {f.fix}" for f in sheet.findings)]
