"""Runs whenever the wiki changes, or the date does."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from wikibot.commands import jobs
from wikibot.commands.challenges import answer_challenges
from wikibot.edits.workspace import Workspace
from wikibot.errors import WikibotError
from wikibot.mediawiki.client import Client, LoginFailed
from wikibot.mediawiki.logs import recent_changes
from wikibot.mediawiki.retry import Unreachable, now, pause
from wikibot.model.summaries import job_of
from wikibot.sources.base import NoSuchSheet, Selection

log = logging.getLogger(__name__)
_QUIET_SECONDS = 900
"""Imports, suppressions and expiring rights are not in recent changes, so even a quiet wiki is checked."""
_RETRY_SECONDS = 60
_SHORT_QUEUE = 2
_MOST_SERVED_FIRST = 5
_OVERLAP = timedelta(seconds=60)
"""A change is listed under the time its request began, so a slow one appears behind later ones."""


class _ChangeFeed:
    """Follows recent changes, apart from the bot's own."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._since = client.now()
        self._seen: set[int] = set()
        self.new()

    def new(self) -> list[str]:
        """The titles of the changes since the last look, newest first."""
        self.looked = now()
        asked = self._client.now()
        listed = {
            change.id: change.title
            for change in recent_changes(self._client, self._since - _OVERLAP)
            if change.user != self._client.account or not job_of(change.summary)
        }
        titles = [title for id, title in listed.items() if id not in self._seen]
        self._since, self._seen = asked, set(listed)
        return titles


class Watch:
    """Makes a pass whenever something may be due. Each pass is a whole `run`, which the cache makes cheap.

    No position is stored: the first pass catches up with whatever happened while the bot was away.
    `prepare` gives the workspace for a pass, and `report` is called with it when the pass ends.
    """

    def __init__(
        self,
        client: Client,
        prepare: Callable[[], Workspace],
        report: Callable[[Workspace], None],
        poll: float,
    ) -> None:
        self._prepare, self._report, self._poll = prepare, report, poll
        self._client = client
        self._changes = _ChangeFeed(client)
        self._due = now()
        self._last_day: date | None = None
        self._just_saved: list[str] = []

    def run(self) -> None:
        """Watch until the process is interrupted, or --max-edits is used up."""
        trouble: str | None = None
        while True:
            try:
                self._look()
                if (trouble or now() >= self._due or self._today() != self._last_day) and not self._pass():
                    return
                if trouble:
                    log.warning("Working again.")
                trouble = None
            except WikibotError as error:
                # An error in the first pass, such as a mistyped --page, will not go away by itself.
                if self._last_day is None and not isinstance(error, Unreachable):
                    raise
                if str(error) != trouble:
                    log.warning("%s Watching goes on.", error)
                trouble = str(error)
                pause(_rest_after(error))
            pause(self._changes.looked + self._poll - now())

    def _look(self) -> None:
        self._just_saved = list(dict.fromkeys(self._changes.new()))
        if self._just_saved:
            self._due = now()

    def _pass(self) -> bool:
        """Make one pass. Returns False when --max-edits allows no further one."""
        day, workspace = self._today(), self._prepare()
        self._due = now() + _QUIET_SECONDS
        if gate := workspace.gate:
            gate.begin_run(workspace.game.staff)
        try:
            for batch in jobs.run(workspace, allow_decrease=False):
                with workspace.queued(batch) as queue:
                    while queue:
                        if len(queue) > _SHORT_QUEUE:
                            self._serve_players_first(workspace)
                        workspace.do_next(queue)
        finally:
            self._report(workspace)
        self._last_day = day
        if gate and gate.halted:
            # What halted it, such as a read-only wiki, may end without a recent change.
            self._due = min(self._due, now() + _RETRY_SECONDS)
        return not (gate and gate.halted and gate.has_reached_max_edits)

    def _serve_players_first(self, workspace: Workspace) -> None:
        """Deal with challenges and sheets that were just saved, so that they wait behind no long queue."""
        if workspace.selection or not workspace.gate or workspace.gate.halted:
            return
        if not self._just_saved and now() >= self._changes.looked + self._poll:
            self._look()
        if self._just_saved:
            answer_challenges(workspace)
        game = workspace.game
        titles = [title for title in self._just_saved if game.titles.split(title)[0] in game.namespaces]
        self._just_saved = []
        for title in titles[:_MOST_SERVED_FIRST]:
            one_sheet = replace(workspace, selection=Selection((title,)))
            with suppress(NoSuchSheet):
                jobs.carry_out(one_sheet, jobs.run(one_sheet, allow_decrease=False))

    def _today(self) -> date:
        return self._client.now().date()


def _rest_after(error: WikibotError) -> float:
    if isinstance(error, Unreachable):
        return min(error.retry_after, _QUIET_SECONDS)
    # The wiki locks an account out after a few failed logins in a row.
    return _RETRY_SECONDS if isinstance(error, LoginFailed) else 0
