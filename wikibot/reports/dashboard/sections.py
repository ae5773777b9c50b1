"""What the dashboard lists, as rows of wikitext."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from dateutil.relativedelta import relativedelta

from wikibot.auditing.counts import COUNTS_HELD
from wikibot.auditing.statement import Report, Statement
from wikibot.auditing.waivers import UNKNOWN_WAIVER
from wikibot.history.entries import entry_text
from wikibot.model.findings import Finding, all_read
from wikibot.reports.dashboard.players import idle_text, player_lines
from wikibot.reports.rendering import diff_link, link
from wikibot.systems.base import System
from wikibot.wikitext.quoting import quote
from wikibot.words import fold, number, shortened

_MOST_PER_PAGE = 20
"""The most findings of one page that a section lists, so that one wrecked sheet cannot bury the others."""
_LONGEST_PASTE = 5_000
"""Text for staff to paste is shown whole or not at all. They can find a longer one in the diff."""
_VERDICTS = {
    "ok": "ok",
    "review": 'style="background:#fef0c7;color:#202122" | review',
    "error": 'style="background:#fddcd9;color:#202122" | error',
}
_WHERE_TO_PASTE = {"|": "inside its braces", "[": "over the name"}


class Row(NamedTuple):
    """One list item or table row of the dashboard, as wikitext."""

    key: str
    """Orders the rows, and says where a subpage starts."""
    label: str
    text: str


class Section(NamedTuple):
    """One heading of the dashboard."""

    id: str
    """Names its subpages, so must never change."""
    heading: str
    share: float
    """How much of the main page it may fill before it moves to subpages."""
    for_staff: bool = True


DRAFTS = Section("Drafts", "Ready for approval", 0.06)
CLAIMS = Section("Claims", "Claims and tampering", 0.06)
REVIEWS = Section("Reviews", "Reviews", 0.06)
HELD = Section("Held", "Held counts", 0.05)
PLOTS = Section("Plots", "Plots", 0.05)
ERRORS = Section("Errors", "Errors", 0.08)
IDLE = Section("Idle", "Idle characters", 0.03)
OWN_AWARDS = Section("Own awards", "Awards to staff's own characters", 0.04)
CHARACTERS = Section("Characters", "Characters", 0.4, for_staff=False)
AWARDS = Section("Awards", "Awards due in the next month", 0.1, for_staff=False)
PLAYERS = Section("Players", "Players", 0.07, for_staff=False)
SECTIONS = (DRAFTS, CLAIMS, REVIEWS, HELD, PLOTS, ERRORS, IDLE, OWN_AWARDS, CHARACTERS, PLAYERS, AWARDS)
SECTION_OF_CODE = {
    **dict.fromkeys(("pending-claim", "plot-claim", "redirect-claim", "move-claim"), CLAIMS),
    **dict.fromkeys(("entry-altered", "plot-altered"), CLAIMS),
    "counts-held": HELD,
    "own-award": OWN_AWARDS,
}
"""Any other finding on a sheet is listed by its severity. Warnings are not listed."""


def rows_of(report: Report, systems: Mapping[str, System[Any]]) -> dict[Section, list[Row]]:
    rows: dict[Section, list[Row]] = {section: [] for section in SECTIONS}
    horizon = report.as_of + relativedelta(months=1)
    for sheet in report.sheets:
        system = systems.get(sheet.system or "")
        rows[CHARACTERS].append(_character(sheet, system.title if system else ""))
        if sheet.status == "draft" and sheet.verdict == "ok":
            rows[DRAFTS].append(_draft(sheet))
        if sheet.idle_since:
            rows[IDLE].append(_item(sheet.title, idle_text(sheet)))
        if system and system.earning and sheet.next_award and sheet.next_award <= horizon:
            rows[AWARDS].append(_award(sheet, system.earning.per_award))
        for section in filter(None, set(map(_section_of, sheet.open_findings))):
            findings = [finding for finding in sheet.open_findings if _section_of(finding) == section]
            rows[section] += _findings(sheet.title, findings, sheet)
    for owner, index, text in player_lines(report.sheets):
        rows[PLAYERS].append(Row(f"{_key(owner)}\t{index:06}", owner, f"* <b>{quote(owner)}</b>{text}"))
    by_page = defaultdict(list)
    for finding in report.findings:
        by_page[finding.page or ""].append(finding)
    for title, findings in by_page.items():
        rows[PLOTS] += _findings(title, findings, None)
    return {section: sorted(found) for section, found in rows.items()}


def _section_of(finding: Finding) -> Section | None:
    return SECTION_OF_CODE.get(finding.code) or {"error": ERRORS, "review": REVIEWS}.get(finding.severity)


def _findings(title: str, findings: list[Finding], sheet: Statement | None) -> Iterator[Row]:
    for index, finding in enumerate(findings[:_MOST_PER_PAGE]):
        elsewhere = finding.page if finding.page != title else None
        place = f", on {link(elsewhere)}" if elsewhere else ""
        place += f", line {finding.line}" if finding.line else ""
        revision = finding.revision or (sheet.last_edit if sheet and not elsewhere else None)
        said = finding.message if sheet else f"{finding.message} {finding.fix}"
        text = f"{place}: {_text(said, 600)}{_diff(revision, finding.since)}{_action(finding, sheet)}"
        yield _item(title, text, index)
    if more := len(findings[_MOST_PER_PAGE:]):
        yield _item(title, f": and {more:,} more, which appear as these are settled.", _MOST_PER_PAGE)


def _action(finding: Finding, sheet: Statement | None) -> str:
    if sheet and finding.code == COUNTS_HELD.code:
        return _to_copy("Run", f"wikibot award --page {shlex.quote(sheet.title)} --allow-decrease --apply")
    paste = finding.paste or (sheet and _waiver(finding))
    if not paste or len(paste) > _LONGEST_PASTE:
        return ""
    page = "on that page" if finding.page else "on the sheet's page"
    verb = "To allow it, paste" if finding.severity == "error" else "Paste"
    return _to_copy(f"{verb} {_WHERE_TO_PASTE.get(paste[0], page)}", paste)


def _waiver(finding: Finding) -> str | None:
    """The entry that would waive a finding. Only a broken rule can be waived, not a claim or a misread."""
    is_about_build = _section_of(finding) in (ERRORS, REVIEWS) and finding.code != UNKNOWN_WAIVER.code
    return entry_text("waiver", code=finding.code) if is_about_build and all_read([finding]) else None


def _draft(sheet: Statement) -> Row:
    facts = [
        sheet.description,
        sheet.whose,
        "" if sheet.fortune is None else f"{sheet.currency.amount(sheet.spent or 0)} spent",
    ]
    about = _text(", ".join(filter(None, facts)), 200)
    warnings = "".join(f" {_text(finding.message, 300)}" for finding in sheet.open_findings[:3])
    return _item(
        sheet.title,
        f"{about and f' ({about})'} breaks no rule.{warnings}{_diff(sheet.last_edit)}"
        + _to_copy("Paste on the sheet's page", entry_text("approved")),
    )


def _character(sheet: Statement, system: str) -> Row:
    cells = (
        link(sheet.title),
        _VERDICTS[sheet.verdict],
        sheet.status,
        *("" if points is None else number(points) for points in (sheet.earned, sheet.spent, sheet.fortune)),
        sheet.next_award or "",
        _text(sheet.player, 60),
        _text(system, 60),
        _text(sheet.description, 100),
    )
    return Row(_key(sheet.title), sheet.title, _table_row(*cells))


def _award(sheet: Statement, points: int) -> Row:
    cells = sheet.next_award, link(sheet.title), points, _text(sheet.player, 60)
    return Row(f"{sheet.next_award} {_key(sheet.title)}", str(sheet.next_award), _table_row(*cells))


def _item(title: str, text: str, index: int = 0) -> Row:
    return Row(f"{_key(title)}\t{index:02}", title, f"* '''{link(title)}'''{text}")


def _table_row(*cells: object) -> str:
    return "|-\n| " + " || ".join(map(str, cells)).rstrip()


def _key(title: str) -> str:
    return f"{fold(title)}\t{title}"


def _diff(revision: int | None, since: int | None = None) -> str:
    return f" ({diff_link(revision, 'diff', since)})" if revision else ""


def _to_copy(label: str, text: str) -> str:
    return f'<br>{label}: <code style="user-select:all">{quote(text)}</code>'


def _text(text: str, most: int) -> str:
    return quote(shortened(text, most))
