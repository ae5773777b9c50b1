"""Players use the builder in Chromium, on a real wiki."""

import pytest

from tests.support.bot import codes
from tests.support.browser import NARROW, chromium, install_script, logged_in, scrolls_sideways, visit
from tests.support.hurried import InProcess
from tests.support.story import APPROVED

HELP = "Help:Character sheets"
OSK = """A story, with {{tl|a template}}.
{{FFaD sheet
| player = Alice
| prowess = 2 <!-- He trains. -->
| combat = 2
| age = [[Old]]
| specialties = Combat (Spears)
| powers = {{Power|name=Grip|bonus=1|scope=holding &lt;img src&#61;x&gt; on}}
}}
The end."""


@pytest.fixture
def game(wiki, tmp_path):
    bot = InProcess(tmp_path, wiki.api)
    bot.configure('install = ["ffad"]')
    wiki["Alice"].save("Osk", OSK)
    wiki["Staffer"].append("Osk", APPROVED)
    install_script(wiki, bot)
    return bot


@pytest.fixture
def browser():
    with chromium() as launched:
        yield launched


def totals(page):
    return " ".join(page.inner_text(".wb-totals").split())


def rank(page, name, level):
    page.get_by_role("combobox", name=name, exact=True).select_option(str(level))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def save(page, name="Save"):
    with page.expect_navigation():
        press(page, name)


def alert(page):
    return page.locator(".wb-bar [role=alert]:not(:empty)").inner_text()


@pytest.mark.every_version
def test_a_new_account_makes_a_lawful_named_character_with_one_save(wiki, game, browser):
    page = logged_in(browser, wiki, "Bob", viewport=NARROW, color_scheme="dark")
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    visit(page, wiki, "Main Page")
    page.wait_for_load_state("networkidle")
    assert not any("Custom-Wikibot.js" in address for address in addresses)

    visit(page, wiki, HELP, useskin="minerva")
    press(page, "New FFaD character")
    assert totals(page).startswith("BP earned 10 BP spent 0 Fortune 10")
    name = page.get_by_label("Name", exact=True)
    for typed, objection in {
        "Unit #7": "cannot contain “#”",
        "Help: Me": "another part",
        "Osk": "already",
    }.items():
        name.fill(typed)
        name.blur()
        page.locator(".wb-naming [role=alert]", has_text=objection).wait_for()
    name.fill("Wren O'Hara")

    # By keyboard: each press of the arrow is one rank, and the totals follow at once.
    page.get_by_role("combobox", name="Prowess", exact=True).focus()
    for _ in range(3):
        page.keyboard.press("ArrowDown")
    assert totals(page).startswith("BP earned 10 BP spent 3 Fortune 7")
    press(page, "Add a specialty")
    page.get_by_role("combobox", name="Skill", exact=True).select_option("Combat")
    page.get_by_label("Specialty", exact=True).fill("Spears")
    rank(page, "Combat", 2)
    assert totals(page).startswith("BP earned 10 BP spent 6 Fortune 4")
    assert not scrolls_sideways(page)
    unnamed = "controls => controls.filter(c => !c.labels?.length && !c.ariaLabel).length"
    assert page.eval_on_selector_all(".wb input, .wb select", unnamed) == 0
    save(page, "Create")

    assert [edit["title"] for edit in wiki.edits_by("Bob")] == ["Wren O'Hara"]
    wren = game.sheets()["Wren O'Hara"]
    assert (wren["spent"], wren["owner"], codes(wren)) == (6, "Bob", [])
    assert not page.errors and all(url.startswith((wiki.url, "data:")) for url in addresses)


def test_a_purchase_changes_only_its_field_and_survives_every_mishap(wiki, game, browser):
    page = logged_in(browser, wiki, "Alice")
    visit(page, wiki, "Osk")
    press(page, "Open the builder")
    prowess = page.locator(".wb-row", has=page.get_by_role("combobox", name="Prowess", exact=True))
    assert "may not go below +2" in prowess.inner_text()
    assert prowess.locator("option").first.get_attribute("value") == "2"
    assert page.locator(".wb img").count() == 0
    assert page.get_by_label("Scope").input_value() == "holding <img src=x> on"
    rank(page, "Prowess", 22)
    assert "1 thing to fix" in totals(page) and page.locator(".wb-problem.wb-error:not(:empty)").count() == 1
    rank(page, "Prowess", 3)

    page.route("**/api.php", lambda route: route.abort())
    press(page, "Save")
    assert "could not be reached" in alert(page)
    page.unroute("**/api.php")

    cookies = page.context.cookies()
    page.context.clear_cookies()
    press(page, "Save")
    assert "You are not logged in" in alert(page)
    page.context.add_cookies(cookies)

    page.reload()
    press(page, "Open the builder")
    assert "had not saved are back" in page.inner_text(".wb-builder")
    wiki["Bob"].replace("Osk", "The end.", "Bob's ending.")
    before = wiki.text("Osk")
    save(page)
    assert wiki.text("Osk") == before.replace("prowess = 2 <!--", "prowess = 3 <!--")
    latest = wiki["Alice"].history("Osk")[0]
    assert (latest["user"], latest["comment"]) == ("Alice", "Prowess +2 → +3 (1 BP)")

    press(page, "Open the builder")
    rank(page, "Prowess", 4)
    wiki["Staffer"].replace("Osk", "prowess = 3", "prowess = 5")
    press(page, "Save")
    assert "Staffer has just changed the same part" in alert(page)
    assert "prowess = 5" in wiki.text("Osk") and not page.errors


THEIRS = """games = ["dots"]
[templates.dots]
names = ["Kindred"]
fields = { Str = "strength", "skill#" = "skills" }
ranks = { "skill#dots" = "skill#" }
"""


def test_a_wikis_own_template_keeps_its_own_fields(wiki, tmp_path, browser):
    bot = InProcess(tmp_path, wiki.api)
    bot.configure(THEIRS)
    fields = ("Str", "skill1", "skill1dots", "skill2", "skill2dots", "portrait")
    wiki["Admin"].save(
        "Template:Kindred", "".join("{{{" + name + "|}}}" for name in fields) + "{{Wikibot state}}"
    )
    text = "{{Kindred|portrait=ada.png|Str=2|skill1=Lore|skill1dots=1 (old maps)|skill2=|skill2dots=}}"
    wiki["Alice"].save("Ada", text)
    install_script(wiki, bot)
    page = logged_in(browser, wiki, "Alice")
    visit(page, wiki, "Ada")
    press(page, "Open the builder")
    assert "has not read" not in page.inner_text("body")
    rank(page, "Strength", 3)
    rank(page, "Lore", 3)
    assert page.inner_text("body").count("more than a new character may have") == 1
    rank(page, "Lore", 2)
    press(page, "Add a skill")
    page.get_by_role("combobox", name="Skill", exact=True).last.fill("Stealth")
    save(page)
    assert wiki.text("Ada").startswith(
        "{{Kindred|portrait=ada.png|Str=3|skill1=Lore|skill1dots=2 (old maps)|skill2=Stealth|skill2dots=1"
    )


def test_without_an_interface_admin_init_says_what_to_paste(wiki, bot):
    result = bot("init", "--apply", "--throttle", "0")
    assert "MediaWiki:Custom-Wikibot.js" in result.out + result.err
    assert wiki.text("MediaWiki:Common.js") is None
    wiki["Admin"].save("MediaWiki:Custom-Wikibot.js", bot("script").out)
    wiki["Admin"].save("MediaWiki:Common.js", bot("script", "--loader").out)
    again = bot("init", "--apply", "--throttle", "0")
    assert "MediaWiki:Custom-Wikibot.js" not in again.out + again.err
