"""Keeps one note on the talk page of each sheet that has, or had, a finding."""

import re
from datetime import date

from wikibot.auditing.statement import Report, Statement
from wikibot.edits.block import Block
from wikibot.edits.workspace import SheetEdit, Workspace
from wikibot.mediawiki.edits import CannotSave, Change, Edit, Skip
from wikibot.model.page import Text, digest_of
from wikibot.model.summaries import Job
from wikibot.reports.note import note_body
from wikibot.words import counted, listed

NOTE = Block("note", takes_replies=True)
ALERT = re.compile(r"(\d{4}-\d\d-\d\d)\.([0-9a-f]{8})")


class NoteEdit(SheetEdit):
    job = Job.NOTE

    def title_for(self, statement: Statement) -> str:
        return self.workspace.game.titles.talk(statement.title)

    def change(self, page: Text) -> Change | None:
        statement, settings = self.statement, self.workspace.game.settings
        old = NOTE.attributes(page.text)
        if statement.status == "retired" or (old is None and not statement.open_findings):
            return None
        if self.workspace.game.titles.is_talk(statement.title):
            raise Skip("the sheet is on a talk page, which has no talk page for its note")
        if statement.declines_messages:
            raise Skip("the sheet opts out of messages")
        refuse_redirect(page, self.workspace.source.dialect.redirect_words)
        body = note_body(statement, settings)
        attributes = _attributes(statement, old or {}, self.workspace.game.today)
        return NOTE.put(
            page.text, body, self._summary, heading=settings.wording.heading, attributes=attributes
        )

    @property
    def _summary(self) -> str:
        nouns = {"error": "error", "review": "point for review", "warning": "warning"}
        severities = [finding.severity for finding in self.statement.open_findings]
        plurals = {"review": "points for review"}
        parts = [
            counted(severities.count(s), noun, plurals.get(s)) for s, noun in nouns.items() if s in severities
        ]
        return f"Sheet audit: {listed(parts) or 'resolved'}"


def note_edits(workspace: Workspace, report: Report) -> list[Edit]:
    return [NoteEdit(workspace, sheet) for sheet in report.sheets]


def refuse_redirect(page: Text, words: tuple[str, ...]) -> None:
    if re.match(rf"(?i)\s*+(?:{'|'.join(map(re.escape, words))})\s*+:?\s*+\[\[", page.text or ""):
        raise CannotSave("the page is a redirect, where nobody would see the message")


def _attributes(statement: Statement, old: dict[str, str], today: date) -> dict[str, str]:
    """The note's errors, and the day and id of the last time that a new one appeared. Notices go by those."""
    errors = {digest_of(repr(f.identity))[:6] for f in statement.open_findings if f.severity == "error"}
    if not errors:
        return {}
    listing = ",".join(sorted(errors))
    if errors.issubset(old.get("errors", "").split(",")) and ALERT.fullmatch(old.get("alert", "")):
        return {"errors": listing, "alert": old["alert"]}
    return {"errors": listing, "alert": f"{today}.{digest_of(f'{statement.revision} {listing}')[:8]}"}
