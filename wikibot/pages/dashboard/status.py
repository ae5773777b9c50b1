"""The top of the dashboard, which says how the bot itself is doing."""

from collections.abc import Iterable
from dataclasses import dataclass

from wikibot.auditing.context import AuditContext
from wikibot.mediawiki.edit_guards import stop_title
from wikibot.mediawiki.edits import Change, Edit, Outcome, lasting_failures
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.pages.dashboard.edits import DASHBOARD, DashboardEdit, inner_title
from wikibot.pages.last_run import last_run_title
from wikibot.pages.rendering import render_wikitext
from wikibot.sources.base import Source
from wikibot.words import shortened

_TEMPLATE = "status.wiki.j2"
_MOST_FAILURES = 10
_REASON_CHARACTERS = 250
_SETTINGS_ERROR = '<div class="wikibot-settings-error"'


def status_text(
    source: Source,
    context: AuditContext,
    outcomes: Iterable[Outcome] = (),
    upgrade_advice: str | None = None,
) -> str:
    """Whether the bot is stopped or overdue, the links to the help, and the pages that were not saved."""
    if source.client is None or source.account is None:
        return ""
    stop, staff_help = stop_title(source.account), context.staff_help_title
    pages = source.texts([stop, staff_help])
    failures = sorted(
        (outcome.title, shortened(outcome.reason.rstrip("."), _REASON_CHARACTERS))
        for outcome in lasting_failures(outcomes)
    )
    return render_wikitext(
        _TEMPLATE,
        accounts=sorted(context.bots),
        last_run=last_run_title(context),
        stop=stop,
        stop_revision=pages[stop].revision,
        has_parser_functions=source.client.site.has_parser_functions,
        help_page=context.settings.help_page,
        staff_help_page=staff_help if pages[staff_help].page_id else None,
        failures=failures[:_MOST_FAILURES],
        more_failures=len(failures[_MOST_FAILURES:]),
        upgrade_advice=upgrade_advice,
        settings_error=None,
    )


@dataclass(frozen=True)
class FirstDashboardEdit(Edit):
    """Starts the dashboard before the first run, so that links to it work. It leaves one that exists."""

    job = Job.DASHBOARD
    status: str

    def change(self, page: Text) -> Change | None:
        if DASHBOARD.attributes(page.text) is not None:
            return None
        promise = "Once the audit bot has run, this page lists the characters and what waits for staff."
        return DASHBOARD.put(page.text, f"{self.status}\n{promise}".lstrip(), "Start the dashboard")


@dataclass(frozen=True)
class ProtectedDashboardEdit(Edit):
    """Makes the dashboard show a page of the bot's own, so that the bot can keep it once it is protected."""

    job = Job.INIT
    account: str

    def change(self, page: Text) -> Change:
        body = render_wikitext("protected_dashboard.wiki.j2", inner=inner_title(self.account))
        return DASHBOARD.put(page.text, body, "Show the bot's own page", attributes={"protected": "yes"})


@dataclass(frozen=True)
class SettingsErrorEdit(DashboardEdit):
    """Puts the settings page's mistake, as `body`, above the dashboard. The next whole run takes it away."""

    settings_page: str = ""

    def change(self, page: Text) -> Change | None:
        if page.text is None or (attributes := DASHBOARD.attributes(page.text)) is None:
            return None
        box = render_wikitext(_TEMPLATE, settings_error=self.body, settings_page=self.settings_page)
        rest = [line for line in DASHBOARD.own_lines(page.text) if not line.startswith(_SETTINGS_ERROR)]
        kept = {"subpages": attributes["subpages"]} if "subpages" in attributes else {}
        return DASHBOARD.put(page.text, "\n".join([box, *rest]), self.summary, attributes=kept)
