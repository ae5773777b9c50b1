"""A report as CSV: one row for each character."""

import csv
import io
import re

from wikibot.auditing.statement import Report, Statement
from wikibot.sources.links import Links
from wikibot.wikitext.quoting import one_line

_ABOUT = ("title", "name", "player", "system", "description", "status", "verdict")
_COPIED = (*_ABOUT, "earned", "spent", "fortune", "next_award")
COLUMNS = (*_COPIED, "codes", "findings", "url")
# Where lists are written with semicolons, a spreadsheet starts a new cell after one, even within quotes.
_FORMULA = re.compile(r'(?:^|(?<=;))(?=[\s"\ufeff]*[=@＝＋－＠]|["\ufeff]*[+-])')
_CELL_CHARACTERS = 16_000
"""Excel spills what is past 32,767 UTF-16 units into a cell of its own."""


def report_csv(report: Report) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    writer.writerows(map(_cell, _values(sheet, report.links)) for sheet in report.sheets)
    # Without the byte-order mark, Excel does not read the file as UTF-8.
    return "\ufeff" + text.getvalue()


def _values(sheet: Statement, links: Links) -> tuple[object, ...]:
    findings = sheet.open_findings
    return (
        *(getattr(sheet, "game" if name == "system" else name) for name in _COPIED),
        " ".join(dict.fromkeys(finding.code for finding in findings)),
        " ".join(finding.message for finding in findings),
        links.page(sheet.title),
    )


def _cell(value: object) -> object:
    return _FORMULA.sub("'", one_line(value))[:_CELL_CHARACTERS] if isinstance(value, str) else value
