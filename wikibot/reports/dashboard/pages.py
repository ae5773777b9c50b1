"""The dashboard's pages. They show no time, so they change only when something on them does."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from wikibot.auditing.held_counts import release_all
from wikibot.auditing.statement import Report
from wikibot.reports.choices import choice_links, while_trusted
from wikibot.reports.dashboard.parts import Part, size
from wikibot.reports.dashboard.sections import Row, Section
from wikibot.reports.rendering import Wikitext, link, render_wikitext
from wikibot.systems.model import Currency

_TEMPLATE = "dashboard.wiki.j2"
_FIRST_ROWS = 10
_LABEL_CHARACTERS = 20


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
    has_links: bool,
    editors: Collection[str],
) -> str:
    """`editors` are those whose version of the preload page staff's links may use."""
    listings = [
        _abridged(dashboard, section, found, parts[section], room * section.share / 2)
        if section in parts
        else Listing(section, len(found), _joined(found))
        for section, found in rows.items()
    ]
    release = choice_links(release_all(report.sheets), dashboard) if has_links else ""
    verdicts = Counter(sheet.verdict for sheet in report.sheets)
    return render_wikitext(
        _TEMPLATE,
        page="main",
        listings=[_guarded(listing, editors) for listing in listings],
        verdicts=verdicts,
        has_links=has_links,
        release=while_trusted(release, editors),
        currency=report.currency,
    )


def subpage(
    dashboard: str, section: Section, part: Part, currency: Currency, editors: Collection[str]
) -> str:
    listing = _guarded(Listing(section, len(part.rows), _joined(part.rows)), editors)
    return render_wikitext(
        _TEMPLATE, page="part", dashboard=dashboard, listing=listing, release=None, currency=currency
    )


def spare_page(dashboard: str) -> str:
    return render_wikitext(_TEMPLATE, page="spare", dashboard=dashboard)


def _guarded(listing: Listing, editors: Collection[str]) -> Listing:
    return (
        listing._replace(rows=while_trusted(listing.rows, editors)) if listing.section.for_staff else listing
    )


def _abridged(
    dashboard: str, section: Section, rows: Sequence[Row], parts: Sequence[Part], room: float
) -> Listing:
    """Links to a section's subpages, and its first rows if they need staff. Each may take `room` bytes."""
    first = rows[:_FIRST_ROWS] if section.for_staff else ()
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
    return Wikitext("\n".join(row.text for row in rows))
