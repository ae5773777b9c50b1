"""A statement's findings and sums, as the note and the statement page both show them."""

from typing import NamedTuple

from wikibot.auditing.statement import Statement
from wikibot.config.settings import Settings
from wikibot.model.findings import SEVERITIES, Finding
from wikibot.pages.rendering import render_wikitext
from wikibot.parsing.layout import COUNT_FIELDS
from wikibot.records.ledger import LedgerLine
from wikibot.wikitext.numbers import Points, exact
from wikibot.words import shortened

_MOST_FINDINGS = 25
_MOST_ROWS = 100
_LONGEST_CELL = 300


class _Row(NamedTuple):
    what: str
    detail: str
    points: Points
    line: LedgerLine | None = None


def render_statement(template: str, statement: Statement, settings: Settings, **values: object) -> str:
    """Fill a template with a statement's findings and sums, cut to a length that fits on a page."""
    findings = sorted(statement.open_findings, key=lambda f: (not f.refusal, SEVERITIES.index(f.severity)))
    return render_wikitext(
        template,
        sheet=statement,
        findings=findings[:_MOST_FINDINGS],
        message=placed_message,
        more=len(findings[_MOST_FINDINGS:]),
        earned=_fitted([_Row(line.reason, str(line.date), line.points, line) for line in statement.ledger]),
        spent=_fitted([_Row(cost.item, cost.detail, cost.points) for cost in statement.costs]),
        wording=settings.wording,
        help_page=settings.help_page,
        **values,
    )


def placed_message(finding: Finding) -> str:
    return _place(finding) + finding.message


def _place(finding: Finding) -> str:
    """Return the words that start a point. Editors show no line numbers, so a line is the last resort."""
    if finding.page or finding.refusal or finding.field in COUNT_FIELDS or finding.check.names_its_place:
        return ""
    if finding.field:
        return f"In {shortened(finding.field, 60)}: "
    return f"Line {finding.line}: " if finding.line else ""


def _fitted(rows: list[_Row]) -> list[_Row]:
    """Shorten a table so that the note fits on a page. One last row sums those left out."""
    shown = [
        row._replace(what=shortened(row.what, _LONGEST_CELL), detail=shortened(row.detail, _LONGEST_CELL))
        for row in rows[:_MOST_ROWS]
    ]
    if rest := rows[_MOST_ROWS:]:
        shown.append(_Row(f"{len(rest)} more", "", exact(sum(row.points for row in rest))))
    return shown
