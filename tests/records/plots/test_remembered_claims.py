"""Staff's copy of a player's plot stays a claim, however hard the original is to find."""

import time

import pytest

from tests.support.bot import codes
from tests.support.hurried import InProcess
from tests.support.story import APPROVED, plot, sheet
from wikibot.sources import discovery

RICH = plot("[[Maren]]", "name=Bell|bp=30")


@pytest.fixture
def bot(wiki, tmp_path):
    wiki.mark_upgraded()
    wiki["Alice"].save("Maren", sheet())
    wiki["Staffer"].append("Maren", APPROVED)
    return InProcess(tmp_path, wiki.api)


def maren(bot, *arguments):
    found = bot.sheets(*arguments)["Maren"]
    return found["earned"], codes(found)


def test_the_original_is_deleted(wiki, bot, command, tmp_path):
    wiki["Alice"].save("Bell", RICH)
    wiki["Staffer"].save("Ford", honest := plot("[[Maren]]", "name=Ford|bp=2"))
    wiki["Alice"].append("Bell", honest)
    bot.apply("award")
    time.sleep(1)  # The wiki's times are whole seconds.
    wiki["Staffer"].save("Archive", RICH)
    wiki["Admin"].do("delete", title="Bell")
    assert maren(bot) == (12, ["plot-claim"])

    bot.apply("award")
    assert maren(bot) == maren(bot, "--page", "Maren") == (12, ["plot-claim"])
    command.configure('bot_accounts = ["SheetBot"]\nstaff.accounts = ["Staffer"]')
    assert maren(command, wiki.export(tmp_path / "wiki.xml")) == (12, ["plot-claim"])
    wiki["Staffer"].append("Archive", bot.sheets()["Maren"]["findings"][0]["paste"])
    assert maren(bot) == (42, [])


def test_the_original_stands_in_a_comment_on_a_busy_wiki(wiki, bot, monkeypatch):
    bot.apply("award")
    wiki["Alice"].save("Tavern", f"A quiet night. <!--{RICH}-->")
    wiki["Staffer"].save("Bell", RICH)
    assert maren(bot) == maren(bot, "--page", "Maren") == (10, ["plot-claim"])

    monkeypatch.setattr(discovery, "LATEST_CHANGES", 1)
    assert maren(bot) == maren(bot, "--page", "Maren") == (10, ["plot-claim"])
