"""Reads settings and house rules from each place that has some, and merges them key by key.

Each layer is validated by itself, so that a mistake stops the run with a message that says where it is.
"""

import json
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from copy import deepcopy
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast, get_args, get_origin

from pydantic import BaseModel, ValidationError

from wikibot.config.builtin import BUILT_IN
from wikibot.config.settings import SETTINGS_PAGES, Settings, SharedSettings
from wikibot.errors import WikibotError
from wikibot.words import listed, nearest

ModelT = TypeVar("ModelT", bound=BaseModel)
_Path = tuple[int | str, ...]
_LOCAL_KEYS = Settings.model_fields.keys() - SharedSettings.model_fields.keys()


class WrongValue(WikibotError):
    """A setting's value is not allowed. `key` is its whole path, such as earning.per_plot."""

    def __init__(self, origin: str, key: str, reason: str) -> None:
        super().__init__(f"{origin}: {key}: {reason}")
        self.key, self.reason = key, reason


class Layer(NamedTuple):
    """The settings from one file, page or command line. Messages name it by `origin`."""

    origin: str
    data: dict[str, Any]


def read_text(path: Path) -> str:
    """Read a file in Unicode form NFC, which is how a wiki would store its text."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise WikibotError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise WikibotError(f"{path} is not UTF-8 text. Save it again with the UTF-8 encoding.")
    return unicodedata.normalize("NFC", text)


def toml_layer(path: Path) -> Layer:
    text = read_text(path)
    try:
        return Layer(str(path), tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise WikibotError(f"{path} is not valid TOML: {error}.{_advice(text, str(error))}") from None


def _advice(toml: str, error: str) -> str:
    """Guess why a line that looks right is not TOML. Returns a sentence to add to the message, or ""."""
    place = re.search(r"line (\d+), column (\d+)", error)
    line = toml.split("\n")[int(place[1]) - 1] if place else ""
    if re.search("[“”‘’„]", line):
        return " Use straight quotes."
    if "\u00a0" in line:
        return " That line has a no-break space."
    if place and "\\" in line:
        return " Write a path with / or between single quotes."
    if not line.partition("=")[0].isascii() or re.match(r"\s*\w+ \w.*=", line):
        return " A key with a space or an accent goes between quotes."
    return " Text goes between quotes." if re.search(r"=\s*[^\W\d]", line) else ""


def wiki_layer(text: str, title: str = SETTINGS_PAGES[0]) -> Layer:
    try:
        layer = Layer(title, json.loads(text.strip() or "{}"))
    except (ValueError, RecursionError) as error:
        raise WikibotError(f"{title} is not valid JSON: {error}.") from None
    if isinstance(layer.data, dict) and (local := sorted(layer.data.keys() & _LOCAL_KEYS)):
        raise WikibotError(f"{title}: {local[0]} can only be set in the local config file.")
    validated(SharedSettings, layer.data, layer.origin)
    return layer


def settings_from(layers: Iterable[Layer]) -> Settings:
    """Later layers override earlier ones, key by key."""
    data: dict[str, Any] = {}
    for layer in layers:
        validated(Settings, layer.data, layer.origin)
        data = merged(data, layer.data)
    return validated(Settings, data, "The settings")


def merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: merged(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in over.items()
    }


def without_unset(model: type[BaseModel], data: dict[str, Any]) -> dict[str, Any]:
    """Unset each key that is "none" or null where the model does not allow that as a value.

    Merging cannot take a key away, and TOML has no null. So "none" is tried as null, and then left out.
    """
    for unset in ("none", None):
        try:
            model.model_validate(data)
            return data
        except ValidationError as invalid:
            errors = [e for e in invalid.errors() if e["input"] == unset and e["type"] != "extra_forbidden"]
        paths, data = {_as_written(error["loc"], data) for error in errors}, deepcopy(data)
        for *tables, key in filter(None, paths):
            table: Any = reduce(getitem, tables, cast(Any, data))
            if isinstance(table, dict) and table[key] == unset:
                table[key] = None
                if unset is None:
                    del table[key]
    return data


def validated(model: type[ModelT], data: object, origin: str, *table: str, context: object = None) -> ModelT:
    """Raises WikibotError for the first mistake, in a config file's terms. `table` is where `data` stands."""
    try:
        return model.model_validate(data, context=context)
    except ValidationError as invalid:
        errors = invalid.errors(include_url=False)
    # A mistyped key also leaves the right one missing, and it is the mistyped one that should be reported.
    error = next((error for error in errors if error["type"] == "extra_forbidden"), None)
    # A value that may have several forms has an error for each. The form that it came nearest to is deepest.
    first = _as_written(errors[0]["loc"], data)
    within = (error for error in errors if _as_written(error["loc"], data)[: len(first)] == first)
    error = error or max(within, key=lambda error: len(_as_written(error["loc"], data)) if first else 0)
    path = _as_written(error["loc"], data, is_missing=error["type"] == "missing")
    key = ".".join(map(str, (*table, *path)))
    if error["type"] == "extra_forbidden":
        raise WikibotError(f"{origin}: {_unknown(key, _keys_at(model, path[:-1]), _keys_at(model, ()))}")
    choices = [other["msg"] for other in errors if _as_written(other["loc"], data) == path] or [error["msg"]]
    reason = " or ".join(dict.fromkeys(choices)).removeprefix("Value error, ")
    reason = reason.replace(" or Input should be ", " or ").replace("Input should", "it should")
    reason = re.sub(r"a valid dictionary(?: or instance of \w+)?", "a table", reason)
    if error["type"] == "missing" and table:
        reason = "it needs a value"
    given = "" if isinstance(error["input"], dict) else f", not {repr(error['input'])[:80]}"
    raise WrongValue(origin, key or "the whole page", f"{reason}{given}.")


def _as_written(location: _Path, data: Any, *, is_missing: bool = False) -> _Path:
    """The keys that lead to an error, without those that pydantic adds for the members of a union."""
    path: list[int | str] = []
    for key in location:
        if key in data if isinstance(data, dict) else isinstance(data, list) and isinstance(key, int):
            path.append(key)
            data = data[key]
    return (*path, *location[-1:]) if is_missing else tuple(path)


def _unknown(key: str, choices: list[str], top_keys: list[str]) -> str:
    name = key.rpartition(".")[2]
    if name == "password":
        return "a password does not go in a file. Set WIKIBOT_PASSWORD."
    if key in BUILT_IN:
        return f"unknown key {key}. In this file, house rules go in tables such as [rules.{key}.progression]."
    if meant := nearest(name, choices, cutoff=0.6):
        return f"unknown key {key}. Did you mean {meant}?"
    if name != key and name in top_keys:
        return f"unknown key {key}. It belongs above the first [table]."
    return f"unknown key {key}." + f" The keys there are {listed(choices)}." * bool(choices)


def _keys_at(model: Any, path: _Path) -> list[str]:
    """The keys that are allowed in the table at `path`."""
    if get_origin(model) in (dict, list):
        return _keys_at(get_args(model)[-1], path[1:]) if path else []
    if members := get_args(model):
        return [key for member in members for key in _keys_at(member, path)]
    fields = model.model_fields if isinstance(model, type) and issubclass(model, BaseModel) else {}
    if not path:
        return list(fields)
    return _keys_at(fields[str(path[0])].annotation, path[1:]) if path[0] in fields else []
