"""Which figures staff should not vouch for in bulk. Whoever can edit a page can type a total on it."""

import math
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cached_property

from wikibot.auditing.character import CharacterPage
from wikibot.auditing.context import AuditContext
from wikibot.model.page import Page, Revision
from wikibot.model.summaries import Job


class Caution:
    def __init__(self, game: AuditContext, sheets: Sequence[Page], chosen: Sequence[Page]) -> None:
        self._game, self._now, self._sheets = game, time.time(), sheets
        revisions = (revision for page in (*sheets, *chosen) for revision in page.revisions)
        self._arrival = min(
            (revision.time for revision in revisions if self._is_bots(revision)), default=None
        )
        self._oldest = min((page.revisions[0].time for page in chosen), default=self._now)

    def newcomer(self, page: Page, settle_hours: int, *, has_records: bool) -> str | None:
        """Why the sheet is not a veteran's. Its records are a kept total or an approval date."""
        first = next((r for r in page.revisions if page.content(r).sheets), page.revisions[0])
        first = page.revisions[0] if self._is_bots(first) else first
        if not page.has_history or self._is_staffs(first):
            return None
        if self._arrival is not None and first.time > self._arrival:
            arrived = datetime.fromtimestamp(self._arrival, UTC).date()
            return f"The sheet is newer than the bot's first edit, on {arrived}."
        if not has_records and first.time > self._first_approval:
            return (
                "The sheet keeps no total or date, and staff were approving by entry before it was written."
            )
        # Where every page is new, the wiki has just been copied in, and age tells nothing.
        if page.revisions[0].time > self._now - settle_hours * 3600 > self._oldest:
            return f"The page is less than {settle_hours} hours old."
        return None

    def settled(self, page: Page, settle_hours: int) -> Revision:
        """The latest revision that people have had time to object to, or else the first."""
        stood = [revision for revision in page.revisions if revision.time <= self._now - settle_hours * 3600]
        return (stood or page.revisions[:1])[-1]

    def players_edits(self, page: Page, since: Revision) -> list[tuple[Revision, Revision]]:
        """Each later edit that is neither staff's nor the bot's, with the revision before it."""
        return [
            (before, after)
            for before, after in zip(page.revisions, page.revisions[1:], strict=False)
            if after.moment > since.moment and not self._is_staffs(after) and not self._is_bots(after)
        ]

    @cached_property
    def _first_approval(self) -> float:
        entries = (
            entry for page in self._sheets for entry in CharacterPage(page, self._game).entries(page.latest)
        )
        return min((e.voucher.time for e in entries if e.entry.type == "approved"), default=math.inf)

    def _is_staffs(self, revision: Revision) -> bool:
        return self._game.staff.includes(revision.user, revision.time)

    def _is_bots(self, revision: Revision) -> bool:
        return revision.job in (Job.COUNTS, Job.ADOPT) and self._game.is_bots(revision, Job(revision.job))
