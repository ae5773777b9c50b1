"""Keeps edits apart: by the throttle, and by the account's own rate limit."""

import logging
from collections import deque
from math import inf

from wikibot.mediawiki.edits import Halt
from wikibot.mediawiki.retry import now, pause
from wikibot.mediawiki.site import RateLimit

log = logging.getLogger(__name__)
_USUAL_SECONDS = 1
_LONGEST_WAIT = 300
_MOST_REFUSALS = 3
_UNSTATED_PERIOD = 60
_TOO_SLOW = "the account's rate limit allows no more edits for now"


class Throttle:
    """Remembers when the latest edits were sent, and waits until the next one is allowed."""

    def __init__(self, seconds_apart: float | None, limits: tuple[RateLimit, ...]) -> None:
        self._seconds_apart, self._limits = seconds_apart, limits
        self._pace = min(_USUAL_SECONDS, max(((s + 1) / edits for edits, s in limits if edits), default=inf))
        """With no throttle set, the time from the start of one edit to the start of the next."""
        self._started = self._ready = -inf
        self._sent: deque[float] = deque(maxlen=max((limit.edits for limit in limits), default=0) + 1)

    def wait(self) -> None:
        if self._sent and self._seconds_apart is None:
            pause(self._started + self._pace - now())
        elif self._sent:
            pause(self._sent[-1] + (self._seconds_apart or 0) - now())
        for edits, seconds in self._limits:
            if 0 < edits <= len(self._sent):
                _wait_for_limit(self._sent[-edits] + seconds + 1 - now())
        self._ready = now()

    def record(self) -> None:
        """Count an attempt to edit. The wiki's limit also counts some attempts that it does not save."""
        self._sent.append(now())
        self._started = self._ready

    def back_off(self, refusals: int) -> None:
        """Wait a whole period after "ratelimited", which means that another process also used the account."""
        if refusals > _MOST_REFUSALS:
            raise Halt(_TOO_SLOW)
        _wait_for_limit(min((limit.seconds for limit in self._limits), default=_UNSTATED_PERIOD) + 1)


def _wait_for_limit(seconds: float) -> None:
    if seconds > _LONGEST_WAIT:
        raise Halt(_TOO_SLOW)
    if seconds > 0:
        log.info("Waiting %.0f s for the account's rate limit", seconds)
        pause(seconds)
