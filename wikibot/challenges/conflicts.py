"""A conflict is the part of a scene since it was last closed. Fatigue carries from roll to roll within it."""

from wikibot.challenges.dice.moves import PastMove
from wikibot.challenges.records import CLOSED, CLOSING, WAITING, ChallengeRecord
from wikibot.challenges.requests import move_fields


def open_conflict(scene: list[ChallengeRecord]) -> list[ChallengeRecord]:
    closes = [place for place, record in enumerate(scene) if record.result == CLOSED]
    return scene[max(closes, default=-1) + 1 :]


def past_moves(conflict: list[ChallengeRecord], sheet: int) -> list[PastMove]:
    own = (record for record in conflict if record.sheet == sheet and record.has_outcome)
    return [PastMove(move_fields(r), r.opponent, r.result, not r.kept) for r in own]


def parties_to(conflict: list[ChallengeRecord]) -> set[str]:
    return {key for record in conflict for key in _engaged_by(record)}


def yet_to_close(conflict: list[ChallengeRecord]) -> list[str]:
    """The names of those who have not asked to close it since they last took part."""
    names: dict[str, str] = {}
    for record in conflict:
        names |= _engaged_by(record)
        if record.result == CLOSING:
            names.pop(record.actor, None)
    return [name if key.startswith("#") else f"{name} (by a narrator)" for key, name in names.items()]


def _engaged_by(record: ChallengeRecord) -> dict[str, str]:
    """Those who are in a conflict because of a record: they fought, wait to fight, or paid a cost."""
    if record.has_outcome and record.versus:
        return {record.actor: record.name, record.opponent: record.versus}
    return (
        {record.actor: record.name}
        if record.result == WAITING or (record.has_outcome and "cost" in move_fields(record))
        else {}
    )
