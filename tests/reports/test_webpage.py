"""The HTML report, in Chromium."""

from dataclasses import replace
from datetime import date

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, chromium, scrolls_sideways
from tests.support.hurried import InProcess
from tests.support.statements import AUDIT_DEMO, DEMO_DAY, demo_report, multiplied, sheet_of
from wikibot.model.decisions import Decision
from wikibot.reports.webpage import changes_over_time, report_html

expect.set_options(timeout=60_000)
NAMES = "#characters tbody th a"


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        yield browser.new_page()


@pytest.fixture
def opened(tab, tmp_path):
    """Opens a report as a file. The test fails if it logs an error or asks for anything else."""
    path, trouble = tmp_path / "report.html", []
    listeners = {
        "pageerror": lambda error: trouble.append(error),
        "console": lambda message: trouble.append(message.text),
        "request": lambda request: request.url == path.as_uri() or trouble.append(request.url),
    }

    def open_report(text, size=DESKTOP):
        path.write_text(text, encoding="utf-8")
        tab.set_viewport_size(size)
        tab.goto(path.as_uri())
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_report
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert trouble == []


def test_filter_and_sort(opened, tmp_path):
    page = opened(InProcess(tmp_path)(*AUDIT_DEMO, "--format", "html").out)
    names, fortunes = page.locator(NAMES), page.locator(".fortune-cell")
    expect(names).to_have_count(len(demo_report().sheets))

    page.get_by_role("button", name="With errors").click()
    expect(names).to_have_text(["Fenwick Mudge", "Osk", "Tansy Quill", "Ysolde Varn"])
    page.get_by_role("button", name="Fortune").click()
    expect(fortunes).to_have_text(["−12", "4", "6", "unknown"])
    page.get_by_role("button", name="Fortune").click()
    expect(fortunes).to_have_text(["6", "4", "−12", "unknown"])
    expect(page.locator("[aria-sort=descending]")).to_have_text("Fortune")
    page.get_by_role("button", name="Spent").click()
    expect(page.locator(".spent-cell")).to_have_text(["7", "11", "26", "unknown"])

    page.get_by_label("Search").fill("ALÍCE trait-lowered")
    expect(names).to_have_text(["Tansy Quill"])
    expect(page.locator("#trend .legend span")).to_have_text(["13 earned", "7 spent"])
    page.get_by_label("Search").fill("nobody at all")
    expect(page.get_by_role("status")).to_contain_text("0 of")
    expect(page.locator("#plots")).to_be_hidden()
    page.get_by_label("Search").fill("juniper vail")
    expect(page.locator("#plots .finding")).to_have_count(1)
    expect(page.locator("#plots .finding")).to_be_visible()
    page.get_by_label("Search").fill("")
    page.get_by_role("button", name="In all").click()
    page.get_by_label("Status").select_option("retired")
    expect(names).to_have_text(["Old Corvin"])
    expect(page.locator("#plots")).to_contain_text("Juniper Vail")


def test_a_statement_by_keyboard_on_a_phone(opened):
    page = opened(report_html(demo_report()), PHONE)
    assert not scrolls_sideways(page)
    link, dialog = page.get_by_role("link", name="Maren Thistledown"), page.get_by_role("dialog")
    link.press("Enter")
    expect(dialog).to_contain_text("17 earned − 15 spent = 2 Fortune")
    expect(dialog.get_by_role("row", name="harvest fair")).to_contain_text("2024-03-01 · vouched by Staffer")
    expect(dialog.get_by_role("row", name="Empathy +1 → +2")).to_contain_text("by Alice")
    expect(dialog.get_by_role("img")).to_have_accessible_name(
        "Since 2024-01-24: earned from 10 to 17, spent from 12 to 15"
    )
    assert dialog.evaluate("dialog => dialog.scrollWidth") == PHONE["width"]
    page.keyboard.press("Escape")
    expect(link).to_be_focused()

    page.wait_for_url("**/report.html")
    link.press("Enter")
    expect(dialog).to_be_visible()
    page.reload()
    expect(dialog).to_contain_text("Maren Thistledown")
    page.go_back()
    expect(dialog).to_be_hidden()


def test_closing_a_statement_leaves_no_step_to_go_back_through(opened, tab):
    tab.goto("about:blank")
    page = opened(report_html(demo_report()))
    address = page.url
    for name in ("Osk", "Ysolde Varn"):
        page.get_by_role("link", name=name, exact=True).click()
        expect(page.get_by_role("dialog")).to_contain_text(name)
        page.get_by_role("button", name="Close").click()
        expect(page).to_have_url(address)
    page.go_back()
    expect(page).to_have_url("about:blank")

    page.goto(f"{address}#sheet=Fenwick+Mudge")
    expect(page.get_by_role("dialog")).to_contain_text("unknown spent = unknown Fortune")
    page.get_by_role("button", name="Close").click()
    expect(page).to_have_url(address)


def test_a_players_text_stays_text(opened):
    typed = "</script><!--<script><img src=x onerror=alert(1)> &amp; $data \"' 100% #" + "W" * 80
    report = demo_report()
    osk = sheet_of(report, "Osk")
    odd = replace(
        osk,
        **dict.fromkeys(("title", "name", "player", "description"), typed),
        findings=(
            replace(
                osk.findings[0],
                message=typed,
                fix=typed,
                decisions=(Decision.of("accept", typed, osk.destination._replace(title=typed)),),
            ),
        ),
        ledger=(replace(osk.ledger[0], reason=typed, vouched_by=typed),),
    )
    page = opened(
        report_html(replace(report, sheets=(odd, replace(odd, player="Twin")), notices=(typed,))), PHONE
    )
    expect(page.locator(NAMES)).to_have_text([typed, typed])
    assert not scrolls_sideways(page)
    page.locator(NAMES).last.click()
    expect(page.locator("dialog code")).to_have_text(odd.findings[0].decisions[0].text)
    expect(page.get_by_role("dialog")).to_contain_text("played by Twin")
    assert page.get_by_role("dialog").evaluate("dialog => dialog.scrollWidth") == PHONE["width"]
    assert page.locator("img").count() == 0


def test_thousands_of_sheets_are_all_searched_though_few_are_drawn(opened):
    page = opened(report_html(multiplied(demo_report(), "Osk", 2_000)))
    names = page.locator(NAMES)
    expect(names).to_have_count(100)
    page.locator("#more").press("Enter")
    expect(names).to_have_count(200)
    expect(names.nth(100)).to_be_focused()
    page.locator("thead button").first.dblclick()
    expect(names.first).to_have_text("Hero 01999")
    page.locator("#search").fill("01234")
    expect(names).to_have_text(["Hero 01234"])


def test_totals_are_unknown_only_in_a_game_that_has_them(opened, tmp_path):
    (tmp_path / "Tam.wiki").write_text("{{D6 sheet}}")
    (tmp_path / "Wren.wiki").write_text("{{FFaD sheet}}{{BP entry|grant|2024-01-01|lots}}")
    sheets = (tmp_path / "Tam.wiki", tmp_path / "Wren.wiki")
    page = opened(InProcess(tmp_path)("audit", *sheets, "--format", "html").out)
    expect(page.locator(".earned-cell")).to_have_text(["unknown", "–"])


def test_a_report_on_no_sheets(opened):
    page = opened(report_html(replace(demo_report(), sheets=(), findings=())))
    expect(page.get_by_role("status")).to_have_text("0 of 0 characters")


def test_the_chart_ends_on_the_statements_totals():
    osk = sheet_of(demo_report(), "Osk")
    changes = changes_over_time(osk, DEMO_DAY)
    assert changes[0] == (date(2024, 2, 12), 10, 10) and changes[-1] == (date(2024, 7, 2), 0, 1)
    assert changes_over_time(osk, date(2024, 7, 1))[-1] == (date(2024, 7, 1), 0, 1)
    for sheet in demo_report().sheets:
        changes = changes_over_time(sheet, DEMO_DAY)
        assert sum(earned for _, earned, _ in changes) == (sheet.earned or 0)
        assert sum(spent for _, _, spent in changes) == (sheet.spent or 0)
