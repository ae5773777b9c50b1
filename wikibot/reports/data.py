"""Reports as JSON. Keys may be added here, but never removed or renamed."""

import json
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any

from wikibot.auditing.offers import on_purchase
from wikibot.auditing.statement import Report, Statement
from wikibot.model.decisions import Decision
from wikibot.model.findings import Finding
from wikibot.sources.links import Links
from wikibot.wikitext.numbers import Points

SCHEMA = 1


def report_data(report: Report) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "as_of": _day(report.as_of),
        "sheets": [_sheet(sheet, report.links) for sheet in report.sheets],
        "findings": [_finding(finding, report.links) for finding in report.findings],
        "notices": list(report.notices),
    }


def report_json(report: Report) -> Iterator[str]:
    """Yield `report_data` as JSON, a sheet at a time, which halves the memory that a large game takes."""
    head, _, tail = json.dumps(report_data(replace(report, sheets=()))).partition('"sheets": []')
    yield f'{head}"sheets": ['
    for number, sheet in enumerate(report.sheets):
        yield (", " if number else "") + json.dumps(_sheet(sheet, report.links), check_circular=False)
    yield f"]{tail}\n"


def _sheet(sheet: Statement, links: Links) -> dict[str, Any]:
    urls = {revision: links.diff(revision) for revision in {line.revision for line in sheet.ledger}}
    return {
        "title": sheet.title,
        "name": sheet.name,
        "player": sheet.player or None,
        "owner": sheet.owner or None,
        "system": sheet.game,
        "description": sheet.description,
        "status": sheet.status,
        "verdict": sheet.verdict,
        "history": "none" if sheet.revision is None else "full" if sheet.has_full_history else "partial",
        "earned": as_json(sheet.earned),
        "spent": as_json(sheet.spent),
        "fortune": as_json(sheet.fortune),
        "next_award": _day(sheet.next_award),
        "ledger": [
            {
                "date": line.date.isoformat(),
                "source": line.source,
                "points": as_json(line.points),
                "reason": line.reason,
                "vouched_by": line.vouched_by,
                "revision": line.revision,
                "url": urls[line.revision],
            }
            for line in sheet.ledger
        ],
        "costs": [
            {"item": cost.item, "points": as_json(cost.points), "detail": cost.detail} for cost in sheet.costs
        ],
        "findings": [_finding(finding, links, sheet.title) for finding in sheet.findings],
        "unpaid": [
            {
                "date": line.date.isoformat(),
                "record": line.what,
                "reason": line.why,
                "url": links.diff(line.revision),
                "decisions": list(map(_decision, line.decisions)),
            }
            for line in sheet.unpaid
        ],
        "purchases": [
            {
                "date": purchase.date.isoformat(),
                "item": purchase.item,
                "points": as_json(purchase.points),
                "user": purchase.user,
                "affordable": purchase.affordable,
                "revision": purchase.revision,
                "state": purchase.state or None,
                "priced_by": purchase.priced_by,
                "decisions": list(map(_decision, on_purchase(sheet, purchase))),
            }
            for purchase in sheet.purchases
        ],
        "advice": list(sheet.advice),
    }


def _finding(finding: Finding, links: Links, title: str = "") -> dict[str, Any]:
    on_its_page = (each for each in finding.decisions if each.page.title == (finding.page or title))
    return {
        "code": finding.code,
        "severity": finding.severity,
        "field": finding.field,
        "line": finding.line,
        "message": finding.message,
        "fix": finding.fix,
        "waived": finding.waived,
        "page": finding.page,
        "url": links.diff(finding.revision, finding.since),
        "paste": next((decision.text for decision in on_its_page), None),
        "decisions": list(map(_decision, finding.decisions)),
    }


def _decision(decision: Decision) -> dict[str, str]:
    return {"words": decision.words, "page": decision.page.title, "paste": decision.text}


def as_json(points: Points | None) -> float | None:
    """A fraction has so few digits that it prints exactly."""
    return float(points) if isinstance(points, Decimal) else points


def _day(day: date | None) -> str | None:
    return day.isoformat() if day else None
