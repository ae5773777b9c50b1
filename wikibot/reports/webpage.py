"""A report as one web page. Its script draws everything from data, as text and never as markup."""

import json
from base64 import b64encode
from collections import defaultdict
from datetime import date
from hashlib import sha256
from string import Template
from typing import Any

from wikibot import resources
from wikibot.auditing.statement import Report, Statement
from wikibot.model.findings import Finding
from wikibot.sources.links import Links
from wikibot.systems.registry import SYSTEMS
from wikibot.version import __version__

_SCRIPTS = ("elements.js", "chart.js", "statement.js", "overview.js")


def report_html(report: Report) -> str:
    data = {
        "asOf": report.as_of,
        "sheets": [_sheet(sheet, report) for sheet in report.sheets],
        "findings": [_finding(finding, report.links) for finding in report.findings],
        "notices": report.notices,
    }
    style, script = _asset("style.css"), "\n".join(map(_asset, _SCRIPTS))
    return Template(_asset("page.html")).substitute(
        as_of=report.as_of,
        version=__version__,
        policy=f"default-src 'none'; img-src data:; style-src {_allow(style)}; script-src {_allow(script)}",
        style=style,
        script=script,
        # With no "<" in it, nothing that a player wrote can end the element that holds the data.
        data=json.dumps(data, default=str, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    )


def changes_over_time(sheet: Statement, as_of: date) -> list[tuple[date, int, int]]:
    """Each day on which BP was earned or spent, with how much of each. They add up to the sheet's totals."""
    if not sheet.ledger:
        return []
    earned: dict[date, int] = defaultdict(int)
    spent: dict[date, int] = defaultdict(int)
    for line in sheet.ledger:
        earned[line.date] += line.points
    if sheet.spent is not None:
        start = min(earned)
        spent[start] = sheet.spent - sum(purchase.points or 0 for purchase in sheet.purchases)
        for purchase in sheet.purchases:
            # The build is today's, even in a report on an earlier day.
            spent[max(start, min(purchase.date, as_of))] += purchase.points or 0
    return [(day, earned[day], spent[day]) for day in sorted({*earned, *spent})]


def _sheet(sheet: Statement, report: Report) -> dict[str, Any]:
    diff = report.links.diff
    return {
        "title": sheet.title,
        "url": report.links.page(sheet.title),
        "name": sheet.name,
        "player": sheet.player,
        "system": SYSTEMS[sheet.system].title if sheet.system else "",
        "description": sheet.description,
        "status": sheet.status,
        "verdict": sheet.verdict,
        "earned": sheet.earned,
        "spent": sheet.spent,
        "fortune": sheet.fortune,
        "next": sheet.next_award,
        "findings": [_finding(finding, report.links) for finding in sheet.findings],
        "ledger": [(e.date, e.reason, e.points, e.vouched_by, diff(e.revision)) for e in sheet.ledger],
        "costs": [(cost.item, cost.detail, cost.points) for cost in sheet.costs],
        "purchases": [
            (p.date, p.item, p.points, p.user, diff(p.revision), p.affordable) for p in sheet.purchases
        ],
        "changes": changes_over_time(sheet, report.as_of),
        "advice": sheet.advice,
    }


def _finding(finding: Finding, links: Links) -> dict[str, Any]:
    return {
        "code": finding.code,
        "severity": "waived" if finding.waived else finding.severity,
        "page": finding.page,
        "line": finding.line,
        "message": finding.message,
        "fix": finding.fix,
        "paste": finding.paste,
        "url": links.diff(finding.revision, finding.since),
    }


def _asset(name: str) -> str:
    return (resources.TEMPLATES / "report" / name).read_text(encoding="utf-8")


def _allow(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
