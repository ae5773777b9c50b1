"""The mark that ends each of the bot's edit summaries. It is how a run's edits are found again."""

import re
from enum import StrEnum

RUN_ID = r"\d{8}-\d{6}-[0-9a-f]{4}"
_MARK = re.compile(rf"\(wikibot (\w+), run ({RUN_ID})\)$")


class Job(StrEnum):
    """The kinds of edit that the bot makes. Each edit summary names one."""

    COUNTS = "counts"
    NOTE = "note"
    NOTICE = "notice"
    STATEMENT = "statement"
    CHALLENGE = "challenge"
    LOG = "log"
    DASHBOARD = "dashboard"
    INDEX = "index"
    INIT = "init"
    ADOPT = "adopt"
    UNDO = "undo"


def mark(job: Job, run: str) -> str:
    return f"(wikibot {job}, run {run})"


def job_of(summary: str) -> str | None:
    return match[1] if (match := _MARK.search(summary)) else None


def run_of(summary: str) -> str | None:
    return match[2] if (match := _MARK.search(summary)) else None


def link_of(summary: str) -> str | None:
    return match[1] if (match := re.search(r"\[\[([^\[\]|]+)\]\]", summary)) else None


def is_undo(summary: str) -> bool:
    """In every language, the wiki's summary for an undo has a link like [[Special:Contributions/Bob|Bob]]."""
    return bool(re.search(r"\[\[[^\[\]|/:]++:[^\[\]|/]++/([^\[\]|]++)\|\1\]\]", summary))
