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
from wikibot.plots.participation import UNREADABLE_PLOT, Part, parts_of, unreadable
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

    def every_cast(self) -> Iterator[tuple[History[Casts], Cast]]:
        """Each form that any plot has had."""
        for history in self.histories:
            for cast in dict.fromkeys(cast for casts in history.standings for cast in casts):
                yield history, cast

    def cast_titles(self) -> set[str]:
        return {name.shown.title for _, cast in self.every_cast() for name in cast.names if name.shown}


class Shares:
    """A character's share costs what its own plots cost, at whatever moment it is asked for."""

    def __init__(self, book: PlotBook, names: Names) -> None:
        self._book, self._names = book, names
        self._parts = cache(lambda page, cast: list(parts_of(page, cast, names)))
        self._stays = cache(stays)
        self._dealt: dict[int, dict[Page, list[Part]]] = {}

    def of(self, character: Page, moment: Moment | None) -> Share:
        parts = [
            part
            for history in self._naming.get(character, {}).values()
            for part in self._deal(history.page, history.at(moment)).get(character, ())
        ]
        credits = self._credits(part for part in parts if part.match.character is character)
        findings = (finding for part in parts for finding in part.findings(character, self._names))
        return Share(tuple(credits), tuple(findings))

    def unassigned(self) -> Iterator[Finding]:
        """The findings that belong to no character."""
        for history in self._book.histories:
            for cast in history.at(None):
                yield from unreadable(history.page, cast)
                for part in self._parts(history.page, cast):
                    if not part.characters:
                        yield from part.findings(None, self._names)
            yield from _markup_findings(history.page, self._book.vocabulary)

    @cached_property
    def _naming(self) -> dict[Page, dict[int, History[Casts]]]:
        """The plot pages that have ever concerned each character."""
        naming: dict[Page, dict[int, History[Casts]]] = defaultdict(dict)
        for history, cast in self._book.every_cast():
            for part in self._parts(history.page, cast):
                for character in part.characters:
                    naming[character][history.page.id] = history
        return naming

    def _deal(self, page: Page, casts: Casts) -> dict[Page, list[Part]]:
        if id(casts) not in self._dealt:
            dealt = self._dealt[id(casts)] = defaultdict(list)
            for part in (part for cast in casts for part in self._parts(page, cast)):
                for character in part.characters:
                    dealt[character].append(part)
        return self._dealt[id(casts)]

    def _credits(self, parts: Iterable[Part]) -> list[Credit]:
        """One for each plot, from its earliest mention. A plot with no name is known by its page."""
        named: dict[str, Credit] = {}
        nameless: dict[Page, Credit] = {}
        for part in parts:
            if not part.name.voucher or part.plot.fault:
                continue
            day = part.plot.date or (self._book.undated if part.page.is_file else part.cast.plot.added.day)
            credit = Credit(day, part.title, part.page.title, part.name.voucher)
            if name := fold(part.plot.name):
                named[name] = _earlier(named.get(name, credit), credit)
            else:
                nameless[part.page] = _earlier(nameless.get(part.page, credit), credit)
        alone = []
        for page, credit in nameless.items():
            if same := self._namesake(page, credit, named):
                named[same] = _earlier(named[same], credit)
            else:
                alone.append(credit)
        return [*named.values(), *alone]

    def _namesake(self, page: Page, credit: Credit, named: dict[str, Credit]) -> str | None:
        """The named plot that has this page's title. A player's later move neither joins nor parts them."""
        for title, arrival in self._stays(page):
            if other := named.get(fold(title)):
                is_known = arrival.moment <= max(credit.voucher.moment, other.voucher.moment)
                if is_known or self._book.staff.saved(arrival):
                    return fold(title)
        return None


def _earlier(first: Credit, second: Credit) -> Credit:
    return second if second.day < first.day else first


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
