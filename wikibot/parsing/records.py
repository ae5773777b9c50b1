"""Reads entries and plots, the two kinds of record by which staff give points."""

import datetime
import re
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from wikibot import limits
from wikibot.model.content import PLOT, TemplateCall
from wikibot.model.decisions import ACCEPTED, ENTRY_TYPES, PRICE, REFUSED, TYPED_BY_HAND
from wikibot.parsing.record_fields import Fault, RecordFields
from wikibot.parsing.vocabulary import NOTHING, Vocabulary
from wikibot.wikitext.calls import without_comments
from wikibot.wikitext.markup import Item, Unreadable, display_text, parse_list, refuse_templates
from wikibot.wikitext.numbers import NUMBER, Points, amount
from wikibot.wikitext.titles import USER, USER_TALK, Titles
from wikibot.words import fold, listed, quoted, shortened

DOCK = "dock"
"""The type that staff's link writes for a grant that takes points away, whatever the amount's sign."""
PURCHASE = "purchase"
"""The type of a row that only notes what was bought. It is no record, since the bot prices the sheet."""
POWER_FIELDS = ("name", "bonus", "scope", "cost", "kind")
AMOUNT = "|bp"
"""One of a plot's parts. Each starts with a pipe, except for the names in its cast."""
_ANSWERS = (ACCEPTED, REFUSED, PRICE)
_REASON_CHARACTERS = 500
_LINK = "[[]]"
_LINK_TARGET = re.compile(r"\[\[:?([^\[\]{}<>|#\n]{1,255})(?=[|#\]])")
_REMARK = re.compile(r"\([^()]*\)")
_AND = re.compile(r" and | ?[&+] ?| / ")
_AMOUNT_AFTER_LINK = re.compile(
    r"(?<=\[\[\]\]) ?(?:\(([^()]*\d[^()]*)\)|(?:[:=–—] ?|- )?(\+?\d[^&/()\[]*?)(?= and | ?[&/]|$))"
)
_AMOUNT_AFTER_NAME = re.compile(r" ?(?:\(([^()]*\d[^()]*)\)|: ?(\+?\d[^()]*))$")
_NEGATIVE = "is negative, and only a grant can take points away"
Identity = tuple[frozenset[Hashable], str, str]


@dataclass(frozen=True, kw_only=True)
class Record:
    """What entries and plots have in common. It is the record as it is written, whoever wrote it."""

    text: str = ""
    """Its fields as wikitext, with each run of white space as one space."""
    date: datetime.date | None = None
    is_signature_date: bool = False
    """Whether its date has a time of day, as five tildes give, and so is in the wiki's time zone."""
    bp: Points | None = None
    note: str = ""
    confirmed: str = ""
    line: int = 0
    hidden: bool = False
    """Whether it stands where the wiki may not show it, as in {{#if:}} or after an unclosed comment."""
    fault: Fault | None = None

    @cached_property
    def parts(self) -> Mapping[str, Hashable]:
        """What it decides, in the parts that staff can accept one at a time."""
        raise NotImplementedError

    @cached_property
    def key(self) -> frozenset[Hashable]:
        """Two records with one key have the same effect."""
        return frozenset(self.parts.items())

    @cached_property
    def identity(self) -> Identity:
        """Two records with one identity differ only in layout."""
        return self.key, self.note, self.confirmed

    @property
    def amounts(self) -> Hashable:
        """All that it says is to be paid."""
        return self.bp

    @property
    def bare(self) -> Self:
        return replace(self, note="", confirmed="")


@dataclass(frozen=True, kw_only=True)
class Entry(Record):
    """One {{BP entry}}."""

    type: str
    spent: Points | None = None
    """What an opening balance says was spent, or the price that staff set for a purchase."""
    code: str = ""
    item: str = ""
    """For an answer, the key of what it accepts or refuses."""
    reason: str = ""
    """Why staff refuse something, or send a draft back."""
    revision: int | None = None
    """For an approval or an answer, the revision of the sheet that staff saw."""
    digest: str = ""
    """How the digest of that revision's text starts."""
    created: str = ""
    """If a link wrote it, the time of the first revision of the page that it was meant for."""
    is_row: bool = False
    """Whether it is a row of the wiki's own log, which states no type."""

    @cached_property
    def parts(self) -> Mapping[str, Hashable]:
        values = self.type, self.date, self.bp, self.code, self.item, self.revision, self.digest, self.created
        # Keys are made from these parts, so an entry with no total spent has no part for one.
        spent = () if self.spent is None else (str(self.spent),)
        return {"|entry": (*values, self.fault and self.fault.message, *spent)}

    def likeness(self, other: "Entry") -> int:
        """Score how alike two entries are. Above 0, one may be an edited form of the other."""
        alike = (
            self.date == other.date,
            self.bp == other.bp,
            bool(self.note) and self.note == other.note,
            self.line == other.line,
        )
        return max(0, sum(alike) - (0 if self.type == other.type else 2))


class CastName(NamedTuple):
    """A name in a plot's cast."""

    title: str
    line: int
    bp: Points | None = None
    """Its own amount, in place of the plot's."""


@dataclass(frozen=True, kw_only=True)
class Plot(Record):
    """One {{TP}}. If its `bp` is None, it pays the game's usual award."""

    name: str = ""
    """Blank when it takes its page's title."""
    cast: tuple[CastName, ...] = ()
    is_theirs: bool = False
    """Whether it is written in one of the wiki's own templates."""

    @property
    def titles(self) -> list[str]:
        return [name.title for name in self.cast]

    @cached_property
    def parts(self) -> Mapping[str, Hashable]:
        fault = self.fault and self.fault.message
        heading = {"|name": fold(self.name), "|date": self.date, AMOUNT: self.bp, "|fault": fault}
        return heading | {name.title: name.bp is None or str(name.bp) for name in self.cast}

    @property
    def amounts(self) -> Hashable:
        own = sorted((name.title, str(name.bp)) for name in self.cast if name.bp is not None)
        return (self.bp, *own) if own else self.bp

    def amount_for(self, title: str) -> Points | None:
        return next((name.bp for name in self.cast if name.title == title and name.bp is not None), self.bp)

    def likeness(self, other: "Plot") -> int:
        shares_a_name = not set(self.titles).isdisjoint(other.titles)
        return 3 * (fold(self.name) == fold(other.name)) + (self.date == other.date) + shares_a_name

    def merged_into(self, base: Record | None, parts: frozenset[str] | None) -> "Plot":
        """Return `base` with these parts of this plot. With no base, the name and the date come along."""
        if parts is None:
            return self
        old = base if isinstance(base, Plot) else replace(self, cast=(), bp=None)
        cast = (*(n for n in old.cast if n.title not in parts), *(n for n in self.cast if n.title in parts))
        values = {part[1:]: getattr(self, part[1:]) for part in parts if not is_name(part)}
        merged = replace(old, cast=cast, **values)
        return self if merged.key == self.key else merged


def is_name(part: str) -> bool:
    return not part.startswith("|")


def read_entry(use: TemplateCall, vocabulary: Vocabulary) -> Entry:
    fields = RecordFields(use, vocabulary)
    kind = vocabulary.ours(use.role, display_text(fields.raw("type")))
    item = fold(display_text(fields.raw("item"))) if kind in _ANSWERS else ""
    if is_dock := kind == DOCK:
        kind = "grant"
    if kind not in ENTRY_TYPES or (kind in _ANSWERS and not item):
        fields.unreadable("type", f"is not {listed(TYPED_BY_HAND, 'or')}")
    day, bp, is_row = fields.date(), None, "type" in fields.defaulted
    if is_row and fields.raw("spent") and not fields.raw("bp"):
        kind = PURCHASE
    elif kind in ("grant", "opening"):
        bp = fields.amount("bp")
        bp = min(bp, -bp) if is_dock and bp else bp
    elif kind != PRICE and re.fullmatch(rf"(?i)(?=.*[1-9]){NUMBER}(?: ?bp)?", display_text(fields.raw("bp"))):
        fields.unreadable("bp", "would not count, because only a grant or an opening has one")
    if is_row and bp and bp < 0 and vocabulary.negative_rows != DOCK:
        kind = PURCHASE if vocabulary.negative_rows else kind
        fields.unreadable(
            "bp", "may be a purchase or a dock, and templates.entry.negative does not say which"
        )
    has_spent = kind == "opening" and fields.raw("spent")
    spent = fields.amount("bp") if kind == PRICE else fields.amount("spent") if has_spent else None
    code = fold(display_text(fields.raw("code"))).replace(" ", "-") if kind == "waiver" or item else ""
    if kind == "waiver" and not code:
        fields.fail("code", "it does not name the code of a finding")
    seen = display_text(fields.raw("revision")) if kind == "approved" or item or spent is not None else ""
    revision = int(seen) if re.fullmatch("[1-9][0-9]{0,11}", seen) else None
    if seen and not revision:
        fields.unreadable("revision", "is not the number of a revision")
    created = fields.raw("created").strip()
    return Entry(
        type=kind,
        bp=bp,
        spent=spent,
        code=code,
        item=item,
        note=display_text(fields.raw("note")),
        reason=shortened(display_text(fields.raw("reason")), _REASON_CHARACTERS),
        revision=revision,
        digest=display_text(fields.raw("digest")) if revision else "",
        created=created if re.fullmatch("[0-9]{14}", created) else "",
        is_row=is_row,
        date=day,
        is_signature_date=kind == "grant" and fields.has_time_of_day,
        text=fields.text,
        confirmed=fields.confirmed,
        line=use.line,
        hidden=use.hidden,
        fault=fields.fault,
    )


def read_plot(use: TemplateCall, vocabulary: Vocabulary) -> Plot:
    fields, dialect = RecordFields(use, vocabulary), vocabulary.dialect
    day = fields.date()
    cast: dict[str, CastName] = {}
    for field in [name for name in fields.fields if name.partition(" ")[0] == "characters"]:
        raw = dialect.with_english_links(fields.raw(field))
        try:
            for item in parse_list(raw, limits.CAST_NAMES):
                if vocabulary.ours(PLOT, item.text) != NOTHING:
                    for written, bp in _paid_names(item, vocabulary):
                        name = CastName(
                            dialect.titles.normal(written), fields.line(field) + item.lines_down, bp
                        )
                        if cast.setdefault(name.title, name).bp != bp:
                            raise Unreadable(f"gives {quoted(name.title)} two amounts")
        except Unreadable as reason:
            fields.unreadable(field, reason)
            # The characters that it links to are told that it cannot be read.
            for title in _LINK_TARGET.findall(without_comments(raw))[: limits.CAST_NAMES]:
                cast.setdefault(normal := dialect.titles.normal(title), CastName(normal, fields.line(field)))
    return Plot(
        name=_plot_name(fields.raw("name")),
        cast=tuple(name for name in cast.values() if is_name(name.title)),
        bp=_plot_amount(fields),
        is_theirs=use.template in vocabulary.own_templates,
        date=day,
        is_signature_date=fields.has_time_of_day,
        text=fields.text,
        confirmed=fields.confirmed,
        line=use.line,
        hidden=use.hidden,
        fault=fields.fault,
    )


def _plot_amount(fields: RecordFields) -> Points | None:
    stated = fields.amount("bp") if display_text(fields.raw("bp")) or "{{" in fields.raw("bp") else None
    if stated and stated < 0:
        fields.unreadable("bp", _NEGATIVE)
        return None
    return stated


def _plot_name(raw: str) -> str:
    """Templates in a name stay as written, so that "Part {{roman|1}}" and "Part {{roman|2}}" differ."""
    written = " ".join(without_comments(raw).split())
    if written in ("{{PAGENAME}}", "{{FULLPAGENAME}}"):
        return ""
    return written[:200] if "{{" in written else display_text(raw)


def _paid_names(item: Item, vocabulary: Vocabulary) -> Iterator[tuple[str, Points | None]]:
    """Yield the titles in one item of a cast, each with any amount after it, as in "[[Ada]] (3 XP)"."""
    text, amounts = item.unlinked or item.text, {}

    def taken(found: re.Match[str]) -> str:
        with suppress(Unreadable):
            place = text.count(_LINK, 0, found.start())
            amounts[item.links[place - 1] if place else ""] = amount(found[1] or found[2], vocabulary.units)
            return ""
        return found[0]

    rest = (_AMOUNT_AFTER_LINK if item.links else _AMOUNT_AFTER_NAME).sub(taken, text)
    if any(fold(word) in vocabulary.units for word in re.findall(r"\d ?([^\W\d]+)", rest)):
        raise Unreadable(f"has {quoted(item.text)}, but an amount must follow one name")
    if any(points < 0 for points in amounts.values()):
        raise Unreadable(_NEGATIVE)
    bare = replace(item, unlinked=rest) if item.links else replace(item, text=rest)
    *others, last = list(_names_in(bare, vocabulary.dialect.titles)) or [""]
    yield from ((name, amounts.get(name)) for name in others)
    yield from [(last, amounts.get(last, amounts.get("")))] * bool(last)


def _names_in(item: Item, titles: Titles) -> Iterator[str]:
    """Yield the titles in one item of a cast, such as "Captain [[Osk]] (late) and Wren"."""
    refuse_templates(item)
    if not item.links:
        yield from filter(None, _AND.split(item.text))
        return
    links = list(item.links)
    for remark in reversed(list(_REMARK.finditer(item.unlinked))):
        first = item.unlinked.count(_LINK, 0, remark.start())
        for _ in range(remark[0].count(_LINK)):
            # "[[Osk]] (played by [[User:Bob]])" names one character; any other link may name a second.
            namespace, name = titles.split(link := links.pop(first))
            if namespace not in (USER, USER_TALK) or (namespace == USER and "/" in name):
                raise Unreadable(f"has {quoted(link)} in brackets, so it may or may not have taken part")
    for part in _AND.split(_REMARK.sub("", item.unlinked).removeprefix("and ")):
        yield from (links.pop(0) for _ in range(part.count(_LINK)))
        # Capitalised words after a link are a name; anything else beside it is a title or a remark.
        rest = part.rpartition(_LINK)[2].strip(" .")
        if rest[:1].isupper() or (_LINK not in part and rest.strip("*#:")):
            yield rest
