"""What a label on a page stands for in one game system, and whether that system can read a value."""

import re
from collections.abc import Iterable
from functools import lru_cache

from wikibot.model.content import POWER, Field, TemplateCall
from wikibot.parsing import checks
from wikibot.parsing.sheet import EARNED, FORTUNE, SPENT
from wikibot.parsing.vocabulary import STANDARD_TEMPLATES
from wikibot.systems.assembly import Assembler, Sheet
from wikibot.wikitext.markup import Item, Template, Unreadable, plain
from wikibot.wikitext.numbers import with_dots
from wikibot.wikitext.quoting import one_line, quote
from wikibot.words import fold

BARE_BP, APPROVED = "bp", "approved"
"""A bare "BP" does not say which total it is."""
TOTALS = (EARNED, SPENT, FORTUNE, BARE_BP)

_SYNONYMS = {
    BARE_BP: ("bp", "bps", "build points"),
    EARNED: ("earned bp", "total bp", "bp total", "total bp earned", "lifetime bp"),
    SPENT: ("spent bp", "bp used", "used bp", "total bp spent"),
    FORTUNE: ("unspent bp", "bp unspent", "bp left", "bp remaining", "remaining bp", "bp available"),
    APPROVED: ("approved on", "date approved", "approval date"),
    "name": ("character name",),
    "player": ("played by",),
    "race": ("species",),
    "specialties": ("speciality", "specialities"),
}
_MEANING = {label: name for name, labels in _SYNONYMS.items() for label in labels}
_LABEL = re.compile(r"[^\W\d][\w ]{0,40}")
_PLAIN = re.compile(r"(?![*#:;])(?:(?!''|__|://)[^&<>\[\]{}|~=])*")


class Labels:
    def __init__(self, assembler: Assembler) -> None:
        self._assembler = assembler
        self.system, self.vocabulary = assembler.system, assembler.vocabulary
        self.layout = self.system.layout
        self.name = lru_cache(maxsize=5_000)(self._name)

    def read(self, fields: Iterable[tuple[str, str]]) -> Sheet:
        """What the audit would make of a sheet with these fields."""
        written = tuple(Field(name, raw, 1) for name, raw in fields)
        return self._assembler.assemble(
            TemplateCall(self.system.id, self.system.template, 0, 1, written, False)
        )

    def can_read(self, name: str, raw: str) -> bool:
        return self.read([(name, raw)]).is_whole

    def is_rank(self, name: str, raw: str) -> bool:
        """Whether the field holds ranks, and this is one."""
        sheet = self.read([(name, raw)])
        has_rank = name in self.layout.ranks or any(t.ranked and t.line for t in sheet.build.values())
        return bool(raw) and has_rank and sheet.is_whole

    def is_misspelt(self, label: str, text: str) -> bool:
        findings = self.read([(label, as_value(text))]).findings if _LABEL.fullmatch(label) else ()
        return any(finding.code == checks.UNKNOWN_TRAIT.code for finding in findings)

    def carried(self, item: Item, text: str) -> str | None:
        """`text`, the value within `item`, as a field's wikitext. None if it needs an unknown template."""
        try:
            if item.templates and all(self.vocabulary.role_of(t.name) == POWER for t in item.templates):
                return " ".join([as_value(text), *map(_power, item.templates)]).strip()
            return as_value(with_dots(Item(text, 0, templates=item.templates)))
        except Unreadable:
            return None

    def _name(self, label: str) -> str | None:
        """Our name for the field that a label stands for."""
        label = label.replace("(", " ").replace(")", " ").strip()
        if not _LABEL.fullmatch(label) or fold(label) in self.vocabulary.ignored:
            return None
        short = fold(label).replace("build points", "bp")
        for written in (label, _MEANING.get(short, short)):
            if values := self.read([(written, "")]).values:
                name = next(iter(values.values())).name
                return name if name not in TOTALS or self.system.earning else None
        return BARE_BP if _MEANING.get(short) == BARE_BP and self.system.earning else None


def as_value(text: str) -> str:
    """A player's words as a field's value, in which they can be nothing but words."""
    text = one_line(text)
    return text if _PLAIN.fullmatch(text) else quote(text)


def _power(template: Template) -> str:
    if not all(_LABEL.fullmatch(name) or name.isdigit() for name in template.arguments):
        raise Unreadable("has a field with no plain name")
    fields = "".join(f"|{name}={as_value(plain(raw))}" for name, raw in template.arguments.items())
    return "{{" + STANDARD_TEMPLATES[POWER] + fields + "}}"
