"""Audits pages as they would be after an edit by staff, so that what is shown is what the audit will say."""

import math
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace

from wikibot.auditing.batch import audit
from wikibot.auditing.context import Game
from wikibot.auditing.statement import Statement
from wikibot.history.staff import Period
from wikibot.model.page import Page, Revision, Text, digest_of
from wikibot.model.summaries import Job
from wikibot.sources.base import Scope, Selection, Shelf, Source, T

_STAND_IN = "#staff"
"""No account can have this name."""


def rehearse(shelf: Shelf, game: Game, texts: Mapping[Page, str]) -> dict[int, Statement]:
    """Each page's statement if staff saved this text now, by page id."""
    if not texts:
        return {}
    staff = replace(game.staff, by_name={**game.staff.by_name, _STAND_IN: [Period(-math.inf, math.inf)]})
    edited = _Edited(shelf, [_with_revision(page, text, game) for page, text in texts.items()])
    report = audit(edited, replace(game, staff=staff), Selection(tuple(page.title for page in texts)))
    return {statement.page_id: statement for statement in report.sheets}


def _with_revision(page: Page, text: str, game: Game) -> Page:
    last, digest, content = page.latest, digest_of(text), game.reader.read(text)
    saved = Revision(last.id + 1, last.id, max(int(time.time()), last.time), _STAND_IN, digest, Job.ADOPT)
    return replace(
        page,
        revisions=(last._replace(digest=digest),) if page.is_file else (*page.revisions, saved),
        roles=page.roles | content.roles,
        contents=lambda wanted: content if wanted == digest else page.contents(wanted),
    )


class _Edited(Source):
    """A shelf with some of its pages replaced, which is also the source of itself."""

    def __init__(self, shelf: Shelf, pages: list[Page]) -> None:
        self._shelf, self._pages = shelf, {page.title: page for page in pages}

    def with_shelf(self, scope: Scope, job: Callable[[Shelf], T]) -> T:
        return job(self)

    def texts(self, titles: Iterable[str]) -> dict[str, Text]:
        return {title: Text(title) for title in titles}

    def sheets(self, selection: Selection) -> list[Page]:
        if selection:
            return [self._pages[title] for title in selection.pages]
        return list(({page.title: page for page in self._shelf.sheets(selection)} | self._pages).values())

    def plots(self) -> list[Page]:
        return [self._pages.get(page.title, page) for page in self._shelf.plots()]

    def others(self, titles: Collection[str]) -> list[Page]:
        return [page for page in self._shelf.others(titles) if page.title not in self._pages]

    def known(self) -> dict[int, str]:
        return self._shelf.known()
