"""The label that the entry template shows beside each entry, such as "Counts, vouched by Staffer".

A template cannot tell where on the page it stands, so it finds its label by a key made of its own fields.
Entries with the same key get the same label. If one of them is not staff's, none is shown as vouched.

The key has two parts: the entry's values, and its words. The bot cannot know what a template or a tag among
the words expands to, so such an entry is found by its values alone.
"""

import html
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from wikibot.auditing.statement import EntryState
from wikibot.model.content import ENTRY
from wikibot.pages.rendering import Wikitext
from wikibot.parsing.record_fields import ENTRY_FIELDS, ENTRY_POSITIONS
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.wikitext.calls import PARAMETER_NAME, without_comments
from wikibot.wikitext.quoting import MARKUP_CHARACTERS, escape, printable
from wikibot.words import fold

_WORDS = ("note", "confirmed")
_VALUES = (*(field for field in ENTRY_FIELDS if field not in _WORDS), "item", "revision")
_MOST_ENTRIES = 300
_LONGEST_KEY = 1000
_MAY_EXPAND = re.compile(r"\{\{|<|&[#\w]")


class EntryLabel(NamedTuple):
    """The entries that share a key, and whether an entry that is not staff's may pass for one of them."""

    key: Wikitext
    entries: list[EntryState]
    has_lookalike: bool


def key_code(vocabulary: Vocabulary) -> Wikitext:
    """The code with which the entry template passes on its key. #if trims a field that has no name."""

    def value(name: str) -> str:
        code = "{{{" + name + "|}}}"
        return "{{#if:1|" + code + "}}" if name in ENTRY_POSITIONS else code

    def part(fields: Sequence[str]) -> str:
        return "".join("".join(map(value, names)) + "/" for names in _parameter_names(fields, vocabulary))

    return Wikitext(f"{part(_VALUES)}|words={part(_WORDS)}")


def labels_by_key(entries: Sequence[EntryState], vocabulary: Vocabulary) -> list[EntryLabel]:
    return _labels(entries, _parameter_names((*_VALUES, *_WORDS), vocabulary))


def labels_by_values(entries: Sequence[EntryState], vocabulary: Vocabulary) -> list[EntryLabel]:
    """The labels for the entries that their whole key may not find."""
    names = _parameter_names((*_VALUES, *_WORDS), vocabulary)
    keys = {entry: _key(entry, names) for entry in entries}
    unsure = {entry for entry, key in keys.items() if len(key) > _LONGEST_KEY or _MAY_EXPAND.search(key)}
    return [
        label for label in _labels(entries, names[: len(_VALUES)]) if not unsure.isdisjoint(label.entries)
    ]


def _labels(entries: Sequence[EntryState], names: list[list[str]]) -> list[EntryLabel]:
    """The labels in the order in which the wiki is to try them: first those that vouch for nothing."""
    by_key: dict[str, list[EntryState]] = defaultdict(list)
    doubtful, openings = set(), set()
    for entry in entries:
        written = _key(entry, names)
        # #switch decodes entities before it compares.
        by_key[key := html.unescape(written)].append(entry)
        if not entry.is_vouched:
            doubtful.add(key)
            # Markup in a claim may expand to anything, so only what stands before it is known.
            if markup := _MAY_EXPAND.search(written):
                openings.add(written[: markup.start()])
    keys = [key for key in by_key if len(key) <= _LONGEST_KEY][-_MOST_ENTRIES:]
    return [
        EntryLabel(
            Wikitext(escape(printable(key), MARKUP_CHARACTERS + "\n")),
            by_key[key],
            has_lookalike=key in doubtful or key.startswith(tuple(openings)),
        )
        for key in sorted(keys, key=lambda key: key not in doubtful)
    ]


def _parameter_names(fields: Sequence[str], vocabulary: Vocabulary) -> list[list[str]]:
    """For each of these fields, the names under which the template reads it."""
    others = {**vocabulary.fields.get(ENTRY, {}), **ENTRY_POSITIONS}
    spellings = (
        [field, field.capitalize(), field.upper(), *(name for name in others if fold(others[name]) == field)]
        for field in fields
    )
    return [list(filter(PARAMETER_NAME.fullmatch, dict.fromkeys(names))) for names in spellings]


def _key(entry: EntryState, parameter_names: list[list[str]]) -> str:
    values = {name: without_comments(raw).strip(" \t\r\n") for name, raw in entry.written}
    if any(map(_MAY_EXPAND.search, values)):
        return "{{"
    return "".join("".join(values.get(name, "") for name in names) + "/" for names in parameter_names)
