"""Keeps statements between runs. One is used again only if everything that it was drawn from is unchanged."""

import functools
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from datetime import date
from typing import NamedTuple

from pydantic import BaseModel, TypeAdapter

from wikibot.auditing.assessment import ShareAt
from wikibot.auditing.context import Game
from wikibot.auditing.statement import Statement
from wikibot.history.replay import Moment
from wikibot.model.page import Page, digest_of
from wikibot.plots.awards import Share
from wikibot.progress import track
from wikibot.sources.cache import Cache
from wikibot.systems.base import System

_PACE_ONLY = {"throttle", "max_edits"}
_BATCH = 500
DrawUp = Callable[[Page, ShareAt], Statement | None]


class _Kept(NamedTuple):
    page: str
    shares: list[tuple[Moment | None, str]]
    """Each moment for which the plots were asked, and a digest of their answer."""
    statement: Statement | None


def statements(
    pages: Sequence[Page],
    share_of: Callable[[Page, Moment | None], Share],
    draw_up: DrawUp,
    game: Game,
    cache: Cache | None,
) -> Iterator[Statement | None]:
    shares = ((page, functools.partial(share_of, page)) for page in track(pages, "Checking sheets"))
    if cache is None:
        yield from (draw_up(page, share_at) for page, share_at in shares)
        return
    table = cache.table("statements", json.dumps(game, default=_plain))
    unsaved: dict[str, bytes] = {}
    for (page, share_at), stored in zip(shares, table.each([str(page.id) for page in pages]), strict=True):
        kept = _format().validate_json(stored) if stored else None
        if not kept or not _still_holds(kept, page, share_at):
            kept = _drawn_up(page, share_at, draw_up)
            unsaved[str(page.id)] = _format().dump_json(kept)
        if len(unsaved) == _BATCH:
            table.put(unsaved)
            unsaved.clear()
        yield kept.statement
    table.put(unsaved)


def _still_holds(kept: _Kept, page: Page, share_at: ShareAt) -> bool:
    return kept.page == _history(page) and all(_digest(share_at(when)) == was for when, was in kept.shares)


def _drawn_up(page: Page, share_at: ShareAt, draw_up: DrawUp) -> _Kept:
    asked: dict[Moment | None, str] = {}

    def noting(moment: Moment | None) -> Share:
        asked[moment] = _digest(share := share_at(moment))
        return share

    statement = draw_up(page, noting)
    return _Kept(_history(page), list(asked.items()), statement)


def _history(page: Page) -> str:
    return _digest((page.title, page.namespace, list(map(tuple, page.revisions))))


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
        return {name: getattr(value, name) for name in type(value).model_fields if name not in _PACE_ONLY}
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, date):
        return repr(value)
    if is_dataclass(value):
        return [getattr(value, field.name) for field in fields(value)]
    raise TypeError(f"a game holds a {type(value).__name__}, which cannot be compared between runs")
