"""Queries for a job that finds its own edits again by their summaries, and the pages that it works on."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from wikibot.mediawiki.client import Client
from wikibot.mediawiki.revisions import REVISION_FIELDS, revision_of
from wikibot.mediawiki.transport import Json
from wikibot.model.page import Revision
from wikibot.model.summaries import Job, job_of

_LATEST_EDITS = 50


class SummarisedRevision(NamedTuple):
    """A revision with its whole edit summary."""

    revision: Revision
    summary: str


class SignsOfUse(NamedTuple):
    """What shows that a job has work on a wiki."""

    is_template_used: bool
    has_pages: bool
    just_edited: set[int]
    """The ids of the pages that the job saved in the bot's latest edits."""


def signs_of_use(
    client: Client, template: str, namespaces: Collection[int], start: str, bots: Collection[str], job: Job
) -> SignsOfUse:
    """Look for them in one request, which is all that a wiki without such work pays."""
    namespace, prefix = client.site.dialect.titles.split(start)
    uses = {"prop": "transcludedin", "titles": template, "tinamespace": sorted(namespaces), "tilimit": 1}
    own = {"apnamespace": namespace, "apprefix": prefix, "aplimit": 1}
    accounts = [client.account] if client.account else sorted(bots)[: client.site.batch_size]
    edits = {"ucuser": accounts, "ucprop": "ids|comment", "uclimit": _LATEST_EDITS} if accounts else {}
    lists = "allpages|usercontribs" if edits else "allpages"
    reply = client.read("query", list=lists, **uses, **own, **edits)["query"]
    return SignsOfUse(
        any(page.get("transcludedin") for page in reply["pages"]),
        bool(reply["allpages"]),
        {e["pageid"] for e in reply.get("usercontribs", ()) if job_of(e.get("comment", "")) == job},
    )


def latest_revisions(client: Client, page_ids: Collection[int]) -> Iterator[SummarisedRevision]:
    """The latest revision of each of these pages."""
    for batch in client.batches(sorted(page_ids)):
        for page in client.listing("pages", pageids=batch, prop="revisions", rvprop=REVISION_FIELDS):
            yield from map(_summarised, page.get("revisions", ()))


def revisions_until(client: Client, page_id: int, last: int) -> list[SummarisedRevision]:
    """A page's revisions, oldest first, up to the one with this id. Empty if the wiki does not list that."""
    query = {"pageids": page_id, "prop": "revisions", "rvprop": REVISION_FIELDS, "rvlimit": "max"}
    pages = client.listing("pages", rvdir="newer", **query)
    saved = [_summarised(data) for page in pages for data in page.get("revisions", ())]
    return next((saved[: index + 1] for index, (revision, _) in enumerate(saved) if revision.id == last), [])


def _summarised(data: Json) -> SummarisedRevision:
    return SummarisedRevision(revision_of(data), "" if data.get("commenthidden") else data.get("comment", ""))
