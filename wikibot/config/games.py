"""Loads the game systems: the built-in ones and those that `games` names, each with its house rules."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial, reduce
from pathlib import Path
from typing import Any

from wikibot import resources
from wikibot.config.changes import add_changes, without_changes
from wikibot.config.layers import Layer, merged, toml_layer, validated, without_unset
from wikibot.config.settings import SETTINGS_PAGE
from wikibot.errors import WikibotError
from wikibot.parsing.vocabulary import STANDARD_TEMPLATES
from wikibot.systems.base import System, known_codes
from wikibot.systems.builtin import BUILT_IN
from wikibot.systems.datafile.definition import GameDefinition
from wikibot.systems.datafile.game import DataGame
from wikibot.wikitext.titles import is_legal
from wikibot.words import fold, listed, quoted

EXAMPLES = resources.RULES / "games"
_MOST_CHARACTERS = 200_000


def systems_from(house_rules: list[Layer], games: Iterable[Layer] = ()) -> dict[str, System[Any]]:
    """Each system by its id. Of two games with one id, the later counts.

    Each is under its rules with no date. `System.on` gives it under those of a day.
    """
    files = {_definition(game).id: game for game in games}
    for layer in house_rules:
        for key, table in layer.data.items():
            if key not in (*BUILT_IN, *files) or not isinstance(table, dict):
                raise WikibotError(
                    f"{layer.origin}: unknown key {key}. House rules go in tables named for their system"
                    f" ({listed((*BUILT_IN, *files), 'or')}), such as [{next(iter(BUILT_IN))}.progression]."
                )
    undated = list(map(without_changes, house_rules))

    def under(name: str, checked: Sequence[Layer] = (), new: Sequence[Layer] = ()) -> System[Any]:
        layers = [layer for layer in (*undated, *checked) if name in layer.data]
        if new and layers:
            # Checking every earlier change again, for each later one, would take quadratic time.
            layers = [Layer(layers[-1].origin, {name: reduce(merged, (each.data[name] for each in layers))})]
        layers += new
        return DataGame(_definition(files[name], layers)) if name in files else _built_in(name, layers)

    systems = {name: _built_in(name, undated) for name in BUILT_IN}
    for name, game in files.items():
        system = under(name)
        _refuse_clashes(system, systems.values(), game.origin)
        systems[name] = system
    for name, system in systems.items():
        add_changes(system, house_rules, partial(under, name))
    return systems


def games_in(settings: Layer, folder: Path) -> Iterator[Layer]:
    """The games that one layer of settings switches on. A path is taken from `folder`."""
    for place, game in enumerate(settings.data.get("games", ()), 1):
        if isinstance(game, dict):
            yield Layer(f"{settings.origin}, game {place}", game)
        elif _is_path(game) and settings.origin == SETTINGS_PAGE:
            raise WikibotError(
                f"{SETTINGS_PAGE}: games names the file {quoted(game)}, which only the local config file may"
                " do. Put what `wikibot game json FILE` prints in its place."
            )
        elif game not in BUILT_IN:
            yield game_file(game, folder)


def game_file(name: str, folder: Path) -> Layer:
    """Read a game by the name of an example, or by its path. Its id defaults to the name of its file."""
    examples = sorted(path.stem for path in EXAMPLES.glob("*.toml"))
    if not _is_path(name) and name not in examples:
        raise WikibotError(
            f"There is no game {quoted(name)}. The examples are {listed(examples)}."
            " The name of a file ends in .toml."
        )
    path = folder / name if _is_path(name) else EXAMPLES / f"{name}.toml"
    origin, data = toml_layer(path)
    return Layer(origin, {"id": re.sub("[^a-z0-9]+", "-", path.stem.lower()).strip("-"), **data})


def _is_path(name: str) -> bool:
    return name.lower().endswith(".toml") or "/" in name


def _built_in(name: str, house_rules: list[Layer]) -> System[Any]:
    data: dict[str, Any] = {}
    model = BUILT_IN[name].rules_model
    for layer in (toml_layer(resources.RULES / f"{name}.toml"), *house_rules):
        if name in layer.data:
            data = merged(data, layer.data[name])
            rules = validated(model, without_unset(model, data), layer.origin, name)
    return BUILT_IN[name](rules)


def _definition(game: Layer, house_rules: Iterable[Layer] = ()) -> GameDefinition:
    """Each layer is checked as it is added, so that a mistake is blamed on the file that has it."""
    data, definition = game.data, _checked(game.data, game.origin)
    for layer in house_rules:
        data = merged(data, layer.data[definition.id]) | {"id": definition.id}
        definition = _checked(without_unset(GameDefinition, data), layer.origin, definition.id)
    return definition


def _checked(data: dict[str, Any], origin: str, *table: str) -> GameDefinition:
    # A wiki with no game file never needs this module.
    from wikibot.systems.datafile.validation import DefinitionError, validate

    definition = validated(GameDefinition, data, origin, *table)
    if len(definition.model_dump_json(exclude_defaults=True)) > _MOST_CHARACTERS:
        raise WikibotError(f"{origin}: A game has {_MOST_CHARACTERS:,} characters at most.")
    try:
        validate(definition)
    except DefinitionError as mistake:
        raise WikibotError(f"{origin}: {'.'.join([*table, str(mistake)])}") from None
    return definition


def _is_related(one: str, other: str) -> bool:
    return one.startswith(f"{other}/") or other.startswith(f"{one}/")


def _refuse_clashes(game: System[Any], others: Collection[System[Any]], origin: str) -> None:
    if re.search(r"(?:^|/)\.{0,2}(?:/|$)|%[0-9A-Fa-f]{2}", game.template) or not is_legal(
        f"{game.template}/preload"
    ):
        raise WikibotError(f"{origin}: template: No wiki page can be called {quoted(game.template)}.")
    if codes := sorted(known_codes(others) & game.rules.checks.keys()):
        raise WikibotError(f"{origin}: checks.{codes[0]}: Another check has that code. Choose another.")
    taken = [(role, "", template) for role, template in STANDARD_TEMPLATES.items()]
    for names in (*taken, *((other.id, other.title, other.template) for other in others)):
        for key, name in zip(("id", "title", "template"), names, strict=True):
            # A template's subpages hold its parts and its form.
            if fold(name) == fold(getattr(game, key)) or (
                key == "template" and _is_related(name, game.template)
            ):
                raise WikibotError(f"{origin}: {key}: {quoted(name)} is already in use. Choose another.")
