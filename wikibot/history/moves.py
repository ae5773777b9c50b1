"""The titles that a page has had."""

from typing import NamedTuple

from wikibot.history.replay import Moment
from wikibot.history.staff import Staff
from wikibot.model.page import Page, Revision


class Stay(NamedTuple):
    """A page's time at one title."""

    title: str
    arrival: Revision
    """The page's first revision, or the one that a move saved."""


def stays(page: Page) -> list[Stay]:
    """Oldest first.

    A move saves the text unchanged, under a summary that links the old title first. Short of admin rights,
    the only other way to save an unchanged text is to change its content model, so a move cannot be typed.
    """
    found, title = [], page.title
    for index in range(len(page.revisions) - 1, 0, -1):
        old_title = page.revisions[index].link
        # Protection links the page itself, and an import links its source after a colon.
        if old_title and old_title != title and old_title[0] != ":" and is_unchanged(page, index):
            found.append(Stay(title, page.revisions[index]))
            title = old_title
    return [Stay(title, page.revisions[0]), *reversed(found)]


def is_unchanged(page: Page, index: int) -> bool:
    """Whether a revision only records an action, such as a move or a protection."""
    before, after = page.revisions[index - 1], page.revisions[index]
    is_same = after.digest is not None and (after.digest, after.model) == (before.digest, before.model)
    return index > 0 and is_same and not page.follows_gap(index)


def stay_at(history: list[Stay], moment: Moment) -> Stay:
    return next((stay for stay in reversed(history) if stay.arrival.moment <= moment), history[0])


def staff_titles(page: Page, staff: Staff) -> set[str]:
    """Where staff last put the page, and each title under which they have edited it since."""
    history, titles = stays(page), set()
    for revision in filter(staff.saved, reversed(page.revisions)):
        stay = stay_at(history, revision.moment)
        titles.add(stay.title)
        if stay.arrival == revision:
            break
    return titles
