"""What a change of rules would alter."""

from typing import Any

from wikibot.auditing.statement import Report, Statement
from wikibot.reports.data import SCHEMA


def comparison_data(before: Report, after: Report) -> dict[str, Any]:
    old = {sheet.title: _standing(sheet) for sheet in before.sheets}
    changes = [
        {"title": sheet.title, "before": old[sheet.title], "after": _standing(sheet)}
        for sheet in after.sheets
        if sheet.title in old and _standing(sheet) != old[sheet.title]
    ]
    return {"schema": SCHEMA, "as_of": after.as_of.isoformat(), "compared": len(old), "changes": changes}


def _standing(sheet: Statement) -> dict[str, Any]:
    return {"verdict": sheet.verdict, "earned": sheet.earned, "spent": sheet.spent, "fortune": sheet.fortune}
