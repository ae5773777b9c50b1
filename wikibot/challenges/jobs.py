"""The part of `run` that answers challenges: one edit for each scene, then notices, and then the logs."""

from collections.abc import Iterable, Iterator

from wikibot.challenges.edits import ChallengeEdit, LogEdit
from wikibot.challenges.logs import LogPage, empty_log_at, log_pages, waiting_line
from wikibot.challenges.page import ScenePage
from wikibot.challenges.records import TEMPLATE_NAME, as_value
from wikibot.challenges.scene import NOT_ROLLED, Adjudicator, DiceFor, fresh_dice
from wikibot.challenges.sheets import PastSheets
from wikibot.challenges.store import ChallengeStore
from wikibot.challenges.update import SceneUpdate
from wikibot.commands.workspace import Workspace
from wikibot.limits import PAGE_CHARACTERS
from wikibot.mediawiki.edits import CannotSave, Change, Edit, Skip, as_saved
from wikibot.mediawiki.pages import PageInfo, pages_by_id, pages_by_title
from wikibot.model.page import day_of, digest_of
from wikibot.model.summaries import Job
from wikibot.pages.notices import NoticeEdit, unsent
from wikibot.pages.statement.text import statement_folder
from wikibot.wikitext.scanner import PastLimit

_ROOM_FOR_OUTCOME = 1000


def before(workspace: Workspace) -> None:
    workspace.source.when_users_changed(TEMPLATE_NAME, lambda: _answer_challenges(workspace.unkept()))


def _answer_challenges(workspace: Workspace) -> None:
    source = workspace.source
    if not source.client or not source.cache:
        return
    store = ChallengeStore(source.client, source.cache, workspace.context)
    _Answering(workspace, store).run()
    if store.known != store.saved:
        # An answer on one page has settled a challenge on another.
        _Answering(workspace, ChallengeStore(source.client, source.cache, workspace.context)).run()


class _Answering:
    """One round of answers. It believes in a roll only after reading it back from the wiki."""

    def __init__(self, workspace: Workspace, store: ChallengeStore) -> None:
        self._workspace, self._store = workspace, store
        self._client, self._context = workspace.source.connection(), workspace.context
        self._dice = fresh_dice() if workspace.gate else None

    def run(self) -> None:
        pages: list[PageInfo] = []
        with self._workspace.failing_alone(self._context.settings.dashboard, Job.LOG):
            # Sheets believe a statement page that the bot saved last, so it answers nothing on one.
            statements = f"{statement_folder(self._context)}/"
            pages = [page for page in self._store.open() if not page.title.startswith(statements)]
        readable = []
        for page in pages:
            # Every record must be known before any request is judged.
            with self._workspace.failing_alone(page.title, Job.CHALLENGE):
                self._store.history(page)
                readable.append(page)
        for page in sorted(readable, key=lambda page: page.latest):
            with self._workspace.failing_alone(page.title, Job.CHALLENGE):
                self._answer(page)
        logs = self._outdated_logs()
        with self._workspace.failing_alone(self._context.settings.dashboard, Job.NOTICE):
            self._workspace.carry_out(
                unsent(self._workspace.source, self._context, self._notices(logs.values()))
            )
        self._workspace.carry_out(
            [self._log_edit(title, page) for title, page in logs.items()], self._log_again
        )

    def _answer(self, page: PageInfo) -> None:
        if edit := self._plan(page):
            self._workspace.carry_out([edit], self._plan_again)
            for saved in pages_by_id(self._client, [page.id]) if self._workspace.gate else ():
                self._store.history(saved)

    def _plan(self, page: PageInfo) -> ChallengeEdit | None:
        store, source = self._store, self._workspace.source
        history = store.history(page)
        if history.text is None:
            raise CannotSave("the wiki could not give the page's text")
        # The sheets are read after the page, so they cannot be older than any of its requests.
        sheets = PastSheets(source, self._context)

        def answered(scene: ScenePage, dice: DiceFor | None) -> Change | None:
            adjudicator = Adjudicator(self._context, sheets, dice, store.known, page.id, page.title)
            return SceneUpdate(scene, history, store.records_of(page), adjudicator).change()

        try:
            scene = ScenePage(history.text, source.dialect)
            # If only a short answer fitted on the page, the wiki would refuse some outcomes and keep others.
            if change := answered(scene, None):
                size = len(change.text.encode()) + _ROOM_FOR_OUTCOME * change.text.count(NOT_ROLLED)
                if size > min(PAGE_CHARACTERS, source.page_bytes or PAGE_CHARACTERS):
                    raise Skip("the page is too long for its challenges to be answered")
                rolled = answered(scene, self._dice)
                change = rolled and rolled._replace(unrolled=change.text)
        except PastLimit as limit:
            raise Skip(f"its challenges are not read, because {limit}") from None
        if change is None:
            store.mark_settled(page)
            return None
        return ChallengeEdit(page.title, page.latest, page.id, change)

    def _plan_again(self, edit: Edit, was_saved: bool) -> Edit | None:
        assert isinstance(edit, ChallengeEdit)
        if not (pages := pages_by_id(self._client, [edit.page_id])):
            raise Skip("the page is gone")
        return self._plan(pages[0])

    def _outdated_logs(self) -> dict[str, LogPage]:
        """A log's later pages come first, so that a record which moves on is never missing from both."""
        saved, context = self._store.logs, self._context
        # A log that the bot made only to list a wait is emptied afterwards.
        pages = {
            title: page for title in saved if saved[title].digest and (page := empty_log_at(title, context))
        }
        # Logs are public, so a record from a page that visitors cannot read stays on that page alone.
        known, logged = self._store.known.values(), self._store.logged
        private = self._workspace.source.private(sorted({r.title for r in known if r.id not in logged}))
        pages |= log_pages((r for r in known if r.id in logged or r.title not in private), context)
        return {
            title: page
            for title, page in sorted(pages.items(), key=lambda item: -item[1].number)
            if title not in saved or saved[title].digest != digest_of(as_saved(page.text(context)))
        }

    def _notices(self, logs: Iterable[LogPage]) -> Iterator[NoticeEdit]:
        """Opponents are told before their logs list the wait, so a run that is cut short forgets nobody."""
        sheets = PastSheets(self._workspace.source, self._context)
        for record in (record for log in logs if log.sheet for record in log.waits):
            opponent = sheets(record.versus_sheet, record.moment)
            if opponent and opponent.recipient != record.by:
                day = str(day_of(record.moment[0]))
                text = (
                    f"== A challenge to {as_value(record.versus)} ==\n{waiting_line(record)} While it waits,"
                    f" you can answer or decline it there. <small>(Sheet audit, {day})</small>"
                )
                about = f"A challenge to {record.versus}"
                yield NoticeEdit.to(
                    self._context, opponent.recipient, f"challenge-{record.id}", day, about, text
                )

    def _log_edit(self, title: str, page: LogPage) -> LogEdit:
        saved, context = self._store.logs.get(title), self._context
        includer = (
            context.index.numbering.page_id_of(page.sheet) if page.sheet else context.settings.dashboard
        )
        return LogEdit(title, saved.revision if saved else None, page.text(context), includer)

    def _log_again(self, edit: Edit, was_saved: bool) -> Edit | None:
        self._store.logs.pop(edit.title, None)
        self._store.read_logs(pages_by_title(self._client, [edit.title]))
        page = self._outdated_logs().get(edit.title)
        return self._log_edit(edit.title, page) if page else None
