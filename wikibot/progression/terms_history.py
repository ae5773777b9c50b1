"""Follows an approved character through its edits and the changes of the rules, to find what it keeps."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time
from typing import Any

from wikibot.model.page import day_of
from wikibot.progression.decisions import DecidedChange
from wikibot.progression.terms import KeptBuild, Terms
from wikibot.systems.base import RuleChange, System
from wikibot.systems.model import Build, Funds, Key, Step, Trait, level_of


class TermsHistory:
    """A character's terms over time. It starts with those of a draft, which keeps nothing."""

    def __init__(self, system: System[Any]) -> None:
        self.now = Terms(system)
        self._earlier: list[Terms] = []
        self._ends: list[tuple[int, int]] = []

    def at(self, seconds: int, revision: int = 0) -> Terms:
        """The terms that an edit at this time met."""
        index = bisect_left(self._ends, (seconds, revision))
        return self._earlier[index] if index < len(self._earlier) else self.now

    def follow(
        self,
        changes: Sequence[RuleChange],
        steps: Sequence[Step],
        approvals: Collection[int],
        accepted: Sequence[DecidedChange],
        funds_on: Callable[[date], Funds | None],
    ) -> None:
        """Walk from the first approved build through the later `steps`, and the `changes` since then.

        `approvals` are the revisions that staff approved. A purchase that was approved, or has settled, is
        secure: it is given up only when staff accept that. So a slip or a vandal costs nobody an old price.
        """
        build = secure = steps[0].build
        raised_at: dict[Key, int] = {}
        events: list[tuple[int, int, RuleChange | Step]] = [(_midnight(c.day), -1, c) for c in changes]
        events += ((step.time, step.revision, step) for step in steps[1:])
        for seconds, revision, event in sorted(events, key=lambda event: event[:2]):
            latest_start = seconds - self.now.system.progression.settle_hours * 3600
            if settled := [key for key, start in raised_at.items() if start <= latest_start]:
                funds = funds_on(day_of(seconds))
                if not funds or self.now.affords(build, funds):
                    secure = _higher(secure, build, settled)
                    raised_at = {key: start for key, start in raised_at.items() if start > latest_start}
            if isinstance(event, RuleChange):
                kept = _higher(build, secure, (*secure, *build))
                terms = Terms(event.system, KeptBuild(kept, event, self.now))
            else:
                before, build, terms = build, event.build, self.now
                raised = (key for key in (*before, *build) if level_of(build, key) > level_of(before, key))
                raised_at |= dict.fromkeys(raised, seconds)
                for change in accepted:
                    if change.step.revision == revision:
                        terms, secure = _after_accepting(change, terms, secure)
                if revision in approvals:
                    secure, raised_at = build, {}
                terms = _keeping(terms, {**build, **_higher(secure, build, (*build, *secure))})
            self._earlier.append(self.now)
            self._ends.append((seconds, revision))
            self.now = terms


def _after_accepting(change: DecidedChange, terms: Terms, secure: Build) -> tuple[Terms, Build]:
    """Make one trait secure as staff accepted it. An item with a new name keeps the old one's price."""
    build, new = change.step.build, change.step.build.get(change.key)
    rest = {key: trait for key, trait in secure.items() if key != change.key}
    if not new:
        return terms, rest
    if change.code == "item-renamed":
        group = terms.system.rename_group
        gone = (key for key, trait in rest.items() if key not in build and group(trait) == group(new))
        if old := next(gone, None):
            terms = _renamed(terms, old, new)
            del rest[old]
    return terms, rest | {new.key: new}


def _renamed(terms: Terms, old: Key, new: Trait) -> Terms:
    if not terms.kept or old not in terms.kept.build:
        return terms
    build = {**{key: trait for key, trait in terms.kept.build.items() if key != old}, new.key: new}
    return Terms(terms.system, KeptBuild(build, terms.kept.change, _renamed(terms.kept.terms, old, new)))


def _keeping(terms: Terms, build: Build) -> Terms:
    """The same terms, once everything that this build lacks has been given up."""
    if not terms.kept:
        return terms
    old = terms.old_part(build)
    return Terms(terms.system, KeptBuild(old, terms.kept.change, _keeping(terms.kept.terms, old)))


def _higher(build: Build, other: Build, keys: Iterable[Key]) -> dict[Key, Trait]:
    """`build`, with each of these traits raised to its level in `other`."""
    raised = dict(build)
    for key in keys:
        if level_of(other, key) > level_of(build, key):
            raised[key] = other.get(key) or replace(build[key], level=0)
    return raised


def _midnight(day: date) -> int:
    return int(datetime.combine(day, time(), UTC).timestamp())
