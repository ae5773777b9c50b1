"""`wikibot explain`."""

import re

import click

from wikibot.auditing.catalogue import check_named, checks_by_topic
from wikibot.cli.options import format_option
from wikibot.model.findings import CHECKS, Check
from wikibot.terminal import STYLES, emit, paragraph, say

_MEANINGS = {
    "error": "it breaks a rule, and the player can fix it",
    "review": "it waits for staff",
    "warning": "it does not change the verdict",
}
_MARKDOWN = re.compile(r"[\\`*<|~\[\]]|&(?=#?\w+;)|(?<!\w)_|_(?!\w)")
_MANUAL_HEAD = """\
# Checks

Generated from the code by `make docs`; `wikibot explain CODE` shows the same text.

An **error** breaks a rule, and the player can fix it. A **review** waits for staff. A **warning** does not
change the verdict. A check marked † leaves BP spent and Fortune unknown, and the bot writes no counts.
"""


def _codes(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    return sorted(code for code in CHECKS if code.startswith(start))


@click.command()
@click.argument("code", required=False, shell_complete=_codes)
@format_option("text", "markdown")
def explain(code: str | None, output: str) -> None:
    """Explain a check, or list them all.

    \b
    Examples:
      wikibot explain skill-above-maximum
      wikibot explain
    """
    # A code may be copied from a report with its brackets.
    check = check_named(code.strip("[] ").lower()) if code else None
    if output == "markdown":
        emit(_markdown_table([check]) if check else manual_page())
    elif check:
        _show(check)
    else:
        _show_all()


def manual_page() -> str:
    topics = (f"## {topic}\n\n{_markdown_table(checks)}" for topic, checks in checks_by_topic().items())
    return "\n".join([_MANUAL_HEAD, *topics])


def _markdown_table(checks: list[Check]) -> str:
    lines = ["| Code | Severity | Meaning |", "|---|---|---|"]
    for check in checks:
        meaning = _MARKDOWN.sub(r"\\\g<0>", check.explanation)
        lines.append(f"| `{check.code}` | {check.severity}{' †' * check.hides_totals} | {meaning} |")
    return "\n".join(lines) + "\n"


def _show(check: Check) -> None:
    severity = check.severity, STYLES[check.severity]
    paragraph((check.code, "bold"), " (", severity, f": {_MEANINGS[check.severity]})")
    say()
    paragraph(check.explanation)
    if check.hides_totals:
        paragraph("Until it is settled, BP spent and Fortune are unknown, and the bot writes no counts.")


def _show_all() -> None:
    width = max(map(len, CHECKS))
    for topic, checks in checks_by_topic().items():
        say((topic, "bold"))
        for check in checks:
            say(f"  {check.code:{width}}  ", (check.severity, STYLES[check.severity]))
        say()
    say(("For what one means, run wikibot explain CODE.", "dim"))
