"""The total and the approval date that people kept by hand. What is unclear is refused, never guessed."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple, TypeVar

from wikibot.adoption.labels import APPROVED, BARE_BP
from wikibot.adoption.transcript import Note, Unread
from wikibot.parsing.layout import EARNED, FORTUNE, SPENT
from wikibot.wikitext.dates import DateOrder, read_date
from wikibot.wikitext.markup import Unreadable, is_nothing
from wikibot.wikitext.numbers import NUMBER, points
from wikibot.words import number, quoted

T = TypeVar("T")
_WORDS = {
    **dict.fromkeys(("earned", "total"), EARNED),
    **dict.fromkeys(("spent", "used"), SPENT),
    **dict.fromkeys(("unspent", "left", "remaining", "available", "fortune"), FORTUNE),
}
_WORD = "|".join(_WORDS)
_PART = re.compile(rf"(?i)({NUMBER})(?: BP)?(?: ({_WORD}))?|({_WORD}):? ({NUMBER})")
_SIGNED = re.compile(r"\d\d:\d\d, \d{1,2} \w+ \d{4} \(UTC\)$")
_MENTION = re.compile(r"(?i)(?<![^\W\d_])(?:bps?|xp|build[ _]points?|experience)(?![^\W_])")
_PRICE = re.compile(r"(?i)\([^()]*(?<!\d)\d ?bps?[^()]*\)")


class Unclear(Exception):
    """The message is a sentence that says what staff must settle."""


class Kept(NamedTuple):
    earned: int | None = None
    spent: int | None = None
    remark: str | None = None
    """How the total was arrived at, when the page does not simply state it."""


def approval_date(notes: Sequence[Note], order: DateOrder | None) -> date | None:
    def read(text: str) -> date:
        return read_date(signed[0] if (signed := _SIGNED.search(text)) else text, order)

    return _one([note for note in notes if note.name == APPROVED], read, "approval date")


def kept_total(notes: Sequence[Note], unread: Sequence[Unread], starting: int, cost: int | None) -> Kept:
    """`cost` is what the build costs, when all of it was read."""
    notes = [part for note in notes for part in _parts(note)]

    def total(name: str) -> int | None:
        return _one([note for note in notes if note.name == name], points, "total")

    def if_readable(name: str) -> int | None:
        try:
            return total(name)
        except Unclear:
            return None

    if (earned := total(EARNED)) is not None:
        spent, fortune = if_readable(SPENT), if_readable(FORTUNE)
        if spent is None or fortune is None or earned - spent == fortune:
            return Kept(earned, spent)
        remark = f"The page's {earned} earned less {spent} spent is not its Fortune of {number(fortune)}."
        return Kept(earned, spent, f"{remark} BP earned is what is kept.")
    bare, spent, fortune = total(BARE_BP), total(SPENT), total(FORTUNE)
    if spent is not None and fortune is not None:
        remark = f"The total is the page's {spent} BP spent plus its Fortune of {number(fortune)}."
        return Kept(spent + fortune, spent, remark)
    if bare is not None:
        note = next(note for note in notes if note.name == BARE_BP)
        return _bare(note, bare, spent, None if cost is None or fortune is None else cost + fortune, starting)
    if fortune is not None and cost is not None:
        return Kept(
            cost + fortune, None, f"The total is the build's {cost} BP plus its Fortune of {number(fortune)}."
        )
    if fortune is not None:
        raise Unclear("The page gives only Fortune, and what its build costs is not certain.")
    if mention := next((line for line in unread if _MENTION.search(_PRICE.sub("", line.text))), None):
        raise Unclear(f"Line {mention.line}, {quoted(mention.text)}, may be a total, and was not understood.")
    return Kept(None, spent)


def _bare(note: Note, total: int, spent: int | None, implied: int | None, starting: int) -> Kept:
    said = f"Line {note.line}, {quoted(f'{note.label}: {note.text}')},"
    if total < starting:
        raise Unclear(f"{said} is less than the starting {starting} BP, so it may be BP spent or BP left.")
    if implied not in (None, total):
        raise Unclear(f"{said} may be BP spent: the build and its Fortune add up to {implied}.")
    return Kept(total, spent, f"{said} is taken as BP earned in all, not as BP spent or BP left.")


def _parts(note: Note) -> list[Note]:
    """Take "14 earned, 12 spent" or "14 (2 unspent)" apart."""
    matches = [_PART.fullmatch(part.strip()) for part in re.split("[,;/()]", note.text) if part.strip()]
    parts = [match for match in matches if match]
    if note.name == APPROVED or not parts or parts != matches or not all(m[2] or m[3] for m in parts[1:]):
        return [note]
    return [
        note._replace(name=_WORDS.get((m[2] or m[3] or "").lower(), note.name), text=m[1] or m[4])
        for m in parts
    ]


def _one(notes: list[Note], read: Callable[[str], T], what: str) -> T | None:
    values: dict[T, Note] = {}
    for note in notes:
        try:
            if not is_nothing(note.text):
                values.setdefault(read(note.text), note)
        except Unreadable as reason:
            raise Unclear(f"The {what} on line {note.line}, {quoted(note.text)}, {reason}.") from None
    if len(values) > 1:
        one, other, *_ = (f"{quoted(note.text)} on line {note.line}" for note in values.values())
        raise Unclear(f"The page gives its {what} as {one}, and as {other}.")
    return next(iter(values), None)
