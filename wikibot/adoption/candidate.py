"""A page's sheet and hand-kept figures, at any of its revisions."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cached_property
from itertools import pairwise

from wikibot.adoption.labels import Labels
from wikibot.adoption.legacy_totals import Kept, Unclear, approval_date, kept_total
from wikibot.adoption.survey import NoSheet, Survey, survey_prose, survey_template
from wikibot.auditing.character import CharacterPage
from wikibot.auditing.context import AuditContext
from wikibot.model.page import Page, Revision
from wikibot.model.summaries import Job
from wikibot.parsing.layout import COUNT_FIELDS
from wikibot.wikitext.scanner import PastLimit


class Candidate:
    def __init__(
        self, page: Page, game: AuditContext, labels: dict[str, Labels], systems: Sequence[str]
    ) -> None:
        """`systems` are those that a page without a template may be for."""
        self.page, self.character, self._game = page, CharacterPage(page, game), game
        self._labels, self._systems = labels, systems

    def has(self, kind: str) -> bool:
        """Whether an entry of this type counts."""
        return any(counted.entry.type == kind for counted in self.character.entries(self.page.latest))

    def was_edited_for(self, job: Job) -> bool:
        return any(r.job == job and self._game.is_bots(r, job) for r in self.page.revisions)

    def survey(self, revision: Revision, text: str) -> Survey:
        if not (sheet := self.character.sheet(revision)):
            return survey_prose(text, [self._labels[name] for name in self._systems])
        survey = survey_template(text, sheet, self._labels[sheet.system.id])
        typed = tuple(
            note
            for note in survey.notes
            if (note.name, note.text) not in self._bots_counts
            or note.name not in sheet.values
            or note.line != sheet.values[note.name].line
        )
        return replace(survey, notes=typed)

    def total(self, survey: Survey) -> Kept:
        system, sheet = survey.labels.system, survey.sheet
        if not system.earning:
            return Kept()
        is_certain = sheet.is_whole and not any(line.is_purchase for line in survey.unread)
        cost = system.spent(sheet.build) if is_certain else None
        return kept_total(survey.notes, survey.unread, system.earning.starting, cost)

    def approval(self, survey: Survey) -> date | None:
        return approval_date(survey.notes, self._game.vocabulary.date_order)

    def figures(self, revision: Revision, text: str) -> tuple[int | None, date | None]:
        """The total and the approval date, as far as that revision makes them clear."""
        total, day = None, None
        with suppress(NoSheet, PastLimit):
            survey = self.survey(revision, text)
            with suppress(Unclear):
                total = self.total(survey).earned
            with suppress(Unclear):
                day = self.approval(survey)
        return total, day

    @cached_property
    def _bots_counts(self) -> set[tuple[str, str]]:
        """The bot fills in a draft's blank counts. Those are not anybody's records."""
        written = set()
        for before, after in pairwise(self.page.revisions):
            if self._game.is_bots(after, Job.COUNTS):
                old, new = self.character.sheet(before), self.character.sheet(after)
                if old and new:
                    written |= {(n, new.text(n)) for n in COUNT_FIELDS if new.text(n) != old.text(n)}
        return written
