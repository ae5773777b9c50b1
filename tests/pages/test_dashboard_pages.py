"""How the dashboard is shared out among pages, at sizes too large to put on a wiki in a test."""

import re
from dataclasses import replace
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.statements import demo_report, multiplied, sheet_of
from wikibot.auditing.catalogue import checks_by_topic
from wikibot.auditing.context import AuditContext
from wikibot.config.options import Options
from wikibot.model.decisions import Decision
from wikibot.model.page import Text
from wikibot.pages.dashboard.edits import dashboard_edits
from wikibot.pages.dashboard.pages import size, split
from wikibot.pages.dashboard.sections import SECTIONS, Row
from wikibot.sources.offline import OfflineSource
from wikibot.wikitext.scanner import scan

MAIN = "Project:Sheet audit"


class Pages(OfflineSource):
    """Keeps what the dashboard would save."""

    def pages(self, scope):
        raise NotImplementedError

    def save(self, report, most=None):
        edits = dashboard_edits(self, AuditContext.of(self, Options()), report, "", None)[:most]
        for edit in edits:
            page = self.texts([edit.title])[edit.title]
            self.current[edit.title] = Text(edit.title, edit.change(page).text)
        return [edit.title for edit in edits]

    def listed(self, section):
        texts = (page.text for title, page in self.current.items() if title.startswith(f"{MAIN}/{section} "))
        return sorted(name for text in texts for name in re.findall(r"\[\[:(Hero \d+)", text))


@pytest.fixture
def pages():
    return Pages()


def test_ten_thousand_faulty_sheets_fit_and_one_change_rewrites_little(pages):
    report = multiplied(demo_report(), "Osk", 10_000)
    pages.save(report)
    titles = [sheet.title for sheet in report.sheets]
    assert pages.listed("Errors") == pages.listed("Characters") == pages.listed("Awards") == titles
    assert max(len(page.text.encode()) for page in pages.current.values()) < 310_000
    assert scan(pages.current[f"{MAIN}/Errors 1"].text).calls == []
    assert "Hero 00000" in pages.current[MAIN].text

    newcomer = replace(report.sheets[0], title="Aaron")
    grown = replace(report, sheets=(newcomer, *report.sheets))
    assert pages.save(grown) == [f"{MAIN}/Errors 1", f"{MAIN}/Characters 1", f"{MAIN}/Awards 1", MAIN]

    # An admin deletes some; the rest must still be found and emptied.
    for number in range(1, 9):
        del pages.current[f"{MAIN}/Errors {number}"]
    few = replace(report, sheets=report.sheets[:3])
    pages.save(few)
    assert [title for title, page in pages.current.items() if "Hero" in page.text] == [MAIN]
    assert pages.save(few) == []


def test_the_longest_text_that_players_can_type_fits_too(pages):
    report = demo_report()
    osk, long = sheet_of(report, "Osk"), "{界" * 10_000
    findings = (
        replace(
            osk.findings[0],
            message=long,
            decisions=(Decision.of("accept", long, osk.destination, note=long),),
        ),
    ) * 500
    wrecked = replace(osk, player=long, description=long, findings=findings)
    pages.save(multiplied(replace(report, sheets=(wrecked,)), "Osk", 12))
    assert max(len(page.text.encode()) for page in pages.current.values()) < 310_000
    assert "and 480 more" in pages.current[f"{MAIN}/Errors 1"].text


def test_a_run_that_was_cut_short_is_finished_by_the_next(pages):
    report = multiplied(demo_report(), "Osk", 2_500)
    assert MAIN not in pages.save(report, most=2)
    pages.save(report)
    assert pages.listed("Errors") == [sheet.title for sheet in report.sheets]
    assert pages.save(report) == []


def test_a_new_day_is_saved_only_when_an_award_comes_within_a_month(pages):
    report = demo_report()
    assert pages.save(report) == [MAIN]
    assert pages.save(replace(report, as_of=report.as_of + timedelta(9))) == []
    assert sheet_of(report, "Bram Copperkettle").next_award == date(2024, 9, 11)
    assert pages.save(replace(report, as_of=date(2024, 8, 11))) == [MAIN]
    assert "| 2024-09-11 || [[:Bram Copperkettle]]" in pages.current[MAIN].text


def test_a_wiki_with_no_sheets_gets_no_dashboard_but_an_old_one_is_cleared(pages):
    empty = replace(demo_report(), sheets=(), findings=())
    assert pages.save(empty) == []
    pages.save(demo_report())
    pages.save(empty)
    assert "Nothing is waiting for staff." in pages.current[MAIN].text


def test_every_section_that_a_check_names_exists():
    named = {check.section for checks in checks_by_topic(()).values() for check in checks}
    assert {"Claims"} < named <= {"", *(section.id for section in SECTIONS)}


KEYS = st.text("abc", max_size=4)


@settings(max_examples=60)
@given(st.dictionaries(KEYS, st.integers(1, 60), max_size=30), st.dictionaries(st.integers(1, 9), KEYS))
def test_whatever_was_saved_before_every_row_is_placed_once_and_then_stays(lengths, starts):
    rows = [Row(key, key, "x" * length) for key, length in sorted(lengths.items())]
    parts = split(rows, starts, 150)
    assert [row for part in parts for row in part.rows] == rows
    assert all(0 < size(part.rows) <= 150 for part in parts)
    assert len({part.number for part in parts}) == len(parts)
    assert split(rows, {part.number: part.start for part in parts}, 150) == parts
