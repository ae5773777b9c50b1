"""A game's settings: values that house rules set by a short name, and that its file uses as $name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from wikibot.words import fold, listed, nearest

Table = dict[str, Any]
_REFERENCE = re.compile(r"\$(\w+(?:\.\w+)*)")
_NOT_FILLED = ("settings", "choices", "examples")
_TYPES = {bool: "true or false", int: "a number", float: "a number", str: "text", dict: "a table"}


class Settings:
    """The settings of one game, whose file, with any house rules merged in, is `data`."""

    def __init__(self, data: Table) -> None:
        self._values = dict(_with_sections(data.get("settings")))
        self._choices = data.get("choices", {})
        self.users: dict[str, list[str]] = defaultdict(list)
        """The keys of the file that use each setting."""
        self.filled = data | {
            key: self._fill(value, key)
            for key, value in data.items()
            if self._values and key not in _NOT_FILLED
        }
        """The file with each setting's value in place of its name."""

    @property
    def names(self) -> list[str]:
        return list(self._values)

    def mistakes(self, changed: Table, game: str, above: str = "") -> Iterator[str]:
        """Say what is wrong with each setting that house rules give. A setting keeps the type that it has."""
        for key, value in changed.items():
            name = f"{above}{key}"
            default, allowed = self._values.get(name), self._choices.get(name)
            if default is None:
                meant = nearest(name, (known for known in self._values if known.startswith(above))) or ""
                yield f"unknown key {game}.{name}. Did you mean {meant.removeprefix(above)}?"
                continue
            wanted = [f'"{w}"' if isinstance(w, str) else _type_of(w) for w in allowed or ()] or [
                _type_of(default)
            ]
            if _type_of(value) not in wanted and f'"{value}"' not in wanted:
                yield f"{game}.{name}: it should be {listed(wanted, 'or')}, not {value!r}."
            elif isinstance(value, dict) and name not in self.users:
                yield from self.mistakes(value, game, f"{name}.")

    def _fill(self, value: Any, path: str) -> Any:
        if isinstance(value, dict):
            return {key: self._fill(item, f"{path}.{key}") for key, item in value.items()}
        if isinstance(value, list):
            return self._fill_list(value, path)
        if not isinstance(value, str) or "$" not in value:
            return value
        for name in _REFERENCE.findall(value):
            self.users[name].append(path)
        if value[1:] in self._values:
            whole = self._values[value[1:]]
            return _distinct(whole) if isinstance(whole, list) else whole
        return _REFERENCE.sub(lambda m: _literal(self._values[m[1]]) if m[1] in self._values else m[0], value)

    def _fill_list(self, items: list[Any], path: str) -> list[Any]:
        """A setting that is a list or a table adds its names to the list in which it stands."""
        filled = [self._fill(item, path) for item in items]
        if all(
            type(new) is type(old) or isinstance(new, int) for old, new in zip(items, filled, strict=True)
        ):
            return filled
        return _distinct(name for new in filled for name in (new if isinstance(new, list | dict) else [new]))


def _distinct(names: Iterable[Any]) -> list[Any]:
    return list({fold(str(name)): name for name in names}.values())


def _type_of(value: object) -> str:
    is_names = isinstance(value, list) and all(isinstance(item, str) for item in value)
    return "a list of names" if is_names else _TYPES.get(type(value), "something else")


def _with_sections(table: object, above: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items() if isinstance(table, dict) else ():
        yield f"{above}{key}", value
        yield from _with_sections(value, f"{above}{key}.")


def _literal(value: object) -> str:
    """A setting as part of a formula. A list or a table gives one argument for each item."""
    if isinstance(value, dict):
        value = [f"{name} {item}" for name, item in value.items()]
    if isinstance(value, list):
        return ", ".join(map(_literal, value))
    if isinstance(value, int | float):
        return f"({+value})"
    return ascii(value).replace("{", r"\x7b").replace("}", r"\x7d")
