"""What a statement says about activity, in a game whose time awards depend on it."""

from collections.abc import Iterator
from datetime import date, timedelta

from wikibot.records.entries import CountedEntry, of_type
from wikibot.records.ledger import Ledger
from wikibot.wikitext.dates import days_after

_DAY = timedelta(days=1)


def active_since(entries: list[CountedEntry], today: date) -> date | None:
    """Return the day on which a character was first approved, or last returned to play."""
    starts = of_type("approved", entries, today)[:1] + of_type("resumed", entries, today)
    return max((start.day for start in starts), default=None)


def idle_since(ledger: Ledger, entries: list[CountedEntry]) -> date | None:
    """Return the day of an idle character's last activity or entry into play. None if it is not idle."""
    days = ledger.earning and ledger.earning.active_within_days
    if not days or ledger.status != "active" or not ledger.is_idle(ledger.day, days):
        return None
    if ledger.is_active_today:
        return None
    last = max(filter(None, (ledger.last_active(ledger.day), active_since(entries, ledger.day))))
    return last if ledger.day > days_after(last, days) else None


def activity_advice(ledger: Ledger, owner: str) -> Iterator[str]:
    """Say whether the next time award is already safe, and if not, what it needs and when."""
    due = ledger.next_award
    days = ledger.earnings.on(due).active_within_days if ledger.earnings and due else None
    if not days or not due or not ledger.page.has_history:
        return
    if ledger.is_idle(due, days):
        first = date.fromordinal(max(1, due.toordinal() - days))
        yield (
            f"The award of {due} is paid only if the character is in a plot, or {owner or 'its owner'} edits"
            f" its page, on a day from {first} to {due - _DAY}."
        )
    else:
        yield f"Its activity on {ledger.last_active(due)} is recent enough for the award of {due}."
