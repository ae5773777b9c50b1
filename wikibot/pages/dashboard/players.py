"""The dashboard's line for each player."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from wikibot.auditing.statement import Statement
from wikibot.pages.rendering import link
from wikibot.words import fold, shortened

_MOST_CHARACTERS = 50
"""The most that one player's line names. The table of characters has them all."""
_VERDICT_REMARKS = {"ok": "", "review": "for review", "error": "has errors"}


def player_lines(sheets: Iterable[Statement]) -> Iterator[tuple[str, str]]:
    """Yield each owner's name, with the wikitext that follows it."""
    by_owner = defaultdict(list)
    for sheet in sorted(sheets, key=lambda sheet: (sheet.status != "active", fold(sheet.title))):
        by_owner[sheet.owner].append(sheet)
    for owner, owned in by_owner.items():
        active = sum(sheet.status == "active" for sheet in owned)
        shown = list(map(_character, owned[:_MOST_CHARACTERS]))
        if more := len(owned[_MOST_CHARACTERS:]):
            shown.append(f"and {more:,} more")
        yield shortened(owner, 60) or "Owner unknown", f" ({active:,} active): {' · '.join(shown)}"


def _character(sheet: Statement) -> str:
    status = "idle" if sheet.idle_since else "" if sheet.status == "active" else sheet.status
    remarks = ", ".join(filter(None, (status, _VERDICT_REMARKS[sheet.verdict])))
    return f"{link(sheet.title)} ({remarks})" if remarks else link(sheet.title)
