"""What the labels and headings on a page stand for in one game system."""

import re
from collections.abc import Iterable
from copy import copy
from datetime import date
from difflib import SequenceMatcher, get_close_matches
from enum import StrEnum
from functools import lru_cache

from wikibot.adoption import phrases
from wikibot.config.builtin import BUILT_IN
from wikibot.games.model import Trait
from wikibot.games.reading.assembly import Assembler, Sheet
from wikibot.model.content import Field, TemplateCall
from wikibot.wikitext.numbers import FULL_DOTS, Points
from wikibot.wikitext.quoting import one_line, quote
from wikibot.words import fold, squashed

_PLAIN = re.compile(r"(?![*#:;])(?:(?!''|__|://)[^&<>\[\]{}|~=])*")


class Topic(StrEnum):
    """What a label announces when it is not the name of one field."""

    RANKS = "#ranks"
    SHEET = "#sheet"
    POWERS = "#purchases of an unclear kind"
    MENTION = "#a list's name among other words"
    LOG = "#log of awards"
    PLOTS = "#plots"
    BIOGRAPHY = "#biography"


class Labels:
    """Translates a page's labels into one system's fields, and asks that system what it can read."""

    def __init__(self, assembler: Assembler) -> None:
        self._assembler = assembler
        self.system, self.vocabulary = assembler.system, assembler.vocabulary
        self.prices = self.first_rules = self.system
        """The rules that price a page's build, and those that gave its starting points."""
        self.layout = layout = self.system.layout
        kinds = [] if self.system.id in BUILT_IN else self.system.book.kinds
        self.plain_lists = {k.field for k in kinds if k.shape in ("ranks", "list") and not k.fields}
        """A game file's lists whose items have no fields. The game itself reads what stands under these."""
        # The costs of a single rank name its group, such as Might for Prowess.
        self.groups: dict[str, list[str]] = {}
        for rank in layout.ranks:
            for cost in self.system.costs(self.read((rank, "1")).build):
                self.groups.setdefault(fold(cost.item), []).append(rank)
        rank_words = "".join(rf"|{re.escape(word)}\b" for word in layout.rank_words)
        self.rank_pattern = (
            rf"(?:(?:\+|{phrases.DASH})?\d\d?(?!\d|[.,]\d)(?: in \d|/\d\b(?! ?[a-z]))?"
            rf"|[{FULL_DOTS}○☆]{{2,}}|[●★]{rank_words})"
        )
        words = {
            Topic.BIOGRAPHY: phrases.BIOGRAPHY_WORDS,
            Topic.SHEET: phrases.SHEET_WORDS,
            Topic.POWERS: phrases.POWER_WORDS,
            **({Topic.LOG: phrases.LOG_WORDS} if self.system.earning else {}),
            **({Topic.PLOTS: phrases.PLOT_WORDS} if self.system.earning else {}),
            **{name: labels for name, labels in phrases.SYNONYMS.items() if self.field(name)},
            **({Topic.RANKS: ", ".join([phrases.RANK_LISTS, *self.groups])} if layout.ranks else {}),
        }
        self._meanings = {fold(label): name for name, labels in words.items() for label in labels.split(", ")}
        self._filler = phrases.FILLER_WORDS.split(", ")
        # Each line asks about several labels, and most of them recur on every page.
        self.meaning = lru_cache(maxsize=5_000)(self._meaning)
        self.rank = lru_cache(maxsize=5_000)(self._rank)

    def as_approved(self, day: date, today: date) -> "Labels":
        """Return the labels for a character that was approved on this day, with the prices that it keeps."""
        if not (changes := [change for change in self.system.changes if day < change.day <= today]):
            return self
        labels = copy(self)
        labels.first_rules = self.system.on(day)
        labels.prices = next((c.system for c in reversed(changes) if c.reprice), labels.first_rules)
        return labels

    def read(self, *fields: tuple[str, str]) -> Sheet:
        """Return what the audit would make of a sheet with these fields."""
        written = tuple(Field(name, raw, 1) for name, raw in fields)
        call = TemplateCall(self.system.id, self.system.template, 0, 1, written, False)
        return self._assembler.assemble(call)

    def traits(self, name: str, raw: str) -> list[Trait]:
        """Return the traits that one field gives."""
        return [trait for trait in self.read((name, raw)).build.values() if trait.line]

    def can_read(self, name: str, raw: str) -> bool:
        sheet = self.read((name, raw))
        return name in sheet.values and sheet.is_whole

    def cost(self, *fields: tuple[str, str]) -> Points:
        return self.prices.spent(self.read(*fields).build)

    def in_game_words(self, sentence: str) -> str:
        """Put the game's own words for BP and Fortune into one of the bot's sentences."""
        currency = self.system.currency
        words = {"BP": currency.name, "Fortune": currency.left}
        return re.sub(r"“[^”]*”|\bBP\b|\bFortune\b", lambda match: words.get(match[0], match[0]), sentence)

    def is_ignored(self, label: str) -> bool:
        return fold(label) in self.vocabulary.ignored

    def exact(self, label: str) -> str | None:
        """Return the field or topic that a label names, with no other word beside it."""
        if self.is_ignored(label) or re.search(r"[:\d]", label):
            return None
        field, meaning = self.field(label), self._meanings.get(fold(label))
        is_ranks = self._meanings.get(field or "") == Topic.RANKS and field not in self.plain_lists
        return Topic.RANKS if is_ranks else field or meaning

    def field(self, label: str) -> str | None:
        """Return the field that the audit would take a label for."""
        named = self._assembler.sorter.names.find(label)
        return named.name if named else None

    def _meaning(self, label: str) -> str | None:
        """Return the field or topic of a label that may have several words, such as "Her sorcery paths"."""
        words = re.findall(r"[^\W\d_]+", fold(label))
        if len(words) > 6 or self.is_ignored(label):
            return None
        if found := self.exact(label) or self.exact(" ".join(words)):
            return found
        if len(words) == 1 and len(word := words[0]) > 4 and not self.rank(word):
            names = [name for name in (*self._meanings, *self.layout.lists) if name[0] == word[0]]
            if (near := get_close_matches(word, names, 1, 0.85)) and word != f"{near[0]}s":
                return self.exact(near[0])
        if " ".join(words[:2]) == "build points":
            words[:2] = ["bp"]
        found_each = {self.exact(word) for word in words if word not in self._filler}
        found_each -= {Topic.POWERS} if "bloodline" in found_each else set()
        if lists := found_each & {*self.layout.lists, Topic.POWERS}:
            if Topic.RANKS in found_each and lists <= {"specialties", "languages"}:
                return Topic.RANKS
            if lists == {"specialties"} and len(found_each) == 2 and found_each & {*self.layout.ranks}:
                return "specialties"
            found_each -= {Topic.SHEET, "abilities"} if "powers" in lists else {Topic.SHEET}
            if None in found_each:
                return Topic.MENTION
            return found_each.pop() if len(found_each) == 1 else Topic.POWERS
        whole = {"race", "bloodline", Topic.PLOTS, Topic.RANKS, Topic.BIOGRAPHY}
        if len(found_each) == 1 and found_each < whole:
            return found_each.pop()
        if Topic.LOG in found_each and (None not in found_each or "bp" in words):
            return Topic.LOG
        # "Physical description" and "Current plots" are not parts of a sheet.
        is_sheet = Topic.SHEET in found_each and not found_each & {Topic.BIOGRAPHY, Topic.PLOTS}
        return Topic.SHEET if is_sheet or Topic.RANKS in found_each else None

    def _rank(self, label: str) -> str | None:
        """Return the ranked field that a label names: in full, shortened (Str, Hlth), or with one slip."""
        if (found := self.exact(label)) or self.is_ignored(label) or len(short := squashed(label)) < 3:
            return found if found in self.layout.ranks else None
        ranks = {squashed(rank): rank for rank in self.layout.ranks if rank[0] == short[0]}
        is_consonants = not re.search("[aeiou]", short[1:])
        similar = [name for name in ranks if abs(len(name) - len(short)) < 2]
        attempts: Iterable[list[str]] = (
            [name for name in ranks if name.startswith(short)],
            [name for name in ranks if is_consonants and re.match(".*".join(short), name)],
            [name for name in similar if SequenceMatcher(None, name, short).ratio() >= 0.8],
        )
        return next((ranks[names[0]] for names in attempts if len(names) == 1), None)


def as_value(text: str) -> str:
    """Return a player's words as the value of a field, in which they can be nothing but words."""
    text = one_line(text)
    return text if _PLAIN.fullmatch(text) else quote(text)
