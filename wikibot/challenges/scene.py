"""Decides each request: whether it may be rolled, whether it waits, and what earlier rolls mean for it."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache
from random import Random
from typing import Any

from wikibot.auditing.context import AuditContext
from wikibot.challenges.conflicts import open_conflict, parties_to, past_moves, yet_to_close
from wikibot.challenges.dice.base import as_number
from wikibot.challenges.dice.moves import Meaning, Move, SceneReferee, reverse
from wikibot.challenges.dice.referees import scene_referee
from wikibot.challenges.records import (
    CLOSED,
    CLOSING,
    DECLINED,
    WAITING,
    WITHDRAWN,
    ChallengeRecord,
    RequestFields,
    settled,
)
from wikibot.challenges.repeats import MeaningOf, standing_result, value_in, with_earlier_tries
from wikibot.challenges.requests import (
    LINK,
    NAMING_FIELDS,
    Party,
    Refused,
    SheetLookup,
    checked,
    move_fields,
    title_in,
)
from wikibot.errors import WikibotError
from wikibot.model.page import Revision
from wikibot.records.replay import Moment
from wikibot.words import counted, fold, listed, quoted

NOT_ROLLED = "(a preview rolls nothing)"
_FOR_STAFF = (
    "Fatigue lasts on this wiki. Staff lower these attributes on the sheets, and accept that on the"
    " dashboard. From each statement, they dock the Fortune lost and the BP that the lower ranks give back."
)
_HOUR = 3600

DiceFor = Callable[[str], Random]
"""Gives the dice for the record with this id."""
Fields = dict[str, str]


def fresh_dice() -> DiceFor:
    """Dice that are seeded by the operating system for each request, and are stored nowhere.

    An edit that has to be planned again rolls the same, so the wiki is never sent two answers to one request.
    """
    seeds: dict[str, int] = defaultdict(lambda: secrets.randbits(256))
    return lambda id: Random(seeds[id])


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

    def answer(self, request: RequestFields, asked: Revision, section: str, scene: str) -> ChallengeRecord:
        """Record the answer to a request, or raise Refused. `scene` is the one where it stands, if any."""
        fields = checked(request)
        self._require_within_limit(asked)
        count = 1
        while (id := f"{asked.id}-{count}") in self.known:
            count += 1
        named = self._named(fields)
        time = f"{datetime.fromtimestamp(asked.time, UTC):%Y-%m-%d %H:%M:%S}"
        new = ChallengeRecord(request, id, WAITING, by=asked.user or "", time=time, section=section)
        new = replace(
            new, page=self.page_id, title=self.title, scene=named.scene_key if named else scene or id
        )
        if "close" in fields:
            new = self._close(new, fields, named)
        elif named and "cancel" in fields:
            new = self._cancel(new, named)
        elif waiting := named if "answers" in fields else self._mirrored(new, fields):
            new = self._oppose(new, fields, waiting)
        else:
            new = self._act(new, fields, named)
        self.known |= settled({**self.known, id: new})
        return new

    def _act(self, new: ChallengeRecord, fields: Fields, follows: ChallengeRecord | None) -> ChallengeRecord:
        """A roll against a difficulty or a value, or the first half of an opposed one."""
        own, value = self._own(new, fields, follows), self._value(new, fields)
        other = self._opponent(new, fields, own, follows)
        new = replace(new, sheet=own.number, name=own.name, remark=own.remark)
        new = replace(new, versus=other.name, versus_sheet=other.number)
        referee, scene = self._referee(own if own.number else other), self._scene(new)
        if other.name and not referee.has_opponents:
            raise Refused(f"{self.context.games[own.game or other.game].title} has no opposed rolls.")
        move = self._move(own, new, scene) if own.number else None
        usual = referee.meaning(move).contest if move and other.name else ""
        new = replace(new, contest=fields.get("kind", usual))

        meaning_of = _meanings(referee, move)
        tried = with_earlier_tries(new, self.known.values(), meaning_of)
        if earlier := standing_result(new, value, scene, meaning_of):
            advice = "" if "kind" in fields else "To try something new, give it a “kind” of its own."
            new = replace(
                new, result=earlier.result, kept=earlier.id, remark=f"{advice} {new.remark}".strip()
            )
        elif any(r.result == WAITING and r.is_contest_of(new) for r in scene):
            raise Refused(f"{new.name} is already waiting for {new.versus} to answer this kind of contest.")
        elif not move or (other.name and value is None):
            return tried
        else:
            new = replace(tried, result=self._roll(referee, move, value, new.id))
        return replace(new, fatigue=_fatigue(referee, (move, new)))

    def _oppose(self, new: ChallengeRecord, fields: Fields, first: ChallengeRecord) -> ChallengeRecord:
        """The second half of an opposed roll. What either side bought after the challenge does not help."""
        challenger, own = self._sides(first, first.moment)
        if "character" in fields and self._party(fields["character"], new.moment).key != own.key:
            raise Refused(f"That challenge is for {first.versus} to answer.")
        _, own_now = self._sides(first, new.moment)
        self._require_player_of(own_now, new)
        # A sheet that could not be read when it was challenged may have been mended since.
        own = own if own.contestant else own_now
        if own.number and ("against" in fields or challenger.game not in ("", own.game)):
            raise Refused(f"That challenge is for {first.versus} to answer, with their own sheet.")
        new = replace(new, of=first.id, name=first.versus, sheet=first.versus_sheet, remark=own.remark)
        new = replace(new, versus=first.name, versus_sheet=first.sheet, contest=first.contest)
        referee, scene = self._referee(own if own.number else challenger), self._scene(new)
        value = self._value(new, fields) if challenger.number else value_in(first, scene)
        move, reply = (
            self._move(p, r, scene) if p.number else value for p, r in ((challenger, first), (own, new))
        )
        if move is None or reply is None:
            raise Refused(f"{first.versus} has no sheet. Staff or a narrator give its value in “against”.")
        earlier = standing_result(first, value, scene, _meanings(referee, None))
        first = replace(
            first, result=earlier.result if earlier else self._roll(referee, move, reply, first.id)
        )
        new = replace(new, result=reverse(first.result), kept=earlier.id if earlier else "")
        return replace(new, fatigue=_fatigue(referee, (move, replace(first, kept=new.kept)), (reply, new)))

    def _cancel(self, new: ChallengeRecord, first: ChallengeRecord) -> ChallengeRecord:
        challenger, other = self._sides(first, new.moment)
        if new.by in (first.by, challenger.owner):
            return replace(new, result=WITHDRAWN, of=first.id, sheet=first.sheet, name=first.name)
        self._require_player_of(other, new)
        return replace(new, result=DECLINED, of=first.id, sheet=first.versus_sheet, name=first.versus)

    def _close(self, new: ChallengeRecord, fields: Fields, named: ChallengeRecord | None) -> ChallengeRecord:
        """Staff and narrators close a conflict at once, and players once all who are in it have asked."""
        conflict = open_conflict(self._scene(new))
        if not conflict or (named and named not in conflict):
            raise Refused("That conflict is closed already." if named else "This scene has no open conflict.")
        if not self._narrates(new):
            own = self._own(new, fields, named or conflict[-1])
            if own.key not in parties_to(conflict):
                raise Refused(f"{own.name} has no part in this conflict.")
            new = replace(new, sheet=own.number, name=own.name, result=CLOSING)
            if names := yet_to_close([*conflict, new]):
                return replace(new, remark=f"It stays open until it is closed for {listed(names)} too.")
        losses = []
        for number, moment in {r.sheet: r.moment for r in conflict if r.sheet and r.has_outcome}.items():
            sheet = self.sheets(number, moment)
            if sheet and sheet.contestant and (referee := self._referee(sheet)).fatigue_lasts:
                losses.append(referee.fatigue(sheet.contestant, past_moves(conflict, number)))
        fatigue = " ".join(filter(None, losses))
        return replace(new, result=CLOSED, fatigue=fatigue, remark=fatigue and _FOR_STAFF)

    def _named(self, fields: Fields) -> ChallengeRecord | None:
        name = next((name for name in NAMING_FIELDS if name in fields), None)
        if name is None or (name, fold(fields[name])) == ("close", "yes"):
            return None
        if not (named := self.known.get(fields[name])):
            hint = " To close the conflict where this stands, write close=yes." * (name == "close")
            raise Refused(f"There is no challenge with the id {quoted(fields[name])}.{hint}")
        if name in ("answers", "cancel") and named.result != WAITING:
            raise Refused("That challenge is no longer waiting for an answer.")
        return named

    def _mirrored(self, new: ChallengeRecord, fields: Fields) -> ChallengeRecord | None:
        """The waiting challenge that a request answers by naming the same two sides the other way round."""
        waiting = [record for record in self._scene(new) if record.result == WAITING]
        if not waiting or "character" not in fields or "opponent" not in fields:
            return None
        sides = tuple(self._party(fields[name], new.moment).key for name in ("opponent", "character"))
        mirrored = (record for record in waiting if (record.actor, record.opponent) == sides)
        return next((r for r in mirrored if fold(fields.get("kind", r.contest)) == fold(r.contest)), None)

    def _scene(self, new: ChallengeRecord) -> list[ChallengeRecord]:
        return sorted((r for r in self.known.values() if r.scene_key == new.scene), key=lambda r: r.order)

    def _party(self, typed: str, moment: Moment) -> Party:
        return self.sheets(title_in(typed), moment) or Party(0, title_in(typed))

    def _sides(self, record: ChallengeRecord, moment: Moment) -> list[Party]:
        sides = []
        for number, name in ((record.sheet, record.name), (record.versus_sheet, record.versus)):
            if not (side := self.sheets(number, moment) if number else Party(0, name)):
                raise Refused(f"{name} no longer has a sheet.")
            sides.append(side)
        return sides

    def _own(self, new: ChallengeRecord, fields: Fields, named: ChallengeRecord | None) -> Party:
        """Who acts: the one in “character”, or else the asker's side in the scene that is named."""
        if "character" in fields:
            own = self._party(fields["character"], new.moment)
        else:
            records = [named, *reversed(self._scene(new))] if named else []
            sides = (side for record in records for side in self._sides(record, new.moment) if side.name)
            player = "" if "against" in fields else new.by
            if not (theirs := next((side for side in sides if side.owner == player), None)):
                raise Refused("Who acts? Fill in “character” with a link to the character's page.")
            own = theirs
        if not own.number and "against" not in fields:
            hint = " A creature needs its value in “against”." * self._narrates(new)
            raise Refused(
                f"{quoted(own.name)} had no character sheet when this was asked. Link to its page.{hint}"
            )
        self._require_player_of(own, new)
        return own

    def _opponent(
        self, new: ChallengeRecord, fields: Fields, own: Party, follows: ChallengeRecord | None
    ) -> Party:
        """The other side, which has no name if there is none."""
        other = Party(0, "an opponent" if "against" in fields else "")
        if typed := fields.get("opponent"):
            other = self._party(typed, new.moment)
            if not other.number and LINK.fullmatch(typed) and "against" not in fields:
                raise Refused(
                    f"{quoted(other.name)} has no character sheet. Check the title; or name the opponent"
                    " without a link, and staff or a narrator can answer for it."
                )
        elif follows and follows.versus and "difficulty" not in fields:
            sides = self._sides(follows, new.moment)
            other = {sides[0].key: sides[1], sides[1].key: sides[0]}.get(own.key, other)
        if not own.number and (not other.number or move_fields(new)):
            raise Refused("A creature acts with its value alone, against an “opponent” who has a sheet.")
        if other.key == own.key:
            raise Refused("A character cannot be its own opponent.")
        if own.number and other.number and "against" in fields:
            raise Refused(f"{other.name} has a sheet, and answers with it. Remove “against”.")
        if own.number and other.number and other.game != own.game:
            raise Refused(f"{own.name} and {other.name} have sheets for different games.")
        return other

    def _require_player_of(self, party: Party, new: ChallengeRecord) -> None:
        if party.owner == new.by or self._narrates(new):
            return
        if not party.number:
            raise Refused(f"Only staff or a narrator can play {party.name}, which has no sheet.")
        owner = f"its owner, {party.owner}," if party.owner and not party.is_private else "its owner,"
        raise Refused(f"{new.by} asked for {party.name}, and only {owner} staff or a narrator can.")

    def _referee(self, sheet: Party) -> SceneReferee[Any]:
        game = self.context.games[sheet.game]
        if not (referee := scene_referee(game)):
            raise Refused(f"The bot has no dice for {game.title}.")
        return referee

    def _move(self, sheet: Party, record: ChallengeRecord, scene: list[ChallengeRecord]) -> Move:
        """A record's move, once the game's referee has found that it can be rolled."""
        referee, fields = self._referee(sheet), move_fields(record)
        if unknown := [name for name in fields if name not in referee.fields]:
            title = self.context.games[sheet.game].title
            raise Refused(f"{title} has no “{unknown[0]}”. It has {listed(referee.fields)}.")
        if sheet.contestant is None:
            raise Refused(sheet.remark)
        move = Move(sheet.contestant, fields, past_moves(open_conflict(scene), sheet.number))
        # A referee's reason may list what is on the sheet.
        with _refusing(f"This does not fit the sheet of {sheet.name}, which is private." * sheet.is_private):
            referee.check(move, bool(record.versus))
        return move

    def _roll(self, referee: SceneReferee[Any], move: Move | int, against: Move | int | None, id: str) -> str:
        if not self.dice:
            return NOT_ROLLED
        with _refusing():
            if isinstance(move, Move):
                return referee.roll(move, against, self.dice(id))
            assert isinstance(against, Move)
            return referee.roll_for_creature(move, against, self.dice(id))

    def _value(self, new: ChallengeRecord, fields: Fields) -> int | None:
        if "against" not in fields:
            return None
        if not self._narrates(new):
            raise Refused("Only staff or a narrator can give an opponent's value. Name it in “opponent”.")
        if (value := as_number(fields["against"])) is None or value < 1:
            raise Refused("“against” takes a creature's value, as a whole number from 1 up.")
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


@contextmanager
def _refusing(reason: str = "") -> Iterator[None]:
    """Turn a referee's objection into a refusal."""
    try:
        yield
    except WikibotError as error:
        raise Refused(reason or str(error)) from None


def _meanings(referee: SceneReferee[Any], move: Move | None) -> MeaningOf:
    """Reads records as moves of the character who makes this one. All of a creature's moves are alike."""

    @cache
    def of_fields(*fields: tuple[str, str]) -> Meaning | None:
        with suppress(WikibotError):
            return move and referee.meaning(Move(move.character, dict(fields)))
        return None

    return lambda record: of_fields(*move_fields(record).items())


def _fatigue(referee: SceneReferee[Any], *halves: tuple[Move | int | None, ChallengeRecord]) -> str:
    """What each side with a sheet has lost in the conflict, once its half of a roll is counted."""
    moves = ((move, past_moves([record], record.sheet)) for move, record in halves if isinstance(move, Move))
    return " ".join(filter(None, (referee.fatigue(m.character, [*m.earlier, *last]) for m, last in moves)))
