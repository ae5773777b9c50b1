"""Applies staff's decisions to the plots on a page. They are entries on that same page.

The key of an item starts with its plot's id, or with "all" if it stands for all of the page's claims.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from wikibot.history.decisions import Decisions, decided, is_accepted, item_key, record_key
from wikibot.history.record_tracking import TrackedRecord
from wikibot.parsing.records import CastName

if TYPE_CHECKING:
    from wikibot.plots.casts import Cast, Casts

_ALL = "all-"


def plot_item(cast: "Cast") -> str:
    """Return the key of someone's change to a plot, or of its removal."""
    return item_prefix(cast) + record_key(cast.plot)


def date_item(cast: "Cast") -> str:
    """Return the key of a date that staff gave a plot, and that looks mistyped."""
    return item_prefix(cast) + item_key("date", cast.plot.voucher.id if cast.plot.voucher else 0)


def name_item(cast: "Cast", name: TrackedRecord[CastName]) -> str:
    """Return the key of a name that someone added or took out. It changes when the plot does."""
    return item_prefix(cast) + record_key(name, cast.plot.last_edit.revision.id)


def claims_item(casts: "Casts") -> str:
    """Return the key of all the claims on a page together."""
    return _ALL + item_key(*sorted(name_item(cast, name) for cast, name in claims_in(casts)))


def meaning_item(cast: "Cast", name: TrackedRecord[CastName], revision: int, page_id: int) -> str:
    """Return the key of the question, raised by an edit, whether a name means a certain character."""
    return f"{_meaning_prefix(cast, name)}{revision}-{page_id}"


def accepted_meaning(cast: "Cast", name: TrackedRecord[CastName]) -> int | None:
    """Return the page id of the character that staff last accepted for a name, if any."""
    prefix = _meaning_prefix(cast, name) if cast.decisions else ""
    accepted = [
        (decision.voucher.moment, int(page_id))
        for item, decision in cast.decisions.items()
        if decision.accepts and item.startswith(prefix) and (page_id := item.rpartition("-")[2]).isdecimal()
    ]
    return max(accepted)[1] if accepted else None


def claims_in(casts: Iterable["Cast"]) -> list[tuple["Cast", TrackedRecord[CastName]]]:
    return [(cast, name) for cast in casts for name in cast.names if name.is_claim and name.shown]


def with_decisions(casts: "Casts", decisions: Decisions) -> "Casts":
    if not decisions and not any(cast.decisions for cast in casts):
        return casts
    together = claims_item(casts) if any(item.startswith(_ALL) for item in decisions) else ""
    return tuple(_decided(cast, decisions, together) for cast in casts)


def _decided(cast: "Cast", decisions: Decisions, together: str) -> "Cast":
    prefixes = item_prefix(cast), _ALL
    own = {item: decision for item, decision in decisions.items() if item.startswith(prefixes)}
    if not own and not cast.decisions:
        return cast
    plot = decided(cast.plot, plot_item(cast), own)
    names = tuple(
        decided(
            name, together if name.is_claim and is_accepted(together, own) else name_item(cast, name), own
        )
        for name in cast.names
    )
    vouchers = [name.voucher for name in names if name.vouched and name.voucher]
    if vouchers and plot.is_claim and plot.shown:
        plot = plot.vouch(vouchers[0])
    is_same = (plot, names, own) == (cast.plot, cast.names, cast.decisions)
    return cast if is_same else replace(cast, plot=plot, names=names, decisions=own)


def item_prefix(cast: "Cast") -> str:
    """Return the start of the key of each item that concerns this plot."""
    return "{}-{}-".format(*cast.plot.id)


def _meaning_prefix(cast: "Cast", name: TrackedRecord[CastName]) -> str:
    return f"{item_prefix(cast)}{item_key('meaning', *name.id)}-"
