"""The edits to the dashboard and its subpages, including the index of sheets and plots."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import quote, unquote

from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Report
from wikibot.edits.block import Block
from wikibot.mediawiki.client import text_if_available
from wikibot.mediawiki.edits import Change, Edit, is_done
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.reports.choices import PRELOAD
from wikibot.reports.dashboard.pages import Part, main_page, size, spare_page, split, subpage, subpage_title
from wikibot.reports.dashboard.sections import SECTIONS, Section, rows_of
from wikibot.sources.base import Source
from wikibot.sources.index import index_text
from wikibot.systems.model import Currency
from wikibot.words import counted

DASHBOARD = Block("dashboard", has_staff_links=True)
_SUBPAGE_NAME = re.compile(r"/([^/]+) ([1-9][0-9]{0,3})$")
_MOST_BYTES = 300_000
_SHARE_FOR_ROWS = 0.7
"""How much of the wiki's limit on a page's size rows may fill. The rest is for headings and people's text."""
INDEX = Block("index")


@dataclass(frozen=True)
class DashboardEdit(Edit):
    """Puts a body into the bot's block on the dashboard, or on one of its subpages."""

    job = Job.DASHBOARD
    body: str
    summary: str
    attributes: dict[str, str] = field(default_factory=dict)

    def change(self, page: Text) -> Change:
        return DASHBOARD.put(page.text, self.body, self.summary, attributes=self.attributes)


def dashboard_edits(
    source: Source, context: AuditContext, report: Report, status: str, editors: Collection[str] = ()
) -> list[Edit]:
    """The subpages come first, so that the main page never links to one that is yet to be made.

    `status` is the wikitext that goes at the top of the main page. `editors` are those whose version of the
    preload page staff's links may use.
    """
    room = min(_MOST_BYTES, int(source.page_bytes * _SHARE_FOR_ROWS)) if source.page_bytes else _MOST_BYTES
    title = context.titles.normal(context.settings.dashboard)
    pages, saved = _read(source, title)
    if (
        not report.sheets
        and not report.findings
        and not DASHBOARD.attributes(text_if_available(pages[title]))
    ):
        return []
    has_links = pages[PRELOAD].page_id is not None
    editors = editors if has_links else ()
    rows = rows_of(report, context, has_links, source.memo)

    def laid_out() -> list[DashboardEdit]:
        parts = {
            section: split(found, _starts(saved[section]), room)
            for section, found in rows.items()
            if size(found) > room * section.share
        }
        edits = [
            edit
            for section in SECTIONS
            for edit in _subpage_edits(
                title, section, parts.get(section, []), saved[section], report.currency, editors
            )
        ]
        highest = max((part.number for found in parts.values() for part in found), default=0)
        waiting = sum(len(found) for section, found in rows.items() if section.for_staff)
        summary = f"{counted(len(report.sheets), 'character')}, {counted(waiting, 'item')} for staff"
        body = f"{status}\n{main_page(report, title, rows, parts, room, has_links, editors)}".lstrip()
        edits.append(DashboardEdit(title, body, summary, {"subpages": str(highest)}))
        return edits

    # Whatever else the pages show of the report, such as the count of errors, stands in its rows too.
    edits = source.memo.reuse("dashboard", (rows, saved, status, has_links, editors, context), laid_out)
    return [
        edit
        for edit in edits
        if not (page := pages.get(edit.title))
        or not source.memo.reuse(("is done", edit.title), (edit, page), partial(is_done, edit, page))
    ]


Markers = dict[int, str | None]
"""The start that the marker of each of a section's subpages holds, if any, by the subpage's number."""


def _subpage_edits(
    title: str,
    section: Section,
    parts: list[Part],
    saved: Markers,
    currency: Currency,
    editors: Collection[str],
) -> list[DashboardEdit]:
    edits = [
        DashboardEdit(
            subpage_title(title, section, part.number),
            subpage(title, section, part, currency, editors),
            f"{section.heading}: {len(part.rows):,} on this page",
            {"start": quote(part.start, safe="")},
        )
        for part in parts
    ]
    return edits + [
        DashboardEdit(subpage_title(title, section, number), spare_page(title), "Not needed now")
        for number in sorted(saved.keys() - {part.number for part in parts})
    ]


def _starts(saved: Markers) -> dict[int, str]:
    return {number: unquote(start) for number, start in saved.items() if start is not None}


def _read(source: Source, title: str) -> tuple[dict[str, Text], dict[Section, Markers]]:
    """The main page, the links' preload page and every subpage, with what each subpage's marker holds."""
    sections = {section.id: section for section in SECTIONS}
    places = {
        subpage_title(title, sections[name[1]], int(name[2])): (sections[name[1]], int(name[2]))
        for name in map(_SUBPAGE_NAME.search, source.subpages(title))
        if name and name[1] in sections
    }
    pages = source.texts([title, PRELOAD, *places])
    saved: dict[Section, Markers] = {section: {} for section in SECTIONS}
    for name, (section, number) in places.items():
        if marker := DASHBOARD.attributes(text_if_available(pages[name])):
            saved[section][number] = marker.get("start")
    return pages, saved


@dataclass(frozen=True)
class IndexEdit(Edit):
    """Lists these pages, given by id, and the game's template aliases."""

    job = Job.INDEX
    context: AuditContext
    pages: dict[int, str]

    def change(self, page: Text) -> Change | None:
        if page.text is None and not self.pages:
            return None
        text = index_text(self.pages, self.context.aliases)
        return INDEX.put(page.text, text, f"Index of {counted(len(self.pages), 'page')}")
