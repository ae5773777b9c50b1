"""The edits to the dashboard and its subpages, including the index of sheets and plots."""

import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Report
from wikibot.games.model import Currency
from wikibot.mediawiki.client import text_if_available
from wikibot.mediawiki.edits import Change, Edit, is_done
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.pages.block import Block
from wikibot.pages.dashboard.pages import Part, main_page, size, spare_page, split, subpage, subpage_title
from wikibot.pages.dashboard.sections import SECTIONS, Section, rows_of
from wikibot.pages.last_run import LastRunEdit, last_run_title
from wikibot.pages.preloads import Preloads
from wikibot.pages.privacy import public_part
from wikibot.sources.base import Source
from wikibot.sources.index import Index
from wikibot.sources.published_rules import PublishedRules
from wikibot.words import counted

DASHBOARD = Block("dashboard", has_staff_links=True)
_SUBPAGE_NAME = re.compile(r"/([^/]+) ([1-9][0-9]{0,3})$")
_MOST_BYTES = 300_000
_SHARE_FOR_ROWS = 0.7
"""How much of the wiki's limit on a page's size rows may fill. The rest is for headings and people's text."""
INDEX, RULES = Block("index"), Block("rules")


@dataclass(frozen=True)
class DashboardEdit(Edit):
    """Puts a body into the bot's block on the dashboard, or on one of its subpages."""

    job = Job.DASHBOARD
    body: str
    summary: str
    attributes: dict[str, str] = field(default_factory=dict)
    outer: int | None = None
    """The id of the protected dashboard, if that shows this page."""

    @property
    def shown_on(self) -> int | None:
        return self.outer

    def change(self, page: Text) -> Change | None:
        return DASHBOARD.put(page.text, self.body, self.summary, attributes=self.attributes)


def inner_title(account: str) -> str:
    """The page that a protected dashboard shows. Only that account can edit it."""
    return f"User:{account}/dashboard.css"


def dashboard_target(source: Source, dashboard: Text) -> tuple[str, int | None]:
    """Return the page on which the bot writes the dashboard, and the id of any other that shows it."""
    if source.account and "protected" in (DASHBOARD.attributes(text_if_available(dashboard)) or {}):
        return source.dialect.titles.normal(inner_title(source.account)), dashboard.page_id
    return dashboard.title, None


def dashboard_edits(
    source: Source,
    context: AuditContext,
    report: Report,
    status: str,
    preloads: Preloads | None,
    *,
    is_watching: bool = False,
) -> list[Edit]:
    """The subpages come first, so that the main page never links to one that is yet to be made.

    `status` is the wikitext that goes at the top of the main page.
    """
    room = min(_MOST_BYTES, int(source.page_bytes * _SHARE_FOR_ROWS)) if source.page_bytes else _MOST_BYTES
    title = context.titles.normal(context.settings.dashboard)
    last_run = LastRunEdit(last_run_title(context), context, source.now(), is_watching)
    pages, saved = _read(source, title, last_run.title)
    if (
        not report.sheets
        and not report.findings
        and not DASHBOARD.attributes(text_if_available(pages[title]))
    ):
        return []
    target, shown_on = dashboard_target(source, pages[title])
    rows = rows_of(report, context, preloads)
    parts = {
        section: split(found, _starts(saved[section]), room)
        for section, found in rows.items()
        if size(found) > room * section.share
    }
    edits: list[Edit] = [last_run] if source.is_writable else []
    for section in SECTIONS:
        edits += _subpage_edits(title, section, parts.get(section, []), saved[section], report.currency)
    highest = max((part.number for found in parts.values() for part in found), default=0)
    waiting = sum(len(found) for section, found in rows.items() if section.for_staff)
    summary = f"{counted(len(report.sheets), 'character')}, {counted(waiting, 'item')} for staff"
    body = f"{status}\n{main_page(public_part(report), title, rows, parts, room, preloads)}".lstrip()
    edits.append(DashboardEdit(target, body, summary, {"subpages": str(highest)}, shown_on))
    return [edit for edit in edits if edit.title not in pages or not is_done(edit, pages[edit.title])]


Markers = dict[int, str | None]
"""The start that the marker of each of a section's subpages holds, if any, by the subpage's number."""


def _subpage_edits(
    title: str,
    section: Section,
    parts: list[Part],
    saved: Markers,
    currency: Currency,
) -> list[DashboardEdit]:
    edits = [
        DashboardEdit(
            subpage_title(title, section, part.number),
            subpage(title, section, part, currency),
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


def _read(source: Source, title: str, other: str) -> tuple[dict[str, Text], dict[Section, Markers]]:
    """The main page, every section's subpages and one other page, with what each subpage's marker holds."""
    sections = {section.id: section for section in SECTIONS}
    places = {
        subpage_title(title, sections[name[1]], int(name[2])): (sections[name[1]], int(name[2]))
        for name in map(_SUBPAGE_NAME.search, source.subpages(title))
        if name and name[1] in sections
    }
    pages = source.texts([title, other, *places])
    saved: dict[Section, Markers] = {section: {} for section in SECTIONS}
    for name, (section, number) in places.items():
        if marker := DASHBOARD.attributes(text_if_available(pages[name])):
            saved[section][number] = marker.get("start")
    return pages, saved


@dataclass(frozen=True)
class IndexEdit(Edit):
    """Saves the index."""

    job = Job.INDEX
    index: Index

    def change(self, page: Text) -> Change | None:
        return INDEX.put(page.text, self.index.text, f"Index of {counted(len(self.index.pages), 'page')}")


@dataclass(frozen=True)
class RulesEdit(Edit):
    """Publishes the rules."""

    job = Job.INDEX
    rules: PublishedRules

    def change(self, page: Text) -> Change | None:
        return RULES.put_first(page.text, self.rules.text, "The rules in force")
