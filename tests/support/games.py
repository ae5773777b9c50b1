"""The games' case files, and `odds` and `challenge` run in this process."""

import shlex
import tomllib
from pathlib import Path

from click.testing import CliRunner

from tests.support.bot import Result
from wikibot.cli.main import main
from wikibot.config.builtin import BUILT_IN
from wikibot.config.games import game_file, games_from

_FOLDER = Path(__file__).parents[2] / "fixtures" / "cases"
CASES = {name: tomllib.loads((_FOLDER / f"{name}.toml").read_text("utf-8")) for name in BUILT_IN}
GAMES = [
    "d20",
    "ladder",
    "dots",
    *(str(_FOLDER.parent / "games" / f"{name}.toml") for name in ("savage", "guilds")),
]
SYSTEMS = games_from([], [game_file(name, Path()) for name in GAMES])


def switch_on_games():
    Path("wikibot.toml").write_text(f"games = {GAMES}", encoding="utf-8")


def sheet_text(system, fields):
    return f"{{{{{SYSTEMS[system].template}|{fields}}}}}"


def save_characters(system):
    for name, fields in CASES[system]["characters"].items():
        Path(f"{name}.wiki").write_text(sheet_text(system, fields), encoding="utf-8")


def run(line):
    result = CliRunner().invoke(main, shlex.split(line))
    return Result(result.exit_code, result.stdout, result.stderr)
