"""`wikibot award`, `comment`, `run`, `watch`, `undo` and `init`."""

from contextlib import suppress
from dataclasses import replace

import click

from wikibot.auditing.context import AuditContext
from wikibot.cli.options import apply_option, format_option, shared_options
from wikibot.cli.session import opened, session, summarise
from wikibot.commands import jobs
from wikibot.commands.init import install
from wikibot.commands.settings_errors import show_settings_error
from wikibot.commands.undo import undo as undo_run
from wikibot.commands.watch import Watch
from wikibot.commands.workspace import Workspace
from wikibot.config.options import Options
from wikibot.errors import WikibotError
from wikibot.mediawiki.edits import Outcome
from wikibot.sources.base import Source

_allow_decrease = click.option(
    "--allow-decrease", is_flag=True, help="Save counts that fell with no staff entry behind the fall."
)
_format = format_option("text", "json")


@click.command()
@shared_options()
@_format
@_allow_decrease
@apply_option
def award(options: Options, output: str, allow_decrease: bool, apply: bool) -> None:
    """Bring each sheet's BP counts up to date.

    This is the job to schedule. However often or seldom it runs, it gives the same counts.

    \b
    Examples:
      wikibot award --as-of 2025-01-01
      wikibot award --apply
    """
    with session(options, apply, output) as workspace:
        jobs.carry_out(workspace, jobs.award(workspace, allow_decrease))


@click.command()
@shared_options()
@_format
@apply_option
def comment(options: Options, output: str, apply: bool) -> None:
    """Write a note on the talk page of each sheet with a finding.

    \b
    Examples:
      wikibot comment --page "Maren Thistledown"
      wikibot comment --apply --max-edits 20
    """
    with session(options, apply, output) as workspace:
        jobs.carry_out(workspace, jobs.comment(workspace))


@click.command()
@shared_options()
@_format
@_allow_decrease
@apply_option
def run(options: Options, output: str, allow_decrease: bool, apply: bool) -> None:
    """Answer challenges, and update the counts, notes, dashboard and help.

    With --page or --category, challenges, the dashboard and the help are left as they are.

    \b
    Examples:
      wikibot run export.xml --staff Staffer
      wikibot run --apply
    """
    with session(
        options, apply, output, keeps_dashboard=not (options.pages or options.categories)
    ) as workspace:
        jobs.carry_out(workspace, jobs.run(workspace, allow_decrease))


@click.command()
@shared_options(without=("paths", "as_of"))
@_format
@click.option(
    "--poll",
    type=click.FloatRange(0.1, 3600),
    default=5,
    metavar="SECONDS",
    help="Time between looks. Default: 5.",
)
@apply_option
def watch(options: Options, output: str, poll: float, apply: bool) -> None:
    """Do `run` whenever the wiki changes or an award falls due.

    Without --apply, it shows the edits as they become due. It rides out outages, and stops on SIGTERM or
    Ctrl-C. It also stops, with status 1, when it has used up --max-edits.

    \b
    Example:
      wikibot watch --apply --poll 5
    """
    keeps_dashboard = not (options.pages or options.categories)
    with (
        suppress(KeyboardInterrupt),
        opened(options, apply, output, keeps_dashboard=keeps_dashboard) as workspace,
    ):
        passes = _Passes(workspace, options, output)
        Watch(workspace.source, passes.prepare, passes.report, poll).run()
        raise click.exceptions.Exit(1)


class _Passes:
    """The runs of one watch. What a pass leaves unsaved is reported once, not at every pass."""

    def __init__(self, first: Workspace, options: Options, output: str) -> None:
        self._first, self._options, self._output = first, options, output
        self._reported: set[Outcome] = set()
        self._shown_error: str | None = None

    def prepare(self, source: Source) -> Workspace:
        first = self._first
        try:
            context = AuditContext.of(source, replace(self._options, is_for_pages=True))
        except WikibotError as error:
            is_due = first.gate and not first.selection and str(error) != self._shown_error
            if is_due and show_settings_error(first.source, self._options, error):
                self._shown_error = str(error)
            raise
        self._shown_error = None
        context = context.upgraded(first.context.index.upgraded)
        return replace(first, source=source, context=context, announce=self._announce)

    def report(self, workspace: Workspace) -> None:
        if not self._reported.issuperset(workspace.outcomes):
            summarise(workspace, self._output)
        self._reported = {outcome for outcome in workspace.outcomes if outcome.status != "saved"}

    def _announce(self, outcome: Outcome) -> None:
        if outcome not in self._reported:
            self._first.announce(outcome)


@click.command()
@click.argument("run_id", metavar="RUN")
@shared_options(without=("paths", "as_of", "pages", "categories"))
@_format
@apply_option
def undo(options: Options, run_id: str, output: str, apply: bool) -> None:
    """Take back the edits of one run.

    RUN is the id at the end of its edit summaries. An edit whose lines have been changed since is left, and
    listed. A page that the run created is emptied, since the bot cannot delete.

    \b
    Example:
      wikibot undo 20240801-120000-3fa9 --apply
    """
    with session(options, apply, output) as workspace:
        undo_run(workspace, run_id)


@click.command()
@shared_options(without=("paths", "as_of", "pages", "categories"))
@click.option("--page", "titles", metavar="TITLE", multiple=True, help="Only this page.")
@click.option("--overwrite", is_flag=True, help="Also replace pages that a person wrote or changed.")
@format_option("text", "json")
@apply_option
def init(options: Options, titles: tuple[str, ...], overwrite: bool, output: str, apply: bool) -> None:
    """Install the templates, the forms, the help pages and the dashboard.

    They follow the rules in force, so run it again after changing house rules or upgrading wikibot. A page
    that a person wrote or changed is left alone, and listed.

    \b
    Examples:
      wikibot init --apply
      wikibot init --page Template:TP --overwrite --apply
    """
    with session(options, apply, output) as workspace:
        install(workspace, titles, overwrite)
