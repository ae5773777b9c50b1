"""Statement pages, and the state that sheets and entries show from them, on a real wiki."""

import re
import time

import pytest
import requests

from tests.support.rendered import junk_in, visible

SHEET = "{{FFaD sheet\n| name = Maren\n| player = Alice\n| combat = 2\n| powers = \n}}"
APPROVAL = "{{BP entry|type=approved|date=2024-01-24}}\n{{BP entry|paused|2024-08-01}}"
GRANT = "{{BP entry|type=grant|date=2024-03-01|bp=2|note=Ran [[the fair]] & won}}"
POWER = "powers = {{Power|name=Iron Grip|bonus=2|scope=holding on}}"
NEEDED = ("Wikibot statement", "Wikibot check", "Wikibot list", "BP entry", "FFaD sheet")


@pytest.fixture
def bot(wiki, hurried):
    """The bot on a wiki with the sheet's templates. No job runs, so only the bot refreshes a page."""
    hurried.apply(
        "init", "--page=User:SheetBot/preload/entry.css", *(f"--page=Template:{name}" for name in NEEDED)
    )
    wiki.configure("$wgJobRunRate = 0;")
    return hurried


def seen(wiki, title):
    """The page as a visitor gets it, from the parser cache."""
    page = requests.get(f"{wiki.url}/index.php", {"title": title, "action": "render"}, timeout=60).text
    assert junk_in(page) == []
    return visible(re.sub(r"(?s)<!--.*?-->", "", page))


def categories(wiki, title):
    (page,) = wiki["Admin"].call("query", titles=title, prop="categories")["query"]["pages"]
    return [category["title"].removeprefix("Category:") for category in page.get("categories", ())]


def statement(wiki, title):
    (page,) = wiki["Admin"].call("query", titles=title)["query"]["pages"]
    return f"TestWiki:Sheet audit/Statement/{page['pageid']}"


def statements(edits):
    return [(edit["title"], edit["status"]) for edit in edits if edit["job"] == "statement"]


def test_a_sheet_shows_its_state_from_a_mistake_to_approval(wiki, bot):
    wiki["Alice"].save("Maren", SHEET.replace("combat = 2", "combat = lots\n| craft = 3\n| bp spent = 1"))
    assert "Not checked yet" in seen(wiki, "Maren")
    assert "The bot has not checked these totals" in seen(wiki, "Maren")

    bot.apply("run")
    assert "Draft 2 things to fix Statement" in seen(wiki, "Maren")
    assert "BP earned 10 BP spent unknown Fortune unknown" in seen(wiki, "Maren")
    assert 'title=Talk:Maren#Sheet_audit"' in wiki.html("Maren").replace("index.php/", "title=")
    assert categories(wiki, "Maren") == ["Draft sheets", "Sheets with things to fix"]

    wiki["Alice"].save("Maren", SHEET)
    assert "The bot will check this sheet shortly" in seen(wiki, "Maren")
    assert "The bot has no totals for this version" in seen(wiki, "Maren")

    wiki["Staffer"].append("Maren", f"{APPROVAL}\n{GRANT}")
    wiki["Alice"].move("Maren", "Maren's & Co")
    bot.apply("award")
    page = seen(wiki, "Maren's & Co")
    assert "Paused Statement" in page
    assert "BP earned 16 BP spent 2 Fortune 14" in page
    assert "Counts from 2024-03-01, vouched by Staffer" in page
    assert "These totals" not in page
    assert categories(wiki, "Maren's & Co") == ["Paused sheets"]
    sums = seen(wiki, statement(wiki, "Maren's & Co"))
    for expected in ("16 BP earned − 2 spent = Fortune 14", "vouched by Staffer +2", "Total spent 2", "Dock"):
        assert expected in sums
    assert bot.apply("award") == []


def test_copies_and_forgeries_never_look_vouched(wiki, bot):
    wiki["Alice"].save("Maren", SHEET)
    wiki["Staffer"].append("Maren", f"{APPROVAL}\n{GRANT}")
    bot.apply("award")
    genuine = wiki.text("Maren")
    wiki["Bob"].save("Copy", genuine)
    assert "vouched" not in seen(wiki, "Copy")
    assert "The bot has not checked these totals" in seen(wiki, "Copy")
    wiki["Alice"].append("Maren", GRANT)
    assert "vouched" not in seen(wiki, "Maren")

    bot.apply("award")
    assert "vouched" not in seen(wiki, "Copy")
    assert seen(wiki, "Copy").count("Does not count") == 3
    assert "BP earned 10 BP spent 2 Fortune 8" in seen(wiki, "Copy")

    disguises = [
        ("", ""),
        ("Ran", "{{#if:1|Ran}}"),
        ("Ran", "&#82;an"),
        ("type=grant", " grant <!-- mine -->"),
        ("}}", "|daTe=2024-03-02}}"),
    ]
    grants = [GRANT.replace("bp=2", f"bp={3 + number}") for number in range(len(disguises))]
    copies = [grant.replace(*disguise) for grant, disguise in zip(grants, disguises, strict=True)]
    wiki["Alice"].save("Maren", genuine)
    wiki["Staffer"].append(
        "Maren", "\n".join([*grants, "{{BP entry|grant|2024-04-01|1|<nowiki>[x]</nowiki>}}"])
    )
    wiki["Alice"].append("Maren", "\n".join(copies))
    wiki["Alice"].replace("Maren", "bp=2", "bp=20")
    bot.apply("award", "--page", "Maren")
    page = seen(wiki, "Maren")
    assert page.count("Has a lookalike") == 2 * len(disguises)
    assert page.count("vouched by") == 3
    assert "[x] Counts from 2024-04-01, vouched by Staffer" in page
    assert "20 BP Ran the fair & won Changed The earlier version counts" in page


def test_only_the_bots_own_statement_is_believed(wiki, bot):
    wiki["Alice"].save("Maren", SHEET)
    bot.apply("award")
    title = statement(wiki, "Maren")
    right = wiki.text(title)

    def state():
        wiki["Admin"].call("purge", titles="Maren", forcelinkupdate=1)
        return seen(wiki, "Maren")

    forged = "#REDIRECT [[Elsewhere]]\n<onlyinclude>99</onlyinclude> Why so few?\n"
    wiki["Bob"].save(title, forged + right.replace("bp earned=10", "bp earned=99"))
    assert "Not checked yet" in state()
    mended = bot("award", "--apply", "--throttle", 0, "--format", "json").data
    assert "Draft Waiting for staff to approve it" in state()
    assert "99" not in state()
    assert "Why so few?" in wiki.text(title)
    assert bot.apply("award") == []

    bot.apply("undo", mended["run"])
    assert "Not checked yet" in state()
    assert "99" not in state()

    bot.apply("award")
    right = wiki.text(title)
    wiki["Bob"].save(title, "Ha")
    wiki["Staffer"].save(title, right)
    assert statements(bot.apply("award")) == [(title, "saved")]
    assert "Draft" in state()

    wiki["Bob"].append(title, "{{nobots}}")
    assert statements(bot.apply("award")) == [(title, "skipped")]


def test_statements_follow_the_selection_the_limit_deletion_and_the_opt_out(wiki, bot, proxy):
    wiki["Alice"].save("Maren", SHEET)
    wiki["Bob"].save("Osk", "{{nobots}}{{FFaD sheet|combat=1|bp earned=99}}")
    maren, osk = statement(wiki, "Maren"), statement(wiki, "Osk")
    assert statements(bot.apply("run", "--page", "Maren", "--max-edits", 1, status=1)) == [(maren, "failed")]
    assert statements(bot.apply("comment", "--page", "Maren")) == [(maren, "saved")]
    assert statements(bot.apply("run", "--page", "Osk")) == [(osk, "saved")]
    assert len(wiki["Bob"].history("Osk")) == 1
    assert "BP earned 10 BP spent 1 Fortune 9" in seen(wiki, "Osk")

    wiki["Admin"].do("delete", title="Maren")
    assert statements(bot.apply("award")) == [(maren, "saved")]
    assert "Maren" not in wiki.text(maren)
    assert statements(bot.apply("award")) == []
    proxy.seen.clear()
    bot.apply("award")
    asked = [exchange.form for exchange in proxy.seen if "/Statement/" in exchange.form.get("titles", "")]
    assert [form["rvprop"] for form in asked] == ["ids|user"], "no text is read again"
    wiki["Staffer"].append("Osk", "{{BP entry|retired}}")
    assert statements(bot.apply("award")) == [(osk, "saved")]

    bot.configure('dashboard = "Project:Elsewhere"')
    (notice,) = bot("award", "--format", "json").data["notices"]
    assert notice.endswith("does not read the pages under TestWiki:Elsewhere/Statement. Run init --apply.")


def test_a_wiki_in_miser_mode_and_another_time_zone_tells_an_edited_sheet(wiki, bot):
    wiki.configure("$wgMiserMode = true;", "$wgLocaltimezone = 'Asia/Tokyo';")
    wiki["Alice"].save("Maren", SHEET)
    bot.apply("award")
    assert "Draft" in seen(wiki, "Maren")
    time.sleep(1)  # The wiki keeps times only to the second.
    wiki["Alice"].append("Maren", "More words.")
    assert "The bot will check this sheet shortly" in seen(wiki, "Maren")


def released(earned="", spent="", fortune=""):
    """A sheet from the form of format 1, where the counts come directly after the powers."""
    counts = f"| bp earned = {earned}\n| bp spent = {spent}\n| fortune = {fortune}\n| next award = \n"
    return SHEET.replace("}}", counts + "}}")


def fill_in_powers_across_a_run(wiki, bot, title):
    """Alice opens the editor, the bot runs, and she saves. Returns what the bot did to her page."""
    opened = wiki["Alice"].history(title, limit=1)[0]
    edits = [edit["status"] for edit in bot.apply("award", "--page", title) if edit["title"] == title]
    text = re.sub(r"powers = .*", POWER + f" <!-- {opened['revid']} -->", opened["slots"]["main"]["content"])
    wiki["Alice"].save(title, text, baserevid=opened["revid"])
    return edits


def test_the_bots_write_causes_no_conflict_with_the_last_field(wiki, bot):
    wiki["Alice"].save("Osk", SHEET)
    assert fill_in_powers_across_a_run(wiki, bot, "Osk") == ["saved"]
    wiki["Staffer"].append("Osk", APPROVAL)
    assert fill_in_powers_across_a_run(wiki, bot, "Osk") == ["saved"]
    assert "| bp earned = 14\n" in wiki.text("Osk")
    assert bot.sheets("--page", "Osk")["Osk"]["findings"] == []

    wiki["Alice"].save("Maren", released())
    wiki["Staffer"].append("Maren", APPROVAL)
    bot.apply("award", "--page", "Maren")
    assert "\n<!-- The bot keeps the totals below. -->\n| bp earned = 14\n" in wiki.text("Maren")
    wiki["Staffer"].append("Maren", "{{BP entry|grant|2024-04-01|1}}")
    assert fill_in_powers_across_a_run(wiki, bot, "Maren") == ["saved"]
