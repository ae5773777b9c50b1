"""Reads from a page's history which records the bot saved, and who asked for the other challenges."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

from wikibot.auditing.context import AuditContext
from wikibot.challenges.records import ChallengeCall, ChallengeRecord, challenge_calls, learn
from wikibot.mediawiki.client import Client
from wikibot.mediawiki.edits import CannotSave, as_saved
from wikibot.mediawiki.signed_edits import SummarisedRevision
from wikibot.model.page import Revision, digest_of
from wikibot.model.summaries import Job
from wikibot.wikitext.scanner import PastLimit, scan

_TEXTS_AT_ONCE = 4


class TextWithheld(CannotSave):
    """Makes a scene wait, since going on without this text could refuse a request or roll it again."""

    def __init__(self, revision: Revision) -> None:
        super().__init__(
            f"the wiki could not give the text of revision {revision.id}; if it is lost, hide it"
        )


def with_checksum(summary: str, text: str) -> str:
    """An edit summary that lets a later run tell whether the wiki saved exactly this text."""
    return f"{summary}; text {digest_of(as_saved(text), 12)}"


def is_bots(revision: Revision, context: AuditContext) -> bool:
    """Whether the bot saved this as an answer or a log. An archiving bot may copy a forged answer."""
    return context.is_signed_by_bot(revision, Job.CHALLENGE, Job.LOG)


def is_checkpoint(saved: SummarisedRevision, context: AuditContext) -> bool:
    """Whether the bot saved this revision with nobody's edit merged in, so that all its records are true."""
    revision, summary = saved
    return (
        bool(revision.digest) and f"; text {revision.digest:.12} " in summary and is_bots(revision, context)
    )


class ChallengeHistory:
    """One page's revisions, oldest first. Texts are fetched only as far back as a question needs."""

    def __init__(
        self,
        saved: Sequence[SummarisedRevision],
        texts: Mapping[int, str],
        client: Client,
        context: AuditContext,
    ) -> None:
        """`texts` are those that have been fetched already, by revision."""
        self._saved, self._client, self._context = saved, client, context
        self._revisions = [revision for revision, _ in saved]
        self._texts: dict[int, str | None] = dict(texts)
        self._calls: dict[int, list[ChallengeCall] | None] = {}
        self._pending: dict[int, Counter[str]] = {}

    @cached_property
    def records(self) -> dict[str, ChallengeRecord]:
        """The records of the last checkpoint, and those that the bot itself added in any later revision."""
        records: dict[str, ChallengeRecord] = {}
        for index in reversed(range(len(self._saved))):
            if is_checkpoint(self._saved[index], self._context) and self._calls_at(index) is not None:
                learn(records, self._records_at(index))
                break
            if is_bots(self._revisions[index], self._context):
                learn(records, self._records_at(index) - self._records_at(index - 1))
        return records

    @property
    def text(self) -> str | None:
        """The latest text, unless it is hidden."""
        return self._text_at(len(self._revisions) - 1)

    def last_to_change(self, record: ChallengeRecord) -> Revision:
        """The revision since which the page has shown a record as it does now, or has lacked it."""

        def shown(index: int) -> list[dict[str, str]]:
            return [c.arguments for c in self._calls_at(index) or () if c.arguments.get("id") == record.id]

        index = len(self._revisions) - 1
        while index and shown(index - 1) == shown(index):
            index -= 1
        return self._revisions[index]

    def askers(self, key: str, count: int) -> list[Revision]:
        """The revisions that added the `count`th pending request with this key, newest first.

        There are several if reverts brought it back. There are none if the one that added it is unknown.
        """
        found: list[Revision] = []
        index: int | None = len(self._revisions) - 1
        while index is not None:
            while index and self._pending_at(index - 1)[key] >= count:
                index -= 1
            revision = self._revisions[index]
            previous = self._revisions[index - 1].id if index else 0
            if not revision.user or revision.parent != previous or self._calls_at(index - 1) is None:
                return []
            found.append(revision)
            earlier = (
                before
                for before in reversed(range(index))
                if revision.is_undo or self._revisions[before].digest == revision.digest
            )
            index = next((before for before in earlier if self._pending_at(before)[key] >= count), None)
        return found

    def _records_at(self, index: int) -> set[ChallengeRecord]:
        return {call.record for call in self._calls_at(index) or () if call.record}

    def _pending_at(self, index: int) -> Counter[str]:
        if index not in self._pending:
            self._pending[index] = Counter(c.key for c in self._calls_at(index) or () if c.is_pending)
        return self._pending[index]

    def _calls_at(self, index: int) -> list[ChallengeCall] | None:
        """None if that revision's text is hidden or cannot be read."""
        if index < 0:
            return []
        if index not in self._calls:
            text, dialect = self._text_at(index), self._context.vocabulary.dialect
            try:
                found = None if text is None else challenge_calls(text, scan(text, dialect.tags), dialect)
            except PastLimit:
                found = None
            self._calls[index] = found
        return self._calls[index]

    def _text_at(self, index: int) -> str | None:
        if self._revisions[index].id not in self._texts:
            nearby = self._revisions[max(0, index + 1 - _TEXTS_AT_ONCE) : index + 1]
            ids = [revision.id for revision in nearby if revision.id not in self._texts]
            self._texts |= dict.fromkeys(ids) | dict(self._client.revision_texts(ids))
        revision = self._revisions[index]
        if self._texts[revision.id] is None and revision.digest:
            raise TextWithheld(revision)
        return self._texts[revision.id]
