"""Turns proposals into edits. An entry is staff's word, so none is saved that was not in the plan."""

from collections.abc import Mapping
from dataclasses import replace

from wikibot.adoption.planner import Planner
from wikibot.adoption.proposal import Proposal
from wikibot.mediawiki.edits import CannotSave, Change, Edit, Stale
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.sources.base import Selection


class AdoptEdit(Edit):
    job = Job.ADOPT

    def __init__(self, planner: Planner, proposal: Proposal) -> None:
        self._planner, self._planned, self._current = planner, proposal, proposal
        self.title, self._is_saved = proposal.page.title, False

    def mark_saved(self) -> None:
        # Had the wiki merged in a player's edit, the entries would still be the planned ones.
        self._is_saved = True

    def refresh(self, pages: Mapping[str, Text]) -> None:
        if self._is_saved or pages[self.title].revision == self._current.page.revision:
            return
        title = self._planner.source.title_of(self._planned.page.page_id or 0)
        if not title:
            raise CannotSave("the page was deleted meanwhile")
        self._current = self._planner.plan(Selection((title,)))[0]
        self.title = self._current.page.title
        raise Stale

    def change(self, page: Text) -> Change | None:
        planned, current = self._planned, self._current
        if self._is_saved or current.result == "done" or not (planned.entries or current.template):
            return None
        if page.revision != current.page.revision:
            raise Stale
        # A page that was held gets no entries, whatever is thought of it now.
        is_alike = current.entries == planned.entries or not planned.entries
        if not is_alike or not current.survey or _build(current) != _build(planned):
            raise CannotSave("its sheet, total or date changed after the plan was made; preview it again")
        return Change(replace(planned, page=current.page).text(planned.entries), _summary(planned))


def edits_for(planner: Planner, proposals: list[Proposal]) -> list[Edit]:
    return [AdoptEdit(planner, proposal) for proposal in proposals if proposal.entries or proposal.template]


def _build(proposal: Proposal) -> object:
    return proposal.survey and (proposal.survey.fields, proposal.survey.sheet.build)


def _summary(proposal: Proposal) -> str:
    parts = ["added the sheet template"] if proposal.template else []
    if proposal.entries and proposal.approves:
        parts.append(f"approved as of {proposal.approved or 'today'}")
    if proposal.entries and proposal.opening:
        parts.append(f"{proposal.kept} BP earned as kept by hand ({proposal.derived} derived)")
    return f"Adopted: {'; '.join(parts)}"
