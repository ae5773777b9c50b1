"""The part of `run` that answers challenges: one edit for each scene, and then the logs."""

from wikibot.challenges.edits import ChallengeEdit, LogEdit
from wikibot.challenges.page import ScenePage, SceneUpdate
from wikibot.challenges.records import TEMPLATE_NAME
from wikibot.challenges.scene import NOT_ROLLED, Adjudicator, DiceFor, fresh_dice
from wikibot.challenges.sheets import PastSheets
from wikibot.challenges.store import ChallengeStore, log_pages, log_text
from wikibot.commands.workspace import Workspace
from wikibot.limits import PAGE_CHARACTERS
from wikibot.mediawiki.edits import CannotSave, Change, Edit, Skip
from wikibot.mediawiki.pages import PageInfo, pages_by_id, pages_by_title
from wikibot.model.summaries import Job
from wikibot.pages.statement.text import statement_folder
from wikibot.wikitext.scanner import PastLimit

_ROOM_FOR_OUTCOME = 1000


def before(workspace: Workspace) -> None:
    workspace.source.when_users_changed(TEMPLATE_NAME, lambda: _answer_challenges(workspace.unkept()))


def _answer_challenges(workspace: Workspace) -> None:
    source = workspace.source
    if source.client and source.cache:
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
        self._workspace.carry_out(list(self._log_edits().values()), self._log_again)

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
            adjudicator = Adjudicator(self._context, sheets, dice, dict(store.known), page.id, page.title, {})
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

    def _log_edits(self) -> dict[str, LogEdit]:
        """A log's later pages come first, so that a record which moves on is never missing from both."""
        edits = {}
        for title, records in reversed(log_pages(self._store.known.values(), self._context).items()):
            saved = self._store.logs.get(title)
            if not saved or not saved.is_intact or set(saved.records) != set(records):
                revision = saved.revision if saved else None
                edits[title] = LogEdit(title, revision, log_text(title, records, self._context))
        return edits

    def _log_again(self, edit: Edit, was_saved: bool) -> Edit | None:
        self._store.logs.pop(edit.title, None)
        self._store.read_logs(pages_by_title(self._client, [edit.title]))
        return self._log_edits().get(edit.title)
