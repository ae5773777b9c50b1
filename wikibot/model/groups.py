"""User groups, as a source reports them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from wikibot.wikitext.titles import user_name

BOT_GROUP = "bot"


class Account(NamedTuple):
    """An account as the settings name it. The id tells apart accounts that have had the same name."""

    name: str
    id: int | None = None


class RightsChange(NamedTuple):
    """One entry of the user rights log: a user's groups before and after."""

    user: str
    time: int
    old: frozenset[str]
    new: Mapping[str, float]
    """Each group, with the time at which it expires: infinity for never."""


@dataclass(frozen=True)
class Groups:
    """What a source knows about its users. Only a live wiki knows anything."""

    members: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """Each user's groups today."""
    changes: tuple[RightsChange, ...] = ()
    """Oldest first."""
    current_names: Mapping[Account, str] = field(default_factory=dict)

    def name_of(self, account: Account) -> str:
        """The name under which histories show this account today, which differs if it was renamed."""
        return self.current_names.get(account) or user_name(account.name)

    @property
    def bots(self) -> set[str]:
        return {user for user, groups in self.members.items() if BOT_GROUP in groups}
