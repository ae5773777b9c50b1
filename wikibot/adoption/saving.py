"""Turns proposals into edits. An entry is staff's word, so none is saved that was not in the plan."""

from dataclasses import dataclass, replace

from wikibot.adoption.planner import Planner
from wikibot.adoption.proposal import Proposal
from wikibot.edits.workspace import Workspace
from wikibot.mediawiki.edits import CannotSave, Change, Edit, Outcome, Stale
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.sources.base import Selection

WITH_ENTRIES = "Adopted"
"""Starts the summary of an edit that adds entries, which only staff can take back."""


@dataclass(frozen=True)
class AdoptEdit(Edit):
    """Saves the `planned` proposal, if the proposal for the page's `current` text still agrees with it."""

    job = Job.ADOPT
    planned: Proposal
    current: Proposal

    @property
    def depends_on(self) -> dict[str, int | None]:
        return {self.title: self.current.page.revision}

    def change(self, page: Text) -> Change | None:
        planned, current = self.planned, self.current
        if current.result == "done" or not (planned.entries or current.changes_page):
            return None
        if page.revision != current.page.revision:
            raise Stale
        # A page that was held gets no entries, whatever is thought of it now.
        is_alike = current.entries == planned.entries or not planned.entries
        if not is_alike or not current.survey or _build(current) != _build(planned):
            raise CannotSave("its sheet, total or date changed after the plan was made; preview it again")
        updated = replace(planned, page=current.page, sheet=current.sheet, survey=current.survey)
        return Change(updated.text(planned.entries), _summary(planned), removes=current.replaces)


def save_proposals(workspace: Workspace, planner: Planner, proposals: list[Proposal]) -> None:
    def plan_again(edit: Edit, was_saved: bool) -> Edit | None:
        assert isinstance(edit, AdoptEdit)
        if was_saved:
            # Had the wiki merged in a player's edit, the entries would still be the planned ones.
            return None
        if not (title := workspace.source.title_of(edit.planned.page.page_id or 0)):
            raise CannotSave("the page was deleted meanwhile")
        current = planner.plan(Selection((title,)))[0]
        return AdoptEdit(current.page.title, edit.planned, current)

    for proposal in proposals:
        if proposal.is_failure:
            workspace.record(Outcome(proposal.page.title, Job.ADOPT, "failed", proposal.reason or ""))
    workspace.carry_out([AdoptEdit(p.page.title, p, p) for p in proposals if p.changes_page], plan_again)


def _build(proposal: Proposal) -> object:
    return proposal.survey and (proposal.survey.sheet.build, proposal.fields.keys())


def _summary(proposal: Proposal) -> str:
    parts = ["added the sheet template"] if proposal.template else []
    if proposal.sheet and proposal.survey and proposal.survey.fields:
        parts.append("filled in the sheet from the page's text")
    if proposal.result == "held":
        parts.append("it waits for staff to approve it")
    if proposal.entries and proposal.approves:
        parts.append(f"approved as of {proposal.approved or 'today'}")
    if proposal.entries and proposal.opening:
        parts.append(f"{proposal.kept} BP earned as kept by hand ({proposal.derived} derived)")
    assert proposal.survey
    start = WITH_ENTRIES if proposal.entries else "Drafted"
    return proposal.survey.labels.in_game_words(f"{start}: {'; '.join(parts)}")
