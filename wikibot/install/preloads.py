"""Looks after the pages from which staff's links and forms start.

The wiki copies such a page into the edit box, and staff save the result under their own names. So whoever
can edit one could make staff grant points. The bot puts back any that someone else has changed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import takewhile

from wikibot.auditing.context import AuditContext
from wikibot.install.edits import sealed
from wikibot.install.pages import STAFF_PRELOADS, InstalledPages
from wikibot.mediawiki.client import Client, text_if_available
from wikibot.mediawiki.edits import Change, Edit
from wikibot.mediawiki.revisions import newest_revisions
from wikibot.model.page import Revision, Text
from wikibot.model.summaries import Job
from wikibot.reports.choices import PRELOAD
from wikibot.sources.base import Source

_REPORTED_FOR = timedelta(days=7)
_RESTORED = "<noinclude><!-- Restored after revision "


@dataclass(frozen=True)
class RestoreEdit(Edit):
    """Puts the standard text back. What it replaces stays in the page's history."""

    job = Job.INIT
    text: str

    def change(self, page: Text) -> Change:
        # The player may have put the text back already, and the wiki saves only a text that differs.
        text = sealed(f"{self.text}{_RESTORED}{page.revision}. --></noinclude>")
        return Change(text, "Restore the standard text, since staff save it", removes=page.text or "")


class StaffPreloads:
    """The preload pages for staff, as they stand on a wiki."""

    def __init__(self, source: Source, context: AuditContext) -> None:
        self._source, self._context = source, context
        pages = source.texts(STAFF_PRELOADS) if source.client else {}
        self._pages = {title: page for title, page in pages.items() if page.page_id}

    def restorations(self) -> list[Edit]:
        changed = [title for title in self._pages if self._is_tampered(title)]
        texts = InstalledPages(self._context, []).staff_preloads() if changed else {}
        return [RestoreEdit(self._pages[title].title, texts[title]) for title in changed]

    def trusted_editors(self) -> frozenset[str]:
        """The accounts whose version of the entries' preload page the links may use."""
        author = self._pages[PRELOAD].author if PRELOAD in self._pages else None
        return self._context.bots | ({author} if author and not self._is_tampered(PRELOAD) else set())

    def recent_tampering(self) -> Iterator[tuple[str, Revision]]:
        """Yield each page that the bot has lately restored, with the first edit that made it do so."""
        client = self._source.client
        for page in self._pages.values():
            if client and page.author in self._context.bots and _RESTORED in (text_if_available(page) or ""):
                latest, *earlier = self._since_installed(client, page.title, skip=1)
                first = next((r for r in reversed(earlier) if not self._is_trusted(r)), None)
                if first and latest.time > (client.now() - _REPORTED_FOR).timestamp():
                    yield page.title, first

    def _is_tampered(self, title: str) -> bool:
        """Whether someone else has edited the page, unless staff have since gone back to an earlier text.

        Staff who only tidy or protect the page do not make that person's text their own.
        """
        page, client = self._pages[title], self._source.client
        if not client or page.author in self._context.bots:
            return False
        history = self._since_installed(client, page.title)
        sound = {revision.digest for revision in takewhile(self._is_trusted, reversed(history))}
        return bool(history) and not (self._is_trusted(history[0]) and history[0].digest in sound)

    def _since_installed(self, client: Client, title: str, skip: int = 0) -> list[Revision]:
        """The revisions, newest first, back to the last installation that is not among the first `skip`."""
        found = []
        for revision in newest_revisions(client, title):
            found.append(revision)
            if len(found) > skip and revision.job == Job.INIT and self._is_trusted(revision):
                break
        return found

    def _is_trusted(self, revision: Revision) -> bool:
        return revision.user in self._context.bots or self._context.staff.saved(revision)
