"""Reads a language, which is one trait for speaking it and another for reading it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wikibot.games.core.kinds import Kind
from wikibot.games.model import Trait
from wikibot.games.reading.names import ENDS_IN_RANK, LONGEST_NAME_WORDS, Translate, name_and_details
from wikibot.wikitext.markup import Item, Unreadable
from wikibot.words import fold

WORDS = ("spoken", "written", "and")
"""The words that a wiki may map its own to."""
_FORMS = {
    **dict.fromkeys(("spoken", "speak", "speaks", "speaking", "native", "fluent", "illiterate"), ("spoken",)),
    **dict.fromkeys(("written", "write", "writes", "writing", "read", "reads", "reading"), ("written",)),
    **dict.fromkeys(("both", "literate"), ("spoken", "written")),
    **dict.fromkeys(("and", "only"), ()),
}
_MARKS = {word for word, forms in _FORMS.items() if forms}


def with_marks_joined(found: Sequence[Item]) -> list[Item]:
    """Rejoin a language with the forms that a comma split off, as in "Trade: spoken, written"."""
    joined: list[Item] = []
    for item in found:
        words = re.findall(r"\w+", fold(item.text))
        if joined and words and not item.templates and all(word in _FORMS for word in words):
            name, marks = name_and_details(joined[-1].text)
            joined[-1] = replace(joined[-1], text=f"{name} ({' '.join([*(marks or ()), *words])})")
        else:
            joined.append(item)
    return joined


def read(kind: Kind, text: str, translate: Translate) -> Iterator[Trait]:
    name, details = name_and_details(text.rstrip("."))
    marks = [translate(word) for word in re.findall(r"\w+", " ".join(details or ()))]
    words = re.sub(r" ?[/&+] ?", " and ", name).split()
    for edge in (0, -1):
        while words and translate(words[edge]) in _FORMS:
            marks.append(translate(words.pop(edge)))
    if (
        not words
        or any(mark not in _FORMS for mark in marks)
        or re.search(r"[():]| or |\w{3}\. |cannot|\bnot\b", name)
    ):
        raise Unreadable("is not a language marked “spoken” or “written”, like “Trade (written)”")
    if ENDS_IN_RANK.search(name) or len(words) > LONGEST_NAME_WORDS or any(fold(w) in _MARKS for w in words):
        raise Unreadable("is not the name of one language, like “Trade (written)”")
    forms = sorted({form for mark in marks for form in _FORMS[mark]} or {"spoken"})
    for language in " ".join("and" if translate(word) == "and" else word for word in words).split(" and "):
        yield from (kind.trait(language, 1, form) for form in forms)
