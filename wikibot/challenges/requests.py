"""What a request may say, and who can take part in one."""

import html
import re
from collections.abc import Mapping
from typing import NamedTuple, Protocol

from wikibot.challenges.dice.base import Contestant
from wikibot.challenges.dice.referees import SCENE_REFEREES
from wikibot.challenges.records import ChallengeRecord, RequestFields, party_key
from wikibot.records.replay import Moment
from wikibot.words import listed, nearest, quoted

NAMING_FIELDS = ("answers", "follows", "cancel", "close")
"""The fields whose value is the id of another challenge."""
_SHARED_FIELDS = ("character", "opponent", "against", "kind", *NAMING_FIELDS)
_PLAIN = re.compile(r"[^{}\[\]<>|~]{1,100}")
LINK = re.compile(r"\[\[:?([^{}\[\]<>|~]{1,255})(?:\|[^{}\[\]<>|~]{1,100})?\]\]")


class Refused(Exception):
    """A request cannot be rolled. The message tells the player why."""


class Party(NamedTuple):
    """A character as its sheet stood at one moment; or, with the number 0, a creature that has no sheet."""

    number: int
    name: str
    game: str = ""
    owner: str = ""
    contestant: Contestant | None = None
    """None if the sheet could not be read."""
    remark: str = ""
    """Why it could not be read, or what else others should know about it."""
    is_private: bool = False
    recipient: str = ""
    """Who is told of a challenge to it."""

    @property
    def key(self) -> str:
        return party_key(self.number, self.name)


class SheetLookup(Protocol):
    """Finds a character by its page's title or by its number."""

    def __call__(self, page: str | int, moment: Moment) -> Party | None: ...


def checked(request: RequestFields) -> dict[str, str]:
    """A request's fields. They may hold no markup, since the bot will save them again under its own name."""
    names = {*_SHARED_FIELDS, *(name for referee in SCENE_REFEREES.values() for name in referee.fields)}
    fields: dict[str, str] = {}
    for name, value in request:
        if name.isdecimal():
            raise Refused(f"{quoted(value)} needs a field's name before it, like attribute=Prowess.")
        if name not in names:
            raise Refused(f"There is no field {quoted(name)}. The nearest is {nearest(name, sorted(names))}.")
        if name in fields:
            raise Refused(f"“{name}” is given twice.")
        if not _PLAIN.fullmatch(value) and not (name in ("character", "opponent") and LINK.fullmatch(value)):
            raise Refused(f"“{name}” takes a few plain words. Tell the story outside the braces.")
        fields[name] = value
    if len(naming := [name for name in NAMING_FIELDS if name in fields]) > 1:
        raise Refused(f"Give only one of {listed(map(quoted, naming))}.")
    if naming in (["cancel"], ["close"]) and fields.keys() - {*naming, "character"}:
        raise Refused(f"“{naming[0]}” goes with no other field but “character”.")
    return fields


def title_in(typed: str) -> str:
    return html.unescape(link[1].strip() if (link := LINK.fullmatch(typed)) else typed)


def move_fields(record: ChallengeRecord) -> Mapping[str, str]:
    return {name: value for name, value in record.request if name not in _SHARED_FIELDS}
