"""The edits that answer challenges in a scene, and that copy the answers to each character's log."""

from dataclasses import dataclass

from wikibot.challenges.history import with_checksum
from wikibot.mediawiki.edits import Change, Edit, Stale
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.pages.block import Block

LOG = Block("challenges")


@dataclass(frozen=True)
class _RevisionEdit(Edit):
    """An edit that is right only for the revision that was read, so that no later record is overwritten."""

    revision: int | None

    @property
    def depends_on(self) -> dict[str, int | None]:
        return {self.title: self.revision}

    def _require_current(self, page: Text) -> None:
        if page.revision != self.revision:
            raise Stale


@dataclass(frozen=True)
class ChallengeEdit(_RevisionEdit):
    """Saves the answers to the challenges on a page."""

    job = Job.CHALLENGE
    page_id: int
    answers: Change

    def change(self, page: Text) -> Change:
        self._require_current(page)
        return self.answers


@dataclass(frozen=True)
class LogEdit(_RevisionEdit):
    """Rewrites one page of a log. What people added is kept below it, as plain text."""

    job = Job.LOG
    body: str
    includer: int | str
    """The sheet or the dashboard that lists what waits in this log."""

    @property
    def shown_on(self) -> int | str:
        return self.includer

    def change(self, page: Text) -> Change:
        self._require_current(page)
        change = LOG.put_first(page.text, self.body, "")
        return change._replace(summary=with_checksum("Log of challenges", change.text))
