"""Every total, decision, owner and log outlasts an import, a move, and the renaming of an account."""

import re
import shutil

import pytest

from tests.support.bot import codes
from tests.support.challenges import answers, ask
from tests.support.choices import follow, links_on, the_link
from tests.support.hurried import InProcess
from tests.support.mediawiki import PASSWORD
from tests.support.people import Wiki
from tests.support.rendered import visible
from tests.support.story import entry, plot, sheet

DASHBOARD, PIP = "Project:Sheet audit", "User:Bob/Pip"
CONFIG = 'install = ["ffad"]\nbot_accounts = ["SheetBot"]\nstaff.accounts = ["Staffer"]\n'
RIGHT = {
    "Maren": (10 + 2 + 3, "Alice", "active", []),
    "Osk": (10 + 2, "Bob", "active", ["pending-claim", "pending-claim"]),
    PIP: (10, "Bob", "active", []),
    "Wren": (10, "Alice", "draft", ["sent-back"]),
}


def standing(bot):
    sheets = bot.sheets().items()
    return {title: (each["earned"], each["owner"], each["status"], codes(each)) for title, each in sheets}


def roll(character):
    return ask(character, attribute="Prowess", skill="Combat", difficulty="Hard")


def log_of(wiki, title):
    """The records in the log to which a character's sheet links."""
    wiki["Admin"].call("purge", titles=title)
    number = re.search(r'/Challenges/(\d+)"', wiki.html(title))[1]
    return answers(wiki.text(f"{DASHBOARD}/Challenges/{number}"))


@pytest.fixture
def bot(wiki, tmp_path):
    """Plays a short game, which leaves the wiki as `RIGHT` says."""
    bot, alice, bob, staff = InProcess(tmp_path, wiki.api), wiki["Alice"], wiki["Bob"], wiki["Staffer"]

    def decide(*labels):
        bot.apply("run")
        links = links_on(wiki, DASHBOARD)
        for words in labels:
            follow(staff, the_link(links, words), lambda text: text.replace("reason=", "reason=Not yet"))

    bot.configure(CONFIG)
    bot.apply("init")
    alice.save("Maren", sheet("player=Alice|combat=1"))
    bob.save("Osk", sheet("player=Bob|combat=2"))
    bob.save(PIP, sheet("combat=1"))
    alice.save("Wren", sheet("player=Alice"))
    decide("Send back Wren", *(f"Approve this version of {title}" for title in ("Maren", "Osk", PIP)))
    staff.save("The Bell", f"It rang.\n{plot('[[Maren]], [[Osk]]', 'name=Bell|bp=2')}")
    alice.append("Maren", entry("grant||3|A song"))
    bob.append("Osk", entry("grant||50|Why not") + entry("grant||6|A map"))
    decide("Accept the plot", "Accept a grant of +3", "Refuse a grant of +50")
    alice.save("Scene", roll("Maren"))
    bob.append("Scene", roll("Osk"))
    bot.apply("run")
    assert standing(bot) == RIGHT
    return bot


def test_an_import_into_a_wiki_that_has_a_page(wiki, bot, installed_wiki, tmp_path):
    shutil.copytree(installed_wiki, tmp_path / "second", ignore=shutil.ignore_patterns("l10n"))
    second = Wiki(tmp_path / "second")
    second.start()
    try:
        second["Admin"].save("Welcome", "This page shifts every id by one.")
        second.load_file(wiki.export(tmp_path / "wiki.xml"))
        moved = InProcess(tmp_path, second.api)
        assert standing(moved) == RIGHT
        assert "Fortune 14" not in visible(second.html("Osk")), "it must not show another's totals"

        edits = moved.apply("run")
        assert [edit for edit in edits if edit["job"] in ("counts", "challenge", "notice")] == []
        assert standing(moved) == RIGHT and moved.apply("run") == []
        for title in (*RIGHT, "Scene"):
            assert visible(second.html(title)) == visible(wiki.html(title))
        assert list(links_on(second, DASHBOARD)) == list(links_on(wiki, DASHBOARD))
        second["Bob"].append("Scene", f"== Later ==\n{roll('Osk')}")
        moved.apply("run")
        marens, *osks = answers(second.text("Scene"))
        assert (log_of(second, "Maren"), log_of(second, "Osk"), len(osks)) == ([marens], osks, 2)
    finally:
        second.stop()


def test_moves_of_a_sheet_a_plot_and_a_scene(wiki, bot):
    log = log_of(wiki, "Maren")
    for title, to in {"Maren": "Mab", "The Bell": "Old Bell", "Scene": "Cliff", "Wren": "Tansy"}.items():
        wiki["Alice"].move(title, to)
    bot.apply("run")
    assert standing(bot) == {{"Maren": "Mab", "Wren": "Tansy"}.get(t, t): each for t, each in RIGHT.items()}
    assert log_of(wiki, "Mab") == log and "Copy" not in visible(wiki.html("Cliff"))


def test_a_newcomer_gains_nothing_by_a_renamed_players_name(wiki, bot):
    wiki.rename("Bob", "Robin")
    wiki.maintain("createAndPromote", "Bob", PASSWORD)
    wiki.forget_people()
    now = standing(bot)
    pip = next(title for title in now if title.endswith("Pip"))
    assert now["Osk"] == (12, "Robin", "active", ["pending-claim", "pending-claim"])
    assert now[pip] == (10, "Robin", "active", [])

    wiki["Bob"].save("Theft", roll(pip))
    wiki["Robin"].save("Play", roll(pip))
    wiki["Robin"].append(pip, entry("grant||4|Please"))
    bot.apply("run")
    follow(wiki["Staffer"], the_link(links_on(wiki, DASHBOARD), "Refuse a grant of +4"))
    bot.apply("run")
    assert "refused" in answers(wiki.text("Theft"))[0] and "result" in answers(wiki.text("Play"))[0]
    assert "Pip" in wiki.text("User talk:Robin") and "Pip" not in (wiki.text("User talk:Bob") or "")


def test_the_renaming_of_staff_and_of_the_bot(wiki, bot):
    log = log_of(wiki, "Osk")
    wiki.rename("Staffer", "Warden")
    wiki.rename("SheetBot", "Keeper")
    wiki.forget_people()
    bot.env["WIKIBOT_USERNAME"] = "Keeper@wikibot"
    assert standing(bot) == RIGHT

    edits = bot.apply("run")
    assert [
        edit for edit in edits if edit["job"] in ("counts", "challenge", "notice") or edit["reason"]
    ] == []
    assert standing(bot) == RIGHT and log_of(wiki, "Osk") == log
    assert "Approved" in visible(wiki.html("Maren")) and "Copy" not in visible(wiki.html("Scene"))
    follow(wiki["Warden"], the_link(links_on(wiki, DASHBOARD), "Accept a grant of +6"))
    assert standing(bot)["Osk"][0] == 18
