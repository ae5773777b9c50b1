"""Sends to the addresses in the environment. They are secrets, so no message or log ever quotes one."""

import logging
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from wikibot.wikitext.quoting import one_line
from wikibot.words import shortened

if TYPE_CHECKING:
    from apprise import Apprise

log = logging.getLogger(__name__)
ALERTS, NEWS, PING = "WIKIBOT_ALERTS", "WIKIBOT_NEWS", "WIKIBOT_PING"
_MOST_CHARACTERS = 1600
"""A message on Discord holds 2,000."""
_LINE_CHARACTERS = 300
_INERT = str.maketrans("@<>[]", "＠‹›()")
"""Every service makes its mentions and its hidden links from these signs."""
_PING_SECONDS = 10


class Line(NamedTuple):
    words: str
    address: str | None = None

    def __str__(self) -> str:
        words = shortened(one_line(self.words), _LINE_CHARACTERS).translate(_INERT)
        return f"{words} {self.address or ''}".rstrip()


def address_in(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def services(variable: str) -> "Apprise | None":
    """None, with a warning, if the variable holds no address that Apprise knows."""
    # It is imported only when there is something to send, because it is slow to load.
    from apprise import Apprise

    logging.getLogger("apprise").disabled = True
    found = Apprise()
    if not found.add(address_in(variable)):
        log.warning("%s holds something that is not an Apprise address.", variable)
    return found or None


def send(to: "Apprise", variable: str, lines: Sequence[Line], more_at: str | None = None) -> None:
    """Send one message, with as many of the lines as fit."""
    shown: list[str] = []
    for line in map(str, lines):
        if shown and sum(map(len, shown)) + len(line) > _MOST_CHARACTERS:
            shown.append(str(Line(f"And {len(lines) - len(shown):,} more.", more_at)))
            break
        shown.append(line)
    if not to.notify("\n".join(shown), title="Sheet audit", body_format="text"):
        log.warning("A message to %s may not have arrived. It is not sent again.", variable)


def ping() -> None:
    import requests

    try:
        requests.get(address_in(PING), timeout=_PING_SECONDS).raise_for_status()
    except (requests.RequestException, ValueError) as error:
        log.warning("The call to %s failed (%s).", PING, type(error).__name__)
