"""Owners, narrators and activity on a real wiki, as staff and players meet them."""

import json
from datetime import UTC, datetime, timedelta

from tests.support.bot import codes
from tests.support.choices import follow, links_on
from tests.support.mediawiki import PASSWORD
from tests.support.paper_game import PaperGame
from tests.support.rendered import junk_in, visible
from tests.support.story import APPROVED, plot, sheet

DASHBOARD = "Project:Sheet audit"
SETTINGS = {
    "install": ["ffad"],
    "staff": {
        "narrators": {
            "groups": ["narrator"],
            "accounts": ["Wick", {"name": "Tam", "until": "2020-01-01"}],
            "max_bp": 2,
        }
    },
    "players": {"max_active": 2},
    "rules": {"ffad": {"earning": {"active_within_days": 30}}},
}


def test_a_narrator_a_stranger_and_an_idle_character(wiki, hurried):
    long_ago = f"{datetime.now(UTC) - timedelta(days=45):%Y-%m-%d}"
    wiki.configure("$wgGroupPermissions['narrator']['read'] = true;")
    wiki["Admin"].save("MediaWiki:Wikibot.json", json.dumps(SETTINGS))
    wiki.load(
        {
            title: [
                (long_ago, owner, sheet("strength=1|occult=1")),
                (long_ago, "Staffer", sheet("strength=1|occult=1") + APPROVED),
            ]
            for title, owner in {"Maren": "Alice", "Wren": "Alice", "Osk": "Bob"}.items()
        }
    )
    wiki["Admin"].do("userrights", token="userrights", user="Bob", add="narrator")
    wiki["Bob"].save("Bell", plot("[[Maren]], [[Osk]]", "name=Bell|bp=3"))
    wiki["Admin"].do("userrights", token="userrights", user="Bob", remove="narrator")
    wiki["Bob"].replace("Wren", "strength=1", "strength=2")
    hurried.apply("init")
    hurried.apply("run")

    assert {title: (found["earned"], codes(found)) for title, found in hurried.sheets().items()} == {
        "Maren": (13, ["above-narrator-limit"]),
        "Osk": (11, ["plot-claim"]),
        "Wren": (11, ["changed-by-other"]),
    }
    assert "Mysticism Trained +1" in visible(wiki.html("Maren"))
    dashboard = wiki.html(DASHBOARD)
    assert junk_in(dashboard) == []
    assert f"Wren (Alice) has been idle since {long_ago}." in visible(dashboard)
    assert "Alice (2 active): Maren (for review) · Wren (idle, for review)" in visible(dashboard)
    (page,) = wiki["Admin"].call("query", titles="Maren")["query"]["pages"]
    statement = visible(wiki.html(f"{DASHBOARD}/Statement/{page['pageid']}"))
    for words in ("owned by Alice", "missed: no plot and no edit", "it states 3, and a narrator may give 2"):
        assert words in statement
    for page, sentences in {
        "": ("in the 30 days before it", "You may have 2 active characters.", "Narrators, as well as staff"),
        "/Staff": (
            "FFaD asks for that within 30 days",
            "Everyone in the group narrator is one. The settings name Wick, Tam (until 2020-01-01).",
            "pays at most 2 (max_bp)",
            "A player may have 2 active characters",
        ),
    }.items():
        shown = visible(wiki.html(f"Help:Character sheets{page}"))
        assert [words for words in sentences if words not in shown] == []

    follow(wiki["Staffer"], links_on(wiki, DASHBOARD)["Wren", "Pause Wren"])
    assert [title for title, found in hurried.sheets().items() if found["status"] == "paused"] == ["Wren"]


def test_owners_and_narrators_in_a_game_from_a_file(tmp_path):
    settings = (
        'games = ["dots"]\nstaff.narrators = { accounts = ["Nara"], max_bp = 4 }\nplayers.max_active = 1'
    )
    game = PaperGame(tmp_path, f"{settings}\nrules.dots.earning = {{ per_award = 0, per_plot = 1 }}")

    def results():
        return {title: (s["owner"], s["earned"], s["spent"], codes(s)) for title, s in game.sheets().items()}

    for title, creator in {"Maren": "Alice", "Own": "Nara"}.items():
        game.start(title, creator, "wits=2", "Dots")
    game["Nara"].save("Bell", plot("[[Maren]], [[Own]]", "name=Bell|xp=9"))
    game["Nara"].append("Maren", "{{BP entry|type=grant|xp=5}}")
    assert results() == {
        "Maren": ("Alice", 4, 0, ["above-narrator-limit", "pending-claim"]),
        "Own": ("Nara", 0, 0, ["plot-claim"]),
    }

    game.choose("Maren", "Accept an award of 9")
    game["Nara"].replace("Maren", "{{BP entry|type=grant|xp=5}}", "")
    game["Bob"].replace("Maren", "wits=2", "wits=3")
    assert results()["Maren"] == ("Alice", 9, 8, ["changed-by-other"])
    game.on("2024-02-01")["Alice"].replace("Maren", "wits=3", "wits=2")
    game.start("Wren", "Alice", "", "Dots")
    assert results()["Maren"] == ("Alice", 9, 0, [])
    assert results()["Wren"] == ("Alice", 0, 0, ["too-many-characters"])


def test_registering_the_name_on_a_sheet_does_not_take_it_over(wiki, hurried):
    def owners():
        return {title: (found["owner"], codes(found)) for title, found in hurried.sheets().items()}

    wiki.load(
        {
            "Maren": [
                ("2024-01-01", "Alice", sheet("player=Ali")),
                ("2024-01-02", "Staffer", sheet("player=Ali") + APPROVED),
            ]
        }
    )
    wiki["Staffer"].save("Osk", sheet("player=Bob") + APPROVED)
    wiki.rename("Bob", "Rob")
    for name in ("Ali", "Bob"):
        wiki.maintain("createAndPromote", name, PASSWORD)
    wiki.forget_people()
    for title in ("Maren", "Osk"):
        wiki["Staffer"].append(title, APPROVED)
    wiki["Ali"].replace("Maren", "sheet", "sheet|strength=1")
    wiki["Rob"].replace("Osk", "sheet", "sheet|strength=1")
    assert owners() == {"Maren": ("Alice", ["changed-by-other"]), "Osk": ("Rob", [])}

    wiki["Staffer"].save("Maren", wiki.text("Maren").replace("=Ali", "=[[User:Ali]]") + APPROVED)
    assert owners()["Maren"] == ("Ali", [])
