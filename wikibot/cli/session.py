"""What every writing command does around its plan: lock, gate, diffs, summary and exit status."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial

import click

from wikibot.auditing.context import AuditContext
from wikibot.commands.init import the_bot
from wikibot.commands.jobs import tell_how_it_ended
from wikibot.commands.settings_errors import show_settings_error
from wikibot.commands.workspace import Workspace
from wikibot.config.options import Options
from wikibot.errors import WikibotError
from wikibot.mediawiki.edits import Outcome
from wikibot.mediawiki.gate import Gate
from wikibot.mediawiki.signals import on_signals
from wikibot.mediawiki.storage import Busy, exclusive
from wikibot.reports.data import SCHEMA
from wikibot.sources.base import Selection, Source
from wikibot.sources.opening import open_source
from wikibot.terminal import emit_json, say
from wikibot.wikitext.diffing import unified_diff
from wikibot.words import counted

_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_LABELS = {"planned": "Would save", "saved": "Saved", "skipped": "Skipped", "failed": "Not saved"}


def connected(options: Options, apply: bool) -> Source:
    if apply and options.as_of:
        raise WikibotError("--as-of cannot be used with --apply: the bot saves only today's standing.")
    if apply and options.paths:
        raise WikibotError("With a PATH, edits are only shown. Leave out --apply, or use --wiki.")
    return open_source(options)


def context_for(source: Source, options: Options) -> AuditContext:
    return AuditContext.of(source, replace(options, is_for_pages=True))


def workspace_for(
    source: Source, context: AuditContext, options: Options, apply: bool, output: str
) -> Workspace:
    """With --apply, it has a gate."""
    gate, settings = None, context.settings
    if apply:
        context = context.upgraded(source.now().timestamp())
        bot = the_bot(source, context)
        gate = Gate(source.connection(), context.staff, settings.throttle, settings.max_edits, bot)
    workspace = Workspace(source, context, Selection(options.pages, options.categories), gate)
    if output == "text":
        workspace.announce = partial(_show_outcome, in_full=options.diff)
    return workspace


@contextmanager
def session(
    options: Options, apply: bool, output: str, *, is_routine: bool = False, keeps_dashboard: bool = False
) -> Iterator[Workspace]:
    """A workspace whose outcomes are summarised at the end. Exits with 1 if an edit could not be saved.

    Of the routine commands, only one works on a wiki at a time. A command that keeps the dashboard also says
    there when it cannot read the wiki's settings.
    """
    workspace, is_keeping = None, apply and is_routine
    with on_signals(), ExitStack() as stack:
        try:
            source = connected(options, apply)
            if is_keeping:
                stack.enter_context(exclusive(source.connection().site.script))
            try:
                context = context_for(source, options)
            except WikibotError as error:
                if apply and keeps_dashboard:
                    show_settings_error(source, options, error)
                raise
            workspace = workspace_for(source, context, options, apply, output)
            yield workspace
        except (WikibotError, KeyboardInterrupt) as error:
            if workspace and workspace.outcomes:
                summarise(workspace, output)
            if is_keeping and not isinstance(error, KeyboardInterrupt | Busy):
                tell_how_it_ended(workspace, error)
            raise
        summarise(workspace, output)
        if is_keeping:
            tell_how_it_ended(workspace)
    if apply and workspace.has_failures:
        raise click.exceptions.Exit(1)


def _show_outcome(outcome: Outcome, *, in_full: bool) -> None:
    if outcome.change is None:
        return
    say((f"{_LABELS[outcome.status]} {outcome.title}", "bold"), f": {outcome.change.summary}")
    if in_full:
        say(*((f"{line}\n", _DIFF_STYLES.get(line[:1], "dim")) for line in _diff(outcome)))


def summarise(workspace: Workspace, output: str) -> None:
    outcomes, gate = workspace.outcomes, workspace.gate
    if output == "json":
        edits = [_outcome_data(outcome) for outcome in outcomes]
        data = {"schema": SCHEMA, "run": gate and gate.run, "edits": edits, "notices": workspace.notices}
        emit_json(data | workspace.details)
        return
    for notice in workspace.notices:
        say((notice, "dim"))
    for outcome in outcomes:
        if outcome.reason:
            style = "red" if outcome.status == "failed" else "yellow"
            say((_LABELS[outcome.status], style), f" {outcome.title} ({outcome.job}): {outcome.reason}")
    counts = Counter(outcome.status for outcome in outcomes)
    rest = "".join(f", {counts[s]} {_LABELS[s].lower()}" for s in ("skipped", "failed") if counts[s])
    if gate:
        say((f"Run {gate.run}: {counted(counts['saved'], 'edit')} saved{rest}.", "bold"))
    else:
        saving = ", and --apply saves them" * workspace.source.is_writable
        ending = f" --diff shows their changes{saving}." * bool(counts["planned"])
        say((f"{counted(counts['planned'], 'edit')} planned{rest}. Nothing was saved.{ending}", "bold"))


def _diff(outcome: Outcome) -> list[str]:
    if outcome.change is None:
        return []
    before = outcome.before.split("\n") if outcome.before else []
    return list(unified_diff(before, outcome.change.text.split("\n")))


def _outcome_data(outcome: Outcome) -> dict[str, object]:
    return {
        "title": outcome.title,
        "job": outcome.job,
        "status": outcome.status,
        "reason": outcome.reason or None,
        "summary": outcome.change and outcome.change.summary,
        "diff": "\n".join(_diff(outcome)) or None,
    }
