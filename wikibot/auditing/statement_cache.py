"""Keeps statements between runs. One is used again only if everything that it was drawn from is unchanged."""

import json
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from dataclasses import fields, is_dataclass
from datetime import date
from functools import cache, partial
from typing import NamedTuple

from pydantic import BaseModel, TypeAdapter

from wikibot.auditing import second_process
from wikibot.auditing.assessment import AwardsAt
from wikibot.auditing.context import AuditContext
from wikibot.auditing.failures import PageFailures
from wikibot.auditing.statement import Statement
from wikibot.games.game import Game
from wikibot.history.replay import Moment
from wikibot.model.page import Page, digest_of
from wikibot.plots.awards import AwardIndex, PlotAwards
from wikibot.progress import track
from wikibot.sources.cache import Cache

_IRRELEVANT_SETTINGS = {"throttle", "max_edits"}
_WORTH_SHARING = 200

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

    def statements(self, pages: list[Page], awards: AwardIndex, failures: PageFailures) -> list[Statement]:
        """When many are due, a second process draws up half. Any that it could not are done here."""
        rows = self._table.each([str(page.id) for page in pages]) if self._table else ()
        found = self._still_right(zip(pages, rows, strict=False), awards, failures)
        due = [page for page in pages if page not in found]
        theirs = due[::2] if len(due) >= _WORTH_SHARING and second_process.is_available() else []
        work = partial(self._rows, theirs, awards)
        with second_process.meanwhile(work) if theirs else nullcontext(list) as results:
            found |= self._drawn_up(due[1::2] if theirs else due, awards, failures)
            drawn = list(zip(theirs, results(), strict=False))
        found |= self._still_right(drawn, awards, failures)
        if self._table:
            self._table.put({str(page.id): row for page, row in drawn if row})
        found |= self._drawn_up([page for page in theirs if page not in found], awards, failures)
        return list(filter(None, map(found.get, pages)))

    def _still_right(
        self, rows: Iterable[tuple[Page, bytes | None]], awards: AwardIndex, failures: PageFailures
    ) -> dict[Page, Statement | None]:
        found = {}
        for page, row in rows:
            with failures.guard(page):
                if not row or (cached := _format().validate_json(row)).history != _history(page):
                    continue
                if all(_digest(awards.of(page, at)) == digest for at, digest in cached.plot_awards):
                    found[page] = cached.statement
        return found

    def _drawn_up(
        self, pages: list[Page], awards: AwardIndex, failures: PageFailures
    ) -> dict[Page, Statement | None]:
        found = {}
        for page in track(pages, "Checking sheets", worth_showing=_WORTH_SHARING // 2):
            with failures.guard(page):
                found[page] = self._one(page, awards)
        if self._table:
            self._table.put({str(page.id): _format().dump_json(cached) for page, cached in found.items()})
        return {page: cached.statement for page, cached in found.items()}

    def _rows(self, pages: list[Page], awards: AwardIndex) -> list[bytes | None]:
        rows: list[bytes | None] = [None] * len(pages)
        for place, page in enumerate(pages):
            with suppress(Exception):
                rows[place] = _format().dump_json(self._one(page, awards))
        return rows

    def _one(self, page: Page, awards: AwardIndex) -> _CachedStatement:
        looked_up: dict[Moment | None, str] = {}

        def recording(moment: Moment | None) -> PlotAwards:
            looked_up[moment] = _digest(found := awards.of(page, moment))
            return found

        statement = self._draw_up(page, self._context, recording)
        return _CachedStatement(_history(page), list(looked_up.items()), statement)


def _history(page: Page) -> str:
    return _digest((page.display_title, page.namespace, list(map(tuple, page.revisions))))


@cache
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
