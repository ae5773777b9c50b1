"""A character's standing as one revision left it, on one day."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from functools import cache, cached_property

from wikibot.auditing.character import Character, latest_approval
from wikibot.findings import Finding, all_read, define
from wikibot.ledger.account import Account
from wikibot.ledger.baseline import Baseline
from wikibot.ledger.entries import UNREADABLE_ENTRY, entry_findings, entry_text
from wikibot.ledger.plots import UNREADABLE_PLOT, Share
from wikibot.ledger.purchases import Purchase, purchases
from wikibot.ledger.replay import Moment
from wikibot.reading.page import Revision
from wikibot.systems.model import Funds, Step

OWN_AWARD = define(
    "own-award",
    "warning",
    "A staff member gave BP to a character that they play. It counts, and is pointed out for openness.",
)
SYSTEM_CHANGED = define(
    "system-changed",
    "error",
    "The sheet is of a different game system from the one that staff approved, so it needs a new approval.",
)

ShareAt = Callable[[Moment | None], Share]


class Assessment:
    def __init__(self, character: Character, revision: Revision, share: Share, day: date) -> None:
        self.character, self.revision, self.day = character, revision, day
        self.page, self.system, self.sheet = character.page, character.system, character.sheet(revision)
        earning = self.system.earning if self.system else None
        self._share = share if earning else Share()
        self.entries = character.entries(revision)
        self.account = Account(self.page, earning, self.entries, list(self._share.credits.values()), day)
        self._funds_on = cache(self._past_funds)

    @classmethod
    def when_saved(cls, character: Character, revision: Revision, share_at: ShareAt) -> "Assessment":
        return cls(character, revision, share_at(revision.moment), revision.day)

    @cached_property
    def _readings(self) -> list[Finding]:
        slots = self.character.history.at(self.revision.moment)
        return [
            *self.character.reading_findings(self.revision),
            *entry_findings(slots),
            *self._share.findings,
        ]

    @cached_property
    def earned(self) -> int | None:
        unknown = (UNREADABLE_ENTRY.code, UNREADABLE_PLOT.code)
        if not self.account.earning or any(finding.code in unknown for finding in self._readings):
            return None
        # A file that was refused has no earlier revision to tell its entries.
        return None if self.page.is_file and self.page.content(self.revision).refusal else self.account.earned

    @cached_property
    def is_whole(self) -> bool:
        return all_read(self._readings)

    @cached_property
    def funds(self) -> Funds | None:
        if self.earned is None or not self.account.earning or not self.is_whole:
            return None
        each = self.account.earning.per_award
        upcoming = tuple(due for due in self.account.upcoming() for _ in range(min(each, 100)))
        return Funds(self.earned, upcoming, self._baseline.returnable if self._baseline else None)

    def findings(self) -> Iterator[Finding]:
        yield from self._readings
        yield from self._own_awards()
        if not self.sheet or not self.system:
            return
        for finding in self.system.check(self.sheet.build, self.funds):
            # With part of the build unread, only a finding about one trait can be trusted.
            if self.sheet.is_whole or any(finding.subject == t.subject for t in self.sheet.build.values()):
                yield finding
        approved = self._approval and self.character.sheet(self._approval)
        if approved and approved.system is not self.system:
            message = (
                f"The sheet was approved for {approved.system.title}, and is now for {self.system.title}."
            )
            yield self._until_approved(
                SYSTEM_CHANGED(message, "Put it back, or ask staff to approve the change.")
            )
        elif self._baseline:
            yield from map(self._until_approved, self._baseline.findings())
            yield from map(self._until_approved, self.system.check_career(self._baseline.career))

    def purchases(self) -> list[Purchase]:
        approvals = [counted.voucher for counted in self.entries if counted.entry.type == "approved"]
        if not approvals or not self.system or self.page.is_file:
            return []
        steps = self.character.steps(min(approvals, key=lambda revision: revision.moment), self.revision)
        return list(
            purchases(self.system, [step for step in steps if isinstance(step, Step)], self._funds_on)
        )

    @cached_property
    def _approval(self) -> Revision | None:
        # The build is always today's, so an earlier date must not bring back an earlier approval.
        until = max(self.day, self.revision.day)
        return (
            latest_approval(self.entries, until) if self.account.approval and not self.page.is_file else None
        )

    @cached_property
    def _baseline(self) -> Baseline | None:
        if not self._approval or not self.system or not self.sheet or not self.sheet.is_whole:
            return None
        steps = self.character.steps(self._approval, self.revision)
        start, approved = next((index, step) for index, step in enumerate(steps) if isinstance(step, Step))
        partial = self.character.sheet(self._approval)
        if start and partial and partial.system is self.system:
            # Staff approved a sheet with an unreadable value: its first readable form fills the blank.
            filled = {**approved.build, **partial.build}
            approved = replace(approved, time=self._approval.time, day=self._approval.day, build=filled)
            start -= 1
        return Baseline(
            self.system, approved, steps[start + 1 :], self._funds_on, max(self.day, self.revision.day)
        )

    def _past_funds(self, day: date) -> Funds | None:
        return None if self.earned is None else Funds(self.account.on(day).earned)

    def _until_approved(self, finding: Finding) -> Finding:
        since = self._approval.id if self._approval else None
        return replace(finding, revision=self.revision.id, since=since, paste=entry_text("approved"))

    def _own_awards(self) -> Iterator[Finding]:
        if self.page.is_file:
            return
        awards = [line for line in self.account.ledger() if line.source in ("grant", "opening", "plot")]
        for line in awards:
            if line.points > 0 and line.vouched_by and line.vouched_by in self._players(line.revision):
                message = (
                    f"{line.vouched_by} plays this character, and vouched for {line.points} BP"
                    f" ({line.reason})."
                )
                subject = f"{line.date} {line.source} {line.revision}"
                yield OWN_AWARD(
                    message,
                    "Nothing to do: it counts.",
                    subject=subject,
                    page=line.page,
                    revision=line.revision,
                )

    def _players(self, revision_id: int | None) -> set[str]:
        then = [revision for revision in self.page.revisions if revision.id == revision_id]
        return {self.character.player(revision) for revision in (self.revision, *then)}
