"""Draws up statements, and keeps them between runs.

A statement's key is all that it is drawn from: the settings, the rules, the staff, its page's history,
and the plots that name it. It holds from the day for which it was drawn up until its `next_change`.
"""

import json
from contextlib import suppress
from dataclasses import fields, is_dataclass
from datetime import date
from functools import cache, partial

from pydantic import BaseModel, TypeAdapter

from wikibot.auditing import second_process
from wikibot.auditing.auditor import statement_of
from wikibot.auditing.character import CharacterPage
from wikibot.auditing.context import AuditContext
from wikibot.auditing.failures import PageFailures
from wikibot.auditing.statement import Statement
from wikibot.games.game import Game
from wikibot.model.page import Page, digest_of
from wikibot.progress import track
from wikibot.records.plots.awards import AwardIndex
from wikibot.sources.cache import Cache

_IRRELEVANT_SETTINGS = {"throttle", "max_edits"}
_WORTH_SHARING = 200

_Statements = dict[Page, Statement | None]
"""None stands for a sheet that was withdrawn."""


class StatementCache:
    """Gives each page's statement, from the cache if its key is unchanged."""

    def __init__(
        self, cache: Cache | None, context: AuditContext, awards: AwardIndex, failures: PageFailures
    ) -> None:
        self._table = cache and cache.table(
            "statements" + " for pages" * context.is_for_pages, json.dumps(context, default=_plain)
        )
        self._context, self._awards, self._failures = context, awards, failures
        self._histories: dict[Page, str] = {}

    def statements(self, pages: list[Page]) -> list[Statement]:
        keys, found, today = {}, {}, self._context.today
        rows = self._table.each([str(page.id) for page in pages]) if self._table else ()
        for page, row in zip(pages, rows, strict=False):
            with self._failures.guard(page):
                keys[page] = key = self._key(page)
                if row and row.startswith(key):
                    drawn, _, data = row.removeprefix(key).partition(b" ")
                    statement = _format().validate_json(data)
                    if not statement or date.fromisoformat(drawn.decode()) <= today < statement.next_change:
                        found[page] = statement
        new = self._shared([page for page in pages if page not in found])
        if self._table:
            day = f"{today} ".encode()
            self._table.put(
                {str(p.id): keys[p] + day + _format().dump_json(new[p]) for p in new if p in keys}
            )
        return list(filter(None, map((found | new).get, pages)))

    def _key(self, page: Page) -> bytes:
        plots = [(self._history(plot), names) for plot, names in self._awards.inputs(page)]
        return digest_of(repr((self._history(page), plots, self._awards.of(page, None)))).encode()

    def _history(self, page: Page) -> str:
        if page not in self._histories:
            history = page.display_title, page.namespace, list(map(tuple, page.revisions))
            self._histories[page] = digest_of(repr(history))
        return self._histories[page]

    def _shared(self, pages: list[Page]) -> _Statements:
        """When many are due, a second process draws up half. Any that it could not are done here."""
        if len(pages) < _WORTH_SHARING or not second_process.is_available():
            return self._drawn_up(pages)
        with second_process.meanwhile(lambda: list(map(self._as_json, pages[::2]))) as results:
            found = self._drawn_up(pages[1::2])
            found |= {
                p: _format().validate_json(row) for p, row in zip(pages[::2], results(), strict=False) if row
            }
        return found | self._drawn_up([page for page in pages[::2] if page not in found])

    def _drawn_up(self, pages: list[Page]) -> _Statements:
        found = {}
        for page in track(pages, "Checking sheets", worth_showing=_WORTH_SHARING // 2):
            with self._failures.guard(page):
                found[page] = self._one(page)
        return found

    def _as_json(self, page: Page) -> bytes | None:
        with suppress(Exception):
            return _format().dump_json(self._one(page))
        return None

    def _one(self, page: Page) -> Statement | None:
        character = CharacterPage(page, self._context)
        return (
            None
            if character.was_withdrawn
            else statement_of(character, cache(partial(self._awards.of, page)))
        )


@cache
def _format() -> TypeAdapter[Statement | None]:
    return TypeAdapter(Statement | None)


def _plain(value: object) -> object:
    """Any part of the context as JSON that is the same in every process, whatever fields it gains."""
    if isinstance(value, Game):
        changes = [(c.time, c.before.data, c.reprice, c.game is value) for c in value.changes]
        return value.data, changes, value.changes and value.changes[-1].game.data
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
