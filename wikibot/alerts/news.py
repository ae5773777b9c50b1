"""What there is to tell staff and players. Nothing here is about a private sheet."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from wikibot.alerts.sending import Line
from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Report
from wikibot.mediawiki.edits import Outcome, lasting_failures
from wikibot.pages.dashboard.sections import queue_of
from wikibot.pages.notices import NEWS_FOR
from wikibot.pages.privacy import public_part


class Event(NamedTuple):
    identity: tuple[object, ...]
    line: Line
    day: date | None = None
    """When it happened. None for a failure or an item in the queue, which is news again if it comes back."""


def for_staff(report: Report, context: AuditContext, outcomes: Iterable[Outcome]) -> Iterator[Event]:
    private = {title for sheet in report.sheets for title in sheet.private_pages}
    for outcome in lasting_failures(outcomes):
        if outcome.title not in private:
            line = Line(f"Could not save {outcome.title}: {outcome.reason}", report.links.page(outcome.title))
            yield Event(("failed", outcome.title, outcome.job.value), line)
    number_of = report.numbering().number_of
    numbers = {sheet.title: number_of(sheet.page_id) for sheet in report.sheets}
    dashboard = report.links.page(context.titles.normal(context.settings.dashboard))
    for section, rows in queue_of(public_part(report), context, None).items():
        for item in (row.waiting for row in rows if row.waiting):
            # A draft that is edited, or a sheet that is moved, asks no new question.
            asked = [dict(decision.fields).get("item") for decision in item.decisions[:1]]
            yield Event(
                (section.id, numbers.get(item.title, item.title), *asked),
                Line(f"{section.heading}: {item.title}", dashboard),
            )


def for_players(report: Report, today: date) -> Iterator[Event]:
    number_of = report.numbering().number_of
    for sheet in public_part(report).sheets:
        page, number = report.links.page(sheet.title), number_of(sheet.page_id)
        if sheet.approved and today - sheet.approved <= NEWS_FOR:
            yield Event(("approved", number), Line(f"{sheet.name} is approved.", page), sheet.approved)
        if (paid := sheet.counts.payment) and today - paid.day <= NEWS_FOR:
            words = f"{sheet.name} received {sheet.currency.amount(paid.after - paid.before)}."
            yield Event(("paid", number, str(paid.day), str(paid.after)), Line(words, page), paid.day)
