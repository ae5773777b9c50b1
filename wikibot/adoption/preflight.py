"""What an adoption needs of the login and of the wiki."""

from collections.abc import Iterator

from wikibot.adoption.proposal import Proposal
from wikibot.edits.workspace import Workspace
from wikibot.errors import WikibotError
from wikibot.model.content import ENTRY
from wikibot.parsing.vocabulary import STANDARD_TEMPLATES
from wikibot.words import listed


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
    return workspace.game.staff.includes(workspace.source.account, workspace.source.now().timestamp())


def _login_notice(workspace: Workspace) -> str:
    account, staff = workspace.source.account, workspace.game.settings.staff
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
    names = {p.survey.labels.system.template for p in proposals if p.survey and p.template}
    names |= {STANDARD_TEMPLATES[ENTRY] for proposal in proposals if proposal.entries}
    pages = workspace.source.texts(f"Template:{name}" for name in sorted(names))
    return [page.title for page in pages.values() if page.text is None]
