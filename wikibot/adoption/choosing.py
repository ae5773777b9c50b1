"""The pages that adoption looks at. Unlike an audit, it wants those that have no template as well."""

from typing import NamedTuple

from wikibot.auditing.context import AuditContext
from wikibot.errors import WikibotError
from wikibot.model.page import Page
from wikibot.sources.base import PageStore, Selection, Source


class Choice(NamedTuple):
    pages: list[Page]
    named: set[int]
    """The ids of those that were asked for by title."""


def choose(source: Source, store: PageStore, game: AuditContext, selection: Selection) -> Choice:
    named = []
    for title in selection.pages:
        if not (found := store.sheets(Selection((title,)))):
            raise WikibotError(f"There is no page {title}.")
        named += found
    if selection:
        titles = tuple(title for category in selection.categories for title in source.members(category))
        others = store.sheets(Selection(titles)) if titles else []
    else:
        others = [page for page in store.sheets(selection) if not page.has_history or game.is_character(page)]
    pages = {page.id: page for page in (*named, *others)}
    return Choice(sorted(pages.values(), key=lambda page: page.title), {page.id for page in named})
