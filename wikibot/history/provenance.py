"""Tells whether an edit wrote a record, or only brought someone else's text to light.

A record can become readable without being typed, in two ways. Its text was on the page as a *remnant*
(broken, unreadable, commented out or struck), and the edit mended it. Or it was on the page before, and
the edit put it back. Likewise, a record can vanish because the edit closed a comment that someone else
had opened.
"""

import html
import re
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import NamedTuple

from wikibot import limits
from wikibot.model.content import Content
from wikibot.model.page import Revision
from wikibot.parsing.records import ENTRY_TYPES, CastName, Entry, Plot
from wikibot.wikitext.calls import without_comments
from wikibot.words import fold

MENDED = "but in an edit that only mended or uncovered what someone else had written"
PUT_BACK = "but in an edit that put back what someone else had written"
UNDONE = "but in an edit that undid someone else's"
COVERED = "but in an edit that closed a comment or tag which someone else had opened"

_MOST_REMNANTS = 20
"""Comparing each remnant with each record is slow, so more than this are taken to hold every record."""
_INVISIBLE = re.compile(r"<!--[^<]*?-->|<[^<>]*+>|''+")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}")

Version = tuple[Hashable, Hashable, Hashable]
"""A record as it stood on the page: its list, its key and its free text."""


class Origin(NamedTuple):
    """Why a record that appeared in a staff edit is not staff's, and the edit that broke or removed it."""

    reason: str
    revision: Revision


@dataclass(eq=False)
class EditTrace:
    """What one edit did to the text around a page's records."""

    revision: Revision
    before: Content = field(default_factory=Content)
    after: Content = field(default_factory=Content)
    is_undo: bool = False
    """Whether it recreates an earlier text, or its summary says that it is an undo."""
    mended: dict[str, Revision] = field(default_factory=dict)
    """Other people's remnants that the edit changed or removed, each with the edit that left it."""
    covered: tuple[str, ...] = ()
    """The page's remnants, if the edit closed someone else's comment or tag."""
    new_texts: list[str] = field(default_factory=list)
    """If the edit is staff's, the remnants and unclosed tags in its text that no earlier revision had."""
    authors: dict[str, Revision | None] = field(default_factory=dict)
    """The edit that left each remnant or unclosed tag; None if it was staff's. A page's traces share it."""
    removals: dict[Version, list[tuple["EditTrace", bool]]] = field(default_factory=dict)
    """The edits that took each version off the page, and whether it was staff's. A page's traces share it."""
    _returned: Counter["EditTrace"] = field(default_factory=Counter)
    """How many records this edit brings back from each earlier removal."""

    def note_author(self, texts: Iterable[str], author: Revision) -> None:
        """Record that `author` wrote these remnants or tags, which this edit only put into another form."""
        for text in texts:
            self.authors[text] = author
            # A remnant may be part of a readable record, and have lent it a field.
            if text not in self.after.unclosed_tags:
                self.mended[text] = author

    def note_change(self, record: object, author: Revision) -> None:
        """The edit has changed or removed someone else's record. A remnant made from it is theirs too."""
        made_from_it = [text for text in self.new_texts[:_MOST_REMNANTS] if _is_written_in(record, text)]
        self.note_author(made_from_it, author)

    def note_removal(self, version: Version, was_staffs: bool) -> None:
        self.removals.setdefault(version, []).append((self, was_staffs))

    def origins(self, arrivals: dict[int, tuple[object, str, Version]]) -> dict[int, Origin]:
        """Find which of the records that appear in this edit, each with its `confirmed`, others wrote."""
        for _, _, version in arrivals.values():
            self._returned.update({removal for removal, _ in self.removals.get(version, ())})
        return {n: origin for n, arrival in arrivals.items() if (origin := self._origin(*arrival))}

    def _origin(self, record: object, confirmed: str, version: Version) -> Origin | None:
        for remnant, revision in self.mended.items():
            is_written = len(self.mended) > _MOST_REMNANTS or _is_written_in(record, remnant)
            if is_written and not _is_new_confirmation(confirmed, remnant):
                return Origin(MENDED, revision)
        # Staff may happen to type the same short entry that a player once withdrew. So it was put back only
        # if it has a note, a cast or a signature, or if the edit reverses something else about the removal.
        has_text = any(version[2]) if isinstance(version[2], tuple) else bool(version[2])
        for removal, was_staffs in self.removals.get(version, ()):
            if not was_staffs and (has_text or self._returned[removal] > 1 or self.undoes(removal)):
                return Origin(PUT_BACK, removal.revision)
        return None

    def uncovers(self, amount: int) -> bool:
        """Whether an amount stood in someone else's remnant that this edit changed."""
        return any(_is_written_in(amount, remnant) for remnant in self.mended)

    def undoes(self, earlier: "EditTrace") -> bool:
        """Whether this edit is an undo, or reverses an earlier edit's change to any line."""
        (removed, added), (was_removed, was_added) = self._changed_lines, earlier._changed_lines
        return self.is_undo or not added.isdisjoint(was_removed) or not removed.isdisjoint(was_added)

    def covers(self, record: object) -> bool:
        """Whether the edit hid this record by closing someone else's comment or tag."""
        return len(self.covered) > _MOST_REMNANTS or any(_is_written_in(record, r) for r in self.covered)

    @cached_property
    def _changed_lines(self) -> tuple[set[int], set[int]]:
        before, after = set(self.before.lines), set(self.after.lines)
        return before - after, after - before


class Provenance:
    """Remembers, along one page's history, which remnants and tags are not staff's, and what was removed."""

    def __init__(self) -> None:
        self._authors: dict[str, Revision | None] = {}
        self._removals: dict[Version, list[tuple[EditTrace, bool]]] = {}

    def follow(
        self, revision: Revision, is_trusted: bool, is_revert: bool, before: Content, after: Content
    ) -> EditTrace:
        """Describe the next edit. A remnant that staff make out of someone else's is not staff's either."""
        is_undo = is_revert or revision.is_undo
        trace = EditTrace(revision, before, after, is_undo, authors=self._authors, removals=self._removals)
        if (before.remnants, before.unclosed_tags) == (after.remnants, after.unclosed_tags):
            return trace
        trace.mended = self._left_by_others(before.remnants, after.remnants)
        closed = self._left_by_others(before.unclosed_tags, after.unclosed_tags)
        trace.covered = after.remnants if closed else ()
        old = Counter(before.remnants + before.unclosed_tags)
        new = list(Counter(after.remnants + after.unclosed_tags) - old)
        if not is_trusted:
            self._authors |= dict.fromkeys(new, revision)
            return trace
        trace.new_texts = [text for text in new if text not in self._authors]
        self._authors |= dict.fromkeys(trace.new_texts)
        if inherited := next(iter((trace.mended | closed).values()), None):
            trace.note_author(trace.new_texts, inherited)
        return trace

    def _left_by_others(self, before: Iterable[str], after: Iterable[str]) -> dict[str, Revision]:
        gone = Counter(before) - Counter(after)
        return {text: author for text in gone if (author := self._authors.get(text))}


def _may_hold_anything(remnant: str) -> bool:
    """Whether a remnant was cut short, or is too long to search."""
    return remnant.endswith("{{") or len(remnant) > limits.FIELD_CHARACTERS


def _is_new_confirmation(confirmed: str, remnant: str) -> bool:
    """Whether staff added this value as they mended the remnant, which may end at a brace inside it."""
    start = fold(confirmed.partition("}")[0])
    return bool(start) and not _may_hold_anything(remnant) and start not in fold(without_comments(remnant))


def _is_written_in(record: object, remnant: str) -> bool:
    """Whether a remnant states what a record is worth: an entry's amount or else its type, or a cast name.

    A plain number, such as a plot's amount, may be given in place of a record.
    """
    if _may_hold_anything(remnant):
        return True
    text = fold(html.unescape(f"{remnant} {_INVISIBLE.sub('', remnant)}"))
    match record:
        case int(amount) | Entry(bp=int(amount)):
            return abs(amount) in map(int, re.findall(r"\d{1,9}", _DATE.sub(" ", text)))
        case Entry():
            # A type that is misspelt, or in the wiki's own language, may be any.
            return record.type in text or not any(kind in text for kind in ENTRY_TYPES)
        case Plot():
            return any(_is_written_in(name, remnant) for name in record.cast)
        case CastName():
            return fold(record.title.rpartition(":")[2]) in text
    return False


def is_correction(removed: object, record: object) -> bool:
    """Whether a record is an unreadable entry written afresh: it agrees with all that could be read of it."""
    if not isinstance(removed, Entry) or not isinstance(record, Entry) or not removed.fault:
        return False
    known = [(was, now) for was, now in ((removed.date, record.date), (removed.bp, record.bp)) if was]
    is_same_type = removed.type == record.type
    return is_same_type and all(was == now for was, now in known) and (bool(known) or record.bp is None)


def spells_out_date(before: object, record: object, day: date) -> bool:
    """Whether an entry differs from its undated form only by stating the day that it already had."""
    if not isinstance(before, Entry) or not isinstance(record, Entry) or before.date:
        return False
    return replace(before, date=day).key == record.key
