"""Names the likely cause of held counts, and releases those that staff have accepted.

One decision can release many sheets, so these decisions stand on a page of their own, under the dashboard.
Its item lists the key of each hold, which changes if the sheet falls further.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from wikibot.auditing.checks.counts import COUNTS_HELD
from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Statement
from wikibot.model.decisions import Decision
from wikibot.model.findings import Finding
from wikibot.model.page import Destination, Revision
from wikibot.records.entries import entry_history
from wikibot.sources.base import PageStore
from wikibot.words import counted, number

_MOST_PER_LINK = 500
"""Web servers refuse an address of more than about 8,000 characters."""


def with_releases(
    sheets: Sequence[Statement], store: PageStore, context: AuditContext
) -> tuple[Statement, ...]:
    if not any(sheet.counts.held for sheet in sheets):
        return tuple(sheets)
    title, settings = context.decisions_title, context.titles.normal(context.settings_title)
    pages = {page.title: page for page in store.others([title, settings])}
    history = entry_history(pages[title], context.staff, context.vocabulary) if title in pages else None
    standing = sorted(history.at(None).answers.values(), key=lambda a: a.voucher.moment) if history else ()
    is_released = {key: answer.accepts for answer in standing for key in answer.entry.item.split("-")}
    settings_edit = pages[settings].latest if settings in pages else None

    def settled(sheet: Statement) -> Statement:
        if not (hold := _hold_on(sheet)):
            return sheet
        if is_released.get(hold.item):
            findings = tuple(finding for finding in sheet.findings if finding is not hold)
            return replace(sheet, findings=findings, counts=replace(sheet.counts, held=False))
        about = f"the loss for {sheet.title}, and a total of {number(sheet.earned or 0)}"
        release = Decision.of("accept", about, Destination(title), item=hold.item)
        explained = replace(_with_cause(hold, settings_edit, context.settings_title), decisions=(release,))
        return replace(sheet, findings=tuple(explained if f is hold else f for f in sheet.findings))

    return tuple(map(settled, sheets))


def release_all(sheets: Iterable[Statement]) -> list[Decision]:
    """Return the decisions that release all of these sheets' held counts, if more than one is held."""
    holds, decisions = [hold for sheet in sheets if sheet.counts.held and (hold := _hold_on(sheet))], []
    for start in range(0, len(holds) if len(holds) > 1 else 0, _MOST_PER_LINK):
        some = holds[start : start + _MOST_PER_LINK]
        about = f"all {counted(len(some), 'held total')}"
        if len(some) < len(holds):
            about = f"the held totals {start + 1:,} to {start + len(some):,}"
        item = "-".join(hold.item for hold in some)
        decisions.append(Decision.of("accept", about, some[0].decisions[0].page, item=item))
    return decisions


def _hold_on(sheet: Statement) -> Finding | None:
    return next((finding for finding in sheet.findings if finding.code == COUNTS_HELD.code), None)


def _with_cause(hold: Finding, settings_edit: Revision | None, title: str) -> Finding:
    """Add any cause from outside the sheet. `hold.since` is the revision of the bot's last counts."""
    if settings_edit and settings_edit.id > (hold.since or 0):
        who = settings_edit.user or "Someone"
        cause = f"{who} has changed the settings, {title}, since then, on {settings_edit.day}."
        return replace(hold, message=f"{hold.message} {cause}", revision=settings_edit.id, since=None)
    return replace(hold, since=None)
