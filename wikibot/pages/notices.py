"""Short notices on players' user talk pages, once for each event.

An event is a challenge, or a refusal by staff; or, with the setting `notify`, a new error or an award. Events
are read back from the wiki, so a run that is killed before it sends a notice loses none. A notice's key
stands in its text and in its edit summary, so it is not sent twice even after the page is archived.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta

from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Report, Statement
from wikibot.mediawiki.client import text_if_available
from wikibot.mediawiki.edits import Change, Edit
from wikibot.mediawiki.logs import contributions, deletions
from wikibot.mediawiki.users import user_ids
from wikibot.model.page import Text, day_of, digest_of
from wikibot.model.summaries import Job
from wikibot.pages.block import added
from wikibot.pages.note import ALERT, NOTE
from wikibot.pages.privacy import public_part
from wikibot.pages.rendering import render_wikitext
from wikibot.sources.base import Source
from wikibot.wikitext.titles import USER_TALK, is_legal

NEWS_FOR = timedelta(days=14)
"""Older events are not announced, so turning notices on does not flood the wiki."""
_ABOUT = {"error": "Something to fix on", "refusal": "Staff's answer on"}
_SENT = re.compile(r"Notice ([\w-]+):")


@dataclass(frozen=True)
class NoticeEdit(Edit):
    """Adds a notice of one event to a player's talk page."""

    job = Job.NOTICE
    recipient: str
    key: str
    day: str
    about: str
    text: str

    @classmethod
    def to(
        cls, context: AuditContext, recipient: str, key: str, day: str, about: str, text: str
    ) -> "NoticeEdit":
        return cls(context.titles.join(USER_TALK, recipient), recipient, key, day, about, text)

    def change(self, page: Text) -> Change | None:
        if (marker := f"<!-- wikibot notice {self.key} -->") in (page.text or ""):
            return None
        return Change(added(page.text or "", f"{self.text} {marker}"), f"Notice {self.key}: {self.about}")


def notice_edits(source: Source, context: AuditContext, report: Report) -> list[Edit]:
    return unsent(source, context, _every_notice(source, context, report)) if source.is_writable else []


def unsent(source: Source, context: AuditContext, notices: Iterable[NoticeEdit]) -> list[Edit]:
    """The notices that have yet to be sent to players who have an account."""
    oldest = context.today - NEWS_FOR
    edits = [edit for edit in notices if edit.day >= str(oldest) and is_legal(edit.recipient)]
    if not edits:
        return []
    client, since = source.connection(), datetime.combine(oldest, time.min, UTC)
    summaries = (edit.summary for edit in contributions(client, context.bots, since, USER_TALK))
    sent = {match[1] for summary in summaries if (match := _SENT.match(summary))}
    # Deleting a talk page hides the summaries of its notices, so older events are taken as sent.
    deleted = {title: str(when.date()) for title, when in deletions(client, USER_TALK, since).items()}
    edits = [edit for edit in edits if edit.key not in sent and deleted.get(edit.title, "") < edit.day]
    accounts = user_ids(client, (edit.recipient for edit in edits))
    return [edit for edit in edits if edit.recipient in accounts]


def _every_notice(source: Source, context: AuditContext, report: Report) -> Iterator[NoticeEdit]:
    titles, notify = context.titles, context.settings.notify
    sheets = [s for s in public_part(report).sheets if s.status != "retired" and not s.declines_messages]
    sheets = [s for s in sheets if s.refusals or notify]
    faulty = (s.title for s in sheets if notify and s.verdict == "error" and not titles.is_talk(s.title))
    talk = {title: titles.talk(title) for title in faulty}
    notes = source.texts(talk.values())
    for sheet in sheets:
        for said, when in sheet.refusals:
            if when >= context.staff.upgraded:
                key = f"refusal-{digest_of(f'{sheet.destination.created} {when}', 8)}"
                yield _about_sheet(context, sheet, "refusal", key, str(day_of(when)), said)
        if notify and (payment := sheet.counts.payment):
            yield _about_sheet(context, sheet, "award", f"award-{payment.revision}", str(payment.day))
        note = NOTE.attributes(text_if_available(notes[talk[sheet.title]])) if sheet.title in talk else None
        if note and (alert := ALERT.fullmatch(note.get("alert", ""))):
            yield _about_sheet(context, sheet, "error", f"error-{alert[2]}", alert[1])


def _about_sheet(
    context: AuditContext, sheet: Statement, kind: str, key: str, day: str, said: str = ""
) -> NoticeEdit:
    """`kind` is "award", "error" or "refusal". For a refusal, `said` is what staff said."""
    note = f"{context.titles.talk(sheet.title)}#{context.settings.wording.heading}"
    text = render_wikitext("notice.wiki.j2", kind=kind, day=day, said=said, sheet=sheet, note=note)
    about = _ABOUT.get(kind) or f"{sheet.currency.label} awarded to"
    return NoticeEdit.to(context, sheet.recipient, key, day, f"{about} {sheet.title}", text)
