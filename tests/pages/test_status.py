"""What the dashboard says about the bot itself, on a real wiki."""

import re
import time

import pytest

from tests.support.hurried import InProcess
from tests.support.rendered import junk_in, parsed, visible
from tests.support.sheets import add_sheets

DASHBOARD = "Project:Sheet audit"
STOP = "User:SheetBot/Stop"
SETTINGS = "MediaWiki:Wikibot.json"


@pytest.fixture
def bot(wiki, tmp_path):
    return InProcess(tmp_path, wiki.api)


LAST_RAN = r"The bot last ran at [-\d: ]+ UTC or since, and looks at a change within an hour\."


def shown(wiki, title=DASHBOARD):
    markup = parsed(wiki, wiki.text(title), title)["text"]
    assert junk_in(markup) == []
    return visible(markup)


def test_the_dashboard_shows_a_stop_and_only_staff_lift_theirs(wiki, bot):
    def reasons():
        return {edit["reason"] for edit in bot("run", "--apply", "--format", "json").data["edits"]}

    bot.apply("init", "--page", DASHBOARD)
    assert shown(wiki).startswith("Stop the bot by saving a reason Once the audit bot has run")
    add_sheets(wiki, "Maren")

    wiki.configure("$wgJobRunRate = 0;")
    assert "stopped" not in wiki.html(DASHBOARD)
    wiki["Staffer"].save(STOP, "Wrong totals.")
    assert shown(wiki).startswith("The bot is stopped (the stop page was last edited by Staffer")
    time.sleep(1)  # The wiki's cache counts in whole seconds.
    assert reasons() == {f"{STOP} is not empty"}
    assert "The bot is stopped" in wiki.html(DASHBOARD), "it does not wait for the wiki's job queue"

    # Neither emptying the page, nor staff's protecting it, nor moving its history away lifts the stop.
    wiki["Bob"].save(STOP, "")
    assert shown(wiki).startswith("The stop page was emptied (last edited by Bob")
    wiki["Admin"].do("protect", title=STOP, protections="edit=autoconfirmed")
    wiki["Bob"].move(STOP, "User:Bob/Gone")
    wiki["Bob"].save(STOP, "")
    (reason,) = reasons()
    assert reason.startswith("Staffer stopped the bot")
    assert len(wiki.edits_by()) == 1

    wiki["Admin"].save(STOP, "Checked.")
    wiki["Admin"].save(STOP, "")
    wiki["Bob"].save(STOP, "My own stop.")
    wiki["Alice"].save(STOP, "")
    assert reasons() == {None}
    assert re.match(f"{LAST_RAN} Stop the bot by saving a reason 1 character", shown(wiki))


def test_the_dashboard_shows_unreadable_settings_and_unsaved_pages_while_they_last(wiki, bot):
    board = "Help:Standings"
    wiki["Admin"].save(SETTINGS, f'{{"dashboard": "{board}"}}')
    add_sheets(wiki, "Maren", "Osk")
    wiki["Admin"].do("protect", title="Osk", protections="edit=sysop")
    bot.apply("run", status=1)
    assert "could not save these pages. It tries again at each run. Osk: " in shown(wiki, board)
    wiki["Bob"].replace(board, "== Characters ==", "Hello.\n== Characters ==")

    mistakes = {
        '"notfy": true': "unknown key notfy. Did you mean notify?",
        '"rules": {"ffad": {"earning": {"startng": 12}}}': "Did you mean starting?",
        '"namespaces": ["[[Nowhere]]"]': "names [[Nowhere]], which this wiki does not have",
    }
    for mistake, message in mistakes.items():
        wiki["Admin"].save(SETTINGS, f'{{"dashboard": "{board}", {mistake}}}')
        bot("run", "--apply").assert_could_not_run(message)
        seen = visible(wiki.html(board))
        assert seen.count("cannot read its settings") == seen.count(message) == 1
        assert "Maren" in seen and seen.endswith("Hello.")
    edits = len(wiki.edits_by())
    bot("run", "--apply").assert_could_not_run("Nowhere")

    # A mistake on the bot's own machine is not the wiki's business.
    wiki["Admin"].save(SETTINGS, f'{{"dashboard": "{board}"}}')
    bot.configure('namespaces = ["Private"]')
    bot("run", "--apply").assert_could_not_run("Private")
    assert len(wiki.edits_by()) == edits

    bot.configure("")
    wiki["Admin"].do("protect", title="Osk", protections="edit=all")
    bot.apply("run")
    assert re.match(f"{LAST_RAN} Stop the bot by saving a reason 2 characters", shown(wiki, board))
    assert wiki.text(DASHBOARD) is None
