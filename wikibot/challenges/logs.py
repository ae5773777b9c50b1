"""Each character's log, which repeats its records from every scene and lists what waits for its answer.

Log 0 is the narrators'. A sheet and the dashboard show the list by including the log's first page.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta

from wikibot.auditing.context import AuditContext
from wikibot.challenges.records import WAITING, ChallengeRecord, as_value
from wikibot.model.page import day_of

_RECORDS_PER_PAGE = 100
_LISTED_FOR = timedelta(days=30)
_MOST_LISTED = 20


@dataclass
class LogPage:
    sheet: int
    number: int
    records: list[ChallengeRecord] = field(default_factory=list)
    waits: list[ChallengeRecord] = field(default_factory=list)

    def text(self, context: AuditContext) -> str:
        names = [*(record.versus for record in self.waits), *(record.name for record in self.records)]
        whose = as_value(names[-1] if names else "a character") if self.sheet else "the narrators"
        waits = "".join(f"<div>{waiting_line(record)}</div>" for record in self.waits[-_MOST_LISTED:])
        lines = [
            f"The challenges of {whose}, oldest first. The bot keeps this page, and puts back any change.",
            f"<onlyinclude>{waits}</onlyinclude>",
        ]
        if len(self.records) == _RECORDS_PER_PAGE:
            later = _title(context, self.sheet, self.number + 1)
            lines.append(f"{{{{#ifexist:{later}|'''[[:{later}|Later challenges]]'''}}}}")
        return "\n".join([*lines, *(record.text for record in self.records)])


def waiting_line(record: ChallengeRecord) -> str:
    place = as_value(" § ".join(filter(None, (record.title, record.section))))
    link = f"[[:{as_value(record.title)}#challenge-{record.id}|{place}]]"
    return f"{as_value(record.name)} challenged {as_value(record.versus)} in {link}."


def log_prefix(context: AuditContext) -> str:
    """A log's title is this and its character's number, which no move or import changes."""
    return context.titles.normal(f"{context.settings.dashboard}/Challenges/")


def empty_log_at(title: str, context: AuditContext) -> LogPage | None:
    """The page of a log that belongs at this title, with nothing on it. None if no log has such a title."""
    found = re.fullmatch(
        rf"{re.escape(log_prefix(context))}(\d+)(?:/(\d+))?", context.titles.ungendered(title)
    )
    return LogPage(int(found[1]), int(found[2] or 1)) if found else None


def log_pages(records: Iterable[ChallengeRecord], context: AuditContext) -> dict[str, LogPage]:
    """What belongs on each page of each log, by title."""
    pages: dict[tuple[int, int], LogPage] = {}
    counts: dict[int, int] = {}
    for record in sorted(records, key=lambda record: record.order):
        place = counts[record.sheet] = counts.get(record.sheet, -1) + 1
        key = record.sheet, place // _RECORDS_PER_PAGE + 1
        pages.setdefault(key, LogPage(*key)).records.append(record)
        if record.result == WAITING and context.today - day_of(record.moment[0]) <= _LISTED_FOR:
            pages.setdefault((record.versus_sheet, 1), LogPage(record.versus_sheet, 1)).waits.append(record)
    return {_title(context, *key): page for key, page in pages.items()}


def _title(context: AuditContext, sheet: int, number: int) -> str:
    return f"{log_prefix(context)}{sheet}" + (f"/{number}" if number > 1 else "")
