"""The {{Challenge}} template as it is stored: a person's request, and the bot's record of its answer."""

import html
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property

from wikibot.challenges.dice.moves import reverse
from wikibot.model.page import digest_of, seconds
from wikibot.wikitext.calls import COMMENT, Call, arguments_of, named_arguments, without_comments
from wikibot.wikitext.dialect import Dialect
from wikibot.wikitext.quoting import escape, one_line
from wikibot.wikitext.scanner import Scan
from wikibot.words import fold

TEMPLATE_NAME = "Challenge"
_NOT_OUTCOMES = ("waiting", "lapsed", "withdrawn", "declined", "closing", "closed")
WAITING, LAPSED, WITHDRAWN, DECLINED, CLOSING, CLOSED = _NOT_OUTCOMES
DAY = 24 * 3600
_MARKS = ("refused", "checked", "unverified")
"""The fields with which the bot comments on a call that is not one of its records."""
_ID = re.compile(r"(\d{1,12})-(\d{1,6})")

RequestFields = tuple[tuple[str, str], ...]


@dataclass(frozen=True, eq=False)
class ChallengeRecord:
    """A request that the bot has accepted, with its answer. Only one that is waiting ever changes."""

    request: RequestFields
    id: str
    """The revision that asked, a hyphen, and a number that tells that revision's requests apart."""
    result: str
    kept: str = ""
    """The id of the record whose result this one repeats."""
    fatigue: str = ""
    remark: str = ""
    name: str = ""
    versus: str = ""
    contest: str = ""
    """The kind of contest, whether the request named it or not."""
    by: str = ""
    time: str = ""
    page: int = 0
    title: str = ""
    section: str = ""
    sheet: int = 0
    """The character's number, which is its page's id until an import. It is 0 if no sheet acts."""
    versus_sheet: int = 0
    scene: str = ""
    """The id of the first record of its scene."""
    of: str = ""
    """The id of the challenge that it answers, withdraws or declines."""
    tries: int = 0
    """How often the character had lately tried the same move. The next three fields tell of the last time."""
    earlier: str = ""
    earlier_result: str = ""
    earlier_title: str = ""

    def __eq__(self, other: object) -> bool:
        """Two records are equal if they are stored alike."""
        return isinstance(other, ChallengeRecord) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    @cached_property
    def order(self) -> tuple[int, int, int]:
        """The time comes first, since an import starts the revisions' numbers afresh."""
        revision, _, count = self.id.partition("-")
        return seconds(self.time), int(revision), int(count)

    @cached_property
    def moment(self) -> tuple[int, int]:
        """When it was asked, in the form of `Revision.moment`."""
        return self.order[:2]

    @property
    def has_outcome(self) -> bool:
        return self.result not in _NOT_OUTCOMES

    @property
    def scene_key(self) -> str:
        """A record of format 1 or 2 names no scene, and belongs with the others under its heading."""
        return self.scene or f"{self.page} {self.section}"

    @property
    def roll(self) -> str:
        """An id that both halves of an opposed roll share."""
        return self.of or dict(self.request).get("answers", self.id)

    @cached_property
    def actor(self) -> str:
        return party_key(self.sheet, self.name)

    @cached_property
    def opponent(self) -> str:
        return party_key(self.versus_sheet, self.versus)

    def is_contest_of(self, other: "ChallengeRecord") -> bool:
        return (self.actor, self.opponent, fold(self.contest)) == (
            other.actor,
            other.opponent,
            fold(other.contest),
        )

    @cached_property
    def arguments(self) -> dict[str, str]:
        ours = {name: value for name in _RECORD_FIELDS if (value := getattr(self, name))}
        return dict(self.request) | {name: as_value(str(value)) for name, value in ours.items()}

    @cached_property
    def text(self) -> str:
        """The call, on one line, so that the wiki can never merge somebody's change into a new answer."""
        return "{{" + "|".join([TEMPLATE_NAME, *map("=".join, self.arguments.items())]) + "}}"

    @classmethod
    def read(cls, arguments: Mapping[str, str]) -> "ChallengeRecord | None":
        """The record that these arguments spell, whoever wrote them; or None if they spell none."""
        if not _ID.fullmatch(arguments.get("id", "")) or not arguments.keys().isdisjoint(_MARKS):
            return None
        request = tuple(item for item in arguments.items() if item[0] not in _RECORD_FIELDS)
        try:
            ours = {
                n: kind(html.unescape(arguments[n])) for n, kind in _RECORD_FIELDS.items() if n in arguments
            }
            record = cls(request, **ours)
            seconds(record.time)
        except (TypeError, ValueError):
            return None
        return record


_RECORD_FIELDS: dict[str, type] = {
    field.name: int if field.type is int else str for field in fields(ChallengeRecord)[1:]
}


@dataclass(frozen=True, eq=False)
class ChallengeCall:
    """One {{Challenge}} in a page's text."""

    source: str
    """The text of the whole page."""
    call: Call

    @cached_property
    def arguments(self) -> dict[str, str]:
        return arguments_of(self.source, self.call)

    @cached_property
    def record(self) -> ChallengeRecord | None:
        return ChallengeRecord.read(self.arguments)

    @cached_property
    def request(self) -> RequestFields:
        """The fields that a person filled in, without their comments and with their names in lower case."""
        values = ((name, one_line(without_comments(raw))) for name, raw in self.arguments.items())
        return tuple((fold(name), value) for name, value in values if value and name not in _MARKS)

    @cached_property
    def key(self) -> str:
        return key_of(self.request)

    @property
    def claims_answer(self) -> bool:
        """Whether it has an id or a result. Such a call is never rolled."""
        return any(name in ("id", "result") for name, _ in self.request)

    @property
    def is_pending(self) -> bool:
        """Whether it has neither an answer nor a refusal. A request that has changed since is asked anew."""
        is_refused = self.arguments.get("refused") and self.arguments.get("checked") == self.key
        return not self.claims_answer and not is_refused

    @property
    def text(self) -> str:
        return self.source[self.call.start : self.call.end]

    @property
    def comments(self) -> str:
        return "".join(COMMENT.findall(self.text))

    def marked(self, **marks: str) -> str:
        """The call as it was typed, with these marks at its end in place of any that it had."""
        return self._without(_MARKS, *(f"{name}={as_value(mark)}" for name, mark in marks.items()))

    def unanswered(self) -> str:
        """The call as it was typed, without the bot's answer."""
        return self._without((*_MARKS, *_RECORD_FIELDS))

    def _without(self, names: tuple[str, ...], *added: str) -> str:
        named = named_arguments(self.source, self.call)
        head = self.source[self.call.start : named[0][1].start - 1 if named else self.call.end - 2]
        theirs = [self.source[at.start : at.end] for name, at in named if name not in names]
        return "|".join([head, *theirs, *added]) + "}}"


def challenge_calls(text: str, found: Scan, dialect: Dialect) -> list[ChallengeCall]:
    """A page's challenges in order. One that stands inside another is only a part of that one's text."""
    calls: list[ChallengeCall] = []
    for call in found.calls:
        if dialect.template_name(call.name) == TEMPLATE_NAME and (
            not calls or calls[-1].call.end <= call.start
        ):
            calls.append(ChallengeCall(text, call))
    return calls


def party_key(sheet: int, name: str) -> str:
    """Identifies a character whatever its page is called now, or a creature by its name."""
    return f"#{sheet}" if sheet else re.sub("^(?:the|an?) ", "", fold(name))


def key_of(request: RequestFields) -> str:
    """A digest that is the same for two requests that differ only in order, case or spacing."""
    return digest_of(repr(sorted((name, fold(value)) for name, value in request)), 8)


def as_value(text: str) -> str:
    """Wikitext that shows this text as a template's value. It has no tag that could close an open one."""
    return re.sub(r"'(?=')|_(?=_)|:(?=//)|^[*#:;]", lambda mark: f"&#{ord(mark[0])};", escape(one_line(text)))


def learn(known: dict[str, ChallengeRecord], records: Iterable[ChallengeRecord]) -> None:
    """Add records to those known by id. Nothing replaces a record that has stopped waiting."""
    for record in records:
        if record.id not in known or known[record.id].result == WAITING:
            known[record.id] = record


def settled(saved: Mapping[str, ChallengeRecord]) -> dict[str, ChallengeRecord]:
    """The records, with each that waits given its result by the one that ends the wait, on whatever page."""
    known = dict(saved)
    ends = {record.of: record for record in saved.values() if record.of}
    closes = [record for record in saved.values() if record.result == CLOSED]
    for id, first in saved.items():
        if first.result == WAITING and (end := ends.get(id)):
            known[id] = replace(first, result=reverse(end.result), kept=end.kept, fatigue=end.fatigue)
        elif first.result == WAITING and any(
            c.scene == first.scene_key and c.order > first.order for c in closes
        ):
            known[id] = replace(first, result=LAPSED)
    return known
