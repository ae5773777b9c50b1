"""Fetches the plots, and the pages that it takes to tell which of their names are the chosen characters'."""

from collections.abc import Iterable
from functools import cache, partial

from wikibot.auditing.character import CharacterPage
from wikibot.auditing.context import AuditContext
from wikibot.auditing.failures import PageFailures
from wikibot.model.page import Page
from wikibot.model.summaries import Job
from wikibot.parsing.records import Plot
from wikibot.records.moves import title_periods
from wikibot.records.plain_edits import Tracker
from wikibot.records.plots.awards import AwardIndex
from wikibot.records.plots.casts import cast_histories
from wikibot.records.plots.names import NameResolver
from wikibot.records.plots.participation import participations
from wikibot.records.plots.title_ownership import TitleOwners
from wikibot.records.replay import Moment
from wikibot.sources.base import PageStore, Selection
from wikibot.wikitext.titles import is_legal
from wikibot.words import fold


def award_index(
    store: PageStore, context: AuditContext, chosen: list[Page], selection: Selection, failures: PageFailures
) -> AwardIndex:
    """Index what the plots pay. When only some sheets are chosen, the others are read only if need be."""
    candidates = {page.id: page for page in (*store.plots(), *chosen)}
    plots = list(failures.those(context.is_plot, (page for _, page in sorted(candidates.items()))))
    first_written: dict[str, Moment] = {}
    histories, tracker = [], Tracker[Plot](context.staff, remembered=context.index.claims)
    for history in cast_histories(plots, tracker, context.staff, context.vocabulary, failures.guard):
        with failures.guard(history.page):
            for part in participations(history):
                title, moment = part.title, part.moments[0]
                first_written[title] = min(moment, first_written.get(title, moment))
            histories.append(history)
    owners, titles = _read_owners(store, context, chosen, set(filter(is_legal, first_written)), failures)
    characters = failures.those(context.is_character, chosen)
    is_contested = partial(_may_be_contested, owners=owners, titles=titles, first_written=first_written)
    if selection and titles and any(failures.those(is_contested, characters)):
        owners, _ = _read_owners(store, context, [*store.sheets(Selection()), *chosen], titles, failures)
    character = cache(lambda page: CharacterPage(page, context))
    return AwardIndex(
        histories,
        tracker.claims(),
        NameResolver(owners),
        context.staff,
        context.vocabulary,
        context.today,
        context.settings.staff.narrators.max_bp,
        lambda page, user, moment: character(page).owners.plays(user, moment),
        lambda page: next((r.moment for r in page.revisions if context.is_signed_by_bot(r, Job.ADOPT)), None),
        failures.guard,
    )


def _read_owners(
    store: PageStore, context: AuditContext, sheets: Iterable[Page], titles: set[str], failures: PageFailures
) -> tuple[TitleOwners, set[str]]:
    """Add to the sheets the pages of these titles, and of all that they ever redirected to.

    Returns the owners among those pages, and every title that was looked up.
    """
    pages = {page.title: page for page in sheets}
    asked: set[str] = set()
    while wanted := titles - asked:
        asked |= wanted
        pages |= {page.title: page for page in store.others(wanted - pages.keys())}
        titles = {target for title in wanted & pages.keys() for target in _targets(pages[title])}
    characters = failures.those(context.is_character, pages.values())
    owners = TitleOwners(
        characters, pages.values(), context.staff, context.vocabulary, context.assemblers, failures.guard
    )
    return owners, asked


def _targets(page: Page) -> set[str]:
    """Return every title to which a page has ever redirected."""
    targets = (page.content(revision).redirect for revision in page.revisions if page.was_redirect)
    return {target for target in targets if target and is_legal(target)}


def _may_be_contested(
    character: Page, owners: TitleOwners, titles: set[str], first_written: dict[str, Moment]
) -> bool:
    """Tell whether a name that may be this character's could be another's, or lead through another's page."""
    if character.was_redirect or len(title_periods(character)) > 1:
        return True
    names = {fold(character.title), *(name for name, _ in owners.approved_names(character))}
    if any(title != character.title and fold(title) in names for title in titles):
        return True
    # Before it was a character, its title may have meant someone else.
    founded = next((r for r in character.revisions if character.content(r).sheets), character.latest)
    if first_written.get(character.title, founded.moment) < founded.moment:
        return True
    return any(character.title in _targets(owners.pages[title]) for title in titles & owners.pages.keys())
