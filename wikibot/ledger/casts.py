"""Replays a plot page. A plot and each name in its cast are vouched for separately."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from wikibot.ledger.replay import History, replay
from wikibot.ledger.slots import Act, Slot, advance, is_confirmation
from wikibot.ledger.staff import Staff
from wikibot.reading.content import PLOT, Content
from wikibot.reading.page import Page
from wikibot.reading.records import CastName, Plot, read_plot
from wikibot.reading.vocabulary import Vocabulary


class Cast(NamedTuple):
    plot: Slot[Plot]
    names: tuple[Slot[CastName], ...]


def cast_history(page: Page, staff: Staff, vocabulary: Vocabulary) -> History[tuple[Cast, ...]]:
    def step(casts: tuple[Cast, ...], content: Content, act: Act) -> tuple[Cast, ...]:
        plots = [read_plot(use, vocabulary) for use in content.uses if use.role == PLOT]
        return casts if plots == [cast.plot.shown for cast in casts] else _advance(casts, plots, act)

    return replay(page, staff, (), step)


def _advance(casts: tuple[Cast, ...], plots: list[Plot], act: Act) -> tuple[Cast, ...]:
    before = {cast.plot.id: cast for cast in casts}
    carried = _carried_claims(casts, plots)
    after = []
    for plot in advance([cast.plot for cast in casts], plots, act):
        old = before.get(plot.id)
        listed = plot.shown.cast if plot.shown else ()
        if old and plot.shown and plot.shown.fault and not listed:
            # An unreadable cast says nothing about who is in it.
            after.append(Cast(plot, old.names))
            continue
        names = advance(old.names if old else (), listed, act)
        if not act.doubt and old and plot.shown and is_confirmation(old.plot.shown, plot.shown):
            names = tuple(name for name in names if name.shown)
        else:
            names = tuple(_still_claimed(name, carried, act) for name in names)
        if plot.is_claim and any(name.vouched for name in names):
            plot = plot.vouch(act.revision)
        after.append(Cast(plot, names))
    return tuple(after)


def _carried_claims(casts: tuple[Cast, ...], plots: list[Plot]) -> dict[str, Act]:
    """Claimed names that the edit did not write again: at most, it moved them to another plot on the page."""
    names = [name for cast in casts for name in cast.names]
    before = Counter(name.shown.key for name in names if name.shown)
    after = Counter(name.key for plot in plots for name in plot.cast)
    return {
        name.shown.key: name.touched
        for name in names
        if name.shown and name.is_claim and after[name.shown.key] <= before[name.shown.key]
    }


def _still_claimed(name: Slot[CastName], carried: dict[str, Act], act: Act) -> Slot[CastName]:
    if name.added == act.revision and name.shown and name.shown.key in carried:
        return replace(name, vouched=None, voucher=None, touched=carried[name.shown.key])
    return name
