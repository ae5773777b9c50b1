"""Where the pages stand from which links and forms start.

The wiki copies such a page into the edit box, and whoever followed the link saves it under their own name.
So they stand where no player can write: among the bot's own style pages, or in the MediaWiki namespace if
a person's login installed them.
"""

import re
from typing import NamedTuple

from wikibot.auditing.context import AuditContext
from wikibot.mediawiki.client import text_if_available
from wikibot.model.content import ENTRY
from wikibot.parsing.record_fields import amount_field
from wikibot.parsing.vocabulary import own_template
from wikibot.sources.base import Source


class Preloads(NamedTuple):
    """One place for the preload pages: an account's user space, or with None the MediaWiki namespace."""

    account: str | None = None
    currency: str = "BP"
    """The currency for which the wiki's entries are named."""
    is_discreet: bool = False
    """Whether links leave what they decide out of the edit summary, which anyone can read."""

    def spelt(self, entries: str) -> str:
        """Entries as `entry_text` writes them, in the wiki's own words."""
        named = entries.replace("{{BP entry|", f"{{{{{own_template(ENTRY, self.currency)}|")
        return named.replace("|bp=", f"|{amount_field(self.currency)}=")

    def title(self, name: str) -> str:
        # Fandom lets administrators edit only those pages of that namespace which start with "Custom-".
        account = self.account
        return f"User:{account}/preload/{name}.css" if account else f"MediaWiki:Custom-Wikibot-{name}"


def installed_preloads(source: Source, context: AuditContext) -> Preloads | None:
    accounts = sorted(context.bots, key=lambda account: (account != source.account, account))
    places = {place.title("entry"): place for place in map(Preloads, [None, *accounts])}
    texts = {title: text_if_available(page) or "" for title, page in source.texts(places).items()}
    for title, place in places.items():
        if "$1" in texts[title]:
            named = re.search(r"\{\{([^{}|]+) entry\|", texts[title])
            return place._replace(currency=named[1]) if named else place
    return None
