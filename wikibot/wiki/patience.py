"""How long to keep trying. mwclient's retries are off: they can sleep for hours and send an edit twice."""

import logging
import threading
import time

from wikibot.errors import WikibotError

log = logging.getLogger(__name__)

CONNECT_SECONDS, REPLY_SECONDS = 5, 20
RETRY_SECONDS = 30
"""No new try starts this long after the first failed one, so a dead wiki is given up within a minute."""
ASKED_SECONDS = 50
"""The longest that the bot waits in all when the wiki asks it to."""

stopping = threading.Event()
"""Set to end every wait at once."""


class Stopped(Exception):
    """The process was asked to stop."""


class Unreachable(WikibotError):
    """The wiki kept failing."""


class Fault(Exception):
    """One request failed in a way that may pass. A write may or may not have been saved."""

    def __init__(self, cause: str, started: float, retry_after: float = 0, *, is_busy: bool = False) -> None:
        super().__init__(cause)
        self.started, self.retry_after, self.is_busy = started, retry_after, is_busy


def pause(seconds: float) -> None:
    if stopping.wait(max(0, seconds)):
        raise Stopped


class Patience:
    """Counts failures in a row."""

    def __init__(self, subject: str) -> None:
        self._subject = subject
        self._failures, self._since = 0, 0.0

    def reset(self) -> None:
        self._failures = 0

    def note(self, fault: Fault) -> None:
        self._since = self._since if self._failures else fault.started
        self._failures += 1

    def endure(self, fault: Fault, most: int | None = None) -> None:
        """Wait before another try, or give up."""
        self.note(fault)
        wait = max(fault.retry_after, min(4, 0.1 * 2 ** (self._failures - 1)))
        allowed = ASKED_SECONDS if fault.retry_after else RETRY_SECONDS
        if time.monotonic() + wait - self._since > allowed or self._failures == most:
            self.reset()
            asked = f", and asks to wait {fault.retry_after:.0f} seconds" if fault.retry_after else ""
            raise Unreachable(f"{self._subject} {fault}{asked}.")
        log.info("%s %s; trying again in %.1f s", self._subject, fault, wait)
        pause(wait)
