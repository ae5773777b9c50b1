"""Works out what the plots on a wiki pay each character, at any moment of the wiki's history."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from wikibot.history.moves import title_periods
from wikibot.history.replay import History, Moment
from wikibot.history.staff import Staff
from wikibot.ledger import Credit
from wikibot.model.findings import Finding
from wikibot.model.page import Page
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.plots.casts import Cast, Casts
from wikibot.plots.decisions import accepted_meaning
from wikibot.plots.findings import name_findings, page_findings, repeated_plot
from wikibot.plots.names import NameResolver, Resolution
from wikibot.plots.participation import Participation, participations
from wikibot.words import fold

_Resolved = tuple[Participation, Resolution]
_Telling = tuple[Credit, Participation]
"""One of the places where a plot is told, with the credit that it would give."""


class PlotAwards(NamedTuple):
    """What the plots pay one character, and the findings about them that go on its statement."""

    credits: tuple[Credit, ...] = ()
    findings: tuple[Finding, ...] = ()


class AwardIndex:
    """Indexes plots by character, so that a lookup reads only the pages that name that character."""

    def __init__(
        self, histories: list[History[Casts]], names: NameResolver, staff: Staff, today: date
    ) -> None:
        self.histories = {history.page: history for history in histories}
        self._names, self._staff, self._today = names, staff, today
        self._index: dict[Page | None, dict[Page, dict[Cast, list[_Resolved]]]] = defaultdict(dict)
        """By character (None for nobody), then by the plot's page, then by the version of the plot."""
        for part in (part for history in histories for part in participations(history)):
            if (meant := accepted_meaning(part.cast, part.name)) is not None:
                resolution = Resolution(names.character(meant))
            else:
                resolution = names.resolve(part.listed.title, part.moments)
            character, diversion = resolution
            claimant = diversion.character if diversion else None
            concerned = {character or claimant} if part.name.is_claim else {character, claimant}
            for page in concerned - {None} or {None}:
                self._index[page].setdefault(part.page, {}).setdefault(part.cast, []).append(
                    (part, resolution)
                )

    def of(self, character: Page, moment: Moment | None) -> PlotAwards:
        """Return a character's awards as the plots stood at a moment, or now."""
        resolved = [r for page in self._index[character] for r in self._on_page(page, character, moment)]
        findings = [
            finding for r in resolved for finding in name_findings(*r, character, self._names, self._today)
        ]
        credits = []
        for tellings in self._by_plot(part for part, to in resolved if to.character is character):
            first, paid = _earliest(tellings)
            credits.append(first)
            for credit, part in tellings:
                # A retelling on another page is naturally saved later, so only written dates count there.
                are_comparable = part.page is paid.page or (part.plot.date and paid.plot.date)
                if are_comparable and credit.day != first.day:
                    findings.append(repeated_plot(part, credit.day, first))
        return PlotAwards(tuple(credits), tuple(findings))

    def unassigned(self, vocabulary: Vocabulary) -> Iterator[Finding]:
        """Yield the findings that belong to no character."""
        for page, history in self.histories.items():
            yield from page_findings(page, history.at(None), vocabulary)
            for resolved in self._on_page(page, None, None):
                yield from name_findings(*resolved, None, self._names, self._today)

    def _on_page(self, page: Page, character: Page | None, moment: Moment | None) -> list[_Resolved]:
        by_cast = self._index[character].get(page, {})
        return [resolved for cast in self.histories[page].at(moment) for resolved in by_cast.get(cast, ())]

    def _by_plot(self, parts: Iterable[Participation]) -> list[list[_Telling]]:
        """Group the names that pay by plot. A plot is known by its name, or else by its page."""
        named: dict[str, list[_Telling]] = defaultdict(list)
        nameless: dict[Page, list[_Telling]] = defaultdict(list)
        for part in parts:
            if part.name.voucher and not part.plot.fault:
                day = part.plot.date or (part.cast.plot.added.day if part.page.has_history else self._today)
                tellings = named[fold(part.plot.name)] if fold(part.plot.name) else nameless[part.page]
                tellings.append((Credit(day, part.title, part.page.title, part.name.voucher), part))
        for page, tellings in list(nameless.items()):
            # A nameless plot is the same as one that is named for its page. A player who moves the page
            # after both were written neither joins nor parts them.
            for title, arrival in title_periods(page):
                if same := named.get(fold(title)):
                    written = max(_earliest(group)[0].voucher.moment for group in (tellings, same))
                    if arrival.moment <= written or self._staff.saved(arrival):
                        same += nameless.pop(page)
                        break
        return [*named.values(), *nameless.values()]


def _earliest(tellings: list[_Telling]) -> _Telling:
    return min(tellings, key=lambda telling: telling[0].day)
