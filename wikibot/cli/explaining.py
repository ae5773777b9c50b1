"""`wikibot explain`."""

import textwrap

import click

from wikibot.auditing.catalogue import check_named, checks_by_topic
from wikibot.cli.options import format_option
from wikibot.cli.terminal import STYLES, emit, say

_MANUAL_HEAD = """\
# Checks

Generated from the code by `make docs`; `wikibot explain CODE` shows the same text.

An **error** breaks a rule, and the player can fix it. A **review** waits for staff. A **warning** does not
change the verdict. A check marked † leaves BP spent and Fortune unknown, and the bot writes no counts.
"""


@click.command()
@click.argument("code", required=False)
@format_option("text", "markdown")
def explain(code: str | None, output: str) -> None:
    """Explain a check, or list them all.

    \b
    Examples:
      wikibot explain skill-above-maximum
      wikibot explain
    """
    if code:
        check = check_named(code)
        say((check.code, "bold"), " ", (check.severity, STYLES[check.severity]))
        say(textwrap.fill(check.explanation, 80))
    elif output == "markdown":
        emit(manual_page())
    else:
        for topic, checks in checks_by_topic().items():
            say((topic, "bold"))
            for check in checks:
                say(f"  {check.code} ", (check.severity, STYLES[check.severity]))


def manual_page() -> str:
    lines = [_MANUAL_HEAD]
    for topic, checks in checks_by_topic().items():
        lines += [f"## {topic}\n", "| Code | Severity | Meaning |", "|---|---|---|"]
        lines += [f"| `{c.code}` | {c.severity}{' †' * c.hides_totals} | {c.explanation} |" for c in checks]
        lines.append("")
    return "\n".join(lines)
