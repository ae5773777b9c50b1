"""What users stored in a released format opens whole. The files of `fixtures/format-*` never change."""

import re

import pytest

from tests.support import ROOT
from tests.support.bot import codes
from tests.support.challenges import answers, ask
from tests.support.choices import follow, links_on, the_link
from tests.support.rendered import visible
from tests.support.story import entry

STORED = ROOT / "fixtures" / "format-1"
DASHBOARD = "Project:Sheet audit"
CONFIG = ("--config", STORED / "config.toml")


def test_a_wiki_config_and_house_rules_in_format_1(wiki, bot):
    wiki.load_file(STORED / "wiki.xml")
    sheets_before = [wiki.text(title) for title in ("Maren", "Osk")]

    # The plot was blanked, so only the index can find it.
    sheets = bot.sheets(*CONFIG)
    assert {title: (sheet["earned"], sheet["spent"], codes(sheet)) for title, sheet in sheets.items()} == {
        "Maren": (18, 4, ["plot-altered"]),
        "Osk": (18, 3, ["plot-altered", "skill-above-maximum"]),
    }

    assert [edit for edit in bot.apply("init", *CONFIG) if edit["status"] != "saved"] == []
    wiki["Bob"].replace("Osk", "Kampf=3", "Kampf=2")
    bot.apply("run", *CONFIG)
    assert wiki.text("Maren") == sheets_before[0]
    assert "Verdient=18" in wiki.text("Osk")
    note = wiki.text("Talk:Osk")
    assert note.count("== Character check ==") == 1
    assert note.endswith(":I will see to it.")
    for page in (note, wiki.text("Project:Sheet audit")):
        assert "Combat is +3" not in page
    assert wiki.text("User talk:Bob").count("wikibot notice") == 1

    # The upgraded wiki shows each sheet's state, and offers staff links.
    assert "Paused Waiting for staff Statement" in visible(wiki.html("Maren"))
    assert "vouched by Staffer" in visible(wiki.html("Maren"))
    assert "Help for staff" in visible(wiki.html("Project:Sheet audit"))
    for (_, label), address in links_on(wiki, "Project:Sheet audit").items():
        if label.startswith("Refuse"):
            follow(wiki["Staffer"], address)
    bot.apply("run", *CONFIG)
    assert "Waiting for staff" not in visible(wiki.html("Maren"))
    assert "Nothing is waiting for staff" in wiki.text("Project:Sheet audit")


def test_a_wiki_config_and_game_in_format_2(command):
    """It has statements, decisions, a held adoption, a narrator's plot, a dated change and a challenge."""
    stored = ROOT / "fixtures" / "format-2"
    arguments = (stored / "wiki.xml", "--config", stored / "config.toml", "--as-of", "2026-12-26")
    sheets = command.sheets(*arguments)
    assert {title: (sheet["earned"], sheet["spent"], codes(sheet)) for title, sheet in sheets.items()} == {
        "Grist": (None, 3, ["adoption-doubt", "adoption-held"]),
        "Maren": (15, 7, []),
        "Osk": (18, 3, ["pending-claim"]),
        "Wren": (10, 4, []),
    }
    edits = command("run", *arguments, "--format", "json").data["edits"]
    assert [edit for edit in edits if edit["job"] in ("counts", "notice") or edit["reason"]] == []


def totals(sheets):
    return {title: (sheet["earned"], sheet["verdict"]) for title, sheet in sheets.items()}


@pytest.mark.parametrize("shift", [0, 3])
def test_a_run_upgrades_a_wiki_full_of_decisions_in_format_2(wiki, bot, shift):
    """Staff decided by link, and saved records together with stories. Each character starts with 10.

    Maren has the Bell's 2, a claim of 3 and the Siege's 5, and was refused a plot of 30. Osk has the Bell's
    2, the Ford's 1, a duel's 4, a claim of 1 and the Siege's 5, was refused 50, and still asks for 6. Wren
    has a grant of 2 that Alice raised to 20, the Bell's 2, and a claim of 9 that staff cut to 1.
    """
    right, stored = (
        {"Maren": (20, "ok"), "Osk": (23, "review"), "Wren": (15, "ok")},
        ROOT / "fixtures/format-2",
    )
    # Awards would make the totals depend on the day of the test.
    bot.configure((stored / "decided.toml").read_text() + "[rules.ffad.earning]\nper_award = 0")
    assert totals(bot.sheets(stored / "decided.xml.gz", "--as-of", "2026-12-30")) == right
    for number in range(shift):
        wiki["Bob"].save(f"Page {number}", "It shifts the ids.")
    wiki.load_file(stored / "decided.xml.gz")
    scene = wiki.text("Scene")

    bot.env["WIKIBOT_USERNAME"] = "SheetBot@old"
    edits = bot.apply("run")
    assert "tick “Edit your user CSS" in visible(wiki.html(DASHBOARD)) and totals(bot.sheets()) == right
    bot.env["WIKIBOT_USERNAME"] = "SheetBot@wikibot"
    edits += bot.apply("run")
    assert [edit for edit in edits if edit["job"] in ("notice", "challenge") or edit["reason"]] == []
    assert totals(bot.sheets()) == right and wiki.text("Scene") == scene
    assert "Copy" not in visible(wiki.html("Scene")) and bot.apply("run") == []
    assert re.search(r"bp earned *= *20\b", wiki.text("Maren")) and "Approved" in visible(wiki.html("Maren"))

    wiki["Staffer"].append("Wren", f"Well done. {entry('grant||2|A riddle')}")
    follow(wiki["Staffer"], the_link(links_on(wiki, DASHBOARD), "Accept a grant of +6 BP for Osk"))
    assert totals(bot.sheets()) == right | {"Osk": (29, "review"), "Wren": (15, "review")}


def test_a_wiki_in_format_3(command):
    """It is the wiki that `test_wiki_changes.py` plays."""
    stored = ROOT / "fixtures" / "format-3"
    arguments = (stored / "wiki.xml.gz", "--config", stored / "config.toml", "--as-of", "2026-12-30")
    assert totals(command.sheets(*arguments)) == {
        "Maren": (15, "ok"),
        "Osk": (12, "review"),
        "User:Bob/Pip": (10, "ok"),
        "Wren": (10, "error"),
    }
    edits = command("run", *arguments, "--format", "json").data["edits"]
    assert [edit for edit in edits if edit["job"] == "counts" or edit["reason"]] == []


def test_a_change_of_rules_and_a_fight_in_format_3(wiki, bot):
    """A plot paid Osk 1 BP. Then plots were raised to 3, and one paid both. A second exchange still waits."""
    wiki.load_file(ROOT / "fixtures" / "format-3" / "played.xml.gz")
    rolled, waiting = answers(wiki.text("Bridge"))
    wiki["Bob"].append("Bridge", ask(answers=waiting["id"], attribute="Prowess"))
    bot.apply("run")
    assert totals(bot.sheets()) == {"Maren": (13, "ok"), "Osk": (14, "ok")}
    first, second, _ = answers(wiki.text("Bridge"))
    assert first == rolled and "Prowess −1" in second["fatigue"].partition("Maren")[0]
