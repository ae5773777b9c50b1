"""The edit to the index, the page on which the bot lists every sheet and plot that it has seen."""

from dataclasses import dataclass

from wikibot.auditing.context import AuditContext
from wikibot.edits.block import Block
from wikibot.mediawiki.edits import Change, Edit
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.sources.index import index_text
from wikibot.words import counted

INDEX = Block("index")


@dataclass(frozen=True)
class IndexEdit(Edit):
    """Lists these pages, given by id, and the game's template aliases."""

    job = Job.INDEX
    game: AuditContext
    pages: dict[int, str]

    def change(self, page: Text) -> Change | None:
        if page.text is None and not self.pages:
            return None
        text = index_text(self.pages, self.game.aliases)
        return INDEX.put(page.text, text, f"Index of {counted(len(self.pages), 'page')}")
