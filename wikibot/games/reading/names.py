"""Reads purchases that are held by name, where any words may be the name."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from wikibot import limits
from wikibot.games.core.kinds import Kind
from wikibot.games.model import Trait
from wikibot.games.reading.item_validation import refuse_placeholder
from wikibot.model.findings import Finding
from wikibot.parsing import checks
from wikibot.wikitext.markup import Item, Unreadable
from wikibot.wikitext.numbers import FULL_DOTS
from wikibot.words import fold, quoted

Translate = Callable[[str], str]
"""Folds a word, and turns it into the game's own if the wiki's settings map it."""
JOINER = re.compile(r"(?i) (?:and|or|plus) |[&/+]|(?<=\w{3})\. ")
LABEL_END = re.compile(r":| [-–—] ")
ENDS_IN_RANK = re.compile(rf"(?:[ :(][+x×−-]?\d+|[{FULL_DOTS}○◦])\)?$|^[+x×]?\d+x? ")
LONGEST_NAME_WORDS = 6
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_NAME_AND_REST = re.compile(r"([^():\[\]]+?)(?: ?((?:[(\[][^()\[\]]*[)\]] ?)+)\.?|(?: ?:| [-–—]) ?([^:]*))")
_PRICE = re.compile(r"(?i) ?(?:\(\d+ ?bps?\)|(?:^|[:,–—-]) ?\d+ ?bps?$)")
_NOTED_PRICE = re.compile(r"(?i)(?<!\d)(\d{1,6}) ?(?:bps?|build points?|points?(?=\)|$)|pts?)\b")
_BONUS = re.compile(r"[(\[ ][+＋]\d")


class UnknownName(Unreadable):
    """A list names something that the game does not have. `choices` are the names that it does have."""

    def __init__(self, name: str, choices: Iterable[str]) -> None:
        super().__init__(name)
        self.name, self.choices = name, tuple(choices)


def known(kind: Kind, written: str, translate: Translate) -> str:
    """The game's spelling of a name, or the player's if the kind takes any name."""
    name = written if kind.fields else proper_name(kind, written)
    if spelling := kind.listed(translate(name)):
        return spelling
    if not kind.is_open:
        raise UnknownName(written, kind.names)
    refuse_placeholder(written)
    return name


def proper_name(kind: Kind, written: str) -> str:
    """The name for which an alias stands. Any other name stays as it is."""
    return next((name for alias, name in kind.aliases.items() if fold(alias) == fold(written)), written)


def short(text: str) -> str:
    """Return the text, or raise Unreadable if it is too long for one item."""
    if len(text) > limits.ITEM_CHARACTERS:
        raise Unreadable(f"is past the limit of {limits.ITEM_CHARACTERS:,} characters in one item")
    return text


def name_and_details(text: str) -> tuple[str, list[str] | None]:
    """Split "Combat (Spears)", "Combat: Spears" or "Combat - Spears". None if it has no such shape."""
    if not (match := _NAME_AND_REST.fullmatch(text)):
        return text, None
    details = _BRACKETS.findall(match[2]) if match[2] else [match[3]]
    return match[1], [detail.strip(" ,;.") for detail in details]


def without_price(text: str) -> str:
    """Remove a price that the player noted beside a name, since the rules set it."""
    return _PRICE.sub("", text)


def with_noted_price(traits: list[Trait], text: str) -> list[Trait]:
    """Keep the price that a text notes for a single trait, so that it can be compared with the rules'."""
    noted = _NOTED_PRICE.search(text)
    return [replace(traits[0], noted_price=int(noted[1]))] if noted and len(traits) == 1 else traits


def counted_as_one(trait: Trait, several: str = "put commas between them") -> Finding:
    """The warning for an item that may be several. `several` says how to write them if so."""
    message = f"{quoted(trait.label)} is counted as one {trait.kind}."
    fix = f"If you mean several, {several}. If it is one, all is well."
    return checks.COMMA_IN_ITEM(message, fix, subject=trait.subject)


def whole_names(kind: Kind, text: str, is_free: bool, instead: str) -> Iterator[Trait | Finding]:
    """Read an item all of whose text is its name. `instead` says what one with a price of its own may be."""
    bare, known_names = without_price(text).rstrip("."), (*kind.names, *kind.aliases, *kind.aliases.values())
    head, listed = name_and_details(bare)[0], set(map(fold, known_names))
    for names in ([bare], [head], JOINER.split(bare)):
        if listed.issuperset(map(fold, names)):
            yield from with_noted_price([kind.trait(proper_name(kind, name.strip())) for name in names], text)
            return
    (trait,) = with_noted_price([kind.trait(bare)], text)
    if is_free and (_BONUS.search(text) or trait.noted_price not in (None, 0, kind.table.cost)):
        raise Unreadable(f"has a bonus or a price, so it may be {instead}, which goes in its own list")
    if not is_free and (ENDS_IN_RANK.search(bare) or _BONUS.search(text)):
        raise Unreadable(f"has a number, but a {kind.noun} is either known or not")
    is_denial = re.match(r"(?i)(?:no|not|i|has) |non-|mundane$", head)
    if not is_free and (is_denial or len(head.split()) > LONGEST_NAME_WORDS):
        raise Unreadable(f"reads like a sentence, not the name of a {kind.noun}")
    yield trait
    if not is_free and (JOINER.search(head) or re.search(r" [-–—]+ [A-Z]\w+$|:.*:|\) ?\w", bare)):
        yield counted_as_one(trait)


def with_descriptions_joined(found: Sequence[Item]) -> list[Item]:
    """Rejoin items that a comma in a description split, as in "Fire: flame, smoke"."""
    joined: list[Item] = []
    for item in found:
        runs_on = item.joint == "," or (item.joint and item.text[:1].islower())
        is_bare = not item.templates and not LABEL_END.search(item.text)
        if joined and LABEL_END.search(joined[-1].text) and runs_on and is_bare:
            if not item.text[:1].islower() or joined[-1].text[:1].islower():
                raise Unreadable(f"has {quoted(item.text)} after a description, which it may be part of")
            joined[-1] = replace(joined[-1], text=f"{joined[-1].text}, {item.text}")
        else:
            joined.append(item)
    return joined
