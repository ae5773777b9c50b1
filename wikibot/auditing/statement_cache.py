"""Keeps statements between runs. One is used again only if everything that it was drawn from is unchanged."""

import functools
import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from datetime import date
from typing import NamedTuple

from pydantic import BaseModel, TypeAdapter

from wikibot.auditing.assessment import AwardsAt
from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Statement
from wikibot.games.game import Game
from wikibot.history.replay import Moment
from wikibot.model.page import Page, digest_of
from wikibot.plots.awards import PlotAwards
from wikibot.sources.cache import Cache

_IRRELEVANT_SETTINGS = {"throttle", "max_edits"}
_ROWS_PER_WRITE = 500

DrawUp = Callable[[Page, AuditContext, AwardsAt], Statement | None]


class _CachedStatement(NamedTuple):
    """A statement, with digests of what it was drawn from."""

    history: str
    plot_awards: list[tuple[Moment | None, str]]
    """Each moment for which the plots' awards were looked up, and a digest of the answer."""
    statement: Statement | None


class StatementCache:
    """Draws up each page's statement with `draw_up`, unless the cache has one that is still right.

    `draw_up` must take everything from its arguments, since the cache is keyed by them.
    """

    def __init__(self, cache: Cache | None, context: AuditContext, draw_up: DrawUp) -> None:
        self._table = cache and cache.table("statements", json.dumps(context, default=_plain))
        self._context, self._draw_up = context, draw_up
        self._unsaved: dict[str, bytes] = {}

    def statement(self, page: Page, awards_at: AwardsAt) -> Statement | None:
        if not self._table:
            return self._draw_up(page, self._context, awards_at)
        history = _digest((page.display_title, page.namespace, list(map(tuple, page.revisions))))
        if stored := self._table.get(str(page.id)):
            cached = _format().validate_json(stored)
            if cached.history == history and all(_digest(awards_at(at)) == d for at, d in cached.plot_awards):
                return cached.statement
        looked_up: dict[Moment | None, str] = {}

        def recording(moment: Moment | None) -> PlotAwards:
            looked_up[moment] = _digest(awards := awards_at(moment))
            return awards

        statement = self._draw_up(page, self._context, recording)
        cached = _CachedStatement(history, list(looked_up.items()), statement)
        self._unsaved[str(page.id)] = _format().dump_json(cached)
        if len(self._unsaved) == _ROWS_PER_WRITE:
            self.save()
        return statement

    def save(self) -> None:
        if self._table:
            self._table.put(self._unsaved)
        self._unsaved.clear()


@functools.cache
def _format() -> TypeAdapter[_CachedStatement]:
    return TypeAdapter(_CachedStatement)


def _digest(value: object) -> str:
    return digest_of(repr(value))


def _plain(value: object) -> object:
    """Any part of the context as JSON that is the same in every process, whatever fields it gains."""
    if isinstance(value, Game):
        changes = [(c.time, c.before.data, c.reprice, c.system is value) for c in value.changes]
        return value.data, changes, value.changes and value.changes[-1].system.data
    if isinstance(value, BaseModel):
        # Iterating over the model itself would also give the values of its cached properties.
        return {n: getattr(value, n) for n in type(value).model_fields if n not in _IRRELEVANT_SETTINGS}
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, date):
        return repr(value)
    if is_dataclass(value):
        return [getattr(value, field.name) for field in fields(value) if field.compare]
    raise TypeError(f"the context holds a {type(value).__name__}, which cannot be compared between runs")
