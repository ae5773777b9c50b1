"""Keeps the bot's fields a line away from the player's.

The wiki merges two edits only if an unchanged line lies between them. So if the bot changes the line below
a field while a player has that field open in the editor, the player gets an edit conflict.
"""

from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from wikibot.wikitext.calls import Argument, named_arguments, value_span
from wikibot.wikitext.scanner import scan

_ABOVE = "<!-- The bot keeps the totals above. -->"
_BELOW = "<!-- The bot keeps the totals below. -->"


class Room(NamedTuple):
    """A page that is ready for its counts, and whether writing them changes the line below a player's."""

    text: str
    may_conflict: bool = False


def make_room(
    text: str, start: int, counts: Collection[str], due: Collection[str], tags: frozenset[str]
) -> Room:
    """Prepare the call that begins at `start`. `counts` and `due` are field names as the page writes them.

    A sheet that does not start each field on its own line is left as it is.
    """
    call = next(call for call in scan(text, tags).calls if call.start == start)
    fields = list(named_arguments(text, call))
    if not fields or not all(_starts_line(text, argument) for argument in call.arguments):
        return Room(text)
    room = _below_players_field(text, fields, counts, due)
    missing = [name for name in counts if name not in dict(fields)]
    if fields[-1][0] in counts or not set(missing) & set(due):
        return room
    # At the top, new fields are furthest from the lists that players add to.
    top, lines = _line_start(text, call.arguments[0]), "".join(f"| {name} = \n" for name in missing)
    return room._replace(text=f"{room.text[:top]}{lines}{_ABOVE}\n{room.text[top:]}")


def _below_players_field(
    text: str, fields: list[tuple[str, Argument]], counts: Collection[str], due: Collection[str]
) -> Room:
    """Make room for the first count that is due and stands directly below a field of the player's."""
    for (above, _), (name, argument) in pairwise(fields):
        top, (begin, end) = _line_start(text, argument), value_span(argument)
        line_above = text[: top - 1].rpartition("\n")[2].strip()
        if name not in due or above in counts or not line_above or line_above.startswith("<!--"):
            continue
        on_line, has_break, below = text[begin:end].partition("\n")
        if on_line.strip() or not has_break:
            return Room(f"{text[:top]}{_BELOW}\n{text[top:]}", may_conflict=True)
        if not below.strip():
            # A figure on the next line leaves the field's own line unchanged. The count replaces this 0.
            after = begin + len(on_line)
            return Room(f"{text[:after]}\n  0{text[after:]}")
    return Room(text)


def _line_start(text: str, argument: Argument) -> int:
    return text.rfind("\n", 0, argument.start) + 1


def _starts_line(text: str, argument: Argument) -> bool:
    return text[_line_start(text, argument) : argument.start].strip() == "|"
