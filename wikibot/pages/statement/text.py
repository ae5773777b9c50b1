"""A sheet's statement page. People read it, and the sheet and entry templates look up their state in it."""

from functools import partial

from wikibot.auditing.context import AuditContext
from wikibot.auditing.offers import claim, on_character, on_purchase
from wikibot.auditing.statement import Statement
from wikibot.pages.findings import render_statement
from wikibot.pages.links import offered
from wikibot.pages.preloads import Preloads
from wikibot.pages.rendering import Wikitext, title_code
from wikibot.pages.statement.entry_labels import labels_by_key, labels_by_values
from wikibot.pages.statement.sameness import comparison

_MOST_ROWS = 100
_MOST_CHANGES = 10
_MOST_PRICE_LINKS = 20
_MOST_REFUSALS = 3
LOOKUP_TEMPLATE = "Wikibot statement"
CHECK_TEMPLATE = "Wikibot check"
CATEGORIES = {
    "draft": ("Draft sheets", "Staff have not approved these sheets yet."),
    "active": ("Approved sheets", "Staff have approved these characters, and they are in play."),
    "paused": ("Paused sheets", "These characters are on a break, and their clocks stand still."),
    "retired": ("Retired sheets", "These characters have left the game."),
    "error": ("Sheets with things to fix", "Each of these sheets links to a note that says what to fix."),
    "review": ("Sheets waiting for staff", "Each of these sheets needs an approval or a decision by staff."),
}
"""The name and description of the category for each status, and for each severity that calls for action."""


def statement_folder(context: AuditContext) -> str:
    return context.titles.normal(f"{context.settings.dashboard}/Statement")


def statement_title(context: AuditContext, page_id: int) -> str:
    """A page keeps its id when it is moved, and a copy of it gets another."""
    return f"{statement_folder(context)}/{page_id}"


def statement_title_code(context: AuditContext) -> Wikitext:
    """The code with which a template works out the same title."""
    return Wikitext(title_code(statement_folder(context)) + "/{{PAGEID}}")


def statement_body(statement: Statement, context: AuditContext, preloads: Preloads | None, log: int) -> str:
    """`log` is the number by which other pages name the character."""
    severities = [finding.severity for finding in statement.open_findings if statement.status != "retired"]
    is_ready = statement.status == "draft" and "error" not in severities
    states = (statement.status, *severities, *(["review"] if is_ready else []))
    has_note = not (statement.declines_messages or context.titles.is_talk(statement.title))
    return render_statement(
        "statement.wiki.j2",
        statement,
        context.settings,
        title=statement_title(context, statement.page_id),
        errors=severities.count("error"),
        reviews=severities.count("review"),
        refusals=statement.refusals[:_MOST_REFUSALS] if statement.status != "retired" else [],
        unpaid=statement.unpaid[-_MOST_ROWS:],
        log=log,
        differs=comparison(statement, context),
        tips=sum(f.severity == "warning" and not f.refusal for f in statement.open_findings)
        * bool(severities),
        categories=[name for state, (name, _) in CATEGORIES.items() if state in states],
        talk=context.titles.talk(statement.title) if has_note else None,
        purchases=statement.purchases[-_MOST_ROWS:],
        price_links={each: on_purchase(statement, each) for each in statement.purchases[-_MOST_PRICE_LINKS:]},
        labels_by_key=labels_by_key(statement.entries, context.vocabulary),
        labels_by_values=labels_by_values(statement.entries, context.vocabulary),
        today=context.today,
        rule_changes=context.games[statement.game].changes[-_MOST_CHANGES:] if statement.game else (),
        links=partial(offered, preloads=preloads),
        claim=claim(statement) if statement.status != "draft" and statement.earned is not None else None,
        for_staff=on_character(statement),
    )
