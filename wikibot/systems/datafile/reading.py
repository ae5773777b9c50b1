"""Turns the fields of a sheet into the traits of a game from a file."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from wikibot.model.findings import Finding
from wikibot.parsing.item_validation import refuse_placeholder
from wikibot.systems import names
from wikibot.systems.base import Translate, UnknownName
from wikibot.systems.datafile.rulebook import Kind, Rulebook
from wikibot.systems.model import Trait
from wikibot.wikitext.markup import Item, Unreadable, is_nothing, parse_list, refuse_templates
from wikibot.wikitext.numbers import Rank, name_and_rank, rank, with_dots
from wikibot.words import fold, listed, quoted

_DESCRIPTION = re.compile(r" ?: ?| [-–—] ")
_DESCRIBED = re.compile(r"[^\W\da-z][\w'’-]*(?: [\w'’-]+){0,4}:")
_BRACKETS = re.compile(r"(.+?) ?\(([^()]*)\)")


class FieldReader:
    """Reads one field, or one item of a list, by the shape of its kind."""

    def __init__(self, book: Rulebook) -> None:
        self._book = book
        self._own_fields = {field: kind for kind in book.kinds for field in kind.fields}
        self._specialties = {kind.narrows: kind for kind in reversed(book.kinds)}

    def split(self, field: str, raw: str) -> Sequence[Item]:
        """Where a list has an item to a line, a description runs to the end of its line, commas and all."""
        kind, found = self._book.kind(field), parse_list(raw)
        if kind.shape != "list":
            return found
        has_lines = raw.lstrip().startswith(("*", "#")) or sum(not item.joint for item in found) > 1
        joined: list[Item] = []
        for item in found:
            is_listed = kind.listed(item.text) or fold(item.text) in map(fold, kind.table.aliases)
            is_purchase = item.templates or is_listed or _DESCRIBED.match(item.text)
            if (
                has_lines
                and joined
                and item.joint
                and _DESCRIPTION.search(joined[-1].text)
                and not is_purchase
            ):
                joined[-1] = replace(joined[-1], text=f"{joined[-1].text}, {item.text}")
            else:
                joined.append(item)
        return names.with_descriptions_joined(joined)

    def read(self, field: str, item: Item, translate: Translate) -> Iterator[Trait | Finding]:
        kind = self._own_fields.get(field) or self._book.kind(field)
        if kind.ranked:
            text, words = with_dots(item), {fold(word): value for word, value in kind.words}
            if field in kind.fields:
                with _naming_ranks(kind):
                    ranked = rank(text, words)
                yield from self._ranked(kind, kind.fields[field], ranked, text)
            elif not is_nothing(text):
                with _naming_ranks(kind):
                    name, ranked = name_and_rank(text, words)
                name = _known(kind, name, translate)
                yield from self._ranked(kind, name, ranked, text)
                if not kind.listed(name):
                    yield from self._doubts(kind.trait(name), translate)
            return
        refuse_templates(item)
        if is_nothing(item.text):
            return
        text = names.short(item.text)
        if kind.narrows:
            yield from self._specialty(kind, kind.narrows, text, translate)
        else:
            yield from _held(kind, text, translate)

    def _doubts(self, trait: Trait, translate: Translate) -> Iterator[Finding]:
        """Any words can name a trait of an open list, so they may be two names, or another kind's."""
        if translate(trait.name) in self._own_fields:
            raise Unreadable(f"is no {trait.kind}: it has a field of its own")
        if names.JOINER.search(trait.name):
            yield names.counted_as_one(trait, "If you mean several, give each its own rank.")

    def _ranked(self, kind: Kind, name: str, ranked: Rank, text: str) -> Iterator[Trait]:
        # Where the ranks are d4, d6 and d8, a bare 4 could be the first rank or the fourth.
        numbered = [word for word, _ in kind.words if re.search(r"\d", word)]
        if numbered and ranked.value and not any(fold(word) in fold(text) for word, _ in kind.words):
            raise Unreadable(f"is not one of {listed(numbered, 'or')}")
        if specialties := self._specialties.get(kind):
            yield kind.trait(name, ranked.value)
            for remark in ranked.remarks:
                yield from _narrow_fields(specialties, name, remark)
        elif not ranked.remarks:
            yield kind.trait(name, ranked.value)
        elif (
            len(ranked.remarks) == 1 and fold(name) not in kind.fields and not text.rstrip(".").endswith(")")
        ):
            yield kind.trait(name, ranked.value, ranked.remarks[0])
        else:
            raise Unreadable(
                "is not a whole number" if fold(name) in kind.fields else "is not a name and a rank"
            )

    def _specialty(self, kind: Kind, of: Kind, text: str, translate: Translate) -> Iterator[Trait]:
        head, details = names.name_and_details(text)
        if not details:
            raise Unreadable(
                f"does not give the {of.singular} with its {kind.singular}, like “{kind.example}”"
            )
        for detail in details:
            yield from _narrow_fields(kind, _known(of, head, translate), detail)


@contextmanager
def _naming_ranks(kind: Kind) -> Iterator[None]:
    """If a rank cannot be read, say which words the game has for ranks."""
    try:
        yield
    except Unreadable as reason:
        words = listed((word for word, _ in kind.words), "or")
        raise Unreadable(
            f"{reason} ({words})" if words and str(reason).endswith("a rank") else reason
        ) from None


def _known(kind: Kind, written: str, translate: Translate) -> str:
    """The game's spelling of a name, or the player's if the kind takes any name."""
    if name := kind.listed(translate(written)):
        return name
    if not kind.is_open:
        raise UnknownName(written, kind.names)
    refuse_placeholder(written)
    return written


def _narrow_fields(kind: Kind, name: str, details: str) -> Iterator[Trait]:
    for detail in filter(None, map(str.strip, re.split("[,;]", details))):
        refuse_placeholder(detail)
        yield kind.trait(name, detail=detail)


def _held(kind: Kind, text: str, translate: Translate) -> Iterator[Trait | Finding]:
    """Read "Name", "Name (detail)" or "Name: description"."""
    head, *rest = [text] if kind.listed(translate(text)) else _DESCRIPTION.split(text, maxsplit=1)
    head, detail = head.rstrip("."), ""
    if not kind.listed(translate(head)):
        if names.ENDS_IN_RANK.search(head) and kind.is_list:
            raise Unreadable(f"has a number, but each {kind.singular} is either held or not")
        if bracketed := _BRACKETS.fullmatch(head):
            head, detail = bracketed.groups()
            # A list may have "Enemy (Minor)", which "Enemy (minor, the Duke)" then names further.
            grade, _, further = detail.partition(",")
            if graded := kind.listed(translate(f"{head} ({grade})")):
                head, detail = graded, further.strip()
            if re.search(r"\d", detail) or kind.listed(detail):
                raise Unreadable(
                    f"has {quoted(detail)} in brackets, which may be a price or another purchase"
                )
        if kind.shape == "choice" and re.search(r"\d", head) and kind.names:
            raise Unreadable(f"has a number, and {quoted(kind.field)} takes only a name")
    trait = kind.trait(_known(kind, head, translate), detail=detail, description="".join(rest))
    yield trait
    if kind.is_list and not kind.listed(trait.name) and not rest and names.JOINER.search(head):
        yield names.counted_as_one(trait, "If you mean several, put commas between them.")
