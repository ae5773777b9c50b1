"""Short notices on players' user talk pages, once for each event.

Events are read from what is already saved, the note and the counts, so a run that is killed in between
loses none. Each has a key, which stands in the notice and in its edit summary, so none is sent twice even
after the page is archived.
"""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from wikibot.auditing.context import Game
from wikibot.auditing.statement import Report, Statement
from wikibot.edits.block import added
from wikibot.edits.notes import ALERT, NOTE, refuse_redirect
from wikibot.edits.workspace import Workspace
from wikibot.mediawiki.client import Client, text_if_available
from wikibot.mediawiki.edits import Change, Edit
from wikibot.mediawiki.groups import user_ids
from wikibot.mediawiki.logs import contributions, deletions
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.reports.rendering import render_wikitext
from wikibot.wikitext.titles import USER_TALK, is_legal

_NEWS_FOR = timedelta(days=14)
"""Older events are not announced, so turning notices on does not flood the wiki."""
_SENT = re.compile(r"Notice ([\w-]+):")


class _Event(NamedTuple):
    key: str
    kind: str
    day: str
    sheet: Statement


class NoticeEdit(Edit):
    job = Job.NOTICE

    def __init__(self, game: Game, event: _Event) -> None:
        self._game, self.event = game, event
        self.title = game.titles.join(USER_TALK, event.sheet.player)

    def change(self, page: Text) -> Change | None:
        key, kind, day, sheet = self.event
        marker = f"<!-- wikibot notice {key} -->"
        if marker in (page.text or ""):
            return None
        refuse_redirect(page, self._game.vocabulary.dialect.redirect_words)
        note = f"{self._game.titles.talk(sheet.title)}#{self._game.settings.wording.heading}"
        text = render_wikitext("notice.wiki.j2", kind=kind, sheet=sheet, note=note, day=day)
        about = "BP awarded to" if kind == "award" else "Something to fix on"
        return Change(added(page.text or "", f"{text} {marker}"), f"Notice {key}: {about} {sheet.title}")


def notice_edits(workspace: Workspace, client: Client, report: Report) -> list[Edit]:
    game, oldest = workspace.game, workspace.game.today - _NEWS_FOR
    sheets = [
        s for s in report.sheets if is_legal(s.player) and s.status != "retired" and not s.declines_messages
    ]
    edits = [NoticeEdit(game, event) for event in _events(workspace, sheets) if event.day >= str(oldest)]
    if not edits:
        return []
    sent, deleted = _history(client, sorted(game.bots), oldest)
    edits = [e for e in edits if e.event.key not in sent and deleted.get(e.title, "") < e.event.day]
    accounts = user_ids(client, (edit.event.sheet.player for edit in edits))
    return [edit for edit in edits if edit.event.sheet.player in accounts]


def _events(workspace: Workspace, sheets: list[Statement]) -> Iterator[_Event]:
    titles = workspace.game.titles
    talk = {
        s.title: titles.talk(s.title) for s in sheets if s.verdict == "error" and not titles.is_talk(s.title)
    }
    notes = workspace.source.texts(talk.values())
    for sheet in sheets:
        if payment := sheet.counts.payment:
            yield _Event(f"award-{payment.revision}", "award", str(payment.day), sheet)
        note = NOTE.attributes(text_if_available(notes[talk[sheet.title]])) if sheet.title in talk else None
        if note and (alert := ALERT.fullmatch(note.get("alert", ""))):
            yield _Event(f"error-{alert[2]}", "error", alert[1], sheet)


def _history(client: Client, bots: list[str], oldest: date) -> tuple[set[str], dict[str, str]]:
    """The keys of the notices sent; and the day each talk page was deleted, taking its notices with it."""
    since = datetime.combine(oldest, time.min, UTC)
    summaries = (edit.summary for edit in contributions(client, bots, since, USER_TALK))
    sent = {match[1] for summary in summaries if (match := _SENT.match(summary))}
    return sent, {title: str(when.date()) for title, when in deletions(client, USER_TALK, since).items()}
