"""Each character's log, which repeats the records of its challenges from every scene."""

import re
from collections.abc import Iterable

from wikibot.auditing.context import AuditContext
from wikibot.challenges.records import ChallengeRecord, as_value

_RECORDS_PER_PAGE = 100


def log_prefix(game: AuditContext) -> str:
    """A log's title is this and the id of its character's page, which a move does not change."""
    return game.titles.normal(f"{game.settings.dashboard}/Challenges/")


def is_log(title: str, game: AuditContext) -> bool:
    return bool(re.fullmatch(rf"{re.escape(log_prefix(game))}\d+(?:/\d+)?", game.titles.ungendered(title)))


def log_pages(records: Iterable[ChallengeRecord], game: AuditContext) -> dict[str, list[ChallengeRecord]]:
    """The records that belong on each page of each log, by title, oldest first."""
    by_sheet: dict[int, list[ChallengeRecord]] = {}
    for record in sorted(records, key=lambda record: record.order):
        by_sheet.setdefault(record.sheet, []).append(record)
    return {
        _title(game, sheet, start // _RECORDS_PER_PAGE + 1): own[start : start + _RECORDS_PER_PAGE]
        for sheet, own in by_sheet.items()
        for start in range(0, len(own), _RECORDS_PER_PAGE)
    }


def log_text(title: str, records: list[ChallengeRecord], game: AuditContext) -> str:
    last = records[-1]
    whose = f"[[Special:Redirect/page/{last.sheet}|{as_value(last.name)}]]" if last.sheet else "the narrators"
    lines = [f"The challenges of {whose}, oldest first. The bot keeps this page, and puts back any change."]
    for record in records:
        scene = as_value(" § ".join(filter(None, (record.title, record.section))))
        lines += ["", f"[[Special:Redirect/page/{record.page}|{scene}]]", record.text]
    if len(records) == _RECORDS_PER_PAGE:
        number = int(title.removeprefix(log_prefix(game)).partition("/")[2] or 1)
        lines += ["", f"'''[[:{_title(game, last.sheet, number + 1)}|Later challenges]]'''"]
    return "\n".join(lines)


def _title(game: AuditContext, sheet: int, number: int) -> str:
    return f"{log_prefix(game)}{sheet}" + (f"/{number}" if number > 1 else "")
