"""Replays the pages that hold plots, to tell which plots count.

All pages are replayed together, in the order of their edits, because a plot can be copied between them.
"""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, cached_property

from wikibot.model.content import ENTRY, PLOT, TemplateCall
from wikibot.model.page import Page, Revision
from wikibot.parsing.record_fields import Fault
from wikibot.parsing.records import Plot, is_name, read_plot
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.records.answers import Answers
from wikibot.records.entries import entry_history
from wikibot.records.old_formats import OldAnswers
from wikibot.records.plain_edits import Tracker, read_edits
from wikibot.records.replay import History
from wikibot.records.staff import Staff
from wikibot.records.tracked import Tracked, Vouching

log = logging.getLogger(__name__)
MOST_TOLD = 5
"""When a question concerns more characters than this, staff are told once and the characters are not."""


@dataclass(frozen=True, eq=False)
class Cast:
    """One plot as it stands after a revision, with the answers that stand on its page."""

    page: Page
    plot: Tracked[Plot]
    answers: Answers
    staff: Staff

    @cached_property
    def record(self) -> Plot:
        """The plot that counts; or else the one that the page shows, or last showed."""
        return self.plot.counted or self.plot.last_shown

    @property
    def title(self) -> str:
        return self.record.name or self.page.title

    @cached_property
    def concerned(self) -> list[str]:
        """The names on which it bears that the page differs from what counts."""
        differences = self.plot.differences
        if all(map(is_name, differences)):
            return sorted(differences)
        versions = filter(None, (self.plot.counted, self.plot.shown))
        return list(dict.fromkeys(title for plot in versions for title in plot.titles))

    @cached_property
    def narrator(self) -> str | None:
        """The narrator who recorded it. It stays theirs until staff confirm it, however staff change it."""
        first = self._since_confirmed[0].revision if self.plot.counted else None
        return first.user if first and self.staff.narrator_saved(first) else None

    def amount_voucher(self, title: str) -> Revision:
        """The edit that gave a name its amount, or in which staff last confirmed the plot."""
        vouchings = self.plot.vouching_of(lambda plot: plot.amount_for(title)), self._since_confirmed[0]
        return max((vouching.revision for vouching in vouchings), key=lambda revision: revision.moment)

    @property
    def _since_confirmed(self) -> tuple[Vouching, ...]:
        vouchings = self.plot.vouchings
        confirmed = (n for n, v in enumerate(vouchings) if v.is_confirmation and self.staff.saved(v.revision))
        return vouchings[max(confirmed, default=0) :]


Casts = tuple[Cast, ...]


def cast_histories(
    pages: Iterable[Page],
    tracker: Tracker[Plot],
    staff: Staff,
    vocabulary: Vocabulary,
    guard: Callable[[Page], AbstractContextManager[None]],
) -> list[History[Casts]]:
    """`guard` catches and reports an unexpected error on one page, which is then left out."""
    replays = {page: _replay(page, tracker, staff, vocabulary) for page in pages}
    states: dict[Page, list[Casts]] = {page: [] for page in replays}
    edits = [(revision.moment, page) for page in replays for revision in page.revisions]
    for _, page in sorted(edits, key=lambda edit: edit[0]):
        with guard(page):
            if (state := next(replays[page], None)) is not None:
                states[page].append(state)
    return [History(page, (), found) for page, found in states.items() if len(found) == len(page.revisions)]


def _replay(page: Page, tracker: Tracker[Plot], staff: Staff, vocabulary: Vocabulary) -> Iterator[Casts]:
    @cache  # Most plots on a page are the same from one revision to the next.
    def read(use: TemplateCall) -> Plot:
        try:
            return read_plot(use, vocabulary)
        except Exception as error:
            log.info("Reading a plot on %s failed:", page.title, exc_info=True)
            fault = Fault("characters", use.line, f"a bug in the bot stopped it ({type(error).__name__})")
            return Plot(text=repr(use.fields), line=use.line, fault=fault)

    entries = entry_history(page, staff, vocabulary) if ENTRY in page.roles else None
    old_answers = OldAnswers()
    known: tuple[Tracked[Plot], ...] = ()
    casts: dict[Tracked[Plot], Cast] = {}
    answers: Answers = {}
    for step in read_edits(page, staff, PLOT, lambda use: read(use._replace(start=0))):
        edit, known = step.edit, tracker.follow(known, step)
        if edit.decides:
            saved = old_answers.translated(entries.at(edit.revision.moment).answers, known) if entries else {}
            if saved != answers:
                answers, casts = saved, {}
            known = tracker.decide(known, answers)
        casts = {plot: casts.get(plot) or Cast(page, plot, answers, staff) for plot in known}
        yield tuple(casts.values())
