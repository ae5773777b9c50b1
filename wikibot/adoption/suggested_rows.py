"""Finds the templates in which a wiki keeps its logs, and offers to map them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from wikibot.adoption.labels import Labels
from wikibot.adoption.outline import Line
from wikibot.adoption.suggested_config import IGNORED, Suggestion
from wikibot.adoption.survey import Survey
from wikibot.adoption.totals import LOG_DIFFERS
from wikibot.parsing.layout import SPENT
from wikibot.parsing.record_fields import amount_field
from wikibot.parsing.records import PURCHASE
from wikibot.wikitext.markup import Unreadable, display_text
from wikibot.wikitext.numbers import amount
from wikibot.words import counted, fold, listed, quoted

Rows = dict[str, dict[str, list[Line]]]
"""The calls of each row template, by its name and then by page."""
_SPENDING = re.compile(r"(?i)\b(?:out|spen[dt]|cost|price|paid$|burn|bought|buy|purchase|debit)")
_EXAMPLES = 4
_ENTRY = "templates.entry"


def rows_in(surveys: dict[str, Survey], labels: Labels) -> Rows:
    """A row template has an amount. It stands in a log, or has a date and stands several times on a page."""
    found: Rows = defaultdict(lambda: defaultdict(list))
    logged = {row[0].line for survey in surveys.values() for row in survey.log}
    for title, survey in surveys.items():
        lines = (*(row[0].line for row in survey.log), *(left.said.line for left in survey.leftovers))
        for line in dict.fromkeys(line for line in lines if line.kind == "template" and line.template):
            found[line.template][title].append(line)

    def is_row(template: str, pages: dict[str, list[Line]]) -> bool:
        meanings = set(_meanings(template, pages, labels).values())
        is_repeated = "date" in meanings and max(map(len, pages.values())) > 2
        is_in_log = any(not logged.isdisjoint(lines) for lines in pages.values())
        is_mapped = labels.meaning(template) == SPENT
        return not is_mapped and bool(meanings - {"date", "note"}) and (is_repeated or is_in_log)

    return {template: pages for template, pages in found.items() if is_row(template, pages)}


def for_rows(rows: Rows, labels: Labels) -> Iterator[Suggestion]:
    """Once its templates are mapped, a log is read, and staff's new rows count."""
    for template, pages in rows.items():
        keep = counted(len(pages), "page keeps", "pages keep")
        meanings = _meanings(template, pages, labels)
        if set(meanings.values()) <= {"date", "note", "spent"}:
            table, spent = f"templates.{labels.game.id}.fields", f"{fold(labels.game.currency.name)} spent"
            yield Suggestion(
                f"{keep} purchases in {quoted(template)}.", list(pages), table, fold(template), spent
            )
            continue
        message = f"{keep} a log in {quoted(template)}. Map it, and staff's new rows count."
        yield Suggestion(message, list(pages), _ENTRY, "names", template)
        for name, meant in meanings.items():
            what = {"date": "date", "note": "note", "spent": "amount spent"}.get(meant, "amount earned")
            message = f"In it, {quoted(name)} seems to be the {what}."
            yield Suggestion(message, list(pages), f"{_ENTRY}.fields", name, meant)
        for name, texts in _values(pages).items():
            if name not in meanings:
                each = listed(quoted(text) for text in list(dict.fromkeys(filter(None, texts)))[:_EXAMPLES])
                message = f"In it, {quoted(name)} holds {each or 'nothing'}. Ignore it, or map it."
                yield Suggestion(message, list(pages), "", IGNORED, name, True)
    if titles := list(dict.fromkeys(title for pages in rows.values() for title in pages)):
        yield Suggestion("Its rows are grants.", titles, f"{_ENTRY}.defaults", "type", "grant")
        advice = "Its negative rows seem to be purchases. If they take points away, say “dock”."
        yield Suggestion(advice, titles, _ENTRY, "negative", PURCHASE)
        yield trust_logs(titles)


def trust_logs(titles: list[str]) -> Suggestion:
    advice = "A page is held if its totals lag behind its log. If your rules go by the log, say so."
    return Suggestion(advice, titles, "", LOG_DIFFERS, True, True)


def _values(pages: dict[str, list[Line]]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = defaultdict(list)
    for line in (line for lines in pages.values() for line in lines):
        for place, (name, raw) in enumerate(line.cells, 1):
            values[fold(name) or str(place)].append(display_text(raw))
    return values


def _meanings(template: str, pages: dict[str, list[Line]], labels: Labels) -> dict[str, str]:
    """The bot's name for each field that holds dates or amounts, and for the wordiest of the others."""
    values, meanings = _values(pages), {}
    for name, texts in values.items():
        if _mostly(labels.vocabulary.date, texts):
            meanings[name] = "date"
        elif _mostly(lambda text: amount(text, labels.vocabulary.units), texts):
            is_spent = _SPENDING.search(f"{template} {name}")
            meanings[name] = "spent" if is_spent else amount_field(labels.game.currency.name)
    others = sorted(values.keys() - meanings, key=lambda name: len("".join(values[name])))
    return meanings | dict.fromkeys(others[-1:], "note")


def _mostly(read: Callable[[str], object], texts: list[str]) -> bool:
    def is_read(text: str) -> bool:
        try:
            read(text)
        except Unreadable:
            return False
        return True

    return 2 * sum(map(is_read, texts)) > len(texts)
