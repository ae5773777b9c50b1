"""Audits a source: loads its sheets and plots, works out what the plots pay, and makes each statement."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from operator import attrgetter

from wikibot.auditing.cast_lookup import award_index
from wikibot.auditing.checks.held_counts import with_releases
from wikibot.auditing.checks.player_limits import with_limits
from wikibot.auditing.context import AuditContext
from wikibot.auditing.failures import PageFailures
from wikibot.auditing.statement import Report, Statement
from wikibot.auditing.statement_cache import StatementCache
from wikibot.config.options import Options
from wikibot.records.replay import is_complete
from wikibot.sources.base import NoSuchSheet, PageStore, Selection, Source
from wikibot.sources.cache import Cache
from wikibot.sources.links import Links
from wikibot.sources.opening import open_source
from wikibot.wikitext.titles import MEDIAWIKI, TEMPLATE
from wikibot.words import counted, listed


def audit_as_asked(options: Options) -> Report:
    """Open the source that a command's options name, and audit the sheets that they select."""
    source = open_source(options)
    return audit(source, AuditContext.of(source, options), Selection(options.pages, options.categories))


def audit(source: Source, context: AuditContext, selection: Selection) -> Report:
    store = source.pages(context.scope)
    report = audit_pages(store, context, selection, source.cache)
    notices, numbering = (*source.notices, *report.notices), partial(context.numbering, store)
    return replace(report, notices=notices, links=source.links, numbering=numbering)


def audit_pages(
    store: PageStore, context: AuditContext, selection: Selection, cache: Cache | None = None
) -> Report:
    return _Batch(store, context, selection).report(cache)


class _Batch:
    """One audit of the selected sheets."""

    def __init__(self, store: PageStore, context: AuditContext, selection: Selection) -> None:
        self.store, self.context, self.selection = store, context, selection
        self.chosen, self.failures = store.sheets(selection), PageFailures()
        self.awards = award_index(store, context, self.chosen, selection, self.failures)

    def report(self, cache: Cache | None) -> Report:
        sheets = self._statements(cache)
        if (limits := self.context.settings.players).is_set:
            everyone = _Batch(self.store, self.context, Selection()) if self.selection else None
            sheets = with_limits(sheets, everyone._statements(cache) if everyone else sheets, limits)
        unassigned = () if self.selection else tuple(self.awards.unassigned())
        plots = [] if self.selection else [page for page in self.awards.histories if not page.had_sheet]
        failures = self.failures.by_page_id
        audited = {*(sheet.page_id for sheet in sheets if self.selection.pages), *failures}
        if missed := [title for title in self.selection.pages if audited.isdisjoint(self._ids_of(title))]:
            raise NoSuchSheet(f"There is no character sheet on {listed(missed)}.")
        return Report(
            as_of=self.context.today,
            sheets=sheets,
            findings=(*failures.values(), *unassigned),
            notices=tuple(self._notices(sheets)),
            links=Links(),
            known_pages={} if self.selection.pages else self._known_pages(),
            claims=self.awards.claims,
            with_subjects=(
                *(sheet.title for sheet in sheets if sheet.has_subjects),
                *(page.title for page in plots if page.content(page.latest).has_subjects),
            ),
        )

    def _statements(self, cache: Cache | None) -> tuple[Statement, ...]:
        pages = self.failures.those(self.context.is_character, sorted(self.chosen, key=attrgetter("title")))
        sheets = StatementCache(cache, self.context, self.awards, self.failures).statements(list(pages))
        return with_releases(sheets, self.store, self.context)

    def _ids_of(self, title: str) -> list[int]:
        return [page.id for page in self.store.sheets(Selection((title,)))]

    def _known_pages(self) -> dict[int, str]:
        """The pages for the index. A plot that is only an example in a template's page is left out."""
        examples = {page.id for page in self.store.plots() if page.namespace in (TEMPLATE, MEDIAWIKI)}
        examples -= {page.id for page in (*self.awards.histories, *self.chosen)}
        return {id: title for id, title in self.store.known().items() if id not in examples}

    def _notices(self, sheets: tuple[Statement, ...]) -> Iterator[str]:
        if not self.chosen and not self.selection:
            chosen = self.context.own_games
            templates = listed(
                (game.template for game in self.context.games.values() if game.id in chosen), "or"
            )
            yield f"No page uses the template {templates} yet. If yours is another, map it in the settings."
        if ignored := self.context.ignored_aliases:
            yield (
                f"Uses of {_some([f'Template:{name}' for name in ignored])} are not read, because staff"
                " did not save the redirect that joins it to one of the game's templates. To accept such a"
                " name, list it under templates in the settings."
            )
        if files := sum(sheet.revision is None for sheet in sheets):
            yield (
                f"{counted(files, 'plain file')} had no history: entries are taken as written, an undated one"
                " counts from the date of this audit, and progression is not checked."
            )
        partial_history = [sheet.title for sheet in sheets if sheet.revision and not sheet.has_full_history]
        partial_history += [page.title for page in self.awards.histories if not is_complete(page)]
        if partial_history:
            yield (
                f"History is incomplete for {_some(partial_history)}. Entries and plots that appear after"
                " a gap could not be verified, and do not count. An export needs every revision, not only the"
                " current one."
            )
        if self.context.staff.is_empty and any(sheet.revision for sheet in sheets):
            yield (
                "Nobody counts as staff, so no entry could be verified. Name staff with --staff or in the"
                " config."
            )
        if sheetless := sorted(
            page.title for page in self.chosen if not page.roles and not page.was_redirect
        ):
            yield f"No sheet of its own was found in {_some(sheetless)}."


def _some(titles: list[str]) -> str:
    return listed([*titles[:3], f"{len(titles) - 3} more"] if titles[3:] else titles)
