"""What the dashboard offers staff under each item: links, or text to paste until `init` has set links up."""

import shlex
from collections.abc import Sequence

from wikibot.auditing.counts import COUNTS_HELD
from wikibot.auditing.statement import Statement
from wikibot.history.entries import entry_text
from wikibot.model.findings import Choice, Finding, all_read
from wikibot.reports.choices import approval, choice_links
from wikibot.wikitext.quoting import quote

CLAIM_CODES = (
    *("pending-claim", "plot-claim", "redirect-claim", "move-claim"),
    *("entry-altered", "plot-altered"),
)
_LONGEST_PASTE = 5_000
"""Text for staff to paste is shown whole or not at all. They can find a longer one in the diff."""
_WHERE_TO_PASTE = {"|": "inside its braces", "[": "over the name"}


def draft_action(sheet: Statement, has_links: bool) -> str:
    if has_links:
        return _row([approval(sheet)], sheet.title)
    return _to_copy("Paste on the sheet's page", entry_text("approved"))


def pause_action(sheet: Statement, has_links: bool) -> str:
    """Return the wikitext that follows an idle character."""
    if has_links:
        return _row([Choice.of("Pause", "paused", note=f"Idle since {sheet.idle_since}")], sheet.title)
    return _to_copy("To pause it, paste on the sheet's page", entry_text("paused"))


def finding_action(finding: Finding, title: str, has_links: bool) -> str:
    """Return the wikitext that follows a finding listed under the page `title`."""
    if has_links:
        return _row(finding.choices, title)
    if finding.code == COUNTS_HELD.code:
        return _to_copy("Run", f"wikibot award --page {shlex.quote(title)} --allow-decrease --apply")
    is_waivable = (
        finding.item and finding.code not in (*CLAIM_CODES, "unknown-character") and all_read([finding])
    )
    paste = finding.paste or (entry_text("waiver", code=finding.code) if is_waivable else None)
    if not paste or len(paste) > _LONGEST_PASTE:
        return ""
    page = "on that page" if finding.page else "on the sheet's page"
    verb = "To allow it, paste" if finding.severity == "error" else "Paste"
    return _to_copy(f"{verb} {_WHERE_TO_PASTE.get(paste[0], page)}", paste)


def _row(choices: Sequence[Choice], title: str) -> str:
    return f"<br><b>{choice_links(choices, title)}</b>" if choices else ""


def _to_copy(label: str, text: str) -> str:
    return f'<br>{label}: <code style="user-select:all">{quote(text)}</code>'
