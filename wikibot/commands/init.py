"""`init`: installs the templates, the forms and the help, and starts the dashboard."""

from collections.abc import Sequence
from dataclasses import replace

from wikibot.edits.status import FirstDashboardEdit, status_text
from wikibot.edits.workspace import Workspace
from wikibot.errors import WikibotError
from wikibot.install.edits import InstallEdit, sealed
from wikibot.install.pages import InstalledPages, chosen_systems
from wikibot.words import nearest

_FIRST_WITH_CHOICES = (1, 37)
"""Before this version, TemplateData refuses a page that offers a field's choices."""


def install(workspace: Workspace, only: Sequence[str], overwrite: bool) -> None:
    """Install the pages with these titles, or all pages if no title is given."""
    context, client = workspace.context, workspace.source.connection()
    dashboard = context.titles.normal(context.settings.dashboard)
    others = context.bots - {client.account}
    is_staff = context.staff.includes(client.account, client.now().timestamp())
    if is_staff and workspace.source.texts([dashboard])[dashboard].author in others:
        # An administrator who upgrades protected pages is not the bot, so the templates must not name them.
        context = replace(context, bots=others)
    pages = InstalledPages(context, chosen_systems(context), client.site.version >= _FIRST_WITH_CHOICES).all()
    known = [*pages, dashboard]
    wanted = [context.titles.normal(title) for title in only] or known
    if unknown := [title for title in wanted if title not in known]:
        raise WikibotError(
            f"init does not install {unknown[0]}. The nearest is {nearest(unknown[0], known)}."
        )
    if not client.site.has_parser_functions:
        workspace.notices.append(
            "This wiki lacks ParserFunctions, so the templates will show raw code. It comes with MediaWiki:"
            " add wfLoadExtension( 'ParserFunctions' ); to LocalSettings.php."
        )
    workspace.carry_out(
        [
            InstallEdit(title, client, sealed(text), overwrite)
            for title, text in pages.items()
            if title in wanted
        ]
    )
    if dashboard in wanted:
        workspace.carry_out([FirstDashboardEdit(dashboard, status_text(workspace.source, context))])
