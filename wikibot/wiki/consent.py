"""Whether a page lets the bot edit it."""

import re

from wikibot.reading.page import Text
from wikibot.reading.summaries import Job
from wikibot.wiki.edits import CannotSave, Skip
from wikibot.wikitext.optout import declines_messages, denies
from wikibot.wikitext.scanner import PastLimit, scan

_MESSAGES = (Job.NOTE, Job.NOTICE)
_MAY_OPT_OUT = re.compile(r"(?i)bots\s*(?:[|}]|<!--)")


def require_consent(page: Text, job: Job, account: str | None, tags: frozenset[str]) -> None:
    if not page.text or not _MAY_OPT_OUT.search(page.text):
        return
    try:
        found = scan(page.text, tags)
    except PastLimit as limit:
        raise CannotSave(f"the page may opt out of bots, but {limit}") from None
    if denies(page.text, found, account or "wikibot"):
        raise Skip("the page opts out of this bot")
    if job in _MESSAGES and declines_messages(page.text, found):
        raise Skip("the page opts out of messages")
