"""Reads a race, whose group sets its price. The sheet may state that group, or a bloodline, beside it."""

import re
from dataclasses import replace

from wikibot.games.core.kinds import RACE_TYPE, Kind
from wikibot.games.model import Key, Trait
from wikibot.games.reading.names import (
    Translate,
    name_and_details,
    proper_name,
    with_noted_price,
    without_price,
)
from wikibot.model.findings import Finding
from wikibot.parsing import checks
from wikibot.wikitext.markup import Unreadable
from wikibot.words import fold, listed, quoted

BLOODLINE = "bloodline"
"""The name of a group of races, and of the field in which a character of another race may give one."""


def type_field(kind: Kind) -> str:
    return f"{kind.field} type"


def read(kind: Kind, field: str, text: str, translate: Translate) -> Trait | Finding:
    """The two fields beside the race's own each give a trait that `join` then takes away."""
    if field == kind.field:
        return _race(kind, text)
    if field == type_field(kind):
        if (group := translate(text).replace("-", " ")) not in kind.table.groups:
            raise Unreadable(f"is not {listed(kind.table.groups, 'or')}")
        return Trait(field, group, is_choice=True)
    # Only a listed bloodline is a purchase, since the field may also name a character's family.
    name = proper_name(kind, re.sub(r"(?i) bloodline$", "", name_and_details(without_price(text))[0]))
    if kind.group_of.get(fold(name)) == BLOODLINE:
        return Trait(field, name, is_choice=True)
    message = f"{quoted(text)} is not one of this wiki's bloodlines, so it is not counted."
    fix = f"If it is supernatural, put it in “{kind.field}”, and set “{type_field(kind)}” to bloodline."
    return checks.NOT_COUNTED(message, fix, subject=BLOODLINE)


def join(kind: Kind, build: dict[Key, Trait]) -> None:
    """Make one trait of the race, its stated type and its bloodline."""
    race = build[kind.noun, ""]
    if stated := build.pop((type_field(kind), ""), None):
        race = replace(race, terms=((RACE_TYPE, stated.name),))
    line = build.pop((BLOODLINE, ""), None)
    if line and not race.name:
        race = replace(race, name=line.name, field=line.field, line=line.line)
    elif line and kind.group(race) in ("", next(iter(kind.table.groups))):
        name = f"{race.name} ({line.name} bloodline)"
        race = replace(race, name=name, terms=((RACE_TYPE, BLOODLINE),), noted_price=None)
    build[race.key] = race


def _race(kind: Kind, text: str) -> Trait:
    """Read "Fae", "Fae bloodline", "Dragon (true race)" or "Animus (Fae bloodline)"."""
    race = kind.trait(name := _proper_name(kind, without_price(text) or text))
    groups = "|".join(re.escape(group).replace(r"\ ", "[ -]") for group in kind.table.groups)
    typed = re.fullmatch(rf"(?i)(.+?)(?: ?[,:(–—-] ?| )(?:supernatural )?({groups})\)?", name)
    if typed and fold(name) not in map(fold, kind.names):
        name = _proper_name(kind, typed[1]) if typed[1].count("(") == typed[1].count(")") else name
        race = replace(race, name=name, terms=((RACE_TYPE, fold(typed[2]).replace("-", " ")),))
    # The type of any other race may yet come from another field.
    is_priced = kind.group(race) or any(kind.priced_as(race))
    return with_noted_price([race], text)[0] if is_priced else race


def _proper_name(kind: Kind, name: str) -> str:
    """Replace an alias, also where it stands before brackets, as in "Wyrm (red)"."""
    head, bracket, variety = name.partition(" (")
    whole = proper_name(kind, name)
    return whole if whole != name else f"{proper_name(kind, head)}{bracket}{variety}"
