"""`award`, `comment` and `run`: which edits each plans, and in what order.

Each yields batches of edits. The caller carries out a batch before it asks for the next, because later
batches are planned from what the earlier ones saved.
"""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial

from wikibot.adoption.requests import answer_requests
from wikibot.auditing.statement import Report, Statement
from wikibot.challenges.records import TEMPLATE_NAME
from wikibot.commands.challenges import answer_challenges
from wikibot.edits.counts import count_edits
from wikibot.edits.dashboard import IndexEdit, dashboard_edits
from wikibot.edits.notes import note_edits
from wikibot.edits.notices import notice_edits
from wikibot.edits.settled import Settled
from wikibot.edits.statements import left_over_titles, lookup_code, lookup_warning, statement_edits
from wikibot.edits.status import status_text
from wikibot.edits.workspace import Workspace
from wikibot.install.edits import help_edits
from wikibot.install.preloads import StaffPreloads
from wikibot.mediawiki.edit_guards import Stopped
from wikibot.mediawiki.edits import Edit
from wikibot.model.summaries import Job
from wikibot.reports.choices import PRELOAD
from wikibot.sources.base import NoSuchSheet

Batches = Iterator[Sequence[Edit]]


def carry_out(workspace: Workspace, batches: Batches) -> None:
    for batch in batches:
        workspace.carry_out(batch)


def award(workspace: Workspace, allow_decrease: bool) -> Batches:
    has_statements = _has_statements(workspace)
    audit_again = has_statements or workspace.context.settings.notify
    report = yield from _counts(workspace, allow_decrease, has_statements, audit_again=audit_again)
    yield notice_edits(workspace.source, workspace.context, report)
    yield _statements(workspace, report, report.sheets, _editors(workspace)) if has_statements else []


def comment(workspace: Workspace) -> Batches:
    report = workspace.audit()
    yield from _messages(workspace, report, _has_statements(workspace))


def run(workspace: Workspace, allow_decrease: bool) -> Batches:
    if not workspace.selection:
        with workspace.failing_alone(PRELOAD, Job.INIT):
            yield StaffPreloads(workspace.source, workspace.context).restorations()
        with workspace.failing_alone(workspace.context.adoption_title, Job.ADOPT):
            job = partial(answer_requests, _unkept(workspace))
            workspace.source.when_changed(workspace.context.adoption_title, job)
    # These come first, because players are waiting for them.
    challenges(workspace)
    has_statements = _has_statements(workspace)
    # Saving counts shifts line numbers and releases held counts, so the rest comes from a second audit.
    report = yield from _counts(workspace, allow_decrease, has_statements, audit_again=True)
    yield from _messages(workspace, report, has_statements)
    if not workspace.selection:
        with workspace.failing_alone(workspace.context.settings.help_page, Job.INIT):
            yield help_edits(workspace.source, workspace.context)
        with workspace.failing_alone(workspace.context.settings.dashboard, Job.DASHBOARD):
            yield _dashboard(workspace, report)
        if workspace.gate and isinstance(workspace.gate.halted, Stopped):
            # The dashboard shows the stop by itself, but a busy wiki may be slow to drop its cached copy.
            workspace.gate.purge(titles=workspace.context.settings.dashboard)


def challenges(workspace: Workspace) -> None:
    if not workspace.selection:
        workspace.source.when_users_changed(TEMPLATE_NAME, partial(answer_challenges, _unkept(workspace)))


def _unkept(workspace: Workspace) -> Workspace:
    """The workspace for a job that answers a request, and so must see no page as it was before that."""
    return replace(workspace, source=workspace.source.unkept())


def _has_statements(workspace: Workspace) -> bool:
    """Whether `init` has installed the template that reads statement pages. Until then, none are written."""
    code = lookup_code(workspace.source, workspace.context)
    warning = code and lookup_warning(code, workspace.context, workspace.source.account)
    if warning and warning not in workspace.notices:
        workspace.notices.append(warning)
    return bool(code)


def _messages(workspace: Workspace, report: Report, has_statements: bool) -> Batches:
    """Yields the notes, the notices and the statement pages."""
    source, context = workspace.source, workspace.context
    editors = _editors(workspace) if has_statements else frozenset()
    # A run on one sheet may interrupt a run on all of them, so each kind has its own.
    name = "settled", bool(workspace.selection)
    settled = source.memo.reuse(name, (context, has_statements, editors), partial(Settled, context))
    sheets = settled.others(report.sheets, source.changed_titles)
    yield note_edits(context, sheets)
    yield notice_edits(source, context, report)
    yield _statements(workspace, report, sheets, editors) if has_statements else []
    settled.add(sheets, workspace.needed)


def _editors(workspace: Workspace) -> frozenset[str]:
    return StaffPreloads(workspace.source, workspace.context).trusted_editors()


def _statements(
    workspace: Workspace, report: Report, sheets: Sequence[Statement], editors: frozenset[str]
) -> list[Edit]:
    source, context = workspace.source, workspace.context
    left_over = [] if workspace.selection else left_over_titles(source, context, report)
    return statement_edits(source, context, sheets, editors, left_over)


def _dashboard(workspace: Workspace, report: Report) -> list[Edit]:
    source, context = workspace.source, workspace.context
    preloads = StaffPreloads(source, context)
    status = status_text(source, context, workspace.outcomes, preloads.recent_tampering())
    return dashboard_edits(source, context, report, status, preloads.trusted_editors())


def _counts(
    workspace: Workspace, allow_decrease: bool, has_statements: bool, *, audit_again: bool
) -> Generator[Sequence[Edit], None, Report]:
    """Yields the counts and the index. Returns the report from which to plan the rest."""
    report, earlier = workspace.audit(), len(workspace.outcomes)
    yield count_edits(
        workspace.context, report, allow_decrease, workspace.source.now() if has_statements else None
    )
    has_saved = any(outcome.status == "saved" for outcome in workspace.outcomes[earlier:])
    if workspace.source.is_writable and not workspace.selection.pages:
        yield [IndexEdit(workspace.context.index_title, workspace.context, report.known_pages)]
    try:
        return workspace.audit() if has_saved and audit_again else report
    except NoSuchSheet:
        # A page given by name was deleted meanwhile. Each later edit checks its own sheet before saving.
        return report
