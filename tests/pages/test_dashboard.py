"""The dashboard on a real wiki."""

import html
import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.hurried import InProcess
from tests.support.statements import DEMO

DASHBOARD = "Project:Sheet audit"
MARKUP = "</nowiki>~~~~ [[Category:Oops]] <i>x</i> ''y'' {{!}} http://example.org/"


@pytest.fixture
def bot(wiki, tmp_path):
    return InProcess(tmp_path, wiki.api)


def sheet(fields=""):
    return "{{FFaD sheet|player=Alice" + fields + "}}"


def days_ago(days):
    return str(datetime.now(UTC).date() - timedelta(days))


def approved(days=900):
    return "\n{{BP entry|approved|" + days_ago(days) + "}}"


def sections(wiki, title=DASHBOARD):
    """The visible text under each heading."""
    _, *pieces = re.split(r"<h[23]\b.*?>(.*?)</h[23]>", wiki.html(title))
    texts = [" ".join(html.unescape(re.sub(r"(?s)<.*?>", " ", piece)).split()) for piece in pieces]
    return dict(zip(texts[::2], texts[1::2], strict=True))


def pastes(wiki):
    """The text that the dashboard offers for each page."""
    found = re.findall(r"<li><b><a [^>]*>(.*?)</a>.*?<code[^>]*>(.*?)</code>", wiki.html(DASHBOARD))
    return {html.unescape(title): html.unescape(text) for title, text in found}


def saved(edits):
    return sorted(e["title"].partition(":")[2] for e in edits if e["job"] == "dashboard")


def test_it_lists_what_needs_staff_and_its_text_settles_each_item(wiki, bot):
    alice, staffer = wiki["Alice"], wiki["Staffer"]
    draft = alice.save("Wren", sheet())
    staffer.save("Bram", sheet() + approved())
    claim = alice.append("Bram", "{{BP entry|grant|bp=3}}")
    staffer.save("Grist", sheet() + approved() + "\n{{BP entry|grant|2024-06-20|1}}")
    alice.replace("Grist", "\n{{BP entry|grant|2024-06-20|1}}", "")
    staffer.save("Sable", sheet() + approved())
    alice.save("Sable", sheet("|powers=Shadow (+1, 1 BP): hiding in crowds") + approved())
    staffer.save("Osk", "{{nobots}}" + sheet("|combat=3") + approved(2))
    staffer.save("Mine", "{{FFaD sheet|player=Staffer}}" + approved() + "{{BP entry|grant|bp=5}}")
    for title in ("Dee", "Lot"):
        alice.save(title, "The page is hers.")
    staffer.save("Dee", "{{D6 sheet|abilities=Agility 3|vocation=Thief}}" + approved())
    staffer.save("Lot", "{{LotFP sheet|class=Specialist|level=2}}" + approved())
    staffer.save("Caravan", "{{TP|date=2024-06-29|characters=[[Sabel]]}}")
    bot.apply("run")

    shown = sections(wiki)
    assert list(shown) == [
        *("Needs staff", "Ready for approval", "Claims and tampering", "Reviews", "Plots"),
        *(
            "Errors",
            "Awards to staff's own characters",
            "Characters",
            "Players",
            "Awards due in the next month",
        ),
    ]
    assert "Wren" in shown["Ready for approval"]
    assert "Bram" in shown["Claims and tampering"] and "Grist" in shown["Claims and tampering"]
    assert "Sable" in shown["Reviews"]
    assert "Combat is +3" in shown["Errors"]
    assert "Mine" in shown["Awards to staff's own characters"]
    assert f"Osk error active 10 3 7 {days_ago(-5)} Alice FFaD" in shown["Characters"]
    assert "Dee ok active D6 Thief" in shown["Characters"]
    assert "Lot ok active LotFP Level 2 Specialist" in shown["Characters"]
    assert f"{days_ago(-5)} Osk 1 Alice" in shown["Awards due in the next month"]
    items = re.findall(r"(?m)^\* '''.*", wiki.text(DASHBOARD))
    assert len(items) == 8 and all("[[Special:Diff/" in item for item in items)
    assert f"[[Special:Diff/{claim}|" in next(item for item in items if "Bram" in item)
    assert f"[[Special:Diff/{draft}|" in items[0], "the player's edit, not the bot's counts after it"
    assert 'class="wikitable sortable"' in wiki.html(DASHBOARD)
    assert {edit["status"] for edit in bot.apply("run")} == {"skipped"}

    offered = pastes(wiki)
    for title in ("Wren", "Grist", "Sable", "Osk", "Bram", "Caravan"):
        staffer.append(title, offered[title])
    staffer.save(DASHBOARD, f"Above.\n{wiki.text(DASHBOARD)}\nBelow.")
    assert saved(bot.apply("run", "--page", "Wren")) == []
    assert saved(bot.apply("run")) == ["Sheet audit"]
    assert list(sections(wiki))[:3] == ["Needs staff", "Awards to staff's own characters", "Characters"]
    assert "Nothing is waiting for staff" in wiki.text(DASHBOARD)
    assert wiki.text(DASHBOARD).startswith("Above.\n") and wiki.text(DASHBOARD).endswith("\nBelow.")


def test_a_held_count_is_listed_and_nothing_on_the_page_is_live(wiki, bot):
    bot.configure('dashboard = "Help:Standings"')
    title = "O'Hara & Co = *1"
    wiki["Staffer"].save(title, sheet() + approved())
    wiki["Staffer"].save("Bell", "{{TP|date=" + days_ago(3) + "|characters=[[" + title + "]]}}")
    typed = html.escape(MARKUP).replace("~", "&#126;").replace("[", "&#91;").replace("{", "&#123;")
    wiki["Bob"].save("Odd", "{{FFaD sheet|player=" + typed.replace("}", "&#125;") + "}}")
    wiki["Bob"].save("Fair", "{{TP|name=&#123;&#123;TP&#125;&#125;|characters=[[Odd]]}}")
    bot.apply("award")
    wiki["Admin"].do("delete", title="Bell")
    bot.apply("run")

    shown = sections(wiki, "Help:Standings")
    assert title in shown["Held counts"] and "Accept the loss" in shown["Held counts"]
    assert MARKUP[:50] in shown["Characters"]
    assert "|confirmed=~~~~" in shown["Claims and tampering"]
    parsed = wiki["Admin"].call("parse", page="Help:Standings")["parse"]
    assert [template["title"] for template in parsed["templates"]] == [
        "User:SheetBot/Stop",
        "Help:Standings/Last run",
    ]
    assert parsed["categories"] == parsed["externallinks"] == []
    assert {link["title"] for link in parsed["links"]} == {title, "Odd", "Fair", "Help:Standings/Decisions"}
    below_the_status = wiki.text("Help:Standings").partition("Stop the bot")[2]
    assert "Odd" in below_the_status and "~~~" not in below_the_status and "{{" not in below_the_status
    assert wiki.text(DASHBOARD) is None


def test_on_a_wiki_with_small_pages_it_splits_and_joins_again(wiki, bot):
    heroes = [f"Hero {number:02}" for number in range(35)]
    # Neither counts nor notes are saved for these, which keeps the test quick.
    text = "{{nobots}}{{BP entry|retired}}" + sheet("|combat=3")
    wiki.load({title: [("2024-01-01", "Staffer", text)] for title in heroes})
    # The page of rules is larger than this wiki will allow.
    bot.apply("award")
    wiki.configure("$wgMaxArticleSize = 12;")
    first = saved(bot.apply("run"))
    errors = [title for title in first if "/Errors" in title]
    assert len(errors) > 1
    assert all(f"/{title.partition('/')[2]}|" in wiki.text(DASHBOARD) for title in errors)
    listed = " ".join(sections(wiki, f"Project:{title}")["Errors"] for title in errors)
    assert re.findall(r"(Hero \d+) –", listed) == heroes
    assert saved(bot.apply("run")) == []

    wiki["Bob"].append(f"Project:{errors[0]}", "I will talk to them.")
    wiki.load({title: [("2024-01-02", "Staffer", text.replace("combat=3", "combat=2"))] for title in heroes})
    bot.apply("run")
    for title in errors:
        assert "Hero" not in wiki.text(f"Project:{title}")
    assert wiki.text(f"Project:{errors[0]}").endswith("I will talk to them.")


def test_subpages_that_a_player_makes_cost_no_further_requests(wiki, proxy, hurried):
    def requests_of_a_quiet_run():
        hurried.apply("run")
        hurried.apply("run")
        proxy.seen.clear()
        assert hurried.apply("run") == []
        return len(proxy.seen)

    wiki["Alice"].save("Wren", sheet())
    usual = requests_of_a_quiet_run()
    forged = "<!-- wikibot dashboard format=1 start=a lines= -->\nMine."
    wiki.load({f"{DASHBOARD}/Drafts {2**n}": [("2024-01-01", "Bob", forged)] for n in range(20)})
    wiki["Bob"].replace(DASHBOARD, "subpages=0", "subpages=999")

    assert requests_of_a_quiet_run() == usual
    assert wiki.text(f"{DASHBOARD}/Drafts 8").endswith("Mine.")


def test_an_export_gets_a_preview_and_a_selection_does_not(tmp_path):
    command = InProcess(tmp_path)

    def planned(*more):
        edits = command("run", DEMO, "--as-of", "2024-08-01", "--format", "json", *more).data["edits"]
        return [edit for edit in edits if edit["job"] == "dashboard"]

    (edit,) = planned()
    assert edit["status"] == "planned" and "| 2024-08-19 || [[:Osk]] || 1 || Bob" in edit["diff"]
    assert planned("--category", "Heroes") == []
