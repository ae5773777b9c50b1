"""A report as one web page. Its script draws the JSON report, as text and never as markup."""

import json
from base64 import b64encode
from collections import defaultdict
from datetime import date
from hashlib import sha256
from string import Template

from wikibot import resources
from wikibot.auditing.statement import Report, Statement
from wikibot.games.model import Currency
from wikibot.reports.data import as_json, report_data
from wikibot.version import __version__
from wikibot.wikitext.numbers import Points

_SCRIPTS = ("elements.js", "chart.js", "statement.js", "overview.js")


def report_html(report: Report) -> str:
    data = report_data(report)
    data["currency"] = _words(report.currency)
    for sheet, statement in zip(data["sheets"], report.sheets, strict=True):
        sheet["url"] = report.links.page(statement.title)
        sheet["system"] = statement.game_title or None
        sheet["has_totals"] = statement.has_totals
        sheet["currency"] = _words(statement.currency)
        sheet["changes"] = changes_over_time(statement, report.as_of)
        for purchase in sheet["purchases"]:
            purchase["url"] = report.links.diff(purchase["revision"])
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


def _words(currency: Currency) -> dict[str, str]:
    return {"label": currency.label, "unit": currency.unit, "left": currency.left_heading}


def changes_over_time(sheet: Statement, as_of: date) -> list[tuple[date, float | None, float | None]]:
    """Each day on which points were earned or spent, with how many. They add up to the sheet's totals."""
    if not sheet.ledger:
        return []
    earned: dict[date, Points] = defaultdict(int)
    spent: dict[date, Points] = defaultdict(int)
    for line in sheet.ledger:
        earned[line.date] += line.points
    if sheet.spent is not None:
        start = min(earned)
        spent[start] = sheet.spent - sum(purchase.points or 0 for purchase in sheet.purchases)
        for purchase in sheet.purchases:
            # The build is today's, even in a report on an earlier day.
            spent[max(start, min(purchase.date, as_of))] += purchase.points or 0
    return [(day, as_json(earned[day]), as_json(spent[day])) for day in sorted({*earned, *spent})]


def _asset(name: str) -> str:
    return (resources.TEMPLATES / "report" / name).read_text(encoding="utf-8")


def _allow(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
