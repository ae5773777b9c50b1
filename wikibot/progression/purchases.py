"""A character's dated history of purchases."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from wikibot.progression.required_reductions import MOST_CHANGES, at_level
from wikibot.progression.terms_history import TermsHistory
from wikibot.systems.model import Build, Funds, Step, Trait, level_of


@dataclass(frozen=True, slots=True)
class Purchase:
    """One change to an approved character, as its statement lists it."""

    date: date
    item: str
    points: int | None
    """What it cost; negative when it gave BP back. None in a system without BP."""
    user: str | None
    affordable: bool | None
    revision: int


def purchases(
    history: TermsHistory, steps: Sequence[Step], funds_on: Callable[[date], Funds | None]
) -> Iterator[Purchase]:
    """Yield each change between these builds, at the price that it had then."""
    total, last_terms = 0, None
    for before, step in pairwise(steps):
        if (terms := history.at(step.time, step.revision)) is not last_terms:
            total, last_terms = terms.spent(before.build), terms
        funds, spent = funds_on(step.day), terms.spent(step.build)
        is_within_means = funds and terms.affords(step.build, funds)
        for item, build in _one_by_one(before.build, step.build):
            points = (spent if build is step.build else terms.spent(build)) - total
            total += points
            affordable = bool(is_within_means or points <= 0) if funds else None
            yield Purchase(step.day, item, points if funds else None, step.user, affordable, step.revision)


def _one_by_one(build: Build, after: Build) -> Iterator[tuple[str, Build]]:
    """Split an edit into single changes, and yield each with the build after it."""
    changes = list(changes_between(build, after))
    if len(changes) > MOST_CHANGES:
        yield f"{len(changes)} changes", after
        return
    for number, (item, trait, level) in enumerate(changes, 1):
        build = after if number == len(changes) else at_level(build, trait, level)
        yield item, build


def changes_between(before: Build, after: Build) -> Iterator[tuple[str, Trait, int]]:
    """Yield each change in words, with its trait and the new level."""
    for key, trait in {**before, **after}.items():
        # A field that an edit left alone gives the very same trait, which needs no comparing.
        if before.get(key) is after.get(key):
            continue
        old, new = level_of(before, key), level_of(after, key)
        if trait.ranked and old != new:
            yield f"{trait.label} {trait.rank_text(old)} → {trait.rank_text(new)}", trait, new
        elif old != new:
            yield f"{'Added' if new else 'Removed'} {trait.kind} {trait.label}", trait, new
        elif not trait.ranked and before[key] != trait:
            yield f"Changed {trait.kind} {trait.label}".strip(), trait, new
