"""Escapes a person's text, so that neither a wiki nor a terminal takes it for markup."""

import re
import unicodedata
from functools import lru_cache

MARKUP_CHARACTERS = "&<>[]{}|~="
_HARMLESS = re.compile(r"(?!ISBN|RFC|PMID)[^\W_](?:(?!ISBN|RFC|PMID)[^\W_]|[ ,.;()+−?“”’…/-]|: |'(?=\w))*")
_REORDERING = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufffe\uffff"


def escape(text: str, characters: str = MARKUP_CHARACTERS) -> str:
    """Replace each of these characters with its HTML entity, which the wiki shows and does not act on."""
    return text.translate({ord(character): f"&#{ord(character)};" for character in characters})


def printable(text: str) -> str:
    """Replace control characters, other than line ends and tabs, and those that reverse text, with U+FFFD."""
    if text.isprintable():
        return text
    return "".join(
        "\ufffd" if c in _REORDERING or (unicodedata.category(c) in ("Cc", "Cs") and c not in "\n\t") else c
        for c in text
    )


def one_line(text: str) -> str:
    return printable(unicodedata.normalize("NFC", " ".join(text.split())))


@lru_cache(maxsize=2_000)
def quote(text: str) -> str:
    """Return wikitext that shows exactly this text, in a list, a table cell or a template's value."""
    text = one_line(text)
    if not text or _HARMLESS.fullmatch(text):
        return text
    return f"<nowiki>{escape(text)}</nowiki>"


def quote_summary(text: str) -> str:
    """Escape text for an edit summary, where links and /* sections */ are markup and nowiki does not work."""
    return re.sub(r"(?<=\[)(?=\[)|(?<=/)(?=\*)", " ", one_line(text).replace("&", "&amp;"))
