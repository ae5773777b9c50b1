"""What the dashboard lists, as rows of wikitext."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from wikibot.auditing.context import AuditContext
from wikibot.auditing.offers import on_draft
from wikibot.auditing.rule_changes import change_key
from wikibot.auditing.statement import Report, Statement
from wikibot.model.decisions import Decision
from wikibot.model.findings import Finding, all_read
from wikibot.model.page import Destination
from wikibot.pages.dashboard.players import player_lines
from wikibot.pages.findings import placed_message
from wikibot.pages.links import offered
from wikibot.pages.preloads import Preloads
from wikibot.pages.privacy import private_statement_title, public_part
from wikibot.pages.rendering import diff_link, diff_title, link
from wikibot.pages.statement.text import statement_title
from wikibot.wikitext.quoting import quote
from wikibot.words import capitalised, fold, listed, number, shortened

_MOST_PER_PAGE = 20
"""The most findings of one page that a section lists, so that one wrecked sheet cannot bury the others."""
_MOST_MOVED = 50
_VERDICTS = {
    "ok": "ok",
    "review": 'style="background:#fef0c7;color:#202122" | review',
    "error": 'style="background:#fddcd9;color:#202122" | error',
}


class Item(NamedTuple):
    """One thing that waits for staff, in plain words."""

    title: str
    said: str
    details: Sequence[str] = ()
    decisions: Sequence[Decision] = ()
    diff: str = ""
    """The page that shows the edit behind it."""
    page: str = ""
    """Where to look, if not at `title`."""


class Row(NamedTuple):
    """One list item or table row of the dashboard, as wikitext."""

    key: str
    """Orders the rows, and says where a subpage starts."""
    label: str
    text: str
    item: str = ""
    """Rows with the same item ask the same question, for different characters."""
    waiting: Item | None = None
    revision: int | None = None
    """The revision of the page `label` that it is about."""


class Section(NamedTuple):
    """One heading of the dashboard."""

    id: str
    """Names its subpages, so must never change."""
    heading: str
    share: float
    """How much of the main page it may fill before it moves to subpages."""
    for_staff: bool = True
    """Whether it is part of the queue, in which staff can settle every item."""
    is_list_of_items: bool = True


DRAFTS = Section("Drafts", "Ready for approval", 0.06)
ADOPTED = Section("Adopted", "Adopted pages", 0.04)
CLAIMS = Section("Claims", "Claims and tampering", 0.06)
REVIEWS = Section("Reviews", "Reviews", 0.06)
HELD = Section("Held", "Held counts", 0.05)
PLOTS = Section("Plots", "Plots", 0.05)
ERRORS = Section("Errors", "Errors", 0.08, for_staff=False)
IDLE = Section("Idle", "Idle characters", 0.03, for_staff=False)
OWN_AWARDS = Section("Own awards", "Awards to staff's own characters", 0.04, for_staff=False)
CHARACTERS = Section("Characters", "Characters", 0.4, False, False)
AWARDS = Section("Awards", "Awards due in the next month", 0.06, False, False)
PLAYERS = Section("Players", "Players", 0.07, False, False)
RULE_CHANGES = Section("Rule changes", "Rule changes", 0.02, False, False)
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
_BY_ID = {section.id: section for section in SECTIONS}


def queue_of(report: Report, context: AuditContext, preloads: Preloads | None) -> dict[Section, list[Row]]:
    """What waits for staff, by section. It lays out no row of the sheets that have nothing waiting."""
    waiting = replace(report, sheets=tuple(sheet for sheet in report.sheets if sheet.waits_for_staff))
    return {
        section: rows
        for section, rows in rows_of(waiting, context, preloads).items()
        if section.for_staff and rows
    }


def rows_of(report: Report, context: AuditContext, preloads: Preloads | None) -> dict[Section, list[Row]]:
    horizon = report.as_of + relativedelta(months=1)
    rows: dict[Section, list[Row]] = {section: [] for section in SECTIONS}
    for sheet in (sheet for sheet in report.sheets if sheet.private_pages):
        statement = link(private_statement_title(sheet), "private")
        cells = link(sheet.title), "", statement, *[""] * 7
        rows[CHARACTERS].append(Row(_key(sheet.title), sheet.title, _table_row(*cells)))
        if sheet.waits_for_staff:
            see = link(private_statement_title(sheet), "Its statement")
            item = Item(
                sheet.title,
                "It is private. Its statement has what waits for you.",
                page=private_statement_title(sheet),
            )
            rows[REVIEWS].append(
                _item(sheet.title, f" is private. {see} has what waits for you.")._replace(waiting=item)
            )
    report = public_part(report)
    for sheet in report.sheets:
        for section, found in _sheet_rows(sheet, context, preloads, horizon).items():
            rows[section] += found
    for owner, text in player_lines(report.sheets):
        rows[PLAYERS].append(Row(_key(owner), owner, f"* <b>{quote(owner)}</b>{text}"))
    rows[RULE_CHANGES] += _rule_changes(report, context, preloads)
    by_page, asked = defaultdict(list), {row.item for row in rows[CLAIMS] if row.item}
    for finding in report.findings:
        if not finding.refusal:
            by_page[finding.page or ""].append(finding)
    for title, findings in by_page.items():
        rows[PLOTS] += (row for row in _findings(title, findings, None, preloads) if row.item not in asked)
    return {section: _once_each(found) for section, found in rows.items()}


def _once_each(rows: list[Row]) -> list[Row]:
    return sorted(
        {row.item or row[:3]: row for row in sorted(rows, key=_order, reverse=True)}.values(), key=_order
    )


def _order(row: Row) -> tuple[str, ...]:
    return row[:4]


def _sheet_rows(
    sheet: Statement, context: AuditContext, preloads: Preloads | None, horizon: date
) -> dict[Section, list[Row]]:
    rows = defaultdict(list)
    game = context.games.get(sheet.game or "")
    status = link(statement_title(context, sheet.page_id), sheet.status) if preloads else sheet.status
    rows[CHARACTERS].append(_character(sheet, status, game.title if game else ""))
    if sheet.status == "draft" and sheet.verdict == "ok":
        rows[DRAFTS].append(_draft(sheet, preloads))
    if sheet.idle_since:
        pause = Decision.of("pause", sheet.title, sheet.destination, note=f"Idle since {sheet.idle_since}")
        rows[IDLE].append(_item(sheet.title, _idle_text(sheet) + _offer([pause], preloads)))
    if sheet.next_award and sheet.next_award <= horizon:
        rows[AWARDS].append(_award(sheet))
    for section in filter(None, set(map(_section_of, sheet.listed_findings))):
        findings = [finding for finding in sheet.listed_findings if _section_of(finding) == section]
        rows[section] += _findings(sheet.title, findings, sheet, preloads)
    return rows


def _rule_changes(report: Report, context: AuditContext, preloads: Preloads | None) -> Iterator[Row]:
    for game in context.games.values():
        for change in game.changes:
            when = f"{'From' if change.day > context.today else 'Since'} {change.day}"
            said = _text(" ".join(change.sentences) or "No rule differs.", 1_000)
            text = f"* '''{when}''', in {quote(game.title)}: {said}"
            if (key := change_key(change)) in context.trials:
                about = f"{game.title}'s change of {change.day}, {shortened(' '.join(change.sentences), 100)}"
                decision = Decision.of("apply", about, Destination(context.decisions_title), item=key)
                text += f"<br>{_totals_that_would_move(report, key)}{_offer([decision], preloads)}"
            yield Row(f"{change.time:012} {game.id}", str(change.day), text)


def _totals_that_would_move(report: Report, key: str) -> str:
    if not (moved := [sheet for sheet in report.sheets if key in sheet.if_applied]):
        return "If it applied to the past too, no total would move."

    def moves(sheet: Statement) -> str:
        pairs = zip(("earned", "spent"), (sheet.earned, sheet.spent), sheet.if_applied[key], strict=True)
        said = (f"{word} {number(old or 0)} → {number(new or 0)}" for word, old, new in pairs if old != new)
        return f"{link(sheet.title)} ({', '.join(said)})"

    more = [f"{len(rest):,} more"] if (rest := moved[_MOST_MOVED:]) else []
    totals = listed([*map(moves, moved[:_MOST_MOVED]), *more])
    return f"If it applied to the past too, these totals would move: {totals}."


def _section_of(finding: Finding) -> Section | None:
    """What staff have refused goes by severity, whatever its check says. Other warnings are left out."""
    own = None if finding.refusal else _BY_ID.get(finding.check.section)
    return own or {"error": ERRORS, "review": REVIEWS}.get(finding.severity)


def _findings(
    title: str, findings: list[Finding], sheet: Statement | None, preloads: Preloads | None
) -> Iterator[Row]:
    for index, finding in enumerate(findings[:_MOST_PER_PAGE]):
        elsewhere = finding.page if finding.page != title else None
        place = f", on {link(elsewhere)}" if elsewhere else ""
        said = placed_message(finding) if sheet else f"{finding.message} {finding.fix}"
        text = f"{place} – {_text(said, 600)}{_diff(finding.revision, finding.since)}"
        text += "".join(f"<br>– {_text(detail, 300)}" for detail in finding.details)
        decisions = [
            *finding.decisions,
            *(on_draft(sheet) if sheet and finding.check.keeps_own_totals else ()),
        ]
        if finding.severity != "error" and not all_read([finding]):
            text += f" ({link(f'Special:EditPage/{finding.page or title}', 'edit the page')})"
        question = repr(decisions) if finding.page and decisions else ""
        diff = diff_title(finding.revision, finding.since) if finding.revision else ""
        item = Item(title, shortened(said, 600), finding.details, decisions, diff, elsewhere or "")
        revision = sheet.revision if sheet and decisions and not elsewhere else None
        yield _item(title, text + _offer(decisions, preloads), index)._replace(
            item=question, waiting=item, revision=revision
        )
    if more := len(findings[_MOST_PER_PAGE:]):
        yield _item(title, f" – and {more:,} more, which appear as these are settled.", _MOST_PER_PAGE)


def _offer(decisions: list[Decision], preloads: Preloads | None) -> str:
    text = offered(decisions, preloads)
    return text and (f"<br><b>{text}</b>" if preloads else f"<br>{text}")


def _draft(sheet: Statement, preloads: Preloads | None) -> Row:
    facts = [
        sheet.description,
        sheet.whose,
        "" if sheet.fortune is None else f"{sheet.currency.amount(sheet.spent or 0)} spent",
    ]
    about = _text(", ".join(filter(None, facts)), 200)
    remarks = [cost.remark for cost in sheet.costs if cost.remark][:5]
    remarks += (finding.message for finding in sheet.open_findings[:3])
    warnings = "".join(f" {_text(remark, 300)}" for remark in remarks)
    text = f"{about and f' ({about})'} breaks no rule.{warnings}{_diff(sheet.last_edit.id)}"
    bought = shortened("; ".join(f"{cost.item} ({cost.detail})" for cost in sheet.costs), 900)
    said = capitalised(", ".join(filter(None, (*facts, "no rule broken."))))
    item = Item(
        sheet.title,
        said,
        [*remarks, *filter(None, [bought])],
        on_draft(sheet),
        diff_title(sheet.last_edit.id),
    )
    row = _item(sheet.title, text + _offer(on_draft(sheet), preloads))
    return row._replace(waiting=item, revision=sheet.revision)


def _character(sheet: Statement, status: str, game: str) -> Row:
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
        _text(game, 60),
        _text(sheet.description, 100),
    )
    return Row(_key(sheet.title), sheet.title, _table_row(*cells))


def _award(sheet: Statement) -> Row:
    cells = sheet.next_award, link(sheet.title), sheet.next_points, _text(sheet.player, 60)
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
