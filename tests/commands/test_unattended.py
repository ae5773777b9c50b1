"""What a bot that nobody tends shows, mends and obeys; and the files that host it."""

import re
from datetime import timedelta

import pytest

from tests.support import ROOT
from tests.support.bot import Bot
from tests.support.choices import follow, links_on, the_link
from tests.support.hurried import InProcess
from tests.support.rendered import visible
from tests.support.sheets import EARNED, add_sheets, counts, saved_by_bot, sheet
from wikibot.version import __version__

DASHBOARD = "Project:Sheet audit"
GAME = """title = "Tiny"
template = "Tiny sheet"
earning.starting = 9
[traits.arts]
shape = "ranks"
cost = 1
"""


def is_protected(wiki, title):
    reply = wiki["Admin"].call("query", prop="info", inprop="protection", titles=title)
    return bool(reply["query"]["pages"][0]["protection"])


def hours_later(wiki, hours):
    seconds = timedelta(hours=hours).total_seconds()
    wiki.configure(
        rf"\Wikimedia\Timestamp\ConvertibleTimestamp::setFakeTime(fn() => time() + {seconds:.0f});"
    )


@pytest.mark.every_version
def test_the_dashboard_and_a_waiting_sheet_show_by_themselves_that_the_bot_is_overdue(wiki, hurried):
    hurried.configure('install = ["ffad"]\nhours_between_runs = 2')
    hurried.apply("init")
    hurried.apply("run")
    wiki["Alice"].save("Osk", sheet())

    def shown():
        return [
            visible(wiki["Bob"].call("parse", page=title)["parse"]["text"]) for title in (DASHBOARD, "Osk")
        ]

    dashboard, osk = shown()
    assert "The bot last ran at 20" in dashboard and "will check this sheet shortly, within 2 hours" in osk
    hours_later(wiki, 10)
    assert "overdue" not in str(shown())
    hours_later(wiki, 12)
    assert all("The bot is overdue. It last ran about 20" in page for page in shown())
    hurried.apply("run")
    assert "overdue" not in str(shown()) and hurried.apply("run") == []


@pytest.mark.parametrize("installer", ["the bot", "the bot as an administrator", "a person"])
def test_a_changed_game_file_reaches_the_templates_and_the_help(wiki, hurried, tmp_path, installer):
    wiki.configure("$wgUseDatabaseMessages = true;")
    game = tmp_path / "tiny.toml"
    game.write_text(GAME + 'names = ["Fire"]')
    hurried.configure('games = ["tiny.toml"]')
    if installer == "the bot as an administrator":
        wiki.promote_bot()
        hurried.apply("init")
    InProcess(tmp_path, wiki.api, "SheetBot" if installer == "the bot" else "Admin").apply("init")
    assert is_protected(wiki, "Template:Tiny sheet") == (installer != "the bot")
    assert [edit for edit in hurried.apply("run") if edit["job"] == "init"] == []
    game.write_text(GAME + 'names = ["Fire"]\n[traits.knacks]\nshape = "list"\ncost = 2')
    hurried.apply("run")
    assert "nack" in wiki.text("Help:Character sheets/Tiny")
    if installer == "a person":
        assert "Run wikibot init --apply" in visible(wiki.html(DASHBOARD))
        wiki.promote_bot()
        wiki.configure("$wgGrantPermissions['basic']['editinterface'] = true;")
        hurried.apply("run")
    assert "{{{knacks" in wiki.text("Template:Tiny sheet") and "wikibot init" not in wiki.html(DASHBOARD)
    forms = "User:SheetBot/preload/sheet-tiny.css", "MediaWiki:Custom-Wikibot-sheet-tiny"
    assert "knacks" in wiki.text(forms[installer == "a person"])
    assert hurried.apply("run") == []


@pytest.mark.every_version
def test_a_renamed_bot_mends_its_protected_pages(wiki, hurried):
    hurried.configure('install = ["ffad"]')
    add_sheets(wiki, "Osk")
    wiki.promote_bot()
    hurried.apply("init")
    hurried.apply("run")
    assert is_protected(wiki, DASHBOARD) and is_protected(wiki, "Template:Wikibot statement")
    wiki.rename("SheetBot", "Keeper")
    wiki.forget_people()
    hurried.env["WIKIBOT_USERNAME"] = "Keeper@wikibot"
    wiki["Alice"].save("Wren", sheet(entries=""))

    assert [edit for edit in hurried.apply("run") if edit["reason"]] == []
    assert "Paused Statement" in visible(wiki.html("Osk")) and "User:SheetBot" not in wiki.text(DASHBOARD)
    follow(wiki["Staffer"], the_link(links_on(wiki, DASHBOARD), "Approve this version of Wren"))
    assert hurried.sheets()["Wren"]["status"] == "active"


def test_a_new_bot_account_starts_forms_of_its_own(wiki, hurried, tmp_path):
    hurried.configure('install = ["lotfp"]\nbot_accounts = ["SheetBot"]')
    hurried.apply("init")
    wiki["Admin"].do("userrights", token="userrights", user="Staffer", add="bot", remove="sysop")
    wiki.configure("$wgGrantPermissions['basic']['editmyusercss'] = true;")
    InProcess(tmp_path, wiki.api, "Staffer").apply("init")
    assert "$1" in wiki.text("User:Staffer/preload/entry.css")


def test_a_run_without_its_settings_saves_nothing(wiki, hurried, tmp_path):
    (tmp_path / "tiny.toml").write_text(GAME)
    hurried.configure('games = ["tiny.toml"]')
    wiki["Alice"].save("Wren", "{{Tiny sheet|arts=Fire 1}}")
    hurried.apply("run")
    hurried.configure("")
    before = wiki.edits_by()
    hurried("run", "--apply").assert_could_not_run("lack the game tiny", "wikibot.toml")
    assert wiki.edits_by() == before


def test_the_bots_stop_page_stops_an_administrators_commands(wiki, hurried, tmp_path):
    add_sheets(wiki, "Osk")
    run = hurried("run", "--apply", "--format=json").data["run"]
    wiki["Bob"].save("User:SheetBot/Stop", "Stop!")
    wiki["Alice"].save("Wren", "Prowess: 2\nCombat: 1")
    admin = InProcess(tmp_path, wiki.api, "Admin")
    for command in (["init"], ["undo", run], ["adopt", "--page=Wren"]):
        assert {edit["reason"] for edit in admin.apply(*command, status=1)} == {
            "User:SheetBot/Stop is not empty"
        }


def test_a_cache_folder_that_cannot_be_written_stops_no_run(wiki, bot, tmp_path):
    add_sheets(wiki, "Osk")
    (tmp_path / "file").touch()
    bot.env["WIKIBOT_CACHE_DIR"] = str(tmp_path / "file" / "cache")
    bot.apply("run")
    assert counts(wiki.text("Osk"))[0] == EARNED


def test_a_visitor_is_asked_for_a_contact(wiki, proxy, tmp_path):
    visitor = Bot(tmp_path, proxy.api, None)
    assert visitor("audit").err == "" and all(
        "(gm@example.org)" in e.headers["User-Agent"] for e in proxy.seen
    )
    del visitor.env["WIKIBOT_CONTACT"]
    assert "set WIKIBOT_CONTACT" in visitor("audit").err


def test_settings_on_two_pages_are_refused(wiki, hurried):
    for title in ("MediaWiki:Wikibot.json", "MediaWiki:Custom-Wikibot.json"):
        wiki["Admin"].save(title, "{}")
    hurried("audit").assert_could_not_run("The wiki has both")


def test_a_first_run_under_the_default_rate_limits_never_waits_a_minute(wiki, hurried, clock):
    hurried.apply("init", "--page=Template:Wikibot statement")
    wiki.load({f"Hero {n}": [("2024-01-24", "Alice", sheet(entries=""))] for n in range(32)})
    wiki.configure("$wgRateLimits = MediaWiki\\MainConfigSchema::RateLimits['default'];")
    assert hurried("run", "--apply").status == 0
    assert len(saved_by_bot(wiki, "statement")) == 32 and max(clock.sleeps) < 60 / 90 * 1.1


def test_each_file_for_hosting_names_this_version():
    for file in (ROOT / "deploy").iterdir():
        assert set(re.findall(r"wikibot[-: ](\d+\.\d+\.\d+)", file.read_text())) == {__version__}, file.name
