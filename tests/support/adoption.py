"""Plans an adoption in this process."""

from wikibot.adoption.planner import Planner
from wikibot.auditing.context import AuditContext
from wikibot.config.options import Options
from wikibot.sources.base import Selection
from wikibot.sources.opening import open_source


def proposals(*paths, system=None, **options):
    """By title."""
    options = Options(paths=paths, **options)
    source = open_source(options)
    planner = Planner(source, AuditContext.of(source, options), system)
    return {p.page.title: p for p in planner.plan(Selection(options.pages, options.categories))}


def proposal_for(folder, text, **options):
    (folder / "Wren.wiki").write_text(text, encoding="utf-8")
    return proposals(folder / "Wren.wiki", **options)["Wren"]


def unread_lines(proposal):
    return sorted({unread.line for unread in proposal.unread})
