"""Finds what a move repeats: a result that still stands in its scene, and earlier tries on any page."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from wikibot.challenges.dice.base import as_number
from wikibot.challenges.dice.moves import Meaning
from wikibot.challenges.records import DAY, ChallengeRecord
from wikibot.words import fold

_LATELY = 7 * DAY
MeaningOf = Callable[[ChallengeRecord], Meaning | None]
"""Gives None for an earlier move that the character could no longer make."""


def standing_result(
    new: ChallengeRecord, value: int | None, scene: list[ChallengeRecord], meaning_of: MeaningOf
) -> ChallengeRecord | None:
    """The roll in this scene whose result a move keeps. `value` is a creature's, if one has been given.

    A kind of contest keeps its first result. A move of no kind keeps that of the same move for a day.
    """
    meaning = meaning_of(new)
    for record in _rolls(new, scene):
        if new.versus:
            is_kept = fold(record.contest) == fold(new.contest) and value in (None, value_in(record, scene))
        elif new.contest:
            old = meaning_of(record)
            is_as_hard = bool(old and meaning and old.difficulty == meaning.difficulty)
            is_kept = fold(record.contest) == fold(new.contest) and is_as_hard
        else:
            is_kept = new.moment[0] - record.moment[0] < DAY and meaning_of(record) == meaning
        if is_kept:
            return record
    return None


def with_earlier_tries(
    new: ChallengeRecord, known: Iterable[ChallengeRecord], meaning_of: MeaningOf
) -> ChallengeRecord:
    meaning, recent = meaning_of(new), (r for r in known if abs(new.moment[0] - r.moment[0]) < _LATELY)
    if not (tries := [record for record in _rolls(new, recent) if meaning_of(record) == meaning]):
        return new
    last = max(tries, key=lambda record: record.order)
    return replace(
        new, tries=len(tries), earlier=last.id, earlier_result=last.result, earlier_title=last.title
    )


def value_in(record: ChallengeRecord, scene: list[ChallengeRecord]) -> int | None:
    """The value that a narrator gave a creature in either half of a roll."""
    halves = (dict(other.request) for other in scene if other.roll == record.roll)
    return next((as_number(fields["against"]) for fields in halves if "against" in fields), None)


def _rolls(new: ChallengeRecord, records: Iterable[ChallengeRecord]) -> Iterable[ChallengeRecord]:
    """Those in which dice were rolled between the same two sides."""
    sides = (new.actor, new.opponent)
    return (r for r in records if (r.actor, r.opponent) == sides and r.has_outcome and not r.kept)
