"""What the edits that follow from one character's statement have in common."""

from abc import abstractmethod
from dataclasses import dataclass

from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Statement
from wikibot.mediawiki.edits import Edit


@dataclass(frozen=True)
class SheetEdit(Edit):
    """An edit that is right only while the sheet is at the revision that was audited."""

    context: AuditContext
    statement: Statement

    @property
    def depends_on(self) -> dict[str, int | None]:
        return {self.statement.title: self.statement.revision}

    @abstractmethod
    def revised(self, statement: Statement, was_saved: bool) -> "SheetEdit":
        """The same kind of edit for a newer statement. `was_saved` says whether this one reached the wiki."""
