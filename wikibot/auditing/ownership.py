"""Whose character it is, now and at any earlier moment.

The owner is the account in the sheet's `player` field at its latest approval. If no approval has named an
account, it is whoever created the page. Only an approval changes the owner, so no edit or move by a player
can take a character over, or push one onto somebody else. Nor can registering the name that a sheet gives.
"""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from itertools import takewhile

from wikibot.auditing.sheet_history import SheetHistory
from wikibot.model.page import Revision
from wikibot.records.entries import of_type, revision_seen
from wikibot.records.moves import title_periods
from wikibot.records.replay import Moment
from wikibot.wikitext.titles import USER


class Owners:
    """The accounts that have owned one character."""

    def __init__(self, character: SheetHistory) -> None:
        self._character, self._page, self._context = character, character.page, character.context

    def at(self, moment: Moment | None) -> str:
        """Return the owner at a moment; or, given None, today's."""
        if not self._page.has_history:
            return self._character.player(self._page.latest)
        count = len(self._approved)
        if moment is not None:
            count = bisect_right(self._approved, moment, key=lambda approved: approved[0])
        return self._approved[count - 1][1] if count else self._creator

    def lasting_owner(self, moment: Moment) -> str:
        """Like `at`, except that a draft is taken to belong to whoever its first approval gave it to."""
        return self.at(max(moment, self._approved[0][0]) if self._approved else moment)

    def plays(self, user: str, moment: Moment) -> bool:
        """Whether an account owned the character at a moment, or the sheet named it as the player."""
        named = self._character.player(self._character.revision_at(moment))
        # Whoever writes a draft for somebody else does not play it.
        is_for_other = named and not self._approved
        return user == named or (not is_for_other and user == self.lasting_owner(moment))

    @cached_property
    def player(self) -> str:
        """Today's name of the account that the sheet names, or in whose user space it is; or a blank."""
        latest, character = self._page.latest, self._character
        if (name := character.player(latest)) in ("", self.at(None)) or not self._page.has_history:
            return name
        *_, written = takewhile(lambda r: character.player(r) == name, reversed(self._page.revisions))
        return self._account(name, written) or ""

    def named_in(self, revision: Revision) -> str:
        """Return the name in a revision's `player` field, or a blank."""
        sheet = self._character.sheet(revision)
        return self._character.player(revision) if sheet and sheet.text("player") else ""

    @cached_property
    def edit_days(self) -> list[date] | None:
        """The days on which the owner of the time edited the page. None for a plain file."""
        if not self._page.has_history:
            return None
        # The bot may run under the owner's login, but then its summary names a job.
        return [
            revision.day
            for revision in self._page.revisions
            if not revision.job
            and revision.user in (self.at(revision.moment), self.lasting_owner(revision.moment))
        ]

    @cached_property
    def _creator(self) -> str:
        """The first author. A page that was created in someone's user space was made for that person."""
        namespace, name = self._context.titles.split(title_periods(self._page)[0].title)
        first, space = self._page.revisions[0], self._context.titles.user_name(name.partition("/")[0])
        author = "" if self._page.follows_gap(0) else first.user or ""
        return (namespace == USER and self._account(space, first)) or author

    @cached_property
    def _approved(self) -> list[tuple[Moment, str]]:
        """When each approval was saved, and the owner from then on."""
        owners, owner, name = [], self._creator, ""
        for saved, seen in self._approvals() if self._page.has_history else ():
            # A name is looked up once, or whoever registered it would gain from the next routine approval.
            if (named := self.named_in(seen)) and (named != name or self._staff_wrote_player(seen)):
                name, owner = named, self._account(named, saved) or owner
            owners.append((saved.moment, owner))
        return owners

    def _approvals(self) -> Iterator[tuple[Revision, Revision]]:
        """Yield the revision that saved each approval and the one that it covers, unless that is outdated."""
        today, latest = max(self._context.today, self._page.latest.day), (0, 0)
        approvals = of_type("approved", self._character.entries(self._page.latest), today)
        for counted in sorted(approvals, key=lambda counted: counted.voucher.moment):
            seen = revision_seen(self._page, counted)
            if seen.moment > latest:
                latest = seen.moment
                yield counted.voucher, seen

    def _account(self, name: str, when: Revision) -> str | None:
        """Return today's name of the account that had a name when a revision was saved."""
        if any(r.user == name and r.moment <= when.moment for r in self._page.revisions):
            return name
        return self._context.account_named(name, when.time)

    def _staff_wrote_player(self, revision: Revision) -> bool:
        index = self._page.revisions.index(revision)
        sheets = map(self._character.sheet, self._page.revisions[max(0, index - 1) : index + 1])
        texts = {sheet.values["player"].raw for sheet in sheets if sheet and "player" in sheet.values}
        return len(texts) > 1 and self._context.staff.saved(revision)
