"""Reads characters as they stood when a challenge was asked."""

from dataclasses import replace
from functools import cached_property
from math import floor

from wikibot.auditing.assessment import Assessment
from wikibot.auditing.auditor import statement_of
from wikibot.auditing.cast_lookup import award_index
from wikibot.auditing.character import CharacterPage
from wikibot.auditing.context import AuditContext
from wikibot.auditing.failures import PageFailures
from wikibot.auditing.statement import Statement
from wikibot.challenges.dice.base import Contestant
from wikibot.challenges.history import TextWithheld
from wikibot.challenges.requests import Party
from wikibot.games.model import Build
from wikibot.model.content import is_sheet
from wikibot.model.findings import all_read
from wikibot.model.page import Page, day_of
from wikibot.parsing.checks import BROKEN_TEMPLATE
from wikibot.records.entry_findings import UNREADABLE_ENTRY
from wikibot.records.plots.awards import AwardIndex
from wikibot.records.plots.findings import UNREADABLE_PLOT
from wikibot.records.replay import Moment
from wikibot.sources.base import PageStore, Selection, Source
from wikibot.sources.index import Numbering
from wikibot.words import shortened

_NAME_CHARACTERS = 80
_FAULTS_OF_RECORDS = (BROKEN_TEMPLATE.code, UNREADABLE_ENTRY.code, UNREADABLE_PLOT.code)


class PastSheets:
    """The SheetLookup of a wiki. It asks the wiki nothing until a character is wanted."""

    def __init__(self, source: Source, context: AuditContext) -> None:
        self._source, self._context = source, context
        self._pages: dict[str | int, tuple[Page, AwardIndex] | None] = {}
        self._sheets: dict[tuple[int, Moment], Party | None] = {}

    def __call__(self, page: str | int, moment: Moment) -> Party | None:
        if page not in self._pages:
            self._pages[page] = self._load(page)
        if not (found := self._pages[page]):
            return None
        if (key := (found[0].id, moment)) not in self._sheets:
            self._sheets[key] = self._as_asked(*found, moment)
        return self._sheets[key]

    @cached_property
    def _store(self) -> PageStore:
        return self._source.pages(self._context.scope)

    @cached_property
    def _numbering(self) -> Numbering:
        return self._context.numbering(self._store)

    def _load(self, name: str | int) -> tuple[Page, AwardIndex] | None:
        title = name if isinstance(name, str) else self._store.known().get(self._numbering.page_id_of(name))
        selection = Selection((title or "",))
        found = self._store.sheets(selection) if title else []
        if not (pages := [page for page in found if page.withheld or self._context.is_character(page)]):
            return None
        return pages[0], award_index(self._store, self._context, pages, selection, PageFailures())

    def _as_asked(self, page: Page, awards: AwardIndex, moment: Moment) -> Party | None:
        """Audits the page as if it had no later revision."""
        if not (revisions := tuple(revision for revision in page.revisions if revision.moment <= moment)):
            return None
        if revisions[-1].id in page.withheld:
            raise TextWithheld(revisions[-1])
        if not self._context.is_character(page):
            return None
        context = replace(self._context, today=day_of(moment[0]))
        then = CharacterPage(replace(page, revisions=revisions), context)
        if then.was_withdrawn or not then.game:
            return None
        statement = statement_of(then, lambda at: awards.of(page, at or moment))
        is_private = bool(self._source.private([page.title]))
        name = shortened(page.title if is_private else statement.name, _NAME_CHARACTERS)
        build, contestant = _whole_build(then, statement), None
        spending = Assessment(then, revisions[-1], awards.of(page, moment), context.today).spending
        if build is not None and spending and statement.earned is not None:
            # The statement gives no Fortune while an entry is broken, though the build can be priced.
            contestant = Contestant(name, build, floor(statement.earned - spending.now.spent(build)))
        elif build is not None and not statement.has_totals:
            contestant = Contestant(name, build, None)
        if build is None:
            remark = f"The sheet of {name} could not be read. Its talk page says why."
        elif not contestant:
            remark = f"What {name} has earned is unknown until staff have looked. Its statement says why."
        elif is_private:
            remark = ""
        elif statement.verdict == "error":
            remark = f"The sheet of {name} broke a rule, and was used as written."
        elif statement.status == "draft":
            remark = f"The sheet of {name} was not approved, and was used as written."
        else:
            remark = ""
        owner = CharacterPage(page, self._context).owners.at(moment)
        number = self._numbering.number_of(page.id)
        recipient = "" if statement.declines_messages or is_private else statement.recipient
        return Party(number, name, then.game.id, owner, contestant, remark, is_private, recipient)


def _whole_build(character: CharacterPage, statement: Statement) -> Build | None:
    """The build, if all of it can be read. A fault in an entry or a plot hides no part of it."""
    page = character.page
    sheet = character.sheet(page.latest)
    is_broken = any(is_sheet(damage.role) for damage in page.content(page.latest).damage)
    others = (finding for finding in statement.findings if finding.code not in _FAULTS_OF_RECORDS)
    return sheet.build if sheet and not is_broken and all_read(others) else None
