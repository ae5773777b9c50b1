"""Pages of a live wiki with their histories read, fetching only what the cache lacks."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from wikibot.mediawiki.client import Client
from wikibot.model.content import Content, Outline
from wikibot.model.page import Page, Revision, seconds
from wikibot.parsing.reader import Reader
from wikibot.progress import track
from wikibot.sources.base import T
from wikibot.sources.cache import Cache, CacheDamaged
from wikibot.sources.revisions import Head, Lister, pages_in

_REWRITING_LOGS = ("delete", "suppress", "import")


class _Listing(NamedTuple):
    latest: int
    touched: int
    revisions: list[Revision]
    roles: list[str]
    was_redirect: bool


class Histories:
    """A revision's text never changes, so what was read from it is kept by its digest.

    A page's list of revisions can change: one may be hidden, deleted or restored. That touches the page or
    leaves a log entry, and either makes the bot list the page again.
    """

    def __init__(self, client: Client, cache: Cache, reader: Reader) -> None:
        self._client, self._reader, self._lister = client, reader, Lister(client)
        self._contents = cache.table("contents", reader.edition)
        self._listings = cache.table("listings", reader.edition)
        self._pages: dict[int, Page] = {}
        self.content = lru_cache(maxsize=3_000)(self._unpack)
        self._now = self._read_log()

    def pages(self, heads: Collection[Head]) -> list[Page]:
        missing = [head for head in heads if head.id not in self._pages]
        stored = self._listings.each([str(head.id) for head in missing])
        stale = [
            head for head, listing in zip(missing, stored, strict=True) if not self._restore(head, listing)
        ]
        histories = self._lister.histories(stale) if stale else {}
        read = self._read_texts([revision for revisions in histories.values() for revision in revisions])
        listings = {}
        for head in stale:
            if not histories[head.id]:
                continue
            # A text that was deleted or hidden between the two requests counts as hidden.
            revisions = [r if r.digest in read else r._replace(digest=None) for r in histories[head.id]]
            page = self._pages[head.id] = Page.read(
                head.id, head.title, head.namespace, revisions, self.content, read.__getitem__
            )
            # Within one second, a second change would leave the same `touched`.
            if head.touched < self._now - 1 and revisions == histories[head.id]:
                listing = _Listing(
                    head.latest, head.touched, list(page.revisions), sorted(page.roles), page.was_redirect
                )
                listings[str(head.id)] = json.dumps(listing).encode()
        self._listings.put(listings)
        return [self._pages[head.id] for head in heads if head.id in self._pages]

    def _restore(self, head: Head, stored: bytes | None) -> bool:
        if stored is None:
            return False
        latest, touched, revisions, roles, was_redirect = json.loads(stored)
        if (latest, touched) != (head.latest, head.touched):
            return False
        listed = tuple(map(Revision._make, revisions))
        self._pages[head.id] = Page(
            head.id, head.title, head.namespace, listed, frozenset(roles), self.content, was_redirect
        )
        return True

    def _read_texts(self, revisions: list[Revision]) -> dict[str, Outline]:
        """Brings the texts into the cache. Returns the outline of each that could be had, by digest."""
        ids = {revision.digest: revision.id for revision in revisions if revision.digest}
        stored = zip(ids, self._contents.each(list(ids)), strict=True)
        outlines = {digest: Content.unpack(packed).outline for digest, packed in stored if packed}
        wanted = {id: digest for digest, id in ids.items() if digest not in outlines}
        for texts in _one_ahead(self._fetch, self._client.batches(list(wanted))):
            contents = {wanted[id]: self._reader.read(text) for id, text in texts}
            self._contents.put({digest: content.pack() for digest, content in contents.items()})
            outlines |= {digest: content.outline for digest, content in contents.items()}
        return outlines

    def _fetch(self, ids: Sequence[int]) -> list[tuple[int, str]]:
        return list(self._client.revision_texts(ids))

    def _unpack(self, digest: str) -> Content:
        if (packed := self._contents.get(digest)) is None:
            raise CacheDamaged("a revision is missing")
        return Content.unpack(packed)

    def _read_log(self) -> int:
        """Forget the listings that a logged action may have changed. Returns the wiki's time."""
        checked = self._listings.get("checked")
        query = {
            "list": "logevents",
            "leprop": "ids|title|type|details",
            "lelimit": "max",
            "curtimestamp": True,
        }
        if checked is None:
            now = self._client.read("query", curtimestamp=True)["curtimestamp"]
            events, forget_all = [], True
        else:
            reply = self._client.read("query", leend=seconds(checked.decode()) - 1, **query)
            now, events = reply["curtimestamp"], reply["query"]["logevents"]
            # A merge names its target by title alone, and a rename changes authors everywhere.
            forget_all = "continue" in reply or any(
                event.get("type") in ("merge", "renameuser") for event in events
            )
        pages = {page for event in events if event.get("type") in _REWRITING_LOGS for page in pages_in(event)}
        self._listings.remove(self._listings.keys() if forget_all else set(map(str, pages)))
        self._listings.put({"checked": now.encode()})
        return seconds(now)


def _one_ahead(fetch: Callable[[Sequence[int]], T], batches: list[Sequence[int]]) -> Iterator[T]:
    """Each batch is fetched while the one before it is parsed. The wiki still gets one request at a time."""
    if len(batches) < 2:
        yield from map(fetch, batches)
        return
    # Unlike an executor's, this pool's thread does not hold up a process that is told to stop.
    from multiprocessing.pool import ThreadPool

    with ThreadPool(1) as pool:
        coming = pool.apply_async(fetch, (batches[0],))
        for batch in track(batches[1:], "Reading revisions", worth_showing=1):
            arrived, coming = coming.get(), pool.apply_async(fetch, (batch,))
            yield arrived
        yield coming.get()
