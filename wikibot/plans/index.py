"""Saves the index of known pages."""

from wikibot.auditing.batch import index_title
from wikibot.auditing.statement import Report
from wikibot.plans.block import Block
from wikibot.plans.workspace import Workspace
from wikibot.reading.page import Text
from wikibot.reading.summaries import Job
from wikibot.sources.index import index_text
from wikibot.wiki.edits import Change, Edit
from wikibot.words import counted

INDEX = Block("index")


class IndexEdit(Edit):
    job = Job.INDEX

    def __init__(self, workspace: Workspace, report: Report) -> None:
        self.title, self._pages = index_title(workspace.game), report.known_pages

    def change(self, page: Text) -> Change | None:
        if page.text is None and not self._pages:
            return None
        return Change(
            INDEX.put(page.text, index_text(self._pages)), f"Index of {counted(len(self._pages), 'page')}"
        )
