"""Lists the keys that house rules can set in one game, with the values in force."""

import json
from collections.abc import Iterator

from wikibot.games.earning import Earning
from wikibot.games.game import Game
from wikibot.games.ruleset import Progression
from wikibot.games.settings import Table
from wikibot.games.wording.differences import without_wording


def house_rule_keys(game: Game) -> Iterator[tuple[str, str]]:
    """A game that has settings lists those, and any other lists its traits and pools."""
    tables: dict[str, Earning | Progression | None] = {
        "earning": game.earning,
        "progression": game.progression,
    }
    rules = without_wording(game.data)
    own = rules.get("settings") or {
        name: rules[name] for name in ("traits", "pools", "values") if name in rules
    }
    return _flat({name: dict(table) for name, table in tables.items() if table} | own)


def _flat(table: Table, above: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from _flat(value, f"{above}{key}.")
        else:
            yield (
                f"{above}{key}",
                json.dumps("none" if value is None else value, default=float, ensure_ascii=False),
            )
