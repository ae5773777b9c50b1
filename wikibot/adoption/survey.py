"""Reads one page for adoption, and decides what about it is in doubt."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from wikibot.adoption.labels import Labels, unknown_names
from wikibot.adoption.outline import outline
from wikibot.adoption.reader import Leftover, PageReader, Said
from wikibot.adoption.totals import Totals, TotalsReader
from wikibot.games.checks import PRICE_DIFFERS
from wikibot.games.reading.assembly import Sheet
from wikibot.games.reading.sorting import SheetField
from wikibot.model.content import Field
from wikibot.parsing.layout import LOG, SHEET
from wikibot.wikitext.calls import without_comments
from wikibot.wikitext.numbers import is_rank
from wikibot.words import fold, quoted

_MOST_SUBPAGES = 12


class Unread(NamedTuple):
    """A reason not to approve a page. Its line is 0 and its text blank if it is about the page as a whole."""

    line: int
    reason: str
    text: str = ""

    @property
    def sentence(self) -> str:
        return f"{quoted(self.text, 150)}: {self.reason}." if self.text else f"{self.reason}."


@dataclass(frozen=True)
class Survey:
    """All that one page says about its character."""

    labels: Labels
    sheet: Sheet
    fields: dict[str, str]
    """The fields that were read from outside the page's sheet template, if it has one."""
    lines: frozenset[int]
    """The numbers of the lines from which those were read."""
    templates: tuple[str, ...]
    """For each of those fields, the template that it stood in, if any."""
    totals: Totals
    approved: date | None
    is_retired: bool
    leftovers: tuple[Leftover, ...]
    unknown_names: frozenset[str]
    drawn_ranks: frozenset[str]
    log: tuple[list[Said], ...]
    unread: tuple[Unread, ...]
    has_ranks: bool
    """Whether there is enough for a draft: a sheet template, two ranks, or one in figures."""
    evidence: int
    """How much of the page fits this game. The game that fits best is the page's."""

    @property
    def has_sheet(self) -> bool:
        """Whether the page seems to hold a sheet, even if none of it could be read."""
        words = self.labels.layout.rank_words
        ranks = {each.said for each in self.leftovers if each.is_readable or is_rank(each.said.text, words)}
        said = " ".join(fold(each.said.written) for each in self.leftovers)
        named = [
            name for name in self.labels.layout.ranks if re.search(rf"\b{re.escape(name)}\W+(?:is )?\d", said)
        ]
        return self.has_ranks or len(ranks) > 2 or len(named) > 1


def survey(
    title: str,
    text: str,
    subpages: Mapping[str, str],
    labels: Labels,
    own: Sequence[SheetField] | None,
    sheet_fields: Sequence[Field],
) -> Survey:
    """Read a page and its subpages as one game would.

    `sheet_fields` are what people wrote in the page's sheet template, and `own` those that the audit reads.
    It is None for a page with no such template.
    """
    kept = (*labels.layout.ranks, *labels.layout.texts, *labels.layout.lists, "name", "player")
    filled = [value for value in own or () if value.raw and value.name in kept]
    written = [(value.written, value.raw) for value in filled]
    reader = PageReader(labels, title, {key: t for key, t in labels.read(*written).build.items() if t.line})
    wanted = {value.written for value in own or () if value.name not in kept}
    for field in sheet_fields:
        if labels.meaning(field.written) in (SHEET, LOG):
            wanted.add(field.written)
        elif not labels.names.find(field.written) and not labels.names.name_field(field.written):
            reader.leave_over(field)
    for line in outline(text, labels.vocabulary, wanted):
        reader.read(line)
    for name, subpage in subpages.items():
        for line in outline(subpage, labels.vocabulary):
            reader.read(line._replace(above=(name.rpartition("/")[2], *line.above), page=name))
    reader.leftovers += [] if reader.is_retired else reader.signs_of_leaving
    fields = {
        name: raw
        for name, raw in reader.fields().items()
        if name not in ("name", "player") or name not in {v.name for v in filled}
    }
    sheet, figures = labels.read(*written, *fields.items()), TotalsReader(reader, labels)
    approved, totals = figures.approval(), figures.totals(sheet.build if sheet.is_whole else None)
    by_line = {
        (left.said.line.page or "", left.said.line.number, left.said.written): left
        for left in reader.leftovers
    }
    unread = [
        Unread(n, left.reason + f" (on {page})" * bool(page), said)
        for (page, n, said), left in by_line.items()
    ]
    unread.sort(key=lambda each: each.line)
    unread += (
        Unread(0, reason)
        for reason in _doubts(
            labels, sheet, totals, reader.is_retired, fields.keys() & {v.key for v in filled}
        )
    )
    ranks = [trait for trait in sheet.build.values() if trait.ranked and trait.line]
    readable = sum(left.is_readable for left in reader.leftovers)
    return Survey(
        labels=labels,
        sheet=sheet,
        fields=fields,
        lines=frozenset(
            line.number for name, _, line in reader.values if not line.page and name not in ("name", "player")
        ),
        templates=tuple(line.template for _, _, line in reader.values),
        totals=totals,
        approved=approved,
        is_retired=reader.is_retired,
        leftovers=tuple(reader.leftovers),
        unknown_names=frozenset((*reader.unknown_names, *unknown_names(sheet))),
        drawn_ranks=frozenset(reader.drawn_ranks).union(*(labels.drawn_ranks(raw) for _, raw in written)),
        log=tuple(reader.log),
        unread=tuple(unread),
        has_ranks=own is not None
        or len(ranks) > 1
        or any(re.search(r"\d", fields.get(t.field or "", "")) for t in ranks),
        evidence=len(ranks) + len(reader.values) + readable,
    )


def _doubts(labels: Labels, sheet: Sheet, totals: Totals, is_retired: bool, twice: set[str]) -> Iterator[str]:
    """Yield what is in doubt about the page as a whole."""
    game, findings = labels.prices, labels.prices.check(sheet.build) if sheet.is_whole else []
    yield from (f"The page gives {quoted(name)} both in its sheet and outside it" for name in sorted(twice))
    yield from (found.message.rstrip(".") for found in findings if found.code == PRICE_DIFFERS.code)
    yield from (f.message.rstrip(".") for f in labels.game.check(sheet.build) if f.severity == "review")
    if game.earning and not any(trait.ranked and trait.line for trait in sheet.build.values()):
        yield "No ranks were read from the page"
    is_played = game.has_creation_rules and any(finding.severity == "error" for finding in findings)
    if game.earning and is_played and None in (totals.earned, totals.spent):
        missing = "earned" if totals.earned is None else "spent"
        yield f"The build is more than a new character has, and no total {missing} is given"
    if is_retired and game.earning and totals.earned is None:
        yield "The character is retired, and the page gives no total earned"


def linked_subpages(title: str, text: str, labels: Labels) -> dict[str, bool]:
    """The subpages that may hold a page's sheet, each with whether the page transcludes it.

    Tabs often hide the links to /Stats and /Sheet, so those are always tried.
    """
    found = dict.fromkeys((f"{title}/Stats", f"{title}/Sheet"), False)
    text = without_comments(text).replace("{{PAGENAME}}", title).replace("{{FULLPAGENAME}}", title)
    for opener, written in re.findall(r"(\{\{|\[\[) *([^\[\]{}|#\n]+)", text):
        target = labels.vocabulary.dialect.titles.normal(title * (written[0] == "/") + written.rstrip("/ "))
        if target.startswith(f"{title}/") and len(found) < _MOST_SUBPAGES:
            found[target] = found.get(target) or opener == "{{"
    return found
