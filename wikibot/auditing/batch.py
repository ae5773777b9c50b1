"""Audits a source: finds the pages that matter, shares out the plots, and draws up each statement."""

from collections.abc import Iterator
from functools import partial

from wikibot.auditing.assessment import ShareAt
from wikibot.auditing.auditor import statement_of
from wikibot.auditing.cast_lookup import Casting
from wikibot.auditing.character import Character
from wikibot.auditing.context import Game
from wikibot.auditing.statement import Report, Statement
from wikibot.auditing.statement_cache import statements
from wikibot.config.options import Options
from wikibot.history.replay import is_complete
from wikibot.model.page import Page
from wikibot.model.summaries import Job
from wikibot.sources.base import NoSuchSheet, Scope, Selection, Shelf, Source
from wikibot.sources.opening import open_source
from wikibot.wikitext.titles import TEMPLATE
from wikibot.words import counted, listed


def audit_as_asked(options: Options) -> Report:
    source = open_source(options)
    return audit(source, Game.of(source, options), Selection(options.pages, options.categories))


def audit(source: Source, game: Game, selection: Selection) -> Report:
    return source.with_shelf(scope_of(game), lambda shelf: _Batch(source, shelf, game, selection).report())


def scope_of(game: Game) -> Scope:
    return Scope(
        game.reader, game.namespaces, game.bots, index_title(game), partial(game.is_bots, job=Job.INDEX)
    )


def index_title(game: Game) -> str:
    return game.titles.normal(f"{game.settings.dashboard}/Index")


class _Batch:
    def __init__(self, source: Source, shelf: Shelf, game: Game, selection: Selection) -> None:
        self.source, self.shelf, self.game, self.selection = source, shelf, game, selection
        self.chosen = shelf.sheets(selection)
        self.casting = Casting(shelf, game, self.chosen, selection)
        self.shares = self.casting.shares

    def report(self) -> Report:
        characters = sorted(filter(self.game.is_character, self.chosen), key=lambda page: page.title)
        drawn_up = statements(characters, self.shares.of, self._statement, self.game, self.source.cache)
        sheets = tuple(filter(None, drawn_up))
        if self.selection.pages and (missed := self._missed(sheets)):
            raise NoSuchSheet(f"There is no character sheet on {listed(missed)}.")
        return Report(
            as_of=self.game.today,
            sheets=sheets,
            findings=() if self.selection else tuple(self.shares.unassigned()),
            notices=(*self.source.notices, *self._notices(sheets)),
            links=self.source.links,
            known_pages={} if self.selection.pages else self._known_pages(),
        )

    def _known_pages(self) -> dict[int, str]:
        examples = {page.id for page in self.shelf.plots() if page.namespace == TEMPLATE}
        examples -= {page.id for page in (*self.casting.plot_pages, *self.chosen)}
        return {id: title for id, title in self.shelf.known().items() if id not in examples}

    def _statement(self, page: Page, share_at: ShareAt) -> Statement | None:
        character = Character(page, self.game)
        return None if character.was_withdrawn else statement_of(character, share_at)

    def _missed(self, sheets: tuple[Statement, ...]) -> list[str]:
        audited = {sheet.page_id for sheet in sheets}
        return [
            title
            for title in self.selection.pages
            if not any(page.id in audited for page in self.shelf.sheets(Selection((title,))))
        ]

    def _notices(self, sheets: tuple[Statement, ...]) -> Iterator[str]:
        if not self.chosen and not self.selection:
            templates = listed((system.template for system in self.game.systems.values()), "or")
            yield f"No page uses the template {templates}. A wiki's own template is mapped in the config."
        if files := sum(sheet.revision is None for sheet in sheets):
            yield (
                f"{counted(files, 'plain file')} had no history: entries are taken as written, an undated one"
                " counts from the date of this audit, and progression is not checked."
            )
        partial_history = [sheet.title for sheet in sheets if sheet.revision and not sheet.has_full_history]
        partial_history += [page.title for page in self.casting.plot_pages if not is_complete(page)]
        if partial_history:
            yield (
                f"History is incomplete for {_some(partial_history)}. Entries and plots that appear after"
                " a gap could not be verified, and do not count. An export needs every revision, not only the"
                " current one."
            )
        if self.game.staff.is_empty and any(sheet.revision for sheet in sheets):
            yield (
                "Nobody counts as staff, so no entry could be verified. Name staff with --staff or in the"
                " config."
            )
        if sheetless := sorted(
            page.title for page in self.chosen if not page.roles and not page.was_redirect
        ):
            yield f"No sheet of its own was found in {_some(sheetless)}."


def _some(titles: list[str], most: int = 3) -> str:
    return listed(titles if len(titles) <= most else [*titles[:most], f"{len(titles) - most} more"])
