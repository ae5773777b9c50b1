"""Finds where a character's purchases begin, and gathers the record from which they are priced."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from math import inf

from wikibot.auditing.character import CharacterPage
from wikibot.auditing.purchases.account import Account, Creation
from wikibot.auditing.purchases.questions import decided_changes, stamp_of
from wikibot.auditing.purchases.replay import Accounts, Record, SetPrice
from wikibot.games.game import Game
from wikibot.games.model import Funds, Key, Step
from wikibot.games.ruleset import time_on
from wikibot.model.decisions import REOPENED, Decision, approval_of, version_of
from wikibot.model.findings import Finding, define
from wikibot.model.page import Revision
from wikibot.model.summaries import Job
from wikibot.parsing.layout import SPENT
from wikibot.records.answers import NOTHING_TO_DO, item_key
from wikibot.records.entries import CountedEntry, of_type, revision_seen
from wikibot.wikitext.markup import Unreadable, strict_text
from wikibot.wikitext.numbers import Points, amount

SPENT_UNKNOWN = define(
    "spent-unknown",
    "review",
    """The character is older than its page's history, and its build does not show what was free at creation.
    Staff enter what it has spent, in its opening balance.""",
    hides_totals=True,
)
CREATION_REOPENED = define(
    "creation-reopened",
    "review",
    """Staff have reopened the character's creation. Its build is priced and checked like a draft until they
    approve it again, and it goes on earning.""",
)


class Spending:
    """What a character has spent up to one revision, under the rules that have started by `day`."""

    def __init__(
        self,
        character: CharacterPage,
        game: Game,
        revision: Revision,
        day: date,
        funds_on: Callable[[date], Funds | None],
    ) -> None:
        self._character, self._game, self._revision, self._day = character, game, revision, day
        self.doubt: Finding | None = None
        """The question for staff, if what was spent is unknown."""
        record, end, sheet = self._record(funds_on), time_on(day, inf), character.sheet(revision)
        self.accounts = Accounts.of(game, end, record) if record else None
        """None for a draft, which is priced afresh."""
        build, game = sheet.build if sheet else {}, game.at(end)
        self.now = self.accounts.now if self.accounts else Account(game, end, build, game.paid_for(build))

    def _record(self, funds_on: Callable[[date], Funds | None]) -> Record | None:
        character, page = self._character, self._character.page
        if not (origin := character.origin(self._revision, self._day)):
            return None
        first, entry = origin
        approvals = character.standing("approved", self._revision, self._day)
        # The first build counts as bought on the date of the earliest approval, whenever that was saved.
        dated = min(approvals, key=lambda each: each.day) if entry.entry.spent is None else entry
        time, spent = time_on(dated.day, dated.voucher.time), entry.entry.spent
        if spent is None and self._game.has_creation_rules and self._game.earning:
            first, spent = self._unrecorded(first, entry, self._game.at(time))
        if not (steps := [step for step in character.steps(first, self._revision) if isinstance(step, Step)]):
            return None
        moments = [step.moment for step in steps]
        seen = (bisect_right(moments, revision_seen(page, each).moment) for each in approvals)
        answers = character.answers(self._revision)

        def price_set(step: Step, key: Key) -> SetPrice:
            answer = answers.get(item := item_key("price", stamp_of(page, step), *key))
            return SetPrice(item, answer.entry.spent, answer.voucher.user) if answer else SetPrice(item)

        approved = {steps[count - 1].revision for count in seen if count}
        decided = decided_changes(page, steps, answers)
        return Record(
            Creation(steps[0].build, time, spent), steps[1:], approved, decided, price_set, funds_on
        )

    def _unrecorded(
        self, first: Revision, approval: CountedEntry, game: Game
    ) -> tuple[Revision, Points | None]:
        """Where to begin, and with what spent, if the character may have played before its first approval.

        No purchase is made up. A build that a new character could have is priced as one. Otherwise the total
        that the bot itself has written since stands, and failing that, staff are asked.
        """
        character, page, saved = self._character, self._character.page, approval.voucher.moment
        openings = [e for e in character.standing("opening", self._revision) if e.voucher.moment <= saved]
        if not (sheet := character.sheet(first)) or not sheet.is_whole or (page.has_history and not openings):
            return first, None
        stated = self._spent_in(first)
        is_lawful = not any(finding.severity == "error" for finding in game.check(sheet.build))
        if is_lawful and (stated in (None, game.spent(sheet.build)) or not page.has_history):
            return first, None
        later = (r for r in page.revisions if saved < r.moment <= self._revision.moment)
        for written in (
            (r for r in later if character.context.is_bots(r, Job.COUNTS)) if page.has_history else [first]
        ):
            if (spent := self._spent_in(written)) is not None:
                return written, spent
        self.doubt = _question(character, openings, first, stated, game)
        return first, 0

    def _spent_in(self, revision: Revision) -> Points | None:
        with suppress(Unreadable):
            if (sheet := self._character.sheet(revision)) and SPENT in sheet.values:
                return amount(strict_text(sheet.values[SPENT].raw))
        return None


def _question(
    character: CharacterPage, openings: list[CountedEntry], seen: Revision, stated: Points | None, game: Game
) -> Finding:
    name, page = game.currency.name, character.page
    message = (
        f"This character is older than its record, so the {name} that it has spent cannot be worked out."
    )
    message += "" if stated is None else f" Its sheet says {stated}."
    if not page.has_history:
        return SPENT_UNKNOWN(message, f"Give the total in “{name.lower()} spent”.")
    about, opening = f"the {name} that {page.display_title} had spent", openings[-1]
    fields = {"spent": stated, "date": opening.day, "bp": opening.entry.bp, **version_of(seen)}
    decision = Decision.of("open", about, page.destination, (), **fields)
    return replace(SPENT_UNKNOWN(message, NOTHING_TO_DO, revision=opening.voucher.id), decisions=(decision,))


def reopening(character: CharacterPage, revision: Revision, day: date) -> Iterator[Finding]:
    """A reopened character waits for its player, and once that has changed the build, for staff."""
    entries, page = character.entries(revision), character.page
    if (reopened := of_type(REOPENED, entries, day)) and not character.standing("approved", revision, day):
        saved = reopened[-1].voucher
        message = f"{saved.user or 'Staff'} reopened this character's creation on {saved.day}."
        finding = CREATION_REOPENED(message, "Change whatever you need to. Staff then approve it again.")
        severity = finding.severity if character.steps(saved, revision)[1:] else "warning"
        approval = approval_of(character.last_edit, page.destination)
        yield replace(finding, severity=severity, revision=saved.id or None, decisions=(approval,))
