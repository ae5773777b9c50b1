"""Where the pages stand from which links and forms start.

The wiki copies such a page into the edit box, and whoever followed the link saves it under their own name.
So they stand where no player can write: in the MediaWiki namespace, if an administrator installed them, or
else among the bot's own style pages.
"""

from typing import NamedTuple

from wikibot.auditing.context import AuditContext
from wikibot.mediawiki.client import text_if_available
from wikibot.sources.base import Source


class Preloads(NamedTuple):
    """One place for the preload pages: an account's user space, or with None the MediaWiki namespace."""

    account: str | None = None

    def title(self, name: str) -> str:
        # Fandom lets administrators edit only those pages of that namespace which start with "Custom-".
        account = self.account
        return f"User:{account}/preload/{name}.css" if account else f"MediaWiki:Custom-Wikibot-{name}"


def installed_preloads(source: Source, context: AuditContext) -> Preloads | None:
    accounts = sorted(context.bots, key=lambda account: (account != source.account, account))
    places = {place.title("entry"): place for place in map(Preloads, [None, *accounts])}
    texts = {title: text_if_available(page) or "" for title, page in source.texts(places).items()}
    return next((place for title, place in places.items() if "$1" in texts[title]), None)
