"""Reads one page for adoption, and decides what about it is in doubt."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from math import ceil

from wikibot.adoption import cross_checks, races
from wikibot.adoption.labels import Labels, Topic
from wikibot.adoption.outline import Line, outline
from wikibot.adoption.reader import PageReader
from wikibot.adoption.sentences import read_story
from wikibot.adoption.totals import DATE, Totals, is_settled, reconcile, settle_by_arithmetic
from wikibot.adoption.transcript import Doubt, Transcript
from wikibot.games.reading.assembly import Sheet
from wikibot.parsing.layout import FORTUNE, SPENT
from wikibot.parsing.sheet import SheetField
from wikibot.wikitext.calls import without_comments
from wikibot.wikitext.dates import read_date
from wikibot.wikitext.markup import Unreadable
from wikibot.words import quoted

_MOST_SUBPAGES = 12


@dataclass(frozen=True)
class Survey:
    """All that one page says about its character."""

    labels: Labels
    root: Line
    sheet: Sheet
    fields: dict[str, str]
    """The fields that were read from outside the page's sheet template, if it has one."""
    lines: frozenset[int]
    """The numbers of the lines from which those were read."""
    totals: Totals
    plots: int
    """How many plots the page lists."""
    approved: date | None
    is_retired: bool
    doubts: tuple[Doubt, ...]
    remarks: tuple[str, ...]
    has_sheet: bool
    evidence: tuple[bool, int, int]
    """Compares readings by different systems: the one that finds the most is the page's."""


def survey(
    title: str,
    text: str,
    subpages: Mapping[str, str],
    labels: Labels,
    own: Sequence[SheetField] | None,
    skipped: Sequence[str],
) -> Survey:
    """Read a page and its subpages as one system would.

    `own` holds what people wrote in the page's sheet template, if it has one. `skipped` names the fields of
    that template which are not their records, because the bot wrote them.
    """
    reader, layout = PageReader(labels, title), labels.layout
    kept = (*layout.ranks, *layout.texts, *layout.lists, "name", "player")
    filled = [value for value in own or () if value.raw and value.name in kept]
    root = outline(text, labels, {*skipped, *(value.written for value in filled)})
    for name, subpage in subpages.items():
        root.children.append(replace(outline(subpage, labels, page=name), text=name.rpartition("/")[2]))
    reader.read(root)

    transcript, template = reader.transcript, labels.read(*((value.key, value.raw) for value in filled))
    if not filled:
        read_story(transcript, reader.ranks)
    cross_checks.check_layout(transcript, template)
    _drop_repeats(transcript, template)
    races.choose_race(transcript, template)
    fields = transcript.fields()
    sheet = labels.read(*((value.key, value.raw) for value in filled), *fields.items())
    prose = cross_checks.ProseCheck(transcript, sheet)
    prose.run()
    cross_checks.check_build(transcript, sheet)
    cross_checks.check_transclusions(root, transcript, title)
    is_retired, approved = cross_checks.is_retired(root, transcript, title), _approval_date(transcript)
    totals = _totals(transcript, sheet, root)

    # One reason for each line is enough.
    doubts: dict[tuple[str, int, str], Doubt] = {}
    for doubt in transcript.doubts:
        if not is_settled(doubt, totals):
            key = doubt.line.page or "", doubt.line.number, doubt.line.text or doubt.reason
            doubts.setdefault(key, doubt)
    ranks = [trait for trait in sheet.build.values() if trait.ranked and trait.line]
    unread = [doubt.line.text for doubt in doubts.values() if re.search(r"\d", doubt.line.text)]
    unread_ranks = len(prose.named) + sum(bool(labels.rank(text.partition(":")[0])) for text in unread)
    # One rank word makes no sheet, since a biography may well say "Health: Average".
    has_number = any(re.search(r"\d", fields.get(trait.field or "", "")) for trait in ranks)
    has_prices = bool(transcript.figures and fields.keys() & layout.lists)
    has_sheet = own is not None or len(ranks) > 1 or unread_ranks > 1 or has_number or has_prices
    read = [value.line for value in transcript.values if value.name not in ("name", "player")]
    return Survey(
        labels=labels,
        root=root,
        sheet=sheet,
        fields=fields,
        lines=frozenset(line.number for line in read if not line.page),
        totals=totals,
        plots=len(transcript.plots),
        approved=approved,
        is_retired=is_retired,
        doubts=tuple(doubts[key] for key in sorted(doubts, key=lambda key: key[:2])),
        remarks=tuple(dict.fromkeys([*transcript.remarks, *filter(None, [totals.remark])])),
        has_sheet=has_sheet,
        evidence=(has_sheet, len(ranks) + unread_ranks, len(transcript.values) + len(transcript.figures)),
    )


def _totals(transcript: Transcript, sheet: Sheet, root: Line) -> Totals:
    system, earning = transcript.labels.prices, transcript.labels.first_rules.earning
    if not earning:
        return Totals()
    cost, stated = ceil(system.spent(sheet.build)), [f.points for f in transcript.figures if f.name == SPENT]
    # Such a build does not show what was free at creation, so only the page can say what was spent.
    spent = stated[0] if stated and system.has_creation_rules else None
    if sheet.is_whole:
        settle_by_arithmetic(transcript, cost, earning.starting)
    totals = reconcile(
        transcript, (cost if spent is None else spent) if sheet.is_whole else None, earning.starting
    )
    is_played = not sheet.is_whole or any(found.severity == "error" for found in system.check(sheet.build))
    if system.has_creation_rules and totals.needs_cost:
        line = next(figure.line for figure in transcript.figures if figure.name == FORTUNE)
        transcript.hold(line, "does not give the total, since what was free at creation is not known")
    elif system.has_creation_rules and totals.earned is None and is_played:
        transcript.hold(root, "The build is more than a new character has, and no total earned is given")
    elif system.has_creation_rules and spent is None and is_played:
        transcript.hold(root, "The build is more than a new character has, and no total spent is given")
    return totals._replace(spent=spent)


def linked_subpages(title: str, text: str, labels: Labels) -> dict[str, bool]:
    """Return the subpages that may hold a page's sheet, each with whether it clearly does.

    It does if the page transcludes it, or links to it by a name such as "Stats". Tabs often hide such links.
    """
    found = dict.fromkeys((f"{title}/Stats", f"{title}/Sheet"), False)
    text = without_comments(text).replace("{{PAGENAME}}", title).replace("{{FULLPAGENAME}}", title)
    for opener, written in re.findall(r"(\{\{|\[\[) *([^\[\]{}|#\n]+)", text):
        target = labels.vocabulary.dialect.titles.normal(title * (written[0] == "/") + written.rstrip("/ "))
        if target.startswith(f"{title}/") and len(found) < _MOST_SUBPAGES:
            is_named = labels.meaning(target.rpartition("/")[2]) not in (None, Topic.BIOGRAPHY, Topic.MENTION)
            found[target] = found.get(target) or is_named or opener == "{{"
    return found


def has_ranks(text: str, labels: Labels) -> bool:
    """Whether a text names several of the game's ranks with a number."""
    return sum(bool(labels.rank(word)) for word in set(re.findall(r"\b([^\W\d]+)\W{1,12}\d\b", text))) > 2


def _drop_repeats(transcript: Transcript, template: Sheet) -> None:
    """Keep each trait once, and doubt a value that contradicts the template or an earlier line."""
    known, kept = {key: trait for key, trait in template.build.items() if trait.line}, []
    # A repeat under an unfamiliar heading is the one to drop.
    for value in sorted(transcript.values, key=lambda value: bool(value.owner)):
        name, raw, *_ = value
        traits = {trait.key: trait for trait in transcript.labels.traits(name, raw)}
        if traits and all(known.get(key) == trait for key, trait in traits.items()):
            continue
        if name not in template.values and not known.keys() & traits.keys():
            kept.append(value)
            known |= traits
        elif traits:
            transcript.hold(value.line, f"differs from what the page gives elsewhere for {quoted(name)}")
    transcript.values = sorted(kept, key=transcript.values.index)


def _approval_date(transcript: Transcript) -> date | None:
    days: dict[date, Line] = {}
    for text, line in transcript.approvals:
        if written := DATE.search(text):
            try:
                days.setdefault(read_date(written[0], transcript.labels.vocabulary.date_order), line)
            except Unreadable as reason:
                if ":" in text or not re.fullmatch(r"\D+\d{4}", written[0]):
                    transcript.hold(line, f"has a date that {reason}")
        elif re.search(r"(?i)\d|\b(?:no|not|pending|awaiting)\b", text) and ":" in text:
            transcript.hold(line, "is not a date with a four-digit year")
    for line in list(days.values())[1:]:
        transcript.hold(line, "is a second approval date")
    return next(iter(days), None)
