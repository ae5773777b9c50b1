"""The baseline: what an approved character may no longer lower or drop.

It starts as the build that staff last approved, and is carried through each later revision. A purchase
joins it once it has broken no rule for the settling time (48 hours unless house rules say otherwise), and
can be taken back until then. The baseline falls only as far as an error in it requires, such as overspending
after a dock. Each revision is judged by the funds known at its time, so that a late or backdated award
cannot turn what a note once asked for into an error. A change that staff accept joins the baseline at once,
and a purchase that they refuse never does, so that it can be taken back at any time.

    Day   Edit                      Baseline   Result
    1     Staff approve Combat +1   +1
    2     Alice raises it to +2     +1         The purchase starts to settle.
    3     She lowers it to +1       +1         Allowed, since it had not settled.
    4     She raises it to +2       +1         From day 6 the baseline is +2.
    9     She lowers it to +1       +2         An error: trait-lowered.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from wikibot.auditing.purchases.account import Account
from wikibot.auditing.purchases.questions import DecidedChange
from wikibot.auditing.purchases.replay import Accounts
from wikibot.auditing.purchases.required_reductions import (
    MOST_CHANGES,
    Errors,
    at_level,
    eases,
    errors_among,
    reduced,
)
from wikibot.games.model import Build, Career, Funds, Key, Step, Trait, level_of
from wikibot.model.findings import Finding, define
from wikibot.model.page import day_of
from wikibot.words import quoted

TRAIT_LOWERED = define(
    "trait-lowered",
    "error",
    """After approval, nothing is lowered or dropped and no new penalty is taken, even when the total stays
    the same. A later purchase can be taken back until it has stood for the settling time. Lowering only as
    far as another error requires is always allowed. Staff accept or refuse anything else on the
    dashboard.""",
)
ITEM_RENAMED = define(
    "item-renamed",
    "review",
    """An item was replaced by another of the same kind and price. Staff decide whether it is a new name or a
    new purchase, and accept or refuse it on the dashboard.""",
)


class UnknownBuild(NamedTuple):
    """A revision whose sheet is missing or cannot be read in full. Nothing settles while it stands."""

    time: int


class _SettlingPurchase(NamedTuple):
    trait: Trait
    since: int


class Baseline:
    """The baseline after walking from the `approved` build through the `later` ones.

    `by_others` gives, by revision, the traits that neither the owner nor staff wrote. They never settle.
    """

    def __init__(
        self,
        accounts: Accounts,
        approved: Step,
        later: Sequence[Step | UnknownBuild],
        funds_at: Callable[[int], Funds | None],
        funds_now: Funds | None,
        decided: Sequence[DecidedChange] = (),
        by_others: Mapping[int, frozenset[Key]] | None = None,
    ) -> None:
        self._game, self._funds_at, self._decided = accounts.now.game, funds_at, decided
        self._accounts, self._by_others = accounts, by_others or {}
        self._approved = with_accepted(approved, decided)
        self._build, self.traits = approved.build, dict(approved.build)
        self._settling: dict[Key, list[_SettlingPurchase]] = {}
        self._traded: set[Key] = set()
        self._renamed_from: dict[Key, Trait] = {}
        self._first_listings: dict[Key, dict[int, Step]] = defaultdict(dict)
        current: Step | None = None
        for step in later:
            if current:
                self._stand_until(current, step.time)
            current = step if isinstance(step, Step) else None
            if current:
                self._take(current)
        self._allow_required(accounts.now, funds_now)

    @property
    def renamed(self) -> frozenset[Key]:
        return frozenset(self._renamed_from)

    @property
    def returnable(self) -> tuple[str, ...]:
        """The labels of what may be given up: unsettled purchases, and changes such as a new race."""
        unranked = (trait for trait in self._build.values() if not trait.ranked)
        changed = (trait for trait in unranked if self.traits.get(trait.key, trait) != trait)
        return tuple(filter(None, (trait.label for trait in (*self._raised(), *changed))))

    def floors(self) -> dict[Key, list[tuple[int, int]]]:
        """The lowest level of each trait, and then each higher one with the time when it settles."""
        wait = self._game.progression.settle_hours * 3600
        return {
            key: [
                (level_of(self.traits, key), 0),
                *((each.trait.level, each.since + wait) for each in self._settling.get(key, ())),
            ]
            for key in {**self.traits, **self._settling}
        }

    def findings(self) -> Iterator[Finding]:
        for trait in self._lowered():
            yield _lowering(trait, level_of(self.traits, trait.key), self._build)
        for key, old in self._renamed_from.items():
            if new := self._build.get(key):
                message = f"The {old.kind} {quoted(old.label)} has become {quoted(new.label)}."
                fix = "Nothing to do: staff will look at it."
                yield ITEM_RENAMED(message, fix, new, subject=new.subject)

    def _take(self, step: Step) -> None:
        """Move on to the next build."""
        before, self._build = self._build, step.build
        for key, trait in step.build.items():
            waits = self._game.book.by_noun[trait.kind].table.wait_days
            self._first_listings[key].setdefault(trait.level if waits else 0, step)
        for key, purchases in list(self._settling.items()):
            purchases[:] = [bought for bought in purchases if bought.trait.level <= level_of(step.build, key)]
            if not purchases:
                del self._settling[key]
        self._follow_renames()
        for change in self._decided:
            if change.accepts and change.step.revision == step.revision:
                self._accept(change)
        if self._lowered():
            self._allow_required(self._accounts.at(step.time), self._funds_at(step.time))
        # What was raised in the same edit as a forbidden lowering never settles, so that both can be undone.
        lowered = self._lowered()
        if not lowered:
            self._traded.clear()
        elif any(level_of(step.build, trait.key) < level_of(before, trait.key) for trait in lowered):
            self._traded |= {t.key for t in self._raised() if t.level > level_of(before, t.key)}
        self._start_settling(step, step.time)

    def _accept(self, change: DecidedChange) -> None:
        """Take one trait into the baseline. Only a decision on a lowering can lower it."""
        key = change.key
        if change.code == TRAIT_LOWERED.code or level_of(self._build, key) >= level_of(self.traits, key):
            self.traits.pop(key, None)
            self._settling.pop(key, None)
            if key in self._build:
                self.traits[key] = self._build[key]
        if change.code == ITEM_RENAMED.code:
            self._renamed_from.pop(key, None)

    def _is_refused(self, trait: Trait, step: Step) -> bool:
        """Whether staff refused this purchase, in this form or in a later one."""
        return any(
            trait == refused or (trait.level >= refused.level and step.time <= change.step.time)
            for change in self._decided
            if change.key == trait.key and not change.accepts and change.code != TRAIT_LOWERED.code
            if (refused := change.step.build.get(change.key))
        )

    def _stand_until(self, step: Step, end: int) -> None:
        """Add to the baseline each purchase that has settled by the time `end`."""
        latest_start = end - self._accounts.at(step.time).game.progression.settle_hours * 3600
        if latest_start > step.time:
            # A purchase that was too dear, or too soon, may have become lawful while it stood.
            self._start_settling(step, latest_start)
        for key, purchases in self._settling.items():
            for bought in purchases:
                if bought.since <= latest_start and bought.trait.level > level_of(self.traits, key):
                    self.traits[key] = bought.trait
            purchases[:] = [bought for bought in purchases if bought.since > latest_start]

    def _start_settling(self, step: Step, time: int) -> None:
        """Start the clock for each new purchase that has no part in an error."""
        waiting = [
            (trait, lawful)
            for trait in self._raised()
            if trait.key not in self._traded and not self._is_refused(trait, step)
            if trait.key not in self._by_others.get(step.revision, ())
            if trait.level > (lawful := self._lawful_level(trait.key))
        ]
        if not waiting:
            return
        # Judge the purchases as if nothing had been lowered to pay for them.
        undone = {trait.key for trait in self._lowered()}
        build = {key: trait for key, trait in step.build.items() if key not in undone}
        build |= {key: trait for key, trait in self.traits.items() if key in undone}
        errors = self._errors_in(step, build, time)
        for trait, lawful in waiting if not errors or len(waiting) <= MOST_CHANGES else ():
            if not errors or not eases(errors, self._errors_in(step, at_level(build, trait, lawful), time)):
                self._settling.setdefault(trait.key, []).append(_SettlingPurchase(trait, time))

    def _lawful_level(self, key: Key) -> int:
        purchases = self._settling.get(key)
        return purchases[-1].trait.level if purchases else level_of(self.traits, key)

    def _follow_renames(self) -> None:
        """Take an item that was replaced by another of the same kind and price as renamed."""
        for key, old in list(self._renamed_from.items()):
            if key in self._build and old.key in self._build and key in self.traits:
                # With both on the sheet, it was a new purchase after all.
                del self._renamed_from[key], self.traits[key]
                self.traits[old.key] = old
        lowered, newcomers = self._lowered(), defaultdict(list)
        for trait in reversed(self._raised() if lowered else []):
            newcomers[self._game.rename_group(trait)].append(trait)
        for old in lowered:
            if (group := self._game.rename_group(old)) and newcomers[group]:
                new = newcomers[group].pop()
                first = self._renamed_from.pop(old.key, old)
                del self.traits[old.key]
                self.traits[new.key] = new
                if first.key != new.key:
                    self._renamed_from[new.key] = first

    def _allow_required(self, account: Account, funds: Funds | None) -> None:
        """Lower the baseline towards the build, as far as that lessens the baseline's own errors.

        Later purchases are left out, or a player could overspend on purpose in order to drop something old.
        """
        errors_of = partial(self._errors, account, funds=funds)
        while lowered := self._lowered():
            if (traits := reduced(self.traits, lowered, self._build, errors_of)) is None:
                return
            self.traits = traits

    def _lowered(self) -> list[Trait]:
        return [
            trait
            for key, trait in {**self._build, **self.traits}.items()
            if level_of(self._build, key) < level_of(self.traits, key)
            and not self._game.may_lower(trait, self._build)
        ]

    def _raised(self) -> list[Trait]:
        return [
            self._build.get(key) or replace(trait, level=0)
            for key, trait in {**self.traits, **self._build}.items()
            if level_of(self._build, key) > level_of(self.traits, key)
        ]

    def _errors(self, account: Account, build: Build, funds: Funds | None) -> Errors:
        return errors_among(account.check(build, funds))

    def _errors_in(self, step: Step, build: Build, time: int) -> Errors:
        # To keep the walk linear, the career has only the first listing of each trait or waiting rank.
        firsts = {first.moment: first for key in build for first in self._first_listings[key].values()}
        earlier = (firsts[moment] for moment in sorted(firsts) if firsts[moment] is not step)
        day = day_of(time)
        career = Career(self._approved, (*earlier, replace(step, build=build)), day, self.renamed)
        account = self._accounts.at(time)
        return self._errors(account, build, self._funds_at(time)) | errors_among(account.check_career(career))


def with_accepted(approved: Step, decided: Sequence[DecidedChange]) -> Step:
    """Return the approved build with each change that staff have accepted since."""
    build = dict(approved.build)
    for accepts, code, step, key, _ in decided:
        if not accepts:
            continue
        if key not in step.build:
            build.pop(key, None)
        elif code != TRAIT_LOWERED.code:
            build[key] = step.build[key]
        elif key in build:
            # Whatever else has changed about a lowered trait needs a decision of its own.
            build[key] = replace(build[key], level=min(build[key].level, step.build[key].level))
    return replace(approved, build=build)


def has_fallen(steps: Sequence[Step]) -> bool:
    """Whether anything is now lower than it has been. If not, there is no need to work out the baseline."""
    now = steps[-1].build
    penalties = [trait for trait in now.values() if trait.level < 0]
    return any(
        any(trait.level > level_of(now, key) for key, trait in step.build.items())
        or any(trait.key not in step.build for trait in penalties)
        for step in steps[:-1]
    )


def _lowering(trait: Trait, was: int, build: Build) -> Finding:
    now, at = level_of(build, trait.key), build.get(trait.key) or replace(trait, line=None)
    if trait.ranked:
        message = f"{trait.label} went down from {trait.rank_text(was)} to {trait.rank_text(now)}."
        fix = f"Put it back to {trait.rank_text(was)}"
    else:
        message, fix = f"The {trait.kind} {trait.label} is no longer on the sheet.", "Put it back"
    fix += ", or ask staff to approve the change."
    return TRAIT_LOWERED(message, fix, at, subject=trait.subject, extent=was - now)
