"""Works out what the plots on a wiki pay each character, at any moment of the wiki's history."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager
from datetime import date
from functools import cache
from typing import NamedTuple

from wikibot.model.content import ENTRY
from wikibot.model.findings import Finding
from wikibot.model.page import Page, Revision
from wikibot.parsing.records import Entry
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.records.answers import accepting, asked, item_key
from wikibot.records.entries import Entries, counted_entries, entry_history
from wikibot.records.ledger import Credit, UnpaidLine
from wikibot.records.moves import page_key, title_periods
from wikibot.records.plots import findings as checks
from wikibot.records.plots.casts import MOST_TOLD, Cast, Casts
from wikibot.records.plots.names import NameResolver, Resolution
from wikibot.records.plots.participation import Participation, participations
from wikibot.records.replay import History, Moment
from wikibot.records.staff import Staff
from wikibot.records.tracked import limit_item, meaning_item, own_item, pay_item
from wikibot.wikitext.numbers import Points
from wikibot.words import fold

_Resolved = tuple[Participation, Resolution]
_Telling = tuple[Credit, Participation]
"""One of the places where a plot is told, with the credit that it would give."""


class Stray(NamedTuple):
    """An entry that staff saved on a redirect to a character."""

    title: str
    day: date
    entry: Entry
    voucher: Revision
    item: str


class PlotAwards(NamedTuple):
    """What the plots pay one character, and what its statement says about them."""

    credits: tuple[Credit, ...] = ()
    findings: tuple[Finding, ...] = ()
    if_capped: tuple[tuple[Credit, Finding], ...] = ()
    """A finding for each credit above the narrators' limit. It applies unless the usual award is as much."""
    unpaid: tuple[UnpaidLine, ...] = ()
    """The plots that name the character, and do not count for it."""
    strays: tuple[Stray, ...] = ()


class AwardIndex:
    """Indexes plots by character, so that a lookup reads only the pages that name that character.

    `narrator_limit` is the most that a narrator's plot pays. `plays` tells whether an account played a
    character at a moment, and `adopted` when `adopt` first edited its page. `guard` catches and reports an
    unexpected error on one page of plots.
    """

    def __init__(
        self,
        histories: list[History[Casts]],
        claims: dict[str, int],
        names: NameResolver,
        staff: Staff,
        vocabulary: Vocabulary,
        today: date,
        narrator_limit: Points,
        plays: Callable[[Page, str, Moment], bool],
        adopted: Callable[[Page], Moment | None],
        guard: Callable[[Page], AbstractContextManager[None]],
    ) -> None:
        self.histories: dict[Page, History[Casts]] = {}
        self.claims = claims
        self._names, self._staff, self._vocabulary, self._today = names, staff, vocabulary, today
        self._narrator_limit, self._plays, self._guard = narrator_limit, plays, guard
        self._adopted = adopted
        self._index: dict[Page | None, dict[Page, dict[Cast, list[_Resolved]]]] = defaultdict(dict)
        """By character (None for nobody), then by the plot's page, then by the version of the plot."""
        self._strays: dict[str, list[Stray]] = defaultdict(list)
        """By the title to which their page redirects."""
        for history in histories:
            with guard(history.page):
                self._add(history)
        copies = _copies([cast for history in self.histories.values() for cast in history.at(None)])
        self._difference = cache(lambda cast, title: [] if cast in copies else checks.difference(cast, title))

    def _add(self, history: History[Casts]) -> None:
        """Every name is resolved before any is indexed, so that a page which fails pays nobody."""
        resolved = [(part, self._resolve(part)) for part in participations(history)]
        self.histories[page := history.page] = history
        if (target := page.content(page.latest).redirect) and not page.had_sheet:
            entries = counted_entries(self._entries_on(page))
            self._strays[target] += (
                Stray(page.title, *e[:3], e.tracked.item()) for e in entries if not e.entry.item
            )
        for part, resolution in resolved:
            character, diversion = resolution
            claimant = diversion.character if diversion else None
            concerned = {character, claimant} if part.vouching else {character or claimant}
            for each in concerned - {None} or {None}:
                by_cast = self._index[each].setdefault(page, {})
                by_cast.setdefault(part.cast, []).append((part, resolution))

    def _entries_on(self, page: Page) -> Entries:
        """A redirect's entries are read as if they stood on the sheet for which they were meant."""
        if ENTRY not in page.roles:
            return Entries()
        return entry_history(page, self._staff, self._vocabulary, anywhere=page.was_redirect).at(None)

    def _resolve(self, part: Participation) -> Resolution:
        prefix = f"{meaning_item(part.cast.plot, part.title)}-" if part.cast.answers else ""
        meant = [
            (answer.voucher.moment, item.removeprefix(prefix))
            for item, answer in part.cast.answers.items()
            if answer.accepts and item.startswith(prefix)
        ]
        if meant:
            return Resolution(self._names.character_keyed(max(meant)[1]))
        return self._names.resolve(part.title, part.moments)

    def of(self, character: Page, moment: Moment | None) -> PlotAwards:
        """Return a character's awards as the plots stood at a moment, or now."""
        findings: list[Finding] = []
        paying, unpaid, adopted = [], [], self._adopted(character)
        resolved = [r for page in self._index[character] for r in self._on_page(page, character, moment)]
        for part, to in resolved:
            cast, is_meant = part.cast, to.character is character
            doubts = self._difference(cast, part.title) if part.title in cast.concerned else []
            is_asked = len(cast.concerned) <= MOST_TOLD and not _is_past(cast, adopted)
            findings += doubts if is_asked and (is_meant or not part.vouching) else []
            if part.vouching:
                voucher = self._voucher(part, part.vouching.revision, character) if is_meant else None
                doubts = checks.meaning_findings(part, to, self._names)
                if is_meant:
                    doubts += checks.unreadable(cast) if voucher else checks.own_character_claim(part)
                findings += doubts
                if voucher and not cast.record.fault:
                    paying.append((self._credit(cast, part.title, voucher), part))
                    continue
            unpaid += [_unpaid(cast, doubt, self._day(cast)) for doubt in doubts[-1:]]
        credits, if_capped = [], []
        for tellings in self._by_plot(paying):
            first, paid = _earliest(tellings)
            credits.append(first)
            if first.limit is not None and (first.stated or 0) > first.limit:
                if_capped += [(first, finding) for finding in checks.above_limit(paid.cast, paid.title)]
            others = {_telling_key(part): (credit, part) for credit, part in tellings}
            credits += (
                _repeat(*each, first, paid) for key, each in others.items() if key != _telling_key(paid)
            )
        titles = dict.fromkeys(period.title for period in title_periods(character)) if self._strays else ()
        strays = tuple(stray for title in titles for stray in self._strays.get(title, ()))
        return PlotAwards(tuple(credits), tuple(findings), tuple(if_capped), tuple(unpaid), strays)

    def inputs(self, character: Page) -> Iterator[tuple[Page, list[object]]]:
        """Yield each page whose plots have ever concerned a character, with how its names were resolved."""
        for page, by_cast in self._index[character].items():
            resolved = (each for found in by_cast.values() for each in found)
            yield (
                page,
                [(p.title, p.moments, bool(p.vouching), to.character is character) for p, to in resolved],
            )

    def unassigned(self) -> Iterator[Finding]:
        """Yield the findings that belong to no character."""
        adopted = min(filter(None, map(self._adopted, filter(None, self._index))), default=None)
        for page, history in self.histories.items():
            with self._guard(page):
                found, casts = [], tuple(cast for cast in history.at(None) if not _is_past(cast, adopted))
                for finding in checks.page_findings(page, casts, self._vocabulary):
                    question = checks.dismissal(finding, page)
                    found += asked(finding, question, self._entries_on(page).answers.get(question.item))
                for cast in casts:
                    found += checks.unreadable(cast) if cast.plot.counted else []
                    found += self._difference(cast, None) if len(cast.concerned) > MOST_TOLD else []
                for part, to in (each for each in self._on_page(page, None, None) if each[0].cast in casts):
                    if part.title in part.cast.concerned and len(part.cast.concerned) <= MOST_TOLD:
                        found += self._difference(part.cast, part.title)
                    found += checks.meaning_findings(part, to, self._names) if part.vouching else []
                yield from dict.fromkeys(found)

    def _on_page(self, page: Page, character: Page | None, moment: Moment | None) -> list[_Resolved]:
        by_cast = self._index[character].get(page, {})
        return [resolved for cast in self.histories[page].at(moment) for resolved in by_cast.get(cast, ())]

    def _voucher(self, part: Participation, written: Revision, character: Page) -> Revision | None:
        """Return the edit that makes a name pay. A narrator's own character needs staff's acceptance."""
        cast, is_accepted = part.cast, part.vouching and part.vouching.answer
        if is_accepted or not cast.narrator or not self._plays(character, cast.narrator, written.moment):
            return written
        answer = accepting(cast.answers.get(own_item(cast.plot, part.title)))
        return answer and answer.voucher

    def _day(self, cast: Cast) -> date:
        return cast.plot.day if cast.page.has_history or cast.record.date else self._today

    def _credit(self, cast: Cast, title: str, voucher: Revision) -> Credit:
        is_limited = self._staff.narrator_saved(cast.amount_voucher(title))
        is_limited = is_limited and not accepting(cast.answers.get(limit_item(cast.plot)))
        limit, doubt = self._narrator_limit if is_limited else None, checks.postdated(cast, self._today)
        plot = self._day(cast), cast.title, cast.page.title, voucher, cast.record.amount_for(title), limit
        return Credit(*plot, item_key(pay_item(cast.plot), page_key(cast.page)), doubt[0] if doubt else None)

    def _by_plot(self, paying: Iterable[_Telling]) -> list[list[_Telling]]:
        """Group the names that pay by plot. A plot is known by its name, or else by its page."""
        named: dict[str, list[_Telling]] = defaultdict(list)
        nameless: dict[Page, list[_Telling]] = defaultdict(list)
        first_pages: dict[str, Page] = {}
        for credit, part in paying:
            # A copy of a nameless plot goes with the page that has the original.
            page = first_pages.setdefault(part.cast.plot.versions[0].stamp, part.cast.page)
            name = fold(part.cast.record.name)
            (named[name] if name else nameless[page]).append((credit, part))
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


def _is_past(cast: Cast, adopted: Moment | None) -> bool:
    """Whether a plot that never counted is from the wiki's life before the bot, so that nobody is asked."""
    plot = cast.plot
    is_older = bool(adopted and plot.last_edit.revision.moment <= adopted)
    return is_older and cast.record.is_theirs and not plot.counted


def _earliest(tellings: list[_Telling]) -> _Telling:
    """Return staff's earliest telling, or else the first that a narrator saved, which none can displace."""
    if staffs := [telling for telling in tellings if not telling[1].cast.narrator]:
        return min(staffs, key=lambda telling: (telling[0].day, telling[0].stated is None))
    return min(tellings, key=lambda telling: telling[0].voucher.moment)


def _telling_key(part: Participation) -> Hashable:
    """A copy of a named plot, or a second name for one character in it, is no second telling."""
    cast, record = part.cast, part.cast.record
    return (
        cast.plot.versions[0].stamp,
        record.date,
        record.amount_for(part.title),
        None if record.name else cast.page,
    )


def _repeat(credit: Credit, part: Participation, first: Credit, paid: Participation) -> Credit:
    """Return a later telling of a plot, which pays only if staff say so."""
    cast, other = part.cast, paid.cast
    # A retelling on another page is naturally saved later, so only written dates count there.
    are_comparable = cast.page is other.page or bool(cast.record.date and other.record.date)
    has_other_date = are_comparable and credit.day != first.day
    own, others = cast.plot.versions[0], other.plot.versions[0]
    is_old = own.edit.is_old and others.edit.is_old and own.stamp != others.stamp
    is_asked = has_other_date or credit.stated not in (None, first.stated) or not is_old
    doubt = checks.repeated_plot(part, credit, first, has_other_date) if is_asked else None
    return credit._replace(doubt=doubt, repeats=first.page)


def _unpaid(cast: Cast, doubt: Finding, day: date) -> UnpaidLine:
    return UnpaidLine(
        day, f"Plot: {cast.title}", doubt.message, cast.page.title, doubt.revision, doubt.decisions
    )


def _copies(casts: list[Cast]) -> set[Cast]:
    """Find the plots that differ from what counts only because staff have archived or moved them."""
    counting = {cast.record.key for cast in casts if cast.plot.counted}
    shown = {cast.plot.shown.key for cast in casts if cast.plot.shown}
    claimed: set[Hashable] = set()
    copies = set()
    for cast in sorted(casts, key=lambda cast: cast.plot.last_edit.revision.moment):
        plot, key = cast.plot, cast.record.key
        if plot.shown and not plot.counted:
            if (cast.record.name or plot.last_edit.source) and (key in counting or key in claimed):
                copies.add(cast)
        elif not plot.shown and cast.record.name and key in shown:
            copies.add(cast)
        claimed.add(plot.shown and plot.shown.key)
    return copies
