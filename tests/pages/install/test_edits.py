"""`init` on a real wiki: what it saves, and what it leaves alone."""

import re
from urllib.parse import unquote

import pytest

from tests.support.bot import Bot
from tests.support.choices import follow, links_on, the_link
from tests.support.hurried import InProcess
from tests.support.rendered import parsed, replace_extension, visible
from tests.support.story import plot, sheet
from wikibot.pages.install.edits import FORMAT, sealed

HELP = "Help:Character sheets"
PRELOAD, DASHBOARD = "User:SheetBot/preload/sheet-ffad.css", "Project:Sheet audit"
HOUSE_RULES = """
install = ["ffad"]
[rules.ffad.skills]
names = ["Combat", "Linguistics", "Sailing"]
"""


def statuses(edits):
    return {edit["title"]: edit["status"] for edit in edits}


def test_a_preview_saves_nothing_and_tells_of_a_missing_extension(wiki, bot):
    replace_extension(wiki, "ParserFunctions")
    preview = bot("init")
    assert preview.status == 0
    assert "Would save Template:FFaD sheet:" in preview.out
    assert "lacks ParserFunctions" in preview.out
    assert wiki.edits_by() == []


def test_an_upgrade_follows_house_rules_and_spares_what_people_did(wiki, tmp_path):
    staff = Bot(tmp_path, wiki.api)
    staff.configure('install = ["ffad"]')
    wiki["Alice"].save("Template:Power", "Our own")
    first = staff.apply("init")
    assert [(e["title"], e["reason"]) for e in first if e["status"] != "saved"] == [
        ("Template:Power", "a person wrote it; --overwrite replaces it")
    ]
    assert wiki.text("Template:D6 sheet") is None
    old_preload = wiki.text(PRELOAD)

    # The same account as the bot's, a summary like the bot's, a blanking, and a protection.
    summary = wiki["Admin"].history(HELP)[0]["comment"]
    wiki["SheetBot"].save(HELP, "Welcome!\n" + wiki.text(HELP), summary=summary)
    wiki["Alice"].save("Template:TP", "")
    wiki["Admin"].do("protect", title="Template:FFaD sheet", protections="edit=autoconfirmed")
    staff.configure(HOUSE_RULES)
    assert statuses(staff.apply("init")) == {
        "Template:Power": "skipped",
        "Template:TP": "skipped",
        HELP: "skipped",
        f"{HELP}/FFaD": "saved",
        f"{HELP}/Staff/Keys": "saved",
        "Template:FFaD sheet": "saved",
        PRELOAD: "saved",
        "Template:FFaD sheet/intro": "saved",
    }
    assert "Sailing Trained +1" in visible(parsed(wiki, "{{FFaD sheet|sailing=1}}")["text"])
    assert (wiki.text("Template:Power"), wiki.text(HELP)[:8]) == ("Our own", "Welcome!")

    wiki["Admin"].save(PRELOAD, old_preload)
    again = statuses(staff.apply("init"))
    assert again[PRELOAD] == "skipped"
    assert "saved" not in again.values()

    assert statuses(staff.apply("init", "--overwrite", "--page", "help:character_sheets")) == {HELP: "saved"}
    assert "Combat, Linguistics and Sailing." in visible(wiki.html(f"{HELP}/FFaD"))
    assert "Welcome!" not in wiki.text(HELP)
    assert wiki.text("Template:Power") == "Our own"


def test_init_after_undo_installs_again_but_spares_a_restored_page(wiki, bot):
    pages = ("--page", "Template:TP", "--page", "Template:Power")
    wiki["Alice"].save("Template:Power", "Our own")
    bot.apply("init", *pages, "--overwrite")
    run = re.search(r"run (\S+)\)", wiki.edits_by()[0]["comment"])[1]
    bot.apply("undo", run)
    assert statuses(bot.apply("init", *pages)) == {"Template:TP": "saved", "Template:Power": "skipped"}


def test_an_imported_page_is_upgraded_unless_a_newer_version_made_it(wiki, bot):
    wiki["Admin"].save("Template:TP", sealed("An older edition"))
    wiki["Admin"].save("Template:Power", sealed("A later edition").replace(f"format={FORMAT}", "format=99"))
    edits = bot.apply("init", "--page", "Template:TP", "--page", "Template:Power")
    newer, older = sorted(edits, key=lambda edit: edit["title"])
    assert (older["status"], newer["status"]) == ("saved", "skipped")
    assert "newer version" in newer["reason"]


def test_mistakes_are_named(wiki, bot):
    bot("init", "--page", "Template:Powr").assert_could_not_run("Template:Powr", "Template:Power")
    bot.configure('install = ["fad"]')
    bot("init").assert_could_not_run("install", "fad", "ffad")
    bot.configure('help_page = "Template:TP"')
    bot("init").assert_could_not_run("help_page", "Template:TP")


def can_edit(person, title):
    [page] = person.call("query", titles=title, prop="info", intestactions="edit")["query"]["pages"]
    return page["actions"]["edit"]


def preloads_in(wiki, titles):
    found = (re.findall(r"preload=([^&|}]+)", wiki.text(title)) for title in titles)
    return {unquote(title) for titles in found for title in titles}


@pytest.mark.every_version
@pytest.mark.parametrize("account", ["SheetBot", "Staffer"])
def test_no_player_can_edit_a_preload_and_an_admin_protects_the_rest(wiki, bot, tmp_path, account):
    wiki.configure("$wgUseDatabaseMessages = true;")
    installer, alice = InProcess(tmp_path, wiki.api, account=account), wiki["Alice"]
    bot.configure('install = ["ffad"]')
    installed = [edit["title"] for edit in installer.apply("init")]
    assert installer.apply("init") == []
    alice.save("Wren", sheet())
    wiki["Staffer"].save("Bell", f"A story. {plot('Wren')}")
    kept = [edit["title"] for edit in bot.apply("run")]

    preloads = preloads_in(wiki, {*installed, *kept})
    assert len(preloads) == 5 and all(wiki.text(title) and not can_edit(alice, title) for title in preloads)
    for title in (DASHBOARD, "Template:Challenge", "Template:BP entry/intro", "Template:Wikibot statement"):
        assert can_edit(alice, title) == (account == "SheetBot")
    follow(wiki["Staffer"], the_link(links_on(wiki, DASHBOARD), "Accept the plot"))
    bot.apply("run")
    follow(wiki["Staffer"], the_link(links_on(wiki, DASHBOARD), "Approve"))
    bot.apply("run")
    assert "Nothing is waiting for staff" in wiki.html(DASHBOARD)
    assert bot.apply("run") == []


@pytest.mark.parametrize(
    ("account", "boxes"),
    [
        ("SheetBot", ["Edit your user CSS"]),
        ("Staffer", ["Edit the MediaWiki namespace", "Protect and unprotect"]),
    ],
)
def test_a_missing_grant_is_named(wiki, bot, account, boxes):
    bot.env["WIKIBOT_USERNAME"] = f"{account}@old"
    bot("init", "--apply").assert_could_not_run("Special:BotPasswords", *boxes)
    assert wiki.edits_by(account) == []
