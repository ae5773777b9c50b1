"""The baseline: what an approved character may no longer lower or drop."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any, NamedTuple

from wikibot.model.findings import Finding
from wikibot.progression.changes import lowering, renaming
from wikibot.progression.required_reductions import (
    MOST_CHANGES,
    Errors,
    at_level,
    best_cure,
    eases,
    errors_among,
)
from wikibot.systems.base import System
from wikibot.systems.model import Build, Career, Funds, Key, Step, Trait, level_of


class Unread(NamedTuple):
    """A revision whose build is unknown."""

    time: int


class _Purchase(NamedTuple):
    trait: Trait
    since: int


class Baseline:
    """Walks from the latest approval to today.

    Each step is judged by the funds that were known at its time, so that a late or backdated award cannot
    turn what a note once asked for into an error.
    """

    def __init__(
        self,
        system: System[Any],
        approved: Step,
        later: Sequence[Step | Unread],
        funds_at: Callable[[int], Funds | None],
        funds_now: Funds | None,
    ) -> None:
        self._system, self._approved, self._funds_at = system, approved, funds_at
        self._settle_seconds = system.progression.settle_hours * 3600
        self._build, self._traits = approved.build, dict(approved.build)
        self._settling: dict[Key, list[_Purchase]] = {}
        self._traded: set[Key] = set()
        self._renamed_from: dict[Key, Trait] = {}
        self._first_listings: dict[Key, Step] = {}
        standing: Step | None = None
        for step in later:
            if standing:
                self._stand_until(standing, step.time)
            standing = step if isinstance(step, Step) else None
            if standing:
                self._take(standing)
        self._allow_required(funds_now)

    @property
    def renamed(self) -> frozenset[Key]:
        return frozenset(self._renamed_from)

    @property
    def returnable(self) -> tuple[str, ...]:
        """What was bought since; and what was changed, such as a race, since its price may have too."""
        held = (trait for trait in self._build.values() if not trait.ranked)
        changed = (trait for trait in held if self._traits.get(trait.key, trait) != trait)
        return tuple(filter(None, (trait.label for trait in (*self._raised(), *changed))))

    def findings(self) -> Iterator[Finding]:
        for trait in self._lowered():
            yield lowering(trait, level_of(self._traits, trait.key), self._build)
        for key, old in self._renamed_from.items():
            if new := self._build.get(key):
                yield renaming(old, new)

    def _take(self, step: Step) -> None:
        before, self._build = self._build, step.build
        for key in step.build:
            self._first_listings.setdefault(key, step)
        for key, purchases in list(self._settling.items()):
            purchases[:] = [bought for bought in purchases if bought.trait.level <= level_of(step.build, key)]
            if not purchases:
                del self._settling[key]
        self._follow_renames()
        if self._lowered():
            self._allow_required(self._funds_at(step.time))
        # What came in by the same edit as a forbidden lowering must be free to go out with it again.
        lowered = self._lowered()
        if not lowered:
            self._traded.clear()
        elif any(level_of(step.build, trait.key) < level_of(before, trait.key) for trait in lowered):
            self._traded |= {t.key for t in self._raised() if t.level > level_of(before, t.key)}
        self._start_settling(step, step.time)

    def _stand_until(self, step: Step, end: int) -> None:
        latest_start = end - self._settle_seconds
        if latest_start > step.time:
            # A purchase that was too dear, or too soon, may have become lawful while it stood.
            self._start_settling(step, latest_start)
        for key, purchases in self._settling.items():
            for bought in purchases:
                if bought.since <= latest_start and bought.trait.level > level_of(self._traits, key):
                    self._traits[key] = bought.trait
            purchases[:] = [bought for bought in purchases if bought.since > latest_start]

    def _start_settling(self, step: Step, time: int) -> None:
        waiting = [
            (trait, lawful)
            for trait in self._raised()
            if trait.key not in self._traded and trait.level > (lawful := self._lawful_level(trait.key))
        ]
        if not waiting:
            return
        # Nothing is paid for by lowering something else.
        undone = {trait.key for trait in self._lowered()}
        build = {key: trait for key, trait in step.build.items() if key not in undone}
        build |= {key: trait for key, trait in self._traits.items() if key in undone}
        errors = self._errors_in(step, build, time)
        for trait, lawful in waiting if not errors or len(waiting) <= MOST_CHANGES else ():
            if not errors or not eases(errors, self._errors_in(step, at_level(build, trait, lawful), time)):
                self._settling.setdefault(trait.key, []).append(_Purchase(trait, time))

    def _lawful_level(self, key: Key) -> int:
        purchases = self._settling.get(key)
        return purchases[-1].trait.level if purchases else level_of(self._traits, key)

    def _follow_renames(self) -> None:
        for key, old in list(self._renamed_from.items()):
            if key in self._build and old.key in self._build and key in self._traits:
                # With both on the sheet, it was a new purchase after all.
                del self._renamed_from[key], self._traits[key]
                self._traits[old.key] = old
        lowered, newcomers = self._lowered(), defaultdict(list)
        for trait in reversed(self._raised() if lowered else []):
            newcomers[self._system.rename_group(trait)].append(trait)
        for old in lowered:
            if (group := self._system.rename_group(old)) and newcomers[group]:
                new = newcomers[group].pop()
                first = self._renamed_from.pop(old.key, old)
                del self._traits[old.key]
                self._traits[new.key] = new
                if first.key != new.key:
                    self._renamed_from[new.key] = first

    def _allow_required(self, funds: Funds | None) -> None:
        """Lower the baseline towards the build, as far as that cures the baseline's own errors.

        Later purchases are left out: else one could overspend on purpose, and be told to drop something old.
        """
        errors_of = partial(self._errors, funds=funds)
        while lowered := self._lowered():
            if (cured := best_cure(self._traits, lowered, self._build, errors_of)) is None:
                return
            self._traits = cured

    def _lowered(self) -> list[Trait]:
        return [
            trait
            for key, trait in {**self._build, **self._traits}.items()
            if level_of(self._build, key) < level_of(self._traits, key)
            and not self._system.may_lower(trait, self._build)
        ]

    def _raised(self) -> list[Trait]:
        return [
            self._build.get(key) or replace(trait, level=0)
            for key, trait in {**self._traits, **self._build}.items()
            if level_of(self._build, key) > level_of(self._traits, key)
        ]

    def _errors(self, build: Build, funds: Funds | None) -> Errors:
        return errors_among(self._system.check(build, funds))

    def _errors_in(self, step: Step, build: Build, time: int) -> Errors:
        # To keep the walk linear, the career has only the steps that first listed one of these traits.
        firsts = {
            (first.time, first.revision): first for first in map(self._first_listings.get, build) if first
        }
        earlier = (firsts[moment] for moment in sorted(firsts) if firsts[moment] is not step)
        day = datetime.fromtimestamp(time, UTC).date()
        career = Career(self._approved, (*earlier, replace(step, build=build)), day, self.renamed)
        return self._errors(build, self._funds_at(time)) | errors_among(self._system.check_career(career))
