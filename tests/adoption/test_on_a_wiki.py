"""Adoption on a real wiki."""

import re
from datetime import datetime
from pathlib import Path

import pytest
from click.exceptions import Exit

from tests.support.bot import Bot, codes
from tests.support.choices import follow, links_on
from wikibot.adoption.planner import Planner
from wikibot.adoption.proposal import OLD_TEXT_NOTICE, Proposal
from wikibot.adoption.saving import save_proposals
from wikibot.cli.session import session
from wikibot.config.options import Options

FIXTURES = Path(__file__).parents[2] / "fixtures" / "adopt"
CONFIG = """
[templates.ffad]
names = ["Hero"]
fields = { Fighting = "combat", Points = "bp earned", Since = "approved" }
"""
STAFF_HELP = "Help:Character sheets/Staff"
CATEGORY = "\n[[Category:Heroes]]"
STATS = "'''Race:''' Animus\n* Combat: 2\n* BP earned: 31"
PROSE = STATS + CATEGORY
MAPPED = "{{Hero\n| Fighting = 1\n| Points = 12\n| Since = 31 December 2023\n}}" + CATEGORY


@pytest.fixture
def staffer(wiki, tmp_path):
    return Bot(tmp_path, wiki.api, account="Staffer")


def old(text, user="Alice"):
    return [("2024-01-24", user, text)]


def pages(bot, *arguments):
    return {page["title"]: page for page in bot("adopt", *arguments, "--format", "json").data["pages"]}


def test_nobody_gains_or_loses_and_the_schedule_goes_on(wiki, bot, staffer):
    bot.configure(CONFIG)
    biography = "Born in 1203." + CATEGORY
    wiki.load({"Wren": old(PROSE), "Osk": old(MAPPED, "Bob"), "Tam": old(biography)})
    wiki["Staffer"].save("Fair", "{{TP|date=2024-05-12|characters=[[Wren]], [[Osk]]}}")
    assert list(pages(bot)) == ["Osk"]

    edits = staffer.apply("adopt", "--category", "Heroes")
    assert [(edit["title"], edit["status"]) for edit in edits] == [("Osk", "saved"), ("Wren", "saved")]
    with_player = MAPPED.replace("Hero\n", "Hero\n| player = Bob\n")
    assert wiki.text("Osk").startswith(with_player + "\n{{BP entry|type=approved|date=2023-12-31}}\n")
    assert (
        f"}}}}\n{OLD_TEXT_NOTICE}\n\n{PROSE}\n{{{{BP entry|type=approved|date=2024-01-24}}}}\n"
        in wiki.text("Wren")
    )
    assert wiki.text("Tam") == biography
    assert staffer.apply("adopt", "--category", "Heroes") == []

    bot.apply("run")
    now = bot.sheets()
    assert {title: (s["earned"], s["status"], codes(s)) for title, s in now.items()} == {
        "Wren": (31, "active", []),
        "Osk": (12, "active", []),
    }
    assert "| Points = 12\n" in wiki.text("Osk")

    # A grant on the day of adoption is not swallowed, and a veteran's awards stay far apart.
    wiki["Staffer"].append("Wren", "{{BP entry|grant|bp=2}}")
    due = now["Wren"]["next_award"]
    later = bot.sheets("--as-of", due)["Wren"]
    assert later["earned"] == 34
    assert (datetime.fromisoformat(later["next_award"]) - datetime.fromisoformat(due)).days > 200


def test_it_needs_a_staff_login_and_can_be_undone(wiki, bot, staffer):
    wiki.load({"Wren": old(STATS)})
    preview = bot("adopt", "--page", "Wren", "--diff")
    assert preview.status == 0
    assert "SheetBot is not staff" in preview.out
    assert "+{{BP entry|type=approved|date=2024-01-24}}" in preview.out
    bot("adopt", "--page", "Wren", "--apply").assert_could_not_run("SheetBot is not staff", "sysop")
    assert wiki.text("Wren") == STATS

    adopted = staffer("adopt", "--page", "Wren", "--apply", "--format", "json").data
    staffer.apply("undo", adopted["run"])
    assert wiki.text("Wren") == STATS
    assert bot.sheets() == {}

    staffer.apply("adopt", "--page", "Wren")
    assert bot.sheets()["Wren"]["earned"] == 31

    # A draft has no entries, so the ordinary account can take it back, and no sheet is then missed.
    wiki.load({"Osk": old("Combat: 2\nCraft - 1")})
    bot.apply("undo", bot("adopt", "--page", "Osk", "--apply", "--format", "json").data["run"])
    assert list(bot.sheets()) == ["Wren"]
    assert pages(bot, "--page", "Osk")["Osk"]["template"]


def test_what_players_typed_is_not_vouched_for(wiki, bot, staffer):
    claims = (
        "\n{{BP entry|type=approved|date=2024-01-24}}\n{{BP entry|grant|2099-01-01|50|confirmed=Staffer}}"
    )
    markup = (FIXTURES / "markup.wiki").read_text(encoding="utf-8")
    wiki.load({"Claims": old(PROSE + claims), "Raised": old(PROSE), "Markup": old(markup + CATEGORY)})
    wiki.load({"Blank": old("{{FFaD sheet|combat=1}}" + CATEGORY)})
    wiki["Alice"].replace("Claims", "Combat: 2", "Combat: 1")
    bot.apply("award")
    assert "bp earned=10" in wiki.text("Blank")
    # As if after the preview.
    wiki["Alice"].replace("Raised", "31", "99")
    wiki["Bob"].save("Later", "{{FFaD sheet|bp earned=40|approved=2020-01-01}}" + CATEGORY)

    result = staffer("adopt", "--category", "Heroes", "--apply", "--throttle", "0", "--format", "json").data
    found = {page["title"]: page for page in result["pages"]}
    assert "Alice changed the total from 31 to 99" in found["Raised"]["reason"]
    assert "newcomer" in found["Later"]["reason"]
    assert found["Blank"]["kept"] is None
    assert pages(staffer, "--page", "Raised")["Raised"]["result"] == "held"

    sheets = bot.sheets()
    assert [sheets[title]["status"] for title in ("Raised", "Later")] == ["draft", "draft"]
    assert (sheets["Claims"]["earned"], codes(sheets["Claims"])) == (31, ["pending-claim", "pending-claim"])
    used = wiki["Admin"].call("parse", page="Markup", prop="templates")["parse"]["templates"]
    assert [template["title"] for template in used] == ["Template:FFaD sheet"]
    assert sheets["Markup"]["name"] == "Wren }} {{BP entry|grant|2024-01-01|99}}"
    shown = wiki["Admin"].call("parse", page="Markup", prop="categories")["parse"]["categories"]
    assert [category["category"] for category in shown] == ["Heroes"]


def test_an_edit_between_the_plan_and_the_save(wiki, bot, staffer, monkeypatch):
    titles = ("Build", "Deleted", "Moved", "Story", "Total")
    wiki.load({title: old(STATS) for title in titles})
    for name, value in staffer.env.items():
        monkeypatch.setenv(name, value)
    options = Options(pages=titles, throttle=0)
    with pytest.raises(Exit), session(options, apply=True, output="json") as workspace:
        planner = Planner(workspace.source, workspace.context, None)
        proposals = planner.plan(workspace.selection)
        wiki["Alice"].replace("Build", "Combat: 2", "Combat: 2\n* Powers: Flight")
        wiki["Alice"].replace("Total", "31", "99")
        wiki["Alice"].append("Story", "She likes tea.")
        wiki["Admin"].move("Moved", "Elsewhere")
        wiki["Admin"].do("delete", title="Deleted")
        save_proposals(workspace, planner, proposals)
    assert {outcome.title: outcome.status for outcome in workspace.outcomes} == {
        "Build": "failed",
        "Deleted": "failed",
        "Elsewhere": "saved",
        "Story": "saved",
        "Total": "failed",
    }
    assert f"{STATS}\nShe likes tea.\n" in wiki.text("Story")
    assert {title: sheet["earned"] for title, sheet in bot.sheets().items()} == {"Elsewhere": 31, "Story": 31}


def test_a_bug_on_one_page_is_that_pages_failure(tmp_path, monkeypatch):
    for title in ("Osk", "Wren"):
        (tmp_path / f"{title}.wiki").write_text(STATS)
    confirm = Proposal.confirm
    monkeypatch.setattr(Proposal, "confirm", lambda p, s: confirm(p, s) if s.title == "Wren" else 1 / 0)
    with session(Options(paths=(tmp_path,)), apply=False, output="json") as workspace:
        planner = Planner(workspace.source, workspace.context, None)
        save_proposals(workspace, planner, planner.plan(workspace.selection))
    assert {o.title: o.status for o in workspace.outcomes} == {"Osk": "failed", "Wren": "planned"}


def test_an_edit_that_the_wiki_merges_with_the_adoption(wiki, bot, staffer, monkeypatch):
    wiki.load({"Wren": old(f"Wren is a scout.\n\n\n{STATS}\n\n\nThat is the end.")})
    for name, value in staffer.env.items():
        monkeypatch.setenv(name, value)
    with session(Options(pages=("Wren",), throttle=0), apply=True, output="json") as workspace:
        client, planner = workspace.source.client, Planner(workspace.source, workspace.context, None)
        send = client.send_once

        def overtaken(*arguments, **parameters):
            wiki["Alice"].replace("Wren", "31", "99 {{BP entry|grant|bp=50}}")
            return send(*arguments, **parameters)

        monkeypatch.setattr(client, "send_once", overtaken)
        save_proposals(workspace, planner, planner.plan(workspace.selection))
    assert [outcome.status for outcome in workspace.outcomes] == ["saved"]
    assert "earned: 99" in wiki.text("Wren")
    wren = bot.sheets()["Wren"]
    assert (wren["earned"], codes(wren)) == (31, ["pending-claim"])


def test_a_held_page_is_a_draft_that_its_player_corrects_and_staff_approve(wiki, bot, staffer):
    unclear = PROSE.replace("* BP", "* Craft - 1\n* BP")
    wiki.load({"Wren": old(unclear), "Osk": old("Race: Kitsune\nCombat: 1" + CATEGORY, "Bob")})
    predicted = pages(bot, "--category", "Heroes")["Wren"]["findings"]
    # A draft needs no entries, so the ordinary account can save it.
    assert len(bot.apply("adopt", "--category", "Heroes")) == 2
    assert bot.apply("adopt", "--category", "Heroes") == []
    drafted = wiki.text("Wren")
    bot.apply("run")
    wren = bot.sheets()["Wren"]
    assert [finding["message"] for finding in wren["findings"]] == [
        finding["message"] for finding in predicted
    ]
    assert (wren["status"], codes(wren)) == ("draft", ["adoption-doubt", "adoption-held"])
    assert wiki.text("Wren") == drafted
    assert "Please check the sheet" in wiki.text("Talk:Wren")
    assert "“Craft - 1”: was not understood" in wiki.text("Talk:Wren")

    # The player adds the rank, which is free, and raises the total in the record, which does nothing.
    wiki["Alice"].replace("Wren", "combat = 2", "combat = 2\n| craft = -1")
    wiki["Alice"].replace("Wren", " 31;", " 99;")
    assert "corrected by hand" in pages(staffer, "--page", "Wren")["Wren"]["reason"]
    wiki["Staffer"].append("Wren", bot.sheets()["Wren"]["findings"][0]["paste"])
    bot.apply("run")
    wren = bot.sheets()["Wren"]
    assert (wren["status"], wren["earned"], wren["spent"], codes(wren)) == ("active", 31, 1, [])
    assert "bp earned = 31" in wiki.text("Wren")

    # Once the rules list its race, a draft that nobody has touched is read again. Its approval is older
    # than that rule, so the race is still free.
    staffer.configure('[rules.ffad.races]\nbloodline = ["Kitsune"]')
    staffer.apply("adopt", "--category", "Heroes")
    osk = staffer.sheets()["Osk"]
    assert (osk["status"], osk["spent"], codes(osk)) == ("active", 1, [])
    assert (wiki.text("Osk").count("{{FFaD sheet"), wiki.text("Osk").count(OLD_TEXT_NOTICE)) == (1, 1)
    assert "not among" not in wiki.text("Osk")


def test_staff_adopt_from_the_wiki_with_links_alone(wiki, bot):
    dashboard, requests = "Project:Sheet audit", "Project:Sheet audit/Adoption"
    dear = "Race: Animus\nProwess: 3\nStrength: 3\nCombat: 2\nCraft: 2\nSorcery: Fire\nBP earned: 31"
    unclear = "Combat: 2\nCraft - 1\nFortune: 12\n{{Retired}}"
    texts = {"Wren": dear + CATEGORY, "Osk": unclear + CATEGORY, "Tam": "Born in 1203." + CATEGORY}
    wiki.load({title: old(text) for title, text in {**texts, "Pell": STATS}.items()})
    bot.configure('install = ["ffad"]')
    bot.apply("init")
    ask = {label: address for (_, label), address in links_on(wiki, STAFF_HELP).items()}

    def request(person, label, name):
        follow(wiki[person], ask[label], lambda text: re.sub(r"Name of the \w+", name, text))

    request("Alice", "Adopt a page", "Pell")
    wiki["Staffer"].replace(requests, "Adopt", "adopt")
    request("Staffer", "Adopt a category", "Heroes")
    request("Staffer", "Adopt a page", "Nobody")
    bot.apply("run")
    answer = wiki.text(requests)
    assert "2 pages wait for approval" in answer
    assert "[[:Tam]]: No ranks were found" in answer
    assert "There is no page Nobody" in answer
    assert bot.apply("run") == []
    assert {title: (s["status"], s["earned"], codes(s)) for title, s in bot.sheets().items()} == {
        "Wren": ("draft", None, ["adoption-held"]),
        "Osk": ("draft", None, ["adoption-doubt", "adoption-held"]),
    }
    assert "bp earned" not in wiki.text("Wren")

    # The page gave only what was left, so the total follows the correction. A claim offers no way round.
    wiki["Alice"].replace("Osk", "combat = 2", "combat = 2\n| craft = 2")
    wiki["Alice"].append("Wren", "{{BP entry|approved}}")
    bot.apply("run")
    links = links_on(wiki, dashboard)
    approvals = [
        (t, f"Approve {t} as of 2024-01-24, with a total of {n}") for t, n in (("Osk", 16), ("Wren", 31))
    ]
    others = [
        ("Wren", "Refuse an approval for Wren"),
        *((t, f"Send back {t} for changes") for t in ("Osk", "Wren")),
    ]
    assert set(links) == {*approvals, *others}
    statement = f"{dashboard}/Statement/{wiki['Admin'].call('parse', page='Wren')['parse']['pageid']}"
    assert [
        link for link in links_on(wiki, statement) if link[1].startswith(("Approve", "Accept"))
    ] == approvals[1:]
    follow(wiki["Staffer"], links[approvals[0]])

    # An approval that is typed by hand does not drop the total, and following a link twice does no harm.
    wiki["Staffer"].append("Wren", "{{BP entry|type=approved|note=Fine}}")
    bot.apply("run")
    assert "bp earned" not in wiki.text("Wren")
    assert "approved without the total of 31" in wiki.text(dashboard)
    for address in (links_on(wiki, dashboard)[approvals[1]], links[approvals[1]]):
        follow(wiki["Staffer"], address)
    bot.apply("run")
    assert {title: (s["status"], s["earned"], codes(s)) for title, s in bot.sheets().items()} == {
        "Wren": ("active", 31, ["pending-claim"]),
        "Osk": ("retired", 16, []),
    }
    assert wiki.text(requests) == answer


def test_an_edit_to_the_old_stats_gets_a_tip_until_the_sheet_changes(wiki, bot, staffer):
    wiki.load({"Wren": old(f"She keeps the ferry.\n\n== Stats ==\n{STATS}")})
    staffer.apply("adopt", "--page", "Wren")
    bot.apply("run")
    wiki["Alice"].replace("Wren", "the ferry", "bees")
    assert codes(bot.sheets()["Wren"]) == []
    wiki["Alice"].replace("Wren", "* Combat: 2", "* Combat: 2\n* Craft: 1")
    bot.apply("run")
    assert "they no longer count" in wiki.text("Talk:Wren")
    wiki["Alice"].replace("Wren", "| combat = 2", "| combat = 2\n| craft = 1")
    assert codes(bot.sheets()["Wren"]) == []
