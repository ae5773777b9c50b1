"""The one interface of every source."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeVar

from wikibot.config.settings import SETTINGS_PAGE
from wikibot.errors import WikibotError
from wikibot.model.groups import Groups
from wikibot.model.page import Page, Revision, Text
from wikibot.parsing.reader import Reader
from wikibot.sources.cache import Cache
from wikibot.sources.links import Links
from wikibot.wikitext.dialect import Dialect

T = TypeVar("T")


@dataclass(frozen=True)
class Selection:
    """The sheets that were asked for. Empty, it means all."""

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
    bots: frozenset[str]
    index_title: str
    saved_index: Callable[[Revision], bool]
    """Whether a revision of the index is the bot's own."""


class Shelf(Protocol):
    """A source's pages, with their histories read."""

    def sheets(self, selection: Selection) -> list[Page]:
        """The pages that may be characters. A selected title follows its redirect."""

    def plots(self) -> list[Page]:
        """The pages that may hold, or have held, a plot."""

    def others(self, titles: Collection[str]) -> list[Page]:
        """Those of these pages that exist and are not known as sheets."""

    def known(self) -> dict[int, str]:
        """The title of each page that holds or held a sheet or a plot, by id."""


class Source(ABC):
    dialect = Dialect()
    links = Links()
    account: str | None = None
    notices: tuple[str, ...] = ()
    cache: Cache | None = None
    """Where a job on the shelf may keep its results."""

    @abstractmethod
    def with_shelf(self, scope: Scope, job: Callable[[Shelf], T]) -> T:
        """Run a job on the pages. It must change nothing, because it is run again if the cache fails."""

    @abstractmethod
    def texts(self, titles: Iterable[str]) -> dict[str, Text]:
        """The current text of each page, by the title asked for."""

    def members(self, category: str) -> list[str]:
        """The title of every page in a category, whether or not it has a sheet."""
        return []

    def title_of(self, page_id: int) -> str | None:
        """Where a page is now, if it can have moved since it was read."""
        return None

    def synonyms(self, templates: Iterable[str]) -> Mapping[str, str]:
        """Other names that reach these templates through redirects."""
        return {}

    def groups(self, names: list[str]) -> Groups:
        return Groups()

    def settings_page(self) -> str | None:
        return self.texts([SETTINGS_PAGE])[SETTINGS_PAGE].text


def synonyms_among(redirects: Mapping[str, str], templates: Iterable[str]) -> dict[str, str]:
    """A template's redirects; and, when it has been moved, its new name and the redirects to that."""
    reaches = {redirects.get(name, name): name for name in templates}
    aliases = {alias: reaches[target] for alias, target in redirects.items() if target in reaches}
    return aliases | reaches
