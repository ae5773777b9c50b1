"""`init`: installs the templates, the forms and the help, starts the dashboard, and protects what it can."""

from collections.abc import Sequence
from dataclasses import replace

from wikibot.auditing.context import AuditContext
from wikibot.commands.workspace import Workspace
from wikibot.errors import WikibotError
from wikibot.features import hooks
from wikibot.mediawiki.edits import Edit
from wikibot.mediawiki.pages import protected_pages
from wikibot.mediawiki.site import INTERFACE, OWN_STYLES, PROTECT
from wikibot.model.groups import BOT_GROUP
from wikibot.model.summaries import Job
from wikibot.pages.dashboard.edits import IndexEdit, dashboard_target
from wikibot.pages.dashboard.status import FirstDashboardEdit, ProtectedDashboardEdit, status_text
from wikibot.pages.install.edits import InstallEdit, is_current, outdated_pages, sealed
from wikibot.pages.install.pages import STATE_TEMPLATE, InstalledPages, chosen_games, installed_among
from wikibot.pages.preloads import Preloads, installed_preloads
from wikibot.pages.statement.edits import lookup_warning
from wikibot.sources.base import Source
from wikibot.wikitext.titles import MEDIAWIKI
from wikibot.words import counted, nearest

_RUN_INIT = (
    "Some templates are out of date, and are protected or were changed by a person. Run wikibot init --apply"
    " under an administrator's login, which lists any that it leaves alone."
)


def install(workspace: Workspace, only: Sequence[str], overwrite: bool) -> None:
    """Install the pages with these titles, or all pages if no title is given."""
    source, context, client = workspace.source, workspace.context, workspace.source.connection()
    site = client.site
    dashboard = context.titles.normal(context.settings.dashboard)
    is_admin, is_bot = "sysop" in site.own_groups, BOT_GROUP in site.own_groups
    bot = the_bot(source, context) if is_admin else client.account
    if is_admin and bot not in (None, client.account):
        # An administrator who installs the pages is not the bot, so the templates must not name them.
        context = replace(context, bots=context.bots - {client.account})
    # The forms stay where they are, unless an earlier bot has them. The bot starts them in its own space.
    place = installed_preloads(source, context)
    if not place or place.account not in (None, bot):
        place = Preloads(None if is_admin and not is_bot else bot)
    is_anothers = place.account not in (None, client.account)
    needs = {
        PROTECT: is_admin,
        INTERFACE: is_admin and not place.account,
        OWN_STYLES: place.account == client.account,
    }
    if advice := site.missing_grants(*filter(needs.get, needs)):
        if workspace.gate:
            raise WikibotError(f"Nothing was saved, because this login lacks a grant: {advice}.")
        workspace.notices.append(f"This login lacks a grant: {advice}.")
    installed = InstalledPages.of(source, context, chosen_games(source, context), place)
    kept_by_bot = installed.preloads() if is_anothers else {}
    pages = {title: text for title, text in installed.all().items() if title not in kept_by_bot}
    known = [*pages, dashboard]
    wanted = [context.titles.normal(title) for title in only] or known
    if unknown := [title for title in wanted if title not in known]:
        raise WikibotError(
            f"init does not install {unknown[0]}. The nearest is {nearest(unknown[0], known)}."
        )
    if not site.has_parser_functions:
        workspace.notices.append(
            "This wiki lacks ParserFunctions, so the templates will show raw code. It comes with MediaWiki:"
            " add wfLoadExtension( 'ParserFunctions' ); to LocalSettings.php."
        )
    for name in filter(None, (installed.their_template(game.id) for game in installed.games)):
        if STATE_TEMPLATE not in installed.existing.get(name, ""):
            workspace.notices.append(
                f"To show each sheet's state, add {{{{{STATE_TEMPLATE}}}}} to Template:{name}."
            )
    edits = (InstallEdit(title, client, sealed(text), overwrite) for title, text in pages.items())
    workspace.carry_out([edit for edit in edits if edit.title in wanted])
    if not only and not context.index.saved and not context.index.pages:
        index = context.upgraded(client.now().timestamp()).index
        workspace.carry_out([IndexEdit(context.index_title, index)])
    to_protect = list(installed.templates()) if is_admin else []
    if dashboard in wanted and is_admin and bot:
        workspace.carry_out([ProtectedDashboardEdit(dashboard, bot)])
        is_ready = not any(o.title == dashboard and o.reason for o in workspace.outcomes)
        to_protect += [dashboard] * is_ready
    elif dashboard in wanted:
        workspace.carry_out([FirstDashboardEdit(dashboard, status_text(source, context))])
        workspace.notices.append(
            "The dashboard is not protected, because init cannot tell which account is the bot. Name it in"
            " bot_accounts, and run init again."
            if is_admin
            else "To protect the templates and the dashboard, make the bot an administrator and run init."
        )
    _protect(workspace, [title for title in to_protect if title in wanted])
    for job in () if only else hooks("install", "after_init"):
        job(workspace, context)


def refresh(workspace: Workspace, preloads: Preloads | None) -> str | None:
    """Bring the installed pages up to the rules in force. Returns what is left for the admin to do."""
    edits = outdated_pages(workspace.source, workspace.context, preloads)
    allowed = _within_rights(workspace, edits)
    workspace.carry_out(allowed)
    return _RUN_INIT if len(allowed) < len(edits) else None


def _within_rights(workspace: Workspace, edits: Sequence[Edit]) -> list[Edit]:
    client = workspace.source.connection()
    rights, namespace = client.site.rights, workspace.context.titles.split
    is_protected = (
        {} if "editprotected" in rights else protected_pages(client, [edit.title for edit in edits])
    )
    return [
        edit
        for edit in edits
        if not is_protected.get(edit.title) and (INTERFACE in rights or namespace(edit.title)[0] != MEDIAWIKI)
    ]


def upgrade(workspace: Workspace, lookup: str) -> str | None:
    """Install the pages again if they are of an older format, or were made for the bot's old name.

    `lookup` is the text of the template that reads statements. Returns what is left for the admin to do.
    """
    source, context = workspace.source, workspace.context
    client, place = source.connection(), installed_preloads(source, context)
    is_renamed = BOT_GROUP in client.site.own_groups and lookup_warning(lookup, context, client.account)
    if not client.account or (is_current(lookup) and not is_renamed):
        return None
    if place and not is_renamed:
        return _RUN_INIT
    if not place or place.account:
        place = Preloads(client.account)
        if advice := client.site.missing_grants(OWN_STYLES):
            return f"Staff have no links, because the bot lacks a grant: {advice}."
    chosen = chosen_games(source, context)
    games = installed_among(chosen, source, context)
    pages = InstalledPages.of(source, context, games or chosen, place).all()
    due: list[Edit] = [InstallEdit(title, client, sealed(text)) for title, text in pages.items()]
    dashboard = source.texts([context.settings.dashboard])[context.settings.dashboard]
    if dashboard_target(source, dashboard)[1]:
        due.append(ProtectedDashboardEdit(dashboard.title, client.account))
    edits = _within_rights(workspace, due)
    # The entries' preload comes last, so that an upgrade which is cut short is taken up again.
    last = context.titles.normal(place.title("entry"))
    workspace.carry_out(sorted(edits, key=lambda edit: edit.title == last))
    return _RUN_INIT if len(edits) < len(due) else None


def the_bot(source: Source, context: AuditContext) -> str | None:
    """Return the account under which the bot runs, as far as an administrator's login can tell."""
    named = [context.titles.user_name(name) for name in context.settings.bot_accounts]
    if BOT_GROUP in source.connection().site.own_groups:
        return source.account
    others = context.bots - {source.account}
    editors = [
        page.author for page in source.texts([context.index_title, context.settings.dashboard]).values()
    ]
    guesses = ([e for e in editors if e in others], named, list(others))
    return next((found[0] for found in guesses if len(set(found)) == 1), None)


def _protect(workspace: Workspace, titles: list[str]) -> None:
    is_protected, gate = protected_pages(workspace.source.connection(), titles), workspace.gate
    if not gate:
        if due := [title for title in titles if not is_protected.get(title)]:
            workspace.notices.append(f"It would protect {counted(len(due), 'page')}.")
        return
    done = 0
    for title in (title for title, is_done in is_protected.items() if not is_done):
        with workspace.failing_alone(title, Job.INIT):
            gate.protect(title)
            done += 1
    workspace.notices += [f"It protected {counted(done, 'page')}."] * bool(done)
