"""The label that the entry template shows beside each entry, such as "Counts, vouched by Staffer".

A template cannot tell where on the page it stands, so it finds its label by a key made of its own fields.
Entries with the same key get the same label. If one of them is not staff's, none is shown as vouched.
"""

import html
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from wikibot.auditing.statement import EntryState
from wikibot.model.content import ENTRY
from wikibot.parsing.record_fields import ENTRY_FIELDS, ENTRY_POSITIONS
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.reports.rendering import Wikitext
from wikibot.wikitext.calls import without_comments
from wikibot.wikitext.quoting import MARKUP_CHARACTERS, escape, printable
from wikibot.words import fold

_MOST_ENTRIES = 300
_LONGEST_KEY = 1000
_PARAMETER_NAME = re.compile(r"[^|={}\[\]<>~\x00-\x1f]+")
_MAY_EXPAND = re.compile(r"\{\{|<|&[#\w]")


class EntryLabel(NamedTuple):
    """The entries that share a key, and whether an entry that is not staff's may pass for one of them."""

    key: Wikitext
    entries: list[EntryState]
    has_lookalike: bool


def key_code(vocabulary: Vocabulary) -> Wikitext:
    """The code with which the entry template works out its key. #if trims a field that has no name."""

    def value(name: str) -> str:
        code = "{{{" + name + "|}}}"
        return "{{#if:1|" + code + "}}" if name in ENTRY_POSITIONS else code

    return Wikitext("".join("".join(map(value, names)) + "/" for names in _parameter_names(vocabulary)))


def entry_labels(entries: Sequence[EntryState], vocabulary: Vocabulary) -> list[EntryLabel]:
    """The labels in the order in which the wiki is to try them: first those that vouch for nothing."""
    names = _parameter_names(vocabulary)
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


def _parameter_names(vocabulary: Vocabulary) -> list[list[str]]:
    """For each of an entry's fields, the names under which the template reads it."""
    others = {**vocabulary.fields.get(ENTRY, {}), **ENTRY_POSITIONS}
    spellings = (
        [field, field.capitalize(), field.upper(), *(name for name in others if fold(others[name]) == field)]
        for field in (*ENTRY_FIELDS, "item", "revision")
    )
    return [list(filter(_PARAMETER_NAME.fullmatch, dict.fromkeys(names))) for names in spellings]


def _key(entry: EntryState, parameter_names: list[list[str]]) -> str:
    values = {name: without_comments(raw).strip(" \t\r\n") for name, raw in entry.written}
    if any(map(_MAY_EXPAND.search, values)):
        return "{{"
    return "".join("".join(values.get(name, "") for name in names) + "/" for names in parameter_names)
