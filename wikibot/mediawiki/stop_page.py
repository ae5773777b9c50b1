"""The page on which anyone can stop the bot."""

from collections.abc import Iterator
from itertools import chain, pairwise

from wikibot.history.staff import Staff
from wikibot.mediawiki.client import Client
from wikibot.mediawiki.edits import Halt
from wikibot.mediawiki.logs import pages_moved_from
from wikibot.mediawiki.revisions import newest_revisions
from wikibot.model.page import Revision, Text, digest_of


def stop_title(account: str) -> str:
    return f"User:{account}/Stop"


class Stopped(Halt):
    """The stop page forbids the edit."""


class StopPage:
    """Any text on this page stops the bot. Emptying it lifts the stop, but only staff can lift staff's."""

    def __init__(self, client: Client, account: str, staff: Staff) -> None:
        self.title = stop_title(account)
        self._client, self._staff = client, staff
        self._lifted_at: int | None = None
        """A revision at which the history was read and held no stop."""

    def require_lifted(self, page: Text) -> None:
        """Raise Stopped if the page, as it was just read, stops the bot."""
        if page.text:
            raise Stopped(f"{self.title} is not empty")
        if page.text is None or page.revision == self._lifted_at:
            return
        # A player who moves the page away takes its history along.
        pages: list[str | int] = [self.title, *pages_moved_from(self._client, self.title)]
        by_staff = filter(None, (next(self._staff_edits(page), None) for page in pages))
        last = max(by_staff, key=lambda revision: revision.moment, default=None)
        if last and last.digest != digest_of(""):
            raise Stopped(
                f"{last.user} stopped the bot on {self.title}, and only staff can lift that:"
                " save any text there as staff, then empty it"
            )
        self._lifted_at = page.revision

    def _staff_edits(self, page: str | int) -> Iterator[Revision]:
        """Newest first. Protecting or moving a page adds a revision with the same text, which is no edit."""
        for revision, before in pairwise(chain(newest_revisions(self._client, page), [None])):
            is_edit = revision and not (before and before.digest and before.digest == revision.digest)
            if revision and is_edit and self._staff.saved(revision):
                yield revision
