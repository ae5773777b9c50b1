"""How long to keep trying. mwclient's retries are off: they can sleep for hours and send an edit twice."""

import logging
import time
from dataclasses import dataclass
from http import HTTPStatus

from wikibot.errors import WikibotError
from wikibot.mediawiki.signals import stop_if_asked

log = logging.getLogger(__name__)

CONNECT_SECONDS, REPLY_SECONDS = 5, 20
_RETRY_SECONDS = 30
"""No new try starts this long after the first failed one, so a dead wiki is given up within a minute."""
_ASKED_SECONDS = 50
"""The same, when the wiki says how long to wait."""
_QUOTA_SECONDS = 90
"""A wiki that answers 429 is alive, and its quota is often by the minute, so one longer wait is allowed."""


class Unreachable(WikibotError):
    """The wiki kept failing, and the bot gave up. `retry_after` is how long the wiki asked it to wait."""

    def __init__(self, message: str, retry_after: float) -> None:
        super().__init__(message)
        self.retry_after = retry_after


@dataclass
class TransientError(Exception):
    """One request failed in a way that may go away by itself. An edit may or may not have been saved."""

    cause: str
    """The end of a sentence that starts with "The wiki"."""
    started: float
    retry_after: float = 0
    status: int | None = None
    may_be_wrong_address: bool = False


def now() -> float:
    """Seconds on a clock that only measures waits. For the date and time, see `Client.now`."""
    return time.monotonic()


def pause(seconds: float) -> None:
    stop_if_asked()
    if seconds > 0:
        time.sleep(seconds)


class Backoff:
    """Counts the failures in a row, and waits longer after each until the time allowed is used up."""

    def __init__(self, url: str) -> None:
        self._subject = f"The wiki at {url}"
        self._failures, self._since = 0, 0.0

    def reset(self) -> None:
        self._failures = 0

    def count(self, failure: TransientError) -> None:
        self._since = self._since if self._failures else failure.started
        self._failures += 1

    def wait_or_raise(self, failure: TransientError, most: int | None = None) -> None:
        """Wait before another try. Raises Unreachable when time is up, or after `most` failures."""
        self.count(failure)
        wait = max(failure.retry_after, min(4, 0.1 * 2 ** (self._failures - 1)))
        if now() + wait - self._since > self._allowance(failure) or (most and self._failures >= most):
            self.reset()
            asked = f", and asks to wait {failure.retry_after:.0f} seconds" if failure.retry_after else ""
            raise Unreachable(f"{self._subject} {failure.cause}{asked}.", failure.retry_after)
        log.info("%s %s; trying again in %.1f s", self._subject, failure.cause, wait)
        pause(wait)

    def _allowance(self, failure: TransientError) -> float:
        if not failure.retry_after:
            return _RETRY_SECONDS
        is_quota = failure.status == HTTPStatus.TOO_MANY_REQUESTS and self._failures == 1
        return _QUOTA_SECONDS if is_quota else _ASKED_SECONDS
