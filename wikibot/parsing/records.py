"""Reads entries and plots, the two kinds of record by which staff create BP."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from wikibot.model.content import PLOT, TemplateCall
from wikibot.parsing.record_fields import Fault, RecordFields
from wikibot.parsing.vocabulary import NOTHING, Vocabulary
from wikibot.wikitext.calls import without_comments
from wikibot.wikitext.markup import Item, Unreadable, display_text, parse_list, refuse_templates, strict_text
from wikibot.wikitext.numbers import NUMBER, points
from wikibot.wikitext.titles import USER, USER_TALK, Titles
from wikibot.words import fold, listed, quoted

ENTRY_TYPES = ("approved", "grant", "opening", "paused", "retired", "resumed", "waiver")
ACCEPTED, REFUSED = "accepted", "refused"
"""The types of a decision. Links write these, so they are not offered to someone who mistypes a type."""
DOCK = "dock"
"""The type that staff's link writes for a grant that takes points away, whatever the amount's sign."""
POWER_FIELDS = ("name", "bonus", "scope", "cost", "kind")
_LINK = "[[]]"
_REMARK = re.compile(r"\([^()]*\)")
_AND = re.compile(r" and | ?[&+] ?| / ")


@dataclass(frozen=True)
class Entry:
    """One {{BP entry}} as it is written, whoever wrote it."""

    type: str
    date: date | None
    bp: int | None
    code: str
    note: str
    confirmed: str
    line: int
    hidden: bool = False
    """Whether it stands where the wiki may not show it, as in {{#if:}} or after an unclosed comment."""
    fault: Fault | None = None
    item: str = ""
    """For a decision, the key of what it accepts or refuses."""
    revision: int | None = None
    """For an approval or a decision, the revision of the sheet that staff saw."""
    digest: str = ""
    """For an approval, how the digest of that revision's text starts. It survives an import's renumbering."""

    @property
    def key(self) -> tuple[object, ...]:
        """The values that make two entries the same. Layout and note may differ."""
        key = self.type, self.date, self.bp, self.code, self.fault and self.fault.message
        # Notes store a hash of the key, so that of an entry without these fields must stay as it is.
        return (*key, self.item, self.revision, self.digest) if self.item or self.revision else key

    def likeness(self, other: "Entry") -> int:
        """Score how alike two entries are. Above 0, one may be an edited form of the other."""
        alike = (
            self.date == other.date,
            self.bp == other.bp,
            bool(self.note) and self.note == other.note,
            self.line == other.line,
        )
        return max(0, sum(alike) - (0 if self.type == other.type else 2))


@dataclass(frozen=True)
class CastName:
    """A name in a plot's cast."""

    title: str
    confirmed: str
    line: int
    hidden: bool = False

    @property
    def key(self) -> str:
        return self.title

    def likeness(self, other: "CastName") -> int:
        return 0


@dataclass(frozen=True)
class Plot:
    """One {{TP}} as it is written, whoever wrote it."""

    name: str
    """Blank when it takes its page's title."""
    date: date | None
    cast: tuple[CastName, ...]
    confirmed: str
    line: int
    hidden: bool = False
    fault: Fault | None = None
    start: int = 0
    """Its offset in the page's text."""
    mentions: tuple[str, ...] = ()
    """The cast's titles in the order written, including those that are listed twice."""
    bp: int | None = None
    """What it pays each character, if not the game's usual award."""

    @property
    def key(self) -> tuple[object, ...]:
        """The values that make two plots the same. Its amount and each name are tracked apart."""
        return fold(self.name), self.date, self.fault and self.fault.message

    def likeness(self, other: "Plot") -> int:
        shared = {name.key for name in self.cast} & {name.key for name in other.cast}
        return 3 * (fold(self.name) == fold(other.name)) + (self.date == other.date) + bool(shared)


def read_entry(use: TemplateCall, vocabulary: Vocabulary) -> Entry:
    fields = RecordFields(use, vocabulary)
    kind = vocabulary.ours(use.role, display_text(fields.raw("type")))
    item = fold(display_text(fields.raw("item"))) if kind in (ACCEPTED, REFUSED) else ""
    if is_dock := kind == DOCK:
        kind = "grant"
    if kind not in ENTRY_TYPES and not item:
        fields.unreadable("type", f"is not {listed(ENTRY_TYPES, 'or')}")
    day, bp = fields.date(), None
    if kind in ("grant", "opening"):
        try:
            bp = points(strict_text(fields.raw("bp")))
            bp = -abs(bp) if is_dock else bp
        except Unreadable as reason:
            fields.unreadable("bp", reason if fields.raw("bp") else "is missing")
    elif re.fullmatch(rf"(?i)(?=.*[1-9]){NUMBER}(?: ?bp)?", display_text(fields.raw("bp"))):
        fields.unreadable("bp", "would not count, because only a grant or an opening has one")
    code = fold(display_text(fields.raw("code"))).replace(" ", "-") if kind == "waiver" or item else ""
    if kind == "waiver" and not code:
        fields.fail("code", "it does not name the code of a finding")
    seen = display_text(fields.raw("revision")) if kind == "approved" or item else ""
    revision = int(seen) if re.fullmatch("[1-9][0-9]{0,11}", seen) else None
    if seen and not revision:
        fields.unreadable("revision", "is not the number of a revision")
    note, confirmed = display_text(fields.raw("note")), fields.confirmed
    digest = display_text(fields.raw("digest")) if kind == "approved" and revision else ""
    return Entry(
        kind, day, bp, code, note, confirmed, use.line, use.hidden, fields.fault, item, revision, digest
    )


def read_plot(use: TemplateCall, vocabulary: Vocabulary) -> Plot:
    fields, dialect = RecordFields(use, vocabulary), vocabulary.dialect
    day, confirmed = fields.date(), fields.confirmed
    cast: dict[str, CastName] = {}
    mentions = []
    for field in [name for name in fields.fields if name.partition(" ")[0] == "characters"]:
        try:
            for item in parse_list(dialect.with_english_links(fields.raw(field))):
                if vocabulary.ours(PLOT, item.text) == NOTHING:
                    continue
                line = fields.line(field) + item.lines_down
                for title in map(dialect.titles.normal, _names_in(item, dialect.titles)):
                    mentions.append(title)
                    cast.setdefault(title, CastName(title, confirmed, line, use.hidden))
        except Unreadable as reason:
            fields.unreadable(field, reason)
    name, names, bp = _plot_name(fields.raw("name")), tuple(cast.values()), _plot_amount(fields)
    return Plot(
        name, day, names, confirmed, use.line, use.hidden, fields.fault, use.start, tuple(mentions), bp
    )


def _plot_amount(fields: RecordFields) -> int | None:
    try:
        amount = points(text) if (text := strict_text(fields.raw("bp"))) else None
        if amount and amount < 0:
            raise Unreadable("is negative, and only a grant can take points away")
    except Unreadable as reason:
        fields.unreadable("bp", reason)
        return None
    return amount


def _plot_name(raw: str) -> str:
    """Templates in a name stay as written, so that "Part {{roman|1}}" and "Part {{roman|2}}" differ."""
    written = " ".join(without_comments(raw).split())
    if written in ("{{PAGENAME}}", "{{FULLPAGENAME}}"):
        return ""
    return written[:200] if "{{" in written else display_text(raw)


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
