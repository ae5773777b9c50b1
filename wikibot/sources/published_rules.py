"""The rules page, on which the bot publishes each version of each game's rules, and when it began."""

import json
import re
from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

from wikibot.games.settings import Table
from wikibot.games.wording.differences import without_wording
from wikibot.sources.index import own_part

_VERSION = re.compile(r'^\{"game": .*\}$', re.MULTILINE)
_SETTINGS = re.compile(r"^Settings: (\w+)$", re.MULTILINE)
_INTRODUCTION = (
    "The rules under which the audit bot has run, one version to a line. It prices each purchase and award by"
    " the version of its time, and reads only what it saved itself. If this page is deleted, today's rules"
    " apply to all the past."
)


class Version(NamedTuple):
    """What changed in a game's data at one time. A game's first version has all of it, and the time 0."""

    game: str
    since: int
    change: Table


class PublishedRules(NamedTuple):
    """What one revision of the rules page holds."""

    versions: tuple[Version, ...] = ()
    settings: str = ""
    """A digest of the rules that the wiki's settings page gave."""

    def of(self, game: str) -> list[tuple[int, Table]]:
        """Each version of a game's data, with the time at which it began."""
        own = [version for version in self.versions if version.game == game]
        changes = [version.change for version in own]
        return [(version.since, reduce(patched, changes[:count], {})) for count, version in enumerate(own, 1)]

    def with_today(self, games: Mapping[str, Table], settings: str, time: int) -> "PublishedRules":
        """Add a version, from `time` on, for each game whose rules are not the last that were published."""
        versions = list(self.versions)
        for game, data in games.items():
            since, last = (self.of(game) or [(-1, {})])[-1]
            data = _as_stored({key: value for key, value in data.items() if key != "examples"})
            if without_wording(data) != without_wording(last):
                versions.append(Version(game, max(time, since + 1) if last else 0, patch(last, data)))
        return PublishedRules(tuple(versions), settings)

    @property
    def text(self) -> str:
        lines = (json.dumps(version._asdict()) for version in self.versions)
        inert = (re.sub(r"[<&~|]", lambda mark: f"\\u{ord(mark[0]):04x}", line) for line in lines)
        return "\n".join([_INTRODUCTION, "<pre>", f"Settings: {self.settings}", *inert, "</pre>"])


def read_rules(text: str) -> PublishedRules:
    settings = _SETTINGS.search(text := own_part(text))
    versions = (Version(**json.loads(line)) for line in _VERSION.findall(text))
    return PublishedRules(tuple(versions), settings[1] if settings else "")


def patch(old: Table, new: Table) -> Table:
    """The keys that differ, with None for one that is gone. `values` goes whole, since its order matters."""
    change: Table = dict.fromkeys(sorted(old.keys() - new.keys()))
    for key, value in new.items():
        if value != old.get(key):
            is_table = isinstance(value, dict) and isinstance(old.get(key), dict) and key != "values"
            change[key] = patch(old[key], value) if is_table else value
    return change


def patched(old: Table, change: Table) -> Table:
    new = dict(old)
    for key, value in change.items():
        is_table = isinstance(value, dict) and key != "values"
        new[key] = patched(old[key] if isinstance(old.get(key), dict) else {}, value) if is_table else value
    return {key: value for key, value in new.items() if value is not None}


def _as_stored(data: Table) -> Table:
    """JSON's null means that a key is gone, so one that house rules unset is stored as "none"."""
    return {k: _as_stored(v) if isinstance(v, dict) else "none" if v is None else v for k, v in data.items()}
