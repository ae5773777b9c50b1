"""Keeps one note on the talk page of each sheet that has, or had, a finding."""

import re
from collections.abc import Iterable
from datetime import date

from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Statement
from wikibot.mediawiki.edits import Change, Edit, Skip
from wikibot.model.findings import Finding
from wikibot.model.page import Text, digest_of
from wikibot.model.summaries import Job
from wikibot.pages.block import Block
from wikibot.pages.findings import render_statement
from wikibot.pages.privacy import require_fit_for
from wikibot.pages.sheet_edit import SheetEdit
from wikibot.words import counted, listed

NOTE = Block("note", keeps_replies_inside=True)
ALERT = re.compile(r"(\d{4}-\d\d-\d\d)\.([0-9a-f]{8})")
"""The value of a note's `alert` attribute: a day and an id."""


class NoteEdit(SheetEdit):
    """Makes the note on a sheet's talk page list the statement's findings."""

    job = Job.NOTE

    def revised(self, statement: Statement, was_saved: bool) -> "NoteEdit":
        return NoteEdit(self.context.titles.talk(statement.title), self.context, statement)

    def change(self, page: Text) -> Change | None:
        statement, settings = self.statement, self.context.settings
        old = NOTE.attributes(page.text)
        if statement.status == "retired" or (old is None and not statement.open_findings):
            return None
        if self.context.titles.is_talk(statement.title):
            raise Skip("the sheet is on a talk page, which has no talk page for its note")
        if statement.declines_messages:
            raise Skip("the sheet opts out of messages")
        require_fit_for(statement, self.title)
        body = render_statement("note.wiki.j2", statement, settings)
        attributes = _attributes(statement, old or {}, self.context.today)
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
        return (
            "Sheet audit" if self.statement.private_pages else f"Sheet audit: {listed(parts) or 'resolved'}"
        )


def note_edits(context: AuditContext, sheets: Iterable[Statement]) -> list[Edit]:
    return [NoteEdit(context.titles.talk(sheet.title), context, sheet) for sheet in sheets]


def error_key(finding: Finding) -> str:
    """The hash by which a note remembers an error.

    Notes on wikis hold these hashes. If this text changes, or a check's code or subject does, players are
    told again of errors that they know about.
    """
    return digest_of(f"({finding.code!r}, {finding.subject!r})", 6)


def _attributes(statement: Statement, old: dict[str, str], today: date) -> dict[str, str]:
    """The marker's `errors`, and its `alert`, which changes only when a new error appears."""
    # A refusal has a notice of its own.
    errors = {error_key(f) for f in statement.open_findings if f.severity == "error" and not f.refusal}
    if not errors:
        return {}
    listing = ",".join(sorted(errors))
    if errors.issubset(old.get("errors", "").split(",")) and ALERT.fullmatch(old.get("alert", "")):
        return {"errors": listing, "alert": old["alert"]}
    return {"errors": listing, "alert": f"{today}.{digest_of(f'{statement.revision} {listing}', 8)}"}
