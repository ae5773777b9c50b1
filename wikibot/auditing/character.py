"""A character: who owns it, what it has earned, whether it is still one, and what is wrong with its page."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from itertools import takewhile

from wikibot.auditing.ownership import Owners
from wikibot.auditing.sheet_history import SheetHistory
from wikibot.games.game import Game
from wikibot.model.content import ENTRY, Content, is_sheet
from wikibot.model.decisions import Decision
from wikibot.model.findings import Finding, Spot
from wikibot.model.page import Revision
from wikibot.model.summaries import Job
from wikibot.parsing import checks
from wikibot.records.entries import (
    CountedEntry,
    repeated_fields,
)
from wikibot.records.ledger import Credit, Ledger
from wikibot.records.moves import is_unchanged, title_periods
from wikibot.records.unpaid import as_paid
from wikibot.words import quoted


class CharacterPage(SheetHistory):
    """A character's page, with its owners and its ledger."""

    @cached_property
    def owners(self) -> Owners:
        return Owners(self)

    def ledger(
        self, entries: Sequence[CountedEntry], credits: Sequence[Credit], day: date, game: Game | None = None
    ) -> Ledger:
        """`game` is the character's own, unless another past is being tried."""
        entries, credits = as_paid(entries, credits)
        if not (game := game or self.game):
            return Ledger(self.page, None, entries, credits, day)
        earnings, currency = game.earnings, game.currency.name
        asks_activity = earnings and any(earning.active_within_days for _, _, earning in earnings.periods())
        edit_days = self.owners.edit_days if asks_activity else None
        return Ledger(self.page, earnings, entries, credits, day, currency, edit_days)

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
        is_owner = revision.user == self.user_space and len(title_periods(self.page)) == 1
        return is_owner and not self.entries(revision)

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
