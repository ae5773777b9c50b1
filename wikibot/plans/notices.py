"""Short notices on players' user talk pages, once for each event.

Events are read from what is already saved, the note and the counts, so a run that is killed in between
loses none. Each has a key, which stands in the notice and in its edit summary, so none is sent twice even
after the page is archived.
"""

from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from wikibot.auditing.statement import Report, Statement
from wikibot.plans.block import added
from wikibot.plans.notes import NOTE, refuse_redirect
from wikibot.plans.workspace import Workspace
from wikibot.reading.page import Text
from wikibot.reading.summaries import Job
from wikibot.reports.rendering import render_wikitext
from wikibot.wiki.client import Client
from wikibot.wiki.edits import Change, Edit
from wikibot.wikitext.titles import USER_TALK, is_legal

_NEWS_FOR = timedelta(days=14)
"""Older awards are not announced, so turning notices on does not flood the wiki."""


class _Event(NamedTuple):
    key: str
    kind: str
    sheet: Statement


class NoticeEdit(Edit):
    job = Job.NOTICE

    def __init__(self, workspace: Workspace, client: Client, event: _Event) -> None:
        self._game, self._client, self._event = workspace.game, client, event
        self.title = self._game.titles.join(USER_TALK, event.sheet.player)

    def change(self, page: Text) -> Change | None:
        key, kind, sheet = self._event
        marker = f"<!-- wikibot notice {key} -->"
        if marker in (page.text or "") or (page.text is not None and self._was_sent(page)):
            return None
        refuse_redirect(page)
        note = f"{self._game.titles.talk(sheet.title)}#{self._game.settings.wording.heading}"
        text = render_wikitext("notice.wiki.j2", kind=kind, sheet=sheet, note=note, day=self._game.today)
        about = "BP awarded to" if kind == "award" else "Something to fix on"
        return Change(added(page.text or "", f"{text} {marker}"), f"Notice {key}: {about} {sheet.title}")

    def _was_sent(self, page: Text) -> bool:
        query = {"prop": "revisions", "rvprop": "comment", "rvuser": self._client.account, "rvlimit": "max"}
        pages = self._client.listing("pages", pageids=page.page_id, **query)
        summaries = (
            revision.get("comment", "") for found in pages for revision in found.get("revisions", ())
        )
        return any(summary.startswith(f"Notice {self._event.key}:") for summary in summaries)


def notice_edits(workspace: Workspace, client: Client, report: Report) -> list[Edit]:
    sheets = [
        s for s in report.sheets if is_legal(s.player) and s.status != "retired" and not s.declines_messages
    ]
    events = list(_events(workspace, sheets))
    accounts = {
        user["name"]
        for batch in client.batches(sorted({event.sheet.player for event in events}))
        for user in client.listing("users", list="users", ususers=batch)
        if "userid" in user
    }
    return [NoticeEdit(workspace, client, event) for event in events if event.sheet.player in accounts]


def _events(workspace: Workspace, sheets: list[Statement]) -> Iterator[_Event]:
    talk = workspace.game.titles.talk
    notes = workspace.source.texts(talk(sheet.title) for sheet in sheets if sheet.verdict == "error")
    for sheet in sheets:
        payment = sheet.counts.payment
        if payment and workspace.game.today - payment.day <= _NEWS_FOR:
            yield _Event(f"award-{payment.revision}", "award", sheet)
        note = NOTE.attributes(notes[talk(sheet.title)].text) if sheet.verdict == "error" else None
        if note and note.get("errors") and note.get("alerts", "").isdecimal():
            yield _Event(f"error-{sheet.page_id}-{note['alerts'][:9]}", "error", sheet)
