"""What a person sees in a terminal, and what a pipe gets instead."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from rich.cells import cell_len

from tests.support.hurried import InProcess
from tests.support.statements import AUDIT_DEMO, DEMO
from tests.support.terminal import on_terminal, visible

RED, GREEN = "\x1b[31m", "\x1b[32m"


@pytest.fixture
def crowd(tmp_path):
    """250 sheets with wide, long names. Every other one has an error."""
    (tmp_path / "crowd").mkdir()
    for number in range(250):
        path = tmp_path / "crowd" / f"{number:03} 界界 the Exceedingly Long-Winded.wiki"
        path.write_text("{{FFaD sheet|combat=" + str(2 + number % 2) + "}}", encoding="utf-8")
    return "crowd"


def assert_fits_one_screen(text):
    lines = visible(text).splitlines()
    assert len(lines) <= 23 and max(map(cell_len, lines)) <= 80, text
    return lines


def test_the_demo_fits_one_screen_with_the_worst_first(command):
    result = on_terminal(command, *AUDIT_DEMO)
    lines = assert_fits_one_screen(result.err)
    assert result.status == 1 and "\x1b[1;31merror" in result.err
    assert lines[1].split()[:3] == ["Fenwick", "Mudge", "error"]
    assert any(line.startswith("Wren Ashby") and "Ready for approval" in line for line in lines)
    assert any(line.startswith("Plot: The Salt") for line in lines)


def test_a_crowd_gets_a_progress_bar_and_then_one_screen(command, crowd):
    screen = on_terminal(command, "audit", crowd).err
    progress, _, summary = screen.rpartition("\x1b[2K")
    assert "Checking sheets" in progress
    lines = assert_fits_one_screen(summary)
    assert "Most common: skill-above-maximum ×125." in lines
    assert any(line.endswith("125 ok, 0 for review, 125 with errors.") for line in lines)


def test_a_pipe_gets_whole_lines_and_no_bar_or_colour(command, crowd):
    result = command("audit", crowd)
    assert result.err == "" and "\x1b" not in result.out
    assert len(result.out.splitlines()) <= 23
    row = "001 界界 the Exceedingly Long-Winded error 10 3 7 Combat is +3, but a skill stops at +2."
    assert result.out.splitlines()[1].split() == row.split()


def test_diffs_are_coloured_unless_no_color_is_set(command):
    arguments = "award", DEMO, "--page", "Osk", "--as-of", "2025-01-01", "--diff"
    coloured = on_terminal(command, *arguments).err
    assert f"{RED}-| bp earned" in coloured and f"{GREEN}+| bp earned = 17" in coloured
    assert on_terminal(command, *arguments, NO_COLOR="1").err == visible(coloured)


def test_piped_diffs_stay_in_the_pipe_while_a_bar_is_shown(wiki, bot):
    wiki.load({f"Hero {n}": [("2024-01-01", "Alice", "{{FFaD sheet}}")] for n in range(10)})
    result = on_terminal(bot, "award", "--apply", "--throttle", 0, pipe_stdout=True)
    assert "Saving" in result.err and "Hero" not in result.err
    assert result.out.count("Saved Hero") == 10 and "\x1b" not in result.out


def test_a_statement_shows_who_vouched_with_a_link(command):
    arguments = *AUDIT_DEMO, "--page", "Maren Thistledown"
    lines = [" ".join(line.split()) for line in InProcess(command.folder)(*arguments).out.splitlines()]
    grant = next(line for line in lines if "harvest fair" in line)
    address = grant.split()[-1]
    assert grant == f"2024-03-01 2 Grant: Ran the harvest fair Staffer {address}"
    assert address.startswith("https://wiki.example.org/index.php?diff=")
    assert "Might 1 Prowess +2, Strength −1" in lines
    assert any(line.startswith("2024-06-11 1 Empathy +1 → +2 Alice yes https:") for line in lines)
    assert "17 earned − 15 spent = Fortune 2." in lines
    assert any(line.startswith("Up to 12 BP can be spent") for line in lines)

    screen = on_terminal(command, *arguments).err
    assert f";{address}\x1b\\Special:Diff/" in screen
    assert max(map(cell_len, visible(screen).splitlines())) <= 80


def test_output_is_utf8_in_any_locale_and_a_players_text_stays_text(command, tmp_path):
    text = "{{FFaD sheet|name=Zoë Łąka 界 [red]x[/] :smile: \x1b]0;t\x07|prowess=12}}"
    (tmp_path / "Zoë.wiki").write_text(text, encoding="utf-8")
    result = on_terminal(command, "audit", "Zoë.wiki", PYTHONIOENCODING="latin-1")
    assert result.status == 0
    assert "Zoë Łąka 界 [red]x[/] :smile: \ufffd]0;t\ufffd" in result.err
    assert "10 earned − 12 spent = Fortune −2." in result.err
    assert_fits_one_screen(on_terminal(command, *AUDIT_DEMO, PYTHONIOENCODING="ascii").err)


def run_into(command, stdout, *arguments):
    program = [sys.executable, "-m", "wikibot", *map(str, arguments)]
    done = subprocess.run(
        program, env=command.env, stdout=stdout, stderr=subprocess.PIPE, text=True, check=False
    )
    return done.returncode, done.stderr


@pytest.mark.parametrize(("output", "page", "status"), [("text", "Sable", 0), ("html", "Osk", 1)])
def test_a_closed_pipe_changes_neither_the_status_nor_stderr(command, output, page, status):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        assert run_into(command, pipe, *AUDIT_DEMO, "--page", page, "--format", output) == (status, "")


def test_a_closed_stdout_is_no_fault(command):
    script = 'exec "$0" -m wikibot audit "$1" --page Sable >&-'
    done = subprocess.run(["sh", "-c", script, sys.executable, DEMO], env=command.env, check=False)
    assert done.returncode == 0


def test_a_full_disk_is_named(command):
    with Path("/dev/full").open("w") as full:
        status, errors = run_into(command, full, *AUDIT_DEMO, "--format", "json")
    assert (status, errors) == (2, "wikibot: Cannot write the output: No space left on device.\n")
