"""Staff work through the dashboard's queue in Chromium, on a real wiki."""

import pytest

from tests.support.bot import codes
from tests.support.browser import NARROW, chromium, install_script, logged_in, scrolls_sideways, visit
from tests.support.hurried import InProcess
from tests.support.story import APPROVED, entry, plot, sheet

DASHBOARD = "Project:Sheet audit"
POWER = "powers={{Power|name=Grip|bonus=2|scope=holding on}}"


def fifteen_items(wiki):
    """Five drafts, four claims, three new powers, two lowered ranks and one player's plot."""
    alice, staffer = wiki["Alice"], wiki["Staffer"]
    wiki.mark_upgraded()
    for number in range(5):
        alice.save(f"Draft {number}", sheet("prowess=1"))
    for number in range(4):
        alice.save(f"Hero {number}", sheet("prowess=2"))
        staffer.append(f"Hero {number}", APPROVED)
        alice.append(f"Hero {number}", entry(f"grant|bp={number + 1}|note=<b>Ran</b> the fair"))
    for number in range(3):
        alice.replace(f"Hero {number}", "prowess=2", f"prowess=2|{POWER}")
    for number in range(2):
        wiki["Bob"].save(f"Rogue {number}", sheet("prowess=2"))
        staffer.append(f"Rogue {number}", APPROVED)
        alice.replace(f"Rogue {number}", "prowess=2", "prowess=3")
    wiki["Bob"].save("The Bell", plot("[[Rogue 0]]", "name=The Bell"))


@pytest.mark.every_version
def test_staff_clear_fifteen_items_in_as_many_clicks(wiki, tmp_path):
    bot = InProcess(tmp_path, wiki.api)
    bot.configure('install = ["ffad"]')
    fifteen_items(wiki)
    install_script(wiki, bot)
    with chromium() as browser:
        page = logged_in(browser, wiki, "Staffer", viewport=NARROW)
        visit(page, wiki, DASHBOARD, useskin="minerva")
        waiting, clicks = page.locator(".wb-waiting:visible"), 0
        page.get_by_text("15 items wait for you.").wait_for()
        assert not scrolls_sideways(page)
        assert "holding on" in page.inner_text(".wb-queue") and "+2" in page.inner_text(".wb-queue")

        def decide(item, verb):
            nonlocal clicks
            left, clicks = waiting.count() - 1, clicks + 1
            item.locator("button", has_text=verb).first.click()
            page.wait_for_function(f"document.querySelectorAll('.wb-waiting:not([hidden])').length == {left}")

        decide(waiting.first, "Approve")
        page.get_by_role("button", name="Undo").click()
        page.get_by_text("15 items wait for you.").wait_for()
        assert wiki.text("Draft 0").count("approved") == 0

        clicks, claim = 0, waiting.filter(has_text="+4 BP")
        claim.get_by_label("Reason").fill("No fair | was held {{here}}")
        decide(claim, "Refuse")
        while waiting.count():
            decide(waiting.first, "")
        assert clicks == 15 and "Nothing is waiting for staff." in page.inner_text(".wb-queue")

        page.reload()
        page.get_by_text("Nothing is waiting for staff.").wait_for()
        for label, title, amount in (("Grant", "Hero 0", "5"), ("Dock", "hero 1", "1")):
            page.locator("summary", has_text=label).click()
            form = page.get_by_role("form", name=label)
            form.get_by_label("Character").fill(title)
            form.get_by_label("Amount").fill(amount)
            form.get_by_role("button").click()
            page.get_by_text(f"{label} {amount} BP").wait_for()
        page.locator("summary", has_text="Record a plot").click()
        form = page.get_by_role("form", name="Record a plot")
        for label, value in {
            "Name of the plot": "The Mill",
            "Character 1": "Hero 2",
            "Amount 1": "3",
            "Character 2": "Hero 3",
        }.items():
            form.get_by_label(label).fill(value)
        form.get_by_role("button").click()
        page.get_by_text("Record the plot The Mill").wait_for()

        player = logged_in(browser, wiki, "Alice")
        visit(player, wiki, DASHBOARD)
        player.wait_for_load_state("networkidle")
        assert not player.locator(".wb-queue").count() and not page.errors

    bot.apply("run")
    sheets = bot.sheets()
    assert {title: s["earned"] for title, s in sheets.items() if "Draft" not in title} == {
        "Hero 0": 10 + 1 + 5,
        "Hero 1": 10 + 2 - 1,
        "Hero 2": 10 + 3 + 3,
        "Hero 3": 10 + 1,
        "Rogue 0": 10 + 1,
        "Rogue 1": 10,
    }
    assert {s["status"] for s in sheets.values()} == {"active"}
    assert [title for title, s in sheets.items() if s["verdict"] != "ok"] == [], list(
        map(codes, sheets.values())
    )
    assert "No fair | was held {{here}}" in str(sheets["Hero 3"]["findings"])
    assert "Nothing is waiting for staff." in wiki.html(DASHBOARD)
