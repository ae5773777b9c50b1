"""Every check by topic, for `explain`, the manual and the help page."""

from collections.abc import Iterable

import wikibot.auditing.batch  # noqa: F401  (importing it declares the general checks)
from wikibot.games.game import Game
from wikibot.model.findings import CHECKS, Check

_READING, _AWARDS, _ANY_GAME = "Reading a page", "The character and its records", "Any game"
_TOPICS = dict.fromkeys(("parsing", "games.reading"), _READING) | {"games": _ANY_GAME}


def checks_by_topic(games: Iterable[Game]) -> dict[str, list[Check]]:
    """The general checks, and then those of each of these games, under its title."""
    topics: dict[str, list[Check]] = {topic: [] for topic in (_READING, _AWARDS, _ANY_GAME)}
    topics |= {game.title: list(game.checks.by_code.values()) for game in games}
    for check in CHECKS.values():
        own = (topic for package, topic in _TOPICS.items() if check.module.startswith(f"wikibot.{package}."))
        topics[next(own, _AWARDS)].append(check)
    return {topic: sorted(checks, key=lambda c: c.code) for topic, checks in topics.items() if checks}
