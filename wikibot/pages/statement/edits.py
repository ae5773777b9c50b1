"""Keeps a statement page for each sheet.

The templates believe whatever such a page says once the bot has saved it last. So the bot never saves
another person's markup there: what people add is kept below the statement, as plain text.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Report, Statement
from wikibot.mediawiki.client import text_if_available
from wikibot.mediawiki.edits import Change, Edit, is_done
from wikibot.model.page import Text, digest_of
from wikibot.model.summaries import Job
from wikibot.pages.block import Block
from wikibot.pages.preloads import Preloads
from wikibot.pages.privacy import private_statement_title, require_fit_for
from wikibot.pages.rendering import render_wikitext, title_code
from wikibot.pages.sheet_edit import SheetEdit
from wikibot.pages.statement.text import (
    LOOKUP_TEMPLATE,
    statement_body,
    statement_folder,
    statement_title,
    statement_title_code,
)
from wikibot.sources.base import Source
from wikibot.sources.cache import CacheTable
from wikibot.wikitext.titles import TEMPLATE

STATEMENT = Block("statement")
# Without the empty <onlyinclude>, a template would get the whole page for each value.
_NO_STATEMENT = (
    "<onlyinclude></onlyinclude>There is no statement here now."
    " If the sheet still exists, the bot will check it again."
)


@dataclass(frozen=True)
class StatementEdit(SheetEdit):
    """Makes a sheet's statement page show its statement."""

    job = Job.STATEMENT
    preloads: Preloads | None
    log: int

    @property
    def shown_on(self) -> int:
        return self.statement.page_id

    def revised(self, statement: Statement, was_saved: bool) -> "StatementEdit":
        return replace(self, statement=statement)

    def change(self, page: Text) -> Change | None:
        sheet, preloads = self.statement, self.preloads
        if sheet.private_pages and self.title == statement_title(self.context, sheet.page_id):
            body = render_wikitext(
                "private_statement.wiki.j2", sheet=sheet, full=private_statement_title(sheet), log=self.log
            )
        else:
            require_fit_for(sheet, self.title)
            preloads = preloads and preloads._replace(is_discreet=bool(sheet.private_pages))
            body = statement_body(sheet, self.context, preloads, self.log)
        return _put(page, body, f"Statement of {self.statement.title}", self.context)


@dataclass(frozen=True)
class WithdrawStatement(Edit):
    """Empties the statement page of a sheet that was deleted or closed, or that could not be audited."""

    job = Job.STATEMENT
    context: AuditContext

    @property
    def shown_on(self) -> int | None:
        page_id = self.title.rpartition("/")[2]
        return int(page_id) if page_id.isdecimal() else None

    def change(self, page: Text) -> Change | None:
        if STATEMENT.attributes(page.text) is None:
            return None
        return _put(page, _NO_STATEMENT, "The sheet is gone, or could not be checked", self.context)


@dataclass(frozen=True)
class UndoStatement(WithdrawStatement):
    """Empties a statement page that a run saved last. An earlier text may be a vandal's, so none returns."""

    job = Job.UNDO
    run: str
    revision: int

    def change(self, page: Text) -> Change | None:
        if page.revision != self.revision:
            return None
        return _put(page, _NO_STATEMENT, f"Undo run {self.run}", self.context)


def lookup_code(source: Source, context: AuditContext) -> str | None:
    """The text of the template that reads statement pages, if the wiki has it."""
    title = context.titles.join(TEMPLATE, LOOKUP_TEMPLATE)
    return text_if_available(source.texts([title])[title]) or None


def lookup_warning(code: str, context: AuditContext, account: str | None) -> str | None:
    """Why the template would not show the statements that this account saves, if it would not."""
    opening = f"Sheets cannot show their state, because Template:{LOOKUP_TEMPLATE}"
    if statement_title_code(context) not in code:
        return f"{opening} does not read the pages under {statement_folder(context)}. Run init --apply."
    if account and not re.search(rf"\|{re.escape(title_code(account))}[|=]", code):
        return f"{opening} does not know {account} as the bot. Add it to bot_accounts, and run init --apply."
    return None


def statement_edits(
    source: Source, context: AuditContext, report: Report, preloads: Preloads | None, left_over: Iterable[str]
) -> list[Edit]:
    """The edits for these sheets, and for the titles in `left_over`, apart from those that are done."""
    log_of = report.numbering().number_of
    edits: list[Edit] = [
        StatementEdit(title, context, s, preloads, log_of(s.page_id))
        for s in report.sheets
        for title in (
            *[private_statement_title(s)] * bool(s.private_pages),
            statement_title(context, s.page_id),
        )
    ]
    edits += (WithdrawStatement(title, context) for title in left_over)
    if not source.client or not source.cache:
        return edits
    done = source.cache.table("statement pages", context.settings, sorted(context.bots))
    return _not_yet_done({edit.title: edit for edit in edits}, source, done, context)


def left_over_titles(source: Source, context: AuditContext, report: Report) -> list[str]:
    """The statement pages that belong to no sheet in a report of the whole game."""
    used = {statement_title(context, sheet.page_id) for sheet in report.sheets}
    return [title for title in source.subpages(statement_folder(context)) if title not in used]


def _not_yet_done(
    edits: dict[str, Edit], source: Source, done: CacheTable, context: AuditContext
) -> list[Edit]:
    """Leave out the edits that would change nothing. The cache spares reading and making each page again."""
    versions = source.versions(list(edits))
    marks = {t: f"{version} {_digest(edits[t], context)}".encode() for t, version in versions.items()}
    unchanged = {t for t, cached in zip(marks, done.each(list(marks)), strict=True) if cached == marks[t]}
    pages = source.texts(marks.keys() - unchanged)
    right = {title: marks[title] for title, page in pages.items() if is_done(edits[title], page)}
    done.put(right)
    return [edit for title, edit in edits.items() if title not in unchanged and title not in right]


def _digest(edit: Edit, context: AuditContext) -> str:
    """A digest of what a page's text is made from, apart from the settings."""
    if not isinstance(edit, StatementEdit):
        return ""
    has_begun = [entry.day <= context.today for entry in edit.statement.entries]
    return digest_of(repr((edit.statement, has_begun, edit.preloads, edit.log)))


def _put(page: Text, body: str, summary: str, context: AuditContext) -> Change:
    old = STATEMENT.attributes(page.text) or {}
    # After a rollback or a protection the text is right, but the wiki saves only a text that differs.
    is_bots = page.author is None or page.author in context.bots
    replaces = old.get("replaces", "") if is_bots else str(page.revision)
    attributes = {"replaces": replaces} if replaces.isdecimal() else {}
    return STATEMENT.put_first(page.text, body, summary, attributes)
