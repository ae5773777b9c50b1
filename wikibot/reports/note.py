"""The note on a sheet's talk page."""

from wikibot.auditing.statement import Statement
from wikibot.config.settings import Settings
from wikibot.reports.rendering import render_wikitext

_MOST_FINDINGS = 25


def note_body(statement: Statement, settings: Settings) -> str:
    findings = statement.open_findings
    return render_wikitext(
        "note.wiki.j2",
        sheet=statement,
        findings=findings[:_MOST_FINDINGS],
        more=len(findings[_MOST_FINDINGS:]),
        wording=settings.wording,
        help_page=settings.help_page,
    )
