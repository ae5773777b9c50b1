"""Works out what the plots on a wiki pay each character, at any moment of the wiki's history."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from datetime import date
from typing import NamedTuple

from wikibot.history.moves import title_periods
from wikibot.history.replay import History, Moment
from wikibot.history.staff import Staff
from wikibot.ledger import Credit
from wikibot.model.findings import Finding
from wikibot.model.page import Page, Revision
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.plots.casts import Cast, Casts
from wikibot.plots.decisions import accepted_meaning
from wikibot.plots.findings import name_findings, page_findings, repeated_plot
from wikibot.plots.names import NameResolver, Resolution
from wikibot.plots.participation import Participation, participations
from wikibot.plots.payouts import (
    above_limit,
    altered_amount,
    counted_amount,
    own_character_claim,
    own_character_voucher,
)
from wikibot.words import fold

_Resolved = tuple[Participation, Resolution]
_Telling = tuple[Credit, Participation]
"""One of the places where a plot is told, with the credit that it would give."""


class PlotAwards(NamedTuple):
    """What the plots pay one character, and the findings about them that go on its statement."""

    credits: tuple[Credit, ...] = ()
    findings: tuple[Finding, ...] = ()
    if_capped: tuple[tuple[Credit, Finding], ...] = ()
    """A finding for each credit above the narrators' limit. It applies unless the usual award is as much."""


class AwardIndex:
    """Indexes plots by character, so that a lookup reads only the pages that name that character.

    `narrator_limit` is the most that a narrator's plot pays. `plays` tells whether an account played a
    character at a moment. `guard` catches and reports an unexpected error on one page of plots.
    """

    def __init__(
        self,
        histories: list[History[Casts]],
        names: NameResolver,
        staff: Staff,
        today: date,
        narrator_limit: int,
        plays: Callable[[Page, str, Moment], bool],
        guard: Callable[[Page], AbstractContextManager[None]],
    ) -> None:
        self.histories: dict[Page, History[Casts]] = {}
        self._names, self._staff, self._today = names, staff, today
        self._narrator_limit, self._plays, self._guard = narrator_limit, plays, guard
        self._index: dict[Page | None, dict[Page, dict[Cast, list[_Resolved]]]] = defaultdict(dict)
        """By character (None for nobody), then by the plot's page, then by the version of the plot."""
        for history in histories:
            with guard(history.page):
                self._add(history)

    def _add(self, history: History[Casts]) -> None:
        """Every name is resolved before any is indexed, so that a page which fails pays nobody."""
        resolved = [(part, self._resolve(part)) for part in participations(history)]
        self.histories[history.page] = history
        for part, resolution in resolved:
            character, diversion = resolution
            claimant = diversion.character if diversion else None
            concerned = {character or claimant} if part.name.is_claim else {character, claimant}
            for page in concerned - {None} or {None}:
                self._index[page].setdefault(part.page, {}).setdefault(part.cast, []).append(
                    (part, resolution)
                )

    def _resolve(self, part: Participation) -> Resolution:
        if (meant := accepted_meaning(part.cast, part.name)) is not None:
            return Resolution(self._names.character(meant))
        return self._names.resolve(part.listed.title, part.moments)

    def of(self, sheet: Page, moment: Moment | None) -> PlotAwards:
        """Return a character's awards as the plots stood at a moment, or now.

        The page may be newer than the index, provided that it owns the same titles and names.
        """
        character = self._names.character(sheet.id) or sheet
        resolved = [r for page in self._index[character] for r in self._on_page(page, character, moment)]
        findings: list[Finding] = []
        paying = []
        for part, to in resolved:
            voucher = part.name.voucher if to.character is character else None
            is_own = voucher and self._is_narrators_own(part, sheet, voucher)
            if is_own and not (voucher := own_character_voucher(part)):
                findings += [own_character_claim(part)] if part.name.shown else []
                continue
            findings += name_findings(part, to, character, self._names, self._today)
            if voucher and not part.plot.fault:
                paying.append((self._credit(part, voucher), part))
                findings += altered_amount(part)
        credits, if_capped = [], []
        for tellings in self._by_plot(paying):
            first, paid = _earliest(tellings)
            credits.append(first)
            written = paid.cast.amount.voucher
            if written and first.limit is not None and (first.stated or 0) > first.limit:
                if_capped.append((first, above_limit(paid, first.stated or 0, written)))
            for credit, part in tellings:
                # A retelling on another page is naturally saved later, so only written dates count there.
                are_comparable = part.page is paid.page or (part.plot.date and paid.plot.date)
                has_other_date = bool(are_comparable) and credit.day != first.day
                if has_other_date or credit.stated not in (None, first.stated):
                    findings.append(repeated_plot(part, credit, first, has_other_date))
        return PlotAwards(tuple(credits), tuple(findings), tuple(if_capped))

    def unassigned(self, vocabulary: Vocabulary) -> Iterator[Finding]:
        """Yield the findings that belong to no character."""
        for page, history in self.histories.items():
            with self._guard(page):
                yield from page_findings(page, history.at(None), vocabulary)
                for resolved in self._on_page(page, None, None):
                    yield from name_findings(*resolved, None, self._names, self._today)

    def _on_page(self, page: Page, character: Page | None, moment: Moment | None) -> list[_Resolved]:
        by_cast = self._index[character].get(page, {})
        return [resolved for cast in self.histories[page].at(moment) for resolved in by_cast.get(cast, ())]

    def _is_narrators_own(self, part: Participation, character: Page, voucher: Revision) -> bool:
        narrator = None if part.name.acceptance else part.cast.narrator
        return narrator is not None and self._plays(character, narrator, voucher.moment)

    def _credit(self, part: Participation, voucher: Revision) -> Credit:
        day = part.plot.date or (part.cast.plot.added.day if part.page.has_history else self._today)
        stated, by = counted_amount(part.cast)
        limit = self._narrator_limit if by and self._staff.narrator_saved(by) else None
        return Credit(day, part.title, part.page.title, voucher, stated, limit)

    def _by_plot(self, paying: Iterable[_Telling]) -> list[list[_Telling]]:
        """Group the names that pay by plot. A plot is known by its name, or else by its page."""
        named: dict[str, list[_Telling]] = defaultdict(list)
        nameless: dict[Page, list[_Telling]] = defaultdict(list)
        for credit, part in paying:
            tellings = named[fold(part.plot.name)] if fold(part.plot.name) else nameless[part.page]
            tellings.append((credit, part))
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
    """Return staff's earliest telling, or else the first that a narrator saved, which none can displace."""
    if staffs := [telling for telling in tellings if not telling[1].cast.narrator]:
        return min(staffs, key=lambda telling: (telling[0].day, telling[0].stated is None))
    return min(tellings, key=lambda telling: telling[0].voucher.moment)
