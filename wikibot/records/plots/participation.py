"""Lists the names in a page's plots that can pay a character or concern one."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from wikibot.parsing.records import Plot
from wikibot.records.plots.casts import MOST_TOLD, Cast, Casts
from wikibot.records.replay import History, Moment
from wikibot.records.tracked import Vouching


class Participation(NamedTuple):
    """One name in one version of a plot. It has a vouching if it counts."""

    cast: Cast
    title: str
    vouching: Vouching | None

    @property
    def moments(self) -> list[Moment]:
        """When the name was written, then each time that staff have confirmed the plot since."""
        plot = self.cast.plot
        first = (self.vouching or plot.version_of(self.title).edit).revision.moment
        later = (vouching.revision.moment for vouching in plot.vouchings if vouching.is_confirmation)
        return [first, *(moment for moment in later if moment > first)]


def participations(history: History[Casts]) -> Iterator[Participation]:
    """Yield the names that count in every version of a page's plots, and those that are claimed now.

    A player's claims that are gone, or too many, are left out, so that junk costs no requests to the wiki.
    """
    latest = set(history.at(None))
    for cast in dict.fromkeys(cast for casts in history.states for cast in casts):
        plot = cast.plot
        counted = dict.fromkeys(plot.counted.titles if plot.counted else ())
        for title in counted:
            yield Participation(cast, title, plot.vouching_of(partial(_lists, title)))
        if cast in latest and (len(cast.concerned) <= MOST_TOLD or plot.last_edit.by_staff):
            yield from (Participation(cast, title, None) for title in cast.concerned if title not in counted)


def _lists(title: str, plot: Plot) -> bool:
    return title in plot.parts
