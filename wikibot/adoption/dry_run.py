"""Audits pages as they would be after an edit by staff, so that what is shown is what the audit will say."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import datetime

from wikibot.auditing.batch import audit_pages
from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Statement
from wikibot.model.page import Page, Revision, digest_of
from wikibot.model.summaries import Job
from wikibot.records.staff import Period
from wikibot.sources.base import PageStore, Selection

_STAND_IN = "#staff"
"""No account can have this name."""


def audit_as_edited(
    store: PageStore, context: AuditContext, texts: Mapping[Page, str], now: datetime
) -> dict[int, Statement]:
    """Return each page's statement if staff saved this text now, by page id."""
    if not texts:
        return {}
    staff = replace(
        context.staff, by_name={**context.staff.by_name, _STAND_IN: [Period(-math.inf, math.inf)]}
    )
    edited = _Edited(store, [_with_revision(page, text, context, now) for page, text in texts.items()])
    report = audit_pages(
        edited, replace(context, staff=staff), Selection(tuple(page.title for page in texts))
    )
    return {statement.page_id: statement for statement in report.sheets}


def _with_revision(page: Page, text: str, context: AuditContext, now: datetime) -> Page:
    last, digest, content = page.latest, digest_of(text), context.reader.read(text)
    saved = Revision(last.id + 1, last.id, max(int(now.timestamp()), last.time), _STAND_IN, digest, Job.ADOPT)
    return replace(
        page,
        revisions=(*page.revisions, saved)
        if page.has_history
        else (last._replace(digest=digest, user=_STAND_IN, job=Job.ADOPT),),
        roles=page.roles | content.roles,
        contents=lambda wanted: content if wanted == digest else page.contents(wanted),
    )


class _Edited:
    """A PageStore with some of its pages replaced."""

    def __init__(self, store: PageStore, pages: list[Page]) -> None:
        self._store, self._pages = store, {page.title: page for page in pages}

    def sheets(self, selection: Selection) -> list[Page]:
        if selection:
            return [self._pages[title] for title in selection.pages]
        return list(({page.title: page for page in self._store.sheets(selection)} | self._pages).values())

    def plots(self) -> list[Page]:
        return [self._pages.get(page.title, page) for page in self._store.plots()]

    def others(self, titles: Collection[str]) -> list[Page]:
        return [page for page in self._store.others(titles) if page.title not in self._pages]

    def known(self) -> dict[int, str]:
        return self._store.known()

    def current(self, page: Page) -> Page | None:
        return page
