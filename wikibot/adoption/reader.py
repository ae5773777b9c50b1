"""Accounts for each line of a page: it is read, the admin has said to ignore it, or it is left over.

Only a heading or a whole sentence needs no account, and only if it has no figure and none of the game's
words. A value is read by the game's own reader of sheets, and only under headings that are known. So a wish
list or a second character is left over too.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wikibot.adoption.labels import Labels, as_value, bare, unknown_names
from wikibot.adoption.outline import Line
from wikibot.games.model import Key, Trait
from wikibot.model.content import POWER, Field
from wikibot.parsing.layout import EARNED, FORTUNE, LOG, NEXT_AWARD, RETIRED, SHEET, SPENT
from wikibot.parsing.record_fields import ENTRY_FIELDS
from wikibot.parsing.vocabulary import STANDARD_TEMPLATES
from wikibot.wikitext.dates import MONTHS
from wikibot.wikitext.markup import Template, Unreadable, display_text, is_nothing, parse_value
from wikibot.wikitext.numbers import FULL_DOTS, NUMBER, is_rank, name_and_rank, with_dots
from wikibot.wikitext.titles import USER
from wikibot.words import fold

TOTALS = (EARNED, SPENT, FORTUNE)
CATEGORIES = "categories"
"""The label that stands for every category."""
INTRODUCTION = "introduction"
"""The label of the sentences that stand under no heading."""
_SENTENCE = re.compile(r"(?:\S+ ){2}.*[.!?…][\"”’')]*$|(?:\S+ ){9}")
_SUBPAGE = re.compile(r"\{\{/[^|{}]*\}\}")
_DATED = re.compile(
    rf"(?i)\d+[-/.]\d|(?:\d\d?\w* )?(?:{'|'.join(f'{month}|{month[:3]}' for month in MONTHS)})\b"
)
_VALUE_ENDS = re.compile(r" ?[(,;.:!]| [-–—] | (?:since|as of|in|until) | (?=\d)")
_OUT_OF_PLAY = re.compile(
    r"(?:on )?(?:retired|deceased|dead|inactive|hiatus|frozen|archived|shelved|npc|pending|draft|unapproved"
    r"|awaiting approval|wip|rejected|denied)"
)
_LABEL = r"[^\W\d][^:=,;.!?|]{0,40}?"
_LABELLED = re.compile(rf"({_LABEL}) ?(?:[:=](?!//)|\.{{3,}}) ?(.*)")
_NEXT_LABEL = re.compile(rf"(?:[,;|/•·.] ?| )(?=({_LABEL}) ?(?::|\.{{3,}}))(?![^(]*\))")
_NEXT_RANK = re.compile(
    rf"(?: ?[,;|•·] ?| / |(?<=[\d){FULL_DOTS}○]) (?=[A-Z]\w*[ :]+[-+–−\d{FULL_DOTS}]))(?![^(]*\))"
)


class Said(NamedTuple):
    """What one part of a line says under one label, which may be blank."""

    line: Line
    label: str
    text: str

    @property
    def written(self) -> str:
        return f"{self.label}: {self.text}" if self.label else self.text


class Leftover(NamedTuple):
    """Something that was neither read nor ignored."""

    said: Said
    label: str
    """The label that the admin could map or ignore. It is blank if none would help."""
    reason: str
    is_heading: bool = False
    """Whether `label` is that of a heading or a template above it."""
    is_readable: bool = False
    """Whether only that kept it from being read."""


class PageReader:
    """Collects what the lines of one page give, and what they leave over."""

    def __init__(self, labels: Labels, title: str, known: dict[Key, Trait]) -> None:
        """`known` are the traits that the page's sheet template has already."""
        self._labels, self._title, self._known = labels, fold(title), known
        self.values: list[tuple[str, str, Line]] = []
        """A field of the sheet, the wikitext of its value or of one of its items, and where that stood."""
        self.facts: list[tuple[str, Said]] = []
        """Each total and date of approval, by its field."""
        self.log: list[list[Said]] = []
        self.leftovers: list[Leftover] = []
        self.unknown_names: list[str] = []
        """The names in lists that the game does not have."""
        self.drawn_ranks: list[str] = []
        """The unknown templates that seem to draw a rank, such as Pips in "Lore {{Pips|3}}"."""
        self.is_retired = False
        self.signs_of_leaving: list[Leftover] = []
        """Each category or value that may say that the character has left."""

    def read(self, line: Line) -> None:
        labels, above = self._labels, [display_text(each) or each.strip("{} ") for each in line.above]
        cells = [Said(line, display_text(label), self._text(label, raw)) for label, raw in line.cells]
        names = [*above, *(cell.text.strip("{}") for cell in cells if cell.text.startswith("{{"))]
        if any(labels.meaning(name.partition("|")[0]) == RETIRED for name in names):
            self.is_retired = True
            return
        if line.kind == "category":
            self._category(cells[0])
            return
        if any(map(labels.is_ignored, above)):
            return
        if line.kind == "entry":
            self._mapped_row(cells)
            return
        if line.kind == "row" and cells and labels.is_ignored(cells[0].text):
            return
        meanings = [SHEET if bare(each) == self._title else labels.meaning(each) for each in above]
        cells = [cell for cell in cells if not (cell.label and self._take_status(cell))]
        cells = [cell for cell in cells if not labels.is_ignored(cell.label)]
        total = next((meaning for meaning in reversed(meanings) if meaning in (EARNED, SPENT)), "")
        is_dated = fold(labels.game.currency.name) in map(bare, above) and any(
            _DATED.match(cell.text) for cell in cells[:1]
        )
        is_purchase = total == SPENT and line.kind == "template"
        is_log = LOG in meanings or is_purchase or (line.kind in ("row", "item") and (total or is_dated))
        if is_log and line.kind != "heading" and not self._is_total(cells):
            self._log_row(cells, total)
            return
        topic = next((meaning for meaning in reversed(meanings) if meaning), None)
        unknown = [bare(each) for each, meaning in zip(above, meanings, strict=True) if not meaning]
        for said in (part for cell in self._paired(line, cells) for part in self._parts(cell, topic)):
            is_settled = self._take_status(said) or labels.is_ignored(said.label)
            if not is_settled and not self._needs_no_account(said, topic):
                self._account(said, topic, unknown)

    def leave_over(self, field: Field) -> None:
        """Account for a field of the page's sheet template that the audit does not read."""
        said = Said(Line(field.line, "template", (), ()), field.written, self._text(field.written, field.raw))
        if not (self._take_status(said) or self._labels.is_ignored(field.written) or is_nothing(said.text)):
            self.leftovers.append(Leftover(said, bare(said.label), "has a label that is not known"))

    def doubt(self, said: Said, reason: str) -> None:
        """Leave over something that no label would settle."""
        self.leftovers.append(Leftover(said, "", reason))

    def _mapped_row(self, cells: list[Said]) -> None:
        """Any other field of a row may say that the row does not count, so it needs an account too."""
        self.log.append(cells)
        for cell in cells:
            if cell.label not in ("amount", SPENT, *ENTRY_FIELDS) and not self._labels.is_ignored(cell.label):
                self.leftovers.append(Leftover(cell, cell.label, "has a label that is not known"))

    def _log_row(self, cells: list[Said], total: str) -> None:
        """`total` is the one that a heading or a template above the row names, if any."""
        if total == SPENT or not cells[1:]:
            cells = [
                c if self._labels.meaning(c.label) else c._replace(label=total or c.label) for c in cells
            ]
        if any(cell.text for cell in cells):
            names = self._label_of(cells[0]), cells[0].text.partition(":")[0]
            self.log += [cells] * (not any(map(self._labels.is_ignored, names)))

    def _category(self, said: Said) -> None:
        """Any category may be the wiki's mark for a character who has left, so each needs an account."""
        labels, name = self._labels, bare(said.text)
        meanings = {labels.meaning(name), labels.meaning(name.removesuffix(" characters"))} - {None}
        self.is_retired |= RETIRED in meanings
        if not (meanings or name in labels.categories or any(map(labels.is_ignored, (name, CATEGORIES)))):
            reason = "is not known, and may mean that the character is not in play"
            self.signs_of_leaving.append(Leftover(said._replace(label="Category"), name, reason))

    def _take_status(self, said: Said) -> bool:
        """Note a value such as "Retired (moved away)" or "On hiatus", and return whether it was one.

        It counts even under a label that is ignored.
        """
        labels, word = self._labels, fold(_VALUE_ENDS.split(said.text)[0])
        if (said.line.kind == "item" and not said.label) or labels.is_ignored(word):
            return False
        # "Retired" may be an occupation, but a word that the admin has mapped can mean only one thing.
        is_status = bare(said.label) in ("", "status") and labels.meaning(word) == RETIRED
        if is_status or word in labels.for_retired:
            self.is_retired = True
        elif _OUT_OF_PLAY.fullmatch(word) and labels.meaning(said.label) in (None, SHEET):
            self.signs_of_leaving.append(Leftover(said, word, "may mean that the character is not in play"))
        else:
            return False
        return True

    def _text(self, label: str, raw: str) -> str:
        """What a value shows, with its dots as a number. Any other template keeps its markup."""
        try:
            item = parse_value(self._labels.vocabulary.spelt_out(raw))
            if len(item.templates) == 1 and fold(item.templates[0].name) == "dots":
                return with_dots(item)
        except Unreadable:
            return " ".join(raw.split())
        is_links = item.links and not re.search(r"\w", item.unlinked)
        if is_links and not label and all("/" in link for link in item.links):
            # Links to subpages say nothing, since those are read by themselves.
            return ""
        text, titles = (
            item.text if re.search(r"[^-=~_* ]", item.text) else "",
            self._labels.vocabulary.dialect.titles,
        )
        users = [name for space, name in map(titles.split, item.links) if space == USER]
        head, colon, value = ("", "", text) if label else text.partition(": ")
        if users and ": " not in value and self._labels.meaning(label or head) == "player":
            text = f"{head}{colon}{users[0]}"
        return " ".join([text, *map(self._call, item.templates)]).strip()

    def _call(self, template: Template) -> str:
        is_power = self._labels.vocabulary.role_of(template.name) == POWER
        values = (
            f"|{as_value(name)}={as_value(display_text(raw))}" for name, raw in template.arguments.items()
        )
        return "{{" + (STANDARD_TEMPLATES[POWER] if is_power else template.name) + "".join(values) + "}}"

    def _is_total(self, cells: list[Said]) -> bool:
        if not cells:
            return False
        return self._labels.meaning(cells[0].text.partition(":")[0]) in TOTALS or (
            not cells[1:] and not cells[0].label and len(self._facts(cells[0], LOG)) > 1
        )

    def _paired(self, line: Line, cells: list[Said]) -> list[Said]:
        """In a row, a cell with no header, or with one such as "Skill", is the label of the next cell."""
        labels, paired, rest = self._labels, [], list(cells)
        while rest:
            cell, meaning = rest.pop(0), None
            if line.kind == "row" and rest and ":" not in cell.text.rstrip(":"):
                meaning = labels.meaning(cell.label)
                names_next = (
                    meaning in labels.ranked_lists
                    or (not meaning and labels.meaning(cell.text))
                    or not cell.label
                )
                if names_next and labels.meaning(rest[0].label) in (None, SHEET):
                    value = rest.pop(0).text
                    cell = Said(
                        line, cell.label * bool(meaning), f"{cell.text.rstrip(':')}: {value}" * bool(value)
                    )
            paired.append(cell)
        return paired

    def _parts(self, cell: Said, topic: str | None) -> list[Said]:
        """Cut a text where another label starts, and split each label from its value."""
        labels, start, texts = self._labels, 0, []
        if cell.label:
            return [cell]
        for gap in _NEXT_LABEL.finditer(cell.text):
            before = cell.text[start : gap.start()]
            if (
                (labels.meaning(gap[1]) or labels.is_ignored(gap[1]))
                and _LABELLED.fullmatch(before)
                and not before.endswith(":")
            ):
                texts.append(before)
                start = gap.end()
        parts = []
        for text in (*texts, cell.text[start:]):
            label, value = match.groups() if (match := _LABELLED.fullmatch(text)) else ("", text)
            is_label = labels.meaning(label) or labels.is_ignored(label) or topic not in labels.layout.lists
            parts.append(
                Said(cell.line, label, value)
                if is_label and len(label.split()) < 5
                else Said(cell.line, "", text)
            )
        return parts

    def _needs_no_account(self, said: Said, topic: str | None) -> bool:
        labels, kind, is_loose = self._labels, said.line.kind, topic in (None, SHEET) and not said.label
        text = _SUBPAGE.sub("", said.text).strip()
        meaning = None if said.label else labels.meaning(text)
        if is_nothing(text) or (meaning and (kind == "heading" or meaning not in labels.layout.ranks)):
            return True
        is_prose = (
            not said.label if kind == "heading" else kind == "text" and is_loose and _SENTENCE.match(text)
        )
        return bool(is_prose) and (bare(text) == self._title or not labels.telling.search(text))

    def _account(self, said: Said, topic: str | None, unknown: list[str]) -> None:
        field = self._labels.meaning(said.label) if said.label else topic
        facts = self._facts(said, field)
        values = [] if facts else self._values(said, field) if field or not said.label else []
        is_read = bool(facts or values)
        if not is_read and said.label and field not in (None, SHEET, LOG, *TOTALS):
            raw = dict(said.line.cells).get(said.label, as_value(said.text))
            self.drawn_ranks += self._labels.drawn_ranks(raw)
            self.unknown_names += unknown_names(self._labels.read((field or "", raw)))
        for heading in unknown:
            self.leftovers.append(
                Leftover(said, heading, "stands under a heading that is not known", True, is_read)
            )
        if is_read and not unknown:
            self.facts += facts
            for name, raw in values:
                self._add(name, raw, said)
        elif not is_read and said.label and not field:
            self.leftovers.append(Leftover(said, bare(said.label), "has a label that is not known"))
        elif not is_read and (strangers := list(self._unknown_ranks(said))):
            self.leftovers += (
                Leftover(each, bare(each.label), "names no trait of the game") for each in strangers
            )
        elif not is_read and not unknown:
            label = bare(said.label) or self._label_of(said) * (field in (None, SHEET))
            if not self._labels.is_ignored(label):
                self.leftovers.append(Leftover(said, label * (field in (None, SHEET)), "was not understood"))

    def _unknown_ranks(self, said: Said) -> Iterator[Said]:
        """Yield each "Str 2" of a text, whose name the admin could map."""
        for piece in (
            _NEXT_RANK.split(said.text) if not _SENTENCE.match(said.text) or "," in said.text else ()
        ):
            name = self._name_in(piece)
            if name and len(name.split()) < 4 and not (self._labels.meaning(name) or self._rank(piece, None)):
                yield Said(said.line, name, fold(piece).removeprefix(name).lstrip(":= "))

    def _label_of(self, said: Said) -> str:
        """A label by which the admin can ignore a line that has none."""
        if said.line.kind == "text" and not said.line.above and _SENTENCE.match(said.text):
            return INTRODUCTION
        name = bare(re.split(r"[|\d]", said.text.strip("{}"))[0])
        heading = bare(display_text(said.line.above[-1])) if said.line.above else ""
        return name if name and not self._labels.meaning(name) else heading

    def _name_in(self, text: str) -> str:
        try:
            return bare(name_and_rank(text, self._labels.layout.rank_words)[0])
        except Unreadable:
            return ""

    def _facts(self, said: Said, field: str | None) -> list[tuple[str, Said]]:
        """Read a total or a date under its label, or totals as in "17 earned, 12 spent" or "5 left of 17"."""
        if field in (*TOTALS, "approved", NEXT_AWARD):
            return [(field, said)]
        found = []
        text, _, rest = said.text.rstrip(".").partition(". ")
        text = f"{text}. {rest}" if self._labels.telling.search(rest) else text
        text = re.sub(r"(?<=[^\W\d]) (?:out )?of (\d+)$", rf", \1 {EARNED}", text)
        for part in re.split(r" ?[,;|/] ?", text) if field in (None, SHEET, LOG) else ():
            figure, words = re.findall(NUMBER, part), re.sub(rf"{NUMBER}|:", " ", part)
            if len(figure) != 1 or (name := self._labels.meaning(words)) not in TOTALS:
                return []
            found.append((name, said._replace(label=words.strip(), text=figure[0].strip())))
        return found if field or not said.label else []

    def _values(self, said: Said, field: str | None) -> list[tuple[str, str]]:
        """The fields that a text gives, if all of it can be read."""
        labels, text = self._labels, said.text
        if field in ("name", "player"):
            return [(field, as_value(text))]
        ranks = [self._rank(piece, field) for piece in _NEXT_RANK.split(text.rstrip(".")) if piece]
        if ranks and all(ranks):
            return [each for rank in ranks for each in rank or () if each[1]] or [("", "")]
        # Under the heading of a list of free names, a paragraph may be a description.
        is_doubtful = field in labels.open_lists and said.line.kind == "text" and not said.label
        is_power = re.fullmatch(r"(?:\{\{" + STANDARD_TEMPLATES[POWER] + r"\|[^{}]*\}\}[ ,]*)+", text)
        raw = text if is_power else as_value(text)
        if field in (None, SHEET, LOG) or ("{{" in text and not is_power) or (is_doubtful and not is_power):
            return []
        return [(field or "", raw)] * self._can_read(field or "", raw)

    def _can_read(self, field: str, raw: str) -> bool:
        """A name that a player made up must have a capital, since "Combat 1 (barely)" has no specialty."""
        if (traits := self._labels.traits(field, raw)) is None:
            return False
        kinds = ((self._labels.game.book.by_noun[trait.kind], trait) for trait in traits)
        names = (
            t.detail if kind.narrows else t.name for kind, t in kinds if kind.has_prices and not t.is_choice
        )
        return not any(name[:1].islower() for name in names)

    def _rank(self, text: str, field: str | None) -> list[tuple[str, str]] | None:
        """Read "Combat 2" where only the name says what it is. Its price may follow in brackets."""
        text = re.sub(rf"(?i) ?\(\d+ {re.escape(self._labels.game.currency.name)}\)$", "", text)
        labels, name = self._labels, self._name_in(text)
        if not name or field in labels.open_lists:
            return None
        rest = text[len(name) :].lstrip(":= ") if fold(text).startswith(name) else ""
        if labels.is_ignored(name):
            return [("", "")]
        if (own := labels.meaning(name)) in labels.layout.ranks and is_rank(rest, labels.layout.rank_words):
            tried = [(own or "", as_value(rest))]
        else:
            tried = [(each, as_value(text)) for each in labels.closed_ranks]
        return next(([each] for each in tried if labels.traits(*each) and self._can_read(*each)), None)

    def _add(self, name: str, raw: str, said: Said) -> None:
        """Keep each trait once. One that the page gives in two ways is left over."""
        traits = {trait.key: trait for trait in self._labels.traits(name, raw) or ()} if name else {}
        earlier = [
            value for each, value, _ in self.values if each == name and name not in self._labels.layout.lists
        ]
        if (
            not name
            or raw in earlier
            or (traits and all(self._known.get(key) == t for key, t in traits.items()))
        ):
            return
        if (earlier and traits) or self._known.keys() & traits.keys():
            self.doubt(said, "differs from what the page gives elsewhere")
        elif not earlier:
            self._known |= traits
            self.values.append((name, raw, said.line))

    def fields(self) -> dict[str, str]:
        grouped: dict[str, list[str]] = {}
        for name, raw, _ in self.values:
            grouped.setdefault(name, []).append(raw)
        return {
            name: "".join(f"\n* {raw}" for raw in raws)
            if raws[1:] and re.search("[,:{]", "".join(raws))
            else ", ".join(raws)
            for name, raws in grouped.items()
        }
