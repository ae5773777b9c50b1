"""Finds the changes to an approved build, or to `player`, that neither the owner nor staff made.

Such a change waits for a new approval, and does not join the baseline, so the owner can always take it back.
It is settled when the old value returns, or when the owner or staff write one that nobody else has written.
"""

from collections.abc import Iterator
from dataclasses import replace

from wikibot.auditing.character import CharacterPage
from wikibot.auditing.purchases.account import differences
from wikibot.auditing.purchases.replay import change_in_words
from wikibot.games.model import Build, Key, Trait
from wikibot.model.decisions import approval_of
from wikibot.model.findings import Finding, Spot, define
from wikibot.model.page import Revision
from wikibot.records import old_formats
from wikibot.records.answers import Question, asked, item_key
from wikibot.records.tracked import AttributedEdit
from wikibot.words import listed, quoted

CHANGED_BY_OTHER = define(
    "changed-by-other",
    "review",
    """Someone who is neither the character's owner nor staff changed its approved build, or its player
    field. The change never settles, so the owner can take it back at any time. Staff accept it by approving
    the sheet, which also makes the account in its player field the owner.""",
)
_PLAYER: Key = ("", "player")
_MOST_NAMED = 5

_Values = dict[Key, Trait | str]
"""A sheet's traits, and its player."""


class OtherEditors:
    """What other people have changed from an approval, or on a draft from the start, up to `last`."""

    def __init__(self, character: CharacterPage, approved: Revision | None, last: Revision) -> None:
        self._character, self._is_draft, self._last = character, approved is None, last
        self._owner = character.owners.at(last.moment)
        self._accepted: _Values = {}
        self._shown: _Values = {}
        self._waiting: dict[Key, Revision] = {}
        self._written_by_others: dict[Key, list[tuple[Trait | str | None, Revision]]] = {}
        self.by_revision: dict[int, frozenset[Key]] = {}
        """The traits that stand as someone else left them, in each revision that has any."""
        first = approved or character.page.revisions[0]
        revisions = [r for r in character.page.revisions if first.moment <= r.moment <= last.moment]
        if any(map(self._is_others, revisions[1:])):
            self._walk(revisions)

    def findings(self) -> Iterator[Finding]:
        sheet = self._character.sheet(self._last)
        whose = f"This character belongs to {self._owner}." if self._owner else "Its owner is not known."
        for revision in dict.fromkeys(self._waiting.values()):
            keys = [key for key, by in self._waiting.items() if by == revision]
            before, after = _traits(self._accepted, keys), _traits(self._shown, keys)
            items = [change_in_words(*change) for change in differences(before, after)] or [
                t.label for t in after.values()
            ]
            at = next((Spot(trait.field, trait.line) for trait in after.values()), None)
            if _PLAYER in keys:
                items.insert(0, f"the player is now {quoted(str(self._shown[_PLAYER]) or 'nobody')}")
                if sheet and (field := sheet.values.get("player")):
                    at = Spot(field.field, field.line)
            if len(items) > _MOST_NAMED:
                items[_MOST_NAMED - 1 :] = [f"{len(items) - _MOST_NAMED + 1} more"]
            message = f"The sheet was changed {AttributedEdit(revision).by_whom}: {listed(items)}."
            fix = "If it is not wanted, put it back. Otherwise wait for staff to approve the sheet."
            finding = CHANGED_BY_OTHER(f"{message} {whose}", fix, at, subject=str(revision.id))
            yield self._asked(replace(finding, revision=revision.id), revision, listed(items))

    def _asked(self, finding: Finding, edit: Revision, change: str) -> Finding:
        """Only an approval accepts such a change, since it may also change the owner."""
        page, answers = self._character.page, self._character.answers(self._last)
        item = item_key(finding.code, edit.time, edit.digest)
        about = f"this change to {page.display_title}: {change}"
        question = Question(item, about, page.destination, None, "refuse", "Put it back.", "error")
        answer = answers.get(item) or old_formats.answer_on_finding(finding, None, answers)
        [finding] = asked(finding, question, answer)
        approval = approval_of(self._character.last_edit, page.destination)
        return replace(finding, decisions=(approval, *finding.decisions))

    def _is_others(self, revision: Revision) -> bool:
        context = self._character.context
        if revision.user == self._owner or context.staff.saved(revision):
            return False
        # A draft may have been started for somebody, who is then as free to edit it as its creator.
        is_named = self._is_draft and revision.user == self._accepted.get(_PLAYER)
        return not is_named and not (revision.job and revision.user in context.bots)

    def _walk(self, revisions: list[Revision]) -> None:
        self._shown = self._values(revisions[0])
        self._accepted = dict(self._shown)
        unread: Revision | None = None
        for revision in revisions[1:]:
            values = self._values(revision)
            by_other = revision if self._is_others(revision) else None
            # Whoever mends a sheet is not the author of what others wrote while it could not be read.
            for key in values.keys() | self._shown.keys():
                if values.get(key) != self._shown.get(key):
                    self._change(key, values.get(key), by_other or unread, revision)
            self._shown = values
            unread = None if self._is_read(revision) else by_other or unread
            if self._waiting:
                self.by_revision[revision.id] = frozenset(self._waiting)
        self._waiting = dict(sorted(self._waiting.items(), key=lambda pair: (pair[1].moment, pair[0])))

    def _change(self, key: Key, value: Trait | str | None, by_other: Revision | None, edit: Revision) -> None:
        if not by_other and (edit.user != self._owner or key in self._waiting):
            # Reverting one person's edit may bring back another's.
            by_other = next((by for was, by in self._written_by_others.get(key, ()) if was == value), None)
        if by_other and value != self._accepted.get(key) and value != self._owner:
            self._waiting[key] = by_other
            self._written_by_others.setdefault(key, []).append((value, by_other))
            return
        self._waiting.pop(key, None)
        if value is None:
            self._accepted.pop(key, None)
        else:
            self._accepted[key] = value

    def _is_read(self, revision: Revision) -> bool:
        sheet = self._character.sheet(revision)
        return bool(sheet and (self._is_draft or (sheet.is_whole and sheet.game is self._character.game)))

    def _values(self, revision: Revision) -> _Values:
        """Return what a revision shows. Whatever cannot be read in it is taken to be unchanged."""
        sheet = self._character.sheet(revision)
        if not sheet:
            return {_PLAYER: "", **self._shown}
        is_first = not self._shown
        build: Build = {} if self._is_draft else sheet.build
        traits = build if is_first or self._is_read(revision) else self._shown
        return {**traits, _PLAYER: self._character.owners.named_in(revision)}


def _traits(values: _Values, keys: list[Key]) -> Build:
    return {key: value for key in keys if isinstance(value := values.get(key), Trait)}
