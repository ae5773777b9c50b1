"""Applies the ledger, the game's rules and the progression rules to one revision of a character."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import date
from functools import cached_property

from wikibot.auditing.character import CharacterPage
from wikibot.auditing.checks.other_editors import OtherEditors
from wikibot.auditing.checks.own_awards import own_awards
from wikibot.auditing.purchases.creation import Spending, reopening
from wikibot.auditing.purchases.review import ProgressionReview
from wikibot.games.core.evaluation import Evaluation
from wikibot.games.game import Game
from wikibot.games.model import Currency, Funds
from wikibot.model.decisions import approval_of
from wikibot.model.findings import Finding, all_read, define
from wikibot.model.page import Revision
from wikibot.records.entries import CountedEntry, revision_seen
from wikibot.records.entry_findings import UNREADABLE_ENTRY, entry_findings
from wikibot.records.ledger import Ledger
from wikibot.records.plots.awards import PlotAwards
from wikibot.records.plots.findings import UNREADABLE_PLOT
from wikibot.records.replay import Moment
from wikibot.records.unpaid import UnpaidRecords
from wikibot.wikitext.dates import days_after
from wikibot.wikitext.numbers import Points

GAME_CHANGED = define(
    "system-changed",
    "error",
    "The sheet is of a different game from the one that staff approved, so it needs a new approval.",
    hides_totals=True,
)
_AWARDS_AHEAD = 12

AwardsAt = Callable[[Moment | None], PlotAwards]


class Assessment:
    """A character's totals and findings as one revision left them, on one day."""

    def __init__(
        self,
        character: CharacterPage,
        revision: Revision,
        awards: PlotAwards,
        day: date,
        game: Game | None = None,
    ) -> None:
        """`game` is the character's own, unless another past is being tried."""
        self.character, self.revision, self.day = character, revision, day
        self.page, self.game, self.sheet = (
            character.page,
            game or character.game,
            character.sheet(revision),
        )
        earnings = self.game.earnings if self.game else None
        self._all_awards, self._awards = awards, awards if earnings else PlotAwards()
        self.entries = character.entries(revision)
        self.currency = self.game.currency if self.game else Currency()
        self.ledger = character.ledger(self.entries, self._awards.credits, day, game)

    @classmethod
    def when_saved(cls, character: CharacterPage, revision: Revision, awards_at: AwardsAt) -> "Assessment":
        return cls(character, revision, awards_at(revision.moment), revision.day)

    @cached_property
    def _record_findings(self) -> list[Finding]:
        entries = self.character.history.at(self.revision.moment)
        return [
            *self.character.reading_findings(self.revision),
            *entry_findings(self.page, entries, self.day, self.currency.name, self.character.last_edit),
            *self._awards.findings,
            *self._change_of_game(),
        ]

    @cached_property
    def earned(self) -> Points | None:
        """None if a staff record cannot be read, or nothing is earned in the game."""
        unknown = (UNREADABLE_ENTRY.code, UNREADABLE_PLOT.code, GAME_CHANGED.code)
        if not self.ledger.earning or any(finding.code in unknown for finding in self._record_findings):
            return None
        # A file that was refused has no earlier revision to tell its entries.
        is_known = self.page.has_history or not self.page.content(self.revision).refusal
        return self.ledger.earned if is_known else None

    @cached_property
    def is_whole(self) -> bool:
        """Whether the sheet and its records could all be read, so that totals can be trusted."""
        return all_read(self._record_findings)

    @cached_property
    def spending(self) -> Spending | None:
        """What the character has paid. None if its game is unknown."""
        day = min(self.day, self.character.context.today)
        return Spending(self.character, self.game, self.revision, day, self._funds_on) if self.game else None

    @cached_property
    def spent(self) -> Points | None:
        """None if the sheet cannot be read or staff have yet to say, or if nothing is earned in the game."""
        if (
            not (self.spending and self.sheet and self.is_whole and self.ledger.earning)
            or self.spending.doubt
        ):
            return None
        return self.spending.now.spent(self.sheet.build)

    @cached_property
    def funds(self) -> Funds | None:
        if self.earned is None or self.spent is None or not self.spending or not self.sheet:
            return None
        funds = Funds(self.earned)
        if self.spending.now.affords(self.sheet.build, funds):
            return funds
        # Only the advice on overspending needs the rest, which takes longer to work out.
        upcoming = tuple(self.ledger.upcoming(_AWARDS_AHEAD))
        return Funds(
            self.earned, upcoming, self.progression.baseline.returnable if self.progression else None
        )

    @cached_property
    def unpaid(self) -> UnpaidRecords:
        on_page = self.character.history.at(self.revision.moment)
        currency, upgraded = self.currency.name, self.character.context.staff.upgraded
        return UnpaidRecords(self.ledger, self.entries, on_page, self._all_awards, currency, upgraded)

    def findings(self) -> Iterator[Finding]:
        yield from self._record_findings
        yield from self.unpaid.findings
        yield from self._capped_plots()
        yield from own_awards(
            self.character, self.revision, self.ledger, self.entries, self._awards.credits, self.currency
        )
        yield from self._other_editors.findings()
        if not self.sheet or not self.spending:
            return
        yield from filter(None, [self.spending.doubt])
        yield from reopening(self.character, self.revision, self.day)
        for finding in self.spending.now.check(self.sheet.build, self.funds):
            # With part of the build unread, only a finding about one trait can be trusted.
            if self.sheet.is_whole or any(finding.subject == t.subject for t in self.sheet.build.values()):
                yield finding
        if self.progression:
            yield from self.progression.findings()

    @cached_property
    def numbers(self) -> Evaluation | None:
        """What the game's formulas give for the character, if all of its sheet can be read."""
        if not (self.spending and self.sheet and self.is_whole):
            return None
        return self.spending.now.numbers(self.sheet.build, self.funds)

    def advice(self) -> Iterator[str]:
        if self.spending and self.numbers:
            game = self.spending.now.game
            yield from game.advise(self.numbers, is_draft=not self.spending.now.creation)
            yield from (sentence for sentence, _ in self.lessons)

    @cached_property
    def lessons(self) -> list[tuple[str, date]]:
        if not self.spending or not self.progression:
            return []
        return list(self.spending.now.game.review(self.progression.career).next_lessons())

    def next_change(self, shown: Iterable[date]) -> date:
        """The first later day on which the result may differ with no edit. `shown` are its entries' days."""
        earning, tomorrow = self.ledger.earning, days_after(self.day, 1)
        is_formula = earning and not self.ledger.approval and isinstance(earning.starting, str)
        if is_formula or (earning and earning.active_within_days) or self.revision.day > self.day:
            return tomorrow
        days = (
            *shown,
            *(entry.day for entry in self.entries),
            *(credit.day for credit in self._all_awards.credits),
            *(line.date for line in self._all_awards.unpaid),
            *(day for _, day in self.lessons),
            self.ledger.next_award or date.max,
        )
        return min((day for day in days if day > self.day), default=date.max)

    @cached_property
    def _latest_ledger(self) -> Ledger:
        """The ledger on a day no earlier than the revision, since a build is not judged by older funds."""
        if self.day >= self.revision.day:
            return self.ledger
        return self.character.ledger(self.entries, self._awards.credits, self.revision.day, self.game)

    def _funds_on(self, day: date) -> Funds | None:
        return None if self.earned is None else Funds(self._latest_ledger.earned_on(day))

    @cached_property
    def _approval(self) -> CountedEntry | None:
        """The approval of the latest revision, which sets the baseline. A repeat of it changes nothing."""
        if not self.ledger.approval or not self.page.has_history:
            return None
        return max(
            self.character.standing("approved", self.revision, self._latest_ledger.day),
            default=None,
            key=lambda counted: (revision_seen(self.page, counted).moment, -counted.voucher.id, counted.day),
        )

    @cached_property
    def progression(self) -> ProgressionReview | None:
        accounts = self.spending.accounts if self.spending else None
        if not (self._approval and accounts and self.sheet and self.sheet.is_whole):
            return None
        if any(self._change_of_game()):
            return None
        day, credits = self._latest_ledger.day, self._awards.credits
        funds = self._funds_on(day)
        return ProgressionReview(
            self.character,
            self._approval,
            self.revision,
            credits,
            funds,
            day,
            accounts,
            self._other_editors.by_revision,
        )

    def _change_of_game(self) -> Iterator[Finding]:
        seen = self._approval and revision_seen(self.page, self._approval)
        approved = seen and self.character.sheet(seen)
        if seen and approved and self.sheet and approved.game is not self.sheet.game:
            was, now = approved.game.title, self.sheet.game.title
            fix = "Put it back, or ask staff to approve the change."
            finding = GAME_CHANGED(f"The sheet was approved for {was}, and is now for {now}.", fix)
            page = self.page.destination
            approval = approval_of(self.revision, page, f"{page.title} for {now}")
            yield replace(finding, revision=self.revision.id, since=seen.id, decisions=(approval,))

    @cached_property
    def _other_editors(self) -> OtherEditors:
        approved = revision_seen(self.page, self._approval) if self._approval else None
        return OtherEditors(self.character, approved, self.revision)

    def _capped_plots(self) -> Iterator[Finding]:
        return (
            found for credit, found in self._awards.if_capped if self.ledger.worth(credit) != credit.stated
        )
