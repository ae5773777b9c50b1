"""Decides each request: whether it may be rolled, whether it waits, and what earlier rolls mean for it."""

import html
import re
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from random import Random
from typing import Any, NamedTuple, Protocol

from wikibot.auditing.context import AuditContext
from wikibot.challenges.dice.base import Contestant, as_number
from wikibot.challenges.dice.moves import Move, PastMove, SceneReferee, reverse
from wikibot.challenges.dice.referees import DICE_RULES, SCENE_REFEREES
from wikibot.challenges.records import (
    CLOSED,
    CLOSING,
    LAPSED,
    WAITING,
    ChallengeRecord,
    RequestFields,
    key_of,
)
from wikibot.errors import WikibotError
from wikibot.model.page import Revision
from wikibot.records.replay import Moment
from wikibot.words import counted, fold, listed, nearest, quoted

NOT_ROLLED = "(a preview rolls nothing)"
_SHARED_FIELDS = ("character", "opponent", "against", "kind", "answers", "close")
_PLAIN = re.compile(r"[^{}\[\]<>|~]{1,100}")
_LINK = re.compile(r"\[\[:?([^{}\[\]<>|~]{1,255})(?:\|[^{}\[\]<>|~]{1,100})?\]\]")
_FOR_STAFF = (
    "Fatigue lasts on this wiki. Staff lower these attributes on the sheets, and accept that on the"
    " dashboard. From each statement, they dock the Fortune lost and the BP that the lower ranks give back."
)
_HOUR = 3600
DAY = 24 * _HOUR

DiceFor = Callable[[str], Random]
"""Gives the dice for the record with this id."""


def fresh_dice() -> DiceFor:
    """Dice that are seeded by the operating system for each request, and are stored nowhere.

    An edit that has to be planned again rolls the same, so the wiki is never sent two answers to one request.
    """
    seeds: dict[str, int] = defaultdict(lambda: secrets.randbits(256))
    return lambda id: Random(seeds[id])


class Refused(Exception):
    """A request cannot be rolled. The message tells the player why."""


class SheetAsAsked(NamedTuple):
    """A character's sheet as it stood at one moment."""

    number: int
    name: str
    game: str
    owner: str
    contestant: Contestant | None
    """None if the sheet could not be read."""
    remark: str
    """Why it could not be read, or what else others should know about it."""


class SheetLookup(Protocol):
    """Finds a character by its page's title or by its number."""

    def __call__(self, page: str | int, moment: Moment) -> SheetAsAsked | None: ...


@dataclass
class Adjudicator:
    """Answers the requests on one page, one at a time, in the order in which they were asked."""

    context: AuditContext
    sheets: SheetLookup
    dice: DiceFor | None
    """None in a preview."""
    known: dict[str, ChallengeRecord]
    """Every record on the wiki, by id. Answers are added to it."""
    page_id: int
    title: str
    sections: dict[str, str]
    """The section in which each of the page's records now stands, by id. Answers are added to it."""

    def answer(self, request: RequestFields, asked: Revision, section: str) -> str:
        """Record the answer to a request and return its id, or raise Refused."""
        fields = _checked(request)
        self._require_within_limit(asked)
        count = 1
        while f"{asked.id}-{count}" in self.known:
            count += 1
        time = f"{datetime.fromtimestamp(asked.time, UTC):%Y-%m-%d %H:%M:%S}"
        new = ChallengeRecord(request, f"{asked.id}-{count}", WAITING, by=asked.user or "", time=time)
        new = replace(new, page=self.page_id, title=self.title, section=section)
        if "close" in fields:
            records = self._close(new, fields)
        elif waiting := self._waiting_for(new, fields):
            records = self._oppose(waiting, new, fields)
        else:
            records = self._act(new, fields)
        self.known |= {record.id: record for record in records}
        self.sections[new.id] = section
        return new.id

    def _act(self, new: ChallengeRecord, fields: dict[str, str]) -> list[ChallengeRecord]:
        """A roll against a difficulty or a value, or the first half of an opposed one."""
        sheet = self._own_sheet(new, fields.get("character"))
        referee, scene = self._referee(sheet), self._scene(new.section)
        value = self._value(new, fields)
        new = replace(new, sheet=sheet.number, name=sheet.name, remark=sheet.remark)
        if "opponent" in fields or value is not None:
            if not referee.has_opponents:
                raise Refused(f"{self.context.games[sheet.game].title} has no opposed rolls.")
            new = self._with_opponent(new, sheet, fields)
        usual = fields.get("skill") or fields.get("attribute") or fields.get("ability", "")
        new = replace(new, contest=fields.get("kind", usual if new.versus else ""))
        move = self._move(sheet, new, scene)
        same = [r for r in scene if (r.sheet, r.opponent) == (new.sheet, new.opponent)]
        same = [r for r in same if fold(r.contest) == fold(new.contest)]
        rolled = [record for record in same if record.has_outcome]
        tries = [record for record in rolled if _is_same_move(record, new) and not record.kept]
        if new.contest and rolled:
            new = replace(new, result=rolled[0].result, kept=rolled[0].id)
        elif tries and new.moment[0] - tries[-1].moment[0] < DAY:
            remark = f"To try something new, give it a “kind” of its own. {new.remark}".strip()
            new = replace(new, result=tries[-1].result, kept=tries[-1].id, remark=remark)
        elif any(record.result == WAITING for record in same):
            raise Refused(f"{new.name} is already waiting for {new.versus} to answer this kind of contest.")
        elif new.versus and value is None:
            return [new]
        else:
            new = replace(new, result=self._roll(referee, move, value, new.id))
        return [replace(new, fatigue=referee.fatigue(move.character, [*move.earlier, _past(new)]))]

    def _with_opponent(
        self, new: ChallengeRecord, own: SheetAsAsked, fields: dict[str, str]
    ) -> ChallengeRecord:
        typed = fields.get("opponent", "an opponent")
        other = self.sheets(_title(typed), new.moment) if "opponent" in fields else None
        if other is None:
            if _LINK.fullmatch(typed) and "against" not in fields:
                raise Refused(
                    f"{quoted(_title(typed))} has no character sheet. Check the title; or name the opponent"
                    " without a link, and staff or a narrator can answer for it."
                )
            return replace(new, versus=_title(typed))
        if "against" in fields:
            raise Refused(f"{other.name} has a sheet, and answers with it. Remove “against”.")
        if other.number == own.number:
            raise Refused("A character cannot be its own opponent.")
        if other.game != own.game:
            raise Refused(f"{own.name} and {other.name} have sheets for different games.")
        return replace(new, versus=other.name, versus_sheet=other.number)

    def _waiting_for(self, new: ChallengeRecord, fields: dict[str, str]) -> ChallengeRecord | None:
        """The challenge that a request answers: the one that it names, or the one that it mirrors."""
        if "answers" in fields:
            if fields["answers"] not in self.sections:
                raise Refused(f"This page has no challenge with the id {quoted(fields['answers'])}.")
            if (named := self.known[fields["answers"]]).result != WAITING:
                raise Refused("That challenge is no longer waiting for an answer.")
            return named
        waiting = [record for record in self._scene(new.section) if record.result == WAITING]
        if not waiting or "character" not in fields or "opponent" not in fields:
            return None
        own, other = (self.sheets(_title(fields[name]), new.moment) for name in ("character", "opponent"))
        sides = own and other and (other.number, own.number)
        mirrored = (record for record in waiting if (record.sheet, record.versus_sheet) == sides)
        return next((r for r in mirrored if fold(fields.get("kind", r.contest)) == fold(r.contest)), None)

    def _oppose(
        self, first: ChallengeRecord, new: ChallengeRecord, fields: dict[str, str]
    ) -> list[ChallengeRecord]:
        """The second half of an opposed roll. Both records get the outcome, each as its own side sees it."""
        if not (challenger := self.sheets(first.sheet, first.moment)):
            raise Refused(f"{first.name} no longer has a sheet.")
        referee, scene = self._referee(challenger), self._scene(self.sections[first.id])
        move, value = self._move(challenger, first, scene), self._value(new, fields)
        new = replace(new, name=first.versus, sheet=first.versus_sheet, section=first.section)
        new = replace(new, versus=first.name, versus_sheet=first.sheet, contest=first.contest)
        reply: Move | int
        if first.versus_sheet:
            sheet = self._own_sheet(new, fields.get("character", first.versus_sheet))
            if sheet.number != first.versus_sheet or sheet.game != challenger.game or value is not None:
                raise Refused(f"That challenge is for {first.versus} to answer, with their own sheet.")
            # What the opponent buys after seeing the challenge does not help against it.
            when_challenged = self.sheets(sheet.number, first.moment)
            sheet = when_challenged if when_challenged and when_challenged.contestant else sheet
            new, reply = replace(new, remark=sheet.remark), self._move(sheet, new, scene)
        elif value is None:
            raise Refused(f"{first.versus} has no sheet. Staff or a narrator give its value in “against”.")
        else:
            reply = value
        pair = (first.sheet, first.opponent, fold(first.contest))
        earlier = next(
            (r for r in scene if r.has_outcome and (r.sheet, r.opponent, fold(r.contest)) == pair), None
        )
        outcome = earlier.result if earlier else self._roll(referee, move, reply, first.id)
        kept = earlier.id if earlier else ""
        first, new = (
            replace(first, result=outcome, kept=kept),
            replace(new, result=reverse(outcome), kept=kept),
        )
        sides = [(move, first), *([(reply, new)] if isinstance(reply, Move) else [])]
        fatigue = " ".join(
            filter(None, (referee.fatigue(m.character, [*m.earlier, _past(r)]) for m, r in sides))
        )
        return [replace(first, fatigue=fatigue), replace(new, fatigue=fatigue)]

    def _close(self, new: ChallengeRecord, fields: dict[str, str]) -> list[ChallengeRecord]:
        """Staff and narrators close a conflict at once. Players close it once all who fought have asked."""
        if fold(fields["close"]) != "yes" or fields.keys() - {"close", "character"}:
            raise Refused("To close the conflict, write close=yes with no other field but “character”.")
        if not (conflict := _open_conflict(self._scene(new.section))):
            raise Refused("This scene has no open conflict.")
        if "character" in fields or not self._narrates(new):
            sheet = self._own_sheet(new, fields.get("character"))
            if not any(sheet.number in (record.sheet, record.versus_sheet) for record in conflict):
                raise Refused(f"{sheet.name} has no part in this conflict.")
            new = replace(new, sheet=sheet.number, name=sheet.name)
        fighting: dict[int, str] = {}
        for record in [*conflict, replace(new, result=CLOSING)]:
            if record.result == CLOSING:
                fighting.pop(record.sheet, None)
            elif record.has_outcome and record.versus:
                fighting |= {record.sheet: record.name, record.versus_sheet: record.versus}
        if (names := [name for page, name in fighting.items() if page]) and not self._narrates(new):
            remark = f"It stays open until it is closed for {listed(names)} too."
            return [replace(new, result=CLOSING, remark=remark)]
        lapsed = [replace(record, result=LAPSED) for record in conflict if record.result == WAITING]
        if fatigue := self._lasting_fatigue(conflict):
            new = replace(new, fatigue=fatigue, remark=_FOR_STAFF)
        return [*lapsed, replace(new, result=CLOSED)]

    def _lasting_fatigue(self, conflict: list[ChallengeRecord]) -> str:
        """All that a conflict has taken from the characters in whose game fatigue lasts."""
        moves: dict[int, list[ChallengeRecord]] = {}
        for record in conflict:
            if record.sheet and record.has_outcome:
                moves.setdefault(record.sheet, []).append(record)
        losses = []
        for page, own in moves.items():
            sheet = self.sheets(page, own[-1].moment)
            if sheet and sheet.contestant and (referee := self._referee(sheet)).fatigue_lasts:
                losses.append(referee.fatigue(sheet.contestant, list(map(_past, own))))
        return " ".join(filter(None, losses))

    def _scene(self, section: str) -> list[ChallengeRecord]:
        """The records that were answered under a heading or stand under it now, in order.

        A link puts its answer at the end of the page, so that counts as standing beside its challenge.
        """
        records = []
        for id, now in self.sections.items():
            record = self.known[id]
            if section in (record.section, self.sections.get(dict(record.request).get("answers", id), now)):
                records.append(record)
        return sorted(records, key=lambda record: record.order)

    def _own_sheet(self, new: ChallengeRecord, character: str | int | None) -> SheetAsAsked:
        if character is None:
            raise Refused("Who acts? Fill in “character” with a link to the character's page.")
        page = _title(character) if isinstance(character, str) else character
        if not (sheet := self.sheets(page, new.moment)):
            name = quoted(page) if isinstance(page, str) else new.name
            raise Refused(f"{name} had no character sheet when this was asked. Link to the sheet's page.")
        if sheet.owner != new.by and not self._narrates(new):
            owner = f"its owner, {sheet.owner}," if sheet.owner else "its owner,"
            raise Refused(f"{new.by} asked for {sheet.name}, and only {owner} staff or a narrator can.")
        return sheet

    def _referee(self, sheet: SheetAsAsked) -> SceneReferee[Any]:
        game = self.context.games[sheet.game]
        if game.id not in SCENE_REFEREES:
            raise Refused(f"The bot has no dice for {game.title}.")
        return SCENE_REFEREES[game.id](DICE_RULES[game.id].of(game))

    def _move(self, sheet: SheetAsAsked, record: ChallengeRecord, scene: list[ChallengeRecord]) -> Move:
        """A record's move, once the game's referee has found that it can be rolled."""
        referee, fields = self._referee(sheet), _move_fields(record)
        if unknown := [name for name in fields if name not in referee.fields]:
            title = self.context.games[sheet.game].title
            raise Refused(f"{title} has no “{unknown[0]}”. It has {listed(referee.fields)}.")
        if sheet.contestant is None:
            raise Refused(sheet.remark)
        earlier = [_past(r) for r in _open_conflict(scene) if r.sheet == sheet.number and r.has_outcome]
        move = Move(sheet.contestant, fields, earlier)
        try:
            referee.check(move, bool(record.versus))
        except WikibotError as error:
            raise Refused(str(error)) from None
        return move

    def _roll(self, referee: SceneReferee[Any], move: Move, against: Move | int | None, id: str) -> str:
        try:
            return referee.roll(move, against, self.dice(id)) if self.dice else NOT_ROLLED
        except WikibotError as error:
            raise Refused(str(error)) from None

    def _value(self, new: ChallengeRecord, fields: dict[str, str]) -> int | None:
        if "against" not in fields:
            return None
        if not self._narrates(new):
            raise Refused("Only staff or a narrator can give an opponent's value. Name it in “opponent”.")
        if (value := as_number(fields["against"])) is None:
            raise Refused("“against” takes the opponent's value, as a whole number.")
        return value

    def _narrates(self, record: ChallengeRecord) -> bool:
        staff, when = self.context.staff, record.moment[0]
        return staff.includes(record.by, when) or staff.is_narrator(record.by, when)

    def _require_within_limit(self, asked: Revision) -> None:
        most = self.context.settings.challenges_per_hour
        recent = (
            r for r in self.known.values() if r.by == asked.user and abs(asked.time - r.moment[0]) < _HOUR
        )
        if sum(1 for _ in recent) >= most:
            raise Refused(f"{asked.user} has reached the limit of {counted(most, 'challenge')} in an hour.")


def _checked(request: RequestFields) -> dict[str, str]:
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
        if not _PLAIN.fullmatch(value) and not (name in ("character", "opponent") and _LINK.fullmatch(value)):
            raise Refused(f"“{name}” takes a few plain words. Tell the story outside the braces.")
        fields[name] = value
    return fields


def _title(typed: str) -> str:
    return html.unescape(link[1].strip() if (link := _LINK.fullmatch(typed)) else typed)


def _move_fields(record: ChallengeRecord) -> Mapping[str, str]:
    return {name: value for name, value in record.request if name not in _SHARED_FIELDS}


def _is_same_move(first: ChallengeRecord, second: ChallengeRecord) -> bool:
    return key_of(tuple(_move_fields(first).items())) == key_of(tuple(_move_fields(second).items()))


def _past(record: ChallengeRecord) -> PastMove:
    return PastMove(_move_fields(record), record.opponent, record.result, not record.kept)


def _open_conflict(scene: Iterable[ChallengeRecord]) -> list[ChallengeRecord]:
    """The records since the scene's conflict was last closed."""
    records: list[ChallengeRecord] = []
    for record in scene:
        records.append(record)
        if record.result == CLOSED:
            records.clear()
    return records
