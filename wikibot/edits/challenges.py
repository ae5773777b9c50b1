"""The edits that answer challenges in a scene, and that copy the answers to each character's log."""

from dataclasses import dataclass

from wikibot.challenges.history import with_checksum
from wikibot.edits.block import Block
from wikibot.mediawiki.edits import Change, Edit, Stale
from wikibot.model.page import Text
from wikibot.model.summaries import Job

LOG = Block("challenges")


@dataclass(frozen=True)
class ChallengeEdit(Edit):
    """Saves the answers that were worked out for one revision of a page, and for no other."""

    job = Job.CHALLENGE
    page_id: int
    revision: int
    answers: Change

    @property
    def depends_on(self) -> dict[str, int | None]:
        return {self.title: self.revision}

    def change(self, page: Text) -> Change:
        if page.revision != self.revision:
            raise Stale
        return self.answers


@dataclass(frozen=True)
class LogEdit(Edit):
    """Rewrites one page of a log. What people added is kept below it, as plain text."""

    job = Job.LOG
    revision: int | None
    """The revision whose records were read, so that none that was saved since is overwritten."""
    body: str

    @property
    def depends_on(self) -> dict[str, int | None]:
        return {self.title: self.revision}

    def change(self, page: Text) -> Change:
        if page.revision != self.revision:
            raise Stale
        change = LOG.put_first(page.text, self.body, "")
        return change._replace(summary=with_checksum("Log of challenges", change.text))
