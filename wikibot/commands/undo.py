"""Takes back one run's edits, without touching anything that was edited since."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from wikibot.commands.workspace import Workspace
from wikibot.errors import WikibotError
from wikibot.mediawiki.edits import CannotSave, Change, Edit, Outcome
from wikibot.mediawiki.logs import Contribution, contributions
from wikibot.model.content import ENTRY
from wikibot.model.page import Text
from wikibot.model.summaries import RUN_ID, Job, job_of, run_of
from wikibot.pages.statement.edits import UndoStatement
from wikibot.wikitext.diffing import LineMatcher

_CLOCK_MARGIN = timedelta(days=1)
_MOST_PAIRS = 1_000_000


@dataclass(frozen=True)
class UndoEdit(Edit):
    """Reverses what one run did to one page."""

    job = Job.UNDO
    run: str
    page_id: int
    texts: list[tuple[str | None, str | None]]
    """The text before and after each of the run's edits to the page, newest first. None if it is hidden."""

    def change(self, page: Text) -> Change | None:
        if page.text is None or page.page_id != self.page_id:
            raise CannotSave("the page was moved or deleted meanwhile")
        text, added = page.text, list[str]()
        for before, after in self.texts:
            if before is None or after is None:
                raise CannotSave("a revision is hidden")
            text = taken_back(text, before, after)
            added += (Counter(after.split("\n")) - Counter(before.split("\n"))).elements()
        return Change(text, f"Undo run {self.run}", removes="\n".join(added))


def undo(workspace: Workspace, run: str) -> None:
    client = workspace.source.connection()
    edits: dict[int, list[Contribution]] = defaultdict(list)
    recent = contributions(client, workspace.context.bots, _start_of(run) - _CLOCK_MARGIN)
    for edit in recent:
        if run_of(edit.summary) == run:
            edits[edit.page_id].append(edit)
    if not edits:
        raise WikibotError(
            f"The bot's accounts have no edit from run {run}. Log in as the account that made it."
        )
    for edit in recent:
        if edit.summary.startswith(f"Undo run {run} "):
            edits.pop(edit.page_id, None)
    for id, saved in list(edits.items()):
        if rolls := [edit for edit in saved if job_of(edit.summary) in (Job.CHALLENGE, Job.LOG)]:
            workspace.record(Outcome(rolls[0].title, Job.UNDO, "skipped", "a roll is never taken back"))
            edits[id] = [edit for edit in saved if edit not in rolls]
            if not edits[id]:
                del edits[id]
    statements = {id: edits.pop(id)[0] for id in list(edits) if job_of(edits[id][0].summary) == Job.STATEMENT}
    ids = [id for saved in edits.values() for edit in saved for id in (edit.parent, edit.revision) if id]
    texts = {0: "", **dict(client.revision_texts(ids))}
    reversals = [
        UndoEdit(saved[0].title, run, id, [(texts.get(e.parent), texts.get(e.revision)) for e in saved])
        for id, saved in edits.items()
    ]
    if workspace.gate:
        _require_staff_for_entries(workspace, run, reversals)
    workspace.carry_out(reversals)
    workspace.carry_out(
        [UndoStatement(e.title, workspace.context, run, e.revision) for e in statements.values()]
    )


def _require_staff_for_entries(workspace: Workspace, run: str, edits: list[UndoEdit]) -> None:
    def entries(text: str | None) -> int:
        return sum(use.role == ENTRY for use in workspace.context.reader.read(text or "").uses)

    client = workspace.source.connection()
    has_entries = any(entries(after) > entries(before) for edit in edits for before, after in edit.texts)
    if has_entries and not workspace.context.staff.includes(client.account, client.now().timestamp()):
        raise WikibotError(
            f"Run {run} added staff's entries, which go on counting unless staff remove them."
            " Log in with a staff account."
        )


def taken_back(text: str, before: str, after: str) -> str:
    """Reverse the change from `before` to `after` in a later text, where the lines it made are untouched."""
    if text in (after, before):
        return before
    old, made, now = (version.split("\n") if version else [] for version in (before, after, text))
    # Each difference is a range of lines in `made`, then the range that takes its place in the other text.
    later, ours = (
        [op[1:] for op in LineMatcher(made, other).get_opcodes() if op[0] != "equal"] for other in (now, old)
    )
    if len(later) * len(ours) > _MOST_PAIRS:
        raise CannotSave("too many lines have been edited since")
    result = list(now)
    for start, end, old_start, old_end in reversed(ours):
        is_section = old_start == old_end and any("<!-- wikibot " in line for line in made[start:end])
        touching = [
            op
            for op in later
            if (op[0] < end and op[1] > start)
            or op[:2] == (start, end)
            # Removing a section that has a reply below it would leave the reply without its subject.
            or (is_section and op[0] == end and not "".join(now[op[2] : op[3]]).lstrip().startswith("="))
        ]
        if [(op[0], op[1], now[op[2] : op[3]]) for op in touching] == [(start, end, old[old_start:old_end])]:
            continue  # Someone has taken it back already.
        if touching:
            raise CannotSave("the same lines have been edited, or replied to, since")
        shift = sum((op[3] - op[2]) - (op[1] - op[0]) for op in later if op[1] <= start)
        result[start + shift : end + shift] = old[old_start:old_end]
    return "\n".join(result)


def _start_of(run: str) -> datetime:
    try:
        if re.fullmatch(RUN_ID, run):
            return datetime.strptime(run[:15], "%Y%m%d-%H%M%S").replace(tzinfo=UTC)
    except ValueError:
        pass
    raise WikibotError(f"{run} is not a run id. Each edit summary ends with one, like 20240801-120000-3fa9.")
