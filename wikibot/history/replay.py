"""Replays a page's history, deciding for each revision whether it is staff's doing."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from wikibot.history.provenance import Provenance
from wikibot.history.record_tracking import AttributedEdit, TrackedRecord, can_revert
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


def replay(
    page: Page,
    staff: Staff,
    start: S,
    step: Callable[[S, Content, AttributedEdit], S],
    records_of: Callable[[S], Collection[TrackedRecord[Any]]] = lambda _: (),
    finish: Callable[[S, Revision], S] = lambda state, _: state,
    unreadable: Callable[[Revision], tuple[str, ...]] = lambda _: (),
) -> History[S]:
    """Carry a state through a page's revisions with `step`, passing over those whose text cannot be read.

    When staff save an earlier text again, the state returns to what it last was with that text, provided
    that `can_revert` allows it for the records that `records_of` finds in the two states. Either way,
    `finish` then has the last word on the state after that revision. `unreadable` gives the text of each
    record in a revision that has a faulty field, and so is a remnant too.
    """
    states: list[S] = []
    by_text: dict[str | None, S] = {}
    state, previous, provenance = start, Content(), Provenance()
    for index, revision in enumerate(page.revisions):
        content = page.content(revision)
        if faulty := unreadable(revision):
            content = content._replace(remnants=content.remnants + faulty)
        reason = _why_untrusted(page, index, previous, content, staff)
        # The bot may run under a staff login, and its counts may happen to recreate an earlier text.
        is_revert = revision.digest in by_text and staff.saved(revision) and revision.job is None
        trace = provenance.follow(revision, not reason, is_revert, previous, content)
        edit = AttributedEdit(revision, reason, trace)
        if content.refusal:
            pass
        elif is_revert and can_revert(records_of(state), records_of(by_text[revision.digest])):
            # The step still runs, to record what the revert removes in case staff later undo it.
            step(state, content, edit)
            state = by_text[revision.digest]
        else:
            state = step(state, content, edit)
        state = finish(state, revision)
        states.append(state)
        by_text[revision.digest], previous = state, content
    return History(page, start, states)


def is_complete(page: Page) -> bool:
    """Whether every revision is there, with its text."""
    return all(revision.digest and not page.follows_gap(n) for n, revision in enumerate(page.revisions))


def _why_untrusted(page: Page, index: int, previous: Content, content: Content, staff: Staff) -> str | None:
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


def by_whom(edit: AttributedEdit) -> str:
    """For example "on 2024-03-01 by Alice", with any reason to distrust it besides its author."""
    revision = edit.revision
    author = f"on {revision.day} by {revision.user or 'someone'}"
    return author if edit.untrusted_reason in (None, NOT_STAFF) else f"{author}, {edit.untrusted_reason}"
