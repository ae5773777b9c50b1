"""Spares a pass of `watch` from planning the note and the statement page of every sheet again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Statement
from wikibot.edits.base import SheetEdit
from wikibot.mediawiki.edits import Edit
from wikibot.reports.statement_page import statement_title


class Settled:
    """The sheets whose note and statement page needed no edit, for as long as nothing about them changes."""

    def __init__(self, context: AuditContext) -> None:
        self._context = context
        self._statements: dict[int, Statement] = {}
        self._sheets_of: dict[str, set[int]] = defaultdict(set)
        """The page ids of the sheets that depend on each talk page and statement page."""
        self._changes_seen = 0

    def others(self, sheets: Iterable[Statement], changed_titles: Sequence[str]) -> list[Statement]:
        """Those of these sheets that are not settled. `changed_titles` only ever grows."""
        for title in changed_titles[self._changes_seen :]:
            for page_id in self._sheets_of.get(self._context.titles.normal(title), ()):
                self._statements.pop(page_id, None)
        self._changes_seen = len(changed_titles)
        return [sheet for sheet in sheets if self._statements.get(sheet.page_id) is not sheet]

    def add(self, sheets: Iterable[Statement], needed: Iterable[Edit]) -> None:
        """Settle these sheets, except those that needed an edit. The next pass looks at those again."""
        unsettled = {edit.statement.page_id for edit in needed if isinstance(edit, SheetEdit)}
        titles = self._context.titles
        for sheet in sheets:
            if sheet.page_id in unsettled:
                self._statements.pop(sheet.page_id, None)
                continue
            self._statements[sheet.page_id] = sheet
            self._sheets_of[titles.normal(titles.talk(sheet.title))].add(sheet.page_id)
            self._sheets_of[statement_title(self._context, sheet.page_id)].add(sheet.page_id)
