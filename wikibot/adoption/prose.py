"""Reads a sheet that is written without a template.

What looks like a purchase but cannot be read is carried into the template as it is, where the audit reports
it. Left out, it would count as 0 from then on.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from wikibot.adoption.fragments import Fragment
from wikibot.adoption.labels import APPROVED, TOTALS, Labels, as_value
from wikibot.adoption.outline import Outline
from wikibot.adoption.splitting import Labelled, labelled, statements
from wikibot.adoption.transcript import ABOUT, NOT_UNDERSTOOD, Note, Transcript, Unread, Value
from wikibot.wikitext.markup import Item, Unreadable, is_nothing
from wikibot.wikitext.quoting import escape
from wikibot.wikitext.scanner import PastLimit
from wikibot.wikitext.titles import USER
from wikibot.words import fold, quoted

_SENTENCE = re.compile(r"(?i)(?:s?he|they|i|it|his|her|their|my|no|not|none|never|see) |(?:\S+ ){2}.*[.!?]$")
_MOST_PIECES = 3_000
_MOST_WORDS = 6
_LONGEST_RANK = 40


def transcribe(fragments: Iterable[Fragment], labels: Labels, *, only_notes: bool = False) -> Transcript:
    reader = _Transcriber(labels, only_notes)
    for fragment in fragments:
        reader.take(fragment)
    return reader.found


class _Transcriber:
    def __init__(self, labels: Labels, only_notes: bool) -> None:
        self.found, self._labels, self._only_notes = Transcript(labels), labels, only_notes
        self._layout, self._outline = labels.layout, Outline(labels.layout.lists)
        self._parent: Value | None = None
        """The rank or list item that deeper bullets would stand under."""
        self._pieces = 0

    def take(self, fragment: Fragment) -> None:
        item = fragment.item
        self._count(1)
        if fragment.kind == "table end":
            self._outline.end_table()
            self._parent = None
        elif item is None or fragment.kind == "extra":
            self._skip(
                fragment, is_purchase=bool(item) and not self._only_notes and not is_nothing(fragment.text)
            )
        elif fragment.kind in ("heading", "caption"):
            self._heading(labelled(item.text, self._labels), item, fragment)
        elif item.text or item.templates:
            parts = [item.text] if item.templates else statements(item.text, self._labels)
            self._count(len(parts) - 1)
            for part in parts:
                piece = fragment if len(parts) == 1 else replace(fragment, raw=as_value(part))
                self._statement(labelled(part, self._labels), replace(item, text=part), piece)

    def _count(self, pieces: int) -> None:
        self._pieces += pieces
        if self._pieces > _MOST_PIECES:
            raise PastLimit(f"it has more than {_MOST_PIECES:,} lines, cells and list items")

    def _heading(self, said: Labelled, item: Item, fragment: Fragment) -> None:
        within, self._parent = self._outline.heading(said, fragment), None
        if said.name and said.value:
            self._statement(said, item, replace(fragment, kind="text", depth=0))
        elif within and not self._only_notes:
            self._skip(fragment, f"not read as an item of {quoted(within)}", is_purchase=True)
        else:
            self._skip(fragment)

    def _statement(self, said: Labelled, item: Item, fragment: Fragment) -> None:
        if self._parent and fragment.depth <= self._parent.fragment.depth:
            self._parent = None
        said, listed = self._outline.place(said, fragment)
        name, raw, parent = said.name or "", self._labels.carried(item, said.value), self._parent
        if name and raw == "":
            self._outline.open(said, fragment)
        elif name in (*TOTALS, APPROVED) and (said.is_explicit or re.match(r"\W?\d", said.value)):
            text = fragment.raw if item.templates else said.value
            self.found.notes.append(Note(name, said.label, text, fragment.line))
        elif self._only_notes:
            self._skip(fragment)
        elif name in self._layout.ranks and raw and self._labels.can_read(name, raw):
            if parent and not parent.is_read and not parent.fragment.has_number:
                # It was only the name of a group of ranks.
                self.found.values.remove(parent)
            self._add(name, raw, fragment)
        elif parent and self._add_remark(parent, said, item):
            pass
        elif name in self._layout.lists:
            self._outline.open(said, fragment)
            self._add_list(said, item, fragment)
        elif listed and (not name or (name in self._layout.ranks and fragment.depth)):
            self._add_item(listed, item, fragment, is_listed=fragment.depth > 0 and not parent)
        else:
            self._add_single(said, item, fragment)

    def _skip(self, fragment: Fragment, reason: str = NOT_UNDERSTOOD, *, is_purchase: bool = False) -> None:
        if is_purchase or fragment.has_number:
            self.found.unread.append(Unread(fragment.line, reason, fragment.text, is_purchase))

    def _add(self, name: str, raw: str, fragment: Fragment, *, is_read: bool = True) -> None:
        self.found.values.append(Value(name, raw, fragment, is_read))
        if name in self._layout.ranks or (name in self._layout.lists and fragment.depth):
            self._parent = self.found.values[-1]

    def _add_remark(self, parent: Value, said: Labelled, item: Item) -> bool:
        """A bullet under a rank is read as a remark in brackets, which is how a sheet gives a specialty."""
        text = said.value if said.name in self._layout.lists else item.text
        raw = f"{parent.raw} ({as_value(text)})"
        if parent.name not in self._layout.ranks or item.templates or re.search("[:()]", text):
            return False
        if is_read := not _is_sentence(text) and self._labels.can_read(parent.name, raw):
            parent.raw = raw
        return is_read

    def _add_single(self, said: Labelled, item: Item, fragment: Fragment) -> None:
        name, raw = said.name or "", self._labels.carried(item, said.value)
        if name and is_nothing(said.value) and not item.templates:
            return
        linked = map(self._labels.vocabulary.dialect.titles.split, item.links if name == "player" else ())
        if users := [title for namespace, title in linked if namespace == USER]:
            self._add(name, as_value(users[0]), fragment)
        elif raw and (name in ABOUT or (name in self._layout.texts and not _is_sentence(said.value))):
            self._add(name, raw, fragment, is_read=self._labels.can_read(name, raw))
        elif name in self._layout.ranks and _may_be_rank(said):
            self._add(name, raw or as_value(fragment.raw), fragment, is_read=False)
        elif not name and (typo := self._misspelt(item.text)):
            self._add(*typo, fragment, is_read=False)
        else:
            self._skip(fragment, is_purchase=self._parent is not None or (bool(name) and said.is_explicit))

    def _misspelt(self, text: str) -> tuple[str, str] | None:
        match = re.fullmatch(r"([^\W\d]+(?: [^\W\d]+)?)(?:: ?| )(.{1,20})", text[:100])
        is_typo = match and re.search(r"\d", match[2]) and self._labels.is_misspelt(match[1], match[2])
        return (fold(match[1]), as_value(match[2])) if match and is_typo else None

    def _add_list(self, said: Labelled, item: Item, fragment: Fragment) -> None:
        name, parts = said.name or "", [replace(item, text=said.value)]
        try:
            if not item.templates:
                # The markup is off already, so what still looks like markup is a player's own characters.
                escaped = escape(said.value, "&<[{'")
                parts = list(self._labels.system.split(name, escaped))
        except Unreadable:
            self._add(name, as_value(said.value), fragment, is_read=False)
        else:
            self._count(len(parts))
            for part in parts:
                piece = fragment if part.templates else replace(fragment, raw=as_value(part.text))
                self._add_item(name, part, piece, is_listed=True)
        self._parent = None

    def _add_item(self, name: str, item: Item, fragment: Fragment, *, is_listed: bool) -> None:
        raw = self._labels.carried(item, item.text)
        if raw is not None and is_nothing(raw):
            return
        if raw and self._labels.is_rank(name, raw):
            self._add(name, raw, fragment)
        elif raw is None or _is_sentence(item.text) or not (is_listed or item.templates):
            self._skip(fragment, f"not read as an item of {quoted(name)}", is_purchase=True)
        else:
            sheet = self._labels.read([(name, raw)])
            self._add(name, raw, fragment, is_read=sheet.is_whole)
            names = "".join(trait.name for trait in sheet.build.values() if trait.line)
            if sheet.is_whole and (re.search(r"\d", names) or fragment.kind == "cell"):
                self._skip(fragment, f"copied into {quoted(name)}, where its number may mean nothing")


def _is_sentence(text: str) -> bool:
    name = re.split("[:(]", text)[0].strip()
    return len(name.split()) > _MOST_WORDS or bool(_SENTENCE.match(name))


def _may_be_rank(said: Labelled) -> bool:
    """Tells "Combat: lots" from a biography's "Health: a cough that never leaves her"."""
    is_short, has_number = len(said.value.split()) <= 2, bool(re.search(r"\d", said.value[:_LONGEST_RANK]))
    return (is_short or has_number) if said.is_explicit else (is_short and has_number)
