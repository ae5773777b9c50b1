"""Finds the character that a name in a plot's cast stands for."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from wikibot.ledger.replay import replay
from wikibot.ledger.slots import Act, Slot, advance
from wikibot.ledger.staff import Staff
from wikibot.reading.content import Content
from wikibot.reading.page import Page, Revision
from wikibot.words import fold, nearest

_LONGEST_CHAIN = 10
_MOVE_SECONDS = 10
"""A move saves two revisions, the redirect and the moved page's, at most this far apart."""


@dataclass(frozen=True)
class Redirect:
    key: str
    confirmed: str = ""
    hidden: bool = False

    def likeness(self, other: "Redirect") -> int:
        return 1


class Approval(NamedTuple):
    """A character's first approval, and the name on the sheet at its latest."""

    revision: Revision
    name: str


class Match(NamedTuple):
    character: Page | None
    claimed: Page | None = None
    """Where a redirect that staff did not save would lead instead."""
    claim: Act | None = None
    redirect: str | None = None


class Names:
    def __init__(
        self,
        pages: Iterable[Page],
        is_character: Callable[[Page], bool],
        approval_of: Callable[[Page], Approval | None],
        staff: Staff,
    ) -> None:
        self._pages = {page.title: page for page in pages}
        self._is_character, self._approval_of, self._staff = is_character, approval_of, staff
        self._redirect_of = cache(self._redirect)
        self._moved_from = cache(self._moved)
        self.nearest = cache(lambda title: nearest(title, (page.title for page in self.characters)))

    @cached_property
    def characters(self) -> list[Page]:
        return [page for page in self._pages.values() if self._is_character(page)]

    def match(self, title: str, named: Revision) -> Match:
        """`named` is the revision that put the name in the cast."""
        vouched = self._follow(title, named)
        page = self._pages.get(title)
        for _ in range(_LONGEST_CHAIN):
            slot = page and self._redirect_of(page)
            if not page or not slot or not slot.shown:
                break
            if slot.is_claim or slot.is_tampered:
                claimed = self._follow(slot.shown.key, named, unvouched=True)
                if claimed is not vouched:
                    return Match(vouched, claimed, slot.touched, page.title)
            page = self._pages.get(slot.shown.key)
        return Match(vouched)

    def _follow(self, title: str, named: Revision, *, unvouched: bool = False) -> Page | None:
        page = self._pages.get(title)
        if page is None:
            return self._by_other_name.get(fold(title))
        for _ in range(_LONGEST_CHAIN):
            if page is None:
                return None
            slot, first = self._redirect_of(page), page.revisions[0]
            target = slot and ((unvouched and slot.shown) or slot.vouched)
            moved = self._moved_from(page)
            is_retargeted = slot and target and (slot.voucher != first or target != slot.vouched)
            # A name belongs to the character that had it then, whatever has taken the title since.
            if (
                moved
                and not is_retargeted
                and (named.moment < first.moment or (target and not self._took_over(page, named)))
            ):
                return moved if self._is_character(moved) else None
            if not target or self._took_over(page, named):
                return (
                    page
                    if self._is_character(page)
                    else None
                    if slot
                    else self._by_other_name.get(fold(title))
                )
            page = self._pages.get(target.key)
        return None

    def _took_over(self, page: Page, named: Revision) -> bool:
        """Whether staff had approved a new character in the place of this redirect."""
        approval = self._approval_of(page) if self._is_character(page) else None
        return approval is not None and approval.revision.moment < named.moment

    def _redirect(self, page: Page) -> Slot[Redirect] | None:
        if not page.was_redirect:
            return None

        def step(slots: tuple[Slot[Redirect], ...], content: Content, act: Act) -> tuple[Slot[Redirect], ...]:
            if act.revision == page.revisions[0] and self._moved_from(page):
                act = act._replace(doubt=None)
            return advance(slots, [Redirect(content.redirect)] if content.redirect else [], act)

        start: tuple[Slot[Redirect], ...] = ()
        slots = replay(page, self._staff, start, step).at(None)
        if len(slots) == 2:
            # Blanked by one person and pointed elsewhere by another: a change in two edits.
            old, new = slots
            return (
                new
                if new.vouched
                else Slot(old.id, old.added, new.touched, new.shown, old.vouched, old.voucher)
            )
        return slots[-1] if slots else None

    def _moved(self, redirect: Page) -> Page | None:
        """The page whose move created this one. An edit summary can be typed, so it is not asked."""
        first, page = redirect.revisions[0], redirect
        for _ in range(_LONGEST_CHAIN):
            target = page.content(page.revisions[0]).redirect if page.was_redirect else None
            if target is None or target not in self._pages:
                return None
            page = self._pages[target]
            if any(
                move.user == first.user and abs(move.time - first.time) <= _MOVE_SECONDS
                for move in page.moves()
            ):
                return page
        return None

    @cached_property
    def _by_other_name(self) -> dict[str, Page]:
        """Characters by their approved name, else by their title in any case, where only one fits."""
        by_title, by_name = defaultdict(list), defaultdict(list)
        for page in self.characters:
            by_title[fold(page.title)].append(page)
            if approval := self._approval_of(page):
                by_name[fold(approval.name)].append(page)
        return {
            name: pages[0]
            for found in (by_title, by_name)
            for name, pages in found.items()
            if len(pages) == 1
        }
