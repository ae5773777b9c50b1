"""`wikibot audit`."""

import logging
from dataclasses import replace
from typing import Any

import click

from wikibot.auditing.batch import audit_as_asked
from wikibot.auditing.statement import Report
from wikibot.cli.options import format_option, shared_options
from wikibot.config.options import Options
from wikibot.errors import WikibotError
from wikibot.reports.comparison import RuleComparison, comparison_data
from wikibot.reports.data import report_json
from wikibot.reports.spreadsheet import report_csv
from wikibot.reports.text import show_comparison, show_report
from wikibot.reports.webpage import report_html
from wikibot.sources.opening import open_source
from wikibot.terminal import emit, emit_json
from wikibot.wikitext.quoting import one_line

log = logging.getLogger(__name__)


@click.command()
@shared_options()
@format_option("text", "json", "csv", "html")
@click.option("--full", is_flag=True, help="Show every character's whole statement.")
@click.option("--compare", is_flag=True, help="List whose totals or verdict the --rules file would change.")
def audit(options: Options, output: str, full: bool, compare: bool) -> None:
    """Check sheets, and change nothing.

    PATH is a .wiki file, a folder of them, or a Special:Export XML file. With no PATH, the wiki is read.
    Exits with 1 when a sheet has an error.

    \b
    Examples:
      wikibot audit --wiki https://example.org/w/api.php
      wikibot audit --page "Maren Thistledown" --as-of 2025-01-01
      wikibot audit export.xml --staff Staffer --format html > report.html
      wikibot audit sheets/ --format csv > sheets.csv
      wikibot audit --rules new.toml --compare
    """
    if compare and (not options.rules or output not in ("text", "json")):
        raise WikibotError("--compare needs --rules FILE, and gives text or json.")
    report, comparison = _compared(options) if compare else (audit_as_asked(options), None)
    if comparison and output == "json":
        emit_json(comparison)
    elif comparison:
        show_comparison(comparison, report.currency)
    elif output == "json":
        for piece in report_json(report):
            emit(piece)
    elif output == "html":
        emit(report_html(report))
    elif output == "csv":
        emit(report_csv(report))
        _log_what_has_no_row(report)
    else:
        show_report(report, in_full=full or bool(options.pages))
    if report.failures or any(sheet.verdict == "error" for sheet in report.sheets):
        raise click.exceptions.Exit(1)


def _compared(options: Options) -> tuple[Report, dict[str, Any]]:
    """Audit with and without the --rules file. A change that is still to come is shown on its first day."""
    source, without = open_source(options), replace(options, rules=None)
    settings_page = source.settings_page()
    games = RuleComparison(without.resolve(settings_page)[1], options.resolve(settings_page)[1])
    day = options.as_of or max([source.now().date(), *(change.day for change in games.new_changes)])
    before, after = (
        audit_as_asked(replace(each, as_of=day, rules_cover_past=True)) for each in (without, options)
    )
    return after, comparison_data(before, after, games)


def _log_what_has_no_row(report: Report) -> None:
    for line in (*(f"{finding.page}: {finding.message}" for finding in report.findings), *report.notices):
        log.warning("%s", one_line(line))
