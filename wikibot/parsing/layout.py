"""The fields that a system reads, and how a sheet may spell their names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from wikibot.parsing.vocabulary import Vocabulary
from wikibot.wikitext.markup import shown
from wikibot.words import fold, squashed

EARNED, SPENT, FORTUNE, NEXT_AWARD = COUNT_FIELDS = ("bp earned", "bp spent", "fortune", "next award")
ABOUT_FIELDS = ("name", "player", "approved")
"""Fields that every sheet may have. Only `adopt` reads `approved`."""

_NUMBERED = re.compile(r"(.*?) ?(\d{0,3})")


@dataclass(frozen=True)
class Layout:
    ranks: tuple[str, ...]
    texts: tuple[str, ...]
    lists: Mapping[str, str]
    """Each list's name, with the stem of its numbered form: skills, and skill for skill1, skill2."""
    rank_words: Mapping[str, int]
    words: tuple[str, ...] = ()
    """Words in values that a wiki may map its own to."""


class Named(NamedTuple):
    name: str
    """Our name for the field."""
    slot: str
    """The name, with its number if it has one."""
    number: str = ""


class FieldNames:
    def __init__(self, role: str, layout: Layout, vocabulary: Vocabulary) -> None:
        self.role, self.layout, self.vocabulary = role, layout, vocabulary
        self.mapped = vocabulary.fields.get(role, {})
        self.purchases = {*layout.ranks, *layout.texts, *layout.lists}
        self._names = {squashed(name): name for name in (*self.purchases, *ABOUT_FIELDS, *COUNT_FIELDS)}
        self._lists = {squashed(word): name for name, stem in layout.lists.items() for word in (name, stem)}
        self.find = lru_cache(maxsize=5_000)(self._find)

    def is_purchase(self, written: str) -> bool:
        named = self.find(written)
        return named is not None and named.name in self.purchases

    def is_ranked(self, written: str) -> bool:
        named = self.find(written)
        return named is not None and named.name in self.layout.ranks

    def is_ignored(self, written: str) -> bool:
        return fold(written) in self.vocabulary.ignored

    def _find(self, written: str) -> Named | None:
        text = shown(written)
        if self.is_ignored(text) or "\n" in written:
            return None
        ours = self.vocabulary.ours(self.role, text)
        if name := self._names.get(squashed(ours)):
            return Named(name, name)
        numbered = _NUMBERED.fullmatch(ours[:100])
        if numbered and (name := self._lists.get(squashed(self.vocabulary.ours(self.role, numbered[1])))):
            return Named(name, self.layout.lists[name] + numbered[2], numbered[2])
        return None
