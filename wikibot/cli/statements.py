"""An audit in the terminal: a summary for a batch, and a full statement for one character."""

from collections import Counter
from typing import Any

from wikibot.auditing.statement import Report, Statement
from wikibot.cli.terminal import STYLES, add_row, say, show, table
from wikibot.findings import Finding
from wikibot.sources.links import Links
from wikibot.words import counted, number

_SCREEN_ROWS = 14
_ORDER = ("error", "review", "ok")


def show_report(report: Report, *, in_full: bool) -> None:
    if in_full or len(report.sheets) == 1:
        for sheet in report.sheets:
            _statement(sheet, report.links)
    elif report.sheets:
        _summary(report)
    for finding in report.findings if in_full else report.findings[:3]:
        _finding(finding, report.links)
    if not in_full and len(report.findings) > 3:
        say((f"… and {len(report.findings) - 3} more about plots.", "dim"))
    verdicts = Counter(sheet.verdict for sheet in report.sheets)
    say(
        (f"{counted(len(report.sheets), 'sheet')} as of {report.as_of}: ", "bold"),
        (f"{verdicts['ok']} ok", STYLES["ok"]),
        ", ",
        (f"{verdicts['review']} for review", STYLES["review"]),
        ", ",
        (f"{verdicts['error']} with errors", STYLES["error"]),
        ".",
    )
    if not in_full and len(report.sheets) > 1:
        say(("For every finding and the arithmetic, add --page TITLE or --full.", "dim"))
    for notice in report.notices:
        say((notice, "dim"))


def show_comparison(data: dict[str, Any]) -> None:
    grid = table("Sheet", "Verdict", "Earned", "Spent", "Fortune")
    for change in data["changes"]:
        pairs = zip(change["before"].values(), change["after"].values(), strict=True)
        add_row(
            grid, change["title"], *(old if old == new else (f"{old} → {new}", "bold") for old, new in pairs)
        )
    if data["changes"]:
        show(grid)
    say(f"These rules would change {len(data['changes'])} of {counted(data['compared'], 'sheet')}.")


def _summary(report: Report) -> None:
    sheets = sorted(report.sheets, key=lambda sheet: (_ORDER.index(sheet.verdict), not sheet.open_findings))
    grid = table(
        "Sheet",
        "Status",
        "Earned",
        "Spent",
        "Fortune",
        "Verdict",
        "Why",
        right=("Earned", "Spent", "Fortune"),
    )
    for sheet in sheets[:_SCREEN_ROWS]:
        findings = sheet.open_findings
        why = "".join(f.message for f in findings[:1]) + (
            f" (+{len(findings) - 1} more)" if findings[1:] else ""
        )
        verdict = sheet.verdict, STYLES[sheet.verdict]
        add_row(grid, sheet.title, sheet.status, sheet.earned, sheet.spent, sheet.fortune, verdict, why)
    show(grid)
    if rest := sheets[_SCREEN_ROWS:]:
        codes = Counter(finding.code for sheet in rest for finding in sheet.open_findings)
        common = ", ".join(f"{code} ×{count}" for code, count in codes.most_common(4))
        say(
            (
                f"… and {len(rest):,} more"
                + (f", most often with {common}." if codes else ", with no findings."),
                "dim",
            )
        )
    say()


def _statement(sheet: Statement, links: Links) -> None:
    about = ", ".join(
        filter(None, (sheet.description, sheet.player and f"played by {sheet.player}", sheet.status))
    )
    say((sheet.title, "bold underline"), f" ({about}): ", (sheet.verdict, STYLES[sheet.verdict]))
    for finding in sheet.findings:
        _finding(finding, links, sheet.title)
    say()
    if sheet.ledger:
        grid = table("Earned", "BP", "For", "Vouched by", right=("BP",))
        for line in sheet.ledger:
            url = links.diff(line.revision)
            add_row(
                grid,
                line.date,
                line.points,
                line.reason,
                (line.vouched_by or "", f"link {url}" if url else ""),
            )
        show(grid)
        say()
    if sheet.costs:
        grid = table("Spent", "BP", "Details", right=("BP",))
        for cost in sheet.costs:
            add_row(grid, cost.item, cost.points, cost.detail)
        show(grid)
        say()
    if sheet.purchases:
        grid = table("Changed", "BP", "What", "By", "Affordable then", right=("BP",))
        for bought in sheet.purchases:
            affordable = None if bought.affordable is None else "yes" if bought.affordable else ("no", "red")
            add_row(grid, bought.date, bought.points, bought.item, bought.user, affordable)
        show(grid)
        say()
    if sheet.earned is not None and sheet.spent is not None:
        fortune = number(sheet.earned - sheet.spent)
        say((f"{number(sheet.earned)} earned − {number(sheet.spent)} spent = Fortune {fortune}.", "bold"))
    for sentence in (
        *([f"The next BP arrives on {sheet.next_award}."] if sheet.next_award else []),
        *sheet.advice,
    ):
        say(sentence)
    say()


def _finding(finding: Finding, links: Links, title: str = "") -> None:
    place = ", ".join(filter(None, (finding.page or title, f"line {finding.line}" if finding.line else None)))
    label = ("waived", "dim") if finding.waived else (finding.severity, STYLES[finding.severity])
    say(label, f" {place}: {finding.message} ", (f"[{finding.code}]", "dim"))
    say(f"  {finding.fix}")
    if finding.paste and not finding.waived:
        say((f"  Staff can accept it with: {finding.paste}", "dim"))
    if url := links.diff(finding.revision, finding.since):
        say((f"  {url}", "dim"))
