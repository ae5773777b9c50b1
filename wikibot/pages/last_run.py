"""The page that says when the bot last ran. The dashboard and waiting sheets include it, and so show by
themselves when the bot is overdue.
"""

from dataclasses import dataclass
from datetime import datetime

from wikibot.auditing.context import AuditContext
from wikibot.mediawiki.edits import Change, Edit
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.pages.block import Block
from wikibot.pages.rendering import render_wikitext

_BLOCK = Block("ran")
_HOUR = 3600
_NOTED_EVERY = 6
"""In hours. Most runs have nothing to do, and should not fill the wiki's recent changes."""


def last_run_title(context: AuditContext) -> str:
    return context.titles.normal(f"{context.settings.dashboard}/Last run")


@dataclass(frozen=True)
class LastRunEdit(Edit):
    job = Job.DASHBOARD
    context: AuditContext
    now: datetime
    is_watching: bool

    @property
    def shown_on(self) -> str:
        return self.context.settings.dashboard

    def change(self, page: Text) -> Change | None:
        time, noted = int(self.now.timestamp()), (_BLOCK.attributes(page.text) or {}).get("time", "")
        if (
            page.author in self.context.bots
            and noted.isdecimal()
            and time - int(noted) < _NOTED_EVERY * _HOUR
        ):
            return None
        hours = 0 if self.is_watching else self.context.settings.hours_between_runs
        body = render_wikitext(
            "last_run.wiki.j2",
            when=f"{self.now:%Y-%m-%d %H:%M} UTC",
            noted_every=_NOTED_EVERY,
            hours=hours,
            # One run may be late or missed.
            overdue=str(time + (_NOTED_EVERY + 2 * hours + 1) * _HOUR),
        )
        return _BLOCK.put_first(page.text, body, "The bot is running", {"time": str(time)})
