"""Checks the login and the wiki, and turns proposals into edits.

An entry is staff's word, so none is saved that was not in the plan.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from wikibot.adoption.planner import Planner
from wikibot.adoption.proposal import Proposal
from wikibot.commands.workspace import Workspace
from wikibot.errors import WikibotError
from wikibot.mediawiki.edits import CannotSave, Change, Edit, Outcome, Stale
from wikibot.model.content import ENTRY
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.parsing.vocabulary import own_template
from wikibot.sources.base import Selection
from wikibot.words import listed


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
    if proposal.is_private:
        return "Adopted" if proposal.entries else "Drafted"
    parts = ["added the sheet template"] if proposal.template else []
    if proposal.sheet and proposal.survey and proposal.survey.fields:
        parts.append("filled in the sheet from the page's text")
    if proposal.result == "held":
        parts.append("it waits for staff to approve it")
    if proposal.entries and proposal.approves:
        parts.append(f"approved as of {proposal.approved or 'today'}")
    if proposal.entries and proposal.opening:
        assert proposal.survey
        kept = proposal.survey.labels.game.currency.amount(proposal.kept or 0)
        parts.append(f"{kept} earned as kept by hand ({proposal.derived} derived)")
    start = "Adopted" if proposal.entries else "Drafted"
    return f"{start}: {'; '.join(parts)}"


def notices(workspace: Workspace, proposals: list[Proposal]) -> Iterator[str]:
    yield from workspace.source.notices
    if not proposals:
        yield "No sheet waits for adoption. Choose pages that have no template with --page or --category."
    if any(proposal.approves and not proposal.approved for proposal in proposals):
        yield "A plain file has no first revision to date an approval by, so here it counts from today."
    if missing := _missing_templates(workspace, proposals):
        yield f"The wiki has no {listed(missing)}. Run wikibot init first, or the pages will show red links."
    if any(proposal.entries for proposal in proposals):
        yield _login_notice(workspace)


def _is_staff(workspace: Workspace) -> bool:
    return workspace.context.staff.includes(workspace.source.account, workspace.source.now().timestamp())


def _login_notice(workspace: Workspace) -> str:
    account, staff = workspace.source.account, workspace.context.settings.staff
    rule = "Entries count only when a staff account saves them"
    if not workspace.source.is_writable:
        return f"{rule}: to adopt these pages, run adopt on the wiki under a staff login."
    if _is_staff(workspace):
        return f"{rule}. {account} is staff, so these will count in that name."
    members = f"a member of {listed(staff.groups, 'or')}" if staff.groups else "an account named as staff"
    but = (
        f" who is not in {listed(staff.except_groups, 'or')}" if staff.groups and staff.except_groups else ""
    )
    return (
        f"{rule}, and {f'{account} is not staff' if account else 'nobody is logged in'}. To apply this, set"
        f" WIKIBOT_USERNAME and WIKIBOT_PASSWORD to a bot password of {members}{but}."
    )


def require_staff(workspace: Workspace) -> None:
    if not _is_staff(workspace):
        raise WikibotError(f"Nothing was saved. {_login_notice(workspace)}")


def _missing_templates(workspace: Workspace, proposals: list[Proposal]) -> list[str]:
    if not workspace.source.is_writable:
        return []
    names = {p.survey.labels.game.template for p in proposals if p.survey and p.template}
    names |= {own_template(ENTRY, p.spelling.currency) for p in proposals if p.entries}
    pages = workspace.source.texts(f"Template:{name}" for name in sorted(names))
    return [page.title for page in pages.values() if page.text is None]
