"""Small queries about what people and the bot have done on the wiki. Each returns plain data."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from wikibot.mediawiki.client import Client


class Contribution(NamedTuple):
    """One edit, as an account's list of contributions shows it."""

    page_id: int
    title: str
    revision: int
    parent: int
    """The revision before it, or 0 if the edit created the page."""
    summary: str


class RecentChange(NamedTuple):
    """One line of Special:RecentChanges. Whatever an admin has hidden is empty."""

    id: int
    title: str
    user: str
    summary: str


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
        for e in client.listing("usercontribs", ucuser=batch, ucend=_timestamp(since), **query)
    )
    return sorted(edits, key=lambda edit: -edit.revision)


def recent_changes(client: Client, since: datetime) -> list[RecentChange]:
    """The changes since a time, newest first, as far as one request holds them."""
    query = {"list": "recentchanges", "rcprop": "ids|title|user|comment", "rclimit": "max"}
    return [
        RecentChange(c["rcid"], c.get("title", ""), c.get("user", ""), c.get("comment", ""))
        for c in client.read("query", rcend=_timestamp(since), **query)["query"]["recentchanges"]
    ]


def deletions(client: Client, namespace: int, since: datetime) -> dict[str, datetime]:
    """When each page of a namespace was last deleted, by its title as `Titles.normal` spells it."""
    query = {"list": "logevents", "leaction": "delete/delete", "ledir": "newer", "lelimit": "max"}
    return {
        client.site.dialect.titles.normal(event["title"]): datetime.fromisoformat(event["timestamp"])
        for event in client.listing("logevents", lenamespace=namespace, lestart=_timestamp(since), **query)
        if "title" in event
    }


def user_ids(client: Client, names: Iterable[str]) -> dict[str, int]:
    """The id of each of these names that is a registered account."""
    return {
        user["name"]: user["userid"]
        for batch in client.batches(sorted(set(names)))
        for user in client.listing("users", list="users", ususers=batch)
        if "userid" in user
    }


def summaries(client: Client, title: str) -> Iterator[tuple[str, str | None]]:
    """The edit summary of each revision of a page, with the SHA-1 of its text, newest first."""
    query = {"titles": title, "prop": "revisions", "rvprop": "comment|sha1", "rvlimit": "max"}
    for page in client.listing("pages", **query):
        for revision in page.get("revisions", ()):
            summary = "" if revision.get("commenthidden") else revision.get("comment", "")
            yield summary, None if revision.get("sha1hidden") else revision.get("sha1")


def _timestamp(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y%m%d%H%M%S}"
