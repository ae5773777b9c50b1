"""Finds the character that a name in a plot's cast stands for.

A name means whoever owned it when staff wrote it, so a player who later moves a page or takes over a title
neither gains a point nor costs anyone one. The owner at that moment is sought by exact title, then by the
name on an approved sheet, then by title ignoring case; the last two must fit only one character. If nobody
owned the name yet, it goes to the first later owner, unless that owner got it by a player's move. A redirect
counts only if staff saved it. Its target is then resolved in the same way, as of the moment when it was
saved. If the name still means nobody, it is tried again at each moment when staff confirmed the plot.

For example:

    1 May   Staff write the plot Bell, with the cast [[Osk]], [[Marn]].
    2 May   Bob moves his character from Osk to Wren.
    3 May   Alice moves hers from Maren to Marn.
    4 May   Carol writes a new sheet at Osk, and staff approve it.
    5 May   Staff write the plot Fair, with the cast [[Osk]].

Bell pays Wren, who owned "Osk" on 1 May, and Fair pays Carol's character. "Marn" had no owner on 1 May and
got one only by a player's move, so Alice's character has a claim. If staff confirm Bell on 6 May, "Marn" is
resolved as of that day and pays her, while "Osk" still means Wren.
"""

from functools import cached_property
from typing import NamedTuple

from wikibot.model.page import Page
from wikibot.records.moves import page_key, title_periods
from wikibot.records.plots.title_ownership import Ownership, TitleOwners
from wikibot.records.replay import Moment
from wikibot.records.tracked import AttributedEdit
from wikibot.words import fold, nearest

CLOSE = 0.75
"""How alike two names are when one is probably a slip for the other."""
_MOST_REDIRECTS = 10
_SHORTLIST = 3


class Diversion(NamedTuple):
    """A player's redirect or move, by which a name would lead somewhere else if staff accepted it."""

    edit: AttributedEdit
    character: Page | None
    is_move: bool = False


class Resolution(NamedTuple):
    """The character that a name pays, if any, and any player's edit that would change that."""

    character: Page | None
    diversion: Diversion | None = None


class NameResolver:
    """Resolves the names in casts to characters."""

    def __init__(self, owners: TitleOwners) -> None:
        self._owners = owners

    def resolve(self, title: str, moments: list[Moment]) -> Resolution:
        """`moments` holds when the name was put in the cast, then each time that staff confirmed the plot."""
        character = next(filter(None, (self._character_at(title, moment) for moment in moments)), None)
        diversion = self._players_redirect(title, character)
        return Resolution(
            character, diversion or (None if character else self._players_move(title, moments[0]))
        )

    def character_keyed(self, key: str) -> Page | None:
        return self._by_key.get(key)

    def candidates(self, title: str) -> list[Page]:
        """Return the few characters whose title a name may be a slip for, or a part of."""
        near, words = self.nearest(title), set(fold(title).split())
        is_slip = near and nearest(title, [near, *near.split()], cutoff=CLOSE)
        wholes = (whole for folded, whole in self._folded_titles.items() if words <= set(folded.split()))
        found = dict.fromkeys([*([near] if near and is_slip else []), *wholes])
        return [self._owners.characters[whole] for whole in found][:_SHORTLIST]

    def nearest(self, title: str) -> str | None:
        """Return the character's title that is most like a name which matches nobody."""
        likeliest = _likeliest(title, self._folded_titles)
        if close := nearest(title, likeliest, cutoff=CLOSE):
            return close
        # A cast often gives only a first name.
        for whole in _likeliest(title, self._folded_words):
            if nearest(title, whole.split(), cutoff=CLOSE):
                return whole
        return nearest(title, likeliest)

    @cached_property
    def _by_key(self) -> dict[str, Page]:
        return {key: page for page in self._owners.characters.values() for key in keys_of(page)}

    @cached_property
    def _folded_titles(self) -> dict[str, str]:
        return {fold(title): title for title in sorted(self._owners.characters)}

    @cached_property
    def _folded_words(self) -> dict[str, str]:
        """A title that has the word, for each word in any title."""
        return {word: title for folded, title in self._folded_titles.items() for word in folded.split()}

    def _character_at(self, title: str, moment: Moment) -> Page | None:
        for _ in range(_MOST_REDIRECTS):
            if not (owner := self._owner_at(title, moment)):
                return None
            # A redirect that staff save later overrides the owner, unless another character came in between.
            for later in self._owners.of_title(title):
                if later.start.moment > max(moment, owner.start.moment):
                    if later.target:
                        owner = later
                    elif later.page is not owner.page:
                        break
            if owner.target is None:
                return owner.page
            title, moment = owner.target, owner.start.moment
        return None

    def _owner_at(self, title: str, moment: Moment) -> Ownership | None:
        """Find who owned the name at `moment`. If nobody did, use the earliest later owner."""
        candidates = list(self._owners.of_title(title))
        if earlier := [owner for owner in candidates if owner.start.moment <= moment]:
            return earlier[-1]
        for owners in (self._owners.of_approved_name(title), self._owners.of_title_in_any_case(title)):
            by_page = {owner.page: owner for owner in owners if owner.start.moment <= moment}
            if len(by_page) == 1:
                return by_page.popitem()[1]
            if by_page:
                break
            candidates += owners
        later = (owner for owner in candidates if owner.is_retroactive)
        return min(later, key=lambda owner: owner.start.moment, default=None)

    def _players_redirect(self, title: str, character: Page | None) -> Diversion | None:
        """Follow today's redirects, and report a player's if they do not end at `character`."""
        page, players_edit = self._owners.pages.get(title), None
        for _ in range(_MOST_REDIRECTS):
            if page is None or not (redirect := self._owners.redirect_of(page)).shown:
                break
            if redirect.is_claim and not self._was_left_by_move(page):
                players_edit = players_edit or redirect.last_edit
            page = self._owners.pages.get(redirect.shown)
        reached = self._owners.characters.get(page.title) if page else None
        return Diversion(players_edit, reached) if players_edit and reached is not character else None

    def _players_move(self, title: str, written: Moment) -> Diversion | None:
        """Report a player's move of a character to this title after the name was written."""
        later = [owner for owner in self._owners.of_title(title) if owner.start.moment > written]
        if later and not later[0].is_retroactive:
            return Diversion(AttributedEdit(later[0].start), later[-1].page, is_move=True)
        return None

    def _was_left_by_move(self, redirect: Page) -> bool:
        is_as_left = len(redirect.revisions) == 1 and redirect.latest.link == redirect.title
        return is_as_left and any(not owner.target for owner in self._owners.of_title(redirect.title))


def keys_of(character: Page) -> list[str]:
    """Return the key by which a decision names a character, and then those that older decisions used."""
    titles = (f"title {period.title}" for period in title_periods(character))
    return [page_key(character), f"id {character.id}", *titles]


def _likeliest(name: str, titles: dict[str, str]) -> list[str]:
    """Return the few titles whose keys are most like a name, best first. `nearest` is too slow for all."""
    # Most audits have no unknown name, and need not load this.
    from rapidfuzz import fuzz, process

    matches = process.extract(fold(name)[:100], list(titles), scorer=fuzz.ratio, limit=_SHORTLIST)
    return [titles[key] for key, _, _ in matches]
