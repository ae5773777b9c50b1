"""Who has held each title, and from when."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from wikibot.history.moves import Stay, stay_at, stays
from wikibot.history.record_tracking import Act
from wikibot.history.redirects import Redirect, redirect_of
from wikibot.history.replay import Moment
from wikibot.history.staff import Staff
from wikibot.model.content import is_sheet
from wikibot.model.page import Page, Revision
from wikibot.words import fold

_FROM_RESPELLING = "but in an edit that only gave someone else's redirect the new title of its target"


class Approval(NamedTuple):
    revision: Revision
    name: str
    """The name on the sheet in that revision."""


class Tenure(NamedTuple):
    """A character's hold on a title or a name; or, with a target, that of a redirect which staff saved."""

    start: Revision
    page: Page
    target: str | None = None
    reaches_back: bool = True
    """Whether it takes up a name that staff wrote earlier, and that matched nobody."""
    displaces: bool = True
    """Whether it takes the title from an earlier holder."""

    @property
    def moment(self) -> Moment:
        return self.start.moment


class Tenures:
    def __init__(
        self,
        pages: Iterable[Page],
        is_character: Callable[[Page], bool],
        approvals_of: Callable[[Page], list[Approval]],
        staff: Staff,
    ) -> None:
        self._pages, self._is_character, self._staff = list(pages), is_character, staff
        self._approvals_of, self._stays_of = cache(approvals_of), cache(stays)
        self.redirect_of = cache(self._redirect_of)
        self.of_title = cache(self._of_title)

    def of_title_in_any_case(self, title: str) -> list[Tenure]:
        titles = sorted(self._holders.get(fold(title), ()))
        return [tenure for title in titles for tenure in self.of_title(title) if not tenure.target]

    def of_approved_name(self, name: str) -> list[Tenure]:
        return self._approved_names.get(fold(name), [])

    def _redirect_of(self, page: Page) -> Redirect:
        """Staff do not accept a player's redirect by updating it after its target has moved."""
        now = redirect_of(page, self._staff)
        if not now.voucher or not now.vouched or not (index := page.revisions.index(now.voucher)):
            return now
        before = self._redirect_of(replace(page, revisions=page.revisions[:index]))
        if before.shown and before.shown != before.vouched and before.touched and before.touched.doubt:
            holders = self._holders.get(fold(before.shown), {}).get(before.shown, ())
            if any(stay.title == now.vouched for holder in holders for stay in self._stays_of(holder)):
                return before._replace(shown=now.shown, touched=Act(now.voucher, _FROM_RESPELLING))
        return now

    def _of_title(self, title: str) -> list[Tenure]:
        """Oldest first."""
        pages = self._holders.get(fold(title), {}).get(title, ())
        found = [
            tenure
            for page in dict.fromkeys(pages)
            for held, tenure in (*self._as_character(page), *self._as_redirect(page))
            if held == title
        ]
        found.sort(key=lambda tenure: (tenure.moment, tenure.page.id))
        return [tenure for tenure in found if tenure.displaces or tenure.page is found[0].page]

    def _as_character(self, page: Page) -> Iterator[tuple[str, Tenure]]:
        if not self._is_character(page):
            return
        history = self._stays_of(page)
        founded = next(r for r in page.revisions if any(map(is_sheet, page.content(r).roles)))
        # A sheet typed over a redirect is a changed redirect, until staff approve it.
        displaces = not page.was_redirect or self._staff.saved(founded) or bool(self._approvals_of(page))
        if not displaces:
            displaces = not any(page.content(r).redirect for r in page.revisions if r.moment < founded.moment)
        for stay in history:
            if stay.arrival.moment <= founded.moment:
                is_home = stay is stay_at(history, founded.moment)
                yield stay.title, Tenure(founded, page, displaces=displaces and is_home)
            else:
                is_staffs = self._staff.saved(stay.arrival)
                yield stay.title, Tenure(stay.arrival, page, None, is_staffs, displaces or is_staffs)
        if len(history) > 1 or page.was_redirect:
            # The first approval accepts the title as it stood. Any takes it back from a redirect.
            for number, (revision, _) in enumerate(self._approvals_of(page)):
                yield stay_at(history, revision.moment).title, Tenure(revision, page, None, number == 0)

    def _as_redirect(self, page: Page) -> Iterator[tuple[str, Tenure]]:
        _, _, target, voucher = self.redirect_of(page)
        if target and voucher:
            history = self._stays_of(page)
            moves = [s for s in history if s.arrival.moment > voucher.moment and self._staff.saved(s.arrival)]
            for title, start in (Stay(stay_at(history, voucher.moment).title, voucher), *moves):
                yield title, Tenure(start, page, target)

    @cached_property
    def _holders(self) -> dict[str, dict[str, list[Page]]]:
        """The pages that have had each title, under its folded form."""
        holders: dict[str, dict[str, list[Page]]] = defaultdict(lambda: defaultdict(list))
        for page in self._pages:
            for stay in self._stays_of(page):
                holders[fold(stay.title)][stay.title].append(page)
        return holders

    @cached_property
    def _approved_names(self) -> dict[str, list[Tenure]]:
        names = defaultdict(list)
        for page in filter(self._is_character, self._pages):
            for number, (revision, name) in enumerate(self._approvals_of(page)):
                names[fold(name)].append(Tenure(revision, page, reaches_back=number == 0))
        return names
