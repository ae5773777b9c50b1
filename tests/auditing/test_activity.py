"""With `active_within_days`, a time award needs a recent plot or a recent edit by the owner."""

import pytest

from tests.support.paper_game import PaperGame
from tests.support.story import APPROVED, entry, plot

RULE = "rules.ffad.earning.active_within_days = 30"
"""A character that is approved on 2024-01-01 has awards on 2024-01-08, 2024-02-08 and 2024-04-08."""


@pytest.fixture
def game(tmp_path):
    game = PaperGame(tmp_path, RULE)
    game.start("Maren", "Alice", "player=Alice")
    return game


def awards(game):
    return [
        line["points"]
        for line in game.on("2024-04-20").sheets()["Maren"]["ledger"]
        if line["source"] == "time"
    ]


def test_a_missed_award_stands_at_0_and_the_schedule_goes_on(game):
    game.on("2024-04-01")["Alice"].append("Maren", "She is back.")
    assert awards(game) == [1, 0, 1]
    maren = game.sheets()["Maren"]
    assert (maren["earned"], maren["next_award"]) == (12, "2024-07-08")
    missed = "Time award 2, missed: no plot and no edit by its owner in the 30 days before"
    assert maren["ledger"][2]["reason"] == missed
    assert "Alice edits its page, on a day from 2024-06-08 to 2024-07-07." in maren["advice"][-1]
    game.config = ""
    assert awards(game) == [1, 1, 1]


@pytest.mark.parametrize(
    ("day", "points"), [("2024-01-08", 0), ("2024-01-09", 1), ("2024-02-07", 1), ("2024-02-08", 0)]
)
@pytest.mark.parametrize("by_plot", [False, True])
def test_the_edges_of_the_window(game, day, points, by_plot):
    if by_plot:
        game.on("2024-03-01")["Staffer"].save("Bell", plot("[[Maren]]", f"date={day}"))
    else:
        game.on(day)["Alice"].append("Maren", "A story.")
    assert awards(game) == [1, points, 0]


def test_a_player_cannot_forge_activity(game):
    game.on("2024-02-01")["Bob"].append("Maren", "A friend's edit.")
    game["Staffer"].append("Maren", entry("grant|bp=1"))
    game["Staffer"].save("Bell", plot("[[Nobody]]", "name=Bell|date=2024-02-01"))
    game["Staffer"].save("Fair", plot("[[Maren]]", "name=Fair|date=2024-02-20"))
    game.on("2024-04-10")["Alice"].save("Mine", plot("[[Maren]]", "name=Mine|date=2024-02-01"))
    game["Alice"].replace("Bell", "[[Nobody]]", "[[Maren]]")
    game["Alice"].replace("Fair", "2024-02-20", "2024-02-01")
    game["Staffer"].replace("Fair", "name=Fair", "name=Great Fair")
    game["Alice"].replace("Maren", "player=Alice", "player=Bob")
    game["Staffer"].append("Maren", APPROVED)
    assert awards(game) == [1, 0, 0]


def test_a_handover_keeps_the_earlier_owners_activity(game):
    game.on("2024-02-01")["Alice"].replace("Maren", "player=Alice", "player=Bob")
    game.on("2024-03-01")["Staffer"].append("Maren", APPROVED)
    game.on("2024-04-01")["Alice"].append("Maren", "No longer hers.")
    assert awards(game) == [1, 1, 0]


def test_a_game_from_a_file_can_ask_for_activity(tmp_path):
    rules = "per_award = 2\ngap_days = 10\nactive_within_days = 5"
    game = PaperGame(tmp_path, f'games = ["dots"]\n[rules.dots.earning]\n{rules}')
    game.start("Maren", "Alice", system="Dots")
    game.on("2024-01-18")["Alice"].append("Maren", "A story.")
    assert awards(game)[:3] == [0, 2, 0]


def test_a_plain_file_misses_no_award(audit_text):
    maren = audit_text("{{FFaD sheet}}{{BP entry|approved|2024-01-01}}", config=RULE)
    assert {line["points"] for line in maren["ledger"] if line["source"] == "time"} == {1}
