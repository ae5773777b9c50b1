"""Lists the names in a page's plots that can pay a character or concern one."""

from collections.abc import Iterator
from typing import NamedTuple

from wikibot.history.record_tracking import TrackedRecord
from wikibot.history.replay import History, Moment
from wikibot.model.page import Page
from wikibot.parsing.records import CastName, Plot
from wikibot.plots.casts import Cast, Casts
from wikibot.plots.decisions import claims_in, name_item

MOST_CLAIMS = 5
"""When more names than this wait for staff on one page, staff are told once and the characters are not."""


class Participation(NamedTuple):
    """One name in one version of a plot. `plot` and `listed` are staff's versions, where there are any."""

    page: Page
    cast: Cast
    name: TrackedRecord[CastName]
    plot: Plot
    listed: CastName

    @property
    def title(self) -> str:
        """The plot's name, or else its page's title."""
        return self.plot.name or self.page.title

    @property
    def moments(self) -> list[Moment]:
        """When the name was written, then each time that staff have confirmed the plot since."""
        first = (self.name.voucher or self.name.added).moment
        return [first, *(revision.moment for revision in self.cast.confirmations if revision.moment > first)]


def waiting_claims(casts: Casts) -> list[tuple[Cast, TrackedRecord[CastName]]]:
    """Return the claims that staff have not refused one by one."""
    return [
        (cast, name)
        for cast, name in claims_in(casts)
        if not (cast.decisions and name_item(cast, name) in cast.decisions)
    ]


def participations(history: History[Casts]) -> Iterator[Participation]:
    """Yield staff's names in every version of a page's plots, and the claims that are reported by name.

    Claims that are gone, or too many, are left out, so that junk costs no requests to the wiki.
    """
    claims = claims_in(history.at(None))
    if len(waiting_claims(history.at(None))) > MOST_CLAIMS:
        claims = []
    reported = {name.shown.title for _, name in claims if name.shown}
    for cast in dict.fromkeys(cast for casts in history.states for cast in casts):
        plot = cast.plot.vouched or cast.plot.shown
        for name in cast.names:
            listed = name.vouched or name.shown
            if plot and listed and (name.vouched or listed.title in reported):
                yield Participation(history.page, cast, name, plot, listed)
