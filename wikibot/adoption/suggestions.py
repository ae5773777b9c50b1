"""Counts what the pages left over, by label, and drafts the settings that would settle each label."""

import json
import re
from collections import defaultdict
from typing import NamedTuple

from wikibot.adoption.labels import Labels
from wikibot.adoption.reader import Leftover
from wikibot.adoption.survey import Survey
from wikibot.parsing.layout import EARNED, FORTUNE, SHEET, SPENT
from wikibot.wikitext.numbers import is_rank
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
    found: dict[tuple[Labels, str], dict[str, list[Leftover]]] = defaultdict(lambda: defaultdict(list))
    games = {survey.labels.game.id: survey.labels for survey in surveys.values()}
    for title, survey in surveys.items():
        for left in survey.leftovers:
            if left.label and survey.has_sheet:
                found[games[survey.labels.game.id], left.label][title].append(left)
    offered = (_suggestion(labels, label, pages) for (labels, label), pages in found.items())
    return sorted(offered, key=lambda suggestion: -len(suggestion.pages))


def _suggestion(labels: Labels, label: str, pages: dict[str, list[Leftover]]) -> Suggestion:
    lefts, table = [left for each in pages.values() for left in each], f"templates.{labels.game.id}"
    own = [left.said.text for left in lefts if not left.is_heading]
    have, example = counted(len(pages), "page has", "pages have"), quoted(lefts[0].said.written)
    start = f"{have} {quoted(label)}, as in {example}."
    words = labels.layout.rank_words
    is_sheet = sum(left.is_readable or is_rank(left.said.text, words) for left in lefts) > 2 * len(pages)
    template = next(
        (each for each in lefts[0].said.line.above if fold(each) == f"{{{{{label}}}}}" and ":" not in each),
        "",
    )
    if template and is_sheet:
        return Suggestion(
            f"{start} It seems to be your sheet.", list(pages), table, "names", template.strip("{}")
        )
    if not own and any(left.is_readable for left in lefts):
        advice = "If what stands under it counts, map it. Otherwise ignore it."
        return Suggestion(f"{start} {advice}", list(pages), f"{table}.fields", label, SHEET, True)
    if field := _field_for(labels, label, own or [left.said.written for left in lefts]):
        return Suggestion(
            f"{start} It seems to mean {quoted(field)}.", list(pages), f"{table}.fields", label, field
        )
    return Suggestion(f"{start} Map it, or ignore it.", list(pages), "", _IGNORED, label, True)


def _field_for(labels: Labels, label: str, values: list[str]) -> str | None:
    """The one field that can read all of these values, and whose name is most like the label."""
    layout, short = labels.layout, squashed(label)
    if word := next((word for word in _WORDS if word in short), None):
        own_names = {ours: own for own, ours in layout.count_names.items()}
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
