"""The one interface of every source: a live wiki, an export or plain files."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING, NamedTuple, Protocol

from wikibot.config.settings import SETTINGS_PAGES
from wikibot.errors import WikibotError
from wikibot.model.groups import Account, Groups
from wikibot.model.page import Page, Revision, Text
from wikibot.parsing.reader import Reader
from wikibot.sources.cache import Cache
from wikibot.sources.index import Index, read_index
from wikibot.sources.links import Links
from wikibot.wikitext.dialect import Dialect

if TYPE_CHECKING:
    from wikibot.mediawiki.client import Client


@dataclass(frozen=True)
class Selection:
    """The sheets that the user asked for. An empty selection means all of them."""

    pages: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.pages or self.categories)


class NoSuchSheet(WikibotError):
    """A page that was asked for by name holds no character."""


class Scope(NamedTuple):
    """What a source needs to know to find and read the game's pages."""

    reader: Reader
    namespaces: frozenset[int]
    """The namespaces in which sheets are looked for."""
    bots: frozenset[str]
    index_page: Index


class SavedText(NamedTuple):
    text: str
    time: int


class PageStore(Protocol):
    """The game's pages in a source, each with its history read. Each page is loaded only once."""

    def sheets(self, selection: Selection) -> list[Page]:
        """The pages that may be characters. A selected title follows its redirect."""

    def plots(self) -> list[Page]:
        """The pages that may hold, or have held, a plot."""

    def others(self, titles: Collection[str]) -> list[Page]:
        """Those of these pages that exist and are not known as sheets."""

    def known(self) -> dict[int, str]:
        """The title of each page that holds or held a sheet or a plot, by id."""


class Source(ABC):
    """A place that pages come from. The defaults here suit one that has no server, history or users."""

    dialect = Dialect()
    links = Links()
    client: "Client | None" = None
    """The connection through which edits are saved, if they can be."""
    account: str | None = None
    page_bytes: int | None = None
    """The size of the largest page that can be saved, if there is a limit."""
    notices: tuple[str, ...] = ()
    """What the user should be told about this source."""
    cache: Cache | None = None

    @property
    def is_writable(self) -> bool:
        return self.client is not None

    def connection(self) -> "Client":
        """The client, for a command that cannot do without one."""
        if self.client is None:
            raise WikibotError("This command needs a live wiki.")
        return self.client

    @abstractmethod
    def pages(self, scope: Scope) -> PageStore:
        """The game's pages as they stand now."""

    @abstractmethod
    def texts(self, titles: Iterable[str]) -> dict[str, Text]:
        """The current text of each page, by the title asked for."""

    def unkept(self) -> "Source":
        """This source, for a reader that cannot use anything that `watch` has kept from an earlier pass."""
        return self

    def when_changed(self, title: str, job: Callable[[], None]) -> None:
        """Do a job, unless it has been done since this page last changed."""
        job()

    def when_users_changed(self, template: str, job: Callable[[], None]) -> None:
        """Do a job, unless it has been done since the last change to a page that uses this template."""
        job()

    def versions(self, titles: list[str]) -> dict[str, str]:
        """A mark that changes with each of these pages, for those that exist on a live wiki."""
        return {}

    def private(self, titles: Sequence[str]) -> set[str]:
        """Those of these pages that visitors cannot read, on a wiki where they can read others."""
        return set()

    def revision_texts(self, ids: Sequence[int]) -> dict[int, str]:
        """The texts of those of these revisions that can be had."""
        return {}

    def members(self, category: str) -> list[str]:
        """The title of every page in a category, whether or not it has a sheet."""
        return []

    def subpages(self, title: str) -> list[str]:
        """The title of every page that starts with this title and a slash."""
        return []

    def title_of(self, page_id: int) -> str | None:
        """Where a page is now, if it can have moved since it was read."""
        return None

    def now(self) -> datetime:
        """The time by the wiki's own clock, if it has one."""
        return datetime.now(UTC)

    def groups(self, names: list[str], accounts: list[Account]) -> Groups:
        """The members of these groups over time, and what these accounts are called today."""
        return Groups()

    def account_finder(self) -> Callable[[str, int], str | None]:
        """A function that gives today's name of the account that had a name at a time, if there was one."""
        return lambda name, when: name

    def settings_page(self) -> Text:
        found = [page for page in self._settings_pages() if page.text is not None or page.revision]
        if len(found) > 1:
            raise WikibotError(f"The wiki has both {' and '.join(SETTINGS_PAGES)}. Delete one.")
        if found and found[0].text is None:
            raise WikibotError(f"The wiki or export does not give the text of {found[0].title}.")
        return found[0] if found else Text(SETTINGS_PAGES[0])

    def _settings_pages(self) -> Iterable[Text]:
        return (page._replace(title=title) for title, page in self.texts(SETTINGS_PAGES).items())

    def last_text(self, title: str, is_wanted: Callable[[Revision], bool]) -> SavedText | None:
        """The text of a page's latest revision that is wanted."""
        return None

    def index(self, title: str, is_bots: Callable[[Revision], bool]) -> Index:
        """The index as the bot last saved it."""
        saved = self.last_text(title, is_bots)
        return read_index(*saved) if saved else Index()

    def template_links(self, names: list[str]) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
        """The redirects that may concern these templates, and all moves of templates, oldest first.

        Each is a pair of titles: the redirect and its target, or the old title and the new.
        """
        return [], []

    def histories(self, titles: Collection[str], reader: Reader, kind: str) -> list[Page]:
        """Those of these pages that exist, read before the game's own pages are. `kind` names their cache."""
        return []
