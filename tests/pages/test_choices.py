"""Staff run the game by following links and pressing Save, on a real wiki."""

import json
import re

from tests.support.bot import codes
from tests.support.choices import follow, links_on, the_link
from tests.support.rendered import visible
from tests.support.story import APPROVED, PaperWiki, entry, plot, sheet
from wikibot.wikitext.quoting import escape

DASHBOARD, SETTINGS = "Project:Sheet audit", "MediaWiki:Wikibot.json"
ODD = "O'Malley & ''Sons'' = 100+"
REASON = escape("}}{{BP entry|grant||99 $1 __NOTOC__ ~~~~ </includeonly> bp=7")


def test_staff_decide_with_a_link_and_save(wiki, bot):
    alice, staff = wiki["Alice"], wiki["Staffer"]
    bot.configure('install = ["ffad"]')
    bot.apply("init")
    alice.save(ODD, sheet("combat=2"))
    staff.save("Osk", sheet("player=Alice|combat=2"))
    staff.append("Osk", APPROVED + entry("grant||1"))
    alice.replace("Osk", "combat=2", "combat=1|powers=Grip (+2): holding on to ropes")
    alice.replace("Osk", "grant||1", "grant||5")
    alice.append("Osk", entry(f"grant|2024-03-01|9|{REASON}"))
    alice.save("Bell", plot("[[Osk]]"))
    bot.apply("run")
    assert "The reason given is “}}{{BP entry|grant||99 $1" in visible(wiki.html(DASHBOARD))

    links = links_on(wiki, DASHBOARD)
    alice.replace(ODD, "combat=2", "combat=2|powers=Flight (+2): gliding from roofs")
    follow(staff, links[ODD, f"Approve this version of {ODD}"])
    follow(alice, the_link(links, "Accept a grant of +5 BP in place of a grant of +1 BP"))
    for words in ("Refuse a grant of +5", "Refuse a grant of +9", "Accept the power Grip", "Accept the plot"):
        follow(staff, the_link(links, words))
    assert "Accept the plot “Bell” dated 2024-05-12, which pays" in staff.history("Bell")[0]["comment"]
    bot.apply("run")

    sheets = bot.sheets()
    assert (sheets[ODD]["status"], codes(sheets[ODD])) == ("active", ["power-needs-review"])
    assert sheets["Osk"]["earned"] == 12
    assert [f["code"] for f in sheets["Osk"]["findings"] if f["severity"] == "error"] == ["trait-lowered"]
    assert "Staffer refused this" in visible(wiki.html("Talk:Osk"))
    assert {label.partition(" for Osk")[0] for page, label in links_on(wiki, DASHBOARD) if page == "Osk"} == {
        *("Accept Combat +1 in place of +2", "Refuse Combat +1 in place of +2"),
        "Refuse the decision “Accept a grant of +5 BP in place of a grant of +1 BP",
    }
    assert "==" not in wiki.text("Osk") + wiki.text("Bell")

    statement = next(
        e["title"] for e in wiki.edits_by() if "/Statement/" in e["title"] and "Osk" in wiki.text(e["title"])
    )
    links = links_on(wiki, statement)
    for _ in range(2):
        # The second time is what Back and Save would do.
        follow(
            staff, links["Osk", "Grant BP to Osk"], lambda text: text.replace("bp=|note=", "bp=3|note=Fair")
        )
    follow(staff, links["Osk", "Dock BP from Osk"], lambda text: text.replace("bp=", "bp=2"))
    follow(staff, links["Osk", "Pause Osk"])
    osk = bot.sheets()["Osk"]
    assert (osk["earned"], osk["status"]) == (13, "paused")
    assert any("the same grant had just been saved" in finding["message"] for finding in osk["findings"])

    alice.move("Osk", "Oskar")
    follow(staff, links["Osk", "Dock BP from Osk"], lambda text: text.replace("bp=", "bp=4"))
    bot.apply("run")
    follow(staff, the_link(links_on(wiki, DASHBOARD), "Accept a dock of −4 BP for Oskar"))
    assert bot.sheets()["Oskar"]["earned"] == 9


def test_held_counts_name_their_cause_and_are_released_one_or_all(wiki, bot):
    titles, staff = ("Maren", "Osk", "Wren"), wiki["Staffer"]
    bot.configure('install = ["ffad"]')
    bot.apply("init")
    for title in titles:
        staff.save(title, sheet())
        staff.append(title, APPROVED)
        for user, points in (("Alice", 108), ("Bob", 1), ("Staffer", 1)):
            wiki[user].append(title, entry(f"grant||{points}|From {user}"))

    def run_with(total):
        accounts = {120: ["Alice", "Bob"], 12: ["Bob"], 11: []}[total]
        wiki["Admin"].save(SETTINGS, json.dumps({"staff": {"accounts": accounts}}))
        bot.apply("run")
        return [re.search(r"bp earned *= *(\d+)", wiki.text(title))[1] for title in titles]

    assert run_with(120) == run_with(12) == ["120"] * 3
    assert "Admin has changed the settings" in visible(wiki.html(DASHBOARD))
    everything = the_link(links_on(wiki, DASHBOARD), "Accept all 3")
    follow(wiki["Alice"], everything)
    follow(staff, the_link(links_on(wiki, DASHBOARD), "Accept the loss for Wren, and a total of 12"))
    assert run_with(12) == ["120", "120", "12"]

    follow(staff, everything)
    assert run_with(11) == ["120", "120", "12"]
    assert run_with(12) == ["12"] * 3
    assert "Held counts" not in wiki.text(DASHBOARD)


def test_a_loss_is_asked_about_although_another_award_covers_it(wiki, bot):
    staff = wiki["Staffer"]
    wiki["Alice"].save("Osk", sheet())
    staff.append("Osk", APPROVED)
    staff.save("Bell", plot("Osk", "name=Bell|bp=3"))
    bot.apply("run")
    staff.do("delete", title="Bell")
    staff.save("Fair", plot("Osk", "name=Fair|bp=3"))
    osk = bot.sheets()["Osk"]
    assert (osk["earned"], codes(osk)) == (13, ["counts-held"])
    [decision] = osk["findings"][0]["decisions"]
    staff.append(decision["page"], decision["paste"])
    assert codes(bot.sheets()["Osk"]) == []


def test_a_plot_that_names_a_stranger_too_is_one_question(command, tmp_path):
    wiki = PaperWiki(upgraded=True)
    wiki["Alice"].save("Maren", sheet())
    wiki["Alice"].save("Bell", plot("[[Maren]], [[Nobody]]"))
    edits = command("run", wiki.export(tmp_path / "wiki.xml"), "--staff", "Staffer", "--format", "json")
    assert edits.data["edits"][-1]["diff"].count("The page has the plot “Bell”") == 1
