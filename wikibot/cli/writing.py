"""`wikibot award`, `comment`, `run`, `watch`, `undo` and `init`."""

from contextlib import nullcontext, suppress
from dataclasses import replace

import click

from wikibot.cli.options import apply_option, format_option, shared_options
from wikibot.cli.session import connected, context_for, session, summarise, workspace_for
from wikibot.commands import jobs
from wikibot.commands.init import install
from wikibot.commands.settings_errors import show_settings_error
from wikibot.commands.undo import undo as undo_run
from wikibot.commands.watch import Watch, once_reachable
from wikibot.commands.workspace import Workspace
from wikibot.config.options import Options
from wikibot.errors import WikibotError
from wikibot.mediawiki.edits import Outcome
from wikibot.mediawiki.signals import on_signals
from wikibot.mediawiki.storage import exclusive
from wikibot.sources.base import Source
from wikibot.terminal import say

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
    with session(options, apply, output, is_routine=True) as workspace:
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
    with session(options, apply, output, is_routine=True) as workspace:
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
        options, apply, output, is_routine=True, keeps_dashboard=not (options.pages or options.categories)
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

    Without --apply, it shows the edits as they become due. It waits out a dead wiki or a mistake in its
    settings, and stops on SIGTERM or Ctrl-C. It also stops, with status 1, when it has used up --max-edits.

    \b
    Example:
      wikibot watch --apply --poll 5
    """
    with suppress(KeyboardInterrupt), on_signals():
        source = once_reachable(lambda: connected(options, apply))
        passes, client = _Passes(source, options, apply, output), source.connection()
        with exclusive(client.site.script) if apply else nullcontext():
            if output == "text":
                say((f"Watching {client.url}. Ctrl-C stops it.", "dim"))
            Watch(source, passes.prepare, passes.report, passes.ended, poll).run()
        raise click.exceptions.Exit(1)


class _Passes:
    """The runs of one watch. What a pass leaves unsaved is reported once, not at every pass."""

    def __init__(self, wiki: Source, options: Options, apply: bool, output: str) -> None:
        self._wiki, self._options, self._apply, self._output = wiki, options, apply, output
        self._first: Workspace | None = None
        self._reported: set[Outcome] = set()
        self._shown_error: str | None = None

    def prepare(self, source: Source) -> Workspace:
        options = self._options
        try:
            context = context_for(source, options)
        except WikibotError as error:
            is_due = (
                self._apply and not (options.pages or options.categories) and str(error) != self._shown_error
            )
            if is_due and show_settings_error(self._wiki, options, error):
                self._shown_error = str(error)
            raise
        self._shown_error = None
        first = self._first = self._first or workspace_for(
            source, context, options, self._apply, self._output
        )

        def announce(outcome: Outcome) -> None:
            if outcome not in self._reported:
                first.announce(outcome)

        context = context.upgraded(first.context.index.upgraded)
        return replace(first, source=source, context=context, announce=announce, is_watching=True, advice={})

    def ended(self, workspace: Workspace | None, error: WikibotError | None) -> None:
        if self._apply:
            jobs.tell_how_it_ended(workspace, error)

    def report(self, workspace: Workspace) -> None:
        if not self._reported.issuperset(workspace.outcomes):
            summarise(workspace, self._output)
        self._reported = {outcome for outcome in workspace.outcomes if outcome.status != "saved"}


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

    `run` keeps those that it may edit up to the rules in force. Run this again after an upgrade. A page
    that a person wrote or changed is left alone, and listed.

    \b
    Examples:
      wikibot init --apply
      wikibot init --page Template:TP --overwrite --apply
    """
    with session(options, apply, output) as workspace:
        install(workspace, titles, overwrite)
