"""Splits each field of a sheet into items, and hands each item to the reader for its kind of trait."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from wikibot.games.core.kinds import Kind
from wikibot.games.core.rulebook import Rulebook
from wikibot.games.model import Trait
from wikibot.games.reading import languages, names, powers, races, ranks
from wikibot.games.reading.item_validation import validate_item
from wikibot.games.reading.names import Translate
from wikibot.games.reading.terms import take_terms
from wikibot.model.findings import Finding
from wikibot.parsing.layout import EARNED, FORTUNE, SPENT, Layout
from wikibot.wikitext.markup import Item, Unreadable, is_nothing, parse_list, refuse_templates
from wikibot.wikitext.numbers import with_dots
from wikibot.words import fold, listed, quoted, with_article

_DESCRIPTION = re.compile(r" ?: ?| [-–—] ")
_DESCRIBED = re.compile(r"[^\W\da-z][\w'’-]*(?: [\w'’-]+){0,4}:")
_BRACKETS = re.compile(r"(.+?) ?\(([^()]*)\)")


class FieldReader:
    """Reads the fields of one game's sheet. Any words can name a trait of the kinds that are `free`."""

    def __init__(self, book: Rulebook, free: Collection[str]) -> None:
        self._book, self._free = book, free
        self._kinds = {kind.field: kind for kind in book.kinds}
        for kind in book.kinds:
            beside = (races.type_field(kind), races.BLOODLINE) if kind.table.written == "race" else ()
            self._kinds |= dict.fromkeys((*beside, *kind.fields), kind)
        self._powers = [kind for kind in book.kinds if kind.table.written == "power"]

    @cached_property
    def layout(self) -> Layout:
        game, kinds = self._book.definition, self._book.kinds
        currency, rank_fields = fold(game.currency), tuple(field for kind in kinds for field in kind.fields)
        counts = {f"{currency} earned": EARNED, f"{currency} spent": SPENT}
        counts[fold(game.left or f"{currency} left")] = FORTUNE
        unfielded = [
            (kind, fold(name)) for kind in kinds for name in kind.names if fold(name) not in kind.fields
        ]
        aliases = {
            fold(alias): fold(name) for kind in kinds if kind.fields for alias, name in kind.aliases.items()
        }
        words = [
            word for kind in kinds for of in kind.table.fields.values() if isinstance(of, list) for word in of
        ]
        natures = [f"{fold(word)}s" for word in words if self._powers]
        words += (group for kind in kinds if kind.table.written == "race" for group in kind.table.groups)
        words += languages.WORDS * any(kind.table.written == "language" for kind in kinds)
        tops = (kind.bounds(name)[1] for kind in kinds for name in kind.fields)
        levels = ("lvl", "lv") * ("level" in self._book.by_key)
        return Layout(
            ranks=rank_fields,
            texts=tuple(f for f, kind in self._kinds.items() if not kind.is_list and not kind.ranked),
            lists={kind.field: kind.singular for kind in kinds if kind.is_list},
            rank_words={word: value for kind in kinds for word, value in kind.rank_words.items()},
            words=(*(name for _, name in unfielded), *map(fold, words)),
            examples={field: self._example(field, kind) for field, kind in self._kinds.items()},
            synonyms=(*levels, *natures, *("magic", "paths") * bool(natures)),
            item_names=frozenset(name for kind, name in unfielded if not kind.table.any_name),
            power_list=self._powers[-1].field if self._powers else None,
            highest_rank=max(
                10, *(2 * kind.start for kind in kinds), *(t for t in tops if isinstance(t, int))
            ),
            has_open_ranks=any(kind.ranked and kind.is_open and kind.has_prices for kind in kinds),
            count_names={own: ours for own, ours in counts.items() if own != ours and game.earning},
            aliases=aliases,
        )

    def _example(self, field: str, kind: Kind) -> str:
        if field in kind.fields:
            return kind.written(kind.start or 1)
        if field == kind.field:
            return self._example_item(kind)
        return next(
            iter(kind.table.groups.get(field, ()) if field == races.BLOODLINE else kind.table.groups), ""
        )

    def _example_item(self, kind: Kind) -> str:
        example = ranks.example_of(kind)
        for target in kind.refers_to.values():
            example += f" ({ranks.example_of(self._book.kind(target)).rpartition(' ')[0]})"
        return example

    def split(self, field: str, raw: str) -> Sequence[Item]:
        """Split a list into one item for each purchase."""
        kind, found = self._kinds[field], parse_list(raw)
        if kind.ranked and any(re.search(r"\w\+\d", item.text) for item in found):
            # Beside "Combat+2", the dash of "Craft-1" can only be a minus.
            return [replace(item, text=re.sub(r"(?<=\w)[-–](?=\d)", "−", item.text)) for item in found]
        if kind.shape != "list" or kind.table.written == "text" or kind.text_fields:
            return found
        match kind.table.written:
            case "power":
                return powers.with_scopes_joined(found)
            case "language":
                return languages.with_marks_joined(found)
            case None if raw.lstrip().startswith(("*", "#")) or sum(not item.joint for item in found) > 1:
                return names.with_descriptions_joined(_with_lines_joined(kind, found))
        return names.with_descriptions_joined(found)

    def read(self, field: str, item: Item, translate: Translate) -> list[Trait | Finding]:
        """Read a field that is not blank, or one item of a list. Raise Unreadable rather than guess."""
        kind = self._kinds[field]
        if kind.ranked:
            return list(ranks.ranked(self._book, kind, field, with_dots(item), translate))
        found = list(self._unranked(kind, field, item, translate))
        is_free_text = kind.table.written == "text" and not kind.has_prices
        for trait in () if is_free_text else [each for each in found if isinstance(each, Trait)][:1]:
            validate_item(item, trait.detail if kind.narrows and kind.table.written else trait.name)
        return found

    def _unranked(
        self, kind: Kind, field: str, item: Item, translate: Translate
    ) -> Iterator[Trait | Finding]:
        if kind.table.written == "power":
            yield from powers.PowerReader(kind, self.layout.ranks).read(item, translate)
            return
        refuse_templates(item)
        if is_nothing(item.text):
            return
        text = names.short(item.text)
        if kind.narrows:
            yield from ranks.specialties(kind, kind.narrows, text, translate)
        elif kind.table.written == "race":
            yield races.read(kind, field, text, translate)
        elif kind.table.written == "language":
            yield from languages.read(kind, text, translate)
        elif kind.table.written == "name":
            instead = listed((with_article(each.singular) for each in self._powers), "or") or "something else"
            yield from names.whole_names(kind, text, kind.noun in self._free, instead)
        else:
            trait = self._held(kind, text, translate)
            yield trait
            # Two names that are taken for one would slip past a price, a limit or a wait.
            matters = kind.has_prices or kind.table.max_count is not None or kind.table.wait_days
            is_doubtful = kind.is_list and not (kind.listed(trait.name) or trait.description)
            if matters and is_doubtful and names.JOINER.search(trait.label):
                yield names.counted_as_one(trait)

    def _held(self, kind: Kind, text: str, translate: Translate) -> Trait:
        """Read "Name", "Name (detail)" or "Name: description"."""
        is_name = kind.listed(translate(text))
        head = text if kind.table.written else _DESCRIPTION.split(text)[0]
        if not is_name and kind.shape == "choice" and kind.names and re.search(r"\d", head):
            raise Unreadable(f"has a number, and {quoted(kind.field)} takes only a name")
        if is_name or kind.table.written == "text":
            return kind.trait(names.known(kind, text, translate))
        text, terms = take_terms(kind, text, self._book.definition.currency)
        head, *rest = _DESCRIPTION.split(text, maxsplit=1)
        head, detail = _head_and_detail(kind, head.rstrip("."), translate)
        for name in kind.text_fields:
            if re.search(r"[()]", head + "".join(rest)) or re.search(r"(?:^|[ +-])\d+$", head):
                raise Unreadable(
                    f"is not a name with its {name} in brackets, like “{self._example_item(kind)}”"
                )
            terms[name], detail, rest = detail or "".join(rest), "", rest * bool(detail)
        return kind.trait(names.known(kind, head, translate), 1, detail, "".join(rest), **terms)


def _head_and_detail(kind: Kind, head: str, translate: Translate) -> tuple[str, str]:
    if kind.listed(translate(head)):
        return head, ""
    bracketed = _BRACKETS.fullmatch(head)
    bare = bracketed[1] if bracketed and kind.text_fields else head
    if kind.is_list and names.ENDS_IN_RANK.search(bare) and not (kind.text_fields and bare[0].isdigit()):
        raise Unreadable(f"has a number, but {with_article(kind.noun)} is either known or not")
    if not bracketed:
        return head, ""
    head, detail = bracketed.groups()
    # A list may have "Enemy (Minor)", which "Enemy (minor, the Duke)" then names further.
    grade, _, further = detail.partition(",")
    if graded := kind.listed(translate(f"{head} ({grade})")):
        head, detail = graded, further.strip()
    if re.search(r"\d", detail) or (kind.listed(detail) and not kind.text_fields):
        raise Unreadable(f"has {quoted(detail)} in brackets, which may be a price or another purchase")
    return head, detail.strip()


def _with_lines_joined(kind: Kind, found: Sequence[Item]) -> list[Item]:
    """Where a list has an item to a line, a description runs to the end of its line, commas and all."""
    joined: list[Item] = []
    for item in found:
        is_purchase = (
            item.templates or kind.listed(names.proper_name(kind, item.text)) or _DESCRIBED.match(item.text)
        )
        if joined and item.joint and _DESCRIPTION.search(joined[-1].text) and not is_purchase:
            joined[-1] = replace(joined[-1], text=f"{joined[-1].text}, {item.text}")
        else:
            joined.append(item)
    return joined
