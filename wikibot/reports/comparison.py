"""Compares two audits of the same sheets, to show whose totals or verdict new rules would change."""

from typing import Any

from wikibot.auditing.statement import Report, Statement
from wikibot.reports.data import SCHEMA


def comparison_data(before: Report, after: Report) -> dict[str, Any]:
    # Two files may share a title, but then their ids differ.
    old = {(sheet.page_id, sheet.title): sheet for sheet in before.sheets}
    pairs = [(old[key], sheet) for sheet in after.sheets if (key := (sheet.page_id, sheet.title)) in old]
    return {
        "schema": SCHEMA,
        "as_of": after.as_of.isoformat(),
        "compared": len(pairs),
        "changes": [
            {"title": now.title, "before": _described(then), "after": _described(now)}
            for then, now in pairs
            if _standing(then) != _standing(now)
        ],
        "notices": list(after.notices),
    }


def _standing(sheet: Statement) -> dict[str, Any]:
    return {"verdict": sheet.verdict, "earned": sheet.earned, "spent": sheet.spent, "fortune": sheet.fortune}


def _described(sheet: Statement) -> dict[str, Any]:
    return {**_standing(sheet), "codes": sorted({finding.code for finding in sheet.open_findings})}
