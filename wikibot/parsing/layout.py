"""The fields that a game reads, and how a sheet may spell their names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from wikibot.parsing.vocabulary import Vocabulary, unnumbered
from wikibot.wikitext.markup import display_text
from wikibot.words import fold, squashed

EARNED, SPENT, FORTUNE, NEXT_AWARD = COUNT_FIELDS = ("bp earned", "bp spent", "fortune", "next award")
ABOUT_FIELDS = ("name", "player", "approved")
"""Fields that every sheet may have. Only `adopt` reads `approved`."""

ADOPTION_RECORD = "adoption record"
"""The field in which `adopt` notes what it found. It quotes the page, and is no part of the build."""
SHEET, LOG = "sheet", "log"
"""What a wiki maps a heading to, so that `adopt` reads what stands under it as stats or as a log."""

RETIRED = "retired"
"""What it maps its own template, category or value to, if that says that a character has left."""
NUMBERED = re.compile(r"(.*?) ?(\d{0,3})")


@dataclass(frozen=True)
class Layout:
    """The fields in which one game's sheet holds purchases: as a rank, as text, or as a list."""

    ranks: tuple[str, ...]
    texts: tuple[str, ...]
    lists: Mapping[str, str]
    """Each list's name, with the stem of its numbered form: skills, and skill for skill1, skill2."""
    rank_words: Mapping[str, int]
    words: tuple[str, ...] = ()
    """Words in values that a wiki may map its own to."""
    examples: Mapping[str, str] = field(default_factory=dict)
    """A well-written value for each text and list field, which advice shows when a value cannot be read."""
    synonyms: tuple[str, ...] = ()
    """Names that are no fields, but that a player may take for one. Their contents get a warning."""
    item_names: frozenset[str] = frozenset()
    """The listed names that are not fields. One that is a stray field's name or value gets a warning."""
    power_list: str | None = None
    """The list in which the template for a power belongs, in a game that uses that template."""
    highest_rank: int = 10
    """A number above this, in a field that the game lacks, is taken for an age or a sum and not a rank."""
    has_open_ranks: bool = False
    """Whether a list takes any name with a rank, so that any field with a rank may be a misplaced item."""
    count_names: Mapping[str, str] = field(default_factory=dict)
    """The game's own names for the fields that the bot keeps, such as `xp earned` for `bp earned`."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """The name for which each other name stands, both folded. It does so in a value, and as a field."""


class TemplateField(NamedTuple):
    """One field of a template, as its documentation and its forms describe it."""

    name: str
    about: str
    example: str = ""
    kind: str = "line"
    """The type that TemplateData gives it, which decides the input that VisualEditor shows."""
    choices: Sequence[str] = ()
    position: int | None = None
    """Its place, if it may also be given without its name."""
    in_blank: bool = True
    is_bots: bool = False
    """Whether the bot fills it in."""


class StandardName(NamedTuple):
    """The bot's name for a field. `Skill 2` has the name `skills`, the key `skill2` and the number `2`."""

    name: str
    key: str
    number: str = ""
    is_theirs: bool = False
    """Whether it is a list, or a part of one, under a name that the wiki has mapped."""


class FieldNames:
    """Recognizes a game's fields, in any spelling and under the names that a wiki has mapped to them."""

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
        return self.vocabulary.is_ignored(written) or self.vocabulary.ours(self.role, written) == LOG

    def name_field(self, written: str) -> str | None:
        """If this field holds the rank of something that another field names, that one's folded name."""
        pairs, (pattern, number) = self.vocabulary.ranks.get(self.role, {}), unnumbered(name := fold(written))
        return pairs.get(name) or pairs.get(pattern, "").replace("#", number) or None

    def _find(self, written: str) -> StandardName | None:
        text = display_text(written)
        if self.is_ignored(text) or "\n" in written:
            return None
        ours = self.vocabulary.ours(self.role, text)
        if name := self._names.get(squashed(ours)):
            return StandardName(name, name, "", ours != fold(text) and name in self.layout.lists)
        pattern, number = unnumbered(ours)
        for stem in (pattern, pattern.removesuffix("#").rstrip()):
            meant = self.vocabulary.ours(self.role, stem)
            if "#" not in meant and (name := self._lists.get(squashed(meant))):
                is_theirs = meant != stem or ours != fold(text)
                return StandardName(name, self.layout.lists[name] + number, number, is_theirs)
        return None
