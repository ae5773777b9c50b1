"""Keeps edits apart: by the throttle, and by the account's own rate limit."""

import time
from collections import deque

from wikibot.wiki.patience import pause
from wikibot.wiki.site import RateLimit

LONGEST_WAIT = 300


class TooSlow(Exception):
    """The rate limit allows no edit for longer than is worth waiting."""


class Pace:
    def __init__(self, throttle: float, limits: tuple[RateLimit, ...]) -> None:
        self.throttle, self._limits = throttle, limits
        self._sent: deque[float] = deque(maxlen=max((limit.edits for limit in limits), default=0) + 1)

    def wait(self) -> None:
        ready = [self._sent[-1] + self.throttle] if self._sent else []
        for edits, seconds in self._limits:
            if 0 < edits <= len(self._sent):
                ready.append(self._sent[-edits] + seconds + 1)
        self._pause(max(ready, default=0) - time.monotonic())

    def record(self) -> None:
        self._sent.append(time.monotonic())

    def back_off(self) -> None:
        """The wiki counted edits that this process did not make, so a whole period must pass."""
        self._pause(min((limit.seconds for limit in self._limits), default=5) + 1)

    def _pause(self, seconds: float) -> None:
        if seconds > max(LONGEST_WAIT, self.throttle):
            raise TooSlow
        pause(seconds)
