"""Hands each field of an FFaD sheet to its reader, and reads the ranks and specialties."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wikibot.model.findings import Finding
from wikibot.parsing.item_validation import refuse_placeholder
from wikibot.parsing.layout import Layout
from wikibot.systems.base import Translate, UnknownName
from wikibot.systems.ffad import traits
from wikibot.systems.ffad.parsing import named
from wikibot.systems.ffad.parsing.powers import EffectParser, with_scopes_joined
from wikibot.systems.ffad.rules import FFaDRules
from wikibot.systems.model import Trait
from wikibot.systems.names import LABEL_END, counted_as_one, name_and_details, short, with_descriptions_joined
from wikibot.wikitext.markup import Item, Unreadable, is_nothing, refuse_templates
from wikibot.wikitext.numbers import Rank, name_and_rank, rank, with_dots
from wikibot.words import fold, listed, nearest, quoted, squashed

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
_SYNONYMS = ("spells", "gifts", "enchantments", "endowments", "magic", "paths")
_EFFECTS = {"powers": traits.Power, "abilities": traits.OrderAbility}
_SPECIALTY_LABEL = re.compile(r"(?i)^spec(?:\.|iali?ty|iali[sz](?:ed|es|ation))?(?: ?: ?| in | )")
_REMARK = re.compile(
    r"(?:max(?:ed|imum)?|capped|new|one|two|bonus|base|default|temp(?:orary)?|untrained|novice|expert"
    r"|master|skilled|good|bad|penalty|flaw|unused)( out)?|(?:pending|awaiting|approved|unapproved|planned"
    r"|bought|free|racial|raised|lowered|was|from|see|since|until|needs?|will|not|next|ask)\b.*"
)


def _examples(rules: FFaDRules) -> dict[str, str]:
    """Where house rules list the names that may be used, the example is the first of them."""
    names = {
        "race": (*rules.races.mundane, "Human"),
        "race type": (*rules.races.prices,),
        "bloodline": (*rules.races.bloodline, "Fae"),
        "psionics": (*rules.psionics.names, "Telepathy"),
        "sorcery": (*rules.sorcery.names, "Fire"),
        "orders": (*rules.orders.names, "Lantern Guard"),
    }
    return {field: choices[0] for field, choices in names.items() if choices} | {
        "attributes": ", ".join(f"{name} +1" for name in rules.attributes.names[:2]),
        "skills": ", ".join(f"{name} +1" for name in rules.skills.names[:2]),
        "specialties": f"{rules.languages.skill} (Drachen)",
        "languages": "Trade (spoken)",
        "abilities": "{{Power|name=Rally|cost=1}}",
        "powers": "{{Power|name=Iron Grip|bonus=2|scope=holding on}}",
    }


class Parser:
    """Reads the fields of an FFaD sheet under one set of rules."""

    def __init__(self, rules: FFaDRules) -> None:
        self.rules = rules
        self.attributes = {fold(name): name for name in rules.attributes.names}
        self.skills = {fold(name): name for name in rules.skills.names}
        self.attribute_words = {fold(word): value for word, value in rules.attributes.words.items()}
        self.skill_words = {fold(word): value for word, value in rules.skills.words.items()}
        words, ranks = self.attribute_words | self.skill_words, (*self.attributes, *self.skills)
        natures = [fold(kind) for kind in (*rules.powers.need_sorcery, *rules.powers.need_psionics)]
        values = ("spoken", "written", "and", *rules.races.prices, *natures)
        texts, examples = ("race", "race type", "bloodline"), _examples(rules)
        self.layout = Layout(
            ranks,
            texts,
            _LISTS,
            words,
            values,
            examples,
            _SYNONYMS,
            power_list="powers",
            aliases=rules.rank_aliases,
        )
        self._effects = EffectParser(natures, ranks)
        self._catalogues = {
            "psionics": (traits.PsionicField, rules.psionics),
            "sorcery": (traits.SorceryPath, rules.sorcery),
            "orders": (traits.Order, rules.orders),
        }

    def regroup(self, field: str, found: Sequence[Item]) -> Sequence[Item]:
        """Rejoin the items of a list that belong to one purchase, such as a power and its scope."""
        if field in _EFFECTS:
            return with_scopes_joined(found)
        if field == "languages":
            return named.with_marks_joined(found)
        if field in self._catalogues:
            return with_descriptions_joined(found)
        if field in ("skills", "attributes") and any(re.search(r"\w\+\d", item.text) for item in found):
            # Beside "Combat+2", the dash of "Craft-1" can only be a minus.
            return [replace(item, text=re.sub(r"(?<=\w)[-–](?=\d)", "−", item.text)) for item in found]
        return found

    def read(self, field: str, item: Item, translate: Translate) -> Iterator[Trait | Finding]:
        if field in _EFFECTS:
            for found in self._effects.read(_EFFECTS[field], item, translate):
                if isinstance(found, Trait) and self.rules.powers.aliases:
                    yield replace(found, name=self.rules.powers.proper_name(found.name))
                else:
                    yield found
        elif field in self.attributes:
            yield self._attribute(self.attributes[field], rank(with_dots(item), self.attribute_words))
        elif field in self.skills:
            yield from self._skill(self.skills[field], rank(with_dots(item), self.skill_words))
        elif field == "attributes":
            name, ranked = name_and_rank(with_dots(item), self.attribute_words)
            yield self._attribute(_known(name, self.attributes, translate), ranked)
        elif field == "skills":
            name, ranked = name_and_rank(with_dots(item), self.skill_words)
            yield from self._skill(_known(name, self.skills, translate), ranked)
        else:
            refuse_templates(item)
            if not is_nothing(item.text):
                yield from self._text(field, short(item.text), translate)

    def _text(self, field: str, text: str, translate: Translate) -> Iterator[Trait | Finding]:
        if field in self._catalogues:
            kind, catalogue = self._catalogues[field]
            yield from named.catalogued(kind, text, catalogue)
        elif field == "race":
            yield from named.race(self.rules, text)
        elif field == "bloodline":
            yield from named.bloodline(self.rules, text)
        elif field == "race type":
            race_type = translate(text).replace("-", " ")
            if race_type not in self.rules.races.prices:
                raise Unreadable(f"is not {listed(self.rules.races.prices, 'or')}")
            yield traits.RaceType(race_type)
        elif field == "languages":
            yield from named.languages(text, translate)
        else:
            yield from self._specialties(text, translate)

    def _attribute(self, name: str, ranked: Rank) -> Trait:
        if ranked.remarks:
            raise Unreadable("is not a rank")
        return traits.Attribute(name, level=ranked.value)

    def _skill(self, skill: str, ranked: Rank) -> Iterator[Trait | Finding]:
        yield traits.Skill(skill, level=ranked.value)
        for remark in ranked.remarks:
            if nearest(remark, self.layout.rank_words, cutoff=0.8):
                raise Unreadable(f"has {quoted(remark)}, which is not one of a skill's rank words")
            if _REMARK.fullmatch(fold(remark)):
                raise Unreadable(f"has {quoted(remark)} where a specialty goes; a remark needs <!-- -->")
            yield from self._specialty(skill, _SPECIALTY_LABEL.sub("", remark))

    def _specialties(self, text: str, translate: Translate) -> Iterator[Trait | Finding]:
        head, details = name_and_details(text)
        if details is None:
            raise Unreadable("is not a skill with its specialty in brackets, like “Combat (Spears)”")
        if translate(head) not in self.skills and [translate(d) in self.skills for d in details] == [True]:
            head, details = details[0], [head]
        skill = _known(head, self.skills, translate)
        found = [result for name in details for result in self._specialty(skill, name)]
        yield from found
        if held := [trait for trait in found if isinstance(trait, Trait)]:
            yield from named.noted_price(text, held[0], self.rules.specialties.cost * len(held))

    def _specialty(self, skill: str, name: str) -> Iterator[Trait | Finding]:
        name = named.without_price(name)
        if is_nothing(name) or fold(name) in ("no specialty", "no speciality"):
            return
        refuse_placeholder(name)
        if LABEL_END.search(name) or fold(name) in self.skill_words:
            raise Unreadable("is not a skill with one specialty, like “Combat (Spears)”")
        specialty = traits.Specialty(name, skill)
        yield specialty
        # "Sword and Shield" is one way to fight, but "Drachen and Elvish" is not one language.
        if re.search(r"[,;/]| (?:and|&) " if skill == self.rules.languages.skill else "[,;/]", name):
            yield counted_as_one(specialty, "If you mean several, list each with its skill.")


def _known(written: str, names: dict[str, str], translate: Translate) -> str:
    wanted = squashed(translate(written))
    for folded, name in names.items():
        if squashed(folded) == wanted:
            return name
    raise UnknownName(written, names.values())
