"""Reads one character's page across its revisions."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from itertools import takewhile

from wikibot.auditing.context import AuditContext
from wikibot.auditing.ownership import Owners
from wikibot.auditing.unpaid import as_paid
from wikibot.games.game import Game
from wikibot.games.model import Build, Step
from wikibot.games.reading.assembly import Sheet
from wikibot.history.answers import Answers
from wikibot.history.entries import (
    CountedEntry,
    Entries,
    counted_entries,
    entry_history,
    of_type,
    repeated_fields,
    revision_seen,
)
from wikibot.history.moves import is_unchanged, title_periods
from wikibot.history.replay import History, Moment
from wikibot.ledger import Credit, Ledger
from wikibot.model.content import ENTRY, Content, is_sheet
from wikibot.model.decisions import REOPENED, Decision
from wikibot.model.findings import Finding, Spot
from wikibot.model.page import Page, Revision
from wikibot.model.summaries import Job
from wikibot.parsing import checks
from wikibot.progression.baseline import UnknownBuild
from wikibot.wikitext.titles import USER
from wikibot.words import quoted


class CharacterPage:
    """A character's page, which gives its sheet, its entries and its player at any revision."""

    def __init__(self, page: Page, context: AuditContext) -> None:
        self.page, self.context = page, context
        self._entries: dict[int, list[CountedEntry]] = {}
        self._sheets: dict[str | None, Sheet | None] = {}

    @cached_property
    def history(self) -> History[Entries]:
        return entry_history(self.page, self.context.staff, self.context.vocabulary)

    @cached_property
    def owners(self) -> Owners:
        return Owners(self)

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
            if not (sheet := self._as_written(first)) or sheet.system is self.system:
                return first, entry
        return None

    def ledger(
        self, entries: Sequence[CountedEntry], credits: Sequence[Credit], day: date, game: Game | None = None
    ) -> Ledger:
        """`game` is the character's own, unless another past is being tried."""
        entries, credits = as_paid(entries, credits)
        if not (game := game or self.system):
            return Ledger(self.page, None, entries, credits, day)
        earnings, currency = game.earnings, game.currency.name
        asks_activity = earnings and any(earning.active_within_days for _, _, earning in earnings.periods())
        edit_days = self.owners.edit_days if asks_activity else None
        return Ledger(self.page, earnings, entries, credits, day, currency, edit_days)

    def sheet(self, revision: Revision) -> Sheet | None:
        """One revision's sheet. A start that is a formula stays as it was in the creation build."""
        sheet = self._as_written(revision)
        if not sheet or not sheet.system.has_start_formulas or not self._creation:
            return sheet
        first, creation = self._creation
        if revision.moment < first.moment:
            return sheet
        written = {key: trait for key, trait in sheet.build.items() if trait.line or not trait.ranked}
        return replace(sheet, build=sheet.system.complete(written, creation))

    @cached_property
    def _creation(self) -> tuple[Revision, Build] | None:
        if not (origin := self.origin(self.page.latest)):
            return None
        later = map(self._as_written, (r for r in self.page.revisions if r.moment >= origin[0].moment))
        return next(
            ((origin[0], s.build) for s in later if s and s.is_whole and s.system is self.system), None
        )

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
    def system(self) -> Game | None:
        if last := next(filter(None, map(self._as_written, reversed(self.page.revisions))), None):
            return last.system
        return next(
            (system for name, system in self.context.systems.items() if name in self.page.roles), None
        )

    @property
    def was_withdrawn(self) -> bool:
        """Whether the sheet is gone, and staff have closed the page or its owner cleared a trial."""
        for index, revision in reversed(list(enumerate(self.page.revisions))):
            content = self.page.content(revision)
            if content.refusal or any(map(is_sheet, content.roles)):
                return False
            is_closed = (self._is_staffs_edit(index) and self._closes(index)) or self._undoes_adoption(index)
            if not self.page.has_history or is_closed or self._clears_own_trial(revision):
                return True
        return True

    def _is_staffs_edit(self, index: int) -> bool:
        """Whether staff changed the text, other than to decide on what a player did to the page."""
        revision = self.page.revisions[index]
        return (
            self.context.staff.saved(revision)
            and not is_unchanged(self.page, index)
            and not any(e.entry.item and e.voucher == revision for e in self.entries(revision))
        )

    def _closes(self, index: int) -> bool:
        """Whether an edit by staff, which leaves no sheet on the page, is more than housekeeping.

        For a character in play, it must remove the sheet or make the page a redirect. Closing someone else's
        comment does not remove what that hides.
        """
        revision = self.page.revisions[index]
        before, after = map(self.page.content, (self.page.revisions[max(index - 1, 0)], revision))
        is_covered = not before.sheets and any(is_sheet(use.role) for use in after.buried)
        if (any(map(is_sheet, before.roles)) and not is_covered) or (after.redirect and not before.redirect):
            return True
        return Ledger(self.page, None, self.entries(revision), (), date.max).status in ("draft", "retired")

    def _undoes_adoption(self, index: int) -> bool:
        """Whether the revision before this one had the sheet, and the bot's own undo took it away."""
        revision, before = self.page.revisions[index], self.page.revisions[max(index - 1, 0)]
        return self.context.is_signed_by_bot(revision, Job.UNDO) and bool(self.sheet(before))

    def _clears_own_trial(self, revision: Revision) -> bool:
        """People try sheets out in their own user space. One with no staff entry is theirs to clear."""
        is_owner = revision.user == self._user_space and len(title_periods(self.page)) == 1
        return is_owner and not self.entries(revision)

    @property
    def _user_space(self) -> str:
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
        return self._user_space

    def steps(self, first: Revision, last: Revision) -> list[Step | UnknownBuild]:
        """Return the build in each revision from `first` to `last`, leaving out repeats."""
        start, end = (bisect_left(self.page.revisions, r.moment, key=_moment_of) for r in (first, last))
        steps: list[Step | UnknownBuild] = []
        for revision in self.page.revisions[start : end + 1]:
            sheet, previous = self.sheet(revision), steps[-1] if steps else None
            if not sheet or not sheet.is_whole or sheet.system is not self.system:
                steps.append(UnknownBuild(revision.time))
            elif isinstance(previous, Step) and previous.build == sheet.build:
                # The same traits may now stand on other lines.
                steps[-1] = replace(previous, build=sheet.build)
            else:
                steps.append(Step(revision.time, revision.day, revision.user, revision.id, sheet.build))
        return steps

    def reading_findings(self, revision: Revision) -> Iterator[Finding]:
        """Yield the findings about the page's markup, and about values that cannot be read."""
        content, sheet = self.page.content(revision), self.sheet(revision)
        if content.refusal:
            at = content.damage[0] if content.damage else None
            fix = "Correct the file."
            if self.page.has_history:
                fix = "Shorten or mend the page, or go back to an earlier revision."
            yield checks.PAGE_REFUSED(f"The page was not read: {content.refusal}.", fix, at)
            return
        damaged = [damage for damage in content.damage if is_sheet(damage.role) or damage.role == ENTRY]
        for damage in dict.fromkeys(damaged):
            message = (
                f"{'An entry' if damage.role == ENTRY else 'The sheet'} cannot be read: {damage.reason}."
            )
            finding = checks.BROKEN_TEMPLATE(message, damage.fix, damage, subject=damage.reason)
            yield self._for_its_author(finding, revision, _is_broken) if damage.role == ENTRY else finding
        yield from repeated_fields(content, ENTRY, self.context.vocabulary)
        for role, line in content.in_nowiki:
            if role == ENTRY:
                message = "An entry stands inside <nowiki>, so it is not counted."
                finding = checks.NOT_COUNTED(message, checks.REMOVE_NOWIKI, Spot(None, line), subject=ENTRY)
                yield self._for_its_author(finding, revision, _is_in_nowiki)
        if sheet:
            yield from sheet.findings
        elif lines := [line for role, line in content.in_nowiki if is_sheet(role) and not damaged]:
            message = "The sheet stands inside <nowiki>, so the wiki shows it as plain text."
            yield checks.SHEET_MISSING(
                message, checks.REMOVE_NOWIKI, Spot(None, lines[0]), revision=revision.id
            )
        elif not any(is_sheet(damage.role) for damage in damaged):
            yield self._missing_sheet(revision)
        for use in content.sheets[1:2]:
            fix = "Move it to a page of its own, or remove it."
            yield checks.SECOND_SHEET("The page has a second sheet.", fix, Spot(None, use.line))
        for leftover in content.leftovers[:1]:
            message = f"The page holds {quoted(leftover)}, which was never expanded."
            yield checks.LEFTOVER_SUBST(message, "Remove it.", subject=leftover)

    def _for_its_author(
        self, finding: Finding, last: Revision, has_fault: Callable[[Content], bool]
    ) -> Finding:
        """Make a fault in an entry's markup staff's to mend, if it came with an edit of theirs."""
        earlier = (r for r in reversed(self.page.revisions) if r.moment <= last.moment)
        *_, cause = takewhile(lambda revision: has_fault(self.page.content(revision)), earlier)
        if not self.context.staff.saved(cause):
            return finding
        return replace(finding, severity="review", fix=f"This is for staff. {finding.fix}", revision=cause.id)

    def _missing_sheet(self, revision: Revision) -> Finding:
        """Once staff have edited the page without its sheet, the question is theirs and not the player's."""
        fix = "Restore it from the page's history, or ask staff to close the page."
        finding = checks.SHEET_MISSING("The page no longer has its sheet.", fix, revision=revision.id)
        close = Decision.of("retire", f"and close {self.page.display_title}", self.page.destination)
        finding = replace(finding, decisions=(close,))
        for index in range(self.page.revisions.index(revision), 0, -1):
            edit = self.page.revisions[index]
            if any(map(is_sheet, self.page.content(edit).roles)):
                break
            if self._is_staffs_edit(index):
                message = f"{finding.message} {edit.user} edited it on {edit.day}, and did not close it."
                return replace(finding, severity="review", message=message)
        return finding


def _is_broken(content: Content) -> bool:
    return any(damage.role == ENTRY for damage in content.damage)


def _is_in_nowiki(content: Content) -> bool:
    return any(role == ENTRY for role, _ in content.in_nowiki)


def _moment_of(revision: Revision) -> Moment:
    return revision.moment
