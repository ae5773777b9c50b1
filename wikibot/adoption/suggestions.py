"""Finds the settings that would help with most pages, for the preview to offer."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from wikibot.adoption import races
from wikibot.adoption.labels import Topic
from wikibot.adoption.proposal import Proposal
from wikibot.adoption.purchases import name_of
from wikibot.adoption.survey import Survey
from wikibot.adoption.totals import UNCLEAR_FIGURE
from wikibot.parsing.layout import EARNED
from wikibot.words import counted, listed, quoted

Setting = tuple[str, str, object]
"""A table of the config, a key and its value."""


class Suggestion(NamedTuple):
    """A sentence for the admin, with the setting that it offers and the pages that this concerns."""

    message: str
    setting: Setting
    pages: list[str]


def suggestions(proposals: list[Proposal]) -> list[Suggestion]:
    """Return what would help, with the most widely useful first."""
    pages: dict[tuple[str, Setting], list[str]] = defaultdict(list)
    unlisted: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    surveys = {proposal.page.title: proposal.survey for proposal in proposals if proposal.survey}
    for title, survey in surveys.items():
        for advice in dict.fromkeys(_mappings(survey)):
            pages[advice].append(title)
        race = [
            (name, value.raw)
            for name, value in survey.sheet.values.items()
            if name in survey.labels.layout.texts
        ]
        if (
            survey.sheet.text(races.RACE)
            and survey.sheet.is_whole
            and not races.is_listed(survey.labels, *race)
        ):
            unlisted[survey.labels.system.id][name_of(survey.sheet.text(races.RACE)).capitalize()].append(
                title
            )
    found = [
        Suggestion(f"{counted(len(titles), 'page uses', 'pages use')} {what}", setting, titles)
        for (what, setting), titles in pages.items()
    ]
    for system, by_name in unlisted.items():
        titles = [title for titles in by_name.values() for title in titles]
        mundane = surveys[titles[0]].labels.system.book.kind(races.RACE).table.groups.get("mundane", [])
        message = (
            f"Add {counted(len(by_name), 'race')} to your rules: {listed(sorted(by_name))}."
            " Move any that has a price to bloodline or true_race."
        )
        found.append(
            Suggestion(message, (f"rules.{system}.races", "mundane", (*mundane, *sorted(by_name))), titles)
        )
    return sorted(found, key=lambda suggestion: -len(suggestion.pages))


def config_text(found: list[Suggestion]) -> str:
    """Merge the settings into one piece of config, in which each table and key stands once."""
    tables: dict[str, dict[str, object]] = defaultdict(dict)
    for _, (table, key, value), _ in found:
        earlier = tables[table].get(key)
        tables[table][key] = (
            tuple(dict.fromkeys(earlier + value))
            if isinstance(earlier, tuple) and isinstance(value, tuple)
            else value
        )
    lines = {
        table: [f"{_toml(key)} = {_toml(value)}" for key, value in keys.items()]
        for table, keys in tables.items()
    }
    return "\n".join("\n".join([f"[{table}]", *lines[table]]) for table in sorted(lines))


def _mappings(survey: Survey) -> Iterator[tuple[str, Setting]]:
    """Yield each template, field or label of a page that the config could map, and the setting that would."""
    labels, system = survey.labels, survey.labels.system.id
    mapped = sorted(
        name for name in labels.vocabulary.own_templates if labels.vocabulary.roles[name] == system
    )
    for box in survey.root.walk():
        written = [line.text.partition(":")[0] for line in box.children if line.kind == "field"]
        meanings = {label: labels.rank(label) or labels.exact(label) for label in written}
        own = {labels.field(label) for label in written}
        is_own_sheet = sum(name in labels.layout.ranks for name in meanings.values()) > 1
        # The audit cannot read a list whose names and ranks stand in separate fields, as skill1 and rank1.
        is_split = any(
            meanings[label] == Topic.RANKS for label in written if label in labels.layout.lists.values()
        )
        is_own_sheet = is_own_sheet and not is_split
        if box.text and is_own_sheet:
            template = box.text.rpartition(":")[0]
            advice = (
                f"the template {quoted(template)}. If it is mapped as the sheet, they need no second one."
            )
            yield advice, (f"templates.{system}", "names", (*mapped, template))
        for label, name in meanings.items() if is_own_sheet or not box.text else ():
            is_taken = name in own or (name in survey.sheet.values and name not in survey.fields)
            if (
                name
                and not name.startswith("#")
                and not is_taken
                and list(meanings.values()).count(name) == 1
            ):
                advice = f"the field {quoted(label)}. Map it, and the audit reads it as {quoted(name)}."
                yield advice, (f"templates.{system}.fields", label, name)
    for line, reason, _ in survey.doubts:
        if reason.startswith(UNCLEAR_FIGURE) and (match := re.fullmatch(r"([^\d:]+): \d+", line.text)):
            advice = (
                f"the label {quoted(match[1])} for a figure that is unclear. If it means BP earned, map it."
            )
            yield advice, (f"templates.{system}.fields", match[1], EARNED)


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
