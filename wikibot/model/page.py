"""A page, with its revisions and their authors."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import cached_property
from hashlib import sha1
from typing import NamedTuple

from wikibot.model.content import Content, is_sheet
from wikibot.wikitext.titles import Titles

_EPOCH = date(1970, 1, 1).toordinal()
_UNAVAILABLE = Content(refusal="its text is hidden or missing")


class Revision(NamedTuple):
    """One saved version of a page: who saved it and when, and a digest that stands for its text."""

    id: int
    parent: int
    """The id of the revision before it, or 0 for the first."""
    time: int
    """Seconds since the epoch."""
    user: str | None
    """None when an admin has hidden the author."""
    digest: str | None
    """The SHA-1 of the text. None when the text is hidden, or the wiki could not supply it."""
    job: str | None = None
    """The wikibot job that the edit summary names. Anyone can type that, so check the user too."""
    link: str | None = None
    """The first page that the edit summary links to. For a move, that is the old title."""
    model: str | None = None
    """The content model, unless it is wikitext."""
    is_undo: bool = False
    """Whether the edit summary is the one that the wiki writes for an undo or a rollback."""

    @property
    def day(self) -> date:
        return day_of(self.time)

    @property
    def timestamp(self) -> str:
        return f"{datetime.fromtimestamp(self.time, UTC):%Y%m%d%H%M%S}"

    @property
    def moment(self) -> tuple[int, int]:
        """A key that sorts revisions in the order in which they were saved, even across pages."""
        return self.time, self.id


def seconds(timestamp: str) -> int:
    """A MediaWiki timestamp, as seconds since the epoch."""
    moment = datetime.fromisoformat(timestamp)
    return int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())


def day_of(time: float) -> date:
    """The date in UTC at a time in seconds since the epoch."""
    return date.fromordinal(_EPOCH + int(time // 86_400))


def digest_of(text: str, digits: int = 40) -> str:
    """The SHA-1 of a text in hexadecimal, or its first digits."""
    return sha1(text.encode(), usedforsecurity=False).hexdigest()[:digits]


class Destination(NamedTuple):
    """The page on which a decision is to be saved."""

    title: str
    created: str | None = None
    """The time of its first revision, by which an entry that lands on another page is told."""


class Text(NamedTuple):
    """A page's current text, with the ids that are needed to save a change to it."""

    title: str
    text: str | None = None
    """None when there is no such page."""
    page_id: int | None = None
    revision: int | None = None
    author: str | None = None
    """Who saved that revision. It is blank if that is hidden, and None if the source does not say."""


@dataclass(frozen=True, eq=False)
class Page:
    """A page with its whole history. All of it is in memory, so reading it does no I/O."""

    id: int
    title: str
    namespace: int
    revisions: tuple[Revision, ...]
    """Oldest first. A plain file has one, with no author."""
    roles: frozenset[str]
    """The roles of the templates that any revision has used."""
    contents: Callable[[str], Content]
    """Gives what was read from a text, by its digest."""
    was_redirect: bool = False
    """Whether any revision is a redirect."""
    has_history: bool = True
    """False for a plain file, whose authors and dates are unknown."""
    gendered_title: str | None = None
    """The title that the wiki shows, where its owner's gender makes that differ from `title`."""
    withheld: frozenset[int] = frozenset()
    """The revisions whose text is not hidden, but which the wiki failed to give. It may give it next time."""

    @property
    def display_title(self) -> str:
        return self.gendered_title or self.title

    @cached_property
    def destination(self) -> Destination:
        return Destination(self.display_title, self.revisions[0].timestamp if self.has_history else None)

    def ungendered(self, titles: Titles) -> "Page":
        """This page, with its present and former titles spelt as `Titles.normal` spells a link to them."""
        title = titles.ungendered(self.title)
        links = {
            r.link: new for r in self.revisions if r.link and (new := titles.ungendered(r.link)) != r.link
        }
        if title == self.title and not links:
            return self
        revisions = tuple(r._replace(link=links[r.link]) if r.link in links else r for r in self.revisions)
        return replace(self, title=title, revisions=revisions, gendered_title=self.title)

    @property
    def latest(self) -> Revision:
        return self.revisions[-1]

    @cached_property
    def had_sheet(self) -> bool:
        return any(map(is_sheet, self.roles))

    def content(self, revision: Revision) -> Content:
        return self.contents(revision.digest) if revision.digest else _UNAVAILABLE

    def follows_gap(self, index: int) -> bool:
        """Whether a revision is missing before this one, so that its changes may be someone else's."""
        parent = self.revisions[index].parent
        return bool(parent) and (index == 0 or parent != self.revisions[index - 1].id)
