"""Reads what is bought by name: psionic fields, sorcery paths, orders, languages and races."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wikibot.model.findings import Finding, define
from wikibot.parsing import checks
from wikibot.systems.base import Translate
from wikibot.systems.ffad import costs, traits
from wikibot.systems.ffad.rules import Catalogue, FFaDRules
from wikibot.systems.model import Trait
from wikibot.systems.names import ENDS_IN_RANK, JOINER, counted_as_one, name_and_details
from wikibot.wikitext.markup import Item, Unreadable
from wikibot.words import fold, quoted

PRICE_DIFFERS = define(
    "price-differs",
    "warning",
    """The sheet notes a price beside something whose price the rules set, and the two differ. The rules'
    price counts. It may be a power that stands in the wrong list.""",
)

_LONGEST_NAME_WORDS = 6
_PRICE = re.compile(r"(?i) ?(?:\(\d+ ?bps?\)|(?:^|[:,–—-]) ?\d+ ?bps?$)")
_NOTED_PRICE = re.compile(r"(?i)(?<!\d)(\d{1,6}) ?(?:bps?|build points?|points?(?=\)|$)|pts?)\b")
_BONUS = re.compile(r"[(\[ ][+＋]\d")
_FORMS = {
    **dict.fromkeys(("spoken", "speak", "speaks", "speaking", "native", "fluent", "illiterate"), ("spoken",)),
    **dict.fromkeys(("written", "write", "writes", "writing", "read", "reads", "reading"), ("written",)),
    **dict.fromkeys(("both", "literate"), ("spoken", "written")),
    **dict.fromkeys(("and", "only"), ()),
}


_MARKS = {word for word, forms in _FORMS.items() if forms}
_TYPE = r"(mundane|bloodline|true[ -]race)"
_NAME_AND_TYPE = re.compile(rf"(?i)(.+?)(?: ?[,:(–—-] ?| )(?:supernatural )?{_TYPE}\)?")


def without_price(text: str) -> str:
    """Remove a price that the player noted beside a name, since the rules set it."""
    return _PRICE.sub("", text)


def noted_price(text: str, trait: Trait, price: int) -> Iterator[Finding]:
    """Point out a price in the text that is not the one which the rules give the trait."""
    if noted := [int(figure) for figure in _NOTED_PRICE.findall(text) if int(figure) != price]:
        message = f"{quoted(text)} notes {noted[0]} BP, but the {trait.kind} is counted at {price} BP."
        fix = "Correct or remove the price. If it is a power, move it to “powers”."
        yield PRICE_DIFFERS(message, fix, subject=trait.subject)


def catalogued(kind: type[Trait], text: str, catalogue: Catalogue) -> Iterator[Trait | Finding]:
    """Read a field, a path or an order. One that is written by an alias gets its proper name."""
    names = [*catalogue.listed, *catalogue.aliases, *catalogue.aliases.values()]
    found = [
        kind(catalogue.proper_name(each.name)) if isinstance(each, Trait) else each
        for each in _by_name(kind, text, names, is_free=not catalogue.cost)
    ]
    held = [trait for trait in found if isinstance(trait, Trait)]
    differences = list(noted_price(text, held[0], sum(catalogue.price(trait.name) for trait in held)))
    is_listed = fold(held[0].name) in map(fold, names)
    if kind is traits.Order and not is_listed and (differences or _BONUS.search(text)):
        raise Unreadable("has a bonus or a price, so it may be an ability, which goes in “abilities”")
    if not is_listed and _BONUS.search(text):
        raise Unreadable(f"has a bonus, but a {kind.kind} is either known or not")
    yield from (*found, *differences)


def _by_name(kind: type[Trait], text: str, names: list[str], *, is_free: bool) -> Iterator[Trait | Finding]:
    text = without_price(text).rstrip(".")
    head = name_and_details(text)[0]
    listed = set(map(fold, names))
    for choices in ([text], [head], JOINER.split(text)):
        if listed.issuperset(map(fold, choices)):
            yield from (kind(name.strip()) for name in choices)
            return
    if is_free:
        yield kind(text)
        return
    if ENDS_IN_RANK.search(text):
        raise Unreadable(f"has a number, but a {kind.kind} is either known or not")
    if len(head.split()) > _LONGEST_NAME_WORDS or re.match(r"(?i)(?:no|not|i|has) |non-|mundane$", head):
        raise Unreadable(f"reads like a sentence, not the name of a {kind.kind}")
    yield kind(text)
    if (
        JOINER.search(head)
        or re.search(r" [-–—]+ [A-Z]\w+$", text)
        or text.count(":") > 1
        or re.search(r"\) ?\w", text)
    ):
        yield counted_as_one(kind(text), "If you mean several, put commas between them.")


def with_marks_joined(found: Sequence[Item]) -> list[Item]:
    """Rejoin a language with the forms that a comma split off, as in "Trade: spoken, written"."""
    joined: list[Item] = []
    for item in found:
        words = re.findall(r"\w+", fold(item.text))
        if joined and words and not item.templates and all(word in _FORMS for word in words):
            name, marks = name_and_details(joined[-1].text)
            joined[-1] = replace(joined[-1], text=f"{name} ({' '.join([*(marks or ()), *words])})")
        else:
            joined.append(item)
    return joined


def languages(text: str, translate: Translate) -> Iterator[Trait | Finding]:
    name, details = name_and_details(text.rstrip("."))
    marks = [translate(word) for word in re.findall(r"\w+", " ".join(details or ()))]
    words = re.sub(r" ?[/&+] ?", " and ", name).split()
    for edge in (0, -1):
        while words and translate(words[edge]) in _FORMS:
            marks.append(translate(words.pop(edge)))
    if (
        not words
        or any(mark not in _FORMS for mark in marks)
        or re.search(r"[():]| or |\w{3}\. |cannot|\bnot\b", name)
    ):
        raise Unreadable("is not a language marked “spoken” or “written”, like “Trade (written)”")
    if ENDS_IN_RANK.search(name) or len(words) > _LONGEST_NAME_WORDS or any(fold(w) in _MARKS for w in words):
        raise Unreadable("is not the name of one language, like “Trade (written)”")
    forms = sorted({form for mark in marks for form in _FORMS[mark]} or {"spoken"})
    for language in " ".join("and" if translate(word) == "and" else word for word in words).split(" and "):
        yield from (traits.Language(language, form) for form in forms)


def race(rules: FFaDRules, text: str) -> Iterator[Trait | Finding]:
    """Read "Fae", "Fae bloodline", "Dragon (true race)" or "Animus (Fae bloodline)"."""
    name = _proper_name(rules, without_price(text) or text)
    held = traits.Race(name)
    if fold(name) not in map(fold, rules.races.names) and (typed := _NAME_AND_TYPE.fullmatch(name)):
        is_whole_name = typed[1].count("(") == typed[1].count(")")
        held = traits.Race(
            _proper_name(rules, typed[1]) if is_whole_name else name, fold(typed[2]).replace("-", " ")
        )
    yield held
    # The type of any other race may yet come from another field.
    if costs.race_type(rules, held) or costs.priced_races(rules, held):
        yield from noted_price(text, held, costs.price(rules, held))


def _proper_name(rules: FFaDRules, name: str) -> str:
    """Replace an alias, also where it stands before brackets, as in "Wyrm (red)"."""
    head, bracket, variety = name.partition(" (")
    whole = rules.races.proper_name(name)
    return whole if whole != name else f"{rules.races.proper_name(head)}{bracket}{variety}"


def bloodline(rules: FFaDRules, text: str) -> Iterator[Trait | Finding]:
    """Only a listed bloodline is a purchase, since the field may also name a character's family."""
    name = re.sub(r"(?i) bloodline$", "", name_and_details(without_price(text))[0])
    name = rules.races.proper_name(name)
    if rules.races.kinds.get(fold(name)) == "bloodline":
        yield traits.Bloodline(name)
    else:
        message = f"{quoted(text)} is not one of this wiki's bloodlines, so it is not counted."
        fix = "If it is a supernatural bloodline, put it in “race”, and set “race type” to bloodline."
        yield checks.NOT_COUNTED(message, fix, subject="bloodline")
