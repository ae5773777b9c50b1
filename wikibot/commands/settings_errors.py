"""Finds out whether the wiki's settings page is why a run cannot start, so that the dashboard can say so."""

from collections.abc import Iterator
from itertools import islice

from wikibot.auditing.context import AuditContext
from wikibot.commands.workspace import Workspace
from wikibot.config.options import Options
from wikibot.config.settings import SETTINGS_PAGES
from wikibot.errors import WikibotError
from wikibot.mediawiki.client import LoginFailed, ReadRefused
from wikibot.mediawiki.gate import Gate
from wikibot.mediawiki.retry import Unreachable
from wikibot.mediawiki.revisions import newest_revisions
from wikibot.model.page import Text
from wikibot.pages.dashboard.edits import dashboard_target
from wikibot.pages.dashboard.status import SettingsErrorEdit
from wikibot.sources.base import Selection, Source

_CONNECTION_ERRORS = (Unreachable, LoginFailed, ReadRefused)
_MOST_REVISIONS = 20


def show_settings_error(source: Source, options: Options, error: WikibotError) -> bool:
    """Put the error on the dashboard if the page caused it. Returns False if it is worth trying again.

    The page caused it if an earlier version of the page gives no error. That version also says where the
    dashboard is and who is staff. It is used for nothing else. The caller must hold the wiki's lock.
    """
    if isinstance(error, _CONNECTION_ERRORS):
        return False
    for page in _earlier_settings(source):
        try:
            context = AuditContext.with_settings_page(source, options, page)
        except _CONNECTION_ERRORS:
            return False
        except WikibotError:
            continue
        gate = Gate(source.connection(), context.staff, context.settings.throttle, context.settings.max_edits)
        workspace = Workspace(source, context, Selection(), gate)
        title = context.titles.normal(context.settings.dashboard)
        target, outer = dashboard_target(source, source.texts([title])[title])
        workspace.carry_out(
            [SettingsErrorEdit(target, str(error), f"Cannot read {page.title}", {}, outer, page.title)]
        )
        return all(outcome.status != "failed" for outcome in workspace.outcomes)
    return True


def _earlier_settings(source: Source) -> Iterator[Text]:
    """The page's earlier texts, newest first, and then no text for the time before it existed."""
    for title in SETTINGS_PAGES:
        if ids := [r.id for r in islice(newest_revisions(source.connection(), title), _MOST_REVISIONS)]:
            texts = source.revision_texts(ids[1:])
            yield from (Text(title, texts[id]) for id in ids if id in texts)
            yield Text(title)
