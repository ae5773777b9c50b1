"""Runs whenever the wiki changes, or the date does."""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime

from wikibot.errors import WikibotError
from wikibot.wiki.client import Client, LoginFailed
from wikibot.wiki.patience import Stopped, pause

log = logging.getLogger(__name__)
_QUIET_SECONDS = 900
"""Imports, suppressions and expiring rights are not in recent changes, so even a quiet wiki is checked."""
_AFTER_FAILED_LOGIN = 60


def watch(client: Client, run_once: Callable[[], bool], poll: float) -> None:
    """Until the process is stopped, or `run_once` returns False.

    Each pass is a whole run, and the cache makes it cheap. So there is no position to keep: the first pass
    catches up with whatever happened while the bot was away.
    """
    done, trouble = None, None
    try:
        while True:
            started, wait = time.monotonic(), poll
            try:
                state = _latest_change(client), datetime.now(UTC).date(), started // _QUIET_SECONDS
                if state != done and not run_once():
                    return
                if trouble:
                    log.warning("Working again.")
                done, trouble = state, None
            except WikibotError as error:
                if str(error) != trouble:
                    log.warning("%s Watching goes on.", error)
                trouble = str(error)
                wait = max(poll, _AFTER_FAILED_LOGIN) if isinstance(error, LoginFailed) else poll
            pause(started + wait - time.monotonic())
    except Stopped:
        return


def _latest_change(client: Client) -> list[int]:
    # Two changes in one second are listed in either order, so a few are compared.
    reply = client.read("query", list="recentchanges", rcprop="ids", rclimit=10)
    return [change["rcid"] for change in reply["query"]["recentchanges"]]
