"""Finds a live wiki's scenes and logs, and gathers the records that the bot saved in them."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import astuple
from typing import NamedTuple

from wikibot.auditing.context import AuditContext
from wikibot.challenges.history import ChallengeHistory, is_checkpoint
from wikibot.challenges.logs import empty_log_at, log_prefix
from wikibot.challenges.page import ScenePage
from wikibot.challenges.records import TEMPLATE_NAME, ChallengeRecord, learn, settled
from wikibot.mediawiki import signed_edits as queries
from wikibot.mediawiki.client import Client, text_if_available
from wikibot.mediawiki.edits import CannotSave
from wikibot.mediawiki.logs import Move, moves
from wikibot.mediawiki.pages import PageInfo, pages_by_id, pages_reached, pages_starting, pages_using
from wikibot.model.page import digest_of
from wikibot.model.summaries import Job
from wikibot.sources.cache import Cache
from wikibot.wikitext.scanner import PastLimit
from wikibot.wikitext.titles import MEDIAWIKI, TEMPLATE

_OUR_TEMPLATE = "wikibot-challenge"


class SavedLog(NamedTuple):
    """What one page of a log holds."""

    revision: int
    digest: str
    """The digest of the text that the bot wrote. It is blank if someone has changed the page since."""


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
        self.saved: dict[str, ChallengeRecord] = {}
        """Every record that has been found, by id."""
        self.logs: dict[str, SavedLog] = {}
        """By title."""
        self.logged: set[str] = set()
        """The ids of the records that are in a log."""

    @property
    def known(self) -> dict[str, ChallengeRecord]:
        """The records, with the results that some give to others."""
        return settled(self.saved)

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
        self.read_logs(page for page in logs if empty_log_at(page.title, context))
        found = pages_using(client, [TEMPLATE_NAME], self._namespaces)
        wiped = {*signs.just_edited, *(r.page for r in self.saved.values())} - {page.id for page in found}
        self._scenes = {page.id: page for page in (*found, *pages_by_id(client, wiped))}
        # A scene that has lost its title was moved, deleted, or given another id by an import.
        lost = {record.title for record in self.saved.values() if not self._is_in_place(record)}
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
            revision, digest, rows = json.loads(cached.get(str(page.id), '[0, "", []]'))
            if revision == page.latest:
                records = [ChallengeRecord(tuple(map(tuple, request)), *rest) for request, *rest in rows]
                self._learn_log(page, SavedLog(revision, digest), records)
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
                digest = digest_of(text[revision].partition("\n")[2].rstrip())
                records = [
                    *ChallengeHistory([intact[revision]], text, self._client, self._context).records.values()
                ]
            else:
                moved = pages_by_id(self._client, {move.page_id for move in moves(self._client, page.title)})
                records = [r for old in (page, *moved) for r in self.history(old).records.values()]
                digest = ""
            self._learn_log(page, SavedLog(revision, digest), records)
            row = json.dumps([revision, digest, list(map(astuple, records))])
            self._cached_logs.put({str(page.id): row.encode()})

    def history(self, page: PageInfo) -> ChallengeHistory:
        """A page's history up to the revision given. Its records become known."""
        if page.latest not in self._histories:
            if not (saved := queries.revisions_until(self._client, page.id, page.latest)):
                raise CannotSave("the wiki did not list the page's latest revision")
            self._histories[page.latest] = ChallengeHistory(saved, {}, self._client, self._context)
            learn(self.saved, self._histories[page.latest].records.values())
        return self._histories[page.latest]

    def records_of(self, page: PageInfo) -> list[ChallengeRecord]:
        """The records that were answered on a page, or on a deleted one that had its title."""
        saved_here = self._histories[page.latest].records if page.latest in self._histories else ()
        known = self.known
        return list(dict.fromkeys([*self._by_page([page])[page.id], *(known[id] for id in saved_here)]))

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

    def _learn_log(self, page: PageInfo, log: SavedLog, records: list[ChallengeRecord]) -> None:
        self.logs[self._context.titles.ungendered(page.title)] = log
        self.logged.update(record.id for record in records)
        learn(self.saved, records)

    def _unsettled(self, just_answered: set[int]) -> Iterator[PageInfo]:
        pages = [page for page in self._scenes.values() if not empty_log_at(page.title, self._context)]
        own, states, known = self._by_page(pages), self._settled.everything(), self.known
        changed = {p.latest: p for p in pages if states.get(str(p.id)) != _state(p, own[p.id])}
        for revision, text in self._client.revision_texts(sorted(changed)):
            page = changed[revision]
            try:
                is_settled = ScenePage(text, self._context.vocabulary.dialect).is_settled(own[page.id], known)
            except PastLimit:
                is_settled = False
            if is_settled and page.id not in just_answered:
                self._settled.put({str(page.id): _state(page, own[page.id])})
            else:
                yield page


def _state(page: PageInfo, records: Iterable[ChallengeRecord]) -> bytes:
    return digest_of(repr((page.latest, sorted((record.id, record.result) for record in records)))).encode()
