"""What the labels and headings on a page stand for in one game."""

import re
from copy import copy
from datetime import date
from functools import lru_cache

from wikibot.games.model import Trait
from wikibot.games.reading.assembly import Assembler, Sheet
from wikibot.model.content import Field, TemplateCall
from wikibot.parsing.checks import UNKNOWN_TRAIT
from wikibot.parsing.layout import EARNED, FORTUNE, LOG, RETIRED, SHEET, SPENT
from wikibot.wikitext.markup import Unreadable
from wikibot.wikitext.numbers import FULL_DOTS, Points, amount
from wikibot.wikitext.quoting import one_line, quote
from wikibot.words import fold

_PLAIN = re.compile(r"(?![*#:;])(?:(?!''|__|://)[^&<>\[\]{}|~=])*")
_USUAL = {
    SHEET: "stats, statistics, traits, character, characters, game, {game}, {points}, points, build, and",
    LOG: "{points} log, {points} history, {points} ledger",
    EARNED: "earned, total earned, earned {points}, total {points} earned",
    SPENT: "spent, total spent, spent {points}, total {points} spent",
    FORTUNE: "unspent, unspent {points}, {points} unspent, {points} left, {points} remaining",
    "name": "character name, full name",
    "player": "played by",
    "approved": "approved on",
}
"""The labels that need no mapping, besides the game's own fields and groups."""


class Labels:
    """Translates a page's labels into one game's fields, and asks that game what it can read."""

    def __init__(self, assembler: Assembler) -> None:
        self._assembler = assembler
        self.game, self.vocabulary, self.layout = assembler.game, assembler.vocabulary, assembler.layout
        self.prices = self.first_rules = self.game
        """The rules that price a page's build, and those that gave its starting points."""
        self.approved = date.min
        """The day of the page's approval, where the rules go by it."""
        self.categories: set[str] = set()
        """The folded names of the categories that are being adopted."""
        mapped = self.vocabulary.fields.get(self.game.id, {})
        self.for_retired = {fold(theirs) for theirs, ours in mapped.items() if fold(ours) == RETIRED}
        """The wiki's own words for a character who has left."""
        self.names = assembler.sorter.names
        own = (name for name in self.vocabulary.own_templates if self.vocabulary.roles[name] == self.game.id)
        self._template = min(own, default=self.game.template)
        words = {"game": self.game.title, "points": self.game.currency.name}
        self._usual = {
            fold(label): name for name, each in _USUAL.items() for label in each.format(**words).split(", ")
        }
        self._usual |= {SHEET: SHEET, LOG: LOG} | dict.fromkeys((RETIRED, "deceased", "dead"), RETIRED)
        kinds = [kind for kind in self.game.book.kinds if kind.is_list]
        self._usual |= {fold(group): kind.field for kind in kinds for group in kind.table.groups}
        self.ranked_lists = {kind.field for kind in kinds if kind.ranked}
        self.closed_ranks = [kind.field for kind in kinds if kind.ranked and not kind.is_open]
        """The lists of ranks whose names tell, with no heading, what they are."""
        self.open_lists = {kind.field for kind in kinds if kind.is_open and not kind.ranked}
        """The lists in which any words could be an item."""
        layout = self.layout
        names = (*layout.ranks, *layout.texts, *layout.lists, *layout.lists.values(), *layout.rank_words)
        listed = [name for kind in self.game.book.kinds for name in kind.names]
        said = "|".join(map(re.escape, (*names, *listed, self.game.currency.name, "points", "retired")))
        self.telling = re.compile(rf"(?i)[\d{FULL_DOTS}○]|\b(?:{said})\b")
        """Finds a figure, dots or one of the game's own words."""
        self.meaning = lru_cache(maxsize=5_000)(self._meaning)

    def as_approved(self, day: date, today: date) -> "Labels":
        """The labels for a character that was approved on this day, with the prices that it keeps."""
        changes = [change for change in self.game.changes if day < change.day <= today]
        if not changes and not (self.game.earning and isinstance(self.game.earning.starting, str)):
            return self
        labels = copy(self)
        labels.approved = day
        labels.first_rules = self.game.on(day)
        labels.prices = next((c.game for c in reversed(changes) if c.reprice), labels.first_rules)
        return labels

    def read(self, *fields: tuple[str, str]) -> Sheet:
        """What the audit would make of a sheet with these fields."""
        written = tuple(Field(name, raw, 1) for name, raw in fields)
        return self._assembler.assemble(TemplateCall(self.game.id, self._template, 0, 1, written, False))

    def traits(self, name: str, raw: str) -> list[Trait] | None:
        """The traits that one field gives, or None if the audit would find fault with its writing."""
        sheet = self.read((name, raw))
        return None if sheet.findings else [trait for trait in sheet.build.values() if trait.line]

    def amount(self, text: str) -> Points | None:
        try:
            return amount(text, self.vocabulary.units)
        except Unreadable:
            return None

    def drawn_ranks(self, raw: str) -> list[str]:
        """The templates in a value that seem to draw a rank, as {{Pips|3}} does, and are not yet known."""
        names = re.findall(r"\{\{([^{}|#:]+)\| *\d+ *\}\}", self.vocabulary.spelt_out(raw))
        return [self.vocabulary.dialect.template_name(name) for name in names if fold(name) != "dots"]

    def is_ignored(self, label: str) -> bool:
        return self.vocabulary.is_ignored(label) or self.vocabulary.is_ignored(bare(label))

    def _meaning(self, label: str) -> str | None:
        """The field that a label names, or SHEET or LOG. One that is made of such labels means SHEET."""
        if named := self.names.find(name := bare(label)):
            return named.name
        words = re.findall(r"\w+", name)
        is_compound = len(words) > 1 and all(
            self.meaning(word) in (SHEET, *self.layout.lists) for word in words
        )
        return self._usual.get(self.vocabulary.ours(self.game.id, name), SHEET if is_compound else None)


def unknown_names(sheet: Sheet) -> list[str]:
    """The names in a sheet's lists that the game does not have."""
    unknown = (finding for finding in sheet.findings if finding.code == UNKNOWN_TRAIT.code)
    return [fold(finding.subject) for finding in unknown if finding.subject != finding.field]


def bare(label: str) -> str:
    """A label as the settings would name it: "Skills (7 BP):" is "skills"."""
    return fold(re.sub(r" ?\(\d+ ?\w*\)", "", label).strip(" :"))


def as_value(text: str) -> str:
    """A player's words as the value of a field, in which they can be nothing but words."""
    text = one_line(text)
    return text if _PLAIN.fullmatch(text) else quote(text)
