"""The dashboard's lists of each player's characters, and of the characters that are idle."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from wikibot.auditing.statement import Statement
from wikibot.reports.rendering import link
from wikibot.wikitext.quoting import quote
from wikibot.words import fold, shortened

_PER_LINE = 20
"""A player with more characters gets several lines, so that a long list can be split between subpages."""
_VERDICTS = {"ok": "", "review": "for review", "error": "has errors"}


def player_lines(sheets: Iterable[Statement]) -> Iterator[tuple[str, int, str]]:
    """Yield each owner's name, the position of the line's first character, and the rest of the line."""
    by_owner = defaultdict(list)
    for sheet in sheets:
        by_owner[sheet.owner].append(sheet)
    for owner, owned in by_owner.items():
        owned.sort(key=lambda sheet: (sheet.status != "active", fold(sheet.title)))
        active = sum(sheet.status == "active" for sheet in owned)
        for start in range(0, len(owned), _PER_LINE):
            characters = " · ".join(map(_character, owned[start : start + _PER_LINE]))
            count = "continued" if start else f"{active:,} active"
            yield shortened(owner, 60) or "Owner unknown", start, f" ({count}): {characters}"


def idle_text(sheet: Statement) -> str:
    """Return the wikitext that follows an idle character's title."""
    owner = f" ({quote(shortened(sheet.owner, 60))})" if sheet.owner else ""
    award = f" Its next award is due on {sheet.next_award}." if sheet.next_award else ""
    return f"{owner} has been idle since {sheet.idle_since}.{award}"


def _character(sheet: Statement) -> str:
    status = "idle" if sheet.idle_since else "" if sheet.status == "active" else sheet.status
    remarks = ", ".join(filter(None, (status, _VERDICTS[sheet.verdict])))
    return f"{link(sheet.title)} ({remarks})" if remarks else link(sheet.title)
