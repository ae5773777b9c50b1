"""Keeps what is on a private sheet off every page, and out of every edit summary, that visitors can read.

Only two pages show such a sheet: its talk page and its subpage /Statement, each if it is private too. Public
pages give its title, which the wiki's own lists do as well, and say whether it waits for staff.
"""

from dataclasses import replace

from wikibot.auditing.statement import Report, Statement
from wikibot.mediawiki.edits import Skip
from wikibot.sources.base import Source


def private_statement_title(sheet: Statement) -> str:
    return f"{sheet.title}/Statement"


def with_privacy(source: Source, report: Report) -> Report:
    """Ask the wiki which sheets are private, and note on each which of its pages are."""
    if not (private := source.private([sheet.title for sheet in report.sheets])):
        return report
    talk = source.dialect.titles.talk
    own = {
        s.title: (s.title, talk(s.title), private_statement_title(s))
        for s in report.sheets
        if s.title in private
    }
    private = source.private([title for titles in own.values() for title in titles])
    sheets = (
        replace(sheet, private_pages=tuple(filter(private.__contains__, own.get(sheet.title, ()))))
        for sheet in report.sheets
    )
    return replace(report, sheets=tuple(sheets))


def public_part(report: Report) -> Report:
    private = {sheet.title for sheet in report.sheets if sheet.private_pages}
    return replace(
        report,
        sheets=tuple(sheet for sheet in report.sheets if sheet.title not in private),
        findings=tuple(finding for finding in report.findings if finding.page not in private),
    )


def require_fit_for(sheet: Statement, title: str) -> None:
    if sheet.private_pages and title not in sheet.private_pages:
        raise Skip("visitors can read this page, and cannot read its sheet")
