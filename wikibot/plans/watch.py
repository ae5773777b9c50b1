"""Runs whenever the wiki changes, or the date does."""

import logging
from collections.abc import Callable
from datetime import UTC, date, datetime
from enum import Enum, auto

from wikibot.errors import WikibotError
from wikibot.reading.page import seconds
from wikibot.reading.summaries import job_of
from wikibot.wiki.client import Client, LoginFailed
from wikibot.wiki.patience import Unreachable, now, pause

log = logging.getLogger(__name__)
_QUIET_SECONDS = 900
"""Imports, suppressions and expiring rights are not in recent changes, so even a quiet wiki is checked."""
_RETRY_SECONDS = 60
_OVERLAP_SECONDS = 60
"""A change is listed under the time its request began, so a slow one appears behind later ones."""


class Result(Enum):
    DONE = auto()
    HALTED = auto()
    """Whatever halted the gate, such as a read-only wiki, may end without a recent change."""
    SPENT = auto()


class _Changes:
    """Follows recent changes, apart from the bot's own."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._since = seconds(client.read("query", curtimestamp=True)["curtimestamp"])
        self._seen: set[int] = set()

    def any_new(self) -> bool:
        reply = self._client.read(
            "query",
            list="recentchanges",
            rcprop="ids|user|comment",
            rclimit="max",
            rcend=self._since - _OVERLAP_SECONDS,
            curtimestamp=True,
        )
        listed = {
            change["rcid"]
            for change in reply["query"]["recentchanges"]
            if change.get("user") != self._client.account or not job_of(change.get("comment", ""))
        }
        is_new = not listed <= self._seen or "continue" in reply
        self._since, self._seen = seconds(reply["curtimestamp"]), listed
        return is_new


def watch(client: Client, run_once: Callable[[], Result], poll: float) -> None:
    """Until the process is interrupted, or --max-edits is used up.

    Each pass is a whole run, and the cache makes it cheap. So there is no position to keep: the first pass
    catches up with whatever happened while the bot was away.
    """
    changes, due = _Changes(client), now()
    last_day: date | None = None
    trouble: str | None = None
    while True:
        started, day = now(), datetime.now(UTC).date()
        try:
            if changes.any_new() or day != last_day or trouble or started >= due:
                if (result := run_once()) is Result.SPENT:
                    return
                last_day, due = day, now() + (_RETRY_SECONDS if result is Result.HALTED else _QUIET_SECONDS)
            if trouble:
                log.warning("Working again.")
            trouble = None
        except WikibotError as error:
            # What has never worked, such as a mistyped --page, will not start to.
            if last_day is None and not isinstance(error, Unreachable):
                raise
            if str(error) != trouble:
                log.warning("%s Watching goes on.", error)
            trouble = str(error)
            pause(_rest_after(error))
        pause(started + poll - now())


def _rest_after(error: WikibotError) -> float:
    if isinstance(error, Unreachable):
        return min(error.retry_after, _QUIET_SECONDS)
    # The wiki locks an account out after a few failed logins in a row.
    return _RETRY_SECONDS if isinstance(error, LoginFailed) else 0
