"""A game's rules over time: the changes to which house rules give a date, and those that the bot has seen."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import groupby
from typing import NamedTuple

from pydantic import ConfigDict, Field

from wikibot.config.game_data import as_file_keys, game_from, overlaid, with_house_rules
from wikibot.config.layers import Layer, validated
from wikibot.config.settings import Day
from wikibot.errors import WikibotError
from wikibot.games.game import Game, RuleChange
from wikibot.games.reading.fields import FieldReader
from wikibot.games.ruleset import Ruleset, time_on
from wikibot.games.settings import Table
from wikibot.parsing.layout import Layout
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

    @property
    def day(self) -> date:
        return self.heading.day


class EarlierRules(NamedTuple):
    """A game's data with its undated house rules, as they stood until a time."""

    data: Table
    until: int


class GameHistory:
    """One game's file and house rules. Each layer is checked as it is added, so a mistake names its file."""

    def __init__(self, file: Game, house_rules: Sequence[Layer]) -> None:
        self._file, self._undated = file, Game(file.definition, file.data)
        tables = [Layer(layer.origin, layer.data[file.id]) for layer in house_rules if file.id in layer.data]
        for origin, table in tables:
            if undated := {key: value for key, value in table.items() if key != _KEY}:
                self._undated = with_house_rules(self._undated.data, file, Layer(origin, undated))
        written = sorted((c for layer in tables for c in _written(layer, file.id)), key=lambda c: c.day)
        if len(written) > _MOST_CHANGES:
            raise WikibotError(
                f"{written[-1].rules.origin}: a game may have {_MOST_CHANGES} changes at most."
            )
        self._dated = written
        self.game = _linked(self._undated, list(self._dated_changes()))
        """The game under its rules with no date, as if those had always been in force."""

    def after(self, earlier: Sequence[EarlierRules]) -> Game:
        """The game with these rules, oldest first, in force before today's."""
        if not earlier:
            return self.game
        repriced = {change.time for change in self.game.changes if change.reprice}
        times = sorted({*(rules.until for rules in earlier), *(change.time for change in self.game.changes)})
        games = [self._at(time - 1, earlier) for time in times] + [self._at(times[-1], earlier)]
        is_dated = {change.time for change in self.game.changes}.__contains__
        changes = zip(times, games, games[1:], strict=False)
        return _linked(games[0], [RuleChange(t, a, b, t in repriced, is_dated(t)) for t, a, b in changes])

    def _at(self, time: int, earlier: Sequence[EarlierRules]) -> Game:
        """Earlier rules that make no game, once the dated changes are added, give way to the next."""
        for data, until in earlier:
            if time < until:
                for change in self._dated:
                    if time_on(change.day) <= time:
                        data = overlaid(data, as_file_keys(self._file, change.rules.data))
                with suppress(WikibotError):
                    return game_from(data, "", self._file)
        today = self.game.at(time)
        return Game(today.definition, today.data)

    def _dated_changes(self) -> Iterator[RuleChange]:
        after = self._undated
        for day, group in groupby(self._dated, key=lambda change: change.day):
            before, same_day = after, list(group)
            for _, layer in same_day:
                after = with_house_rules(after.data, self._file, layer)
            for _, layer in same_day:
                in_force = after.data.get("settings", {}) | after.data
                for mistake in (*_misreadings(before, after), *_ignored(layer.data, in_force)):
                    raise WikibotError(f"{layer.origin}: {mistake}")
            yield RuleChange(time_on(day), before, after, any(change.heading.reprice for change in same_day))


def _linked(first: Game, changes: Sequence[RuleChange]) -> Game:
    """Tell each version of a game about all the changes."""
    for game in (first, *(change.game for change in changes)):
        game.changes = tuple(changes)
    return first


def _written(layer: Layer, game: str) -> Iterator[_WrittenChange]:
    tables = layer.data.get(_KEY, [])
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
        yield _WrittenChange(heading, Layer(f"{origin} (from {heading.day})", rules))


def _misreadings(before: Game, after: Game) -> Iterator[str]:
    """Every revision of a sheet is read under today's rules, so a change must not alter what one means."""
    if any(getattr(before, name) != getattr(after, name) for name in ("title", "template", "currency")):
        yield f"a change with a date cannot rename the game, its template or its points. {_UNDATED}"
    if before.earning and not after.earning:
        yield "a change with a date cannot remove earning. Set per_award and per_plot to 0."
    old, new = (FieldReader(game.book, ()).layout for game in (before, after))
    for name in sorted(_names(old) - _names(new)):
        yield f"a change with a date cannot take away {quoted(name)}, which older sheets may have. {_UNDATED}"
    for word, rank in old.rank_words.items():
        if new.rank_words.get(word) != rank:
            yield f"a change with a date cannot alter what the rank {quoted(word)} means. {_UNDATED}"
    for alias, name in old.aliases.items():
        if new.aliases.get(alias) != name:
            yield f"a change with a date cannot alter what {quoted(alias)} stands for. {_UNDATED}"
    if before.complete({}) != after.complete({}):
        yield f"a change with a date cannot alter what a blank sheet starts with. {_UNDATED}"


def _ignored(written: Table, rules: Table, above: str = "") -> Iterator[str]:
    """Yield the parts of a change that would do nothing, because an earlier rule still stands."""
    if "gap_months" in written and "gap_days" not in written and rules.get("gap_days") not in ("none", None):
        yield f'{above}gap_months does nothing while gap_days is set. Add {above}gap_days = "none".'
    for key, table in written.items():
        if isinstance(table, dict) and isinstance(in_force := rules.get(key), dict):
            if key == "costs" and in_force and not table:
                yield f'{above}{key}: an empty table takes nothing away. Give "none" to each key in it.'
            yield from _ignored(table, in_force, f"{above}{key}.")


def _names(layout: Layout) -> set[str]:
    return {*layout.ranks, *layout.texts, *layout.lists, *layout.item_names}
