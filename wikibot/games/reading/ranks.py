"""Reads traits that have ranks, and their specialties."""

import re
from collections.abc import Iterator

from wikibot.games.core.kinds import Kind
from wikibot.games.core.rulebook import Rulebook
from wikibot.games.model import Trait
from wikibot.games.reading import names
from wikibot.games.reading.item_validation import refuse_placeholder
from wikibot.games.reading.names import Translate
from wikibot.games.reading.terms import take_terms
from wikibot.model.findings import Finding
from wikibot.wikitext.markup import Unreadable, is_nothing
from wikibot.wikitext.numbers import NoRank, name_and_rank, rank
from wikibot.words import fold, listed, nearest, quoted

_ORDINAL = re.compile(r"(?i)(?<=\d)(?:st|nd|rd|th)(?: level)?$")
_SPECIALTY_LABEL = re.compile(r"(?i)^spec(?:\.|iali?ty|iali[sz](?:ed|es|ation))?(?: ?: ?| in | )")
_REMARK = re.compile(
    r"(?:max(?:ed|imum)?|capped|new|one|two|bonus|base|default|temp(?:orary)?|untrained|novice|expert"
    r"|master|skilled|good|bad|penalty|flaw|unused)( out)?|(?:pending|awaiting|approved|unapproved|planned"
    r"|bought|free|racial|raised|lowered|was|from|see|since|until|needs?|will|not|next|ask)\b.*"
)


def ranked(
    book: Rulebook, kind: Kind, field: str, text: str, translate: Translate
) -> Iterator[Trait | Finding]:
    """Read a trait's own field, such as "2 (Spears)", or one item of its list, such as "Combat 2"."""
    if field not in kind.fields and is_nothing(text):
        return
    text, terms = take_terms(kind, _plain(kind, text), book.definition.currency)
    # Where the ranks are d4, d6 and d8, a bare 4 could be the first rank or the fourth.
    dice = [word for word in kind.table.words if re.search(r"\d", word)]
    try:
        words = kind.rank_words
        name, (level, remarks) = (
            (field, rank(text, words)) if field in kind.fields else name_and_rank(text, words)
        )
    except NoRank as reason:
        is_in_words = kind.table.words and not kind.table.signed
        raise Unreadable(f"{reason} ({listed(kind.table.words, 'or')})" if is_in_words else reason) from None
    if remarks and (whole := kind.listed(f"{name} ({remarks[0]})")) and whole != kind.listed(name):
        name, remarks = whole, remarks[1:]
    name = kind.fields.get(field) or names.known(kind, name, translate)
    if dice and level and not any(word in fold(text) for word in kind.rank_words):
        raise Unreadable(f"is not one of {listed(dice, 'or')}")
    specialties = next((other for other in book.kinds if other.narrows is kind), None)
    detail = description = ""
    if remarks and not specialties:
        if remarks[1:] or field in kind.fields:
            raise Unreadable("is not a rank" if field in kind.fields else "is not a name and a rank")
        # "Lore (Ruins) 2" is a trait of its own, unless Lore has a field. "Haunt 2 (the mill)" describes one.
        describes = text.rstrip(".").endswith(")") or fold(name) in kind.fields
        detail, description = ("", remarks[0]) if describes else (remarks[0], "")
    yield (trait := kind.trait(name, level, detail, description, **terms))
    for remark in [] if detail else remarks:
        if nearest(remark, (word for each in book.kinds for word in each.rank_words), cutoff=0.8):
            raise Unreadable(f"has {quoted(remark)}, which is not one of a {kind.noun}'s rank words")
        if _REMARK.fullmatch(fold(remark)):
            place = "a specialty" if specialties else "a description"
            raise Unreadable(f"has {quoted(remark)} where {place} goes; a remark needs <!-- -->")
        if specialties:
            yield from _narrow_fields(specialties, kind, name, _SPECIALTY_LABEL.sub("", remark))
        elif any(map(book.lists, names.JOINER.split(f" {remark}"))):
            raise Unreadable(f"has {quoted(remark)} in brackets, which may be another purchase")
    # Any words can name a trait of an open list, so they may be two names, or another kind's.
    if not kind.listed(name) and any(translate(name) in other.fields for other in book.kinds):
        raise Unreadable(f"is no {kind.noun}: it has a field of its own")
    if not kind.listed(name) and kind.has_prices and names.JOINER.search(name):
        yield names.counted_as_one(trait, "give each its own rank")


def specialties(kind: Kind, of: Kind, text: str, translate: Translate) -> Iterator[Trait | Finding]:
    """Read "Combat (Spears)", "Combat: Spears" or "Spears (Combat)"."""
    head, details = names.name_and_details(text)
    if not details:
        raise Unreadable(f"is not a {of.noun} with its {kind.noun} in brackets, like “{example_of(kind)}”")
    if (
        not (of.is_open or of.listed(translate(head)))
        and len(details) == 1
        and of.listed(translate(details[0]))
    ):
        head, details = details[0], [head]
    name = names.known(of, head, translate)
    found = [each for detail in details for each in _narrow_fields(kind, of, name, detail)]
    yield from names.with_noted_price([each for each in found if isinstance(each, Trait)], text)
    yield from (each for each in found if isinstance(each, Finding))


def example_of(kind: Kind) -> str:
    """A well-written value for a kind's field."""
    if kind.narrows:
        return f"{next(iter(kind.narrows.names), 'Lore')} (Ruins)"
    made_up = kind.table.example or ("Lore" if kind.ranked else "Keen Eye")
    name = (kind.own_names or ([] if kind.is_open else kind.names) or [made_up])[0]
    return f"{name} {kind.written(kind.start + 1)}" if kind.ranked else name


def _plain(kind: Kind, text: str) -> str:
    """Take the ending off "3rd" and "3 in 6"."""
    if kind.table.out_of is None:
        return _ORDINAL.sub("", text) if kind.shape == "number" else text
    if re.search(r"[+＋] ?\d", text):
        raise Unreadable(f"has a plus sign, so it could be the {kind.noun}'s value or the points spent on it")
    return re.sub(rf"(?<=\d)(?: ?/ ?|[ -]in[ -]){kind.table.out_of}$", "", text)


def _narrow_fields(kind: Kind, of: Kind, name: str, text: str) -> Iterator[Trait | Finding]:
    text = names.without_price(text)
    for detail in map(str.strip, [text] if kind.table.written == "name" else re.split("[,;]", text)):
        if is_nothing(detail) or fold(detail) in ("no specialty", "no speciality"):
            continue
        refuse_placeholder(detail)
        if names.LABEL_END.search(detail) or fold(detail) in of.rank_words:
            raise Unreadable(f"is not a {of.noun} with one {kind.noun}, like “{example_of(kind)}”")
        yield (trait := kind.trait(name, 1, detail))
        # "Sword and Shield" is one way to fight. Where a skill may have many, "Drachen and Elvish" are two.
        has_own_limit = ascii(name) in str(kind.table.max_each)
        if re.search(r"[,;/]| (?:and|&) " if has_own_limit else "[,;/]", detail):
            yield names.counted_as_one(trait, f"list each with its {of.noun}")
