"""Reads from a page's history which titles it has had, and where it has pointed as a redirect."""

from typing import NamedTuple

from wikibot.model.page import Page, Revision
from wikibot.records.answers import item_key
from wikibot.records.plain_edits import AFTER_GAP
from wikibot.records.replay import Moment
from wikibot.records.staff import Staff
from wikibot.records.tracked import AttributedEdit

_FROM_CLAIM = "in an edit that changed or brought back a redirect which did not count"


class TitlePeriod(NamedTuple):
    """A page's time at one title."""

    title: str
    arrival: Revision
    """The page's first revision, or the one that a move saved."""


def title_periods(page: Page) -> list[TitlePeriod]:
    """Return the titles that the page has had, oldest first.

    A move saves the text unchanged, under a summary that links the old title first. Short of admin rights,
    the only other way to save an unchanged text is to change its content model, so a move cannot be typed.
    """
    found, title = [], page.title
    for index in range(len(page.revisions) - 1, 0, -1):
        old_title = page.revisions[index].link
        # Protection links the page itself, and an import links its source after a colon.
        if old_title and old_title != title and old_title[0] != ":" and is_unchanged(page, index):
            found.append(TitlePeriod(title, page.revisions[index]))
            title = old_title
    return [TitlePeriod(title, page.revisions[0]), *reversed(found)]


def page_key(page: Page) -> str:
    """Name a page by when and under what title it was created, which no move and no import changes."""
    return item_key(page.revisions[0].time, title_periods(page)[0].title)


def is_unchanged(page: Page, index: int) -> bool:
    """Whether a revision only records an action, such as a move or a protection."""
    before, after = page.revisions[index - 1], page.revisions[index]
    is_same = after.digest is not None and (after.digest, after.model) == (before.digest, before.model)
    return index > 0 and is_same and not page.follows_gap(index)


def period_at(periods: list[TitlePeriod], moment: Moment) -> TitlePeriod:
    return next((period for period in reversed(periods) if period.arrival.moment <= moment), periods[0])


def staff_titles(page: Page, staff: Staff) -> set[str]:
    """Return the title that staff last gave the page, and each under which they have edited it since."""
    periods, titles = title_periods(page), set()
    for revision in filter(staff.saved, reversed(page.revisions)):
        period = period_at(periods, revision.moment)
        titles.add(period.title)
        if period.arrival == revision:
            break
    return titles


class Redirect(NamedTuple):
    """A redirect's target on the page (`shown`), and the target that staff last gave it (`vouched`)."""

    shown: str | None = None
    last_edit: AttributedEdit | None = None
    """The edit that last changed where it points."""
    vouched: str | None = None
    voucher: Revision | None = None

    @property
    def is_claim(self) -> bool:
        """Whether it points where someone other than staff sent it."""
        return bool(self.shown != self.vouched and self.last_edit and not self.last_edit.decides)


def redirect_of(page: Page, staff: Staff) -> Redirect:
    """Follow where a page has pointed. As with a record, staff accept nothing by changing a player's."""
    first = page.revisions[0]
    # A redirect that a move left is not vouched for here: the moved page's own history gives its old title.
    left_by_move = first if first.link == title_periods(page)[0].title else None
    redirect, is_claim, claimed = Redirect(), False, set()
    for index, revision in enumerate(page.revisions if page.was_redirect else ()):
        content, is_staffs = page.content(revision), staff.saved(revision) or not page.has_history
        if content.refusal or (target := content.redirect) == redirect.shown:
            continue
        is_after_gap = page.follows_gap(index) or (index and page.content(page.revisions[index - 1]).refusal)
        doubt = _FROM_CLAIM if is_staffs and target and (is_claim or target in claimed) else ""
        edit = AttributedEdit(revision, is_staffs, AFTER_GAP if is_after_gap else doubt)
        redirect = redirect._replace(shown=target, last_edit=edit)
        # When a new sheet replaces the redirect, cast names that went through it keep their old target.
        if edit.decides and revision != left_by_move and (target or not content.sheets):
            redirect = redirect._replace(vouched=target, voucher=revision)
        if is_claim := bool(target) and redirect.is_claim and revision != left_by_move:
            claimed.add(target)
    return redirect
