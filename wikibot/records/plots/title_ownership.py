"""Works out which character or redirect has owned each title, and from when."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from functools import cache, cached_property
from typing import NamedTuple

from wikibot.games.reading.assembly import Assembler
from wikibot.model.content import is_sheet
from wikibot.model.page import Page, Revision
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.records.entries import counted_entries, entry_history, of_type, revision_seen
from wikibot.records.moves import period_at, redirect_of, title_periods
from wikibot.records.staff import Staff
from wikibot.words import fold


class Ownership(NamedTuple):
    """A page's hold on a title, or on the name on its sheet, from one revision on."""

    start: Revision
    page: Page
    target: str | None = None
    """Where the page leads, if it is a redirect that staff saved. None for a character."""
    is_retroactive: bool = True
    """Whether it also gets the plots that used the name earlier, when the name matched nobody."""
    displaces: bool = True
    """Whether it takes the title from an earlier owner."""


class TitleOwners:
    """The owners that each title and each approved name has had, among some characters and other pages."""

    def __init__(
        self,
        characters: Iterable[Page],
        others: Iterable[Page],
        staff: Staff,
        vocabulary: Vocabulary,
        assemblers: Mapping[str, Assembler],
        guard: Callable[[Page], AbstractContextManager[None]],
    ) -> None:
        """`guard` catches and reports an unexpected error in reading one character's approvals."""
        self._guard = guard
        self.characters = {page.title: page for page in characters}
        self.pages = {page.title: page for page in others} | self.characters
        self._staff, self._vocabulary, self._assemblers = staff, vocabulary, assemblers
        self._pages_by_title: dict[str, dict[str, list[Page]]] = defaultdict(lambda: defaultdict(list))
        """The pages that have ever had each title, grouped under the title's case-folded form."""
        for page in self.pages.values():
            for title in {period.title for period in title_periods(page)}:
                self._pages_by_title[fold(title)][title].append(page)
        # These replay a page's history, and are asked again for each plot that names it.
        self.redirect_of = cache(lambda page: redirect_of(page, staff))
        self.of_title, self.approved_names = cache(self._of_title), cache(self._approved_names)

    def of_title_in_any_case(self, title: str) -> list[Ownership]:
        titles = sorted(self._pages_by_title.get(fold(title), ()))
        return [owner for title in titles for owner in self.of_title(title) if not owner.target]

    def of_approved_name(self, name: str) -> list[Ownership]:
        pages = self._pages_by_name.get(fold(name), ())
        return [owner for page in pages for owned, owner in self.approved_names(page) if owned == fold(name)]

    def _approved_names(self, page: Page) -> list[tuple[str, Ownership]]:
        """Return the case-folded name that a character's sheet had at each approval."""
        with self._guard(page):
            return [
                (name, Ownership(revision, page, is_retroactive=number == 0))
                for number, (revision, seen) in enumerate(self._approvals(page))
                if (name := self._name_at(page, seen)) is not None
            ]
        return []

    @cached_property
    def _pages_by_name(self) -> dict[str | None, list[Page]]:
        """The characters whose sheet has ever had each name. Only their approvals need to be replayed."""
        pages = defaultdict(list)
        for page in self.characters.values():
            with self._guard(page):
                for name in {self._name_at(page, revision) for revision in page.revisions}:
                    pages[name].append(page)
        return pages

    def _name_at(self, page: Page, revision: Revision) -> str | None:
        sheets = page.content(revision).sheets
        return fold(self._assemblers[sheets[0].role].sorter.text(sheets[0], "name")) if sheets else None

    def _approvals(self, page: Page) -> list[tuple[Revision, Revision]]:
        """Return the revision that saved each approval and the one it covers. A plain file needs none."""
        if not page.has_history:
            return [(page.latest, page.latest)]
        entries = counted_entries(entry_history(page, self._staff, self._vocabulary).at(None))
        seen = {e.voucher: revision_seen(page, e) for e in of_type("approved", entries)}
        return sorted(seen.items(), key=lambda approval: approval[0].moment)

    def _pages_once_at(self, title: str) -> list[Page]:
        return self._pages_by_title.get(fold(title), {}).get(title, [])

    def _of_title(self, title: str) -> list[Ownership]:
        """Return the owners of exactly this title, oldest first."""
        owners = [
            owner
            for page in self._pages_once_at(title)
            for owned, owner in (*self._titles_of_character(page), *self._titles_of_redirect(page))
            if owned == title
        ]
        owners.sort(key=lambda owner: (owner.start.moment, owner.page.id))
        return [owner for owner in owners if owner.displaces or owner.page is owners[0].page]

    def _titles_of_character(self, page: Page) -> Iterator[tuple[str, Ownership]]:
        """A character owns titles from the revision that first gave its page a sheet."""
        if page.title not in self.characters:
            return
        periods = title_periods(page)
        founded = next(r for r in page.revisions if any(map(is_sheet, page.content(r).roles)))
        approvals = []
        if len(periods) > 1 or page.was_redirect:
            with self._guard(page):
                approvals = self._approvals(page)
        earlier = (page.content(r) for r in page.revisions if r.moment < founded.moment)
        # A sheet that a player types over a redirect takes the title from nobody until staff approve it.
        displaces = bool(approvals) or self._staff.saved(founded) or not any(c.redirect for c in earlier)
        for period in periods:
            if period.arrival.moment <= founded.moment:
                was_there = period is period_at(periods, founded.moment)
                yield period.title, Ownership(founded, page, displaces=displaces and was_there)
            else:
                by_staff = self._staff.saved(period.arrival)
                yield period.title, Ownership(period.arrival, page, None, by_staff, displaces or by_staff)
        # Each approval gives the character the title that it then has. Only the first also accepts a
        # player's move to that title, since staff approve later builds without looking at the title.
        for number, (revision, seen) in enumerate(approvals):
            yield period_at(periods, seen.moment).title, Ownership(revision, page, None, number == 0)

    def _titles_of_redirect(self, page: Page) -> Iterator[tuple[str, Ownership]]:
        """A redirect owns the title under which staff saved it, and each to which staff then moved it."""
        redirect = self.redirect_of(page)
        if redirect.vouched and (saved := redirect.voucher):
            periods = title_periods(page)
            yield period_at(periods, saved.moment).title, Ownership(saved, page, redirect.vouched)
            for title, arrival in periods:
                if arrival.moment > saved.moment and self._staff.saved(arrival):
                    yield title, Ownership(arrival, page, redirect.vouched)
