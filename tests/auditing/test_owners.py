"""Only a character's owner and staff shape it, and only an approval gives it to someone else."""

import pytest

from tests.support.bot import codes
from tests.support.paper_game import PaperGame
from tests.support.story import APPROVED, entry, plot, sheet

OTHER = ["changed-by-other"]


@pytest.fixture
def game(tmp_path):
    game = PaperGame(tmp_path)
    game.start("Maren", "Alice", "player=Alice|strength=1")
    return game


def maren(game):
    found = game.sheets()["Maren"]
    return found["owner"], codes(found)


def test_the_owner_is_the_player_at_approval_or_else_the_creator(game):
    game.start("Named", "Bob", "player=[[User:Carol|Caz]]")
    game.start("Blank", "Bob")
    game.start("User:Carol/Gift", "Bob")
    game["Bob"].save("Draft", sheet("player=Carol"))
    game["Bob"].save("Moved", sheet())
    game["Eve"].move("Moved", "User:Eve/Moved")
    game["Staffer"].append("User:Eve/Moved", APPROVED)
    assert {title: found["owner"] for title, found in game.sheets().items()} == {
        "Maren": "Alice",
        "Named": "Carol",
        "Blank": "Bob",
        "User:Carol/Gift": "Carol",
        "Draft": "Bob",
        "User:Eve/Moved": "Bob",
    }


def test_a_strangers_purchase_is_for_review_and_can_be_taken_back_later(game):
    game["Eve"].append("Maren", "She likes tea.")
    assert maren(game) == ("Alice", [])
    game["Eve"].replace("Maren", "strength=1", "strength=9")
    game.on("2024-02-01")["Alice"].replace("Maren", "|strength", "|combat=1|strength")
    [finding] = game.on("2024-03-01").sheets()["Maren"]["findings"]
    assert (finding["code"], finding["severity"], finding["field"]) == (*OTHER, "review", "strength")
    assert finding["message"] == (
        "The sheet was changed on 2024-01-01 by Eve: Strength +1 → +9. This character belongs to Alice."
    )
    game["Alice"].replace("Maren", "strength=9", "strength=1")
    assert maren(game) == ("Alice", [])
    game["Alice"].replace("Maren", "combat=1", "combat=0")
    assert maren(game) == ("Alice", ["trait-lowered"])


def test_an_accepted_change_joins_the_baseline(game):
    game["Eve"].replace("Maren", "strength=1", "strength=2")
    game.choose("Maren", "Approve this version", by="Eve")
    assert "changed-by-other" in maren(game)[1]
    game["Eve"].save("Maren", game.text("Maren").rpartition("\n")[0])
    game.choose("Maren", "Approve this version")
    assert maren(game) == ("Alice", [])
    game["Alice"].replace("Maren", "strength=2", "strength=1")
    assert maren(game) == ("Alice", ["trait-lowered"])


def test_the_owner_may_later_buy_what_a_stranger_once_wrote(game):
    game["Eve"].replace("Maren", "strength=1", "strength=2")
    game["Alice"].replace("Maren", "strength=2", "strength=1")
    game["Alice"].replace("Maren", "strength=1", "strength=2")
    assert maren(game) == ("Alice", [])


@pytest.mark.parametrize(
    "edits",
    [
        [("Eve", "strength=1", "strength=9"), ("Bob", "=9", "=8"), ("Staffer", "=8", "=9")],
        [("Eve", "strength=1}}", "strength=9}"), ("Alice", "=9}", "=9}}")],
        [("Eve", "strength=1", "strength=9|wits=?!x"), ("Staffer", "|wits=?!x", "")],
    ],
    ids=["a rollback to it", "mending its braces", "mending another value"],
)
def test_tidying_up_does_not_adopt_a_strangers_change(game, edits):
    for user, old, new in edits:
        game[user].replace("Maren", old, new)
    assert maren(game) == ("Alice", OTHER)


def test_nobody_takes_a_character_by_writing_their_name_on_it(game):
    seen = game["Alice"].append("Maren", "A story.")
    game["Eve"].replace("Maren", "player=Alice", "player=Eve")
    assert maren(game) == ("Alice", OTHER)
    game["Eve"].replace("Maren", "strength=1", "strength=2")
    game["Staffer"].append("Maren", entry(f"approved|revision={seen}"))
    assert maren(game) == ("Alice", OTHER * 2)


def test_a_stranger_who_changes_the_player_of_a_draft_is_reported(game):
    game["Bob"].save("Osk", sheet("player=Carol"))
    game["Carol"].replace("Osk", "=Carol", "=Dan|strength=1")
    game["Eve"].replace("Osk", "strength=1", "strength=2")
    assert codes(game.sheets()["Osk"]) == []
    game["Eve"].replace("Osk", "=Dan", "=Eve")
    assert codes(game.sheets()["Osk"]) == OTHER


def test_a_handover_takes_an_approval(game):
    game["Alice"].replace("Maren", "player=Alice", "player=Bob")
    assert maren(game) == ("Alice", [])
    game["Bob"].replace("Maren", "strength=1", "strength=2")
    assert maren(game) == ("Alice", OTHER)
    game["Staffer"].append("Maren", APPROVED)
    assert maren(game) == ("Bob", [])
    game["Alice"].replace("Maren", "strength=2", "strength=3")
    assert maren(game) == ("Bob", OTHER)


def test_staffs_decisions_on_their_own_character_are_listed_though_player_is_blank(game):
    game.start("Own", "Staffer", "combat=3")
    game["Staffer"].append("Own", entry("waiver|code=skill-above-maximum") + entry("grant|bp=2"))
    assert sorted(f["message"] for f in game.sheets()["Own"]["findings"] if f["code"] == "own-award") == [
        "Staffer plays this character, and approved it on 2024-01-01.",
        "Staffer plays this character, and vouched for 2 BP (Grant).",
        "Staffer plays this character, and waived skill-above-maximum on 2024-01-01.",
    ]


def test_the_limit_on_active_characters(game):
    game.on("2024-01-02").start("Osk", "Alice")
    game["Alice"].save("Draft", sheet())
    game.start("Wren", "Bob")

    def over(**options):
        return [title for title, found in game.sheets(**options).items() if codes(found)]

    assert over() == []
    game.config = "players.max_active = 1"
    assert over() == ["Draft", "Osk"]
    assert over(pages=["Osk"]) == ["Osk"]
    game["Alice"].replace("Osk", "sheet", "sheet|player=Nobody")
    assert over() == ["Draft", "Osk"]
    game["Staffer"].append("Maren", entry("paused"))
    assert over() == ["Draft"]
    game.on("2024-01-03")["Staffer"].append("Maren", entry("resumed"))
    assert over() == ["Draft", "Maren"]
    game.choose("Maren", "Allow this")
    assert over() == ["Draft"]


def test_two_of_one_players_characters_in_a_plot(game):
    game.start("Osk", "Alice")
    game.start("Wren", "Bob")
    game["Staffer"].save("Bell", plot("[[Maren]], [[Osk]], [[Wren]]", "name=Bell"))
    assert not any(map(codes, game.sheets().values()))
    game.config = "players.one_per_plot = true"
    assert {title: (found["earned"], codes(found)) for title, found in game.sheets().items()} == {
        "Maren": (11, []),
        "Osk": (11, ["shared-plot"]),
        "Wren": (11, []),
    }
    game.choose("Osk", "Allow this")
    game["Staffer"].save("Fair", plot("[[Maren]], [[Osk]]", "name=Fair"))
    assert [(f["page"], f["waived"]) for f in game.sheets()["Osk"]["findings"]] == [
        ("Bell", True),
        ("Fair", False),
    ]
