"""The dashboard's line for each player."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from wikibot.auditing.statement import Statement
from wikibot.reports.rendering import link
from wikibot.words import fold, shortened

_MOST_CHARACTERS = 50
"""The most that one player's line names. The table of characters has them all."""
_VERDICT_REMARKS = {"ok": "", "review": "for review", "error": "has errors"}


class OwnedCharacter(NamedTuple):
    """A character as its owner's line shows it."""

    owner: str
    is_out_of_play: bool
    folded_title: str
    text: str

    @classmethod
    def of(cls, sheet: Statement) -> "OwnedCharacter":
        status = "idle" if sheet.idle_since else "" if sheet.status == "active" else sheet.status
        remarks = ", ".join(filter(None, (status, _VERDICT_REMARKS[sheet.verdict])))
        text = f"{link(sheet.title)} ({remarks})" if remarks else link(sheet.title)
        return cls(sheet.owner, sheet.status != "active", fold(sheet.title), text)


def player_lines(characters: Iterable[OwnedCharacter]) -> Iterator[tuple[str, str]]:
    """Yield each owner's name, with the wikitext that follows it."""
    by_owner = defaultdict(list)
    for character in characters:
        by_owner[character.owner].append(character)
    for owner, owned in by_owner.items():
        owned.sort(key=attrgetter("is_out_of_play", "folded_title"))
        active = sum(not character.is_out_of_play for character in owned)
        shown = [character.text for character in owned[:_MOST_CHARACTERS]]
        if more := len(owned[_MOST_CHARACTERS:]):
            shown.append(f"and {more:,} more")
        yield shortened(owner, 60) or "Owner unknown", f" ({active:,} active): {' · '.join(shown)}"
