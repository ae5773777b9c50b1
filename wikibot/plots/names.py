"""Finds the character that a name in a plot's cast stands for.

A name means whoever had it when staff wrote it. So only staff can change that later: a player who moves a
page, or takes over a title, neither gains a point nor costs anyone one.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from wikibot.history.record_tracking import Act
from wikibot.history.replay import Moment
from wikibot.history.staff import Staff
from wikibot.model.page import Page
from wikibot.plots.title_ownership import Approval, Tenure, Tenures
from wikibot.words import nearest

CLOSE = 0.75
"""How alike two names are when one is probably a slip for the other."""
_LONGEST_CHAIN = 10


class Claim(NamedTuple):
    """A redirect or a move, not staff's, by which a name would lead somewhere else."""

    act: Act
    character: Page | None
    is_move: bool = False


class Match(NamedTuple):
    character: Page | None
    claim: Claim | None = None


class Names:
    def __init__(
        self,
        pages: Iterable[Page],
        is_character: Callable[[Page], bool],
        approvals_of: Callable[[Page], list[Approval]],
        staff: Staff,
    ) -> None:
        self._pages = {page.title: page for page in pages}
        self._is_character = is_character
        self._tenures = Tenures(self._pages.values(), is_character, approvals_of, staff)
        self.match = cache(self._match)
        self.nearest = cache(self._nearest)

    def _match(self, title: str, written: tuple[Moment, ...]) -> Match:
        """`written` is when the name was put in the cast, then each time that staff confirmed the plot."""
        character = next(filter(None, (self._meant(title, moment) for moment in written)), None)
        return Match(character, self._claim(title, character, written[0]))

    def _nearest(self, title: str) -> str | None:
        titles = sorted(page.title for page in self._pages.values() if self._is_character(page))
        if close := nearest(title, titles, cutoff=CLOSE):
            return close
        # A cast often gives only a first name.
        by_word = {word: whole for whole in titles for word in whole.split()}
        word = nearest(title, by_word, cutoff=CLOSE)
        return by_word[word] if word else nearest(title, titles)

    def _meant(self, title: str, moment: Moment) -> Page | None:
        for _ in range(_LONGEST_CHAIN):
            holder = self._holder(title, moment)
            if holder is None:
                return None
            holder = self._redirected(title, holder, moment)
            if holder.target is None:
                return holder.page
            title, moment = holder.target, holder.moment
        return None

    def _holder(self, title: str, moment: Moment) -> Tenure | None:
        """By title, else by approved name, else by title in any case; failing all, the first to come."""
        candidates = list(self._tenures.of_title(title))
        if held := [tenure for tenure in candidates if tenure.moment <= moment]:
            return held[-1]
        for tenures in (self._tenures.of_approved_name(title), self._tenures.of_title_in_any_case(title)):
            holders = {tenure.page: tenure for tenure in tenures if tenure.moment <= moment}
            if len(holders) == 1:
                return holders.popitem()[1]
            if holders:
                break
            candidates += tenures
        later = (tenure for tenure in candidates if tenure.reaches_back)
        return min(later, key=lambda tenure: tenure.moment, default=None)

    def _redirected(self, title: str, holder: Tenure, moment: Moment) -> Tenure:
        """Staff's later redirect overrides a holder, unless another character had the title in between."""
        for tenure in self._tenures.of_title(title):
            if tenure.moment <= max(moment, holder.moment):
                continue
            if tenure.target:
                holder = tenure
            elif tenure.page is not holder.page:
                break
        return holder

    def _claim(self, title: str, character: Page | None, written: Moment) -> Claim | None:
        page, unvouched = self._pages.get(title), None
        for _ in range(_LONGEST_CHAIN):
            if page is None or not (redirect := self._tenures.redirect_of(page)).shown:
                break
            if redirect.touched and redirect.touched.doubt and not self._was_left_by_move(page):
                unvouched = unvouched or (redirect.touched if redirect.shown != redirect.vouched else None)
            page = self._pages.get(redirect.shown)
        reached = page if page and self._is_character(page) else None
        if unvouched and reached is not character:
            return Claim(unvouched, reached)
        moves = [tenure for tenure in self._tenures.of_title(title) if tenure.moment > written]
        if moves and not character and not moves[0].reaches_back:
            return Claim(Act(moves[0].start, None), moves[-1].page, is_move=True)
        return None

    def _was_left_by_move(self, redirect: Page) -> bool:
        holders = self._tenures.of_title(redirect.title)
        is_as_left = len(redirect.revisions) == 1 and redirect.latest.link == redirect.title
        return is_as_left and any(not tenure.target for tenure in holders)
