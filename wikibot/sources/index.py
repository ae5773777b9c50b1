"""The index: a wiki page on which the bot lists the pages and template aliases that it knows.

It lets the bot find a sheet or a plot that no longer uses its template, and an alias whose redirect is gone.
It also holds what must outlast an import or a deletion: the upgrade's time, logs' numbers and claimed plots.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from wikibot.model.page import Page, seconds
from wikibot.records.moves import title_periods

_PAGE = re.compile(r"^\* (\d{1,12}) \[\[:([^\]|\n]+)\]\](?:, log (\d{1,12}))?", re.MULTILINE)
_ALIAS = re.compile(
    r"^\* \[\[:Template:([^\]|\n]+)\]\] is read as \[\[:Template:([^\]|\n]+)\]\]", re.MULTILINE
)
_UPGRADE = re.compile(r"^\* Format 3 since (\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)", re.MULTILINE)
_OFFSET = re.compile(r"^\* Any other log has its page id plus (\d{1,12})", re.MULTILINE)
_CLAIM = re.compile(r"^\* Claim (\w+) since (\d{1,12})", re.MULTILINE)
_MOST_CLAIMS = 2_000
_ROOM = 100_000
_INTRODUCTION = (
    "The sheet and plot pages that the audit bot knows, with their page ids. It uses this list to find a page"
    " that was blanked or broken, and reads only the version that it saved itself."
)


class Numbering(NamedTuple):
    """The number by which challenges and logs name each character. It is the page's id until an import."""

    kept: Mapping[int, int] = {}
    """By page id, the numbers of the pages that the bot knew before it."""
    offset: int = 0
    """What is added to the id of any other page, to keep it clear of those numbers."""

    def number_of(self, page_id: int) -> int:
        return self.kept.get(page_id, page_id + self.offset)

    def page_id_of(self, number: int) -> int:
        return next((id for id, kept in self.kept.items() if kept == number), number - self.offset)


class Index(NamedTuple):
    """What one revision of the index lists."""

    pages: Mapping[int, str] = {}
    """The title of each sheet and plot page, by id."""
    aliases: Mapping[str, str] = {}
    """The template that each alias stands for. Both are named without their namespace."""
    saved: int | None = None
    """When the bot saved it. None if there is no index that is certainly the bot's."""
    upgraded: int | None = None
    """When the bot first wrote to the wiki in format 3."""
    numbering: Numbering = Numbering()
    claims: Mapping[str, int] = {}
    """When each plot first stood without counting, by its digest."""

    @property
    def since(self) -> int:
        """The time from which the index may have missed a change, given that a run takes time."""
        return self.saved - 24 * 3600 if self.saved and self.pages else 0

    @property
    def text(self) -> str:
        kept, offset = self.numbering
        lines = [f"* Format 3 since {datetime.fromtimestamp(self.upgraded or 0, UTC):%Y-%m-%dT%H:%M:%SZ}"]
        lines += [
            f"* {id} [[:{title}]]" + (f", log {kept[id]}" if id in kept else "")
            for id, title in sorted(self.pages.items())
        ]
        lines += [f"* Any other log has its page id plus {offset}"] * bool(offset)
        lines += [
            f"* [[:Template:{alias}]] is read as [[:Template:{name}]]" for alias, name in self.aliases.items()
        ]
        latest = sorted((time, digest) for digest, time in self.claims.items())[-_MOST_CLAIMS:]
        lines += [f"* Claim {digest} since {time}" for time, digest in latest]
        return "\n".join([_INTRODUCTION, *lines])

    def numbering_now(self, titles: Mapping[int, str], pages: Callable[[], Iterable[Page]]) -> Numbering:
        """Return the numbering for the pages that have these `titles` now, which an import gives new ids.

        Moves can also change which id has a title. So if any differs, the `pages` are read to tell.
        """
        listed = {title: id for id, title in self.pages.items()}
        if not self.saved or all(titles.get(id) == title for id, title in self.pages.items()):
            return self.numbering
        periods = {page.id: title_periods(page) for page in pages() if page.revisions[0].time <= self.saved}
        old_ids = {}
        for id, own in periods.items():
            had = [listed[title] for title, arrival in own if title in listed and arrival.time <= self.saved]
            if had:
                old_ids[id] = id if id in had else had[-1]
        if all(id == old for id, old in old_ids.items()):
            return self.numbering
        kept = {id: self.numbering.number_of(old) for id, old in old_ids.items()}
        return Numbering(kept, self.numbering.offset + _ROOM * (1 + max(self.pages) // _ROOM))


def own_part(text: str) -> str:
    """What the bot wrote in a revision that it saved. It keeps whatever people had put around that."""
    block = re.search(r"(?s)<!-- wikibot (?:index|rules) format=[^<>\n]* -->(.*?)<!-- wikibot end", text)
    return block[1] if block else text


def read_index(text: str, saved: int | None) -> Index:
    """Apart from its pages, the index decides what counts, so that is read only if the bot saved it."""
    text = own_part(text)
    listed = _PAGE.findall(text)
    pages = {int(id): title for id, title, _ in listed}
    if not saved:
        return Index(pages)
    upgrade, offset = _UPGRADE.search(text), _OFFSET.search(text)
    kept = {int(id): int(log) for id, _, log in listed if log}
    numbering, upgraded = Numbering(kept, int(offset[1]) if offset else 0), upgrade and seconds(upgrade[1])
    claims = {digest: int(time) for digest, time in _CLAIM.findall(text)}
    return Index(pages, dict(_ALIAS.findall(text)), saved, upgraded or None, numbering, claims)
