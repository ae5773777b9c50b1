"""Reads what an item gives in its brackets: its fields, its modifiers and its stated price."""

import re

from wikibot.games.core.kinds import Kind
from wikibot.games.model import STATED_PRICE, Value
from wikibot.wikitext.markup import Unreadable
from wikibot.wikitext.numbers import NUMBER, amount, integer
from wikibot.words import fold, nearest, quoted

_BRACKETS = re.compile(r" ?\(([^()]*)\)")
_COUNTED = re.compile(r"(.*?)(?: ?[x×]? ?(\d{1,4}))?")
_BARE_NUMBER = r"(?<![^ (])(\d+)(?= ?(?:[(),:]|$))"
_LIKE_A_SLIP = 0.75


def take_terms(kind: Kind, text: str, currency: str) -> tuple[str, dict[str, Value]]:
    """Split "Blast (fire, Area, 30 PP) 10" into "Blast (fire) 10" and the terms that it gives."""
    terms: dict[str, Value] = {}

    def add(name: str, value: Value) -> str:
        if terms.setdefault(name, value) != value:
            raise Unreadable(f"gives its {name} twice")
        return ""

    def rest_of(brackets: re.Match[str]) -> str:
        parts = [(part, _term(kind, part.strip(), currency)) for part in re.split("[,;]", brackets[1])]
        rest = [add(*term) if term else part for part, term in parts]
        return f" ({left})" if (left := ",".join(filter(str.strip, rest)).strip()) else ""

    numbered = [fold(name) for name, holds in kind.table.fields.items() if holds == "number"]
    for name in numbered:
        word = r"(?:level|lvl|lv)\.?" if name == "level" else re.escape(name)
        for named in re.finditer(rf"(?i)\b{word}:? ?({NUMBER})\b|\b(\d+)(?:st|nd|rd|th)?[ -]{word}", text):
            text = text.replace(named[0], add(name, integer(named[1] or named[2])), 1)
    if kind.table.fields or kind.modifiers or kind.table.stated_price:
        text = _BRACKETS.sub(rest_of, text)
    if len(numbered) == 1 and not kind.ranked and (bare := re.search(_BARE_NUMBER, text)):
        text = text[: bare.start()] + add(numbered[0], integer(bare[1])) + text[bare.end() :]
        text = _BRACKETS.sub(rest_of, text)
    return " ".join(text.split()), terms


def _term(kind: Kind, text: str, currency: str) -> tuple[str, Value] | None:
    unit = rf"(?:{re.escape(currency)}|points?|pts?)"
    price = re.fullmatch(rf"(?i)(?:(?:costs?|price):? ?(\S+?)(?: ?{unit})?|(\S*\d) ?{unit})", text)
    if price and kind.table.stated_price:
        return STATED_PRICE, amount(price[1] or price[2])
    if fold(text) in kind.modifiers:
        return fold(text), 1
    if (counted := _COUNTED.fullmatch(text)) and fold(counted[1]) in kind.modifiers:
        return fold(counted[1]), int(counted[2] or 1)
    for name, words in kind.table.fields.items():
        if isinstance(words, list) and fold(text) in map(fold, words):
            return fold(name), fold(text)
    # A misspelt modifier would otherwise be taken for a description, and cost nothing.
    if meant := nearest(text, kind.table.modifiers, _LIKE_A_SLIP):
        raise Unreadable(f"has {quoted(text)}, which may be meant for {meant}")
    return None
