"""Sends one message to staff and one to players after a run, and never the same news twice.

What has been told is kept on a page of the wiki, as digests. That page is saved before anything is sent, so a
run that is killed in between loses a message, and repeats none.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from wikibot.alerts.news import Event, for_players, for_staff
from wikibot.alerts.sending import ALERTS, NEWS, PING, Line, address_in, ping, send, services
from wikibot.auditing.statement import Report
from wikibot.commands.workspace import Workspace
from wikibot.mediawiki.edits import Change, Edit
from wikibot.mediawiki.storage import local_file
from wikibot.model.page import Text, digest_of
from wikibot.model.summaries import Job
from wikibot.pages.block import Block
from wikibot.pages.notices import NEWS_FOR

_TOLD = Block("alerts")
_ROW = re.compile(r"([0-9a-f]{12})(?:=(\d{4}-\d\d-\d\d))?")
_Told = dict[str, str]
"""By each event's digest: its day, or a blank for a failure or an item in the queue."""


@dataclass(frozen=True)
class _ToldEdit(Edit):
    job = Job.INDEX
    told: _Told

    def change(self, page: Text) -> Change:
        rows = " ".join(f"{key}={day}" if day else key for key, day in sorted(self.told.items()))
        body = f"The bot notes here what it has announced, so that it repeats nothing.\n<!-- told {rows} -->"
        return _TOLD.put_first(page.text, body, "What has been announced")


def after(workspace: Workspace, report: Report) -> None:
    context = workspace.context
    if not workspace.gate or workspace.gate.halted or not (address_in(ALERTS) or address_in(NEWS)):
        return
    title = context.titles.normal(f"{context.settings.dashboard}/Alerts")
    with workspace.failing_alone(title, Job.INDEX):
        channels = {
            ALERTS: for_staff(report, context, workspace.outcomes),
            NEWS: for_players(report, context.today),
        }
        before = _told(workspace, title)
        # Failures and queue items are forgotten once they are gone. A run that could not audit every
        # sheet, or that sends staff nothing, cannot tell which are gone.
        keeps_undated = bool(report.failures) or not address_in(ALERTS)
        told = {
            key: day
            for key, day in before.items()
            if (context.today - date.fromisoformat(day) <= NEWS_FOR if day else keeps_undated)
        }
        messages = []
        for variable in filter(address_in, channels):
            events = {_key(event): event for event in channels[variable]}
            lines = list(dict.fromkeys(event.line for key, event in events.items() if key not in before))
            if lines and not (to := services(variable)):
                continue
            told |= {key: str(event.day or "") for key, event in events.items()}
            messages += [(to, variable, lines)] if lines and to else []
        if told != before:
            workspace.carry_out([_ToldEdit(title, told)])
            dashboard = report.links.page(context.titles.normal(context.settings.dashboard))
            for message in messages if _told(workspace, title) == told else ():
                send(*message, dashboard)


def ended(trouble: str | None, is_good: bool) -> None:
    """Call the monitor after a good run, and tell staff of the first run that cannot work after one that did.

    The wiki may be out of reach then, so a file in the cache's folder says that the last run worked.
    """
    if is_good and address_in(PING):
        ping()
    if not address_in(ALERTS):
        return
    worked = local_file(f"{Path.cwd()} {address_in('WIKIBOT_WIKI')}", ".worked")
    with suppress(OSError):
        if not trouble:
            worked.touch()
            return
        worked.unlink()
        if to := services(ALERTS):
            send(to, ALERTS, [Line(f"The bot cannot work. {trouble}")])


def _key(event: Event) -> str:
    return digest_of(repr(event.identity), 12)


def _told(workspace: Workspace, title: str) -> _Told:
    source, context = workspace.source, workspace.context
    page = source.texts([title])[title]
    text = page.text or ""
    if page.page_id and page.author not in context.bots:
        saved = source.last_text(title, partial(context.is_bots, job=Job.INDEX))
        text = saved.text if saved else ""
    rows = re.search(r"<!-- told (.*?) -->", text)
    return dict(_ROW.findall(rows[1] if rows else ""))
