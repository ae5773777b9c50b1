"""`odds` and `challenge` as commands. Their rules are in fixtures/cases/."""

import re
from pathlib import Path

import pytest

from tests.support.bot import codes
from tests.support.export import export_xml
from tests.support.games import run, save_characters
from wikibot.config.builtin import BUILT_IN
from wikibot.config.games import built_in

ROLLS = {
    "ffad": "--attribute 700 --against 9731",
    "d6": "--ability 7000 --against 9731",
    "lotfp": "--skill 6",
}


@pytest.mark.parametrize("output", ["text", "json"])
@pytest.mark.parametrize("system", ROLLS)
def test_no_value_or_roll_is_printed_without_reveal(system, output):
    line = f"challenge {system} {ROLLS[system]} --seed 5 --format {output}"
    # The only number left is 1: the points of fatigue, and the schema.
    assert set(re.findall(r"\d+", run(line).out)) <= {"1"}
    assert ROLLS[system].split()[-1] in run(f"{line} --reveal").out


def test_a_conflict_as_json():
    line = (
        "challenge ffad --check 'duel: Prowess 90 vs value 1' --check duel --against-tenacity Health --seed 1"
    )
    assert run(f"{line} --format json").data == {
        "schema": 1,
        "outcome": "spectacular success",
        "checks": [
            {"kind": "duel", "outcome": "spectacular success", "kept": False},
            {"kind": "duel", "outcome": "spectacular success", "kept": True},
        ],
        "fatigue": [
            {"name": "The actor", "lost": {"Prowess": 1}, "helpless": False},
            {"name": "The opponent", "lost": {"Attribute": 1, "Health": 1}, "helpless": False},
        ],
        "notes": [],
    }
    check = run(f"{line} --format json --reveal").data["checks"][0]
    assert (check["value"], check["opponent_value"], check["opponent_roll"]) == (100, 1, 1)
    assert check["margin"] == check["roll"] - 1


def test_a_seed_repeats_and_no_seed_does_not():
    line = "challenge ffad --attribute 99999 --against 99999 --reveal"
    assert run(f"{line} --seed 0").out == run(f"{line} --seed 0").out != run(f"{line} --seed 1").out
    assert run(line).out != run(line).out


def test_odds_as_a_table_with_bars():
    lines = run("odds lotfp --skill 2").out.splitlines()
    assert [line.split() for line in lines[-2:]] == [
        ["Success", "1/3", "33.3%", "█" * 8],
        ["Failure", "2/3", "66.7%", "█" * 16],
    ]


def test_a_sheet_shows_each_difficulty_and_one_more_bp():
    save_characters("ffad")
    odds = run("odds ffad Osk.wiki --attribute Strength --skill Combat --format json").data
    assert odds["success"] is None
    assert odds["chances"] == {
        "Strength + Combat": {
            "Trivial": "1",
            "Average": "11/15",
            "Hard": "2/5",
            "Very Hard": "0",
            "Impossible": "0",
        }
    }
    # Combat is at its maximum, and Fortune 4 is one short of a modifier.
    assert {label: row["Hard"] for label, row in odds["one_more_bp"].items()} == {
        "Now": "2/5",
        "Kept as Fortune": "8/17",
        "Strength to +4": "7/16",
        "A specialty that fits": "8/17",
        "A +1 power that fits": "7/16",
    }


def test_one_more_bp_offers_only_what_is_lawful_and_says_what_is_free():
    Path("Wren.wiki").write_text("{{FFaD sheet|prowess=4|craft=-2|specialties=Combat (Bows)}}")
    odds = run("odds ffad Wren.wiki --attribute Prowess --skill Combat --against 9 --format json").data
    assert list(odds["one_more_bp"])[2:] == [
        "Prowess to +5",
        "Combat to +1, which is free",
        "A +1 power that fits",
    ]
    assert odds["one_more_bp"]["Now"]["Opposed"] == odds["success"]
    assert odds["notes"] == [
        "Spending 1 BP before the next one arrives takes the Fortune modifier from +2 to 0."
    ]


@pytest.mark.parametrize(
    ("system", "sheet", "row", "column", "chance"),
    [
        ("ffad", "Maren", "Prowess + Combat (Spears)", "Hard", "2/5"),
        ("d6", "Wren", "Climbing (Agility)", "+2", "1"),
        ("lotfp", "Pike", "Climb", "One more point", "5/6"),
    ],
)
def test_a_sheet_alone_gives_an_overview(system, sheet, row, column, chance):
    save_characters(system)
    assert run(f"odds {system} --sheet {sheet}.wiki --format json").data["chances"][row][column] == chance
    assert row in run(f"odds {system} --sheet {sheet}.wiki").out


@pytest.mark.parametrize("system", BUILT_IN)
def test_a_blank_sheet_has_odds(system):
    Path("Wren.wiki").write_text(f"{{{{{built_in(system).template}}}}}")
    assert "Chance of success" in run(f"odds {system} Wren.wiki").out


def test_sheets_from_an_export_count_only_staffs_bp():
    sheet = "{{FFaD sheet|prowess=6}}"
    history = [("2024-01-01", "Staffer", sheet + "{{BP entry|grant|2024-01-01|1}}")]
    history.append(("2024-01-02", "Alice", history[0][2] + "{{BP entry|grant|2024-01-02|50}}"))
    Path("game.xml").write_text(export_xml({"Wren": history, "Tam": [("2024-01-01", "Bob", sheet)]}))
    result = run("odds ffad game.xml --staff Staffer --page Wren --attribute Prowess")
    assert "Wren: value 18 = 10 + 6 (Prowess) + 2 (Fortune 5)." in result.out


def test_the_wrong_system_or_an_unknown_one_is_refused():
    save_characters("d6")
    run("odds ffad Wren.wiki").assert_could_not_run("Wren has a sheet for D6, not for FFaD")
    run("odds chess").assert_could_not_run("ffad, d6 or lotfp")


def test_a_sheet_that_breaks_a_rule_is_used_and_said_to():
    Path("Wren.wiki").write_text("{{LotFP sheet|class=Fighter|climb=3}}")
    odds = run("odds lotfp Wren.wiki --skill Climb --format json").data
    assert (odds["success"], odds["notes"]) == (
        "1/2",
        ["The sheet of Wren breaks a rule, and is used as written."],
    )


@pytest.mark.parametrize("command", ["odds", "challenge"])
@pytest.mark.parametrize("system", ["", *BUILT_IN])
def test_help_has_examples(command, system):
    assert f"Examples:\n    wikibot {command} {system}" in run(f"{command} {system} --help").out


def test_one_wiki_holds_all_three_systems(wiki, bot):
    approved = "\n{{BP entry|approved|2024-01-24}}\n{{BP entry|paused|2024-02-01}}"
    pages = {
        "Maren": "{{FFaD sheet\n| player = Alice\n| prowess = 2\n| bp earned =\n}}" + approved,
        "Wren": "{{D6 sheet|player=Alice|abilities=Agility 3|skills=Climbing (Agility)}}" + approved,
        "Pike": "{{LotFP sheet\n| player = Bob\n| class = Specialist\n| level = 1\n| climb = 5\n}}"
        + approved,
        "Osk": "{{FFaD sheet|strength=lots}}",
        "MediaWiki:Wikibot.json": '{"rules": {"d6": {"challenges": {"mastered": 2}}}}',
    }
    for title, text in pages.items():
        wiki["Admin" if "json" in title else "Staffer"].save(title, text)
    wiki["Alice"].replace("Wren", "Agility 3", "Agility 4")
    wiki["Bob"].replace("Pike", "level = 1", "level = 2")
    wiki["Staffer"].save("The Bell", "{{TP|date=2024-01-28|characters=[[Maren]], [[Wren]], [[Pike]]}}")
    before = {title: wiki.text(title) for title in ("Wren", "Pike")}

    bot.apply("run")
    assert {title: wiki.text(title) for title in before} == before
    assert "bp earned = 12" in wiki.text("Maren")
    assert "Agility went up from 3 to 4" in wiki.html("Talk:Wren")
    assert "The level went up from 1 to 2" in wiki.html("Talk:Pike")
    assert "Level 2 Specialist" in wiki.html("Project:Sheet audit")
    assert bot.apply("run") == []
    assert {title: (s["system"], s["earned"], codes(s)) for title, s in bot.sheets().items()} == {
        "Maren": ("ffad", 12, []),
        "Osk": ("ffad", 10, ["unreadable-value"]),
        "Pike": ("lotfp", None, ["level-gained"]),
        "Wren": ("d6", None, ["ability-raised"]),
    }

    Path("Tam.wiki").write_text("{{FFaD sheet|strength=1}}")
    duel = f"challenge ffad --wiki {wiki.api} --sheet maren --check 'duel: Prowess vs Strength'"
    check = run(f"{duel} --against-sheet Tam.wiki --reveal --format json").data["checks"][0]
    assert (check["value"], check["opponent_value"]) == (16, 13)
    run(f"{duel} --against-sheet Osk").assert_could_not_run("Osk", "“lots”")
    run(f"{duel} --against-sheet Nobody").assert_could_not_run("no character sheet on Nobody")
    assert run(f"odds d6 --wiki {wiki.api} --ability 3 --mastered --format json").data["success"] == "5/6"
