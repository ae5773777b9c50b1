"""Every check by topic, for `explain`, the manual and the help page."""

from collections.abc import Iterable
from typing import Any

import wikibot.auditing.batch  # noqa: F401  (importing it declares the general checks)
from wikibot.model.findings import CHECKS, Check
from wikibot.systems.base import System
from wikibot.systems.builtin import BUILT_IN

_READING, _AWARDS, GAME_FILES = "Reading a page", "Awards and progression", "Games from a file"
_PACKAGES = dict.fromkeys(("history", "plots", "progression", "auditing"), _AWARDS) | {"datafile": GAME_FILES}


def checks_by_topic(systems: Iterable[System[Any]]) -> dict[str, list[Check]]:
    """The general checks, and then those of each of these systems, under its title."""
    topics: dict[str, list[Check]] = {topic: [] for topic in (_READING, *_PACKAGES.values())}
    topics |= {system.title: list(system.checks) for system in systems}
    titles = _PACKAGES | {name: system.title for name, system in BUILT_IN.items()}
    for check in CHECKS.values():
        topic = next((titles[part] for part in check.module.split(".") if part in titles), _READING)
        topics.get(topic, []).append(check)
    return {topic: sorted(checks, key=lambda c: c.code) for topic, checks in topics.items() if checks}
