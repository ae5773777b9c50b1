"""Replays a page's history, deciding for each revision whether it is staff's doing."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from wikibot.history.provenance import Provenance
from wikibot.history.record_tracking import Act, Slot, can_revert
from wikibot.history.staff import Staff
from wikibot.model.content import Content
from wikibot.model.page import Page, Revision

S = TypeVar("S")
Moment = tuple[int, int]

NOT_STAFF = "who was not staff at the time"
HIDDEN_AUTHOR = "whose name is hidden"
AFTER_GAP = "but the history before that edit is incomplete"
FROM_SUBST = "but in an edit that expanded someone's leftover subst:"


@dataclass(frozen=True)
class History(Generic[S]):
    page: Page
    before: S
    standings: list[S]
    """The standing after each revision."""

    def at(self, moment: Moment | None) -> S:
        """The standing at a moment, or now."""
        if moment is None:
            return self.standings[-1]
        count = bisect_right(self.page.revisions, moment, key=lambda revision: revision.moment)
        return self.standings[count - 1] if count else self.before


def replay(
    page: Page,
    staff: Staff,
    start: S,
    advance: Callable[[S, Content, Act], S],
    slots_of: Callable[[S], Collection[Slot[Any]]] = lambda _: (),
) -> History[S]:
    standings: list[S] = []
    by_text: dict[str | None, S] = {}
    standing, previous, provenance = start, Content(), Provenance()
    for index, revision in enumerate(page.revisions):
        content = page.content(revision)
        doubt = _doubt(page, index, previous, content, staff)
        is_revert = revision.digest in by_text and _can_revert(revision, staff)
        act = Act(revision, doubt, provenance.follow(revision, not doubt, is_revert, previous, content))
        if content.refusal:
            pass
        elif is_revert and can_revert(slots_of(standing), slots_of(by_text[revision.digest])):
            # The step still runs, to record what the revert removes in case staff later undo it.
            advance(standing, content, act)
            standing = by_text[revision.digest]
        else:
            standing = advance(standing, content, act)
        standings.append(standing)
        by_text[revision.digest], previous = standing, content
    return History(page, start, standings)


def is_complete(page: Page) -> bool:
    """Whether every revision is there, with its text."""
    return all(revision.digest and not page.follows_gap(n) for n, revision in enumerate(page.revisions))


def _can_revert(revision: Revision, staff: Staff) -> bool:
    # The bot may run under a staff login, and its counts may happen to recreate an earlier text.
    return staff.saved(revision) and revision.job is None


def _doubt(page: Page, index: int, previous: Content, content: Content, staff: Staff) -> str | None:
    revision = page.revisions[index]
    if not page.has_history:
        return None
    if revision.user is None:
        return HIDDEN_AUTHOR
    if previous.refusal or page.follows_gap(index):
        return AFTER_GAP
    if not staff.saved(revision):
        return NOT_STAFF
    if previous.leftovers and Counter(previous.leftovers) - Counter(content.leftovers):
        return FROM_SUBST
    return None


def by_whom(act: Act) -> str:
    """For example "on 2024-03-01 by Alice", with the doubt when it is more than not being staff."""
    revision = act.revision
    author = f"on {revision.day} by {revision.user or 'someone'}"
    return author if act.doubt in (None, NOT_STAFF) else f"{author}, {act.doubt}"
