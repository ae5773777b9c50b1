"""Help, --version, completion and `explain`."""

import re
import shlex
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from tests.support.hurried import InProcess
from wikibot.auditing.catalogue import checks_by_topic
from wikibot.cli import main
from wikibot.config.games import games_from


def commands(command=main, path=()):
    yield path
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), (*path, name))


def run(*arguments):
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


def parse(words):
    """Raises if an example names a command or an option that does not exist, or leaves out a value."""
    command, context = main, click.Context(main)
    while isinstance(command, click.Group):
        _, command, words = command.resolve_command(context, words)
    command.make_parser(click.Context(command)).parse_args(words)


@pytest.mark.parametrize("path", list(commands()), ids=" ".join)
def test_every_help_has_examples_that_use_real_options(path):
    text = run(*path, "--help")
    assert text.isascii(), "help must print on any terminal"
    examples = re.findall(r"(?m)^ +wikibot (.*)", re.sub(r"\\\n", "", text.partition("Example")[2]))
    assert any(example.startswith(" ".join(path)) for example in examples), text
    for example in examples:
        parse(shlex.split(example.partition(" > ")[0], comments=True))


def test_version():
    assert run("--version") == f"wikibot {version('wikibot')}\n"


def test_bash_completes_commands_options_and_codes(command):
    script = """
        eval "$(_WIKIBOT_COMPLETE=bash_source wikibot)"
        offer() {
            COMP_WORDS=(wikibot "$@") COMP_CWORD=$# COMPREPLY=()
            _wikibot_completion wikibot
            echo "${COMPREPLY[@]}"
        }
        offer a; offer audit --format h; offer explain skill-ab
    """
    env = {**command.env, "PATH": f"{Path(sys.executable).parent}:{command.env['PATH']}"}
    done = subprocess.run(["bash", "-c", script], env=env, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == ["audit award adopt", "html", "skill-above-maximum"]


def test_explain_covers_every_check():
    listing, manual = run("explain"), run("explain", "--format", "markdown")
    for check in (check for checks in checks_by_topic(games_from([]).values()).values() for check in checks):
        assert re.search(rf"(?m)^  {check.code} +{check.severity}$", listing)
        text = run("explain", check.code)
        assert check.explanation in text and ("writes no counts" in text or not check.hides_totals)
        row = run("explain", f"[{check.code.upper()}]", "--format", "markdown").splitlines()[-1]
        assert row in manual and len(re.findall(r"(?<!\\)[|<]", row)) == 4


def test_explain_names_the_nearest_code(tmp_path):
    InProcess(tmp_path)("explain", "skill-above-max").assert_could_not_run("skill-above-maximum")
