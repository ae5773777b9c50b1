"""What players see on a wiki that has only the templates."""

import re

from tests.support.hurried import InProcess
from tests.support.rendered import visible
from tests.support.story import APPROVED, sheet


def test_no_text_shows_the_totals_of_another_and_each_next_step_has_a_price(wiki, tmp_path):
    bot, alice = InProcess(tmp_path, wiki.api), wiki["Alice"]
    bot.configure('install = ["ffad"]')
    bot.apply("init")
    first = alice.save("Osk", sheet("prowess=1|combat=1"))
    wiki["Staffer"].append("Osk", APPROVED)
    alice.replace("Osk", "prowess=1", "prowess=2")
    alice.save("Maren", sheet("powers=Night Eyes, sees in the dark"))
    bot.apply("run")
    latest = alice.history("Osk")[0]["revid"]

    def shown(**what):
        return visible(alice.call("parse", prop="text", **what)["parse"]["text"])

    # VisualEditor previews with the saved page's title and revision.
    same = shown(title="Osk", revid=latest, text=sheet("prowess=2|combat=1"))
    assert "Approved" in same and "BP spent 3" in same
    for other in (shown(title="Osk", revid=latest, text=sheet("prowess=9|combat=3")), shown(oldid=first)):
        assert "no totals for this version" in other
        assert "Approved" not in other and "BP spent" not in other

    assert "1 thing to check" in shown(page="Maren")
    page_id = alice.call("query", titles="Osk")["query"]["pages"][0]["pageid"]
    steps = shown(page=f"Project:Sheet audit/Statement/{page_id}").partition("What each next step costs")[2]
    assert re.search(r"Prowess \+3,[^.]*? 1 BP", steps) and "Combat +2" in steps

    # A link that adds a section keeps the plain form and its intro, even with VisualEditor.
    assert re.search(r"New_character_[^\"]*section=new", wiki.html("Help:Character sheets"))
    for name in ("", "Unit #7", "Kit [the Fox]", "Help: Me", "Wren"):
        offer = shown(title="User:Alice/New character 2026-01-01 120000", text=sheet(f"name={name}"))
        assert ("Give it its own name" if name == "Wren" else "Choose a title for it") in offer
