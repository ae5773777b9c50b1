"""Works out the proposal for each chosen page."""

from functools import cached_property

from wikibot.adoption.candidate import Candidate
from wikibot.adoption.choosing import Choice, choose
from wikibot.adoption.dry_run import rehearse
from wikibot.adoption.labels import Labels
from wikibot.adoption.legacy_totals import Unclear
from wikibot.adoption.proposal import Proposal
from wikibot.adoption.survey import NoSheet, Survey
from wikibot.adoption.trust_checks import Caution
from wikibot.auditing.context import AuditContext
from wikibot.errors import WikibotError
from wikibot.model.page import Page, Text
from wikibot.model.summaries import Job
from wikibot.progress import track
from wikibot.sources.base import PageStore, Selection, Source
from wikibot.wikitext.scanner import PastLimit
from wikibot.words import counted, listed


class Planner:
    def __init__(self, source: Source, game: AuditContext, system: str | None) -> None:
        if system and system not in game.systems:
            raise WikibotError(f"There is no system {system}. Choose {listed(game.systems, 'or')}.")
        self.source, self.game = source, game
        self.systems = [system] if system else list(game.systems)
        self.labels = {name: Labels(assembler) for name, assembler in game.assemblers.items()}

    def plan(self, selection: Selection) -> list[Proposal]:
        store = self.source.pages(self.game.scope)
        return _Round(self, store, choose(self.source, store, self.game, selection)).proposals()


class _Round:
    def __init__(self, planner: Planner, store: PageStore, choice: Choice) -> None:
        self._planner, self._store, self._choice = planner, store, choice
        self._source, self._game = planner.source, planner.game

    def proposals(self) -> list[Proposal]:
        pages = self._choice.pages
        texts = self._source.texts(page.title for page in pages)
        proposals = {page: self._draft(page, texts[page.title]) for page in track(pages, "Reading sheets")}
        drafts = {page: proposal for page, proposal in proposals.items() if proposal.survey}
        derived = rehearse(
            self._store, self._game, {g: p.text(p.entries_if_sound) for g, p in drafts.items()}
        )
        for page, proposal in drafts.items():
            proposal.balance(derived[page.id], self._game.today)
        final = rehearse(self._store, self._game, {g: p.text(p.entries) for g, p in drafts.items()})
        for page, proposal in drafts.items():
            proposal.confirm(final[page.id])
        return list(proposals.values())

    def _draft(self, page: Page, text: Text) -> Proposal:
        proposal = Proposal(text)
        candidate = Candidate(page, self._game, self._planner.labels, self._planner.systems)
        if reason := self._obstacle(candidate, text):
            proposal.hold(reason)
        elif page.namespace not in self._game.namespaces:
            proposal.result, proposal.reason = "no-sheet", "Sheets are not read from its namespace."
        elif candidate.character.sheet(page.latest) and not self._needs_entries(candidate):
            proposal.result, proposal.reason = "done", "It is approved already."
        else:
            try:
                proposal.survey = survey = candidate.survey(page.latest, text.text or "")
            except PastLimit as limit:
                proposal.hold(f"The page was not read: {limit}.")
            except NoSheet as none:
                proposal.result, proposal.reason = "no-sheet" if none.is_settled else "held", str(none)
                proposal.unread = list(none.unread)
            else:
                proposal.unread = list(survey.unread)
                if self._needs_entries(candidate):
                    self._propose_entries(proposal, candidate, survey)
        return proposal

    def _obstacle(self, candidate: Candidate, text: Text) -> str | None:
        page = candidate.page
        content = page.content(page.latest)
        if content.refusal:
            return f"The page was not read: {content.refusal}."
        if text.text is None or (page.has_history and text.revision != page.latest.id):
            return "The page changed while it was being read. Run adopt again."
        if content.redirect:
            return "The page is a redirect."
        if content.damage:
            return f"A template on line {content.damage[0].line} is broken: {content.damage[0].reason}."
        if len(content.sheets) > 1:
            return f"The page has a second sheet, on line {content.sheets[1].line}."
        if not content.sheets and not candidate.character.was_withdrawn:
            return "The page had a sheet, and a player removed it. Restore it from the page's history."
        return None

    def _needs_entries(self, candidate: Candidate) -> bool:
        """After an approval by hand, a kept total can still be entered, until the bot has taken over."""
        has_taken_over = candidate.has("opening") or any(
            map(candidate.was_edited_for, (Job.COUNTS, Job.ADOPT))
        )
        return not candidate.has("approved") or (
            candidate.page.id in self._choice.named and not has_taken_over
        )

    def _propose_entries(self, proposal: Proposal, candidate: Candidate, survey: Survey) -> None:
        try:
            if not candidate.has("approved"):
                self._propose_approval(proposal, candidate, survey)
            if candidate.has("opening"):
                proposal.remarks.append("Staff have entered an opening balance already, and it stands.")
            else:
                proposal.kept, proposal.kept_spent, remark = candidate.total(survey)
                proposal.remarks += filter(None, [remark])
        except Unclear as reason:
            proposal.hold(f"{reason} Correct the page, and run adopt again.")
        else:
            if doubt := self._doubt(proposal, candidate, survey):
                proposal.hold(doubt)
                proposal.is_doubted = True

    def _propose_approval(self, proposal: Proposal, candidate: Candidate, survey: Survey) -> None:
        page = candidate.page
        if day := candidate.approval(survey):
            if day > self._game.today:
                raise Unclear(f"The approval date, {day}, is in the future.")
            proposal.approved, proposal.approved_from = day, "field"
        elif not page.has_history:
            # It has no first revision, so the entry goes without a date.
            proposal.approved = None
        elif page.follows_gap(0):
            raise Unclear("The page gives no approval date, and its first revision is missing.")
        elif page.revisions[0].day > self._game.today:
            raise Unclear(f"The page gives no approval date, and did not exist on {self._game.today}.")
        else:
            proposal.approved, proposal.approved_from = page.revisions[0].day, "first-revision"
        proposal.approves = True

    def _doubt(self, proposal: Proposal, candidate: Candidate, survey: Survey) -> str | None:
        page, hours = candidate.page, survey.labels.system.progression.settle_hours
        has_records = proposal.kept is not None or proposal.approved_from == "field"
        reason = self._caution.newcomer(page, hours, has_records=has_records)
        if reason and page.id not in self._choice.named:
            return f"{reason} Approve a newcomer as usual; if it is a veteran, name it with --page."
        settled = self._caution.settled(page, hours)
        edits = self._caution.players_edits(page, settled)
        if not edits:
            return None
        revisions = {settled, page.latest, *(revision for edit in edits for revision in edit)}
        if not (texts := self._source.revision_texts([revision.id for revision in revisions])):
            return None
        figures = {
            revision: candidate.figures(revision, texts.get(revision.id, "")) for revision in revisions
        }
        changes = [after for before, after in edits if figures[before] != figures[after]]
        if not changes or figures[settled] == figures[page.latest]:
            return None
        index = 0 if figures[settled][0] != figures[page.latest][0] else 1
        was, now = (
            "none" if figures[r][index] is None else figures[r][index] for r in (settled, page.latest)
        )
        return (
            f"{changes[-1].user or 'Someone'} changed the {('total', 'approval date')[index]} from {was} to"
            f" {now} less than {counted(hours, 'hour')} ago. Check it, or wait until it has stood that long."
        )

    @cached_property
    def _caution(self) -> Caution:
        return Caution(self._game, self._store.sheets(Selection()), self._choice.pages)
