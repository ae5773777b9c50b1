"""Finds the figures that staff should not vouch for in bulk, since any editor of a page can type a total."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from wikibot.auditing.character import CharacterPage
from wikibot.auditing.context import AuditContext
from wikibot.model.page import Page, Revision, day_of
from wikibot.model.summaries import Job
from wikibot.records.entries import of_type
from wikibot.sources.base import PageStore, Selection, Source
from wikibot.words import counted

FiguresOf = Callable[[Revision, str], Mapping[str, object]]
"""Reads the total and the dates from a revision's text, each under the words for it."""


class TrustChecks:
    """Tells a veteran's settled records from a newcomer's sheet, and from a figure typed just now."""

    def __init__(
        self, source: Source, context: AuditContext, store: PageStore, chosen: Sequence[Page]
    ) -> None:
        self._source, self._context, self._store, self._chosen = source, context, store, chosen
        self._now = source.now().timestamp()
        self._oldest = min((page.revisions[0].time for page in chosen), default=self._now)

    def newcomer(self, page: Page, settle_hours: int, *, has_records: bool) -> str | None:
        """Say why the sheet is a newcomer's, if it is. Records are a kept total or an approval date."""
        first = next((r for r in page.revisions if page.content(r).sheets), page.revisions[0])
        first = page.revisions[0] if self._is_bots(first) else first
        if not page.has_history or self._context.staff.saved(first):
            return None
        if first.time > self._first_bot_edit:
            arrived = day_of(self._first_bot_edit)
            return f"The sheet is newer than the bot's first edit, on {arrived}."
        if not has_records and first.time > self._first_approval:
            return (
                "The sheet keeps no total or date, and staff were approving by entry before it was written."
            )
        # Where every page is new, the wiki has just been copied in, and age tells nothing.
        if page.revisions[0].time > self._now - settle_hours * 3600 > self._oldest:
            return f"The page is less than {settle_hours} hours old."
        return None

    def recent_change(
        self, page: Page, subpages: Sequence[str], settle_hours: int, figures_of: FiguresOf
    ) -> str | None:
        """Say which figure a player has changed too lately for anyone to have objected, if any."""
        cutoff = self._now - settle_hours * 3600
        advice = (
            f"less than {counted(settle_hours, 'hour')} ago. Check it, or wait until it has stood that long."
        )
        for subpage in (
            self._store.sheets(Selection(tuple(subpages))) if subpages and self._oldest < cutoff else ()
        ):
            if recent := [r for r in subpage.revisions if r.time > cutoff and self._is_players(r)]:
                return f"{recent[-1].user or 'Someone'} edited {subpage.title} {advice}"
        settled = ([r for r in page.revisions if r.time <= cutoff] or page.revisions[:1])[-1]
        edits = [pair for pair in pairwise(page.revisions) if pair[1].moment > settled.moment]
        if not (edits := [(before, after) for before, after in edits if self._is_players(after)]):
            return None
        revisions = {settled, page.latest, *(revision for edit in edits for revision in edit)}
        if not (texts := self._source.revision_texts([revision.id for revision in revisions])):
            return None
        figures = {revision: figures_of(revision, texts.get(revision.id, "")) for revision in revisions}
        editors = [after.user or "Someone" for before, after in edits if figures[before] != figures[after]]
        for name, now in figures[page.latest].items():
            if editors and (was := figures[settled].get(name)) != now:
                was, now = ("none" if figure is None else figure for figure in (was, now))
                return f"{editors[-1]} changed the {name} from {was} to {now} {advice}"
        return None

    @cached_property
    def _first_bot_edit(self) -> float:
        pages = (*self._store.sheets(Selection()), *self._chosen)
        return min((r.time for page in pages for r in page.revisions if self._is_bots(r)), default=math.inf)

    @cached_property
    def _first_approval(self) -> float:
        pages = self._store.sheets(Selection())
        entries = (
            entry for page in pages for entry in CharacterPage(page, self._context).entries(page.latest)
        )
        return min((e.voucher.time for e in of_type("approved", entries)), default=math.inf)

    def _is_players(self, revision: Revision) -> bool:
        return not self._context.staff.saved(revision) and not self._is_bots(revision)

    def _is_bots(self, revision: Revision) -> bool:
        return self._context.is_signed_by_bot(revision, Job.COUNTS, Job.ADOPT)
