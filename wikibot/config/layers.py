"""Reads and combines layers of settings. A mistake in any layer stops the run and is named."""

import json
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from wikibot import resources
from wikibot.config.settings import SETTINGS_PAGE, Settings, SharedSettings
from wikibot.errors import WikibotError
from wikibot.systems.base import System
from wikibot.systems.registry import SYSTEMS
from wikibot.words import listed, nearest

ModelT = TypeVar("ModelT", bound=BaseModel)


class Layer(NamedTuple):
    origin: str
    data: dict[str, Any]


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise WikibotError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise WikibotError(f"{path} is not UTF-8 text. Save it again with the UTF-8 encoding.") from None


def toml_layer(path: Path) -> Layer:
    try:
        return Layer(str(path), tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise WikibotError(f"{path} is not valid TOML in UTF-8: {error}.") from None


def wiki_layer(text: str) -> Layer:
    try:
        layer = Layer(SETTINGS_PAGE, json.loads(text.strip() or "{}"))
    except json.JSONDecodeError as error:
        raise WikibotError(f"{SETTINGS_PAGE} is not valid JSON: {error}.") from None
    _validated(SharedSettings, layer.data, layer.origin)
    return layer


def settings_from(layers: Iterable[Layer]) -> Settings:
    """Later layers override earlier ones, key by key."""
    data: dict[str, Any] = {}
    for layer in layers:
        _validated(Settings, layer.data, layer.origin)
        data = _merged(data, layer.data)
    return _validated(Settings, data, "The settings")


def systems_from(house_rules: list[Layer]) -> dict[str, System[Any]]:
    for layer in house_rules:
        for key, table in layer.data.items():
            if key not in SYSTEMS or not isinstance(table, dict):
                raise WikibotError(
                    f"{layer.origin}: unknown key {key}. House rules go in tables named for their system"
                    f" ({listed(SYSTEMS, 'or')}), such as [{next(iter(SYSTEMS))}.progression]."
                )
    return {name: _system(name, house_rules) for name in SYSTEMS}


def _system(name: str, house_rules: list[Layer]) -> System[Any]:
    kind = SYSTEMS[name]
    data: dict[str, Any] = {}
    for layer in (toml_layer(resources.RULES / f"{name}.toml"), *house_rules):
        if name in layer.data:
            data = _merged(data, layer.data[name])
            rules = _validated(kind.rules_model, data, layer.origin, name)
    return kind(rules)


def _merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: _merged(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in over.items()
    }


def _validated(model: type[ModelT], data: object, origin: str, *table: str) -> ModelT:
    try:
        return model.model_validate(data)
    except ValidationError as invalid:
        error = invalid.errors(include_url=False)[0]
        key = ".".join(map(str, (*table, *error["loc"])))
        if error["type"] != "extra_forbidden":
            given = "" if isinstance(error["input"], dict) else f", not {error['input']!r}"
            reason = error["msg"].removeprefix("Value error, ")
            raise WikibotError(f"{origin}: {key or 'the whole page'}: {reason}{given}.") from None
        if key == "password":
            raise WikibotError(f"{origin}: a password does not go in a file. Set WIKIBOT_PASSWORD.") from None
        meant = nearest(str(error["loc"][-1]), _keys_at(model, error["loc"][:-1]), cutoff=0.6)
        raise WikibotError(
            f"{origin}: unknown key {key}.{f' Did you mean {meant}?' if meant else ''}"
        ) from None


def _keys_at(model: Any, path: tuple[int | str, ...]) -> list[str]:
    for key in path:
        model = getattr(getattr(model, "model_fields", {}).get(key), "annotation", None)
    return list(getattr(model, "model_fields", ()))
