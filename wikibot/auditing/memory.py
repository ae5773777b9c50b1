"""Keeps statements between runs. One is used again only if everything that it was drawn from is unchanged."""

import functools
import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from datetime import date
from typing import NamedTuple

from pydantic import BaseModel, TypeAdapter

from wikibot.auditing.assessment import ShareAt
from wikibot.auditing.game import Game
from wikibot.auditing.statement import Statement
from wikibot.ledger.plots import Share
from wikibot.ledger.replay import Moment
from wikibot.reading.page import Page, digest_of
from wikibot.sources.cache import Cache
from wikibot.systems.base import System

_PACE_ONLY = {"throttle", "max_edits"}
_BATCH = 500


class _Kept(NamedTuple):
    page: str
    shares: list[tuple[Moment | None, str]]
    """Each moment for which the plots were asked, and a digest of their answer."""
    statement: Statement | None


class Memory:
    def __init__(self, cache: Cache | None, game: Game) -> None:
        self._table = cache and cache.table("statements", json.dumps(game, default=_plain))
        self._unsaved: dict[str, bytes] = {}

    def statement(
        self, page: Page, share_at: ShareAt, draw_up: Callable[[Page, ShareAt], Statement | None]
    ) -> Statement | None:
        if not self._table:
            return draw_up(page, share_at)
        history = _digest((page.title, page.namespace, list(map(tuple, page.revisions))))
        if stored := self._table.get(str(page.id)):
            kept = _format().validate_json(stored)
            if kept.page == history and all(_digest(share_at(when)) == was for when, was in kept.shares):
                return kept.statement
        asked: dict[Moment | None, str] = {}

        def noting(moment: Moment | None) -> Share:
            asked[moment] = _digest(share := share_at(moment))
            return share

        statement = draw_up(page, noting)
        self._unsaved[str(page.id)] = _format().dump_json(_Kept(history, list(asked.items()), statement))
        if len(self._unsaved) == _BATCH:
            self.save()
        return statement

    def save(self) -> None:
        if self._table:
            self._table.put(self._unsaved)
        self._unsaved = {}


@functools.cache
def _format() -> TypeAdapter[_Kept]:
    return TypeAdapter(_Kept)


def _digest(value: object) -> str:
    return digest_of(repr(value))


def _plain(value: object) -> object:
    """Any part of a game as JSON, the same in every process. A new field is covered without being named."""
    if isinstance(value, System):
        return value.rules
    if isinstance(value, BaseModel):
        return {name: part for name, part in value if name not in _PACE_ONLY}
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, date):
        return repr(value)
    if is_dataclass(value):
        return [getattr(value, field.name) for field in fields(value)]
    raise TypeError(f"a game holds a {type(value).__name__}, which cannot be compared between runs")
