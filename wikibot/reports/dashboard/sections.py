"""What the dashboard lists, as rows of wikitext."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from functools import partial
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Report, Statement
from wikibot.model.findings import Finding
from wikibot.reports.dashboard.actions import CLAIM_CODES, draft_action, finding_action, pause_action
from wikibot.reports.dashboard.players import OwnedCharacter, player_lines
from wikibot.reports.note import placed_message
from wikibot.reports.rendering import diff_link, link
from wikibot.reports.statement_page import statement_title
from wikibot.sources.memo import Memo
from wikibot.wikitext.quoting import quote
from wikibot.words import fold, number, shortened

_MOST_PER_PAGE = 20
"""The most findings of one page that a section lists, so that one wrecked sheet cannot bury the others."""
_VERDICTS = {
    "ok": "ok",
    "review": 'style="background:#fef0c7;color:#202122" | review',
    "error": 'style="background:#fddcd9;color:#202122" | error',
}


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
ADOPTED = Section("Adopted", "Adopted pages", 0.04)
CLAIMS = Section("Claims", "Claims and tampering", 0.06)
REVIEWS = Section("Reviews", "Reviews", 0.06)
HELD = Section("Held", "Held counts", 0.05)
PLOTS = Section("Plots", "Plots", 0.05)
ERRORS = Section("Errors", "Errors", 0.08)
IDLE = Section("Idle", "Idle characters", 0.03)
OWN_AWARDS = Section("Own awards", "Awards to staff's own characters", 0.04)
CHARACTERS = Section("Characters", "Characters", 0.4, for_staff=False)
AWARDS = Section("Awards", "Awards due in the next month", 0.06, for_staff=False)
PLAYERS = Section("Players", "Players", 0.07, for_staff=False)
RULE_CHANGES = Section("Rule changes", "Rule changes", 0.02, for_staff=False)
SECTIONS = (
    DRAFTS,
    ADOPTED,
    CLAIMS,
    REVIEWS,
    HELD,
    PLOTS,
    ERRORS,
    IDLE,
    OWN_AWARDS,
    CHARACTERS,
    PLAYERS,
    AWARDS,
    RULE_CHANGES,
)
SECTION_OF_CODE = {
    **dict.fromkeys(CLAIM_CODES, CLAIMS),
    "adoption-held": ADOPTED,
    "counts-held": HELD,
    "own-award": OWN_AWARDS,
}
"""Any other finding on a sheet, and any that staff refused, goes by severity. Warnings are not listed."""


class _Share(NamedTuple):
    """All that one sheet adds to the dashboard."""

    rows: dict[Section, list[Row]]
    character: OwnedCharacter


def rows_of(report: Report, context: AuditContext, has_links: bool, memo: Memo) -> dict[Section, list[Row]]:
    """`has_links` says that `init` has installed what staff's links and the statement pages need."""
    horizon = report.as_of + relativedelta(months=1)

    def share_of(sheet: Statement) -> _Share:
        return _Share(_sheet_rows(sheet, context, has_links, horizon), OwnedCharacter.of(sheet))

    shares = memo.each("shares", (context, has_links, horizon), report.sheets, share_of)
    inputs = shares, report.findings, context, has_links
    return memo.reuse("rows", inputs, partial(_all_rows, *inputs))


def _all_rows(
    shares: list[_Share], unassigned: Iterable[Finding], context: AuditContext, has_links: bool
) -> dict[Section, list[Row]]:
    rows: dict[Section, list[Row]] = {section: [] for section in SECTIONS}
    for share in shares:
        for section, found in share.rows.items():
            rows[section] += found
    for owner, text in player_lines(share.character for share in shares):
        rows[PLAYERS].append(Row(_key(owner), owner, f"* <b>{quote(owner)}</b>{text}"))
    rows[RULE_CHANGES] += _rule_changes(context)
    by_page = defaultdict(list)
    for finding in unassigned:
        if not finding.refused:
            by_page[finding.page or ""].append(finding)
    for title, findings in by_page.items():
        rows[PLOTS] += _findings(title, findings, None, has_links)
    return {section: sorted(found) for section, found in rows.items()}


def _sheet_rows(
    sheet: Statement, context: AuditContext, has_links: bool, horizon: date
) -> dict[Section, list[Row]]:
    rows = defaultdict(list)
    system = context.systems.get(sheet.system or "")
    status = link(statement_title(context, sheet.page_id), sheet.status) if has_links else sheet.status
    rows[CHARACTERS].append(_character(sheet, status, system.title if system else ""))
    if sheet.status == "draft" and sheet.verdict == "ok":
        rows[DRAFTS].append(_draft(sheet, has_links))
    if sheet.idle_since:
        rows[IDLE].append(_item(sheet.title, _idle_text(sheet) + pause_action(sheet, has_links)))
    if system and system.earnings and sheet.next_award and sheet.next_award <= horizon:
        rows[AWARDS].append(_award(sheet, system.earnings.on(sheet.next_award).per_award))
    for section in filter(None, set(map(_section_of, sheet.open_findings))):
        findings = [finding for finding in sheet.open_findings if _section_of(finding) == section]
        rows[section] += _findings(sheet.title, findings, sheet, has_links)
    return rows


def _rule_changes(context: AuditContext) -> Iterator[Row]:
    for system in context.systems.values():
        for change in system.changes:
            when = f"{'From' if change.day > context.today else 'Since'} {change.day}"
            said = _text(" ".join(change.sentences) or "No rule differs.", 1_000)
            text = f"* '''{when}''', in {quote(system.title)}: {said}"
            yield Row(f"{change.day} {system.id}", str(change.day), text)


def _section_of(finding: Finding) -> Section | None:
    by_code = None if finding.refused else SECTION_OF_CODE.get(finding.code)
    return by_code or {"error": ERRORS, "review": REVIEWS}.get(finding.severity)


def _findings(title: str, findings: list[Finding], sheet: Statement | None, has_links: bool) -> Iterator[Row]:
    for index, finding in enumerate(findings[:_MOST_PER_PAGE]):
        elsewhere = finding.page if finding.page != title else None
        place = f", on {link(elsewhere)}" if elsewhere else ""
        said = placed_message(finding) if sheet else f"{finding.message} {finding.fix}"
        text = f"{place} – {_text(said, 600)}{_diff(finding.revision, finding.since)}"
        text += _doubts(sheet) if sheet and finding.code == "adoption-held" else ""
        yield _item(title, text + finding_action(finding, title, has_links), index)
    if more := len(findings[_MOST_PER_PAGE:]):
        yield _item(title, f" – and {more:,} more, which appear as these are settled.", _MOST_PER_PAGE)


def _doubts(sheet: Statement) -> str:
    """Return a line for each thing to check on an adopted page before it is approved."""
    doubts = [finding.message for finding in sheet.open_findings if finding.code == "adoption-doubt"]
    more = [f"The note on its talk page lists {len(doubts) - 3} more."] * (len(doubts) > 3)
    return "".join(f"<br>– {_text(doubt, 300)}" for doubt in (*doubts[:3], *more))


def _draft(sheet: Statement, has_links: bool) -> Row:
    facts = [
        sheet.description,
        sheet.whose,
        "" if sheet.fortune is None else f"{sheet.currency.amount(sheet.spent or 0)} spent",
    ]
    about = _text(", ".join(filter(None, facts)), 200)
    remarks = [cost.remark for cost in sheet.costs if cost.remark][:5]
    remarks += (finding.message for finding in sheet.open_findings[:3])
    warnings = "".join(f" {_text(remark, 300)}" for remark in remarks)
    return _item(
        sheet.title,
        f"{about and f' ({about})'} breaks no rule.{warnings}{_diff(sheet.last_edit)}"
        + draft_action(sheet, has_links),
    )


def _character(sheet: Statement, status: str, system: str) -> Row:
    unknown = "unknown" if sheet.has_totals else ""
    cells = (
        link(sheet.title),
        _VERDICTS[sheet.verdict],
        status,
        *(
            unknown if points is None else number(points)
            for points in (sheet.earned, sheet.spent, sheet.fortune)
        ),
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


def _text(text: str, most: int) -> str:
    return quote(shortened(text, most))


def _idle_text(sheet: Statement) -> str:
    """Return the wikitext that follows an idle character's title."""
    owner = f" ({quote(shortened(sheet.owner, 60))})" if sheet.owner else ""
    award = f" Its next award is due on {sheet.next_award}." if sheet.next_award else ""
    return f"{owner} has been idle since {sheet.idle_since}.{award}"
