"""Comparing and phrasing words."""

from collections.abc import Iterable
from decimal import Decimal
from difflib import get_close_matches
from functools import lru_cache

LETTER = r"[^\s\d!-/:-@\[-^`{-~\u2000-\u206f]"
"""A pattern for a letter of any script. \\w would leave out the vowel signs of Hindi or Thai."""


@lru_cache(maxsize=2_000)
def fold(name: str) -> str:
    """Normalize case, spaces and underscores, so that two spellings of one name compare equal."""
    return " ".join(name.replace("_", " ").split()).casefold()


@lru_cache(maxsize=2_000)
def squashed(name: str) -> str:
    """Keep only a name's letters and digits, in lower case, so that Animal-Ken equals animalken."""
    return "".join(filter(str.isalnum, name.casefold()))


def nearest(name: str, choices: Iterable[str], cutoff: float = 0.0) -> str | None:
    by_folded = {fold(choice): choice for choice in choices}
    matches = get_close_matches(fold(name)[:100], by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


def number(value: int | Decimal) -> str:
    return str(value).replace("-", "−")


def signed(value: int | Decimal) -> str:
    return f"+{value}" if value > 0 else number(value)


def counted(count: int | Decimal, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(words: Iterable[str], joint: str = "and") -> str:
    *rest, last = list(words) or [""]
    return f"{', '.join(rest)} {joint} {last}" if rest else last


def with_article(noun: str) -> str:
    return f"{'an' if noun[:1].lower() in 'aeiou' else 'a'} {noun}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def shortened(text: str, width: int) -> str:
    """Cut a text that is longer than `width` characters, so that it ends with "…" and fits."""
    return text if len(text) <= width else text[: width - 1] + "…"


def quoted(text: str, width: int = 60) -> str:
    """Put a person's text in quotation marks, shortened to fit in a sentence."""
    return f"“{shortened(' '.join(text.split()), width)}”"
