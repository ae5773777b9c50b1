"""A character's dated history of purchases."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Any

from wikibot.ledger.cures import at_level
from wikibot.systems.base import System
from wikibot.systems.model import Build, Funds, Step, Trait, level_of


@dataclass(frozen=True)
class Purchase:
    date: date
    item: str
    points: int | None
    """What it cost; negative when it gave BP back. None in a system without BP."""
    user: str | None
    affordable: bool | None
    revision: int


def purchases(
    system: System[Any], steps: Sequence[Step], funds_on: Callable[[date], Funds | None]
) -> Iterator[Purchase]:
    total = system.spent(steps[0].build) if len(steps) > 1 else 0
    for before, step in pairwise(steps):
        build, funds = before.build, funds_on(step.day)
        affordable = system.affords(step.build, funds) if funds else None
        for item, trait, level in _changes(before.build, step.build):
            build = at_level(build, trait, level)
            points, total = (spent := system.spent(build)) - total, spent
            is_affordable = (affordable or points <= 0) if funds else None
            yield Purchase(step.day, item, points if funds else None, step.user, is_affordable, step.revision)


def _changes(before: Build, after: Build) -> Iterator[tuple[str, Trait, int]]:
    for key, trait in {**before, **after}.items():
        old, new = level_of(before, key), level_of(after, key)
        if trait.ranked and old != new:
            yield f"{trait.label} {trait.rank_text(old)} → {trait.rank_text(new)}", trait, new
        elif old != new:
            yield f"{'Added' if new else 'Removed'} {trait.kind} {trait.label}", trait, new
        elif not trait.ranked and before[key] != trait:
            yield f"Changed {trait.kind} {trait.label}".strip(), trait, new
