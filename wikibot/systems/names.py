"""Helps to read purchases that are held by name, where any words may be the name."""

import re
from collections.abc import Sequence
from dataclasses import replace

from wikibot import limits
from wikibot.model.findings import Finding
from wikibot.parsing import checks
from wikibot.systems.model import Trait
from wikibot.wikitext.markup import Item, Unreadable
from wikibot.wikitext.numbers import FULL_DOTS
from wikibot.words import quoted

JOINER = re.compile(r"(?i) (?:and|or|plus) |[&/+]|(?<=\w{3})\. ")
LABEL_END = re.compile(r":| [-–—] ")
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_NAME_AND_REST = re.compile(r"([^():\[\]]+?)(?: ?((?:[(\[][^()\[\]]*[)\]] ?)+)\.?|(?: ?:| [-–—]) ?([^:]*))")
ENDS_IN_RANK = re.compile(rf"(?:[ :(][+x×−-]?\d+|[{FULL_DOTS}○◦])\)?$|^[+x×]?\d+x? ")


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


def counted_as_one(trait: Trait, several: str) -> Finding:
    """The warning for an item that may be several. `several` says how to write them if so."""
    message = f"{quoted(trait.label)} is counted as one {trait.kind}."
    return checks.COMMA_IN_ITEM(message, f"{several} If it is one, all is well.", subject=trait.subject)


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
