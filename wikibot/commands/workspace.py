"""Carries out edits: shows them in a preview, or sends them through the gate and plans again when it must."""

import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from wikibot.auditing.batch import audit
from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Report
from wikibot.errors import WikibotError
from wikibot.mediawiki.edit_guards import require_permitted
from wikibot.mediawiki.edits import CannotSave, Edit, Outcome, Skip, Stale, needed_change
from wikibot.mediawiki.gate import Gate
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.pages.privacy import with_privacy
from wikibot.pages.sheet_edit import SheetEdit
from wikibot.progress import track
from wikibot.sources.base import NoSuchSheet, Selection, Source

log = logging.getLogger(__name__)

Replan = Callable[[Edit, bool], Edit | None]
"""Takes a stale edit, and whether it was saved already. Gives the edit to make in its place, if any."""


class QueuedEdit(NamedTuple):
    """An edit that waits its turn, with the page that it was planned on and what a preview shows of it."""

    edit: Edit
    page: Text
    preview: Outcome


@dataclass
class Workspace:
    """One run of a writing command: where it reads, where it saves, and what has become of its edits."""

    source: Source
    context: AuditContext
    selection: Selection
    gate: Gate | None
    """None for a preview."""
    announce: Callable[[Outcome], None] = lambda outcome: None
    outcomes: list[Outcome] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    """What the user should know besides the edits."""
    details: dict[str, object] = field(default_factory=dict)
    """A command's own keys for the JSON output."""
    is_watching: bool = False
    advice: dict[str, str | None] = field(default_factory=dict)
    """What each job has left for the admin to do. It lasts from one pass of `watch` to the next."""

    def unkept(self) -> "Workspace":
        """The workspace for a job that answers a request, and so must see no page as it was before that."""
        return replace(self, source=self.source.unkept())

    @property
    def has_failures(self) -> bool:
        return any(outcome.status == "failed" for outcome in self.outcomes)

    def audit(self) -> Report:
        report = with_privacy(self.source, audit(self.source, self.context, self.selection))
        self.notices += [notice for notice in report.notices if notice not in self.notices]
        for finding in report.failures:
            failure = Outcome(finding.page or "", Job.COUNTS, "failed", f"{finding.message} {finding.fix}")
            if failure not in self.outcomes:
                self.record(failure)
        return report

    def carry_out(self, edits: Sequence[Edit], replan: Replan | None = None) -> None:
        """Preview these edits in order, or save them if there is a gate."""
        with self.queued(edits) as queue:
            turns = range(len(queue))
            for _ in track(turns, "Saving", worth_showing=10) if self.gate else turns:
                self.do_next(queue, replan)

    @contextmanager
    def queued(self, edits: Sequence[Edit]) -> Iterator[deque[QueuedEdit]]:
        """A queue of the edits that are needed. If the run ends early, those left in it count as failed."""
        pages = self.source.texts(edit.title for edit in edits)
        queue = deque(filter(None, (self._plan(edit, pages[edit.title]) for edit in edits)))
        try:
            yield queue
        except (WikibotError, KeyboardInterrupt):
            for edit, _, preview in queue:
                cut_off = Outcome(
                    edit.title, edit.job, "failed", "the run ended before the wiki confirmed it"
                )
                self.outcomes.append(cut_off if preview.status == "planned" else preview)
            raise

    def do_next(self, queue: deque[QueuedEdit], replan: Replan | None = None) -> None:
        """Deal with the first edit in the queue. By default, a stale edit's sheet is audited again."""
        edit, page, preview = queue[0]
        if self.gate and preview.status == "planned":
            self._save(self.gate, edit, page, replan or self._audit_again)
        else:
            self.record(preview)
        queue.popleft()

    @contextmanager
    def failing_alone(self, title: str, job: Job) -> Iterator[None]:
        """Record an error in this block as the outcome for one page, and go on with the run."""
        try:
            yield
        except Exception as error:
            self.record(not_saved(title, job, error))

    def record(self, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        self.announce(outcome)

    def _plan(self, edit: Edit, page: Text) -> QueuedEdit | None:
        try:
            if not (change := needed_change(edit, page)):
                return None
            require_permitted(page, change, edit.job, self.source.account, self.source.dialect)
            preview = Outcome(page.title, edit.job, "planned", before=page.text, change=change)
        except Stale:
            preview = Outcome(page.title, edit.job, "planned", "it changed during the audit")
        except Exception as error:
            preview = not_saved(edit.title, edit.job, error)
        return QueuedEdit(edit, page, preview)

    def _save(self, gate: Gate, edit: Edit, page: Text, replan: Replan) -> None:
        with self.failing_alone(edit.title, edit.job):
            saving = gate.begin_save(page, self.record)
            while not gate.save(edit, saving) and (newer := replan(edit, saving.was_saved)):
                edit = newer

    def _audit_again(self, edit: Edit, was_saved: bool) -> Edit:
        assert isinstance(edit, SheetEdit)
        page_id = edit.statement.page_id
        title = self.source.title_of(page_id)
        try:
            source = self.source.unkept()
            sheets = (
                with_privacy(source, audit(source, self.context, Selection((title,)))).sheets if title else ()
            )
        except NoSuchSheet:
            sheets = ()
        # A sheet that has just moved once more is not gone. The next try will find it.
        if not title or (not sheets and self.source.title_of(page_id) == title):
            raise Skip("the sheet is gone")
        return edit.revised(next((s for s in sheets if s.page_id == page_id), edit.statement), was_saved)


def not_saved(title: str, job: Job, error: Exception) -> Outcome:
    """The outcome for a page on which an error arose. An error that ends the whole run is raised again."""
    if isinstance(error, Skip | CannotSave):
        return Outcome(title, job, "skipped" if isinstance(error, Skip) else "failed", str(error))
    if isinstance(error, WikibotError | BrokenPipeError):
        raise error
    log.info("Traceback:", exc_info=error)
    reason = f"a bug in wikibot ({type(error).__name__}: {error}); --verbose shows where"
    return Outcome(title, job, "failed", reason)
