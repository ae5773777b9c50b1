"""Walks the tree of a page's lines, and hands each line to the reader for its kind.

Every line ends in one of four ways. It is read; it is doubted; it is set aside under a heading such as
"Wish list"; or it is kept as prose, which `cross_checks` later searches for anything that was missed.
"""

import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from wikibot.adoption import phrases, purchases, races
from wikibot.adoption.labels import Labels, Topic, as_value
from wikibot.adoption.outline import Line
from wikibot.adoption.phrases import BONUS, DASH, PRICE, SPECIALTY, is_name
from wikibot.adoption.purchases import ABILITIES, ORDERS, POWERS, price_in, split_items
from wikibot.adoption.ranks import SPECIALTIES, RankReader
from wikibot.adoption.sentences import restated
from wikibot.adoption.totals import BARE, DATE, SET_ASIDE, TOTAL, UNKNOWN_FIGURE, figures_in, read_log_line
from wikibot.adoption.transcript import Transcript
from wikibot.model.content import POWER
from wikibot.parsing.layout import COUNT_FIELDS, EARNED, FORTUNE, SPENT
from wikibot.wikitext.markup import is_nothing
from wikibot.wikitext.titles import USER
from wikibot.words import fold, quoted

_LABEL = re.compile(
    rf"([^:=(\[]{{1,60}}?) ?(?:[(\[]([^()\[\]]*)[)\]])?(?: ?(?:[:=]|\.{{2,}}|—)| {DASH}+ |$) ?(.*)"
)
_NEXT_LABEL = re.compile(r"(?:[,;|/•·.] ?|(?<=[\d)]) )(?=([^\W\d][\w ]{1,25}):)")
_NO_AWARD = re.compile(r"(?i)approved|created|next")


class _Context(NamedTuple):
    """What the lines above a line say about it."""

    topic: str | None = None
    """The list or topic that it stands under."""
    owner: tuple[str, ...] = ()
    parent: str | None = None
    """The field of the rank or item that it stands under."""
    in_sheet: bool = False
    start: int = 0
    """How many values had been read when its section began."""
    is_spending: bool = False
    """Whether it is in the part of a log that lists purchases."""


class PageReader:
    """Fills a transcript from the tree of one page."""

    def __init__(self, labels: Labels, title: str = "") -> None:
        self.transcript = Transcript(labels, {*re.findall(r"\w+", fold(title))})
        self._labels, self._lists = labels, labels.layout.lists
        self._purchases = {*self._lists, Topic.POWERS}
        self.ranks = RankReader(self.transcript)

    def read(self, parent: Line, context: _Context = _Context()) -> None:  # noqa: B008
        """Read the lines under `parent`."""
        has_ranks = False
        if any(line.kind == "item" and self.ranks.match(line.text) for line in parent.children):
            context = context._replace(topic=context.topic or Topic.SHEET)
        for line in parent.children:
            # Even with no heading, the lines that follow a line of ranks may be more of the sheet.
            context = context._replace(topic=context.topic or Topic.SHEET) if has_ranks else context
            has_ranks = line.kind == "text" and bool(self.ranks.match(line.text))
            if len(line.text) > phrases.LONGEST_LINE:
                self.transcript.prose.append((line.text, line))
            elif self._set_aside(line, context):
                pass
            elif line.kind == "box":
                topic = self._labels.meaning(line.text) if ":" not in line.text else None
                self.read(line, context._replace(topic=topic or context.topic))
            else:
                *others, last = self._statements(line.text, context)
                for text in others:
                    self._statement(text, replace(line, children=[], templates=()), context)
                self._statement(last, line, context)

    def _statements(self, text: str, context: _Context) -> list[str]:
        """Cut a line into its sentences if each is part of a sheet, and else where another label starts."""
        labels, starts = self._labels, [0]
        if context.topic == Topic.LOG:
            return [text]
        sentences = re.split(r"(?<=[\w)])\. (?=[A-Z+])", text.rstrip("."))
        are_ranks = [bool(self.ranks.match(self._restated(part, context))) for part in sentences]
        others = [part for part, is_ranks in zip(sentences, are_ranks, strict=True) if not is_ranks]
        if any(are_ranks) and others and all(map(self._names_field, others)):
            return [piece for part in sentences for piece in self._statements(part, context)]
        for gap in _NEXT_LABEL.finditer(text) if not figures_in(text, Line(0, "")) else ():
            before = text[starts[-1] : gap.start()]
            is_single = labels.exact(before.split(":")[0]) in {*labels.layout.texts, Topic.BIOGRAPHY, "name"}
            is_label = is_single or labels.meaning(gap[1]) not in (None, SPECIALTIES, *labels.layout.ranks)
            if is_label and before.count("(") == before.count(")") and not labels.exact(before.strip(": ")):
                starts.append(gap.end())
        return [text[start:end].rstrip(" ,;|/") for start, end in pairwise([*starts, len(text)])]

    def _names_field(self, text: str) -> bool:
        """Whether a text is labelled, or is a short one such as "Fae bloodline" or "No magic"."""
        words = re.findall(r"\w+", text.partition(":")[0])
        is_named = any(map(self._labels.exact, words)) or races.races_in(text, self._labels)
        return len(words) < 5 and bool(is_named or figures_in(text, Line(0, "")))

    def _restated(self, text: str, context: _Context) -> str:
        """Restate a sentence of ranks, unless it may describe a power or be plain English."""
        is_english = not (context.in_sheet or re.search(r"\d|.[A-Z]", text))
        is_in_list = {context.topic, context.parent} & {*self._purchases, Topic.LOG}
        return text if is_english or is_in_list else restated(text, self._labels)

    def _set_aside(self, line: Line, context: _Context) -> bool:
        """Leave out a wish list, an old version of the sheet, or worked examples, if this line heads one."""
        label, colon, value = (line.text, "", "") if line.kind == "box" else line.text.partition(":")
        is_title = line.kind in ("heading", "title", "box") or bool(line.children and not value)
        is_outdated = phrases.OUTDATED.search(label)
        if not (is_outdated or phrases.PLANNED.search(label) or phrases.EXAMPLES.search(label)):
            return False
        if not (is_title or (colon and len(label.split()) < 5)) or self.ranks.match(line.text):
            return False
        rest = phrases.PLANNED.sub("", label).strip()
        is_named = rest.istitle() and rest != label and not self._labels.meaning(rest)
        if is_named and context.topic in self._purchases:
            # "Future Sight" is the name of a power.
            return False
        inner = PageReader(self._labels)
        inner.read(replace(line, children=[Line(line.number, value.strip()), *line.children]))
        values, transcript = inner.transcript.values, self.transcript
        is_mixed = re.search(r"(?i)\b(?:current|and|now)\b|[&/]|^later \w", label)
        has_no_end = line.kind == "title" and {child.kind for child in line.children} != {"item"}
        has_purchases = values or self._labels.meaning(label) not in (None, Topic.BIOGRAPHY)
        if (has_purchases and (is_mixed or has_no_end)) or (has_no_end and not line.children):
            transcript.doubt(line, "does not make clear which purchases count")
        for child in line.walk() if values and not is_outdated else ():
            is_sheet = child is not line and child.kind == "heading" and self._labels.exact(child.text)
            if is_sheet or re.search(r"(?i)[(-] ?(?:bought|done|got it)\b|[✓✔]", child.text):
                transcript.doubt(child, "may have been bought")
        for figure in inner.transcript.figures if not is_outdated else ():
            if figure.name != BARE:
                transcript.hold(figure.line, SET_ASIDE)
        if values:
            transcript.remarks.append(f"What stands under {quoted(label)} is not counted.")
        transcript.outdated += values if is_outdated else []
        return True

    def _statement(self, text: str, line: Line, context: _Context) -> None:
        """Read one statement, and then the lines under it."""
        transcript, labels, text = self.transcript, self._labels, self._restated(text, context)
        label, aside, value = match.groups("") if (match := _LABEL.fullmatch(text)) else ("", "", text)
        is_title = not value and (line.kind in ("heading", "title", "field") or text.endswith(":"))
        is_label = value or aside or is_title or line.children
        meaning = labels.meaning(label) if is_label else labels.exact(label)
        if meaning == Topic.MENTION:
            # "Rise to Power" heads a chapter, and "Path of Fire: flames" is an item.
            is_item = not is_title or not line.children or context.topic in self._purchases
            meaning = None if is_item else Topic.POWERS
            transcript.prose += [] if is_item else [(label, line)]
        terms = [child for child in line.children if BONUS.search(child.text) or PRICE.search(child.text)]
        is_power = context.topic in (POWERS, ABILITIES) and not meaning and is_name(purchases.name_of(text))
        is_specialty = context.topic == SPECIALTIES and not self.ranks.is_rank_only(text)
        if is_power and terms:
            # A power's bonus and price may stand on the lines under its name.
            text = " - ".join([text.rstrip(":"), *(child.text for child in terms)])
            line = replace(line, kind="item", children=[c for c in line.children if c not in terms])
            context = self._unlabelled(text, line, context)
        elif labels.is_ignored(label) or phrases.DERIVED.fullmatch(text):
            pass
        elif self._totals(text, label, value, line, context):
            context = context._replace(topic=Topic.LOG if meaning == Topic.LOG else context.topic)
        elif self.ranks.match(text) and not is_specialty:
            context = context._replace(parent=self.ranks.read(text, line, context.owner))
        elif re.match(r"(?i)approved\b", text) or meaning == "approved":
            transcript.approvals.append((text, line))
            transcript.prose.append((text, line))
        elif line.children and re.fullmatch(rf"(?i){self.ranks.rank}(?: skills| attributes)?", label):
            # "Mastered" gives one rank to each skill that is listed under it.
            listed = ", ".join(filter(None, [value, *(child.text for child in line.children)]))
            pairs = restated(f"{label}: {listed}", labels)
            if not (is_nothing(listed) or self.ranks.read(pairs, line, context.owner)):
                transcript.doubt(line)
            return
        elif meaning in (*self._lists, *Topic):
            self._section(meaning or "", label, aside, value, line, context)
            return
        elif meaning and not (meaning in labels.layout.ranks and context.topic in self._lists):
            value = f"{value} ({aside})" if value and aside else value or aside
            self._single(meaning, label, value, line, context)
            return
        elif DATE.match(text) and context.topic not in (*self._lists, Topic.PLOTS, Topic.LOG):
            # A dated line is history, which must agree with the sheet.
            transcript.spending += [line] if context.in_sheet else []
            transcript.prose.append((text, line))
        elif context.topic not in self._lists and self.ranks.match(value := self._restated(value, context)):
            self.ranks.read(value, line, (*context.owner, label))
        elif is_title and line.children and (line.kind == "heading" or context.topic not in self._purchases):
            context = self._unfamiliar_title(text, line, context)
        else:
            context = self._unlabelled(text, line, context)
        self.read(line, context)

    def _totals(self, text: str, label: str, value: str, line: Line, context: _Context) -> bool:
        """Read a line of totals, or of a BP log. Return False if it is neither."""
        transcript, field = self.transcript, self._labels.exact(label)
        if not (earning := self._labels.first_rules.earning):
            return False
        is_title = line.kind in ("heading", "title")
        is_logged = context.topic == Topic.LOG and not is_title and not self.ranks.match(text)
        written = f"{field}: {value}" if field in COUNT_FIELDS and value else text
        figures = figures_in(written, line, in_log=is_logged)
        is_bare = [figure.name for figure in figures] == [BARE]
        is_amount = re.search(rf"[+(]|{DASH}\d|\d{{4}}", text) and not re.search(r"(?i)total|=", text)
        if is_bare and is_logged and is_amount:
            figures = []
        elif is_bare and context.topic in (*self._lists, Topic.RANKS):
            # "Total: 7" at the foot of a list may be the cost of that list alone.
            is_whole_page = not context.start and figures[0].points >= earning.starting
            if figures[0].points == transcript.cost(context.start) and not is_whole_page:
                return True
        transcript.figures += figures
        if not figures and field in (EARNED, SPENT, FORTUNE) and (not is_nothing(value) or line.templates):
            if field != FORTUNE or re.search(r"\d", value):
                transcript.hold(line, "is not a whole number of BP")
            return True
        is_award = context.in_sheet and phrases.AWARD_LABEL.fullmatch(label) and PRICE.search(f"{value} BP")
        if figures or not (is_logged or is_award):
            return bool(figures)
        return read_log_line(transcript, text, line, is_spending=context.is_spending)

    def _section(self, topic: str, label: str, aside: str, value: str, line: Line, context: _Context) -> None:
        """Read the label of a list or a topic, what follows it on its line, and the lines under it."""
        transcript, start = self.transcript, len(self.transcript.values)
        if topic == Topic.BIOGRAPHY or (fold(label) == "build" and re.fullmatch(r"\D+", value)):
            transcript.prose.append((line.text, line))
            if line.kind == "item" and context.topic in self._purchases and context.parent is None:
                transcript.doubt(line, "may be a purchase")
            owner = (*context.owner, label) if line.kind == "heading" else context.owner
            self.read(line, _Context(Topic.BIOGRAPHY, owner))
            return
        if topic == Topic.LOG and value.isdigit():
            transcript.hold(line, "may be a total of BP")
            return
        price = price_in(f"{aside} BP" if aside.isdigit() else aside)
        if PRICE.fullmatch(value) or (value.isdigit() and topic != Topic.PLOTS):
            price, value = price_in(f"{value} BP" if value.isdigit() else value), ""
        elif price is None and (self.ranks.match(aside) or (topic in self._lists and is_name(aside))):
            # "Sorcery (Fire)" and "Specialty (Combat): Spears" have a value in their brackets.
            if not (value or line.children) or self._labels.rank(aside) or self.ranks.match(aside):
                value = f"{aside}: {value}".strip(": ")
            elif topic != "languages":
                transcript.doubt(line, f"{quoted(aside)} may name a purchase")
        has_order = "order" in fold(label) or any(found.name == ORDERS for found in transcript.values)
        topic = POWERS if topic == ABILITIES and POWERS in self._lists and not has_order else topic
        skill = self._labels.rank(SPECIALTY.sub("", label).strip()) or context.parent
        inner = _Context(topic, context.owner, skill if topic == SPECIALTIES else None, True, start)
        if topic == Topic.POWERS and purchases.list_named_in(label, self._labels)[0] == ORDERS:
            if context.in_sheet:
                inner = self._unlabelled(label, line, inner._replace(topic=ORDERS), is_inline=True)
        elif topic not in self._lists and self._labels.exact(purchases.name_of(value)) in self._lists:
            self._statement(value, replace(line, children=[]), inner)
        elif value or line.templates:
            after = self._unlabelled(value, line, inner, is_inline=True)
            # What follows on the same line, after a <br>, continues the list.
            inner = inner if line.children and line.children[0].number == line.number else after
        self.read(line, inner)

        added = transcript.values[start:]
        ranks = [(found.name, found.raw) for found in added if found.name in self._labels.layout.ranks]
        if price not in (None, cost := transcript.cost(start), self._labels.cost(*ranks) if ranks else cost):
            transcript.doubt(line, f"says {price} BP, but what was read under it costs {cost}")
        is_vague = value and fold(label) in ("other", "misc", "miscellaneous")
        texts = [value, *(c.text.rpartition(": ")[2] for c in line.children if "/" not in "".join(c.links))]
        is_denied = all(is_nothing(text) or phrases.DENIAL.match(text) for text in texts)
        if (self._labels.meaning(label) in self._purchases or is_vague) and not added and not is_denied:
            transcript.doubt(line, "has text under it, in which no purchase was found")

    def _single(self, name: str, label: str, value: str, line: Line, context: _Context) -> None:
        """Read a field that has one value, which may stand on the line below its label."""
        transcript, labels, (first, *others) = self.transcript, self._labels, line.children or [line]
        is_labelled = re.match(r"[^:(]{1,30}:", first.text) or self.ranks.match(first.text)
        if not value and line.children and not is_labelled:
            joined = replace(first, text=f"{label}: {first.text}", kind="text")
            self.read(replace(line, children=[joined, *others]), context)
            return
        pages = map(labels.vocabulary.dialect.titles.split, line.links)
        users = [user for space, user in pages if space == USER]
        if name in labels.layout.ranks and context.in_sheet and not value and ":" not in line.text:
            transcript.doubt(line, "has no rank")
        elif name in COUNT_FIELDS or (is_nothing(value) and not line.templates):
            transcript.prose.append((line.text, line))
        elif name in labels.layout.ranks:
            # "Health: a cough that never leaves her" is biography, but "Health: lots" stands for a rank.
            if re.search(r"\d", value) or value.count(" ") < 2 or context.topic in (Topic.RANKS, Topic.SHEET):
                transcript.doubt(line, "is not a rank")
        elif name in labels.layout.texts and races.RACE in labels.layout.texts:
            races.read_race(transcript, value, line, label)
            context = context._replace(topic=Topic.POWERS) if line.kind == "item" else context
        else:
            transcript.add(name, as_value(users[0] if name == "player" and users else value), line, ())
        self.read(line, context)

    def _unfamiliar_title(self, text: str, line: Line, context: _Context) -> _Context:
        self.transcript.prose.append((text, line))
        has_items = any(c.kind in ("item", "box") and not self.ranks.match(c.text) for c in line.children)
        topic = context.topic if context.topic in (Topic.LOG, Topic.PLOTS, Topic.RANKS) else None
        is_in_list = context.topic in (self._purchases if context.in_sheet else self._lists)
        if is_in_list or (context.in_sheet and has_items and not topic):
            self.transcript.doubt(line, "may name a purchase, or a list of them")
        if topic == Topic.LOG:
            return context._replace(is_spending=bool(re.search("(?i)spen[dt]|purchase", text)))
        return _Context(topic, (*context.owner, text.rstrip(":")))

    def _unlabelled(self, text: str, line: Line, context: _Context, *, is_inline: bool = False) -> _Context:
        """Read text with no label of its own by what it stands under. Return the context for its children."""
        transcript, labels, (topic, owner, parent, *_) = self.transcript, self._labels, context
        is_listed = is_inline or line.kind == "item"
        powers = [call for call in line.templates if labels.vocabulary.role_of(call.name) == POWER]
        for call in powers:
            field = ABILITIES if topic in (ORDERS, ABILITIES) or parent == ORDERS else POWERS
            transcript.add(field, purchases.power_call(call), line, owner)
        has_others = any(c not in powers and not c.name.startswith("Category:") for c in line.templates)
        if has_others and is_listed and topic in (*self._lists, Topic.RANKS):
            transcript.doubt(line, "has a template that the bot cannot expand")
        text = self._restated(text, context)
        is_short = len(text.split()) < 8 and not phrases.NEGATION.match(text) and topic != Topic.BIOGRAPHY
        if is_nothing(text) or powers:
            transcript.prose.append((text, line))
        elif topic != SPECIALTIES and self.ranks.match(text):
            return context._replace(parent=self.ranks.read(text, line, owner))
        elif topic in labels.plain_lists and (is_listed or not phrases.PRONOUN.search(text)):
            # With a capital, a word such as "Will" is a name.
            if any(not word.istitle() for word in phrases.HEDGE.findall(text.partition(":")[0])):
                transcript.doubt(line, "may not have been bought")
            else:
                transcript.add(topic, as_value(text), line, owner)
            return context._replace(topic=Topic.POWERS)
        elif parent in labels.layout.ranks and topic != SPECIALTIES and line.kind == "item":
            self.ranks.remark(parent or "", text, line, owner)
        elif topic == SPECIALTIES or (SPECIALTIES in self._lists and is_short and SPECIALTY.search(text)):
            skill = parent if parent in labels.layout.ranks else None
            for item in split_items(text, is_described=False):
                skill = self.ranks.specialty(item, skill, line, owner)
        elif topic == Topic.PLOTS and is_listed:
            items = split_items(text) if is_inline else [text]
            transcript.plots += [replace(line, text=item) for item in items]
        elif topic == Topic.LOG and is_inline:
            awards = [replace(line, text=item) for item in re.split(r"[,;] | \+ ", text)]
            if TOTAL.search(text) or not all(
                read_log_line(transcript, award.text, award) for award in awards
            ):
                transcript.hold(line, "may be a total of BP")
        elif field := self._items(text, line, context, is_inline=is_inline) or "":
            return context._replace(parent=field)
        else:
            self._leftover(text, line, context, is_listed=is_listed)
            return context._replace(topic=Topic.POWERS) if topic == ORDERS else context
        return context

    def _items(self, text: str, line: Line, context: _Context, *, is_inline: bool) -> str | None:
        """Read the purchases that a text lists, and return the list of the last. Return None for prose."""
        transcript, labels, topic = self.transcript, self._labels, context.topic
        if topic == ORDERS and (order := purchases.ORDER_IN_SENTENCE.fullmatch(text)):
            text, is_inline = order[1], True
        has_terms, head = BONUS.search(text) or PRICE.search(text), purchases.name_of(text)
        is_named = is_name(head, has_terms=bool(has_terms))
        if not is_named or topic in (None, Topic.BIOGRAPHY, Topic.LOG, Topic.PLOTS):
            return None
        default = topic if topic in self._purchases else None
        if context.parent in self._lists and not is_inline:
            # Under an order stands an ability, under a path a spell, and under a power its description.
            if context.parent in (POWERS, ABILITIES) or not (has_terms or context.parent == ORDERS):
                return None
            default = ABILITIES if context.parent == ORDERS else POWERS
            if not has_terms:
                transcript.doubt(line, "is taken as an ability of the order")
        elif default and not (is_inline or has_terms or line.kind == "item") and labels.system.earning:
            if default == Topic.POWERS and not purchases.list_named_in(text, labels)[0]:
                return None
            if ":" in text or (text.endswith((".", "!")) and len(head.split()) > 1):
                transcript.doubt(line, "is taken as a purchase")
        last = None
        for item in split_items(text):
            named, shorter = purchases.list_named_in(item, labels)
            if default in (POWERS, ABILITIES, "languages") or not named:
                named, shorter = default, item
            if named:
                last = purchases.read_item(transcript, named, shorter, line, context.owner)
            elif last:
                transcript.doubt(line)
            elif ":" not in text and races.races_in(head, labels):
                races.read_race(transcript, text, line, races.RACE)
                return races.RACE
        return last

    def _leftover(self, text: str, line: Line, context: _Context, *, is_listed: bool) -> None:
        """Keep text that gave nothing as prose. Doubt it if it stands in a list of purchases or awards."""
        transcript, topic, has_bp = self.transcript, context.topic, self._labels.system.earning
        transcript.prose.append((text, line))
        is_in_log = topic == Topic.LOG and not (_NO_AWARD.search(text) or is_nothing(text))
        transcript.log_remarks += [line] if is_in_log and line.kind == "text" else []
        is_logged = is_in_log and line.kind == "item"
        is_denial = phrases.DENIAL.match(text) and not re.search(r"\d", text)
        is_remark = is_denial or phrases.RETIRED.search(text) or phrases.WISH.search(text[:20])
        if topic in (Topic.BIOGRAPHY, Topic.PLOTS) or is_remark or (DATE.search(text) and not is_logged):
            return
        name, value = purchases.name_of(text), text.partition(": ")[2]
        is_figure = re.fullmatch(rf"(?i)(?:\D{{1,30}}?[ :(.])?{self.ranks.rank}\)?(?: ?[(,;/].*)?", text)
        is_placed = topic or (has_bp and line.kind != "item" and not context.owner)
        if context.parent in self._lists:
            is_purchase: object = (is_name(text) and text[0].isupper()) or re.search(r"\b[1-5]\b", text)
        elif topic in (*self._purchases, Topic.RANKS):
            is_added = re.search(r"(?i)\b(?:also|too|as well|picked up|added)\b", text)
            is_purchase = is_listed or (text.istitle() if topic == Topic.RANKS else is_name(name) or is_added)
        else:
            # A bare name among the stats may be a power, unlike "Ship: Second Opinion" or the page's title.
            is_known = (is_name(value) and value[0].isupper()) or {*fold(name).split()} <= transcript.own_name
            is_title = text.istitle() and not value and text.count(" ") < 3
            is_bare = is_name(name) and (line.kind == "item" or (line.kind != "field" and is_title))
            is_mention = value and self._labels.meaning(name) == Topic.MENTION
            is_purchase = has_bp and (
                is_mention or (topic and is_bare and text[0].isalpha() and not is_known)
            )
        if is_logged:
            transcript.hold(line, "may be an award, but has no amount")
        elif (
            is_figure and is_placed and ((has_bp and context.in_sheet) or not re.search(r"\d\d|[6-9]", text))
        ):
            transcript.doubt(line, UNKNOWN_FIGURE)
        elif is_purchase:
            transcript.doubt(line, "may be a purchase")
