"""Staff run the game by following links and pressing Save, on a real wiki."""

import json
import re

from tests.support.bot import codes
from tests.support.choices import follow, links_on
from tests.support.rendered import parsed, visible
from tests.support.story import APPROVED, entry, plot, sheet
from wikibot.wikitext.quoting import escape

DASHBOARD, SETTINGS = "Project:Sheet audit", "MediaWiki:Wikibot.json"
ODD = "O'Malley & ''Sons'' = 100+"
REASON = escape("}}{{BP entry|grant||99 $1 __NOTOC__ ~~~~ </includeonly> bp=7")


def test_staff_decide_with_a_link_and_save(wiki, bot):
    alice, staff = wiki["Alice"], wiki["Staffer"]
    bot.configure('install = ["ffad"]')
    bot.apply("init")
    alice.save(ODD, sheet("combat=2"))
    staff.save("Osk", sheet("player=Alice|combat=2") + APPROVED + entry("grant||1"))
    alice.replace("Osk", "combat=2", "combat=1|powers=Grip (+2): holding on to ropes")
    alice.replace("Osk", "grant||1", "grant||5")
    alice.append("Osk", entry(f"grant|2024-03-01|9|{REASON}"))
    alice.save("Bell", plot("[[Osk]]"))
    bot.apply("run")
    assert "The reason given is “}}{{BP entry|grant||99 $1" in visible(wiki.html(DASHBOARD))

    links = links_on(wiki, DASHBOARD)
    alice.replace(ODD, "combat=2", "combat=2|powers=Flight (+2): gliding from roofs")
    follow(staff, links[ODD, "Approve this version"])
    follow(alice, links["Osk", "Accept +5"])
    for label in ("Refuse, keep +1", "Refuse, pay nothing", "Accept Grip"):
        follow(staff, links["Osk", label])
    follow(staff, links["Bell", "Accept, pay Osk"])
    bot.apply("run")

    sheets = bot.sheets()
    assert (sheets[ODD]["status"], codes(sheets[ODD])) == ("active", ["power-needs-review"])
    assert sheets["Osk"]["earned"] == 12
    assert [f["code"] for f in sheets["Osk"]["findings"] if f["severity"] == "error"] == ["trait-lowered"]
    assert "Staffer refused this" in visible(wiki.html("Talk:Osk"))
    assert {label for page, label in links_on(wiki, DASHBOARD) if page == "Osk"} == {
        *("Accept +1", "Refuse, keep +2"),
        "Refuse the entry",
    }
    refusal = next(line for line in wiki.text("Osk").splitlines() if "Refuse, pay nothing" in line)
    shown = parsed(wiki, refusal, "Osk")
    assert "“}}{{BP entry|grant||99 $1" in visible(shown["text"])
    assert shown["text"].count("wikibot-entry") == 1

    statement = next(
        e["title"] for e in wiki.edits_by() if "/Statement/" in e["title"] and "Osk" in wiki.text(e["title"])
    )
    links = links_on(wiki, statement)
    follow(staff, links["Osk", "Grant"], lambda text: text.replace("bp=1|note=", "bp=3|note=Ran the fair"))
    follow(staff, links["Osk", "Dock"], lambda text: re.sub(r"bp=[^|]*", "bp=2", text))
    follow(staff, links["Osk", "Pause"])
    osk = bot.sheets()["Osk"]
    assert (osk["earned"], osk["status"]) == (13, "paused")


def test_held_counts_name_their_cause_and_are_released_one_or_all(wiki, bot):
    titles, staff = ("Maren", "Osk", "Wren"), wiki["Staffer"]
    bot.configure('install = ["ffad"]')
    bot.apply("init")
    for title in titles:
        staff.save(title, sheet() + APPROVED)

    def run_with(starting):
        wiki["Admin"].save(SETTINGS, json.dumps({"rules": {"ffad": {"earning": {"starting": starting}}}}))
        bot.apply("run")
        return [re.search(r"bp earned *= *(\d+)", wiki.text(title))[1] for title in titles]

    assert run_with(120) == run_with(12) == ["120"] * 3
    assert "Admin has changed the settings" in visible(wiki.html(DASHBOARD))
    [(page, everything)] = [
        (p, link) for (p, label), link in links_on(wiki, DASHBOARD).items() if "all 3" in label
    ]
    follow(wiki["Alice"], everything)
    follow(staff, links_on(wiki, DASHBOARD)[page, "Accept 12"])
    assert run_with(12) == ["120", "120", "12"]

    follow(staff, everything)
    assert run_with(11) == ["120", "120", "12"]
    assert run_with(12) == ["12"] * 3
    assert "Held counts" not in wiki.text(DASHBOARD)
