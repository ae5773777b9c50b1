"""A plot may state what it pays. Narrators record plots, within limits that no tidying by staff lifts."""

import pytest

from tests.support.bot import codes
from tests.support.paper_game import PaperGame
from tests.support.story import APPROVED, entry, plot, sheet

SETTINGS = """[staff.narrators]
accounts = ["Nara", "Wick", { name = "Tam", until = 2024-01-01 }]
max_bp = 2"""
CLAIM, ALTERED, ABOVE = ["plot-claim"], ["plot-altered"], ["above-narrator-limit"]


@pytest.fixture
def game(tmp_path):
    game = PaperGame(tmp_path, SETTINGS)
    game.start("Maren", "Alice")
    game.start("Own", "Nara")
    return game


def paid(game, title="Maren"):
    found = game.sheets()[title]
    return found["earned"] - 10, codes(found)


def bell(bp="", cast="[[Maren]]"):
    return plot(cast, f"name=Bell|date=2024-01-01|bp={bp}")


def play(game, edits):
    """Each edit saves a text on the page Bell, or replaces one text there with another."""
    for user, *texts in edits:
        (game[user].replace if texts[1:] else game[user].save)("Bell", *texts)


CONFIRM = ("}}", "|confirmed=~~~~}}")
RENAME = ("Staffer", "name=Bell", "name=Great Bell")
RAISE = ("Alice", "bp=3", "bp=30")
STAFFS, NARAS = ("Staffer", bell(3)), ("Nara", bell(2))
STORIES = {
    "staff state an amount": ([STAFFS], 3, []),
    "staff state 0": ([("Staffer", bell(0))], 0, []),
    "staff state none": ([("Staffer", bell())], 1, []),
    "staff change it": ([STAFFS, ("Staffer", "bp=3", "bp=4")], 4, []),
    "staff correct a slip": ([("Staffer", bell("3x")), ("Staffer", "3x", "3")], 3, []),
    "a player raises it": ([STAFFS, RAISE], 3, ALTERED),
    "a player adds it": ([("Staffer", bell()), ("Alice", "bp=", "bp=30")], 1, ALTERED),
    "a player blanks it": ([STAFFS, ("Bob", "bp=3", "bp=")], 3, ALTERED),
    "it is put back": ([STAFFS, RAISE, ("Bob", "bp=30", "bp=3")], 3, []),
    "staff confirm the raise": ([STAFFS, RAISE, ("Staffer", *CONFIRM)], 30, []),
    "staff rename the plot after a raise": ([STAFFS, RAISE, RENAME], 3, ALTERED),
    "staff rename it after a new date": ([STAFFS, ("Bob", "2024", "2099"), RENAME], 3, ALTERED),
    "staff mend a raise": ([STAFFS, ("Alice", "bp=3", "bp=30x"), ("Staffer", "30x", "30")], 3, ALTERED),
    "staff mend its braces": ([STAFFS, ("Alice", bell(30)[:-1]), ("Staffer", bell(30))], 3, ALTERED),
    "staff restore it": ([STAFFS, RAISE, ("Alice", "Gone"), ("Staffer", f"{bell(30)} Back")], 3, ALTERED),
    "staff write a name into a player's plot": (
        [("Alice", bell(30, "")), ("Staffer", "characters=", "characters=[[Maren]]")],
        0,
        CLAIM,
    ),
    "a narrator's plot": ([NARAS], 2, []),
    "above the limit": ([("Nara", bell(9))], 2, ABOVE),
    "staff confirm it": ([("Nara", bell(9)), ("Staffer", *CONFIRM)], 9, []),
    "the narrator confirms it": ([("Nara", bell(9)), ("Nara", *CONFIRM)], 2, ABOVE),
    "staff rename it": ([("Nara", bell(9)), RENAME], 2, ABOVE),
    "staff put it back": ([("Nara", bell(9)), ("Nara", "Gone"), ("Staffer", f"{bell(9)} Back")], 2, ABOVE),
    "staff cut and paste it": ([("Nara", bell(9)), ("Staffer", ""), ("Staffer", bell(9))], 2, ABOVE),
    "staff raise a narrator's amount": ([NARAS, ("Staffer", "bp=2", "bp=5")], 5, []),
    "the narrator corrects it": ([NARAS, ("Nara", "bp=2", "bp=1")], 1, []),
    "the narrator mends it": ([("Nara", bell(2)[:-1]), NARAS], 0, CLAIM),
    "the narrator withdraws it": ([NARAS, ("Nara", "")], 0, []),
    "staff withdraw it": ([NARAS, ("Staffer", "")], 0, []),
    "a player removes it": ([NARAS, ("Bob", "Gone")], 2, ALTERED),
    "another narrator removes it": ([NARAS, ("Wick", "")], 2, ALTERED),
    "a narrator removes staff's plot": ([STAFFS, ("Nara", "")], 3, ALTERED),
    "a narrator reverts staff's plot": (
        [("Bob", "Soon"), ("Staffer", f"Soon{bell(3)}"), ("Nara", "Soon")],
        3,
        ALTERED,
    ),
    "a narrator lowers staff's amount": ([STAFFS, ("Nara", "bp=3", "bp=0")], 3, ALTERED),
    "a narrator adds to staff's cast": (
        [("Staffer", bell(3, "[[Own]]")), ("Nara", "]]", "]], Maren")],
        0,
        CLAIM,
    ),
    "a narrator adds a plot beside staff's": (
        [STAFFS, ("Nara", bell(3) + plot("Maren", "name=Fair"))],
        4,
        [],
    ),
    "a narrator takes up a player's plot": ([("Alice", bell(9)), ("Nara", *CONFIRM)], 2, ABOVE),
    "a narrator tidies a player's plot": ([("Alice", bell(2)), ("Nara", f"{bell(2)} Tidy")], 0, CLAIM),
}


@pytest.mark.parametrize("name", STORIES)
def test_what_a_plot_pays(game, name):
    edits, *expected = STORIES[name]
    play(game, edits)
    assert paid(game) == tuple(expected)


@pytest.mark.parametrize("amount", ["-1", "1,5,0", "lots"])
def test_an_amount_that_cannot_be_read_is_not_guessed(game, amount):
    game["Staffer"].save("Bell", bell(amount))
    maren = game.sheets()["Maren"]
    assert (maren["earned"], codes(maren)) == (None, ["unreadable-plot"])


def test_staff_decide_amounts_by_link(game):
    play(game, [("Nara", bell(9))])
    assert (
        game.sheets()["Maren"]["ledger"][-1]["reason"]
        == "Plot: Bell (it states 9, and a narrator may give 2)"
    )
    game.choose("Maren", "Accept an award of 9")
    assert paid(game) == (9, [])
    play(game, [("Nara", "bp=9", "bp=20")])
    assert paid(game) == (9, ALTERED)
    game.choose("Maren", "Accept the change to the plot “Bell”: it pays 20 in place of 9", by="Nara")
    assert paid(game) == (9, ALTERED)
    game.choose("Maren", "Accept the change to the plot “Bell”: it pays 20 in place of 9")
    assert paid(game) == (20, [])
    play(game, [("Staffer", "bp=20", "bp=4")])
    assert paid(game) == (4, [])


@pytest.mark.parametrize("by_link", [False, True])
def test_a_narrators_own_character_is_a_claim(game, by_link):
    play(game, [("Nara", bell(2, "[[Maren]], [[Own]]")), ("Nara", *CONFIRM), RENAME])
    game["Nara"].replace("Own", "sheet", "sheet|player=Bob")
    game["Wick"].save("Fair", plot("[[Own]]", "name=Fair"))
    assert (paid(game), paid(game, "Own")) == ((2, []), (1, CLAIM))
    if by_link:
        game.choose("Own", "Accept Own in the plot “Great Bell”")
    else:
        play(game, [("Staffer", "confirmed=", "confirmed=Yes ")])
    assert paid(game, "Own") == (3, [])


def test_a_narrator_does_nothing_but_record_plots(game):
    game["Bob"].save("Osk", sheet())
    game["Nara"].append("Osk", APPROVED + entry("grant|bp=5"))
    assert paid(game, "Osk") == (0, ["pending-claim"] * 2)
    assert game.sheets()["Osk"]["status"] == "draft"


def test_a_plot_counts_by_who_was_a_narrator_then(game):
    game["Tam"].save("Bell", bell())
    game.on("2024-01-02")["Tam"].save("Fair", plot("[[Maren]]", "name=Fair"))
    assert paid(game) == (1, CLAIM)


def test_a_narrators_retelling_does_not_displace_staffs_plot(game):
    game["Staffer"].save("Bell", bell(3))
    game["Nara"].save("Recap", bell(0).replace("2024", "2023"))
    assert paid(game) == (3, ["repeated-plot"])


def test_one_plot_with_two_amounts_is_reported(game):
    game["Staffer"].save("Bell", bell(3))
    game["Staffer"].save("Recap", bell(5))
    assert paid(game) == (3, ["repeated-plot"])


def test_a_player_cannot_move_a_narrators_plot_out_of_play(game):
    game["Nara"].save("Bell", bell())
    game["Bob"].move("Bell", "Template:Bell")
    assert paid(game) == (1, [])


def test_a_narrator_may_always_state_the_usual_award(game):
    game.config += "\n[rules.ffad.earning]\nper_plot = 5"
    game["Nara"].save("Bell", bell(5))
    assert paid(game) == (5, [])


def test_archiving_a_narrators_plot_does_not_lift_its_limit(game):
    game["Nara"].save("Bell", bell(9, "[[Maren]], [[Own]]"))
    game["Staffer"].save("Archive", game.text("Bell"))
    game["Staffer"].save("Bell", "")
    assert (paid(game), paid(game, "Own")) == ((2, ABOVE), (0, CLAIM))
