"""The dashboard's pages. They show no time, so they change only when something on them does.

A long section is shared out among subpages. Each keeps its range, so a change to one row rewrites one page.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, count
from typing import NamedTuple

from wikibot.auditing.checks.held_counts import release_all
from wikibot.auditing.statement import Report
from wikibot.games.model import Currency
from wikibot.pages.dashboard.sections import Row, Section
from wikibot.pages.links import offered
from wikibot.pages.preloads import Preloads
from wikibot.pages.rendering import Wikitext, link, render_wikitext, title_code

_TEMPLATE = "dashboard.wiki.j2"
_FIRST_ROWS = 10
_MOST_WATCHED = 40
"""The wiki lets one page ask about 100 others at most."""
_LABEL_CHARACTERS = 20
_ROW_OVERHEAD = 9
"""A row's line end, and its lines' hashes in the block's marker."""
_FILL = 0.7
"""How full a new subpage is, which leaves it room to grow."""
_MERGE_BELOW = 0.4


class Part(NamedTuple):
    """The rows of a section that go on one subpage."""

    number: int
    start: str
    """The lowest key that belongs here."""
    rows: list[Row]


def size(rows: Sequence[Row]) -> int:
    return len("".join([row.text for row in rows]).encode()) + _ROW_OVERHEAD * len(rows)


def split(rows: Sequence[Row], starts: Mapping[int, str], room: float) -> list[Part]:
    """Share out rows, at most `room` bytes to a subpage. `starts` has each saved subpage's start."""
    parts: list[Part] = []
    for part in _as_before(rows, starts):
        for piece in _pieces(part, room):
            if parts and size(parts[-1].rows) + size(piece.rows) < room * _MERGE_BELOW:
                parts[-1].rows.extend(piece.rows)
            else:
                parts.append(piece)
    taken = {part.number for part in parts}
    free = (number for number in count(1) if number not in taken)
    return [
        Part(part.number or next(free), part.start if index else "", part.rows)
        for index, part in enumerate(parts)
    ]


def _as_before(rows: Sequence[Row], starts: Mapping[int, str]) -> list[Part]:
    parts = [Part(number, starts[number], []) for number in sorted(starts, key=lambda n: (starts[n], n))]
    parts = parts or [Part(0, "", [])]
    later_starts = [part.start for part in parts[1:]]
    for row in rows:
        parts[bisect_right(later_starts, row.key)].rows.append(row)
    return [part for part in parts if part.rows]


def _pieces(part: Part, room: float) -> Iterator[Part]:
    """The part, cut up if it has outgrown its page. A new piece has the number 0."""
    if size(part.rows) <= room:
        yield part
        return
    piece, used = Part(part.number, part.start, []), 0
    for row in part.rows:
        if piece.rows and used + size([row]) > room * _FILL:
            yield piece
            piece, used = Part(0, row.key, []), 0
        piece.rows.append(row)
        used += size([row])
    yield piece


class Listing(NamedTuple):
    """A section as one page shows it."""

    section: Section
    total: int
    rows: Wikitext
    subpages: Wikitext | None = None


def subpage_title(dashboard: str, section: Section, number: int) -> str:
    return f"{dashboard}/{section.id} {number}"


def main_page(
    report: Report,
    dashboard: str,
    rows: Mapping[Section, Sequence[Row]],
    parts: Mapping[Section, Sequence[Part]],
    room: int,
    preloads: Preloads | None,
) -> str:
    rows = _with_staleness(rows) if preloads else rows
    listings = [
        _abridged(dashboard, section, found, parts[section], room * section.share / 2)
        if section in parts
        else Listing(section, len(found), _joined(found))
        for section, found in rows.items()
    ]
    verdicts = Counter(sheet.verdict for sheet in report.sheets)
    return render_wikitext(
        _TEMPLATE,
        page="main",
        listings=listings,
        verdicts=verdicts,
        has_links=bool(preloads),
        release=offered(release_all(report.sheets), preloads),
        currency=report.currency,
    )


def _with_staleness(rows: Mapping[Section, Sequence[Row]]) -> dict[Section, Sequence[Row]]:
    """Let the first items show by themselves that their page has been edited since, as by a decision."""
    left = iter(range(_MOST_WATCHED))

    def watched(row: Row) -> Row:
        if not row.revision or next(left, None) is None:
            return row
        latest = "{{REVISIONID:" + title_code(row.label) + "}}"
        said = f"<br><i>{link(f'Special:PageHistory/{row.label}', 'Edited since')}: it may be decided.</i>"
        return row._replace(text=f"{row.text}{{{{#switch:{latest}||-|{row.revision}=|#default={said}}}}}")

    return {
        section: list(map(watched, found)) if section.for_staff else found for section, found in rows.items()
    }


def subpage(dashboard: str, section: Section, part: Part, currency: Currency) -> str:
    listing = Listing(section, len(part.rows), _joined(part.rows))
    return render_wikitext(
        _TEMPLATE, page="part", dashboard=dashboard, listing=listing, release=None, currency=currency
    )


def spare_page(dashboard: str) -> str:
    return render_wikitext(_TEMPLATE, page="spare", dashboard=dashboard)


def _abridged(
    dashboard: str, section: Section, rows: Sequence[Row], parts: Sequence[Part], room: float
) -> Listing:
    """Links to a section's subpages, and its first rows if they are items. Each may take `room` bytes."""
    first = rows[:_FIRST_ROWS] if section.is_list_of_items else ()
    sizes = accumulate(size([row]) for row in first)
    first = [row for row, used in zip(first, sizes, strict=True) if used <= room]
    links = "\n".join(f"# {link(subpage_title(dashboard, section, p.number), _range(p))}" for p in parts)
    if len(links.encode()) > room:
        links = link(f"Special:PrefixIndex/{dashboard}/{section.id}", "list of subpages")
    return Listing(section, len(rows), _joined(first), Wikitext(links))


def _range(part: Part) -> str:
    ends = dict.fromkeys(row.label[:_LABEL_CHARACTERS] for row in (part.rows[0], part.rows[-1]))
    return " … ".join(ends)


def _joined(rows: Sequence[Row]) -> Wikitext:
    return Wikitext("\n".join([row.text for row in rows]))
