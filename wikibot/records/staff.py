"""Who counted as staff or as a narrator, and when."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, time
from typing import NamedTuple

from wikibot.config.settings import StaffAccount, StaffSettings
from wikibot.model.groups import Account, Groups, RightsChange
from wikibot.model.page import Revision


class Period(NamedTuple):
    """A stretch of time, in seconds since the epoch. Both ends are included."""

    start: float
    end: float


@dataclass(frozen=True)
class Staff:
    """When each user was named as staff, was in a staff group, and was in a group that rules them out."""

    by_name: Mapping[str, list[Period]] = field(default_factory=dict)
    by_group: Mapping[str, list[Period]] = field(default_factory=dict)
    excepted: Mapping[str, list[Period]] = field(default_factory=dict)
    narrators: "Staff | None" = None
    """The same for narrators, who may record plots and nothing else. None if the settings name none."""

    upgraded: float = math.inf
    """When the wiki was upgraded to format 3. From then on, staff decide only by plain edits."""

    @classmethod
    def of(cls, settings: StaffSettings, more_names: tuple[str, ...], groups: Groups) -> "Staff":
        accounts = (*settings.accounts, *(StaffAccount(name=name) for name in more_names))
        excepted, named = _periods(groups, settings.except_groups), settings.narrators
        narrators = cls(_by_name(groups, named.accounts), _periods(groups, named.groups), excepted)
        return cls(
            _by_name(groups, accounts),
            _periods(groups, settings.groups),
            excepted,
            None if narrators.is_empty else narrators,
        )

    def is_narrator(self, user: str | None, when: float) -> bool:
        """Whether an account was a narrator, and not staff, at a time in seconds since the epoch."""
        return bool(self.narrators and self.narrators.includes(user, when)) and not self.includes(user, when)

    def narrator_saved(self, revision: Revision) -> bool:
        return self.is_narrator(revision.user, revision.time)

    def saved(self, revision: Revision) -> bool:
        return self.includes(revision.user, revision.time)

    def includes(self, user: str | None, when: float) -> bool:
        if user not in self.by_name and user not in self.by_group:
            return False

        def within(periods: Mapping[str, list[Period]]) -> bool:
            return any(start <= when <= end for start, end in periods.get(user or "", ()))

        return within(self.by_name) or (within(self.by_group) and not within(self.excepted))

    @property
    def is_empty(self) -> bool:
        return not self.by_name and not self.by_group


def _by_name(groups: Groups, accounts: Iterable[StaffAccount]) -> dict[str, list[Period]]:
    periods = defaultdict(list)
    for account in accounts:
        periods[groups.name_of(Account(account.name, account.id))].append(_named_period(account))
    return dict(periods)


def _named_period(account: StaffAccount) -> Period:
    return Period(
        datetime.combine(account.since, time.min, UTC).timestamp() if account.since else -math.inf,
        datetime.combine(account.until, time.max, UTC).timestamp() if account.until else math.inf,
    )


def _periods(groups: Groups, names: list[str]) -> dict[str, list[Period]]:
    changes: dict[str, list[RightsChange]] = {user: [] for user in groups.members}
    for change in groups.changes:
        changes.setdefault(change.user, []).append(change)
    periods = {
        user: [
            period
            for name in names
            for period in _membership(name, log, name in groups.members.get(user, ()))
        ]
        for user, log in sorted(changes.items())
    }
    return {user: found for user, found in periods.items() if found}


def _membership(group: str, log: list[RightsChange], is_member: bool) -> Iterator[Period]:
    """Yield a user's periods in one group. One with no logged start reaches all the way back.

    One that has ended with no log entry and no expiry is left out, since nothing tells how long it lasted.
    """
    start: float | None = None
    expiry, last_end = math.inf, -math.inf
    for change in log:
        if start is not None and expiry < change.time:
            yield Period(start, expiry)
            start, last_end = None, expiry
        elif start is None and group in change.old:
            start = last_end
        if group in change.new:
            start, expiry = change.time if start is None else start, change.new[group]
        elif start is not None:
            yield Period(start, change.time)
            start, last_end = None, change.time
    if start is not None and (is_member or expiry < math.inf):
        yield Period(start, expiry)
    elif start is None and is_member:
        yield Period(last_end, math.inf)
