"""A page's state through its history."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Generic, TypeVar

from wikibot.model.page import Page

S = TypeVar("S")
Moment = tuple[int, int]


@dataclass(frozen=True)
class History(Generic[S]):
    """A page's state, such as its tracked entries, before its first revision and after each."""

    page: Page
    before: S
    states: list[S]
    """The state after each revision."""

    def at(self, moment: Moment | None) -> S:
        """Return the state at a moment; or, given None, the latest."""
        if moment is None:
            return self.states[-1]
        count = bisect_right(self.page.revisions, moment, key=lambda revision: revision.moment)
        return self.states[count - 1] if count else self.before


def is_complete(page: Page) -> bool:
    """Whether every revision is there, with its text."""
    return all(revision.digest and not page.follows_gap(n) for n, revision in enumerate(page.revisions))
