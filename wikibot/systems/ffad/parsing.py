"""Reads the fields of an FFaD sheet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wikibot.findings import Finding, define
from wikibot.reading.content import POWER
from wikibot.reading.records import POWER_FIELDS
from wikibot.reading.sheet import Layout
from wikibot.systems.base import Translate, UnknownName
from wikibot.systems.ffad import traits
from wikibot.systems.ffad.rules import Rules
from wikibot.systems.model import Trait
from wikibot.wikitext.markup import Item, Template, Unreadable, is_nothing, plain, refuse_templates, shown
from wikibot.wikitext.numbers import NUMBER, Rank, integer, name_and_rank, points, rank, with_dots
from wikibot.words import fold, listed, nearest, quoted

COMMA_IN_ITEM = define(
    "comma-in-item",
    "warning",
    """A comma could be read two ways. In a specialty's brackets it is taken as part of one specialty. After
    a power's scope, a capitalised word is taken as the next power.""",
)

_LISTS = {
    "skills": "skill",
    "attributes": "attribute",
    "specialties": "specialty",
    "languages": "language",
    "psionics": "psionic",
    "sorcery": "sorcery",
    "orders": "order",
    "abilities": "ability",
    "powers": "power",
}
_NAMED = {"psionics": traits.PsionicField, "sorcery": traits.SorceryPath, "orders": traits.Order}
_EFFECTS = {"powers": traits.Power, "abilities": traits.OrderAbility}
_FORMS = {
    **dict.fromkeys(("spoken", "speak", "speaks", "speaking"), ("spoken",)),
    **dict.fromkeys(("written", "write", "writes", "writing", "read", "reads", "reading"), ("written",)),
    **dict.fromkeys(("both", "literate"), ("spoken", "written")),
    **dict.fromkeys(("and", "native", "only", "fluent"), ()),
}
_NAME_AND_DETAIL = re.compile(r"([^():]+?) ?(?:((?:\(.*\)))|(?::| [-–—]) ?(.+))")
_WRITTEN_POWER = re.compile(r"([^():]+?) ?(?:\(([^()]*)\))? ?(?:(?::|(?<= )[-–—] ) ?(.*))?")
_PRICE = re.compile(rf"(?i)(?:costs?:? ?)?({NUMBER}) ?(?:bps?|points?|pts?)|costs?:? ?({NUMBER})")


class Parser:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.attributes = {fold(name): name for name in rules.attributes.names}
        self.skills = {fold(name): name for name in rules.skills.names}
        self.attribute_words = {fold(word): value for word, value in rules.attributes.words.items()}
        self.skill_words = {fold(word): value for word, value in rules.skills.words.items()}
        self.natures = {fold(kind) for kind in (*rules.powers.need_sorcery, *rules.powers.need_psionics)}
        words = self.attribute_words | self.skill_words
        ranks, values = (*self.attributes, *self.skills), ("spoken", "written", *rules.races.prices)
        self.layout = Layout(ranks, ("race", "race type"), _LISTS, words, values)

    def regroup(self, field: str, found: Sequence[Item]) -> Sequence[Item]:
        """Join the pieces of a power's scope that commas split: "Grip (+2): holding on, climbing"."""
        if field not in _EFFECTS:
            return found
        joined: list[Item] = []
        for item in found:
            in_scope = bool(joined) and ":" in joined[-1].text and not joined[-1].templates
            is_bare = not item.templates and not re.search(r"[(:]", item.text)
            if item.after_comma and in_scope and is_bare and not item.text[:1].isupper():
                joined[-1] = replace(joined[-1], text=f"{joined[-1].text}, {item.text}")
            else:
                joined.append(replace(item, after_comma=item.after_comma and in_scope and is_bare))
        return joined

    def read(self, field: str, item: Item, translate: Translate) -> Iterator[Trait | Finding]:
        if field in _EFFECTS:
            yield from self._effects(_EFFECTS[field], item)
        elif field in self.attributes:
            yield self._attribute(field, rank(with_dots(item), self.attribute_words))
        elif field in self.skills:
            yield from self._skill(field, rank(with_dots(item), self.skill_words))
        elif field == "attributes":
            name, ranked = name_and_rank(with_dots(item), self.attribute_words)
            yield self._attribute(_known(name, self.attributes, translate), ranked)
        elif field == "skills":
            name, ranked = name_and_rank(with_dots(item), self.skill_words)
            yield from self._skill(_known(name, self.skills, translate), ranked)
        else:
            refuse_templates(item)
            if not is_nothing(item.text):
                yield from self._text(field, item.text, translate)

    def _text(self, field: str, text: str, translate: Translate) -> Iterator[Trait | Finding]:
        if field in _NAMED:
            yield _NAMED[field](text)
        elif field == "race":
            yield traits.Race(text)
        elif field == "race type":
            kind = translate(text).replace("-", " ")
            if kind not in self.rules.races.prices:
                raise Unreadable(f"is not {listed(self.rules.races.prices, 'or')}")
            yield traits.RaceType(kind)
        elif field == "languages":
            yield from _languages(text, translate)
        elif match := _NAME_AND_DETAIL.fullmatch(text[:500]):
            skill = self.skills[_known(match[1], self.skills, translate)]
            for name in re.split(r"\) ?\(", match[2][1:-1]) if match[2] else [match[3]]:
                yield from _specialty(skill, name.strip())
        else:
            raise Unreadable("is not a skill with its specialty in brackets, like “Combat (Spears)”")

    def _attribute(self, name: str, ranked: Rank) -> Trait:
        if ranked.remarks:
            raise Unreadable("is not a rank")
        return traits.Attribute(self.attributes[name], level=ranked.value)

    def _skill(self, name: str, ranked: Rank) -> Iterator[Trait | Finding]:
        yield traits.Skill(self.skills[name], level=ranked.value)
        for remark in ranked.remarks:
            if nearest(remark, self.layout.rank_words, cutoff=0.8):
                raise Unreadable(f"has {quoted(remark)}, which is not one of a skill's rank words")
            yield from _specialty(self.skills[name], remark)

    def _effects(self, kind: type[traits.Effect], item: Item) -> Iterator[Trait | Finding]:
        if item.templates:
            if re.search(r"\d", item.text):
                raise Unreadable(f"has {quoted(item.text)} outside the braces of a power")
            yield from (_templated_effect(kind, template) for template in item.templates)
            return
        yield self._written_effect(kind, item.text)
        if item.after_comma:
            message = f"{quoted(item.text)} is counted as a {kind.kind} of its own."
            fix = "Put it on its own line; or, if it is part of the scope before it, use lower case."
            yield COMMA_IN_ITEM(message, fix, subject=fold(item.text))

    def _written_effect(self, kind: type[traits.Effect], text: str) -> Trait:
        match = _WRITTEN_POWER.fullmatch(text) if len(text) < 1_000 else None
        if not match or re.search(rf"[+]\d|{_PRICE.pattern[4:]}", f"{match[1]} {match[3] or ''}", re.I):
            raise Unreadable("is not written like “Iron Grip (+2, 2 BP): holding on”")
        effect = kind(match[1], scope=match[3] or "")
        for part in filter(None, map(str.strip, re.split("[,;]", match[2] or ""))):
            if (price := _PRICE.fullmatch(part)) and effect.price is None:
                effect = replace(effect, price=integer(price[1] or price[2]))
            elif (bonus := re.fullmatch(rf"(?!\d)({NUMBER})(?: (\D+))?", part)) and effect.bonus is None:
                effect = replace(effect, bonus=integer(bonus[1]), scope=effect.scope or bonus[2] or "")
            elif re.search(r"\d", part):
                raise Unreadable(f"has {quoted(part)}, which is not one bonus (+2) or one price (2 BP)")
            elif fold(part) == "free":
                effect = replace(effect, price=0)
            elif fold(part).rpartition(" ")[2] in self.natures:
                effect = replace(effect, nature=fold(part))
            else:
                effect = replace(effect, scope=", ".join(filter(None, (effect.scope, part))))
        return effect


def _known(name: str, names: dict[str, str], translate: Translate) -> str:
    if translate(name) not in names:
        raise UnknownName(name, names.values())
    return translate(name)


def _specialty(skill: str, name: str) -> Iterator[Trait | Finding]:
    if not name:
        raise Unreadable("names no specialty")
    specialty = traits.Specialty(name, skill)
    yield specialty
    if "," in name:
        message = f"{specialty.label} is counted as one specialty."
        fix = "If you mean several, list each with its skill. If it is one, leave out the comma."
        yield COMMA_IN_ITEM(message, fix, subject=specialty.subject)


def _languages(text: str, translate: Translate) -> Iterator[Trait]:
    match = _NAME_AND_DETAIL.fullmatch(text[:500])
    name, marks = (match[1], match[2] or match[3]) if match else (text, "")
    words = [translate(word) for word in re.findall(r"\w+", marks)]
    if any(word not in _FORMS for word in words):
        raise Unreadable("has a mark that is not “spoken” or “written”")
    for form in dict.fromkeys([form for word in words for form in _FORMS[word]] or ["spoken"]):
        yield traits.Language(name, form)


def _templated_effect(kind: type[traits.Effect], template: Template) -> Trait:
    if template.name != POWER:
        raise Unreadable(f"holds the template {quoted(template.name)}, which is not a power")
    arguments = template.arguments
    for name, raw in arguments.items():
        misspelt = name.isdigit() or nearest(name, POWER_FIELDS, cutoff=0.75)
        if raw and misspelt and name not in (*POWER_FIELDS, "1"):
            raise Unreadable(f"has {quoted(raw)} in none of a power's fields, {listed(POWER_FIELDS)}")
        if re.search(rf"\b(?:{'|'.join(POWER_FIELDS)})\s*=", shown(raw)):
            raise Unreadable(f"is missing a pipe after a power's {name}")
    name = shown(arguments.get("name") or arguments.get("1", ""))
    if not name:
        raise Unreadable("has a power with no name")
    bonus, price = (_optional_number(arguments.get(field, ""), field) for field in ("bonus", "cost"))
    return kind(name, bonus, shown(arguments.get("scope", "")), price, fold(shown(arguments.get("kind", ""))))


def _optional_number(raw: str, field: str) -> int | None:
    try:
        text = plain(raw)
        return None if is_nothing(text) else points(text)
    except Unreadable as reason:
        raise Unreadable(f"has a {field} that {reason}") from None
