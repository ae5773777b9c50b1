"""Numbers and ranks, as people write them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from wikibot import limits
from wikibot.wikitext.markup import Item, Unreadable, plain, refuse_templates
from wikibot.words import fold, signed

MINUS = "-–−‐‑‒—－"
NUMBER = rf"[+＋{re.escape(MINUS)}]? ?\d+"
_NUMBER = re.compile(NUMBER)
_DOTS = re.compile(r"([●•⬤★◆■]*)[○◦◯☆◇□]*")
_BRACKETED = re.compile(r"\(([^()]*)\)")
_NUMBER_AND_WORD = re.compile(rf"({NUMBER})[ ,:/-]+([^\W\d_][^\d]*)|([^\W\d_][^\d]*?)[ ,:/]+({NUMBER})")


class Rank(NamedTuple):
    value: int
    remarks: tuple[str, ...]
    """Bracketed words that are not a rank, such as a specialty."""


def integer(text: str) -> int:
    if not _NUMBER.fullmatch(text):
        raise Unreadable("is not a whole number")
    digits = re.sub(r"\D", "", text)
    if len(digits) > limits.NUMBER_DIGITS:
        raise Unreadable(f"is past the limit of {limits.NUMBER_DIGITS} digits")
    return -int(digits) if text[0] in MINUS else int(digits)


def points(text: str) -> int:
    """A whole number that may carry its unit: 2, +2 or 2 BP."""
    return integer(re.sub(r"(?i)\s*(?:bps?|points?|pts?)$", "", text))


def with_dots(item: Item) -> str:
    """An item's text, with a {{dots|2}} turned into its number."""
    if len(item.templates) == 1 and fold(item.templates[0].name).removeprefix("template:") == "dots":
        count = plain(item.templates[0].arguments.get("1", ""))
        if not count:
            raise Unreadable("has dots with no number")
        head, bracket, rest = item.text.partition("(")
        return f"{head.strip()} {count} {bracket}{rest}".strip()
    refuse_templates(item)
    return item.text


def rank(text: str, words: Mapping[str, int]) -> Rank:
    """Read a number, a rank word (given folded) or dots. Where there are several, they must agree."""
    values = _stated(" ".join(_BRACKETED.sub(" ", text).split()), words)
    if not values:
        raise Unreadable("is not a rank")
    remarks = []
    for remark in map(str.strip, _BRACKETED.findall(text)):
        if stated := _stated(remark, words):
            values += stated
        elif not remark or re.search(r"\d", remark):
            raise Unreadable("is not a rank")
        else:
            remarks.append(remark)
    if len(set(values)) > 1:
        raise Unreadable(f"says both {signed(min(values))} and {signed(max(values))}")
    return Rank(values[0], tuple(remarks))


def _stated(text: str, words: Mapping[str, int]) -> list[int]:
    if _NUMBER.fullmatch(text):
        return [integer(text)]
    if fold(text) in words:
        return [words[fold(text)]]
    if text and (dots := _DOTS.fullmatch(text.replace(" ", ""))):
        return [len(dots[1])]
    if len(text) < 100 and (both := _NUMBER_AND_WORD.fullmatch(text)):
        word = fold(both[2] or both[3])
        if word in words:
            return [integer(both[1] or both[4]), words[word]]
    return []


def name_and_rank(text: str, words: Mapping[str, int]) -> tuple[str, Rank]:
    """Read a list item such as "Combat +2", "Combat: Mastered" or "Combat 2 (Spears)"."""
    head = text[:200]
    for boundary in re.finditer(
        rf"(?<=[^\s:=])(?:\s*[:=]\s*|\s+|(?=[+({re.escape(MINUS)}●○])|(?<=[^\W\d])(?=\d))", head
    ):
        name, rest = text[: boundary.start()], text[boundary.end() :]
        if re.search(r"\d", name):
            break
        if re.match(rf"[{re.escape(MINUS)}] \d", rest) and not re.search("[:=]", boundary[0]):
            raise Unreadable("has a dash that may or may not be a minus sign")
        if ranked := _leading_rank(rest, words):
            return name, ranked
    raise Unreadable("is not a name followed by a rank")


def _leading_rank(text: str, words: Mapping[str, int]) -> Rank | None:
    if bracketed := _BRACKETED.match(text):
        after = text[bracketed.end() :].strip(" :=")
        if _stated(bracketed[1].strip(), words) and not _BRACKETED.sub("", after).strip():
            return rank(f"{bracketed[1]} {after}", words)
        text = f"{after} {bracketed[0]}"
    if _stated(" ".join(_BRACKETED.sub(" ", text).split()), words):
        return rank(text, words)
    return None
