"""Counts what the pages left over, by label, and drafts the settings that would settle each label."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from wikibot.adoption.labels import Labels, bare
from wikibot.adoption.reader import Leftover
from wikibot.adoption.suggested_config import IGNORED, Suggestion
from wikibot.adoption.suggested_rows import for_rows, rows_in, trust_logs
from wikibot.adoption.survey import Survey
from wikibot.adoption.totals import LOG_DIFFERS
from wikibot.parsing.layout import EARNED, FORTUNE, SHEET, SPENT
from wikibot.parsing.vocabulary import unnumbered
from wikibot.wikitext.numbers import is_rank
from wikibot.words import capitalised, counted, fold, listed, nearest, quoted, squashed

_MOST_VALUES = 6
_WORDS = {
    "approv": "approved",
    "played": "player",
    "spent": SPENT,
    "used": SPENT,
    "left": FORTUNE,
    "unspent": FORTUNE,
}
_WORDS |= {"earn": EARNED, "total": EARNED, "fullname": "name"}


Pages = dict[str, list[Leftover]]
"""What one label leaves over, by page."""


def suggestions(surveys: dict[str, Survey]) -> list[Suggestion]:
    """One for each label that some page leaves over, with the most widely used first."""
    found: dict[tuple[Labels, str], Pages] = defaultdict(lambda: defaultdict(list))
    games = {survey.labels.game.id: survey.labels for survey in surveys.values()}
    surveys = {title: survey for title, survey in surveys.items() if survey.has_sheet}
    first = next(iter(games.values()), None)
    rows = rows_in(surveys, first) if first else {}
    for title, survey in surveys.items():
        for left in _worth_asking(survey):
            if left.said.line.template not in rows:
                found[games[survey.labels.game.id], unnumbered(left.label)[0]][title].append(left)
    for (labels, label), pages in list(found.items()):
        # Once a template is the sheet, the audit reads only its real fields, and those that are mapped.
        for title, lefts in pages.items() if _sheet_template(labels, label, pages) else ():
            for left in (left for left in lefts if left.is_readable and left.said.label):
                if not labels.names.find(left.said.label):
                    found[labels, unnumbered(bare(left.said.label))[0]][title].append(
                        left._replace(is_heading=False)
                    )
    offered = [*_read_templates(surveys), *(for_rows(rows, first) if first else ())]
    for (labels, label), pages in found.items():
        siblings = {other: each for (game, other), each in found.items() if game is labels}
        if label == LOG_DIFFERS:
            offered += [trust_logs(list(pages))] * (not rows)
        elif name := _name_field(labels, label, siblings):
            message = f"{quoted(label)} seems to hold the rank of what {quoted(name)} names."
            offered.append(Suggestion(message, list(pages), f"templates.{labels.game.id}.ranks", label, name))
        else:
            has_ranks = any(_name_field(labels, other, siblings) == label for other in siblings)
            offered.append(_suggestion(labels, label, pages, " 1" * has_ranks))
    offered += _for_names(surveys, {suggestion.key for suggestion in offered} | {label for _, label in found})
    for name in sorted({name for survey in surveys.values() for name in survey.drawn_ranks}):
        titles = [title for title, survey in surveys.items() if name in survey.drawn_ranks]
        offered.append(
            Suggestion(f"{quoted(name)} seems to draw a rank.", titles, "inline_templates", name, "$1")
        )
    return sorted(offered, key=lambda suggestion: -len(suggestion.pages))


def _for_names(surveys: dict[str, Survey], settled: set[str]) -> Iterator[Suggestion]:
    """A name in a list may be another spelling of one of the game's, or a player's way to say "none"."""
    found: dict[tuple[str, str], list[str]] = defaultdict(list)
    for title, survey in surveys.items():
        for name in sorted(survey.unknown_names - settled):
            found[survey.labels.game.id, name].append(title)
    for (game, name), pages in found.items():
        start = (
            f"{counted(len(pages), 'page lists', 'pages list')} {quoted(name)}, which the game does not have."
        )
        names = (each for kind in surveys[pages[0]].labels.game.book.kinds for each in kind.names)
        if meant := nearest(name, names, 0.8):
            yield Suggestion(
                f"{start} It seems to mean {meant}.", pages, f"templates.{game}.fields", name, meant
            )
        else:
            yield Suggestion(f"{start} Map it to a name, or ignore it.", pages, "", IGNORED, name, True)


def _worth_asking(survey: Survey) -> Iterator[Leftover]:
    """Under a heading that is not known, the label of a line of prose is settled with that heading."""
    headed = {left.said.line for left in survey.leftovers if left.is_heading and not left.said.line.template}
    for left in survey.leftovers:
        is_prose = left.said.line in headed and not survey.labels.telling.search(left.said.text)
        if left.label and (left.is_heading or not is_prose or left.said.line.kind == "row"):
            yield left


def _read_templates(surveys: dict[str, Survey]) -> Iterator[Suggestion]:
    """A template with a name such as "Sheet" is read as it is, but its page would get a second sheet."""
    found: dict[tuple[str, str], list[str]] = defaultdict(list)
    for title, survey in surveys.items():
        for template, values in Counter(filter(None, survey.templates)).items():
            found[survey.labels.game.id, capitalised(template)] += [title] * (values > 2)
    for (game, template), pages in found.items():
        have = counted(len(pages), "page has", "pages have")
        message = f"{have} {quoted(template)}, which seems to be your sheet."
        yield from [Suggestion(message, pages, f"templates.{game}", "names", template)] * bool(pages)


def _sheet_template(labels: Labels, label: str, pages: Pages) -> str | None:
    """The template that a label names, if it holds several ranks on each page."""
    lefts = [left for each in pages.values() for left in each]
    ranks = sum(left.is_readable or is_rank(left.said.text, labels.layout.rank_words) for left in lefts)
    template = lefts[0].said.line.template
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


def _suggestion(labels: Labels, label: str, pages: Pages, rank: str) -> Suggestion:
    """`rank` is added to each value, for a field whose rank stands in another."""
    lefts, table = [left for each in pages.values() for left in each], f"templates.{labels.game.id}"
    own = [left.said.text + rank for left in lefts if not left.is_heading]
    have, example = counted(len(pages), "page has", "pages have"), quoted(lefts[0].said.written)
    start = f"{have} {quoted(label)}, as in {example}."
    if lefts[0].said.line.kind == "category":
        advice = f"{have} the category {quoted(label)}. Map it to “retired”, or ignore it."
        return Suggestion(advice, list(pages), "", IGNORED, label, True)
    if 1 < len(values := Counter(map(fold, own))) <= min(_MOST_VALUES, len(pages) / 3):
        # One of a few values may mark a character who has left.
        each = (f"{quoted(value)} ({count})" for value, count in values.most_common())
        start = f"{have} {quoted(label)}, whose values are {listed(each)}."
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
        IGNORED,
        label,
        True,
    )


def _field_for(labels: Labels, label: str, values: list[str]) -> str | None:
    """The one field that can read nearly all of these values, and whose name is most like the label."""
    layout, short = labels.layout, squashed(label)
    own_names = {ours: own for own, ours in layout.count_names.items()}
    if usual := labels.meaning(label):
        return own_names.get(usual, usual) if usual != SHEET else None
    if word := next((word for word in _WORDS if word in short and len(label.split()) < 4), None):
        return own_names.get(_WORDS[word], _WORDS[word])
    able = [
        f
        for f in (*layout.ranks, *layout.texts, *layout.lists)
        if 4 * sum(labels.traits(f, v) is None for v in values[:20]) <= len(values[:20])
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
