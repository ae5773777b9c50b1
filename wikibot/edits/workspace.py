"""What every plan works from: a source, the game on it, and somewhere to send the edits."""

import logging
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from wikibot.auditing.batch import audit
from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Report, Statement
from wikibot.errors import WikibotError
from wikibot.mediawiki.edit_guards import require_consent, require_nothing_lost
from wikibot.mediawiki.edits import CannotSave, Edit, Outcome, Skip, Stale, needed_change
from wikibot.mediawiki.gate import Gate
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.progress import track
from wikibot.sources.base import NoSuchSheet, Selection, Source

log = logging.getLogger(__name__)
_FEW = 2


@dataclass
class Workspace:
    source: Source
    game: AuditContext
    selection: Selection
    gate: Gate | None
    """None for a preview."""
    announce: Callable[[Outcome], None] = lambda outcome: None
    make_way: Callable[["Workspace"], None] = lambda workspace: None
    """Called before each save while many are waiting, to let more urgent work go first."""
    outcomes: list[Outcome] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    """What the user should know besides the edits."""
    details: dict[str, object] = field(default_factory=dict)
    """A command's own keys for the JSON output."""

    def audit(self) -> Report:
        report = audit(self.source, self.game, self.selection)
        self.notices += [notice for notice in report.notices if notice not in self.notices]
        for finding in report.failures:
            failure = Outcome(finding.page or "", Job.COUNTS, "failed", f"{finding.message} {finding.fix}")
            if failure not in self.outcomes:
                self._record(failure)
        return report

    def carry_out(self, edits: Sequence[Edit]) -> bool:
        """Plan these edits, and save them if there is a gate. Returns whether any page may have changed."""
        pages = self.source.texts(edit.title for edit in edits)
        plan = []
        for edit in edits:
            with self.failures_of(edit.title, edit.job):
                if planned := self._plan(edit, pages[edit.title]):
                    plan.append((edit, planned))
        waiting = deque(plan)
        try:
            for edit, planned in track(plan, "Saving", worth_showing=10) if self.gate else plan:
                if self.gate and planned.status == "planned":
                    if len(waiting) > _FEW:
                        self.make_way(self)
                    with self.failures_of(edit.title, edit.job):
                        self.gate.save(edit, pages[edit.title], self._record)
                else:
                    self._record(planned)
                waiting.popleft()
        except (WikibotError, KeyboardInterrupt):
            self.outcomes += [_cut_off(planned) for _, planned in waiting]
            raise
        return self.gate is not None and any(planned.status == "planned" for _, planned in plan)

    @contextmanager
    def failures_of(self, title: str, job: Job) -> Iterator[None]:
        """Record an unexpected error as one page's failure, so that the run goes on to the other pages."""
        try:
            yield
        except (WikibotError, BrokenPipeError):
            raise
        except Exception as error:
            log.info("Traceback:", exc_info=True)
            reason = f"a bug in wikibot ({type(error).__name__}: {error}); --verbose shows where"
            self._record(Outcome(title, job, "failed", reason))

    def _record(self, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        self.announce(outcome)

    def _plan(self, edit: Edit, page: Text) -> Outcome | None:
        try:
            if not (change := needed_change(edit, page)):
                return None
            require_consent(page, edit.job, self.source.account, self.source.dialect)
            require_nothing_lost(page, change)
        except Stale:
            return Outcome(page.title, edit.job, "planned", "it changed during the audit")
        except (Skip, CannotSave) as reason:
            return Outcome.unsaved(edit, reason)
        return Outcome(page.title, edit.job, "planned", before=page.text, change=change)


def _cut_off(planned: Outcome) -> Outcome:
    if planned.status != "planned":
        return planned
    return Outcome(planned.title, planned.job, "failed", "the run ended before the wiki confirmed it")


class SheetEdit(Edit):
    """An edit that follows from one character's statement, so is worked out again if the sheet changes."""

    def __init__(self, workspace: Workspace, statement: Statement) -> None:
        self.workspace, self.statement = workspace, statement
        self.title = self.title_for(statement)

    def title_for(self, statement: Statement) -> str:
        return statement.title

    @property
    def related(self) -> tuple[str, ...]:
        return (self.statement.title,)

    def refresh(self, pages: Mapping[str, Text]) -> None:
        if pages[self.statement.title].revision == self.statement.revision:
            return
        source, page_id = self.workspace.source, self.statement.page_id
        title = source.title_of(page_id)
        try:
            sheets = audit(source, self.workspace.game, Selection((title,))).sheets if title else ()
        except NoSuchSheet:
            sheets = ()
        if not title or (not sheets and source.title_of(page_id) == title):
            raise Skip("the sheet is gone")
        self.statement = next((sheet for sheet in sheets if sheet.page_id == page_id), self.statement)
        self.title = self.title_for(self.statement)
        raise Stale
