"""Names the likely cause of held counts, and releases those that staff have accepted.

One decision can release many sheets, so these decisions stand on a page of their own, under the dashboard.
Its item lists the key of each hold, which changes if the sheet falls further.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from wikibot.auditing.context import AuditContext
from wikibot.auditing.counts import COUNTS_HELD, UNEXPLAINED
from wikibot.auditing.statement import Statement
from wikibot.config.settings import SETTINGS_PAGE
from wikibot.history.decisions import standing_decisions
from wikibot.history.entries import entry_history
from wikibot.model.findings import Choice, Finding
from wikibot.model.page import Revision
from wikibot.parsing.records import ACCEPTED
from wikibot.sources.base import PageStore
from wikibot.words import counted, number

_MOST_PER_LINK = 500
"""Web servers refuse an address of more than about 8,000 characters."""
_OTHER_CAUSES = (
    "The bot cannot see the cause. A plot's page may have been deleted, or an admin may have changed the"
    " rules or the staff in the bot's own files."
)


def with_releases(
    sheets: Sequence[Statement], store: PageStore, context: AuditContext
) -> tuple[Statement, ...]:
    if not any(sheet.counts.held for sheet in sheets):
        return tuple(sheets)
    title, settings = (
        context.titles.normal(t) for t in (f"{context.settings.dashboard}/Decisions", SETTINGS_PAGE)
    )
    pages = {page.title: page for page in store.others([title, settings])}
    entries = (
        entry_history(pages[title], context.staff, context.vocabulary).at(None) if title in pages else ()
    )
    standing = sorted(standing_decisions(entries).values(), key=lambda decision: decision.voucher.moment)
    is_released = {key: decision.accepts for decision in standing for key in decision.entry.item.split("-")}
    settings_edit = pages[settings].latest if settings in pages else None

    def settled(sheet: Statement) -> Statement:
        if not (hold := _hold_on(sheet)):
            return sheet
        if is_released.get(hold.item):
            findings = tuple(finding for finding in sheet.findings if finding is not hold)
            return replace(sheet, findings=findings, counts=replace(sheet.counts, held=False))
        label = f"Accept {number(sheet.earned or 0)}"
        note = f"{label}, down from {sheet.counts.written_earned}, for {sheet.title}"
        release = Choice.of(label, ACCEPTED, page=title, note=note, item=hold.item)
        explained = replace(_with_cause(hold, settings_edit), choices=(release,))
        return replace(sheet, findings=tuple(explained if f is hold else f for f in sheet.findings))

    return tuple(map(settled, sheets))


def release_all(sheets: Iterable[Statement]) -> list[Choice]:
    """Return the choices that release all of these sheets' held counts, if more than one is held."""
    holds, choices = [hold for sheet in sheets if sheet.counts.held and (hold := _hold_on(sheet))], []
    for start in range(0, len(holds) if len(holds) > 1 else 0, _MOST_PER_LINK):
        some = holds[start : start + _MOST_PER_LINK]
        label = f"Accept all {counted(len(some), 'lower total')}"
        if len(some) < len(holds):
            label = f"Accept lower totals {start + 1:,} to {start + len(some):,}"
        item = "-".join(hold.item for hold in some)
        choices.append(Choice.of(label, ACCEPTED, page=some[0].choices[0].page, note=label, item=item))
    return choices


def _hold_on(sheet: Statement) -> Finding | None:
    return next((finding for finding in sheet.findings if finding.code == COUNTS_HELD.code), None)


def _with_cause(hold: Finding, settings_edit: Revision | None) -> Finding:
    """Add any cause from outside the sheet. `hold.since` is the revision of the bot's last counts."""
    if settings_edit and settings_edit.id > (hold.since or 0):
        who = settings_edit.user or "Someone"
        cause = f"{who} has changed the settings, {SETTINGS_PAGE}, since then, on {settings_edit.day}."
        return replace(hold, message=f"{hold.message} {cause}", revision=settings_edit.id, since=None)
    cause = f" {_OTHER_CAUSES}" if hold.message.endswith(UNEXPLAINED) else ""
    return replace(hold, message=hold.message + cause, since=None)
