"""User groups, as a source reports them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

BOT_GROUP = "bot"


class RightsChange(NamedTuple):
    user: str
    time: int
    old: frozenset[str]
    new: Mapping[str, float]
    """Each group, with the time at which it expires: infinity for never."""


@dataclass(frozen=True)
class Groups:
    members: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """Each user's groups today."""
    changes: tuple[RightsChange, ...] = ()
    """Oldest first."""

    @property
    def bots(self) -> set[str]:
        return {user for user, groups in self.members.items() if BOT_GROUP in groups}
