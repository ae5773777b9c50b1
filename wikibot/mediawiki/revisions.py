"""Queries that list the revisions of pages, without their text."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from wikibot.mediawiki.client import Client
from wikibot.mediawiki.logs import joined_pages
from wikibot.mediawiki.pages import PageInfo, model_of
from wikibot.mediawiki.transport import Json
from wikibot.model.page import Revision, digest_of, seconds
from wikibot.model.summaries import is_undo, job_of, link_of

REVISION_FIELDS = "ids|timestamp|user|sha1|comment"
_FEW_PAGES = 2
_REQUEST_COST = 250
"""A request takes about as long as listing this many more revisions in one."""
DENSE = 8
"""With at most this many revisions on the whole wiki for each page wanted, listing them all is quickest."""


def newest_revisions(client: Client, page: str | int) -> Iterator[Revision]:
    """The revisions of the page with this title or id, newest first, fetched a few at a time."""
    return _history(client, page, 20)


def latest_by_title(client: Client, titles: Sequence[str]) -> dict[str, Revision]:
    """The latest revision of each of a few pages that exists, by the title asked for."""
    reply = client.read("query", titles=titles, prop="revisions", rvprop=REVISION_FIELDS)["query"]
    asked = {pair["to"]: pair["from"] for pair in reply.get("normalized", ())}
    return {
        asked.get(page["title"], page["title"]): revision_of(data)
        for page in reply["pages"]
        for data in page.get("revisions", ())
    }


def latest_versions(client: Client, titles: list[str]) -> dict[str, str]:
    """The id and author of each existing page's latest revision, by title."""
    return {
        page["title"]: f"{revision['revid']} {revision.get('user', '')}"
        for batch in client.batches(titles)
        for page in client.listing("pages", titles=batch, prop="revisions", rvprop="ids|user")
        for revision in page.get("revisions", ())
    }


def absent_users(client: Client, names: Collection[str]) -> set[str]:
    """Those of these names that have no account, or whose account is hidden. An IP address is neither."""
    return {
        user["name"]
        for batch in client.batches(sorted(names))
        for user in client.listing("users", list="users", ususers=batch)
        if user.get("missing") or user.get("hidden")
    }


def _history(client: Client, page: str | int, limit: str | int = "max") -> Iterator[Revision]:
    query = {"titles" if isinstance(page, str) else "pageids": page, "rvlimit": limit}
    for found in client.listing("pages", prop="revisions", rvprop=REVISION_FIELDS, **query):
        yield from map(revision_of, found.get("revisions", ()))


def revision_of(data: Json) -> Revision:
    # An admin's login is shown what is hidden; the answer must be the same for everyone.
    summary = "" if data.get("commenthidden") else data.get("comment", "")
    return Revision(
        data["revid"],
        data.get("parentid", 0),
        seconds(data["timestamp"]),
        None if data.get("userhidden") else data.get("user"),
        None if data.get("sha1hidden") else data.get("sha1") or None,
        job_of(summary),
        link_of(summary),
        is_undo=is_undo(summary),
    )


def saved_revision(result: Json, user: str, summary: str, text: str) -> Revision:
    """The revision that an edit made, from the wiki's answer to it and from what was sent."""
    ids = {"revid": result["newrevid"], "parentid": result.get("oldrevid", 0)}
    data = {**ids, "timestamp": result["newtimestamp"], "user": user, "comment": summary}
    return revision_of(data)._replace(digest=digest_of(text), model=model_of(result))


class HistoryLister:
    """Lists the revisions of many pages at once.

    The API lists history for one page at a time, but looks up revisions of any pages by id.

    So histories are walked together, from each latest revision back through its parents. That costs what
    the pages' own histories cost, however large the wiki is. Where it is cheaper, every revision in the
    pages' namespaces is listed instead.
    """

    def __init__(self, client: Client) -> None:
        self._client = client

    def histories(self, pages: Collection[PageInfo]) -> dict[int, list[Revision]]:
        found = self._listed(pages)
        # A model costs the wiki time, and matters only where a text is unchanged or a page is not wikitext.
        wanted = {r.id for page in pages if page.model for r in found[page.id]}
        for revisions in found.values():
            pairs = pairwise(sorted(revisions, key=lambda r: r.moment))
            wanted.update(r.id for a, b in pairs if a.digest and a.digest == b.digest for r in (a, b))
        models = self._models(sorted(wanted))
        return {
            page_id: [r._replace(model=models[r.id]) if r.id in models else r for r in revisions]
            for page_id, revisions in found.items()
        }

    def _models(self, ids: list[int]) -> dict[int, str]:
        """The content models other than wikitext, by revision."""
        query = {"prop": "revisions", "rvprop": "ids|contentmodel", "rvslots": "main"}
        return {
            data["revid"]: model
            for batch in self._client.batches(ids)
            for page in self._client.listing("pages", revids=batch, **query)
            for data in page.get("revisions", ())
            if (model := model_of(data.get("slots", {}).get("main", {})))
        }

    def _listed(self, pages: Collection[PageInfo]) -> dict[int, list[Revision]]:
        is_worth_walking = len(pages) > _FEW_PAGES and self._wiki_size > DENSE * len(pages)
        found = self._walk(pages) if is_worth_walking else {}
        rest = [page for page in pages if page.id not in found]
        if len(rest) > _FEW_PAGES and self._wiki_size < _REQUEST_COST * len(rest):
            return found | self._sweep(rest)
        return found | {page.id: list(_history(self._client, page.id)) for page in rest}

    def _walk(self, pages: Collection[PageInfo]) -> dict[int, list[Revision]]:
        """Follow each page's revisions back through their parents. A history that breaks off is left out."""
        found: dict[int, list[Revision]] = {page.id: [] for page in pages if not self._may_be_joined(page)}
        wanted = {page.latest: page.id for page in pages if page.id in found}
        broken: set[int] = set()
        rounds = 0
        # Depth is unknown beforehand, so walk until that has cost as much as asking for the rest one by one.
        while len(wanted) > max(rounds, _FEW_PAGES) and rounds < self._client.site.batch_size:
            rounds += 1
            parents = {}
            for page_id, revision in self._look_up(list(wanted)):
                if wanted.get(revision.id) == page_id and revision not in found[page_id][-1:]:
                    del wanted[revision.id]
                    found[page_id].append(revision)
                    if revision.parent:
                        parents[revision.parent] = page_id
            # A parent that is deleted, or on another page, breaks the chain.
            broken |= set(wanted.values())
            wanted = parents
        unfinished = broken | set(wanted.values())
        return {page_id: revisions for page_id, revisions in found.items() if page_id not in unfinished}

    def _sweep(self, pages: Collection[PageInfo]) -> dict[int, list[Revision]]:
        found: dict[int, list[Revision]] = {page.id: [] for page in pages}
        query = {"list": "allrevisions", "arvprop": REVISION_FIELDS, "arvlimit": "max"}
        namespaces = sorted({page.namespace for page in pages})
        for page in self._client.listing("allrevisions", arvnamespace=namespaces, **query):
            if page["pageid"] in found:
                found[page["pageid"]] += map(revision_of, page["revisions"])
        # A page that was just moved to another namespace is not among them.
        return {
            page_id: revisions or list(_history(self._client, page_id))
            for page_id, revisions in found.items()
        }

    def _look_up(self, ids: list[int]) -> Iterator[tuple[int, Revision]]:
        for batch in self._client.batches(ids):
            for page in self._client.listing("pages", revids=batch, prop="revisions", rvprop=REVISION_FIELDS):
                yield from ((page["pageid"], revision_of(data)) for data in page.get("revisions", ()))

    @cached_property
    def _wiki_size(self) -> int:
        """About how many revisions the wiki has. Imports can leave any one of these figures too low."""
        query = {"meta": "siteinfo", "siprop": "statistics", "list": "allrevisions", "arvprop": "ids"}
        reply = self._client.read("query", arvlimit=1, **query)["query"]
        newest = (revision["revid"] for page in reply["allrevisions"] for revision in page["revisions"])
        return int(max(reply["statistics"]["edits"], reply["statistics"]["pages"], *newest))

    def _may_be_joined(self, page: PageInfo) -> bool:
        return page.id in self._joined or page.title in self._joined

    @cached_property
    def _joined(self) -> set[object]:
        """The ids and titles of pages that may have revisions which no parent leads to."""
        return joined_pages(self._client)
