"""`award`, `comment` and `run`: which edits each plans, and in what order."""

from wikibot.auditing.statement import Report
from wikibot.edits.counts import count_edits
from wikibot.edits.dashboard import dashboard_edits
from wikibot.edits.index import IndexEdit
from wikibot.edits.notes import note_edits
from wikibot.edits.notices import notice_edits
from wikibot.edits.workspace import Workspace
from wikibot.model.summaries import Job
from wikibot.sources.base import NoSuchSheet


def award(workspace: Workspace, allow_decrease: bool) -> None:
    report = _save_counts(workspace, allow_decrease, audit_again=workspace.game.settings.notify)
    _send_notices(workspace, report)


def comment(workspace: Workspace) -> None:
    report = workspace.audit()
    workspace.carry_out(note_edits(workspace, report))
    _send_notices(workspace, report)


def run(workspace: Workspace, allow_decrease: bool) -> None:
    # Saving counts moves lines and ends holds, so the rest is worked out afterwards.
    report = _save_counts(workspace, allow_decrease, audit_again=True)
    workspace.carry_out(note_edits(workspace, report))
    _send_notices(workspace, report)
    if not workspace.selection:
        with workspace.failures_of(workspace.game.settings.dashboard, Job.DASHBOARD):
            workspace.carry_out(dashboard_edits(workspace, report))


def _save_counts(workspace: Workspace, allow_decrease: bool, *, audit_again: bool) -> Report:
    report = workspace.audit()
    has_changed = workspace.carry_out(count_edits(workspace, report, allow_decrease))
    if workspace.source.is_writable and not workspace.selection.pages:
        workspace.carry_out([IndexEdit(workspace, report)])
    try:
        return workspace.audit() if has_changed and audit_again else report
    except NoSuchSheet:
        # A page given by name was deleted meanwhile. Each later edit checks its own sheet before saving.
        return report


def _send_notices(workspace: Workspace, report: Report) -> None:
    if workspace.game.settings.notify and workspace.source.is_writable:
        workspace.carry_out(notice_edits(workspace, workspace.source.connection(), report))
