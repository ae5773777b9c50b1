"""Runs whenever the wiki changes, or the date does."""

import gc
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial

from wikibot.commands import jobs
from wikibot.commands.workspace import Workspace
from wikibot.errors import WikibotError
from wikibot.mediawiki.client import LoginFailed
from wikibot.mediawiki.edits import Outcome
from wikibot.mediawiki.gate import NoLogin
from wikibot.mediawiki.retry import Unreachable, now, pause
from wikibot.model.summaries import Job
from wikibot.pages.statement.text import statement_title
from wikibot.sources.base import NoSuchSheet, Selection, Source
from wikibot.sources.watched import WatchedWiki

log = logging.getLogger(__name__)
_KEPT_SECONDS = 900
"""Imports, suppressions and expiring rights are not in recent changes, so all is read again this often."""
_RETRY_SECONDS = 60
_RECONNECT_SECONDS = 10
_SHORT_QUEUE = 2
_MOST_SERVED_FIRST = 5


def once_reachable(connect: Callable[[], Source]) -> Source:
    trouble = None
    while True:
        try:
            return connect()
        except Unreachable as error:
            if str(error) != trouble:
                log.warning("%s Waiting for it.", trouble := str(error))
            pause(max(_rest_after(error), _RECONNECT_SECONDS))


class Watch:
    """Makes a pass whenever something may be due. Each is a whole `run` on a source that is kept meanwhile.

    No position is stored: the first pass catches up with whatever happened while the bot was away.
    `prepare` reads the settings whenever the source starts afresh. `report` is called when a pass ends,
    and `ended` when one has been completed or has met an error.
    """

    def __init__(
        self,
        wiki: Source,
        prepare: Callable[[Source], Workspace],
        report: Callable[[Workspace], None],
        ended: Callable[[Workspace | None, WikibotError | None], None],
        poll: float,
    ) -> None:
        self._prepare, self._report, self._ended, self._poll = prepare, report, ended, poll
        self._source = WatchedWiki(wiki)
        self._looked = self._expiry = self._next_word = now()
        self._last_day: date | None = None
        self._prepared: Workspace | None = None
        self._is_halted = self._has_news = False
        self._just_saved: list[str] = []

    def run(self) -> None:
        """Watch until the process is interrupted, or --max-edits is used up."""
        trouble: str | None = None
        while True:
            try:
                self._look()
                if trouble or now() >= self._expiry or self._today() != self._last_day:
                    self._source.forget()
                if (self._has_news or self._source.has_forgotten) and not self._pass():
                    return
                if trouble:
                    log.warning("Working again.")
                trouble = None
            except WikibotError as error:
                # A mistyped --page, or a missing login, will not go away by itself.
                if self._last_day is None and isinstance(error, NoSuchSheet | NoLogin):
                    raise
                if str(error) != trouble:
                    log.warning("%s Watching goes on.", error)
                    self._ended(None, error)
                trouble = str(error)
                pause(_rest_after(error))
            pause(self._looked + self._poll - now())

    def _look(self) -> None:
        self._looked = now()
        titles = self._source.look()
        if titles is not None and self._is_halted:
            # Any change may be the one that lifts the halt, and then all that it held up is due.
            self._source.forget()
        self._just_saved = titles or []
        self._has_news = self._has_news or bool(titles)

    def _pass(self) -> bool:
        """Make one pass. Returns False when --max-edits allows no further one."""
        source, day = self._source, self._today()
        # The command collects garbage seldom, which suits one run but would let memory creep up here.
        gc.collect(2 if source.has_forgotten else 0)
        if source.has_forgotten:
            self._expiry, self._prepared = now() + _KEPT_SECONDS, None
        source.has_forgotten = self._has_news = self._is_halted = False
        self._prepared = self._prepared or self._noting_saves(self._prepare(source))
        workspace = replace(self._prepared, outcomes=[], notices=[])
        source.statement_title = partial(statement_title, workspace.context)
        if gate := workspace.gate:
            gate.begin_run(workspace.context.staff)
        saved_before = self._just_saved
        try:
            for batch in jobs.run(workspace, allow_decrease=False):
                if batch and batch[0].job == Job.DASHBOARD and self._just_saved is saved_before:
                    # The dashboard comes last, so this pass has served those pages already.
                    self._just_saved = []
                with workspace.queued(batch) as queue:
                    while queue:
                        self._serve_players_first(workspace, is_long=len(queue) > _SHORT_QUEUE)
                        workspace.do_next(queue)
        finally:
            self._report(workspace)
        self._last_day = day
        if now() >= self._next_word:
            # A monitor would turn away a call after every pass on a busy wiki.
            self._next_word = now() + _RETRY_SECONDS
            self._ended(workspace, None)
        if gate and gate.halted:
            # What halted it, such as a read-only wiki, may end without a recent change.
            self._is_halted, self._expiry = True, min(self._expiry, now() + _RETRY_SECONDS)
        return not (gate and gate.halted and gate.has_reached_max_edits)

    def _noting_saves(self, workspace: Workspace) -> Workspace:
        def announce(outcome: Outcome) -> None:
            if outcome.status == "saved":
                self._source.note_saved(outcome)
            workspace.announce(outcome)

        return replace(workspace, announce=announce)

    def _serve_players_first(self, workspace: Workspace, *, is_long: bool) -> None:
        """Deal with requests and sheets that were just saved, so that they wait behind no long queue.

        A request goes before a short queue too, since its player is waiting for the answer.
        """
        if workspace.selection or not workspace.gate or workspace.gate.halted:
            return
        if not (is_long and self._just_saved) and now() >= self._looked + self._poll:
            self._look()
        if self._just_saved:
            jobs.answer_requests(workspace)
        if not is_long:
            return
        context = workspace.context
        titles = [title for title in self._just_saved if context.titles.split(title)[0] in context.namespaces]
        self._just_saved = []
        for title in titles[:_MOST_SERVED_FIRST]:
            one_sheet = replace(workspace, selection=Selection((title,)))
            with suppress(NoSuchSheet):
                jobs.carry_out(one_sheet, jobs.run(one_sheet, allow_decrease=False))

    def _today(self) -> date:
        return self._source.now().date()


def _rest_after(error: WikibotError) -> float:
    if isinstance(error, Unreachable):
        return min(error.retry_after, _KEPT_SECONDS)
    # The wiki locks an account out after a few failed logins in a row.
    return _RETRY_SECONDS if isinstance(error, LoginFailed) else 0
