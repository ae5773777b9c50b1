"""The rules on how the code is laid out, and what a newcomer first runs."""

import re
import shutil
import subprocess
import sys

import grimp
import pytest

from tests.support import DEMO, ROOT
from tests.support.people import Person
from wikibot.features import FEATURES


def test_no_imports_go_round_in_a_circle():
    graph = grimp.build_graph("wikibot", cache_dir=None)
    imports = [
        (one, other) for one in graph.modules for other in graph.find_modules_directly_imported_by(one)
    ]
    assert imports and [pair for pair in imports if graph.chain_exists(*reversed(pair))] == []


def test_the_bot_works_without_any_feature(wiki, bot, tmp_path):
    for folder in ("wikibot", "rules", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns(*FEATURES))
    listing = tmp_path / "wikibot" / "features.py"
    listing.write_text(re.sub(r'(?m)^    "\w+": \(.*\n', "", listing.read_text()))
    wiki.load_file(DEMO)
    for command in ("init", "run"):
        with bot.start(command, "--apply", "--throttle", "0") as process:
            assert (process.communicate()[1], process.returncode) == ("", 0)
    assert "Combat is +3" in wiki.text("Talk:Osk")
    assert wiki.text("Template:Challenge") is None and "Adopt" not in wiki.text("Help:Character sheets/Staff")


@pytest.mark.parametrize("command", ["run", "init"])
def test_a_preview_fits_two_screens_and_its_diffs_are_a_flag_away(wiki, bot, command):
    wiki.load_file(DEMO)
    short, long = bot(command).out, bot(command, "--diff").out
    assert len(short.splitlines()) <= 60 and "--diff" in short and "\n+" not in short
    assert "\n+" in long and all(line in long for line in short.splitlines()[:-1])


def test_make_wiki_prints_an_address_and_logins_that_work(installed_wiki):
    command = [sys.executable, "-m", "tests.support.playground"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            said = "".join(iter(lambda: "" if "Ctrl-C" in (line := process.stdout.readline()) else line, ""))
            alice = Person(re.search(r"http://[\d.:]+", said)[0] + "/api.php", "Alice")
            assert "Needs staff" in alice.call("parse", page="Project:Sheet audit")["parse"]["text"]
            assert "wikibot data" in alice.read("Project:Sheet audit/Script/Queue")
        finally:
            process.terminate()
    assert process.returncode == 0
