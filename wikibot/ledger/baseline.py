"""The baseline: what an approved character may no longer lower or drop."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from wikibot.findings import Finding, define
from wikibot.systems.base import System
from wikibot.systems.model import Build, Career, Funds, Key, Step, Trait, level_of
from wikibot.words import quoted

TRAIT_LOWERED = define(
    "trait-lowered",
    "error",
    """After approval, nothing is lowered or dropped and no new penalty is taken, even when the total stays
    the same. A later purchase can be taken back until it has stood for the settling time. Lowering only as
    far as another error requires is always allowed. Staff accept anything else by approving again.""",
)
ITEM_RENAMED = define(
    "item-renamed",
    "review",
    """An item was replaced by another of the same kind and price. Staff decide whether it is a new name or a
    new purchase, and approve the sheet again.""",
)

Errors = dict[tuple[str, str], int]
_LONGEST_DESCENT = 50
"""A rank is lowered a step at a time, unless it is a wild number."""


class Unread(NamedTuple):
    """A revision whose build is unknown."""

    time: int


class _Purchase(NamedTuple):
    trait: Trait
    since: int


class Baseline:
    """Walks from the latest approval to today."""

    def __init__(
        self,
        system: System[Any],
        approved: Step,
        later: Sequence[Step | Unread],
        funds_on: Callable[[date], Funds | None],
        today: date,
    ) -> None:
        self._system, self._approved, self._funds_on, self._today = system, approved, funds_on, today
        self._settle_seconds = system.progression.settle_hours * 3600
        self._traits = dict(approved.build)
        self._settling: dict[Key, list[_Purchase]] = {}
        self._renamed_from: dict[Key, Trait] = {}
        self._steps: list[Step] = []
        standing: Step | None = None
        for step in later:
            if standing:
                self._stand_until(standing, step.time)
            standing = step if isinstance(step, Step) else None
            if standing:
                self._take(standing)
        if self._steps:
            self._allow_required(self._build, max(today, self._steps[-1].day))

    @property
    def career(self) -> Career:
        return Career(self._approved, tuple(self._steps), self._today, frozenset(self._renamed_from))

    @property
    def returnable(self) -> tuple[str, ...]:
        return tuple(trait.label for trait in self._raised(self._build))

    def findings(self) -> Iterator[Finding]:
        build = self._build
        for trait in self._lowered(build):
            now, level = build.get(trait.key), level_of(self._traits, trait.key)
            at = now or replace(trait, line=None)
            if trait.ranked:
                was, is_now = trait.rank_text(level), trait.rank_text(level_of(build, trait.key))
                message, fix = f"{trait.label} went down from {was} to {is_now}.", f"Put it back to {was}"
            else:
                message, fix = f"The {trait.kind} {trait.label} is no longer on the sheet.", "Put it back"
            fix += ", or ask staff to approve the change."
            yield TRAIT_LOWERED(
                message, fix, at, subject=trait.subject, extent=level - level_of(build, trait.key)
            )
        for key, old in self._renamed_from.items():
            if new := build.get(key):
                message = f"The {old.kind} {quoted(old.label)} has become {quoted(new.label)}."
                fix = "Nothing to do: staff will look at it and approve the sheet again."
                yield ITEM_RENAMED(message, fix, new, subject=new.subject)

    @property
    def _build(self) -> Build:
        return (self._steps[-1] if self._steps else self._approved).build

    def _take(self, step: Step) -> None:
        self._steps.append(step)
        for key, purchases in self._settling.items():
            purchases[:] = [bought for bought in purchases if bought.trait.level <= level_of(step.build, key)]
        self._follow_renames(step.build)
        self._allow_required(step.build, step.day)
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
        errors = None
        day = datetime.fromtimestamp(time, UTC).date()
        for trait in self._raised(step.build):
            purchases = self._settling.setdefault(trait.key, [])
            lawful = max([level_of(self._traits, trait.key), *(bought.trait.level for bought in purchases)])
            if trait.level <= lawful:
                continue
            errors = self._errors_in(step, step.build, day) if errors is None else errors
            if not errors or not _eases(
                errors, self._errors_in(step, at_level(step.build, trait, lawful), day)
            ):
                purchases.append(_Purchase(trait, time))

    def _follow_renames(self, build: Build) -> None:
        for old in self._lowered(build):
            group = self._system.rename_group(old)
            new = next((t for t in self._raised(build) if self._system.rename_group(t) == group), None)
            if group and new:
                first = self._renamed_from.pop(old.key, old)
                del self._traits[old.key]
                self._traits[new.key] = new
                if first.key != new.key:
                    self._renamed_from[new.key] = first

    def _allow_required(self, build: Build, day: date) -> None:
        """Lower the baseline towards the build, as far as that cures the baseline's own errors.

        Later purchases are left out: else one could overspend on purpose, and be told to drop something old.
        """
        while (lowered := self._lowered(build)) and (errors := self._errors(self._traits, day)):
            cures = [cure for trait in lowered if (cure := self._least_cure(trait, build, errors, day))]
            if not cures:
                return
            self._traits = min(cures, key=lambda cure: cure[0])[1]

    def _least_cure(
        self, trait: Trait, build: Build, errors: Errors, day: date
    ) -> tuple[tuple[int, int], dict[Key, Trait]] | None:
        """The smallest step down in one trait that eases an error, and how much is then still wrong."""
        top = level_of(self._traits, trait.key)
        bottom = level_of(build, trait.key)
        whole_way = [bottom] if top - bottom > _LONGEST_DESCENT else []
        for level in whole_way or range(top - 1, bottom - 1, -1):
            traits = at_level(self._traits, trait, level)
            if _eases(errors, left := self._errors(traits, day)):
                return (len(left), sum(left.values())), traits
        return None

    def _lowered(self, build: Build) -> list[Trait]:
        traits = {**build, **self._traits}
        return [
            trait
            for key, trait in traits.items()
            if level_of(build, key) < level_of(self._traits, key) and not self._system.may_lower(trait, build)
        ]

    def _raised(self, build: Build) -> list[Trait]:
        return [
            build.get(key) or replace(trait, level=0)
            for key, trait in {**self._traits, **build}.items()
            if level_of(build, key) > level_of(self._traits, key)
        ]

    def _errors(self, build: Build, day: date) -> Errors:
        return _as_errors(self._system.check(build, self._funds_on(day)))

    def _errors_in(self, step: Step, build: Build, day: date) -> Errors:
        career = Career(self._approved, (*self._steps[:-1], replace(step, build=build)), day)
        return self._errors(build, day) | _as_errors(self._system.check_career(career))


def at_level(build: Build, trait: Trait, level: int) -> dict[Key, Trait]:
    changed = {**build, trait.key: replace(trait, level=level)}
    if not level:
        del changed[trait.key]
    return changed


def _as_errors(findings: Iterable[Finding]) -> Errors:
    return {finding.identity: finding.extent for finding in findings if finding.severity == "error"}


def _eases(before: Errors, after: Errors) -> bool:
    return any(error not in after or after[error] < extent for error, extent in before.items())
