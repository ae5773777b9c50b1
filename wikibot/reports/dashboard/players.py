"""The dashboard's lists of each player's characters, and of the characters that are idle."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from wikibot.auditing.statement import Statement
from wikibot.reports.rendering import link
from wikibot.wikitext.quoting import quote
from wikibot.words import fold, shortened

_MOST_CHARACTERS = 50
"""The most that one player's line names. The table of characters has them all."""
_VERDICTS = {"ok": "", "review": "for review", "error": "has errors"}


def player_lines(sheets: Iterable[Statement]) -> Iterator[tuple[str, str]]:
    """Yield each owner's name, with the wikitext that follows it."""
    by_owner = defaultdict(list)
    for sheet in sheets:
        by_owner[sheet.owner].append(sheet)
    for owner, owned in by_owner.items():
        owned.sort(key=lambda sheet: (sheet.status != "active", fold(sheet.title)))
        active = sum(sheet.status == "active" for sheet in owned)
        characters = list(map(_character, owned[:_MOST_CHARACTERS]))
        if more := len(owned[_MOST_CHARACTERS:]):
            characters.append(f"and {more:,} more")
        yield shortened(owner, 60) or "Owner unknown", f" ({active:,} active): {' · '.join(characters)}"


def idle_text(sheet: Statement) -> str:
    """Return the wikitext that follows an idle character's title."""
    owner = f" ({quote(shortened(sheet.owner, 60))})" if sheet.owner else ""
    award = f" Its next award is due on {sheet.next_award}." if sheet.next_award else ""
    return f"{owner} has been idle since {sheet.idle_since}.{award}"


def _character(sheet: Statement) -> str:
    status = "idle" if sheet.idle_since else "" if sheet.status == "active" else sheet.status
    remarks = ", ".join(filter(None, (status, _VERDICTS[sheet.verdict])))
    return f"{link(sheet.title)} ({remarks})" if remarks else link(sheet.title)
