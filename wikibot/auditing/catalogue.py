"""Every check by topic, for `explain`, the manual and the help page."""

from collections.abc import Iterable

import wikibot.auditing.batch  # noqa: F401  (importing it declares the general checks)
from wikibot.games.game import Game
from wikibot.model.findings import CHECKS, Check

_READING, _AWARDS, _ANY_GAME = "Reading a page", "Awards and progression", "Any game"
_TOPICS = dict.fromkeys(("history", "plots", "progression", "auditing"), _AWARDS) | {"games": _ANY_GAME}


def checks_by_topic(systems: Iterable[Game]) -> dict[str, list[Check]]:
    """The general checks, and then those of each of these games, under its title."""
    topics: dict[str, list[Check]] = {topic: [] for topic in (_READING, _AWARDS, _ANY_GAME)}
    topics |= {system.title: list(system.checks.by_code.values()) for system in systems}
    for check in CHECKS.values():
        topics[_TOPICS.get(check.module.split(".")[1], _READING)].append(check)
    return {topic: sorted(checks, key=lambda c: c.code) for topic, checks in topics.items() if checks}
