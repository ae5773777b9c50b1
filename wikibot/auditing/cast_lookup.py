"""Gathers the pages that it takes to tell which names in plots are the chosen characters'."""

from collections.abc import Iterable
from functools import cache

from wikibot.auditing.character import Character
from wikibot.auditing.context import Game
from wikibot.history.moves import stays
from wikibot.model.page import Page
from wikibot.plots.awards import PlotBook, Shares
from wikibot.plots.names import Names
from wikibot.plots.title_ownership import Approval
from wikibot.sources.base import Selection, Shelf
from wikibot.wikitext.titles import is_legal
from wikibot.words import fold


class Casting:
    def __init__(self, shelf: Shelf, game: Game, chosen: list[Page], selection: Selection) -> None:
        self._shelf, self._game, self._chosen = shelf, game, chosen
        self._approvals = cache(self._approvals_of)
        candidates = {page.id: page for page in (*shelf.plots(), *chosen)}
        self.plot_pages = [page for _, page in sorted(candidates.items()) if game.is_plot(page)]
        self._book = PlotBook(self.plot_pages, game.staff, game.vocabulary, game.today)
        titles = set(filter(is_legal, self._book.first_written()))
        pages, titles = self._with_redirects(chosen, titles)
        if selection and titles and self._may_be_contested(titles, pages):
            pages, _ = self._with_redirects([*shelf.sheets(Selection()), *chosen], titles)
        names = Names(pages.values(), game.is_character, self._approvals, game.staff)
        self.shares = Shares(self._book, names)

    def _approvals_of(self, page: Page) -> list[Approval]:
        return Character(page, self._game).approvals()

    def _with_redirects(self, sheets: Iterable[Page], titles: set[str]) -> tuple[dict[str, Page], set[str]]:
        """The sheets and the other pages of these titles; and the titles, with all that they ever led to."""
        pages = {page.title: page for page in sheets}
        asked: set[str] = set()
        while wanted := titles - asked:
            asked |= wanted
            pages |= {page.title: page for page in self._shelf.others(wanted - pages.keys())}
            redirects = [pages[title] for title in wanted if title in pages and pages[title].was_redirect]
            targets = (page.content(revision).redirect for page in redirects for revision in page.revisions)
            titles = {target for target in targets if target and is_legal(target)}
        return pages, asked

    def _may_be_contested(self, titles: set[str], pages: dict[str, Page]) -> bool:
        """Whether a name that may be a chosen character's could be another's, or lead through another."""
        first_written = self._book.first_written()
        for page in filter(self._game.is_character, self._chosen):
            if page.was_redirect or len(stays(page)) > 1:
                return True
            names = {fold(page.title), *(fold(approval.name) for approval in self._approvals(page))}
            if any(title != page.title and fold(title) in names for title in titles):
                return True
            # Before it was a character, its title may have meant someone else.
            founded = next(r for r in page.revisions if page.content(r).sheets or r is page.latest)
            if first_written.get(page.title, founded.moment) < founded.moment:
                return True
            leads_here = (p for p in pages.values() if p.was_redirect and p.title in titles)
            if any(p.content(r).redirect == page.title for p in leads_here for r in p.revisions):
                return True
        return False
