"""Whose character it is, now and at any earlier moment.

The owner is the account in the sheet's `player` field at its latest approval. If no approval has named an
account, it is whoever created the page. Only an approval changes the owner, so no edit or move by a player
can take a character over, or push one onto somebody else.
"""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from wikibot.auditing.character import CharacterPage
from wikibot.history.moves import title_periods
from wikibot.history.replay import Moment
from wikibot.model.page import Revision
from wikibot.wikitext.titles import USER, user_name


def owner_of(character: CharacterPage) -> str:
    """Return the name of the account that owns a character, or a blank if that is unknown."""
    return Owners(character).at(None)


class Owners:
    """The accounts that have owned one character."""

    def __init__(self, character: CharacterPage) -> None:
        self._character, self._page = character, character.page

    def at(self, moment: Moment | None) -> str:
        """Return the owner at a moment; or, given None, today's."""
        if not self._page.has_history:
            return self._character.player(self._page.latest)
        count = len(self._handovers)
        if moment is not None:
            count = bisect_right(self._handovers, moment, key=lambda handover: handover[0])
        return self._handovers[count - 1][1] if count else self._creator

    def named_in(self, revision: Revision) -> str:
        """Return the account in a revision's `player` field, or a blank."""
        sheet = self._character.sheet(revision)
        return self._character.player(revision) if sheet and sheet.text("player") else ""

    @cached_property
    def _creator(self) -> str:
        """The first author. A page that was created in someone's user space was made for that person."""
        namespace, name = self._character.game.titles.split(title_periods(self._page)[0].title)
        if namespace == USER:
            return user_name(name.partition("/")[0])
        return "" if self._page.follows_gap(0) else self._page.revisions[0].user or ""

    @cached_property
    def _handovers(self) -> list[tuple[Moment, str]]:
        return list(self._named_at_approvals())

    def _named_at_approvals(self) -> Iterator[tuple[Moment, str]]:
        entries = self._character.entries(self._page.latest)
        approvals = {counted.voucher for counted in entries if counted.entry.type == "approved"}
        for approved in sorted(approvals, key=lambda revision: revision.moment):
            if named := self.named_in(approved):
                yield approved.moment, named
