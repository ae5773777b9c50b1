"""After each run, publishes the games, the characters and the queue, if the wiki has the script."""

from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Report
from wikibot.builder.data_page import DataEdit, as_comment
from wikibot.builder.game_data import Json, game_data
from wikibot.builder.queue import queue_data
from wikibot.commands.workspace import Workspace
from wikibot.features import hooks
from wikibot.model.summaries import Job
from wikibot.pages.preloads import Preloads, installed_preloads


def after(workspace: Workspace, report: Report) -> None:
    context = workspace.context
    if not context.has_script or not (preloads := installed_preloads(workspace.source, context)):
        return
    folder = context.titles.normal(f"{context.settings.dashboard}/Script")
    in_use = {sheet.game for sheet in report.sheets}.union(context.own_games)
    number_of = report.numbering().number_of
    characters = [
        [
            s.title,
            s.destination.created,
            s.game,
            s.page_id,
            number_of(s.page_id),
            "" if s.private_pages else s.owner,
        ]
        for s in report.sheets
        if s.status != "retired"
    ]
    pages: dict[str, tuple[str, object]] = {
        **{
            f"Game/{name}": ("a game's rules", _game(context, name, preloads))
            for name in context.games
            if name in in_use
        },
        "Characters": ("the list of characters", characters),
        "Queue": ("what waits for staff", queue_data(report, context, preloads)),
    }
    with workspace.failing_alone(folder, Job.DASHBOARD):
        workspace.carry_out(
            [DataEdit(f"{folder}/{name}", about, as_comment(data)) for name, (about, data) in pages.items()]
        )


def _game(context: AuditContext, name: str, preloads: Preloads) -> Json:
    game = context.games[name]
    return game_data(game, context) | {
        "blank": preloads.title(f"sheet-{name}"),
        "home": context.titles.join(min(context.namespaces), ""),
        "namespace": min(context.namespaces),
        **{key: value for own in hooks("install", "for_script") for key, value in own(game).items()},
    }
