"""Results of an audit, made directly, for tests that need thousands of them or odd ones."""

from dataclasses import replace
from datetime import date
from functools import cache

from wikibot.auditing.batch import audit_as_asked
from wikibot.config.options import Options
from wikibot.resources import PACKAGE

DEMO = PACKAGE.parent / "fixtures" / "demo-wiki.xml"
DEMO_DAY = date(2024, 8, 1)
AUDIT_DEMO = ("audit", DEMO, "--as-of", DEMO_DAY)


@cache
def demo_report():
    return audit_as_asked(Options(paths=(DEMO,), as_of=DEMO_DAY))


def sheet_of(report, title):
    return next(sheet for sheet in report.sheets if sheet.title == title)


def multiplied(report, title, count):
    """A report on this many copies of one character: Hero 00000, Hero 00001 and so on."""
    sheet = sheet_of(report, title)
    copies = (replace(sheet, title=f"Hero {n:05}", name=f"Hero {n:05}", page_id=n) for n in range(count))
    return replace(report, sheets=tuple(copies))
