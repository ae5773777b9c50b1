"""Gives each game its past: the rules that the bot has published, and staff's decisions on them."""

import json
from collections.abc import Callable, Collection, Mapping
from itertools import pairwise
from typing import NamedTuple

from wikibot.config.changes import EarlierRules, GameHistory
from wikibot.games.game import Game, RuleChange
from wikibot.games.ruleset import DAY
from wikibot.games.settings import Table
from wikibot.games.wording.differences import without_wording
from wikibot.model.page import Revision, Text
from wikibot.records.answers import item_key
from wikibot.sources.base import Source
from wikibot.sources.published_rules import PublishedRules, patch, patched, read_rules

_OFFERED_DAYS = 90
_MOST_OFFERED = 3
"""Each change that is on offer takes one more reckoning of every character."""


class GamesOverTime(NamedTuple):
    games: dict[str, Game]
    trials: dict[str, Game]
    """By the key of each recent change, its game as it would be if that change applied to the past too."""


def change_key(change: RuleChange) -> str:
    return _key(change.game.id, change.time)


def _key(game: str, since: int) -> str:
    return item_key("rules", game, since)


def rules_today(
    source: Source,
    title: str,
    is_bots: Callable[[Revision], bool],
    games: Mapping[str, Table],
    page: Text,
) -> tuple[PublishedRules, bool]:
    """The published rules with any that are new, and whether there are such.

    A change on the settings `page` begins when that was saved. Any other begins now, when the bot sees it.
    """
    saved = source.last_text(title, is_bots)
    before, given = read_rules(saved.text if saved else ""), json.loads((page.text or "").strip() or "{}")
    digest = item_key(json.dumps([given.get("rules"), given.get("games")], sort_keys=True))
    edit = saved and digest != before.settings and source.last_text(page.title, bool)
    time = max(edit.time, saved.time) if saved and edit else int(source.now().timestamp())
    today = before.with_today(games, digest, time)
    return today, today != before


def over_time(
    histories: Mapping[str, GameHistory], published: PublishedRules, applied: Collection[str], now: float
) -> GamesOverTime:
    """`applied` has the keys of the changes that staff have applied to the past."""
    games, trials = {}, {}
    for name, history in histories.items():
        versions = published.of(name)
        games[name] = history.after(earlier := _earlier(name, versions, applied))
        for key in [_key(name, rules.until) for rules in earlier if now - rules.until < _OFFERED_DAYS * DAY][
            -_MOST_OFFERED:
        ]:
            trials[key] = history.after(_earlier(name, versions, {*applied, key}))
    return GamesOverTime(games, trials)


def _earlier(game: str, versions: list[tuple[int, Table]], applied: Collection[str]) -> list[EarlierRules]:
    """All but the last version, each with the later changes that apply to the past."""
    earlier: list[EarlierRules] = []
    for (_, before), (since, after) in pairwise(versions):
        if _key(game, since) in applied:
            change = patch(without_wording(before), without_wording(after))
            earlier = [rules._replace(data=patched(rules.data, change)) for rules in earlier]
        else:
            earlier.append(EarlierRules(before, since))
    return earlier
