"""`wikibot explain`."""

import re
from pathlib import Path

import click

from wikibot.auditing.catalogue import checks_by_topic
from wikibot.cli.options import format_option
from wikibot.config.games import games_from
from wikibot.config.options import Options
from wikibot.errors import WikibotError
from wikibot.model.findings import Check
from wikibot.sources.opening import open_source
from wikibot.terminal import STYLES, emit, paragraph, say
from wikibot.words import nearest

_Topics = dict[str, list[Check]]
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
change the verdict. A check marked † leaves the totals unknown, and the bot writes no counts.
"""


def _codes(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    topics = checks_by_topic(games_from([]).values())
    return sorted(
        check.code for checks in topics.values() for check in checks if check.code.startswith(start)
    )


@click.command()
@click.argument("code", required=False, shell_complete=_codes)
@click.option(
    "--config", type=click.Path(path_type=Path), metavar="FILE", help="Settings that name more games."
)
@click.option("--wiki", metavar="API_URL", help="Also look in the games that this wiki's settings hold.")
@format_option("text", "markdown")
def explain(code: str | None, config: Path | None, wiki: str | None, output: str) -> None:
    """Explain a check, or list them all.

    \b
    Examples:
      wikibot explain skill-above-maximum
      wikibot explain
    """
    # A code may be copied from a report with its brackets.
    code, options = code and code.strip("[] ").lower(), Options(config=config, wiki=wiki)
    topics = checks_by_topic(games_from([]).values())
    # The built-in checks can be explained with no wiki, and whatever state the settings are in.
    if not _named(code, topics):
        asks_wiki = wiki or (code and options.local.wiki)
        topics = checks_by_topic(
            options.resolve(open_source(options).settings_page() if asks_wiki else None)[1].values()
        )
    found = _named(code, topics)
    if code and not found:
        codes = (check.code for checks in topics.values() for check in checks)
        raise WikibotError(f"No check is called {code}. The nearest is {nearest(code, codes)}.")
    if output == "markdown":
        emit(_markdown_table(found) if found else manual_page(topics))
    elif not found:
        _show_all(topics)
    for check in found if output == "text" else ():
        _show(check)


def _named(code: str | None, topics: _Topics) -> list[Check]:
    return [check for checks in topics.values() for check in checks if check.code == code]


def manual_page(topics: _Topics) -> str:
    return "\n".join([_MANUAL_HEAD, *(f"## {topic}\n\n{_markdown_table(topics[topic])}" for topic in topics)])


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
        paragraph("Until it is settled, the totals are unknown, and the bot writes no counts.")


def _show_all(topics: _Topics) -> None:
    width = max(len(check.code) for checks in topics.values() for check in checks)
    for topic, checks in topics.items():
        say((topic, "bold"))
        for check in checks:
            say(f"  {check.code:{width}}  ", (check.severity, STYLES[check.severity]))
        say()
    say(("For what one means, run wikibot explain CODE.", "dim"))
