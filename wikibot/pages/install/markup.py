"""Pieces of template code that are easier to build in Python than in Jinja."""

import re
from collections.abc import Iterable, Mapping

from wikibot.pages.rendering import Wikitext
from wikibot.wikitext.quoting import escape, printable


def unbroken(code: str) -> Wikitext:
    """Code with its line breaks inside comments: people can read it, and it adds no paragraphs to a page."""
    return Wikitext(re.sub(r"(?:\n *)*(\n *)", r"<!--\1-->", code.strip()))


def preformatted(code: str) -> Wikitext:
    """A box that shows wikitext as it is typed, for a reader to copy."""
    escaped = escape(printable(code), "&<~")
    return Wikitext(f'<pre style="white-space:pre-wrap">\n{escaped}\n</pre>')


def cases(spellings: Iterable[str]) -> Wikitext:
    """The labels of one branch of a #switch on a lower-cased value. It decodes entities before comparing."""
    labels = (escape(spelling.lower()) for spelling in spellings)
    return Wikitext("|".join(dict.fromkeys(labels)))


def rank_cases(rank: int, words: Mapping[str, int], out_of: int | None = None) -> Wikitext:
    """The #switch labels for the usual ways to write a rank. A template cannot parse any other way."""
    numbers = [f"{sign}{abs(rank)}" for sign in (("-", "–", "−") if rank < 0 else ("", "+"))]
    named = [word for word, value in words.items() if value == rank]
    both = [form for word in named for n in numbers for form in (f"{n} ({word})", f"{word} ({n})")]
    chances = (f"{rank} in {out_of}", f"{rank}/{out_of}") if out_of else ()
    return cases([*numbers, *named, *(f"'''{form}'''" for form in (*numbers, *named)), *both, *chances])


def word_for(rank: int, words: Mapping[str, int]) -> str:
    return next((word for word, value in words.items() if value == rank), "")
