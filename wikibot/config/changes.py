"""Loads the house rules that have a date: the tables under a game's `changes`."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import groupby
from typing import Any, NamedTuple

from pydantic import ConfigDict, Field

from wikibot.config.layers import Layer, validated
from wikibot.config.settings import Day
from wikibot.errors import WikibotError
from wikibot.systems.base import RuleChange, System
from wikibot.systems.ruleset import Ruleset
from wikibot.words import quoted

_KEY = "changes"
_MOST_CHANGES = 100
_UNDATED = "Put that in the house rules with no date."


class _Heading(Ruleset):
    """The keys of a change that are not rules."""

    model_config = ConfigDict(extra="ignore")

    day: Day = Field(alias="from")
    reprice: bool = False


class _WrittenChange(NamedTuple):
    """One table under `changes`, with its rules as a layer of house rules."""

    heading: _Heading
    rules: Layer


def without_changes(layer: Layer) -> Layer:
    """The house rules that apply to all time."""
    tables = {name: {k: v for k, v in table.items() if k != _KEY} for name, table in layer.data.items()}
    return Layer(layer.origin, tables)


def add_changes(
    system: System[Any],
    house_rules: Iterable[Layer],
    under: Callable[[list[Layer], list[Layer]], System[Any]],
) -> None:
    """Give a system the changes from every layer.

    `under` makes the same game under further house rules: those of earlier changes, and then new ones.
    """
    written = sorted((c for layer in house_rules for c in _written(layer, system.id)), key=_day_of)
    if not written:
        return
    if not system.earning:
        reason = f"nothing is earned in {system.title}, so its rules cannot have a date."
        raise WikibotError(f"{written[0].rules.origin}: {reason}")
    if len(written) > _MOST_CHANGES:
        raise WikibotError(f"{written[-1].rules.origin}: a game may have {_MOST_CHANGES} changes at most.")
    layers: list[Layer] = []
    changes: list[RuleChange] = []
    for day, group in groupby(written, key=_day_of):
        same_day = list(group)
        new = [change.rules for change in same_day]
        before, after = changes[-1].system if changes else system, under(layers, new)
        layers += new
        if mistake := next(_misreadings(before, after), None):
            raise WikibotError(f"{layers[-1].origin}: {mistake}")
        for layer in new:
            if mistake := next(_ignored(layer.data[system.id], after.rules.model_dump()), None):
                raise WikibotError(f"{layer.origin}: {mistake}")
        changes.append(RuleChange(day, before, after, any(change.heading.reprice for change in same_day)))
    for each in (system, *(change.system for change in changes)):
        each.changes = tuple(changes)


def _written(layer: Layer, game: str) -> Iterator[_WrittenChange]:
    tables = layer.data.get(game, {}).get(_KEY, [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise WikibotError(
            f"{layer.origin}: {game}.{_KEY}: it should be a list of tables."
            f" In TOML, start each with [[{game}.{_KEY}]], in double brackets."
        )
    for place, table in enumerate(tables, 1):
        origin = f"{layer.origin}, change {place} of {game}"
        if "from" not in table:
            raise WikibotError(f'{origin}: it needs the day on which it starts, such as from = "2025-03-01".')
        heading = validated(_Heading, table, origin)
        rules = {key: value for key, value in table.items() if key not in ("from", "reprice")}
        yield _WrittenChange(heading, Layer(f"{origin} (from {heading.day})", {game: rules}))


def _day_of(change: _WrittenChange) -> date:
    return change.heading.day


def _misreadings(before: System[Any], after: System[Any]) -> Iterator[str]:
    """Every revision of a sheet is read under today's rules, so a change must not alter what one means."""
    if any(getattr(before, name) != getattr(after, name) for name in ("title", "template", "currency")):
        yield f"a change with a date cannot rename the game, its template or its points. {_UNDATED}"
    if not after.earning:
        yield "a change with a date cannot remove earning. Set per_award and per_plot to 0."
    for name in sorted(_names(before) - _names(after)):
        yield f"a change with a date cannot take away {quoted(name)}, which older sheets may have. {_UNDATED}"
    for word, rank in before.layout.rank_words.items():
        if after.layout.rank_words.get(word) != rank:
            yield f"a change with a date cannot alter what the rank {quoted(word)} means. {_UNDATED}"
    for alias, name in before.layout.aliases.items():
        if after.layout.aliases.get(alias) != name:
            yield f"a change with a date cannot alter what {quoted(alias)} stands for. {_UNDATED}"
    if before.complete({}) != after.complete({}):
        yield f"a change with a date cannot alter what a blank sheet starts with. {_UNDATED}"


def _ignored(written: dict[str, Any], rules: dict[str, Any], above: str = "") -> Iterator[str]:
    """Yield the parts of a change that would do nothing, because an earlier rule still stands."""
    if "gap_months" in written and "gap_days" not in written and rules.get("gap_days"):
        yield f'{above}gap_months does nothing while gap_days is set. Add {above}gap_days = "none".'
    for key, table in written.items():
        if isinstance(table, dict) and isinstance(in_force := rules.get(key), dict):
            if key == "costs" and in_force and not table:
                yield f'{above}{key}: an empty table takes nothing away. Give "none" to each key in it.'
            yield from _ignored(table, in_force, f"{above}{key}.")


def _names(system: System[Any]) -> set[str]:
    layout = system.layout
    return {*layout.ranks, *layout.texts, *layout.lists, *layout.words}
