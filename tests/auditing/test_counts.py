"""What `award` writes, and what it holds back."""

import re
import shutil

import pytest

from tests.support.bot import codes
from tests.support.hurried import InProcess
from tests.support.story import APPROVED, entry, plot, sheet


@pytest.fixture
def bot(wiki, tmp_path):
    return InProcess(tmp_path, wiki.api)


def earned(wiki, *titles):
    return [int(re.search(r"bp earned *= *(-?\d+)", wiki.text(title))[1]) for title in titles]


def summary(wiki, title):
    return wiki["Admin"].history(title, limit=1)[0]["comment"]


def test_award_catches_up_once_says_why_and_puts_a_typed_count_right(wiki, bot):
    entries = entry("approved|2024-01-24") + entry("paused|2024-08-01")
    start = sheet("player=Alice|combat=1") + entries
    counted = (
        sheet("player=Alice|combat=1|bp earned=11|bp spent=1|fortune=10|next award=2024-02-29") + entries
    )
    wiki.load(
        {
            "Maren": [
                ("2024-01-23", "Alice", sheet()),
                ("2024-01-24", "Staffer", start),
                ("2024-02-01", "SheetBot", counted),
            ]
        }
    )
    wiki["Staffer"].save("Bell", plot("Maren"))

    bot.apply("award")
    assert (
        wiki.text("Maren")
        == sheet("player=Alice|combat=1|bp earned=15|bp spent=1|fortune=14|next award=") + entries
    )
    assert summary(wiki, "Maren").startswith(
        "15 BP earned, 1 spent, Fortune 14: +1 Time award 2 (2024-02-29); +1 Time award 3 (2024-04-30);"
        " +1 Plot: Bell (2024-05-12); +1 Time award 4 (2024-07-31)"
    )
    assert bot.apply("award") == []

    wiki["Alice"].replace("Maren", "earned=15", "earned=99")
    assert bot.sheets()["Maren"]["findings"] == []
    wiki["Staffer"].save("Fair", plot("Maren", "date=2024-05-12"))
    wiki["Staffer"].append("Maren", entry("grant|2024-06-01|-3|Absent"))
    bot.apply("award")
    assert "Fortune 12: +1 Plot: Fair (2024-05-12); −3 Dock: Absent (2024-06-01) (" in summary(wiki, "Maren")

    wiki["Alice"].replace("Maren", "earned=13", "earned=99")
    bot.apply("award")
    assert summary(wiki, "Maren").startswith("Counts brought up to date: 13 BP earned")


def test_a_fall_that_staff_did_not_enter_is_held(wiki, bot, tmp_path):
    staff, grant = wiki["Staffer"], entry("grant||2")
    titles = ["Deleted", "Typed", "Hidden", "Unlisted", "Removed", "Uncast", "Blanked"]
    for title in titles:
        staff.save(title, sheet("player=Alice") + APPROVED)
    staff.save("Bell", plot("Deleted, Typed"))
    staff.save("Fair", plot("Uncast", "name=Fair"))
    staff.save("Feast", plot("Blanked", "name=Feast"))
    hidden = staff.append("Hidden", grant)
    staff.append("Removed", grant)
    wiki["Bob"].append("Unlisted", grant)
    # There is no index yet, so only recent changes know of this plot.
    staff.save("Hunt", plot("Blanked", "name=Hunt"))
    wiki["Alice"].save("Hunt", "")
    assert codes(bot.sheets("--page", "Blanked")["Blanked"]) == ["plot-altered"]
    bot.apply("award", "--staff", "Bob")
    assert earned(wiki, *titles) == [11, 11, 12, 12, 12, 11, 12]

    staff.do("delete", title="Bell")
    wiki["Alice"].save("Typed", re.sub(r"(earned *= *)11", r"\g<1>10", wiki.text("Typed")))
    staff.hide("Hidden", hidden, "user")
    staff.replace("Removed", grant, "")
    staff.replace("Fair", "Uncast", "")
    wiki["Bob"].save("Feast", "")
    # With the cache gone and recent changes expired, only the index knows of the blanked plots.
    shutil.rmtree(tmp_path / "cache")
    wiki.maintain("sql", "--query", "DELETE FROM recentchanges")

    held = [title for title, found in bot.sheets().items() if "counts-held" in codes(found)]
    assert held == ["Deleted", "Hidden", "Typed", "Unlisted"]
    bot.apply("award")
    assert earned(wiki, *titles) == [11, 10, 12, 12, 10, 10, 12]
    assert "−2 Reversal of Grant" in summary(wiki, "Removed")

    bot.apply("award", "--allow-decrease")
    assert earned(wiki, *titles) == [10, 10, 10, 10, 10, 10, 12]
    assert "−1 Recount of earlier records" in summary(wiki, "Deleted")
    assert not any("counts-held" in codes(found) for found in bot.sheets().values())


def test_figures_that_were_undone_hold_nothing_back(wiki, bot):
    wiki["Staffer"].save("Maren", sheet("player=Alice") + APPROVED)
    bot.apply("award")
    wiki["Alice"].append("Maren", entry("grant||40"))
    bot.apply("award", "--staff", "Alice")
    assert codes(bot.sheets()["Maren"]) == ["counts-held", "pending-claim"]

    bot.apply("undo", re.search(r"run (\S+)\)", summary(wiki, "Maren"))[1])
    wiki["Staffer"].append("Maren", entry("grant||1"))
    bot.apply("award")
    assert earned(wiki, "Maren") == [11]


def test_a_draft_keeps_a_number_that_a_person_typed(wiki, bot):
    wiki["Alice"].save("Maren", sheet("combat=1|bp earned=40|bp spent="))
    bot.apply("award")
    wiki["Alice"].replace("Maren", "combat=1", "combat=2")
    bot.apply("award")
    assert "bp earned=40|bp spent=2" in wiki.text("Maren")
    found = bot.sheets()["Maren"]
    assert (found["verdict"], codes(found)) == ("ok", ["count-differs"])

    wiki["Staffer"].append("Maren", APPROVED)
    bot.apply("award")
    assert earned(wiki, "Maren") == [10]
