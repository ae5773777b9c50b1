"""Rolls for a scene on the wiki, where each side writes its own move and every rank comes from its sheet.

The referees of the command line do the rolling. Each game's SceneReferee decides what a player may ask.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import ClassVar, Generic, NamedTuple

from wikibot.challenges.dice.base import Contestant, as_number
from wikibot.challenges.dice.rules import RulesT
from wikibot.errors import WikibotError


class PastMove(NamedTuple):
    """Something that a character has already done in the open conflict."""

    fields: Mapping[str, str]
    opponent: str
    """Identifies the other side. It is blank for a roll against a difficulty."""
    outcome: str
    was_rolled: bool
    """False if an earlier result stood."""


class Move(NamedTuple):
    """What one character does now, and what it did before."""

    character: Contestant
    fields: Mapping[str, str]
    earlier: Sequence[PastMove] = ()


class Meaning(NamedTuple):
    """What a move comes to, however it was spelt."""

    traits: str
    difficulty: int | None
    contest: str
    """Its kind of contest, unless the request names one."""


Opposition = Move | int | None
"""Another character's move, the value of an opponent with no sheet, or None if nobody opposes."""


class SceneReferee(ABC, Generic[RulesT]):
    """Judges moves in one game. It raises WikibotError, in words for a player, if one cannot be rolled."""

    fields: ClassVar[tuple[str, ...]]
    """The fields that describe a move in this game."""
    usual_fields: ClassVar[tuple[str, ...]]
    """Those that a blank challenge offers."""
    from_sheet: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """The fields that name a trait which the character must have, each with the kinds of such traits."""
    has_opponents: ClassVar[bool] = True

    def __init__(self, rules: RulesT) -> None:
        self.rules = rules

    @abstractmethod
    def choices(self) -> Mapping[str, Sequence[str]]:
        """What a form offers to every character in each field."""

    @abstractmethod
    def meaning(self, move: Move) -> Meaning: ...

    @abstractmethod
    def check(self, move: Move, is_opposed: bool) -> None:
        """Refuse a move that could not be rolled, without rolling it."""

    @abstractmethod
    def roll(self, move: Move, against: Opposition, dice: Random) -> str:
        """Return the outcome for a move that has been checked."""

    def roll_for_creature(self, value: int, against: Move, dice: Random) -> str:
        """Return the outcome for a creature that acts."""
        return reverse(self.roll(against, value, dice))

    def fatigue(self, character: Contestant, moves: Sequence[PastMove]) -> str:
        """Say what these moves have taken from a character. It is blank in a game that has no fatigue."""
        return ""

    @property
    def fatigue_lasts(self) -> bool:
        """Whether staff take fatigue off the sheets when a conflict is closed."""
        return False


def reverse(outcome: str) -> str:
    """The same outcome as the other side sees it."""
    return re.sub("success|failure", lambda word: "failure" if word[0] == "success" else "success", outcome)


def refuse_number(field: str, text: str) -> None:
    if as_number(text) is not None:
        raise WikibotError(f"“{field}” takes a name. Its score comes from the sheet.")
