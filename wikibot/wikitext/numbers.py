"""Numbers and ranks, as people write them."""

import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import NamedTuple

from wikibot import limits
from wikibot.wikitext.markup import Item, Unreadable, refuse_templates, strict_text
from wikibot.words import fold, signed

Points = int | Decimal
"""An exact amount. A whole one is always an int."""
MINUS = "-–−‐‑‒—－"
NUMBER = rf"[+＋{re.escape(MINUS)}]? ?\d+"
FULL_DOTS = "●•⬤⚫★⭐◆■"
_EMPTY_DOTS = "○◦◯⚪☆◇□"
_DASH = f"[{re.escape(MINUS)}]"
_NUMBER = re.compile(NUMBER)
_DOTS = re.compile(rf"([{FULL_DOTS}]*)[{_EMPTY_DOTS}]*")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_NUMBER_AND_WORD = re.compile(rf"({NUMBER})[ ,:/=–—-]+([^\W\d_]\D*)|([^\W\d_]\D*?)[ ,:/=]+({NUMBER})")
_NAME_ENDS = re.compile(rf"(?<=[^\s:=])(?: ?[:=] ?| |(?=[+(\[●○]|{_DASH})|(?<=[^\W\d])(?=\d))")
_RANK_FIRST = re.compile(rf"({NUMBER}) (?:in )?([^\W\d][^\d({FULL_DOTS}{_EMPTY_DOTS}]*?)( ?\(.*)?")
_UNIT = re.compile(r"(?i) ?(?:bps?|xp|(?:build )?points?|pts?)\.?$")
_LONGEST = 300
_DOUBTFUL_DASH = "has a dash that may or may not be a minus sign"


class NoRank(Unreadable):
    """A text states no rank at all."""


class Rank(NamedTuple):
    """A trait's rank as it was written: `2 (Spears)` has the value 2 and one remark."""

    value: int
    remarks: tuple[str, ...]


def integer(text: str) -> int:
    if not _NUMBER.fullmatch(text):
        raise Unreadable("is not a whole number")
    digits = re.sub(r"\D", "", text)
    if len(digits) > limits.NUMBER_DIGITS:
        raise Unreadable(f"is past the limit of {limits.NUMBER_DIGITS} digits")
    return -int(digits) if text[0] in MINUS else int(digits)


def amount(text: str, units: Collection[str] = ()) -> Points:
    """A number that may have a fraction and a unit: 2, +2 or 2.5 XP. `units` are more units, folded."""
    figure = re.fullmatch(rf"({NUMBER})(?:\.([0-9]{{1,6}}))?(\D*)", text)
    if not figure or not (fold(figure[3]).rstrip(".") in ("", *units) or _UNIT.fullmatch(figure[3])):
        raise Unreadable("is not a number")
    size = Decimal(f"{abs(integer(figure[1]))}.{figure[2]}") if figure[2] else abs(integer(figure[1]))
    return exact(-size if text[0] in MINUS else size)


def points(text: str) -> int:
    """A whole number that may carry its unit: 2, +2 or 2 BP."""
    return integer(_UNIT.sub("", text))


def exact(value: Points | float) -> Points:
    """Give an amount its usual form, with six decimal places at most. A float means what it prints as."""
    if isinstance(value, int):
        return int(value)
    rounded = round(Decimal(str(value)), 6)
    return int(rounded) if rounded == int(rounded) else rounded.normalize()


def with_dots(item: Item) -> str:
    """An item's text, with a {{dots|2}} turned into its number."""
    if len(item.templates) == 1 and fold(item.templates[0].name).removeprefix("template:") == "dots":
        count = strict_text(item.templates[0].arguments.get("1", ""))
        if not count:
            raise Unreadable("has dots with no number")
        head, bracket, rest = item.text.partition("(")
        return f"{head.strip()} {count} {bracket}{rest}".strip()
    refuse_templates(item)
    return item.text


def rank(text: str, words: Mapping[str, int]) -> Rank:
    """Read a number, a rank word (given folded) or dots. Where there are several, they must agree."""
    outside = _outside_brackets(text)
    values, remarks = _stated(outside, words), []
    if outside and not values:
        raise NoRank("is not a rank")
    for remark in filter(None, (inside.strip(" ,;") for inside in _BRACKETED.findall(text))):
        if stated := _stated(remark, words):
            values += stated
        elif re.search(r"\d", remark):
            raise NoRank("is not a rank")
        else:
            remarks.append(remark)
    if not values:
        raise NoRank("is not a rank")
    if len(set(values)) > 1:
        raise Unreadable(f"says both {signed(min(values))} and {signed(max(values))}")
    return Rank(values[0], tuple(remarks))


def is_rank(text: str, words: Mapping[str, int]) -> bool:
    try:
        rank(text, words)
    except Unreadable:
        return False
    return True


def name_and_rank(text: str, words: Mapping[str, int]) -> tuple[str, Rank]:
    """Read a list item such as "Combat +2", "Combat: Mastered", "Combat 2 (Spears)" or "+2 Combat"."""
    if len(text) > _LONGEST:
        raise NoRank("is not a name followed by a rank")
    if rank_first := _RANK_FIRST.fullmatch(text):
        if re.match(rf"{_DASH} ", text):
            raise Unreadable(_DOUBTFUL_DASH)
        return rank_first[2].rstrip("."), rank(rank_first[1] + (rank_first[3] or ""), words)
    for boundary in _NAME_ENDS.finditer(text):
        name, rest = text[: boundary.start()], text[boundary.end() :]
        if re.search(rf"[\d(\[{FULL_DOTS}{_EMPTY_DOTS}]| [dx]$", name):
            break
        # "Combat - 2" and "Combat-2" are doubtful. "Combat -2", "Combat: - 2" and a true minus are not.
        is_joined = not boundary[0] and re.match(rf"(?!−){_DASH}\d", rest)
        if is_joined or (not boundary[0].strip() and re.match(rf"{_DASH}(?: |{_DASH} ?)\d", rest)):
            raise Unreadable(_DOUBTFUL_DASH)
        rest = re.sub(rf"^{_DASH} ?(?=[^\d ])", "", rest)
        outside = _outside_brackets(rest)
        if any(_stated(part.strip(), words) for part in ([outside] if outside else _BRACKETED.findall(rest))):
            return name, rank(rest, words)
    raise NoRank("is not a name followed by a rank")


def _outside_brackets(text: str) -> str:
    return " ".join(_BRACKETED.sub(" ", text).split()).lstrip(": ").rstrip(".,; ")


def _stated(text: str, words: Mapping[str, int]) -> list[int]:
    """Return each rank that a text states: one for "2", two for "+2 Mastered", none for "lots"."""
    if _NUMBER.fullmatch(text):
        return [integer(text)]
    if fold(text) in words:
        return [words[fold(text)]]
    if text and (dots := _DOTS.fullmatch(text.replace(" ", ""))):
        return [len(dots[1])]
    if len(text) < 60 and (both := _NUMBER_AND_WORD.fullmatch(text)):
        word = fold(both[2] or both[3])
        if word in words:
            return [integer(both[1] or both[4]), words[word]]
    return []
