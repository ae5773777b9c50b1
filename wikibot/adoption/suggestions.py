"""Counts what the pages left over, by label, and drafts the settings that would settle each label."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from wikibot.adoption.labels import Labels, bare
from wikibot.adoption.outline import Line
from wikibot.adoption.reader import Leftover
from wikibot.adoption.survey import Survey
from wikibot.parsing.layout import EARNED, FORTUNE, SHEET, SPENT
from wikibot.parsing.record_fields import amount_field
from wikibot.parsing.records import PURCHASE
from wikibot.parsing.vocabulary import unnumbered
from wikibot.wikitext.markup import Unreadable
from wikibot.wikitext.numbers import amount, is_rank
from wikibot.words import counted, fold, nearest, quoted, squashed

_IGNORED = "ignore_fields"
_WORDS = {
    "approv": "approved",
    "play": "player",
    "spent": SPENT,
    "used": SPENT,
    "left": FORTUNE,
    "unspent": FORTUNE,
}
_WORDS |= {"earn": EARNED, "total": EARNED, "fullname": "name"}


Pages = dict[str, list[Leftover]]
"""What one label leaves over, by page."""


class Suggestion(NamedTuple):
    """A sentence for the admin, with the pages that it concerns and the setting that it offers."""

    message: str
    pages: list[str]
    table: str
    key: str
    value: str
    is_question: bool = False
    """Whether the admin has to decide. Such a setting is offered as a comment."""


def suggestions(surveys: dict[str, Survey]) -> list[Suggestion]:
    """One for each label that some page leaves over, with the most widely used first."""
    found: dict[tuple[Labels, str], Pages] = defaultdict(lambda: defaultdict(list))
    games = {survey.labels.game.id: survey.labels for survey in surveys.values()}
    for title, survey in surveys.items():
        for left in survey.leftovers:
            if left.label and survey.has_sheet:
                found[games[survey.labels.game.id], unnumbered(left.label)[0]][title].append(left)
    for (labels, label), pages in list(found.items()):
        # Once a template is the sheet, the audit reads only its real fields, and those that are mapped.
        for title, lefts in pages.items() if _sheet_template(labels, label, pages) else ():
            for left in (left for left in lefts if left.is_readable and left.said.label):
                if not labels.names.find(left.said.label):
                    found[labels, unnumbered(bare(left.said.label))[0]][title].append(
                        left._replace(is_heading=False)
                    )
    offered = list(_for_rows(surveys))
    for (labels, label), pages in found.items():
        siblings = {other: each for (game, other), each in found.items() if game is labels}
        if name := _name_field(labels, label, siblings):
            message = f"{quoted(label)} seems to hold the rank of what {quoted(name)} names."
            offered.append(Suggestion(message, list(pages), f"templates.{labels.game.id}.ranks", label, name))
        else:
            has_ranks = any(_name_field(labels, other, siblings) == label for other in siblings)
            offered.append(_suggestion(labels, label, pages, " 1" * has_ranks))
    return sorted(offered, key=lambda suggestion: -len(suggestion.pages))


def _template_of(line: Line) -> str:
    return next((each.strip("{}") for each in reversed(line.above) if each.startswith("{{")), "")


def _sheet_template(labels: Labels, label: str, pages: Pages) -> str | None:
    """The template that a label names, if it holds several ranks on each page."""
    lefts = [left for each in pages.values() for left in each]
    ranks = sum(left.is_readable or is_rank(left.said.text, labels.layout.rank_words) for left in lefts)
    template = _template_of(lefts[0].said.line)
    if any(
        len({left.said.line.number for left in each if left.said.line.kind == "template"}) > 2
        for each in pages.values()
    ):
        # A template that stands on many lines of one page is a row of something.
        return None
    return template if fold(template) == label and ":" not in template and ranks > 2 * len(pages) else None


def _name_field(labels: Labels, label: str, siblings: Mapping[str, Pages]) -> str | None:
    """For a numbered field that holds bare ranks, such as "disc#dots", the one beside it that holds names."""

    def holds_ranks(name: str) -> bool:
        texts = (left.said.text for lefts in siblings[name].values() for left in lefts)
        return all(is_rank(text, labels.layout.rank_words) for text in texts)

    if "#" not in label or not holds_ranks(label):
        return None
    names = [name for name in siblings if "#" in name and name[:3] == label[:3] and not holds_ranks(name)]
    return min(names, key=len, default=None)


def _for_rows(surveys: dict[str, Survey]) -> Iterator[Suggestion]:
    """Offer to map the template in which the pages keep their logs, so that staff's new rows count."""
    rows = [(t, row) for t, survey in surveys.items() for row in survey.log if row[0].line.kind == "template"]
    if not rows:
        return
    pages, (first, row) = list(dict(rows)), rows[0]
    template, vocabulary = _template_of(row[0].line), surveys[first].labels.vocabulary
    message = f"{counted(len(pages), 'page keeps', 'pages keep')} a log in {quoted(template)}."
    yield Suggestion(
        f"{message} Map it, and staff's new rows count.", pages, "templates.entry", "names", template
    )
    yield Suggestion("Its rows are grants.", pages, "templates.entry.defaults", "type", "grant")
    advice = "Its negative rows seem to be purchases. If they take points away, say “dock”."
    yield Suggestion(advice, pages, "templates.entry", "negative", PURCHASE)
    readers: dict[str, Callable[[str], object]] = {"date": vocabulary.date, "bp": amount, "note": str}
    for place, cell in enumerate(row, 1):
        for meant, read in list(readers.items()):
            with suppress(Unreadable):
                read(cell.text)
                name, _ = cell.label or str(place), readers.pop(meant)
                meant = amount_field(surveys[first].labels.game.currency.name) if meant == "bp" else meant
                yield Suggestion(
                    f"In it, {quoted(name)} seems to be the {meant}.",
                    pages,
                    "templates.entry.fields",
                    name,
                    meant,
                )
                break


def _suggestion(labels: Labels, label: str, pages: Pages, rank: str) -> Suggestion:
    """`rank` is added to each value, for a field whose rank stands in another."""
    lefts, table = [left for each in pages.values() for left in each], f"templates.{labels.game.id}"
    own = [left.said.text + rank for left in lefts if not left.is_heading]
    have, example = counted(len(pages), "page has", "pages have"), quoted(lefts[0].said.written)
    start = f"{have} {quoted(label)}, as in {example}."
    if template := _sheet_template(labels, label, pages):
        return Suggestion(f"{start} It seems to be your sheet.", list(pages), table, "names", template)
    if not own and any(left.is_readable for left in lefts):
        advice = "If what stands under it counts, map it. Otherwise ignore it."
        return Suggestion(f"{start} {advice}", list(pages), f"{table}.fields", label, SHEET, True)
    if field := _field_for(labels, label, own or [left.said.written for left in lefts]):
        return Suggestion(
            f"{start} It seems to mean {quoted(field)}.", list(pages), f"{table}.fields", label, field
        )
    return Suggestion(
        f"{start} Map it to a field, “log” or “retired”; or ignore it.",
        list(pages),
        "",
        _IGNORED,
        label,
        True,
    )


def _field_for(labels: Labels, label: str, values: list[str]) -> str | None:
    """The one field that can read all of these values, and whose name is most like the label."""
    layout, short = labels.layout, squashed(label)
    own_names = {ours: own for own, ours in layout.count_names.items()}
    if usual := labels.meaning(label):
        return own_names.get(usual, usual)
    if word := next((word for word in _WORDS if word in short), None):
        return own_names.get(_WORDS[word], _WORDS[word])
    able = [
        f
        for f in (*layout.ranks, *layout.texts, *layout.lists)
        if all(labels.traits(f, v) is not None for v in values[:20])
    ]
    for fits in (
        lambda field: squashed(field).startswith(short),
        lambda field: "".join(word[0] for word in re.findall(r"\w+", field)) == short,
        lambda field: re.match(".*".join(map(re.escape, short)), squashed(field)),
        lambda field: nearest(label, [field], 0.8),
        lambda field: field in labels.closed_ranks,
    ):
        if len(fitting := list(filter(fits, able))) == 1:
            return fitting[0]
    return None


def config_text(found: list[Suggestion]) -> str:
    """The settings as one piece of config, in which each table and key stands once."""
    tables: dict[str, list[str]] = defaultdict(list)
    lists: dict[tuple[str, str], list[str]] = defaultdict(list)
    for _, _, table, key, value, is_question in found:
        start = "# " * is_question
        if key in (_IGNORED, "names") and not table.endswith(".fields"):
            lists[table, key].append(f"    {start}{_toml(value)},")
        else:
            tables[table].append(f"{start}{_toml(key)} = {_toml(value)}")
    for (table, key), items in lists.items():
        tables[table] += [f"{key} = [", *dict.fromkeys(items), "]"]
    return "\n".join(
        line for table in sorted(tables) for line in [f"[{table}]"] * bool(table) + tables[table]
    )


def _toml(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
