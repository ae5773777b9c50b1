"""Follows a wiki's recent changes, and reads the pages that they name."""

from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple

from wikibot.mediawiki.client import Client, text_of
from wikibot.mediawiki.pages import PageInfo, model_of
from wikibot.mediawiki.revisions import REVISION_FIELDS, revision_of
from wikibot.model.page import Revision, Text, seconds
from wikibot.model.summaries import Job, job_of

_OVERLAP = timedelta(seconds=60)
"""A change is listed under the time its request began, so a slow one appears behind later ones."""
_OF_OTHERS = (None, Job.INIT, Job.ADOPT, Job.UNDO)
"""Under the bot's own account, these may be the edits of a person or of another command."""
_CHANGES = {"list": "recentchanges", "rcprop": "ids|title|user|comment|sha1", "rclimit": "max"}


class RecentChange(NamedTuple):
    """One line of Special:RecentChanges. Whatever an admin has hidden is empty."""

    title: str
    page_id: int
    revision: int
    """The revision that an edit saved, or 0 for a logged action, such as a move or a promotion."""
    digest: str
    """The SHA-1 of that revision's text."""
    is_own: bool
    """Whether this process made it."""


class ChangeFeed:
    """Gives each change once, from the moment at which the feed was made."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._since = client.now()
        self._seen: set[int] = set()
        self.new()

    def new(self) -> list[RecentChange]:
        """The changes since the last call, newest first."""
        client, asked = self._client, self._client.now()
        since = int((self._since - _OVERLAP).timestamp())
        listed = list(client.listing("recentchanges", rcend=since, rctype="edit|new|log", **_CHANGES))
        changes = [
            RecentChange(
                change.get("title", ""),
                change.get("pageid", 0),
                0 if change["type"] == "log" else change["revid"],
                change.get("sha1", ""),
                change.get("user", "") == client.account
                and job_of(change.get("comment", "")) not in _OF_OTHERS,
            )
            for change in listed
            if change["rcid"] not in self._seen
        ]
        self._since, self._seen = asked, {change["rcid"] for change in listed}
        return changes


class CurrentPage(NamedTuple):
    """A page as it stands, without its history."""

    info: PageInfo
    revision: Revision
    text: Text
    templates: set[str]
    """The title of each template that it uses, directly or through another."""


def current_pages(client: Client, titles: Collection[str]) -> dict[str, CurrentPage]:
    """Those of these pages that exist and whose text the wiki could give, by title."""
    query = {"prop": "info|revisions|templates", "rvprop": f"{REVISION_FIELDS}|content", "rvslots": "main"}
    found = {}
    templates: dict[str, set[str]] = {}
    for batch in client.batches(sorted(titles)):
        for page in client.listing("pages", titles=batch, tllimit="max", **query):
            title = page["title"]
            used = templates.setdefault(title, set())
            used.update(template["title"] for template in page.get("templates", ()))
            for data in page.get("revisions", ()):
                if (text := text_of(data)) is not None and "touched" in page:
                    id, revision = page["pageid"], revision_of(data)._replace(model=model_of(page))
                    info = PageInfo(
                        id, title, page["ns"], revision.id, seconds(page["touched"]), revision.model
                    )
                    current = Text(title, text, id, revision.id, data.get("user", ""))
                    found[title] = CurrentPage(info, revision, current, used)
    return found
