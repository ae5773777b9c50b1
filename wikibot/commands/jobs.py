"""`award`, `comment` and `run`: which edits each plans, and in what order.

Each yields batches of edits. The caller carries out a batch before it asks for the next, because later
batches are planned from what the earlier ones saved.
"""

from collections.abc import Generator, Iterator, Sequence

from wikibot.auditing.statement import Report
from wikibot.commands.init import refresh, upgrade
from wikibot.commands.workspace import Workspace
from wikibot.errors import WikibotError
from wikibot.features import hooks
from wikibot.mediawiki.edit_guards import Stopped
from wikibot.mediawiki.edits import Edit
from wikibot.model.summaries import Job
from wikibot.pages.counts import count_edits
from wikibot.pages.dashboard.edits import IndexEdit, RulesEdit, dashboard_edits
from wikibot.pages.dashboard.status import status_text
from wikibot.pages.note import note_edits
from wikibot.pages.notices import notice_edits
from wikibot.pages.preloads import Preloads, installed_preloads
from wikibot.pages.statement.edits import left_over_titles, lookup_code, lookup_warning, statement_edits
from wikibot.pages.subjects import SubjectsEdit
from wikibot.sources.base import NoSuchSheet
from wikibot.sources.index import Index
from wikibot.words import listed

Batches = Iterator[Sequence[Edit]]


def carry_out(workspace: Workspace, batches: Batches) -> None:
    for batch in batches:
        workspace.carry_out(batch)


def award(workspace: Workspace, allow_decrease: bool) -> Batches:
    has_statements = _has_statements(workspace, lookup_code(workspace.source, workspace.context))
    audit_again = has_statements or workspace.context.settings.notify
    report = yield from _counts(workspace, allow_decrease, has_statements, audit_again=audit_again)
    yield notice_edits(workspace.source, workspace.context, report)
    yield _statements(workspace, report, _preloads(workspace)) if has_statements else []


def comment(workspace: Workspace) -> Batches:
    report = workspace.audit()
    yield from _messages(
        workspace,
        report,
        _has_statements(workspace, lookup_code(workspace.source, workspace.context)),
        _preloads(workspace),
    )


def run(workspace: Workspace, allow_decrease: bool) -> Batches:
    source, context, advice = workspace.source, workspace.context, workspace.advice
    lookup, earlier = lookup_code(source, context), len(workspace.outcomes)
    if not workspace.selection and source.client and lookup:
        with workspace.failing_alone(context.settings.help_page, Job.INIT):
            advice["upgrade"] = upgrade(workspace, lookup)
        if workspace.outcomes[earlier:]:
            # The upgrade may have rewritten that template.
            lookup = lookup_code(source, context)
    has_statements = _has_statements(workspace, lookup)
    answer_requests(workspace)
    # Saving counts shifts line numbers and releases held counts, so the rest comes from a second audit.
    report = yield from _counts(workspace, allow_decrease, has_statements, audit_again=True)
    preloads = _preloads(workspace)
    yield from _messages(workspace, report, has_statements, preloads)
    if workspace.selection:
        return
    with workspace.failing_alone(context.settings.help_page, Job.INIT):
        if source.client:
            source.when_changed(
                context.settings_title, lambda: advice.update(refresh=refresh(workspace, preloads))
            )
    left = next(filter(None, advice.values()), None)
    workspace.notices += filter(None, [left])
    with workspace.failing_alone(context.settings.dashboard, Job.DASHBOARD):
        status = status_text(source, context, workspace.outcomes, left)
        yield dashboard_edits(source, context, report, status, preloads, is_watching=workspace.is_watching)
    for job in hooks("jobs", "after"):
        job(workspace, report)
    if workspace.gate and isinstance(workspace.gate.halted, Stopped):
        # The dashboard shows the stop by itself, but a busy wiki may be slow to drop its cached copy.
        workspace.gate.purge(context.settings.dashboard)


def tell_how_it_ended(workspace: Workspace | None, error: WikibotError | None = None) -> None:
    """A stop page or --max-edits is no trouble, since a person asked for it."""
    gate = workspace.gate if workspace else None
    halt = gate.halted if gate and not gate.has_reached_max_edits else None
    trouble = error or (None if isinstance(halt, Stopped) else halt)
    for hear in hooks("jobs", "ended"):
        hear(trouble and str(trouble), bool(workspace and not error and not workspace.has_failures))


def answer_requests(workspace: Workspace) -> None:
    """Let the features work. They come first, because people are waiting for their answers."""
    for job in () if workspace.selection else hooks("jobs", "before"):
        job(workspace)


def _has_statements(workspace: Workspace, lookup: str | None) -> bool:
    """Whether `init` has installed the template that reads statement pages. Until then, none are written.

    `lookup` is that template's text.
    """
    warning = lookup and lookup_warning(lookup, workspace.context, workspace.source.account)
    if warning and warning not in workspace.notices:
        workspace.notices.append(warning)
    return bool(lookup)


def _messages(
    workspace: Workspace, report: Report, has_statements: bool, preloads: Preloads | None
) -> Batches:
    """Yields the notes, the notices and the statement pages."""
    source, context = workspace.source, workspace.context
    yield note_edits(context, report.sheets)
    yield notice_edits(source, context, report)
    yield _statements(workspace, report, preloads) if has_statements else []


def _preloads(workspace: Workspace) -> Preloads | None:
    return installed_preloads(workspace.source, workspace.context)


def _statements(workspace: Workspace, report: Report, preloads: Preloads | None) -> list[Edit]:
    source, context = workspace.source, workspace.context
    left_over = [] if workspace.selection else left_over_titles(source, context, report)
    return statement_edits(source, context, report, preloads, left_over)


def _counts(
    workspace: Workspace, allow_decrease: bool, has_statements: bool, *, audit_again: bool
) -> Generator[Sequence[Edit], None, Report]:
    """Yields the counts and the index. Returns the report from which to plan the rest."""
    source, context, report = workspace.source, workspace.context, workspace.audit()
    if context.missing_games and context.index.pages and not (report.sheets or workspace.selection):
        games = listed(sorted(context.missing_games))
        raise WikibotError(
            f"No sheet was found, and the settings lack the game {games}. Run the bot in the folder that has"
            f" your wikibot.toml. If that game is over, delete {context.rules_title}."
        )
    if source.is_writable and report.sheets and context.new_rules:
        yield [RulesEdit(context.rules_title, context.new_rules)]
    earlier = len(workspace.outcomes)
    yield count_edits(context, report, allow_decrease, has_statements)
    yield [SubjectsEdit(title) for title in report.with_subjects]
    has_saved = any(outcome.status == "saved" for outcome in workspace.outcomes[earlier:])
    if source.is_writable and not workspace.selection.pages and (report.known_pages or context.index.saved):
        upgraded = context.upgraded(source.now().timestamp()).index.upgraded
        claims = {**report.claims, **context.index.claims}
        index = Index(report.known_pages, context.aliases, None, upgraded, report.numbering(), claims)
        yield [IndexEdit(context.index_title, index)]
    try:
        return workspace.audit() if has_saved and audit_again else report
    except NoSuchSheet:
        # A page given by name was deleted meanwhile. Each later edit checks its own sheet before saving.
        return report
