"""Saves the index of known pages."""

from wikibot.auditing.statement import Report
from wikibot.edits.block import Block
from wikibot.edits.workspace import Workspace
from wikibot.mediawiki.edits import Change, Edit
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.sources.index import index_text
from wikibot.words import counted

INDEX = Block("index")


class IndexEdit(Edit):
    job = Job.INDEX

    def __init__(self, workspace: Workspace, report: Report) -> None:
        self.title, self._pages = workspace.game.index_title, report.known_pages
        self._aliases = workspace.game.aliases

    def change(self, page: Text) -> Change | None:
        if page.text is None and not self._pages:
            return None
        text = index_text(self._pages, self._aliases)
        return INDEX.put(page.text, text, f"Index of {counted(len(self._pages), 'page')}")
