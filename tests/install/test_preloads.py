"""A player cannot choose what staff's links put in the edit box."""

import time

from tests.support.choices import follow, links_on
from tests.support.rendered import visible
from tests.support.story import entry, sheet

DASHBOARD, PRELOAD, PLOT_FORM = "Project:Sheet audit", "Template:BP entry/preload", "Template:TP/preload"
FORGERY = entry("grant||99")


def test_links_are_off_from_a_players_edit_until_the_bot_has_undone_it(wiki, hurried):
    bot, alice, staff = hurried, wiki["Alice"], wiki["Staffer"]
    bot.apply("init", *(f"--page={title}" for title in (PRELOAD, PLOT_FORM, "Template:Wikibot statement")))
    alice.save("Wren", sheet())
    statement = next(edit["title"] for edit in bot.apply("run") if edit["job"] == "statement")

    def offered():
        wiki.maintain("runJobs", "--quiet")
        return [("Wren", "Approve this version") in links_on(wiki, title) for title in (DASHBOARD, statement)]

    def restored():
        return [edit["title"] for edit in bot.apply("run") if edit["job"] == "init"]

    assert offered() == [True, True]
    time.sleep(1)  # The wiki does not refresh a page in the second in which it cached it.
    alice.replace(PRELOAD, "$1}}", "$1}}" + FORGERY)
    alice.append(PLOT_FORM, "{{TP|characters=[[Wren]]|bp=99}}")
    staff.append(PLOT_FORM, "<noinclude>Tidied.</noinclude>")
    assert offered() == [False, False]
    assert "The links for staff are off" in visible(wiki.html(DASHBOARD))

    time.sleep(1)
    run = bot("run", "--apply", "--throttle", 0, "--format", "json").data["run"]
    assert f"Alice changed {PRELOAD}" in visible(wiki.html(DASHBOARD))
    assert offered() == [True, True]
    assert bot.apply("run") == []
    bot.apply("undo", run)
    assert "99}}" not in wiki.text(PRELOAD) + wiki.text(PLOT_FORM)

    # A player who covers their tracks is reported too, and staff's own version stays.
    alice.replace(PRELOAD, "$1}}", "$1}}" + FORGERY)
    alice.replace(PRELOAD, FORGERY, "")
    assert restored() == [PRELOAD]
    staff.replace(PRELOAD, "{{BP entry", "* {{BP entry")
    assert restored() == []
    assert offered() == [True, True]

    alice.replace(DASHBOARD, "type%3Dapproved", "type%3Dgrant%7Cbp%3D99")
    bot.apply("run")
    assert "bp%3D99" in visible(wiki.html(DASHBOARD)), "her version is kept, but is no link"
    follow(staff, links_on(wiki, DASHBOARD)["Wren", "Approve this version"])
    wren = bot.sheets()["Wren"]
    assert (wren["status"], wren["earned"]) == ("active", 10)
