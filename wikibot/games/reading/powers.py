"""Reads a power, which has a bonus, a scope, a kind and a price, from its template or written out."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from wikibot.games.core.kinds import Kind
from wikibot.games.model import Trait
from wikibot.games.reading.item_validation import refuse_placeholder
from wikibot.games.reading.names import JOINER, LABEL_END, Translate, counted_as_one, proper_name, short
from wikibot.model.content import POWER
from wikibot.model.findings import Finding
from wikibot.parsing import checks
from wikibot.parsing.records import POWER_FIELDS
from wikibot.wikitext.calls import without_comments
from wikibot.wikitext.markup import Item, Template, Unreadable, display_text, is_nothing, strict_text
from wikibot.wikitext.numbers import FULL_DOTS, NUMBER, integer, points
from wikibot.words import fold, listed, nearest, quoted

_EXAMPLE = "is not written like “Iron Grip (+2, 2 BP): holding on”"
_SHAPE = re.compile(
    r"(?P<name>[^():]+?)(?: (?P<bonus>[+＋]\d+))? ?(?P<terms>(?:\([^()]*\) ?)*)"
    r"(?:(?::|(?<=[ )])[-–—] ) ?(?P<scope>.*))?"
)
_UNIT = r"(?:bps?|(?:build )?points?|pts?)"
_PRICE = re.compile(rf"(?i)(?:costs?:? ?)?({NUMBER}) ?{_UNIT}|(?:costs?|price|bp):? ?({NUMBER})")
_BONUS = re.compile(rf"(?i)(?:bonus:? )?(?!\d)({NUMBER})(?: bonus)?(?: (?:to |on |for )?(\D+))?")
_TRAILING_PRICE = re.compile(rf"(?i)(?:^|[ ,;]+)(?:\((?=.*\)$))?(?:costs?:? )?({NUMBER}) ?bps?\)?$")
_FIGURE = re.compile(
    rf"(?i)[+＋] ?\d|\bbps?\b|\dbp|\d ?{_UNIT}(?! \w)|\d bonus|bonus(?: of|:)? ?\d|costs?:? ?\d+\W*$"
)
_RANKED_NAME = re.compile(rf"(?:[ x×−-]\d+|[{FULL_DOTS}○◦])$|^\d+x? ")
_OTHER_WORDS = {
    **dict.fromkeys(("price", "bp", "points", "pts", "value", "bp cost"), "cost"),
    **dict.fromkeys(("modifier", "mod", "rank", "rating", "level", "dots"), "bonus"),
}


class Effect(NamedTuple):
    """A power as the sheet states it. All but its name become the terms of its trait."""

    name: str
    bonus: int | None = None
    scope: str = ""
    price: int | None = None
    kind: str = ""


def with_scopes_joined(found: Sequence[Item]) -> list[Item]:
    """Rejoin a scope that commas or line ends split, as in "Grip (+2): holding on, climbing".

    In the result, only an item that may still be part of the scope before it has a `joint`.
    """
    joined: list[Item] = []
    for item in found:
        last = joined[-1] if joined else None
        has_own_shape = item.templates or re.match(r"[^():]+(?:\((?:\W?\d|free)|:)|.* \+\d+$", item.text)
        if last and not has_own_shape and item.joint and _PRICE.fullmatch(item.text):
            joined[-1] = replace(last, text=f"{last.text}{', ' if _has_scope(last) else ': '}{item.text}")
        elif not last or has_own_shape or not _has_scope(last) or not (item.joint or item.wrapped):
            is_remark = last and item.text[:1].islower() and " " in item.text and not last.text[:1].islower()
            joined.append(replace(item, joint="," if is_remark and not has_own_shape else ""))
        elif not item.text[:1].isupper() and not last.text[:1].islower():
            joined[-1] = replace(last, text=f"{last.text}{', ' if item.joint else ' '}{item.text}")
        else:
            joined.append(item if item.joint == "," or item.text[:1].islower() else replace(item, joint=""))
    return joined


def _has_scope(item: Item) -> bool:
    return bool(LABEL_END.search(f" {item.text}"))


class PowerReader:
    """Reads one power, from its template or from text such as "Grip (+2, 2 BP): holding on"."""

    def __init__(self, kind: Kind, ranks: Collection[str]) -> None:
        """`ranks` are the sheet's fields for ranks. A power's field `kind` lists the words for its nature."""
        self._kind, self._ranks = kind, ranks
        self._natures = [fold(word) for word in kind.table.fields.get("kind", ())]

    def _trait(self, effect: Effect) -> Trait:
        terms = {name: value for name, value in effect._asdict().items() if value not in (None, "")}
        return self._kind.trait(proper_name(self._kind, terms.pop("name")), **terms)

    def read(self, item: Item, translate: Translate) -> Iterator[Trait | Finding]:
        if item.templates:
            # A description may follow a power. Anything else beside it may be a purchase.
            is_kind = fold(item.text).strip("()") in self._natures
            if (
                is_kind
                or _FIGURE.search(item.text)
                or not re.fullmatch(r"(?:[:(–—-].*|[.&]|and|)", item.text)
            ):
                raise Unreadable(f"has {quoted(item.text)} outside the braces of a power")
            for template in item.templates:
                yield from self._templated(template, translate)
            return
        effect = self._written(short(item.text), translate)
        yield (trait := self._trait(effect))
        if item.joint:
            message = f"{quoted(item.text)} is counted as one more {trait.kind}."
            fix = "If it is one, give it a capital and its own line. A scope follows a colon, in lower case."
            yield checks.COMMA_IN_ITEM(message, fix, subject=fold(item.text))
        elif _may_be_two(effect):
            yield counted_as_one(trait, "put each on its own line")

    def _written(self, text: str, translate: Translate) -> Effect:
        match = _SHAPE.fullmatch(text.replace("[", "(").replace("]", ")").rstrip("."))
        if not match:
            raise Unreadable(_EXAMPLE)
        scope = match["scope"] or ""
        terms = [match["bonus"] or "", *re.split(r"[(),;]|/(?= ?\d)", match["terms"])]
        if price := _TRAILING_PRICE.search(scope):
            scope = scope[: price.start()]
            terms.append(f"{price[1]} BP")
        if re.match(r"[+−-]\d", scope) and (bonus := _BONUS.fullmatch(scope)):
            scope = bonus[2] or ""
            terms.append(bonus[1])
        effect = Effect(match["name"], scope=scope)
        for term in filter(None, map(str.strip, terms)):
            effect = self._with_term(effect, term, translate)
        if _FIGURE.search(f"{effect.name}: {effect.scope}") or _has_rank_for_bonus(effect):
            raise Unreadable(_EXAMPLE)
        if len(effect.name.split()) > 8:
            raise Unreadable(f"reads like a sentence, and {_EXAMPLE}")
        return effect

    def _with_term(self, effect: Effect, term: str, translate: Translate) -> Effect:
        if (price := _PRICE.fullmatch(term)) and effect.price is None:
            return effect._replace(price=integer(price[1] or price[2]))
        if not price and (bonus := _BONUS.fullmatch(term)) and effect.bonus is None:
            return effect._replace(bonus=integer(bonus[1]), scope=effect.scope or bonus[2] or "")
        if fold(term) in ("free", "no cost") and effect.price is None:
            return effect._replace(price=0)
        if re.search(rf"(?i)[\d{FULL_DOTS}]|^plus |\b{_UNIT}$", term):
            raise Unreadable(f"has {quoted(term)}, which is not one bonus (+2) or one price (2 BP)")
        if translate(term).rpartition(" ")[2] in self._natures:
            return effect._replace(kind=translate(term))
        return effect._replace(scope=", ".join(filter(None, (effect.scope, term))))

    def _templated(self, template: Template, translate: Translate) -> Iterator[Trait | Finding]:
        if template.name != POWER:
            raise Unreadable(f"holds the template {quoted(template.name)}, which is not a power")
        given = {name: raw for name, raw in template.arguments.items() if without_comments(raw).strip()}
        if not given:
            return
        for field, raw in given.items():
            self._check_argument(field, raw, given)
        name, scope, nature = (display_text(given.get(field, "")) for field in ("name", "scope", "kind"))
        if not (name := name or display_text(given.get("1", ""))):
            raise Unreadable("has a power with no name")
        refuse_placeholder(name)
        bonus, price = (_optional_number(given.get(field, ""), field) for field in ("bonus", "cost"))
        effect = Effect(name, bonus, scope, price, translate(nature))
        misplaced_price = price is None and re.search(
            r"(?i)\d ?bps?\b", " ".join(map(display_text, given.values()))
        )
        misplaced_bonus = bonus is None and _FIGURE.search(f"{name}: {scope}")
        if misplaced_price or misplaced_bonus or _has_rank_for_bonus(effect):
            raise Unreadable("has a bonus or a price of a power outside its own field")
        yield (trait := self._trait(effect))
        for field in template.repeated:
            message = f"{quoted(name)} has {quoted(field)} twice. Only the last one counts."
            yield checks.GIVEN_TWICE(message, "Keep one of the two.", subject=f"{trait.subject} {field}")

    def _check_argument(self, field: str, raw: str, given: Collection[str]) -> None:
        text = display_text(raw)
        if re.search(rf"(?i)\b(?:{'|'.join(POWER_FIELDS)}) ?=", text):
            raise Unreadable(f"is missing a pipe after a power's {field}")
        if field in POWER_FIELDS or (field == "1" and "name" not in given):
            return
        same_start = [known for known in POWER_FIELDS if known[0] == field[:1]]
        meant = _OTHER_WORDS.get(field) or nearest(field, same_start, cutoff=0.75)
        meant = meant or ("kind" if fold(text) in self._natures else None)
        if field.isdigit() or field in self._ranks or (meant and meant not in given):
            raise Unreadable(f"has {quoted(raw)} in none of a power's fields, {listed(POWER_FIELDS)}")


def _may_be_two(effect: Effect) -> bool:
    is_bare = effect.price is None and effect.bonus is None
    return bool((is_bare and JOINER.search(effect.name)) or re.search(r"[.,;] [A-Z][^.,;]*:", effect.scope))


def _has_rank_for_bonus(effect: Effect) -> bool:
    """Whether it has a bare number, like the 2 of "Iron Grip 2", which may be a bonus or a price."""
    in_name = _RANKED_NAME.search(effect.name) and effect.bonus is None
    in_scope = re.search(rf"^{NUMBER}$|\({NUMBER}\)$|, free$", effect.scope)
    return bool(in_name or in_scope) and effect.price is None


def _optional_number(raw: str, field: str) -> int | None:
    try:
        text = strict_text(raw)
        if field == "cost" and fold(text) == "free":
            return 0
        return None if is_nothing(text) else points(text)
    except Unreadable as reason:
        raise Unreadable(f"has a {field} that {reason}") from None
