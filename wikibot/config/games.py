"""Loads the games: the built-in ones and those that `games` names, each with its house rules."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path

from wikibot import resources
from wikibot.config.builtin import BUILT_IN
from wikibot.config.changes import GameHistory
from wikibot.config.game_data import game_from
from wikibot.config.layers import Layer, toml_layer
from wikibot.config.settings import SETTINGS_PAGES
from wikibot.errors import WikibotError
from wikibot.games.game import Game
from wikibot.parsing.vocabulary import OTHER_TEMPLATES, STANDARD_TEMPLATES
from wikibot.wikitext.titles import is_legal
from wikibot.words import fold, listed, quoted

EXAMPLES = resources.RULES / "games"


def games_from(house_rules: list[Layer], games: Iterable[Layer] = ()) -> dict[str, Game]:
    """Each game by its id, under its rules with no date. `Game.on` gives it under those of a day."""
    return {name: history.game for name, history in histories_from(house_rules, games).items()}


def histories_from(house_rules: list[Layer], games: Iterable[Layer] = ()) -> dict[str, GameHistory]:
    """Each game's house rules and changes, by its id. Of two files with one id, the later counts."""
    files = {file.id: (file, game.origin) for game in games for file in [game_from(game.data, game.origin)]}
    for layer in house_rules:
        for key, table in layer.data.items():
            if key not in (*BUILT_IN, *files) or not isinstance(table, dict):
                raise WikibotError(
                    f"{layer.origin}: unknown key {key}. House rules go in tables named for their game"
                    f" ({listed((*BUILT_IN, *files), 'or')}), such as [{BUILT_IN[0]}.progression]."
                )
    histories = {name: GameHistory(built_in(name), house_rules) for name in BUILT_IN}
    for name, (file, origin) in files.items():
        if name not in BUILT_IN or file.data != built_in(name).data:
            history = GameHistory(file, house_rules)
            _refuse_clashes(history.game, [other.game for other in histories.values()], origin)
            histories[name] = history
    return histories


@cache
def built_in(name: str) -> Game:
    origin, data = game_file(name, Path())
    return game_from(data, origin, is_shipped=True)


def games_in(settings: Layer, folder: Path) -> Iterator[Layer]:
    """The games that one layer of settings switches on. A path is taken from `folder`."""
    for place, game in enumerate(settings.data.get("games", ()), 1):
        if isinstance(game, dict):
            yield Layer(f"{settings.origin}, game {place}", game)
        elif _is_path(game) and settings.origin in SETTINGS_PAGES:
            raise WikibotError(
                f"{settings.origin}: games names the file {quoted(game)}, which only the local config file"
                " may do. Put what `wikibot game json FILE` prints in its place."
            )
        elif game not in BUILT_IN:
            yield game_file(game, folder)


def game_file(name: str, folder: Path) -> Layer:
    """Read a game that ships by its name, or any by its path. Its id defaults to the name of its file."""
    path = (
        folder / name
        if _is_path(name)
        else (resources.RULES if name in BUILT_IN else EXAMPLES) / f"{name}.toml"
    )
    if not _is_path(name) and not path.exists():
        examples = listed(sorted(path.stem for path in EXAMPLES.glob("*.toml")))
        raise WikibotError(
            f"There is no game {quoted(name)}. The examples are {examples}. The name of a file ends in .toml."
        )
    origin, data = toml_layer(path)
    return Layer(origin, {"id": re.sub("[^a-z0-9]+", "-", path.stem.lower()).strip("-"), **data})


def _is_path(name: str) -> bool:
    return name.lower().endswith(".toml") or "/" in name


def _is_related(one: str, other: str) -> bool:
    return one.startswith(f"{other}/") or other.startswith(f"{one}/")


def _refuse_clashes(game: Game, others: Collection[Game], origin: str) -> None:
    if re.search(r"(?:^|/)\.{0,2}(?:/|$)|%[0-9A-Fa-f]{2}", game.template) or not is_legal(
        f"{game.template}/preload"
    ):
        raise WikibotError(f"{origin}: template: No wiki page can be called {quoted(game.template)}.")
    taken = [(role, "", template) for role, template in STANDARD_TEMPLATES.items()]
    taken += (("", "", template) for template in OTHER_TEMPLATES)
    for names in (*taken, *((other.id, other.title, other.template) for other in others)):
        for key, name in zip(("id", "title", "template"), names, strict=True):
            # A template's subpages hold its parts and its form.
            if fold(name) == fold(getattr(game, key)) or (
                key == "template" and _is_related(name, game.template)
            ):
                raise WikibotError(f"{origin}: {key}: {quoted(name)} is already in use. Choose another.")
