"""Turns a page into a tree of plain lines, whether it uses headings, bullets, tables or an infobox.

Every layout comes out in one shape, so the reader needs to know only that shape. These three all give a
line "Skills" with the child "Combat: 2":

    == Skills ==        {{Infobox             {|
    * Combat: 2         | Skills =            |+ Skills
                        * Combat: 2           |-
                        }}                    | Combat || 2
"""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import Literal

from wikibot.adoption.labels import Labels, Topic
from wikibot.adoption.tables import NESTED, SourceLine, row_text, without_tables
from wikibot.model.content import POWER, is_sheet
from wikibot.wikitext.calls import Call, Span, arguments_of, named_arguments, value_span
from wikibot.wikitext.markup import Template, Unreadable, display_text, parse_value
from wikibot.wikitext.scanner import PastLimit, blank_out, scan
from wikibot.words import fold

Kind = Literal["heading", "title", "text", "item", "field", "box"]
"""A title is a line that acts as a heading, such as a bold one. An item is a bullet or a row of a table.
A box is a table or a template, and a field belongs to a template."""

_MOST_LINES = 3_000
_PIECE = re.compile(r"\S\n|\||!!|<[a-zA-Z]|\d[,;/ ]|:")
"""Counts, roughly, the pieces into which a page will be cut."""
_TITLE_LEVEL, _TEXT_LEVEL = 7, 8
_VERBATIM = re.compile(r"(?i)</?(?:pre|nowiki|poem|tabber)\b[^<>]*>")
_BLOCK_TAG = re.compile(
    r"(?i)</?(?:center|blockquote|font|span|code|tt)\b(?![^<>]*(?:line-through|none))[^<>]*>"
)
_STRIKE = re.compile(r"(?i)<(/?)(?:s|del|strike)(?:\s[^<>]*)?>")
_PICTURE = re.compile(r"(?i)\[\[ ?(?:file|image) ?:(?:[^\[\]]|\[\[[^\[\]]*+\]\])*+\]\]")
_CATEGORY = re.compile(r"(?i)\[\[ *category *:([^\[\]|]+)[^\[\]]*\]\]")
_MARKER = re.compile(r"[*#:;]*\s*(?:[•·]|\d\d?[.)](?= )|[-–—](?=\s+\D|[^\W\d]|['\[]))?")
_BREAK = re.compile(r"(?i)</?(?:br|p|div|ul|ol|hr)\b[^<>]*>|</li>|(?=<li\b)")
_NEXT_LABEL = re.compile(
    r"(?<=\s)(?=(?:'''|<b>)[^'<:]{1,30}(?::\s?(?:'''|</b>)|(?:'''|</b>):))"
    r"|(?<=[^\s:]\s\s)\s*+(?=[A-Z][\w ]{1,20}:)"
)
_UNMARKED_LABEL = re.compile(
    r"(?:'''[A-Za-z ]+''' |[A-Z]{4,} (?=\s*[A-Z][a-z])|[A-Za-z]+(?:\t|  ))\s*(?=[A-Z]|\[\[)"
)
"""A label with no colon, which bold type, capitals or a wide gap sets apart from its value."""
_TITLE = re.compile(
    r"(?:'''[^']+'''|<(b|u|big)>.*</\1>) ?(?:\([^()]*\))?:?|[^:]{1,80}:(?:'''|</b>)?|-{2,}.*-{2,}"
)


@dataclass(eq=False)
class Line:
    """One line as a visitor sees it, with the lines that stand under it."""

    number: int
    text: str
    kind: Kind = "text"
    links: tuple[str, ...] = ()
    templates: tuple[Template, ...] = ()
    """The calls that could not be turned into text: powers, and those with no arguments."""
    page: str | None = None
    """The subpage that it is on, if it is not on the character's own page."""
    children: list["Line"] = field(default_factory=list)

    def walk(self) -> Iterator["Line"]:
        yield self
        for child in self.children:
            yield from child.walk()


def outline(text: str, labels: Labels, skipped: Container[str] = (), page: str | None = None) -> Line:
    """Return the root of a page's tree. `skipped` names the fields of its sheet template to leave out."""
    if len(_PIECE.findall(text)) > _MOST_LINES:
        raise PastLimit(f"it has more than {_MOST_LINES:,} lines, cells and list items")
    root = Line(0, "", "box", page=page)
    stack, after_gap, loose = [(-1, root)], False, set()
    for number, offset, raw, forced in _rows(_visible(text, labels), labels, skipped):
        level, line = _line(number, raw, forced, labels)
        level, line.page = level + offset, page
        is_blank = not (line.text or line.templates or line.kind == "box")
        while stack[-1][0] >= (offset + _TEXT_LEVEL if is_blank else level):
            if is_blank and raw.strip():
                break
            stack.pop()
        if is_blank:
            after_gap = after_gap or not raw.strip()
            continue
        above = stack[-1][1]
        if after_gap and above.kind == "title":
            # A gap ends the lines under a title, unless they have had gaps from the start.
            if not above.children:
                loose.add(above)
            elif line.kind != "item" and (above not in loose or above.children[-1].kind != "text"):
                stack.pop()
        stack[-1][1].children.append(line)
        stack.append((level, line))
        after_gap = False
    return root


def _line(number: int, raw: str, forced: str, labels: Labels) -> tuple[int, Line]:
    """Read one row of wikitext, and return how deep it stands."""
    raw = raw.strip()
    heading = None if forced else re.fullmatch(r"(={1,6})(.+?)=+", raw)
    marker = "" if forced or heading or not (match := _MARKER.match(raw)) else match[0]
    raw = heading[2].strip() if heading else raw[len(marker) :].strip()
    # A rank that is drawn as a picture is unreadable, not blank.
    raw = _PICTURE.sub(lambda picture: " a picture" * raw[: picture.start()].strip("' ").endswith(":"), raw)
    unmarked = _UNMARKED_LABEL.match(raw)
    label = unmarked[0].strip("' \t") if unmarked else ""
    if unmarked and not heading and labels.exact(label) not in (None, *labels.layout.ranks):
        raw = f"{label}: {raw[unmarked.end() :]}"
    try:
        item = parse_value(raw)
        line = Line(number, item.text, "text", item.links, item.templates)
    except Unreadable:
        line = Line(number, " ".join(raw.split()))
    line.text = re.sub(r"^[-=~_*]{2,}|(?<![-=~_*])[-=~_*]{2,}$", "", line.text).strip(" ,|/·")
    line.text = re.sub(r"^• | •$", "", line.text)
    depth = min(len(re.sub(r"[\s;\d]", "", marker)), 10)
    meaning = labels.meaning(line.text) if line.text.isupper() else labels.exact(line.text)
    is_label = meaning not in (None, Topic.MENTION)
    if heading:
        line.kind, level = "heading", len(heading[1])
    elif forced:
        line.kind, level = "box" if forced == "box" else "field" if forced == "field" else "item", _TEXT_LEVEL
    elif depth:
        line.kind, level = "item", _TEXT_LEVEL + depth
    elif (is_label or _TITLE.fullmatch(raw) or marker[:1] == ";") and not re.search(r": ?\S", line.text):
        line.kind, level = "title", _TITLE_LEVEL
    else:
        level = _TEXT_LEVEL
    return level, line


def _visible(text: str, labels: Labels) -> str:
    """Blank out comments, footnotes and struck-out text. Every line keeps its number."""
    dialect = labels.vocabulary.dialect
    hidden = [span for span in scan(text, dialect.tags).inert if not _VERBATIM.match(text, span.start)]
    text, struck, start = blank_out(text, hidden), [], None
    for tag in _STRIKE.finditer(text):
        if not tag[1]:
            start = tag.start() if start is None else start
        elif start is not None:
            struck.append(Span(start, tag.end()))
            start = None
    text = _BLOCK_TAG.sub("", _VERBATIM.sub("", blank_out(text, struck)))
    return _CATEGORY.sub(r"{{Category:\1}}", dialect.with_english_links(text))


def _rows(
    text: str, labels: Labels, skipped: Container[str], number: int = 1, offset: int = 0
) -> Iterator[SourceLine]:
    """Flatten wikitext, which starts on the line `number`, into rows that hold no table and no infobox."""
    for row in without_tables(_without_templates(text, labels, skipped, number, offset), labels):
        if row.kind in ("box", "row"):
            yield row
            continue
        first, *others = [piece for part in _BREAK.split(row.raw) for piece in _split_at_labels(part)]
        yield row._replace(raw=first)
        for piece in filter(str.strip, others):
            # In "Sorcery: Fire<br>Wards", the list goes on after the break.
            goes_on = ":" in first and not re.search(r"[:\d]|^\W*[A-Z ]+\W*$|'''", piece)
            is_inside = row.kind or row.raw.startswith(("*", "#")) or goes_on
            bullet = ":" if row.raw.startswith(":") else "*" if piece.startswith("<li") else ""
            yield SourceLine(row.number, row.offset + NESTED * bool(is_inside), bullet + piece)


def _split_at_labels(raw: str) -> list[str]:
    first, *others = _NEXT_LABEL.split(raw)
    return [first + "".join(others[:1]), *others[1:]] if not re.search(r"\w", first) else [first, *others]


def _without_templates(
    text: str, labels: Labels, skipped: Container[str], number: int, offset: int
) -> Iterator[SourceLine]:
    """Split text into lines. An infobox gives a row for each field, and a small template its arguments."""
    position, pending = 0, ""
    for call in [*scan(text, labels.vocabulary.dialect.tags).calls, None]:
        if call and call.start < position:
            continue
        *complete, pending = (pending + text[position : call.start if call else None]).split("\n")
        yield from (SourceLine(number + down, offset, raw) for down, raw in enumerate(complete))
        if not call:
            yield SourceLine(number + len(complete), offset, pending)
            return
        number, position, written = number + len(complete), call.end, text[call.start : call.end]
        role, arguments = labels.vocabulary.role_of(call.name), arguments_of(text, call)
        is_box = "\n" in written or not all(map(str.isdigit, arguments))
        if role == POWER or not (role or arguments):
            pending += written.replace("\n", " ")
        elif is_sheet(role) if role else is_box and not pending.strip():
            title = arguments.get("title") or arguments.get("header") or arguments.get("1", "").split("\n")[0]
            yield SourceLine(number, offset, "" if role else f"{call.name}: {title[:80]}", "box")
            yield from _fields(text, call, labels, skipped if role else (), skipped, number, offset + NESTED)
            yield SourceLine(number, offset, "")
        elif not role:
            is_styling = len(arguments) > 1 and not labels.meaning(call.name) and "2" in arguments
            label = "" if is_styling or fold(call.name) == "dots" else f"{call.name}: "
            shown = [raw if name.isdigit() else f"({name} {raw})" for name, raw in arguments.items()]
            pending += label + " ".join(shown).replace("\n", " ")
        number += written.count("\n")


def _fields(
    text: str,
    call: Call,
    labels: Labels,
    own: Container[str],
    skipped: Container[str],
    number: int,
    offset: int,
) -> Iterator[SourceLine]:
    """Give each field as "name: value". Numbered ones, such as skill1 and rank1, share a row."""
    values = {name: raw for name, raw in arguments_of(text, call).items() if raw and name not in own}
    position = call.start
    for name, argument in named_arguments(text, call):
        number, position = number + text.count("\n", position, argument.start), argument.start
        if not values.pop(name, None):
            continue
        raw = text[slice(*value_span(argument))].rstrip().lstrip(" ")
        match = re.fullmatch(r"(\D+)(\d+)(\D*)", name)
        stem, index, suffix = match.groups() if match else (name, "", "")
        if index and labels.meaning(stem) and not suffix and labels.meaning(stem) != "specialties":
            group = [(stem, raw)]
            for other in list(values):
                parts = re.fullmatch(rf"(?:{re.escape(stem)}[ _]?)?(\D*){index}(\D*)", other)
                if parts and labels.meaning(parts[1] + parts[2]) in (None, "specialties", Topic.SHEET):
                    group.append((parts[1] + parts[2], values.pop(other)))
            raw = row_text([fold(label) for label, _ in group], [value for _, value in group], labels)
        label = "" if name.isdigit() else f"{display_text(stem if index else name).replace('_', ' ')}: "
        first, *rest = _rows(raw, labels, skipped, number, offset + NESTED)
        is_inline = not first.kind and not first.raw.startswith(("*", "#", "="))
        yield SourceLine(number, offset, label + first.raw * is_inline, "field")
        yield from rest if is_inline else [first, *rest]
