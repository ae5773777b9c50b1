"""An audit in the terminal: each character's full statement, or a comparison of two rulesets."""

from collections.abc import Sequence
from typing import Any

from wikibot.auditing.statement import Report, Statement
from wikibot.games.model import Currency
from wikibot.model.findings import Finding
from wikibot.reports.summary import show_summary, show_totals
from wikibot.sources.links import Links
from wikibot.terminal import STYLES, Part, add_row, cell_text, is_terminal, paragraph, say, show, table
from wikibot.wikitext.numbers import Points
from wikibot.words import counted, number

_COMPARED = ("verdict", "earned", "spent", "fortune")
_AFFORDABLE = {True: "yes", False: ("no", "red"), None: None}


def show_report(report: Report, *, in_full: bool) -> None:
    if in_full or len(report.sheets) <= 1:
        for sheet in report.sheets:
            _statement(sheet, report.links)
        for finding in report.findings:
            _finding(finding, report.links)
        show_totals(report)
    else:
        show_summary(report)
    for notice in report.notices:
        paragraph((notice, "dim"))


def show_comparison(data: dict[str, Any], currency: Currency) -> None:
    rows = []
    for change in data["changes"]:
        before, after = change["before"], change["after"]
        findings = [f"+{code}" for code in after["codes"] if code not in before["codes"]]
        findings += [f"−{code}" for code in before["codes"] if code not in after["codes"]]
        rows.append((change["title"], *(_change(before[k], after[k]) for k in _COMPARED), " ".join(findings)))
    _table(("Sheet", "Verdict", "Earned", "Spent", currency.left_heading, "Findings"), rows)
    changed = f"These rules would change {len(rows):,} of {counted(data['compared'], 'sheet')}"
    paragraph((f"{changed}, as of {data['as_of']}.", "bold"))
    for notice in data["notices"]:
        paragraph((notice, "dim"))


def _change(old: object, new: object) -> Part:
    return cell_text(old) if old == new else (f"{cell_text(old)} → {cell_text(new)}", "bold")


def _statement(sheet: Statement, links: Links) -> None:
    name, currency = sheet.name if sheet.name != sheet.title else None, sheet.currency
    facts = name, sheet.description, sheet.whose, sheet.status
    about = ", ".join(filter(None, facts))
    paragraph((sheet.title, "bold underline"), f" ({about}): ", (sheet.verdict, STYLES[sheet.verdict]))
    say()
    for finding in sheet.findings:
        _finding(finding, links, sheet.title)
    _table(
        ("Earned", currency.label, "For", "Vouched by", "Edit"),
        [(e.date, e.points, e.reason, e.vouched_by, _edit(e.revision, links)) for e in sheet.ledger],
    )
    _table(
        ("Pays nothing", "Record", "Why", "Edit"),
        [(line.date, line.what, line.why, _edit(line.revision, links)) for line in sheet.unpaid],
    )
    _table(
        ("Spent on", currency.label, "Details"),
        [(cost.item, cost.points, cost.detail) for cost in sheet.costs],
    )
    _table(
        ("Bought", currency.label, "What", "By", "Affordable", "Edit"),
        [
            (
                p.date,
                p.points,
                p.item + f" ({p.state})" * bool(p.state),
                p.user,
                _AFFORDABLE[p.affordable],
                _edit(p.revision, links),
            )
            for p in sheet.purchases
        ],
    )
    closing: list[Part] = []
    if sheet.earned is not None and sheet.spent is not None:
        left = currency.balance(sheet.fortune or 0)
        closing.append((f"{number(sheet.earned)} earned − {number(sheet.spent)} spent = {left}.", "bold"))
    elif sheet.earned is not None:
        unknown = f"{currency.label} spent is unknown until the points above are settled."
        closing.append((f"{number(sheet.earned)} earned. {unknown}", "bold"))
    if sheet.next_award:
        closing.append(f"The next {currency.unit} arrives on {sheet.next_award}.")
    for sentence in (*closing, *sheet.advice):
        paragraph(sentence)
    if closing or sheet.advice:
        say()


def _table(headings: tuple[str, ...], rows: Sequence[Sequence[object]]) -> None:
    """Leaves out a column that would be empty, such as the edits of a plain file."""
    if not rows:
        return
    used = [index for index in range(len(headings)) if any(row[index] not in (None, "") for row in rows)]
    figures = tuple(headings[index] for index in used if any(isinstance(row[index], Points) for row in rows))
    grid = table(*(headings[index] for index in used), right=figures)
    for row in rows:
        add_row(grid, *(row[index] for index in used))
    show(grid)
    say()


def _edit(revision: int | None, links: Links) -> Part | None:
    """A terminal has no room for the address, so gets a link whose text also works in the wiki's search."""
    if not revision:
        return None
    url, page = links.diff(revision), f"Special:Diff/{revision}"
    return (page, f"link {url}") if url and is_terminal() else url or page


def _finding(finding: Finding, links: Links, title: str = "") -> None:
    place = ", ".join(filter(None, (finding.page or title, f"line {finding.line}" if finding.line else None)))
    label = ("waived", "dim") if finding.waived else (finding.severity, STYLES[finding.severity])
    paragraph(label, f" {place}: {finding.message} ", (f"[{finding.code}]", "dim"))
    if not finding.waived:
        paragraph(finding.fix, indent=2)
        for decision in finding.decisions[:1]:
            say((f"  For staff to paste on {decision.page.title}: ", "dim"), decision.text)
    if url := links.diff(finding.revision, finding.since):
        say((f"  {url}", "dim"))
    say()
