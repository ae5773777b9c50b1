"""Makes a game from the data of its file, and from house rules on top of that."""

import json

from wikibot.config.layers import Layer, WrongValue, validated, without_unset
from wikibot.errors import WikibotError
from wikibot.features import hooks
from wikibot.games.definition import HOUSE_RULES, GameDefinition
from wikibot.games.game import Game
from wikibot.games.settings import Settings, Table
from wikibot.words import listed

_MOST_CHARACTERS = 200_000
_WAYS_TO_PRICE = {"per_new_rank", "per_old_rank", "table"}


def game_from(data: Table, origin: str, file: Game | None = None, *, is_shipped: bool = False) -> Game:
    """`file` is the game as its own file has it, if house rules have changed `data`."""
    table, filled = (file.id,) if file else (), Settings(data).filled
    filled = without_unset(GameDefinition, filled) if file or "settings" in data else filled
    game = Game(validated(GameDefinition, filled, origin, *table, context=file and HOUSE_RULES), data)
    if is_shipped:
        return game
    # A wiki with no house rules and no game file never needs this module.
    from wikibot.games.validation import DefinitionError, validate

    if len(json.dumps(data, default=str, ensure_ascii=False, separators=(",", ":"))) > _MOST_CHARACTERS:
        raise WikibotError(f"{origin}: A game has {_MOST_CHARACTERS:,} characters at most.")
    try:
        validate(game.book, file.book if file else None)
    except DefinitionError as mistake:
        key, reason = mistake.args
        raise WrongValue(origin, ".".join([*table, key]), reason) from None
    for validate_for_feature in hooks("rules", "validate") if file else ():
        validate_for_feature(game, origin)
    return game


def with_house_rules(data: Table, file: Game, layer: Layer) -> Game:
    """Apply one layer of house rules to a game's data. A mistake is blamed on the key that the layer has."""
    settings, changed = Settings(file.data), as_file_keys(file, layer.data)
    for mistake in settings.mistakes(changed.get("settings", {}), file.id):
        raise WikibotError(f"{layer.origin}: {mistake}")
    try:
        return game_from(overlaid(data, changed) | {"id": file.id}, layer.origin, file)
    except WrongValue as error:
        key, reason = error.key.removeprefix(f"{file.id}."), error.reason
        used = {
            name: paths for name, paths in settings.users.items() if any(_is_within(key, p) for p in paths)
        }
        if not used:
            raise
    names = [name for name in used if name in Settings(changed).names] or list(used)
    rest = next((key.removeprefix(path) for path in used[names[0]] if key.startswith(path)), "")
    raise WikibotError(
        f"{layer.origin}: {listed((f'{file.id}.{name}{rest}' for name in names), 'or')}: {reason}"
    )


def _is_within(key: str, path: str) -> bool:
    return f"{key}.".startswith(f"{path}.") or path.startswith(f"{key}.")


def as_file_keys(file: Game, house_rules: Table) -> Table:
    """House rules name a setting without `settings.` before it."""
    own = {key: value for key, value in house_rules.items() if key in file.definition.settings}
    rest = {key: value for key, value in house_rules.items() if key not in own}
    return overlaid(rest, {"settings": own}) if own else rest


def overlaid(base: Table, over: Table) -> Table:
    """Merge tables key by key. One way to price a rank takes the place of another."""
    if ways := {key for key in over.keys() & _WAYS_TO_PRICE if over[key] not in ("none", None)}:
        replaced = _WAYS_TO_PRICE - ways | ({"first_rank"} if "table" in ways else set())
        base = {key: value for key, value in base.items() if key not in replaced}
    return base | {
        key: overlaid(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in over.items()
    }
