"""What adoption would do to one page, and why."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Literal

from wikibot.adoption.survey import Survey
from wikibot.adoption.transcript import Unread
from wikibot.auditing.statement import Statement
from wikibot.history.entries import PENDING_CLAIM, entry_text
from wikibot.model.findings import all_read
from wikibot.model.page import Text
from wikibot.parsing.layout import EARNED
from wikibot.wikitext.scanner import scan
from wikibot.words import counted

Result = Literal["adopt", "held", "no-sheet", "done"]
DateSource = Literal["field", "first-revision"]


@dataclass
class Proposal:
    page: Text
    result: Result = "adopt"
    reason: str | None = None
    survey: Survey | None = None
    approves: bool = False
    approved: date | None = None
    approved_from: DateSource | None = None
    kept: int | None = None
    kept_spent: int | None = None
    derived: int | None = None
    """What the records on the wiki add up to, with the approval and without an opening balance."""
    opening: tuple[date, int] | None = None
    after: Statement | None = None
    """The audit of the page with all of this on it."""
    remarks: list[str] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    is_doubted: bool = False
    """Held although its figures are clear, so staff who have checked them can paste the entries."""

    def hold(self, reason: str) -> None:
        self.result, self.reason = "held", reason

    def balance(self, derived: Statement, today: date) -> None:
        """Add the opening entry, given the audit of the page without one."""
        self.derived = derived.earned if derived.status != "draft" else None
        if derived.earned is None and self.survey and self.survey.labels.system.earning:
            faults = [finding for finding in derived.findings if not all_read([finding])]
            self.hold(f"What it has earned is unknown. {faults[0].message}")
            self.is_doubted = False
        elif self.kept is not None and (self.approves or self.kept != self.derived):
            # An opening replaces all that is dated up to it: dated today, it would swallow what staff
            # grant later in the day. So it is yesterday's, less what today has brought already.
            todays = [line for line in derived.ledger if line.date == today and line.source != "creation"]
            self.opening = today - timedelta(days=1), self.kept - sum(line.points for line in todays)

    def confirm(self, after: Statement) -> None:
        """Check the proposal against the audit of the page with all of it."""
        self.after = after
        if claims := sum(finding.code == PENDING_CLAIM.code for finding in after.findings):
            self.remarks.append(
                f"Adoption leaves {counted(claims, 'claim')} on the page pending, for staff to review."
            )
        if self.result != "adopt":
            return
        if (self.opening and after.earned != self.kept) or (self.approves and after.status == "draft"):
            self.hold("The entries would not count on this page. Its audit may show why.")
        elif not self.entries and not self.template:
            self.result, self.reason = "done", "It is approved already."
        elif self.approves and self.kept is None and self.derived is not None:
            self.remarks.append(f"No kept total was found, so it starts with the derived {self.derived} BP.")
        if self.kept_spent is not None and after.spent not in (None, self.kept_spent):
            self.remarks.append(
                f"The page says {self.kept_spent} BP spent, and the build costs {after.spent}."
            )

    @property
    def paste(self) -> list[str]:
        return self.entries_if_sound if self.is_doubted else []

    @property
    def entries(self) -> list[str]:
        return self.entries_if_sound if self.result == "adopt" else []

    @property
    def entries_if_sound(self) -> list[str]:
        approval = [entry_text("approved", self.approved)] if self.approves else []
        return [*approval, *([entry_text("opening", *self.opening)] if self.opening else [])]

    @property
    def template(self) -> str | None:
        if not self.survey or self.survey.fields is None:
            return None
        total = {EARNED: str(self.kept)} if self.opening and self.result == "adopt" else {}
        fields = {**self.survey.fields, **total}
        lines = [f"| {name} = {raw}".replace(" \n", "\n") for name, raw in fields.items()]
        return "\n".join(["{{" + self.survey.labels.system.template, *lines, "}}"])

    def text(self, entries: list[str]) -> str:
        """The page's own text, whole, with the template before it and the entries after it."""
        text, top = self.page.text or "", list(filter(None, [self.template]))
        if not entries or not self.survey:
            return "\n".join([*top, text])
        found = scan(text, self.survey.labels.vocabulary.dialect.tags)
        if found.open_comment is not None or found.open_tags or found.unclosed:
            # At the end of the page, they would be inside whatever the player left open.
            return "\n".join([*top, *entries, text])
        ending = "\n" * text.endswith("\n")
        return "\n".join([*top, text.removesuffix("\n"), *entries]) + ending
