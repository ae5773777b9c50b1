"""What users stored in a released format opens whole. The files of `fixtures/format-*` never change."""

from tests.support import ROOT
from tests.support.bot import codes
from tests.support.choices import follow, links_on
from tests.support.rendered import visible

STORED = ROOT / "fixtures" / "format-1"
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
    assert [edit for edit in edits if edit["job"] in ("counts", "note") or edit["reason"]] == []
