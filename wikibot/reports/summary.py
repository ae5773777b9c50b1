"""Many sheets as a table that fits one screen, with those that most need attention first."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from wikibot.auditing.statement import Report, Statement
from wikibot.model.findings import Finding
from wikibot.terminal import (
    STYLES,
    Part,
    add_row,
    clipped,
    is_terminal,
    paragraph,
    say,
    screen_size,
    show,
    table,
)
from wikibot.wikitext.numbers import Points
from wikibot.words import counted

_ORDER = ("error", "review", "ok")
_FEWEST_ROWS = 3
_OTHER_LINES = 7
"""Headings, blank lines, totals, the hint and the next prompt."""
_MOST_LINES = 4
_WIDE = 110
_HINT = "For the arithmetic and the fixes, add --page TITLE or --full."


class _SummaryRow(NamedTuple):
    verdict: str
    title: str
    why: str
    urgency: int
    points: tuple[Points | None, ...] = (None, None, None)


def show_summary(report: Report) -> None:
    width, height = screen_size()
    rows = [*map(_row, report.sheets), *map(_plot_row, report.findings)]
    rows.sort(key=lambda row: (_ORDER.index(row.verdict), -row.urgency))
    notes = sum(len(textwrap.wrap(notice, width)) for notice in report.notices)
    room = height - _OTHER_LINES - notes
    if len(rows) > room:
        room = max(room - 1, _FEWEST_ROWS)
    _table(rows[:room], report.currency.left_heading, width, spare_lines=max(room - len(rows), 0))
    if rest := rows[room:]:
        verdicts = Counter(row.verdict for row in rest)
        others = ", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.items())
        say((f"… and {len(rest):,} more: {others}.", "dim"))
        say((_most_common(report, width), "dim"))
    say()
    show_totals(report)
    say((_HINT, "dim"))


def show_totals(report: Report) -> None:
    verdicts: Counter[str] = Counter(sheet.verdict for sheet in report.sheets)
    parts: list[Part] = [(f"{counted(len(report.sheets), 'sheet')} as of {report.as_of}: ", "bold")]
    for verdict, words, end in (
        ("ok", "ok", ", "),
        ("review", "for review", ", "),
        ("error", "with errors", "."),
    ):
        parts += [(f"{verdicts[verdict]:,} {words}", STYLES[verdict] if verdicts[verdict] else ""), end]
    paragraph(*parts)


def _table(rows: Sequence[_SummaryRow], left: str, width: int, spare_lines: int) -> None:
    numbers = ("Earned", "Spent", left) if width >= _WIDE or not is_terminal() else (left,)
    title_width = min(max(len("Sheet"), *(len(row.title) for row in rows)), width // 4)
    why_width = width - title_width - sum(len(heading) + 2 for heading in ("Verdict", *numbers)) - 2
    grid = table("Sheet", "Verdict", *numbers, "Why", right=numbers)
    for row in rows:
        why = _wrapped(row.why, why_width, 1 + min(spare_lines, _MOST_LINES - 1) if is_terminal() else 1)
        spare_lines -= len(why) - 1
        add_row(
            grid,
            clipped(row.title, title_width),
            (row.verdict, STYLES[row.verdict]),
            *row.points[-len(numbers) :],
            ("\n".join(why), "" if row.urgency else "dim"),
        )
    show(grid)


def _wrapped(text: str, width: int, most: int) -> list[str]:
    lines = textwrap.wrap(text, max(width, 1), break_on_hyphens=False) if most > 1 else [text]
    return [clipped(line, width) for line in (*lines[: most - 1], " ".join(lines[most - 1 :])) if line]


def _row(sheet: Statement) -> _SummaryRow:
    if findings := sheet.open_findings:
        why = findings[0].message
        why, urgency = (f"1 of {len(findings)}: {why}" if findings[1:] else why), 1
    elif sheet.status == "draft":
        why, urgency = "Ready for approval.", 2
    else:
        due = f"Next {sheet.currency.unit} on {sheet.next_award}."
        why, urgency = due if sheet.next_award else f"{sheet.status.title()}.", 0
    return _SummaryRow(sheet.verdict, sheet.title, why, urgency, (sheet.earned, sheet.spent, sheet.fortune))


def _plot_row(finding: Finding) -> _SummaryRow:
    verdict = "ok" if finding.severity == "warning" else finding.severity
    return _SummaryRow(verdict, f"Plot: {finding.page}", finding.message, 1)


def _most_common(report: Report, width: int) -> str:
    findings = (*report.findings, *(finding for sheet in report.sheets for finding in sheet.open_findings))
    common = [f"{code} ×{count:,}" for code, count in Counter(f.code for f in findings).most_common(5)]
    while len(line := f"Most common: {', '.join(common)}.") > width and common[1:]:
        common.pop()
    return line if common else "No sheet has a finding."
