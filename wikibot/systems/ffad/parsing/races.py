"""Reads a race, with the type or the bloodline that may be written beside it."""

import re
from collections.abc import Iterator

from wikibot.model.findings import Finding
from wikibot.parsing import checks
from wikibot.systems.ffad import costs, traits
from wikibot.systems.ffad.parsing.named import noted_price, without_price
from wikibot.systems.ffad.rules import FFaDRules
from wikibot.systems.model import Trait
from wikibot.systems.names import name_and_details
from wikibot.words import fold, quoted

_TYPE = r"(mundane|bloodline|true[ -]race)"
_NAME_AND_TYPE = re.compile(rf"(?i)(.+?)(?: ?[,:(–—-] ?| )(?:supernatural )?{_TYPE}\)?")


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
