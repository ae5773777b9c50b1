"""Checks the examples in a game file, by auditing a made-up wiki export for each."""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from xml.sax.saxutils import escape

from wikibot.auditing.batch import audit_as_asked
from wikibot.auditing.statement import Statement
from wikibot.config.options import Options
from wikibot.games.definition import Example
from wikibot.games.game import Game
from wikibot.games.wording.description import split_fields
from wikibot.wikitext.quoting import printable
from wikibot.words import listed, number

_TITLE, _STAFF, _PLAYER = "Example", "Staff", "Player"


class ExampleResult(NamedTuple):
    """The audit of one example, and a sentence for each result that is not the expected one."""

    example: Example
    statement: Statement
    differences: list[str]


def check_examples(game: Game, path: Path) -> Iterator[ExampleResult]:
    """Audit each example of the game, whose file is at `path`."""
    with TemporaryDirectory() as folder:
        config, export = Path(folder, "wikibot.toml"), Path(folder, "example.xml")
        config.write_text(f"games = [{json.dumps(str(path.resolve()), ensure_ascii=False)}]", "utf-8")
        for example in game.definition.examples:
            export.write_text(_export(game, example), "utf-8")
            day = example.as_of or example.approved_on
            options = Options((export,), config=config, staff=(_STAFF,), as_of=day)
            (statement,) = audit_as_asked(options).sheets
            yield ExampleResult(example, statement, list(_differences(game, example, statement)))


def _differences(game: Game, example: Example, statement: Statement) -> Iterator[str]:
    pools = statement.pools
    figures = [
        ("earned", example.earned, statement.earned),
        ("spent", example.spent, statement.spent),
        ("left", example.left, statement.fortune),
        *((f"pools.{name}", left, pools.get(name)) for name, left in example.pools.items()),
    ]
    for key, expected, got in figures:
        if expected is not None and expected != got:
            yield f"{key} is {'unknown' if got is None else number(got)}, not {number(expected)}."
    if (codes := sorted(finding.code for finding in statement.findings)) != sorted(example.findings):
        found, wanted = listed(codes) or "none", listed(example.findings) or "none"
        yield f"The findings are {found}, and the file expects {wanted}."


def _sheet(game: Game, fields: str) -> str:
    return "\n| ".join(["{{" + game.template, *split_fields(fields)]) + "\n}}"


def _export(game: Game, example: Example) -> str:
    """The player creates the page. Staff save the first sheet and the plots, and the player the later one."""
    first, last = example.approved_on, example.as_of or example.approved_on
    entries = "\n{{BP entry|type=approved}}" * (example.approved_as is not None)
    entries += f"\n{{{{BP entry|type=grant|bp={example.granted}}}}}" * bool(example.granted)
    approved = example.sheet if example.approved_as is None else example.approved_as
    pages = {
        _TITLE: [
            (f"{first}T00:00:00Z", _PLAYER, "A new page."),
            (f"{first}T01:00:00Z", _STAFF, _sheet(game, approved) + entries),
            (f"{last}T03:00:00Z", _PLAYER, _sheet(game, example.sheet) + entries),
        ],
        **{
            f"Plot {n}": [(f"{first}T02:00:00Z", _STAFF, f"{{{{TP|name=Plot {n}|characters=[[{_TITLE}]]}}}}")]
            for n in range(example.plots)
        },
    }
    parts = ['<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">']
    for page, (title, history) in enumerate(pages.items(), 1):
        parts.append(f"<page><title>{title}</title><ns>0</ns><id>{page}</id>")
        for revision, (time, user, text) in enumerate(history, 3 * page):
            parent = f"<parentid>{revision - 1}</parentid>" * (revision > 3 * page)
            parts.append(
                f"<revision><id>{revision}</id>{parent}<timestamp>{time}</timestamp>"
                f"<contributor><username>{user}</username></contributor>"
                f"<text>{escape(printable(text))}</text></revision>"
            )
        parts.append("</page>")
    return "".join([*parts, "</mediawiki>"])
