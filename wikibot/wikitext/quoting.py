"""Keeps a person's text as text, wherever it is written."""

import re
import unicodedata

_MARKUP = re.compile(r"[&<>\[\]{}|~=]")
_HARMLESS = re.compile(r"(?!ISBN|RFC|PMID)[^\W_](?:(?!ISBN|RFC|PMID)[^\W_]|[ ,.;()+−?“”’…/-]|: |'(?=\w))*")
_REORDERING = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufffe\uffff"


def printable(text: str) -> str:
    """Text with no character that a terminal or a wiki would act on. Line ends and tabs stay."""
    if text.isprintable():
        return text
    return "".join(
        "\ufffd" if c in _REORDERING or (unicodedata.category(c) in ("Cc", "Cs") and c not in "\n\t") else c
        for c in text
    )


def one_line(text: str) -> str:
    return printable(unicodedata.normalize("NFC", " ".join(text.split())))


def quote(text: str) -> str:
    """Wikitext that shows exactly this text, in a list, a table cell or a template's value."""
    text = one_line(text)
    if not text or _HARMLESS.fullmatch(text):
        return text
    return "<nowiki>" + _MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", text) + "</nowiki>"


def quote_summary(text: str) -> str:
    """Text for an edit summary, where only links and /* sections */ are live and nowiki is no help."""
    return re.sub(r"(?<=\[)(?=\[)|(?<=/)(?=\*)", " ", one_line(text).replace("&", "&amp;"))
