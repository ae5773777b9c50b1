"""Finds a live wiki's scenes and logs, and gathers the records that the bot saved in them.

Each character has a log, which repeats the records of its challenges from every scene.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import astuple
from typing import NamedTuple

from wikibot.auditing.context import AuditContext
from wikibot.challenges.history import ChallengeHistory, is_checkpoint
from wikibot.challenges.page import ScenePage
from wikibot.challenges.records import TEMPLATE_NAME, ChallengeRecord, as_value, learn
from wikibot.mediawiki import signed_edits as queries
from wikibot.mediawiki.client import Client, text_if_available
from wikibot.mediawiki.edits import CannotSave
from wikibot.mediawiki.logs import Move, moves
from wikibot.mediawiki.pages import PageInfo, pages_by_id, pages_reached, pages_starting, pages_using
from wikibot.model.page import digest_of
from wikibot.model.summaries import Job
from wikibot.records.old_formats import OLD_LOG_LINK
from wikibot.sources.cache import Cache
from wikibot.wikitext.scanner import PastLimit
from wikibot.wikitext.titles import MEDIAWIKI, TEMPLATE

_OUR_TEMPLATE = "wikibot-challenge"
_RECORDS_PER_PAGE = 100


class SavedLog(NamedTuple):
    """What one page of a log holds."""

    revision: int
    is_intact: bool
    """Whether its latest revision is exactly what the bot wrote."""
    records: list[ChallengeRecord]


class ChallengeStore:
    """What one run knows of a wiki's challenges. The cache only spares it reading unchanged pages again."""

    def __init__(self, client: Client, cache: Cache, context: AuditContext) -> None:
        self._client, self._context = client, context
        self._cached_logs = cache.table("challenge logs", sorted(context.bots))
        self._settled = cache.table("settled scenes", sorted(context.bots))
        self._namespaces = {n for n in context.titles.namespaces if n >= 0} - {TEMPLATE, MEDIAWIKI}
        self._scenes: dict[int, PageInfo] = {}
        self._moves: list[Move] = []
        self._by_title: dict[str, int] = {}
        self._histories: dict[int, ChallengeHistory] = {}
        self.known: dict[str, ChallengeRecord] = {}
        """Every record that has been found, by id."""
        self.logs: dict[str, SavedLog] = {}
        """By title."""

    def open(self) -> list[PageInfo]:
        """Read the logs, and return the pages that may need an edit."""
        client, context = self._client, self._context
        template = context.titles.join(TEMPLATE, TEMPLATE_NAME)
        signs = queries.signs_of_use(
            client, template, self._namespaces, log_prefix(context), context.bots, Job.CHALLENGE
        )
        if not any(signs):
            return []
        if not signs.has_pages and not signs.just_edited:
            code = text_if_available(client.texts([template])[template])
            if code is not None and _OUR_TEMPLATE not in code:
                return []  # The wiki has a template of its own by that name.
        logs = pages_starting(client, *context.titles.split(log_prefix(context)))
        self.read_logs(page for page in logs if is_log(page.title, context))
        found = pages_using(client, [TEMPLATE_NAME], self._namespaces)
        wiped = {*signs.just_edited, *(r.page for r in self.known.values())} - {page.id for page in found}
        self._scenes = {page.id: page for page in (*found, *pages_by_id(client, wiped))}
        # A scene that has lost its title was moved, deleted, or given another id by an import.
        lost = {record.title for record in self.known.values() if not self._is_in_place(record)}
        self._moves = [move for move in reversed(moves(client)) if move.title in lost] if lost else []
        reached = pages_reached(client, sorted(lost))
        self._by_title = {title: page.id for title, page in reached.items()}
        moved = pages_by_id(client, {move.page_id for move in self._moves} - self._scenes.keys())
        self._scenes |= {page.id: page for page in (*reached.values(), *moved)}
        return list(self._unsettled(signs.just_edited))

    def read_logs(self, pages: Iterable[PageInfo]) -> None:
        stale: dict[int, PageInfo] = {}
        cached = self._cached_logs.everything()
        for page in pages:
            revision, is_intact, rows = json.loads(cached.get(str(page.id), "[0, false, []]"))
            if revision == page.latest:
                records = [ChallengeRecord(tuple(map(tuple, request)), *rest) for request, *rest in rows]
                self._learn_log(page, SavedLog(revision, is_intact, records))
            else:
                stale[page.latest] = page
        latest = queries.latest_revisions(self._client, [page.id for page in stale.values()])
        intact = {
            s.revision.id: s for s in latest if s.revision.id in stale and is_checkpoint(s, self._context)
        }
        texts = dict(self._client.revision_texts(list(intact)))
        for revision, page in stale.items():
            if revision in texts:
                # What people added stands below the block, and could be past any limit.
                text = {revision: texts[revision].partition("<!-- wikibot end")[0]}
                records = [
                    *ChallengeHistory([intact[revision]], text, self._client, self._context).records.values()
                ]
            else:
                moved = pages_by_id(self._client, {move.page_id for move in moves(self._client, page.title)})
                records = [r for old in (page, *moved) for r in self.history(old).records.values()]
            is_intact = revision in texts and OLD_LOG_LINK not in texts[revision]
            self._learn_log(page, SavedLog(revision, is_intact, records))
            row = json.dumps([revision, is_intact, list(map(astuple, records))])
            self._cached_logs.put({str(page.id): row.encode()})

    def history(self, page: PageInfo) -> ChallengeHistory:
        """A page's history up to the revision given. Its records become known."""
        if page.latest not in self._histories:
            if not (saved := queries.revisions_until(self._client, page.id, page.latest)):
                raise CannotSave("the wiki did not list the page's latest revision")
            self._histories[page.latest] = ChallengeHistory(saved, {}, self._client, self._context)
            learn(self.known, self._histories[page.latest].records.values())
        return self._histories[page.latest]

    def records_of(self, page: PageInfo) -> list[ChallengeRecord]:
        """The records that were answered on a page, or on a deleted one that had its title."""
        saved_here = self._histories[page.latest].records if page.latest in self._histories else ()
        return list(dict.fromkeys([*self._by_page([page])[page.id], *(self.known[id] for id in saved_here)]))

    def mark_settled(self, page: PageInfo) -> None:
        """Remember that a page needs no edit until it or one of its records changes."""
        self._settled.put({str(page.id): _state(page, self._by_page([page])[page.id])})

    def _by_page(self, pages: list[PageInfo]) -> dict[int, list[ChallengeRecord]]:
        own: dict[int, list[ChallengeRecord]] = {page.id: [] for page in pages}
        for record in self.known.values():
            own.get(self._page_of(record), []).append(record)
        return own

    def _page_of(self, record: ChallengeRecord) -> int:
        """The id of the page that had the record's title when it was answered, or else that has it now."""
        later = (m.page_id for m in self._moves if m.title == record.title and m.time >= record.moment[0])
        moved = [page_id for page_id in later if page_id in self._scenes]
        if self._is_in_place(record) or record.page in moved:
            return record.page
        return moved[0] if moved else self._by_title.get(record.title, record.page)

    def _is_in_place(self, record: ChallengeRecord) -> bool:
        return record.page in self._scenes and self._scenes[record.page].title == record.title

    def _learn_log(self, page: PageInfo, log: SavedLog) -> None:
        self.logs[self._context.titles.ungendered(page.title)] = log
        learn(self.known, log.records)

    def _unsettled(self, just_answered: set[int]) -> Iterator[PageInfo]:
        pages = [page for page in self._scenes.values() if not is_log(page.title, self._context)]
        own, settled = self._by_page(pages), self._settled.everything()
        changed = {p.latest: p for p in pages if settled.get(str(p.id)) != _state(p, own[p.id])}
        for revision, text in self._client.revision_texts(sorted(changed)):
            page = changed[revision]
            try:
                is_settled = ScenePage(text, self._context.vocabulary.dialect).is_settled(
                    own[page.id], self.known
                )
            except PastLimit:
                is_settled = False
            if is_settled and page.id not in just_answered:
                self._settled.put({str(page.id): _state(page, own[page.id])})
            else:
                yield page


def _state(page: PageInfo, records: Iterable[ChallengeRecord]) -> bytes:
    return digest_of(repr((page.latest, sorted((record.id, record.result) for record in records)))).encode()


def log_prefix(context: AuditContext) -> str:
    """A log's title is this and its character's number, which no move or import changes."""
    return context.titles.normal(f"{context.settings.dashboard}/Challenges/")


def is_log(title: str, context: AuditContext) -> bool:
    return bool(
        re.fullmatch(rf"{re.escape(log_prefix(context))}\d+(?:/\d+)?", context.titles.ungendered(title))
    )


def log_pages(records: Iterable[ChallengeRecord], context: AuditContext) -> dict[str, list[ChallengeRecord]]:
    """The records that belong on each page of each log, by title, oldest first."""
    by_sheet: dict[int, list[ChallengeRecord]] = {}
    for record in sorted(records, key=lambda record: record.order):
        by_sheet.setdefault(record.sheet, []).append(record)
    return {
        _title(context, sheet, start // _RECORDS_PER_PAGE + 1): own[start : start + _RECORDS_PER_PAGE]
        for sheet, own in by_sheet.items()
        for start in range(0, len(own), _RECORDS_PER_PAGE)
    }


def log_text(title: str, records: list[ChallengeRecord], context: AuditContext) -> str:
    last = records[-1]
    whose = as_value(last.name) if last.sheet else "the narrators"
    lines = [f"The challenges of {whose}, oldest first. The bot keeps this page, and puts back any change."]
    if len(records) == _RECORDS_PER_PAGE:
        number = int(title.removeprefix(log_prefix(context)).partition("/")[2] or 1)
        later = _title(context, last.sheet, number + 1)
        lines += ["", f"{{{{#ifexist:{later}|'''[[:{later}|Later challenges]]'''}}}}"]
    for record in records:
        scene = as_value(" § ".join(filter(None, (record.title, record.section))))
        lines += ["", f"[[:{as_value(record.title)}|{scene}]]", record.text]
    return "\n".join(lines)


def _title(context: AuditContext, sheet: int, number: int) -> str:
    return f"{log_prefix(context)}{sheet}" + (f"/{number}" if number > 1 else "")
