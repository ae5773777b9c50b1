"""Reads the histories of a live wiki's pages, fetching only what the cache lacks."""

import json
import marshal
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from wikibot.mediawiki.client import Client
from wikibot.mediawiki.logs import rewritten_pages
from wikibot.mediawiki.pages import PageInfo
from wikibot.mediawiki.revisions import HistoryLister, absent_users
from wikibot.model.page import Page, Revision, digest_of
from wikibot.parsing.reader import Reader
from wikibot.progress import track
from wikibot.sources.cache import Cache
from wikibot.sources.contents import ContentStore

T = TypeVar("T")
_LOG_OVERLAP = 10
"""The log is read again from this many seconds back, because a database replica may show an entry late."""


class _CachedHistory(NamedTuple):
    """A page's revisions as the cache keeps them, with what it takes to tell whether they are still right."""

    latest: int
    touched: int
    absent_authors: list[str]
    """The authors who were known to have no account before the revisions were listed."""
    revisions: list[Revision]
    roles: list[str]
    was_redirect: bool


class HistoryLoader:
    """Turns the wiki's description of a page into a Page, with every revision read.

    The cache has two rows for each page. One holds what was read from its texts, which never change. The
    other lists its revisions, and goes out of date in three ways. An edit, or the hiding of a revision,
    touches the page. A deletion, an import or a merge is logged. A block that hides a user's name does
    neither, so the wiki is asked whether the authors' accounts still exist.
    """

    def __init__(self, client: Client, cache: Cache, reader: Reader, kind: str = "page") -> None:
        """Loaders with different readers need different values of `kind`, which names their cache tables."""
        self._client, self._lister, self._contents = client, HistoryLister(client), ContentStore(reader)
        self._cached_contents = cache.table(f"{kind} contents", reader.edition)
        self._cached_histories = cache.table(f"{kind} histories", reader.edition)
        self._pages: dict[int, Page] = {}
        self._is_absent: dict[str, bool] = {}
        self._started = self._forget_rewritten_histories()

    def pages(self, wanted: Collection[PageInfo]) -> list[Page]:
        unique = {info.id: info for info in wanted}
        new = [info for id, info in unique.items() if id not in self._pages]
        if stale := self._restore(new):
            self._fetch(stale)
        titles = self._client.site.dialect.titles
        self._pages |= {
            info.id: page.ungendered(titles) for info in new if (page := self._pages.get(info.id))
        }
        return [self._pages[id] for id in unique if id in self._pages]

    def loaded(self, page_id: int) -> Page | None:
        return self._pages.get(page_id)

    def update(self, info: PageInfo, latest: Revision, text: str) -> None:
        """Bring a loaded page up to this revision. The wiki is asked only if there were others between."""
        old = self._pages[info.id]
        if latest.id == old.latest.id:
            return
        # Where the text stays the same, the content model may have changed, and only a listing tells.
        if latest.parent == old.latest.id and latest.digest and latest.digest != old.latest.digest:
            self._contents.add(latest.digest, text)
            page = self._contents.page(*info[:3], [*old.revisions, latest])
            self._pages[info.id] = page.ungendered(self._client.site.dialect.titles)
        else:
            del self._pages[info.id]
            self.pages([info])

    def _restore(self, wanted: list[PageInfo]) -> list[PageInfo]:
        """Load what the cache has of these pages, and return those that must be listed again."""
        keys = [str(info.id) for info in wanted]
        unchanged: dict[PageInfo, tuple[Page, list[str]]] = {}
        rows = zip(wanted, self._cached_contents.each(keys), self._cached_histories.each(keys), strict=True)
        for info, contents, history in rows:
            self._contents.packed |= marshal.loads(contents) if contents else {}
            cached = _CachedHistory(*json.loads(history)) if history else None
            if cached and (cached.latest, cached.touched) == (info.latest, info.touched):
                revisions, roles = tuple(map(Revision._make, cached.revisions)), frozenset(cached.roles)
                page = Page(*info[:3], revisions, roles, self._contents.get, cached.was_redirect)
                if all(r.digest in self._contents.packed for r in revisions if r.digest):
                    unchanged[info] = page, cached.absent_authors
        authors = {r.user for page, _ in unchanged.values() for r in page.revisions if r.user}
        unasked = authors - self._is_absent.keys()
        self._is_absent |= dict.fromkeys(unasked, False)
        self._is_absent |= dict.fromkeys(absent_users(self._client, unasked), True)
        self._pages |= {p.id: p for p, absent in unchanged.values() if self._absent_authors(p) == absent}
        return [info for info in wanted if info.id not in self._pages]

    def _fetch(self, wanted: list[PageInfo]) -> None:
        histories, packed = self._lister.histories(wanted), self._contents.packed
        self._read_texts([revision for revisions in histories.values() for revision in revisions])
        content_rows, history_rows = {}, {"checked": str(self._started).encode()}
        for info in wanted:
            if not (listed := histories[info.id]):
                continue
            # A text that the wiki did not supply leaves a gap in the history, as a hidden text does.
            withheld = frozenset(r.id for r in listed if r.digest and r.digest not in packed)
            revisions = [r._replace(digest=None) if r.id in withheld else r for r in listed]
            page = self._pages[info.id] = replace(
                self._contents.page(*info[:3], revisions), withheld=withheld
            )
            texts = {r.digest: packed[r.digest] for r in revisions if r.digest}
            content_rows[str(info.id)] = marshal.dumps(texts)
            if not withheld and self._can_be_cached(info, revisions):
                details = list(page.revisions), sorted(page.roles), page.was_redirect
                cached = _CachedHistory(info.latest, info.touched, self._absent_authors(page), *details)
                history_rows[str(info.id)] = json.dumps(cached).encode()
        self._cached_contents.put(content_rows)
        self._cached_histories.put(history_rows)

    def _can_be_cached(self, info: PageInfo, revisions: list[Revision]) -> bool:
        """Whether the next run would notice any change to this list of revisions."""
        return (
            # Within one second, a second change would leave the same `touched`.
            info.touched < self._started - 1
            # A database replica that lags lists the history without its latest revision.
            and any(revision.id == info.latest for revision in revisions)
            # Lifting a block that hid a name does not touch the page.
            and all(revision.user for revision in revisions)
        )

    def _absent_authors(self, page: Page) -> list[str]:
        return sorted({r.user for r in page.revisions if r.user and self._is_absent.get(r.user)})

    def _read_texts(self, revisions: list[Revision]) -> None:
        ids = {r.digest: r.id for r in revisions if r.digest and r.digest not in self._contents.packed}
        digests = {id: digest for digest, id in ids.items()}
        batches = self._client.batches(list(digests))
        for texts in _one_ahead(lambda batch: list(self._client.revision_texts(batch)), batches):
            for id, text in texts:
                # Some versions of MediaWiki give an empty text for one that their storage has lost.
                if text or digests[id] == digest_of(""):
                    self._contents.add(digests[id], text)

    def _forget_rewritten_histories(self) -> int:
        """Drop the histories that a logged action may have changed, and return the wiki's time."""
        checked = self._cached_histories.get("checked")
        now, pages = rewritten_pages(self._client, int(checked) - _LOG_OVERLAP if checked else None)
        if pages is None:
            self._cached_histories.clear()
        else:
            self._cached_histories.remove(str(page) for page in pages if isinstance(page, int))
        self._cached_histories.put({"checked": str(now).encode()})
        return now


def _one_ahead(fetch: Callable[[Sequence[int]], T], batches: list[Sequence[int]]) -> Iterator[T]:
    """Fetch each batch while the one before it is parsed. The wiki still gets one request at a time."""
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
