"""Writes the four bot-kept fields, and no other byte."""

from wikibot.auditing.context import Game
from wikibot.auditing.statement import Report, Statement
from wikibot.edits.workspace import SheetEdit, Workspace
from wikibot.mediawiki.edits import CannotSave, Change, Edit, Skip, Stale
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.wikitext.editing import set_fields
from wikibot.wikitext.scanner import PastLimit
from wikibot.words import signed


class CountsEdit(SheetEdit):
    job = Job.COUNTS

    def __init__(self, workspace: Workspace, statement: Statement, allow_decrease: bool) -> None:
        super().__init__(workspace, statement)
        self._allow_decrease = allow_decrease

    def mark_saved(self) -> None:
        # If staff took BP away and the wiki merged that in, the figure that is too high is this edit's own.
        self._allow_decrease = True

    def change(self, page: Text) -> Change | None:
        statement, counts = self.statement, self.statement.counts
        if page.text is None or page.revision != statement.revision:
            raise Stale
        if not counts.due:
            return None
        if counts.held and not self._allow_decrease:
            raise Skip(
                f"held for staff: BP earned would fall from {counts.written_earned} to {statement.earned}"
                " with no staff entry behind it; --allow-decrease lets it through"
            )
        try:
            return Change(with_counts(page.text, counts.due, self.workspace.game), _summary(statement))
        except PastLimit as limit:
            raise CannotSave(f"with its counts, the page would be past a limit: {limit}") from None


def count_edits(workspace: Workspace, report: Report, allow_decrease: bool) -> list[Edit]:
    return [CountsEdit(workspace, sheet, allow_decrease) for sheet in report.sheets if sheet.counts.due]


def with_counts(text: str, due: dict[str, str], game: Game) -> str:
    use = game.reader.read(text).sheets[0]
    values, _ = game.assemblers[use.role].sorter.sort(use)
    written = {
        values[name].written
        if name in values
        else game.vocabulary.theirs(use.role, name, use.template): value
        for name, value in due.items()
    }
    return set_fields(text, use.start, written, game.vocabulary.dialect.tags)


def _summary(statement: Statement) -> str:
    standing = f"{statement.earned} BP earned, {statement.spent} spent, Fortune {statement.fortune}"
    reasons = [f"{signed(line.points)} {line.reason[:60]} ({line.date})" for line in statement.counts.changes]
    if not reasons:
        return f"Counts brought up to date: {standing}"
    more = [f"{earlier} earlier"] if (earlier := statement.counts.earlier_changes) else []
    return f"{standing}: {'; '.join([*more, *reasons])}"
