"""Adoptions that staff ask for on the wiki.

Staff append a line such as "* Adopt [[:Category:Heroes]]" to a subpage of the dashboard. The bot drafts
those pages, and appends its answer. That ends with the last revision that it covers, so each request is
carried out once.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wikibot.adoption.planner import Planner
from wikibot.adoption.proposal import Proposal
from wikibot.adoption.saving import save_proposals
from wikibot.auditing.context import AuditContext
from wikibot.commands.workspace import Workspace
from wikibot.mediawiki.edits import Change, Edit, Outcome
from wikibot.mediawiki.revisions import newest_revisions
from wikibot.model.page import Revision, Text
from wikibot.model.summaries import Job
from wikibot.pages.rendering import link
from wikibot.sources.base import NoSuchSheet, Selection
from wikibot.wikitext.quoting import quote
from wikibot.wikitext.titles import CATEGORY
from wikibot.words import counted, shortened

_REQUEST = re.compile(r"(?im)^\* *adopt\b(.*)")
_LINK = re.compile(r"\[\[:?([^\[\]|]*)[^\[\]]*\]\]")
_ANSWERED = re.compile(r"<!-- answered up to revision (\d+) -->")
_MOST_LISTED = 200


@dataclass(frozen=True)
class _AnswerEdit(Edit):
    """Appends the bot's answer to the requests up to a revision."""

    job = Job.ADOPT
    lines: tuple[str, ...]
    revision: int

    def change(self, page: Text) -> Change | None:
        marker = f"<!-- answered up to revision {self.revision} -->"
        answer = "\n".join(self.lines) + marker
        if (page.text or "").endswith(answer):
            return None
        return Change(f"{page.text or ''}\n{answer}", "Answer staff's request")


def requests_title(context: AuditContext) -> str:
    return context.titles.normal(f"{context.settings.dashboard}/Adoption")


def before(workspace: Workspace) -> None:
    title = requests_title(workspace.context)
    with workspace.failing_alone(title, Job.ADOPT):
        workspace.source.when_changed(title, lambda: _answer_requests(workspace.unkept()))


def _answer_requests(workspace: Workspace) -> None:
    """Draft the pages that staff have asked for since the last answer. Each then waits for approval."""
    if not workspace.source.client:
        return
    title, pending = requests_title(workspace.context), list(_open_requests(workspace))
    lines = [line for _, target in pending for line in _carry_out(workspace, target)]
    if pending:
        answer = _AnswerEdit(title, tuple(lines), pending[-1][0].id)
        workspace.carry_out([answer], lambda edit, was_saved: None)


def _open_requests(workspace: Workspace) -> Iterator[tuple[Revision, str]]:
    """Yield each title that staff have appended. Tidying or restoring a player's line requests nothing."""
    source, context = workspace.source, workspace.context
    revisions, answered = list(newest_revisions(source.connection(), requests_title(context))), 0
    if answer := next((r for r in revisions if context.is_signed_by_bot(r, Job.ADOPT)), None):
        markers = _ANSWERED.findall(source.revision_texts([answer.id]).get(answer.id, ""))
        # After an import, the marker's number is not that of an earlier revision of this page.
        earlier = (r.id for r in revisions if r.id < answer.id and [str(r.id)] == markers[-1:])
        answered = next(earlier, answer.id)
    for revision in reversed(revisions):
        if (
            revision.id > answered
            and context.staff.saved(revision)
            and not (revision.is_undo or revision.job)
        ):
            texts = {0: ""} | source.revision_texts([id for id in (revision.parent, revision.id) if id])
            old, new = texts.get(revision.parent), texts.get(revision.id, "")
            if old is not None and new.startswith(old):
                for line in _REQUEST.findall(new, len(old)):
                    yield from ((revision, name.strip()) for name in _LINK.findall(line) or [line])


def _carry_out(workspace: Workspace, target: str) -> list[str]:
    """Draft a page or a category's pages, and return the lines of the answer."""
    context, earlier = workspace.context, len(workspace.outcomes)
    is_category = context.titles.split(target)[0] == CATEGORY
    planner = Planner(workspace.source, context, None, drafts_only=True)
    try:
        if not target or re.search(r"[<>\[\]{}|#]", target):
            raise NoSuchSheet("That is not the title of a page or a category.")
        proposals = planner.plan(Selection((), (target,)) if is_category else Selection((target,)))
    except NoSuchSheet as error:
        return [f"*: '''Nothing was adopted for “{quote(shortened(target, 100))}”.''' {quote(str(error))}"]
    save_proposals(workspace, planner, proposals)
    outcomes = {outcome.title: outcome for outcome in workspace.outcomes[earlier:]}
    results = [(p.page.title, _result(p, outcomes.get(p.page.title))) for p in proposals]
    others = [f"*:* {link(title)}: {quote(shortened(why, 300))}" for title, why in results if why]
    drafts = counted(len(results) - len(others), "page waits", "pages wait")
    more = [f"*:* And {len(others) - _MOST_LISTED} more."] * (len(others) > _MOST_LISTED)
    dashboard = link(context.settings.dashboard, "the dashboard")
    return [f"*: '''{link(target)}:''' {drafts} for approval on {dashboard}.", *others[:_MOST_LISTED], *more]


def _result(proposal: Proposal, outcome: Outcome | None) -> str | None:
    """Say why a page does not wait for approval as an adopted draft, unless it does."""
    if outcome and outcome.status in ("failed", "skipped"):
        return f"It was not saved: {outcome.reason.rstrip('.')}."
    reason = (
        "It is private, so only the command wikibot adopt says why."
        if proposal.is_private
        else proposal.reason
    )
    return None if proposal.is_held_draft else reason
