"""Shares out what the plots on a wiki pay."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from functools import cache, cached_property
from typing import NamedTuple

from wikibot.history.entries import repeated_fields
from wikibot.history.moves import stays
from wikibot.history.replay import History, Moment
from wikibot.history.staff import Staff
from wikibot.ledger import Credit
from wikibot.model.content import PLOT
from wikibot.model.findings import Finding
from wikibot.model.page import Page
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.plots.casts import Cast, Casts, cast_history
from wikibot.plots.names import Names
from wikibot.plots.participation import (
    UNREADABLE_PLOT,
    Part,
    empty_cast,
    has_many_claims,
    many_claims,
    parts_of,
    unreadable,
)
from wikibot.words import fold


class Share(NamedTuple):
    """What the plots hold for one character."""

    credits: tuple[Credit, ...] = ()
    findings: tuple[Finding, ...] = ()


class PlotBook:
    def __init__(self, pages: Iterable[Page], staff: Staff, vocabulary: Vocabulary, undated: date) -> None:
        """`undated` stands in for the date of a plain file's revision."""
        self.histories = [cast_history(page, staff, vocabulary) for page in pages]
        self.staff, self.vocabulary, self.undated = staff, vocabulary, undated

    def every_cast(self) -> Iterator[tuple[History[Casts], Cast, bool]]:
        """Each form that any plot has had, and whether its claimed names need to be looked up."""
        for history in self.histories:
            now = history.at(None)
            open_claims = set() if has_many_claims(now) else set(now)
            for cast in dict.fromkeys(cast for casts in history.standings for cast in casts):
                yield history, cast, cast in open_claims

    def first_written(self) -> dict[str, Moment]:
        """The titles to look up, each with the moment when a cast first had it."""
        moments: dict[str, Moment] = {}
        for _, cast, with_claims in self.every_cast():
            for name in cast.names:
                if listed := name.vouched or (name.shown if with_claims else None):
                    moments[listed.title] = min(
                        name.added.moment, moments.get(listed.title, name.added.moment)
                    )
        return moments


class Shares:
    """A character's share costs what its own plots cost, at whatever moment it is asked for."""

    def __init__(self, book: PlotBook, names: Names) -> None:
        self._book, self._names = book, names
        self._parts = cache(lambda page, cast, with_claims: list(parts_of(page, cast, names, with_claims)))
        self._stays = cache(stays)
        self._dealt: dict[int, dict[Page, list[Part]]] = {}

    def of(self, character: Page, moment: Moment | None) -> Share:
        parts = [
            part
            for history in self._naming.get(character, {}).values()
            for part in self._deal(history.page, history.at(moment)).get(character, ())
        ]
        credits, repeats = self._credits(part for part in parts if part.match.character is character)
        findings = (
            finding for part in parts for finding in part.findings(character, self._names, self._book.undated)
        )
        return Share(tuple(credits), (*findings, *repeats))

    def unassigned(self) -> Iterator[Finding]:
        """The findings that belong to no character."""
        for history in self._book.histories:
            if is_crowded := has_many_claims(history.at(None)):
                yield many_claims(history.page, history.at(None))
            for cast in history.at(None):
                yield from empty_cast(history.page, cast)
                yield from unreadable(history.page, cast)
                for part in self._parts(history.page, cast, not is_crowded):
                    if not part.characters:
                        yield from part.findings(None, self._names, self._book.undated)
            yield from _markup_findings(history.page, self._book.vocabulary)

    @cached_property
    def _naming(self) -> dict[Page, dict[int, History[Casts]]]:
        """The plot pages that have ever concerned each character."""
        naming: dict[Page, dict[int, History[Casts]]] = defaultdict(dict)
        for history, cast, with_claims in self._book.every_cast():
            for part in self._parts(history.page, cast, with_claims):
                for character in part.characters:
                    naming[character][history.page.id] = history
        return naming

    def _deal(self, page: Page, casts: Casts) -> dict[Page, list[Part]]:
        if id(casts) not in self._dealt:
            dealt = self._dealt[id(casts)] = defaultdict(list)
            with_claims = not has_many_claims(casts)
            for part in (part for cast in casts for part in self._parts(page, cast, with_claims)):
                for character in part.characters:
                    dealt[character].append(part)
        return self._dealt[id(casts)]

    def _credits(self, parts: Iterable[Part]) -> tuple[list[Credit], list[Finding]]:
        """One credit for each plot, from its earliest mention. A plot with no name is known by its page."""
        named: dict[str, list[tuple[Credit, Part]]] = defaultdict(list)
        nameless: dict[Page, list[tuple[Credit, Part]]] = defaultdict(list)
        for part in parts:
            if part.name.voucher and not part.plot.fault:
                day = part.plot.date or (
                    self._book.undated if part.page.is_file else part.cast.plot.added.day
                )
                mentions = named[fold(part.plot.name)] if fold(part.plot.name) else nameless[part.page]
                mentions.append((Credit(day, part.title, part.page.title, part.name.voucher), part))
        alone = []
        firsts = {name: _earliest(mentions)[0] for name, mentions in named.items()}
        for page, mentions in nameless.items():
            if same := self._namesake(page, _earliest(mentions)[0], firsts):
                named[same] += mentions
            else:
                alone.append(mentions)
        credits, findings = [], []
        for mentions in (*named.values(), *alone):
            first, paid = _earliest(mentions)
            credits.append(first)
            for credit, part in mentions:
                # A retelling on another page is naturally saved later, so only written dates count there.
                if credit.day != first.day and (
                    part.page is paid.page or (part.plot.date and paid.plot.date)
                ):
                    findings.append(part.repeats(first, credit.day))
        return credits, findings

    def _namesake(self, page: Page, credit: Credit, named: dict[str, Credit]) -> str | None:
        """The named plot that has this page's title. A player's later move neither joins nor parts them."""
        for title, arrival in self._stays(page):
            if other := named.get(fold(title)):
                is_known = arrival.moment <= max(credit.voucher.moment, other.voucher.moment)
                if is_known or self._book.staff.saved(arrival):
                    return fold(title)
        return None


def _earliest(mentions: list[tuple[Credit, Part]]) -> tuple[Credit, Part]:
    return min(mentions, key=lambda mention: mention[0].day)


def _markup_findings(page: Page, vocabulary: Vocabulary) -> Iterator[Finding]:
    content = page.content(page.latest)
    for finding in repeated_fields(content, PLOT, vocabulary):
        yield replace(finding, page=page.title)
    for damage in content.damage:
        if damage.role == PLOT:
            message = f"A plot on this page cannot be read: {damage.reason}."
            yield UNREADABLE_PLOT(
                message, "Mend the markup.", damage, page=page.title, revision=page.latest.id or None
            )
