"""Reads the sheet and the entries in each revision of a character's page."""

from bisect import bisect_left, bisect_right
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cached_property

from wikibot.auditing.context import AuditContext
from wikibot.auditing.purchases.baseline import UnknownBuild
from wikibot.games.game import Game
from wikibot.games.model import Build, Step
from wikibot.games.reading.assembly import Sheet
from wikibot.model.decisions import REOPENED
from wikibot.model.page import Page, Revision
from wikibot.model.summaries import Job
from wikibot.records.answers import Answers
from wikibot.records.entries import (
    CountedEntry,
    Entries,
    counted_entries,
    entry_history,
    of_type,
    revision_seen,
)
from wikibot.records.replay import History, Moment
from wikibot.wikitext.markup import Unreadable, strict_text
from wikibot.wikitext.numbers import Points, amount
from wikibot.wikitext.titles import USER


class SheetHistory:
    """A page that gives its sheet, its entries and its player at any revision."""

    def __init__(self, page: Page, context: AuditContext) -> None:
        self.page, self.context = page, context
        self._entries: dict[int, list[CountedEntry]] = {}
        self._sheets: dict[str | None, Sheet | None] = {}

    @cached_property
    def history(self) -> History[Entries]:
        return entry_history(self.page, self.context.staff, self.context.vocabulary)

    def entries(self, revision: Revision) -> list[CountedEntry]:
        if revision.id not in self._entries:
            undated = None if self.page.has_history else self.context.today
            self._entries[revision.id] = counted_entries(self.history.at(revision.moment), undated)
        return self._entries[revision.id]

    def answers(self, revision: Revision) -> Answers:
        return self.history.at(revision.moment).answers

    def standing(self, kind: str, revision: Revision, day: date | None = None) -> list[CountedEntry]:
        """The entries of one type that staff have saved since they last reopened the character's creation."""
        entries = self.entries(revision)
        reopened = [self._order(each) for each in of_type(REOPENED, entries, day)]
        return [e for e in of_type(kind, entries, day) if not reopened or self._order(e) > max(reopened)]

    def _order(self, counted: CountedEntry) -> tuple[int, ...]:
        return *counted.voucher.moment, counted.entry.line

    def origin(self, revision: Revision, day: date | None = None) -> tuple[Revision, CountedEntry] | None:
        """The revision from which purchases are counted, and the entry that makes it so.

        That is the last opening balance that says what was spent, or else the first approval in this game.
        """
        openings = [e for e in self.standing("opening", revision, day) if e.entry.spent is not None]
        seen = [
            (revision_seen(self.page, e), e)
            for e in openings[-1:] or self.standing("approved", revision, day)
        ]
        for first, entry in sorted(seen, key=lambda pair: pair[0].moment):
            if not (sheet := self._as_written(first)) or sheet.game is self.game:
                return first, entry
        return None

    def sheet(self, revision: Revision) -> Sheet | None:
        """One revision's sheet. A start that is a formula stays as it was in the creation build."""
        sheet = self._as_written(revision)
        if not sheet or not sheet.game.has_start_formulas or not self._creation:
            return sheet
        first, creation = self._creation
        if revision.moment < first.moment:
            return sheet
        written = {key: trait for key, trait in sheet.build.items() if trait.line or not trait.ranked}
        return replace(sheet, build=sheet.game.complete(written, creation))

    def count(self, revision: Revision, name: str) -> Points | None:
        """The figure in one of a revision's count fields, if it has one."""
        sheet = self._as_written(revision)
        with suppress(Unreadable):
            if sheet and name in sheet.values:
                return amount(strict_text(sheet.values[name].raw), self.context.vocabulary.units)
        return None

    @cached_property
    def _creation(self) -> tuple[Revision, Build] | None:
        if not (origin := self.origin(self.page.latest)):
            return None
        later = map(self._as_written, (r for r in self.page.revisions if r.moment >= origin[0].moment))
        return next(((origin[0], s.build) for s in later if s and s.is_whole and s.game is self.game), None)

    def _as_written(self, revision: Revision) -> Sheet | None:
        if revision.digest not in self._sheets:
            uses = self.page.content(revision).sheets
            self._sheets[revision.digest] = (
                self.context.assemblers[uses[0].role].assemble(uses[0]) if uses else None
            )
        return self._sheets[revision.digest]

    @cached_property
    def last_sheet(self) -> Sheet | None:
        """The sheet as the page last had it."""
        return next(filter(None, map(self.sheet, reversed(self.page.revisions))), None)

    @cached_property
    def game(self) -> Game | None:
        if last := next(filter(None, map(self._as_written, reversed(self.page.revisions))), None):
            return last.game
        return next((game for name, game in self.context.games.items() if name in self.page.roles), None)

    @property
    def user_space(self) -> str:
        """The user in whose space the page is, or a blank."""
        is_personal = self.page.namespace == USER
        return self.context.titles.split(self.page.title)[1].partition("/")[0] if is_personal else ""

    def revision_at(self, moment: Moment) -> Revision:
        """Return the revision that was current at a moment, or the first if the page is younger."""
        return self.page.revisions[max(0, bisect_right(self.page.revisions, moment, key=_moment_of) - 1)]

    @property
    def last_edit(self) -> Revision:
        """The latest revision, leaving aside the bot's counts."""
        edits = (r for r in reversed(self.page.revisions) if not self.context.is_bots(r, Job.COUNTS))
        return next(edits, self.page.latest)

    def player(self, revision: Revision) -> str:
        """The account that the sheet names, else the one whose user space it is in."""
        sheet = self.sheet(revision) or self.last_sheet
        if sheet and (named := sheet.link("player") or sheet.text("player")):
            namespace, name = self.context.titles.split(named)
            return self.context.titles.user_name(name if namespace else named)
        return self.user_space

    def steps(self, first: Revision, last: Revision) -> list[Step | UnknownBuild]:
        """Return the build in each revision from `first` to `last`, leaving out repeats."""
        start, end = (bisect_left(self.page.revisions, r.moment, key=_moment_of) for r in (first, last))
        steps: list[Step | UnknownBuild] = []
        for revision in self.page.revisions[start : end + 1]:
            sheet, previous = self.sheet(revision), steps[-1] if steps else None
            if not sheet or not sheet.is_whole or sheet.game is not self.game:
                steps.append(UnknownBuild(revision.time))
            elif isinstance(previous, Step) and previous.build == sheet.build:
                # The same traits may now stand on other lines.
                steps[-1] = replace(previous, build=sheet.build)
            else:
                steps.append(Step(revision.time, revision.day, revision.user, revision.id, sheet.build))
        return steps


def _moment_of(revision: Revision) -> Moment:
    return revision.moment
