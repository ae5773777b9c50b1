"""Queries of the logs, recent changes and contributions, which tell what has happened to the wiki's pages."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from wikibot.mediawiki.client import Client
from wikibot.mediawiki.transport import Json
from wikibot.model.page import seconds
from wikibot.model.summaries import job_of

_LOG = {"list": "logevents", "leprop": "ids|title|type|details", "lelimit": "max"}
_JOINING_LOGS = ({"leaction": "delete/restore"}, {"letype": "merge"}, {"letype": "import"})
_REWRITING_LOGS = ("delete", "suppress", "import")
_CHANGES = {"list": "recentchanges", "rcprop": "ids|title|timestamp|user|comment"}


class RecentEdit(NamedTuple):
    """An edit or a page creation in the wiki's recent changes."""

    page_id: int
    namespace: int
    revision: int
    parent: int
    """The revision before the edit, or 0 for a page creation."""
    time: int
    user: str | None
    job: str | None
    """The wikibot job that the edit summary names."""


class Contribution(NamedTuple):
    """One edit, as an account's list of contributions shows it."""

    page_id: int
    title: str
    revision: int
    parent: int
    """The revision before it, or 0 if the edit created the page."""
    summary: str


class Move(NamedTuple):
    """A page's move away from a title."""

    title: str
    page_id: int
    time: int


def contributions(
    client: Client, accounts: Iterable[str], since: datetime, namespace: int | None = None
) -> list[Contribution]:
    """The edits that these accounts have made since a time, newest first."""
    query = {
        "list": "usercontribs",
        "ucprop": "ids|title|comment",
        "uclimit": "max",
        "ucnamespace": namespace,
    }
    edits = (
        Contribution(e["pageid"], e["title"], e["revid"], e.get("parentid", 0), e.get("comment", ""))
        for batch in client.batches(sorted(accounts))
        for e in client.listing("usercontribs", ucuser=batch, ucend=int(since.timestamp()), **query)
    )
    return sorted(edits, key=lambda edit: -edit.revision)


def deletions(client: Client, namespace: int, since: datetime) -> dict[str, datetime]:
    """When each page of a namespace was last deleted, by its title as `Titles.normal` spells it."""
    query = {"list": "logevents", "leaction": "delete/delete", "ledir": "newer", "lelimit": "max"}
    return {
        client.site.dialect.titles.normal(event["title"]): datetime.fromisoformat(event["timestamp"])
        for event in client.listing(
            "logevents", lenamespace=namespace, lestart=int(since.timestamp()), **query
        )
        if "title" in event
    }


def latest_edits(client: Client, count: int) -> list[RecentEdit]:
    """The latest edits and page creations, newest first."""
    reply = client.read("query", **_CHANGES, rctype="edit|new", rclimit=count)
    return list(map(_edit_of, reply["query"]["recentchanges"]))


def edits_since(client: Client, since: int) -> Iterable[RecentEdit]:
    """With no time, this leaves out the creation of pages, since that would be most of a young wiki."""
    kinds = "edit|new" if since else "edit"
    changes = client.listing("recentchanges", **_CHANGES, rctype=kinds, rclimit="max", rcend=since or None)
    return map(_edit_of, changes)


def rewritten_pages(client: Client, since: int | None) -> tuple[int, set[object] | None]:
    """The wiki's time, and the pages whose past revisions a logged action has changed since `since`.

    The pages are given by id and by title. None in their place means that any page may have changed.
    """
    query = {} if since is None else {**_LOG, "leend": since}
    reply = client.read("query", curtimestamp=True, **query)
    now, events = seconds(reply["curtimestamp"]), reply.get("query", {}).get("logevents", ())
    # A merge names its target by title alone, and renaming a user changes authors everywhere.
    if since is None or "continue" in reply or any(e.get("type") in ("merge", "renameuser") for e in events):
        return now, None
    return now, {page for e in events if e.get("type") in _REWRITING_LOGS for page in _pages_in(e)}


def joined_pages(client: Client) -> set[object]:
    """The ids and titles of the pages that have had revisions restored, merged or imported into them."""
    events = (event for log in _JOINING_LOGS for event in client.listing("logevents", **_LOG, **log))
    return {page for event in events for page in _pages_in(event)}


def moves(client: Client, title: str | None = None) -> list[Move]:
    """The logged moves away from a title, or from any, newest first."""
    query = _LOG | {"leprop": "ids|title|timestamp", "letype": "move"}
    events = client.listing("logevents", letitle=title, **query)
    return [Move(e["title"], e["logpage"], seconds(e["timestamp"])) for e in events if "logpage" in e]


def _edit_of(change: Json) -> RecentEdit:
    ids = change["pageid"], change["ns"], change["revid"], change["old_revid"]
    job = job_of(change.get("comment", ""))
    return RecentEdit(*ids, seconds(change["timestamp"]), change.get("user"), job)


def _pages_in(event: Json) -> set[object]:
    details = event.get("params") or {}
    return {event.get("logpage"), event.get("pageid"), event.get("title"), details.get("dest_title")}
