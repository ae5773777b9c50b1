"""Takes away the headings that staff's links leave on a page. Each stays in its edit's summary."""

from dataclasses import dataclass

from wikibot.mediawiki.edits import Change, Edit
from wikibot.model.decisions import subjects_in
from wikibot.model.page import Text
from wikibot.model.summaries import Job


@dataclass(frozen=True)
class SubjectsEdit(Edit):
    """Removes each such heading that is still as the link wrote it."""

    job = Job.COUNTS

    def change(self, page: Text) -> Change | None:
        if not (subjects := subjects_in(text := page.text or "")):
            return None
        for subject in subjects:
            text = text.replace(subject, "", 1)
        return Change(text, "Remove the heading that a link added", removes="".join(subjects))
