"""The checks that every edit must pass before it is saved, and the page on which anyone can stop the bot."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

from wikibot.mediawiki.client import Client, ReadRefused
from wikibot.mediawiki.edits import CannotSave, Change, Halt, Skip, as_saved
from wikibot.mediawiki.logs import moves
from wikibot.mediawiki.revisions import newest_revisions
from wikibot.model.page import Revision, Text, digest_of
from wikibot.model.summaries import Job
from wikibot.records.staff import Staff
from wikibot.wikitext.dialect import Dialect
from wikibot.wikitext.optout import declines_messages, denies
from wikibot.wikitext.scanner import PastLimit, scan
from wikibot.words import quoted

_MESSAGES = (Job.NOTE, Job.NOTICE)
_MAY_OPT_OUT = re.compile(r"(?i)bots[\s_]*[|}<]")
_NEVER_SUBST = "[#:]|(?:fullurl|FULLPAGENAME|PAGESIZE|REVISIONID|REVISIONUSER|DISPLAYTITLE):"
"""How the calls on the bot's own pages start. In no language is one of these the word for subst."""
# A signature; a call whose name has another prefix, in any language or behind a comment; the pipe trick.
_MAY_EXPAND = re.compile(rf"~~~|\{{\{{(?!{_NEVER_SUBST})[^{{}}|:：<]*+[:：<]|\|\]\]|\[\[\|")
_WORD_OR_SIGN = re.compile(r"[^\W\d_]+|\S")


def require_permitted(page: Text, change: Change, job: Job, account: str | None, dialect: Dialect) -> None:
    """Make every check that needs no request, so that a preview can make them too."""
    if job in (*_MESSAGES, Job.DASHBOARD) and dialect.redirect_target(page.text or "") is not None:
        raise CannotSave("the page is a redirect, where nobody would see the message")
    # A log is the bot's own page. If it could opt out, a player could roll with nobody knowing.
    if job != Job.LOG:
        require_consent(page, job, account, dialect)
    require_nothing_lost(page, change)


def require_nothing_lost(page: Text, change: Change) -> None:
    """Refuse a change that drops a word, digit or sign which it has not declared in `removes`.

    Text may move, and white space may change.
    """
    if lost := _words_beyond(page.text or "", change.removes) - _words_beyond(change.text, change.adds):
        raise CannotSave(f"it would remove text that is not the bot's own: {quoted(' '.join(lost))}")


def _words_beyond(text: str, part: str) -> Counter[str]:
    """The words and signs that a text has more of than a part. Lines that both have need no counting."""
    lines, part_lines = (Counter(as_saved(each).split("\n")) for each in (text, part))
    return _words(lines - part_lines) - _words(part_lines - lines)


def _words(lines: Counter[str]) -> Counter[str]:
    return Counter(_WORD_OR_SIGN.findall("\n".join(lines.elements())))


def require_consent(page: Text, job: Job, account: str | None, dialect: Dialect) -> None:
    """Skip a page that opts out with {{bots}} or {{nobots}}, unless it is one of the bot's own records."""
    if job == Job.INDEX or not page.text or not _MAY_OPT_OUT.search(page.text):
        return
    try:
        found = scan(page.text, dialect.tags)
    except PastLimit as limit:
        raise CannotSave(f"the page may opt out of bots, but {limit}") from None
    if denies(page.text, found, account or "wikibot", dialect.titles):
        raise Skip("the page opts out of this bot")
    if job in _MESSAGES and declines_messages(page.text, found, dialect.titles):
        raise Skip("the page opts out of messages")


def require_nothing_expands(client: Client, title: str, text: str) -> None:
    """Refuse text with a leftover subst: or signature, which would expand under the bot's name."""
    if not _MAY_EXPAND.search(text):
        return
    try:
        reply = client.read("parse", title=title, text=text, onlypst=True)
    except ReadRefused as refusal:
        raise CannotSave(refusal.reason) from None
    if as_saved(reply["parse"]["text"]) != as_saved(text):
        raise CannotSave("saving would expand a subst: or a signature that someone left on the page")


def stop_title(account: str) -> str:
    return f"User:{account}/Stop"


class Stopped(Halt):
    """The stop page forbids the edit."""


class StopPage:
    """Any text on this page stops the bot. Emptying it lifts the stop, but only staff can lift staff's."""

    def __init__(self, client: Client, account: str, staff: Staff) -> None:
        self.title = stop_title(account)
        self._client, self._staff = client, staff
        self._lifted_at: int | None = None
        """A revision at which the history was read and held no stop."""

    def require_lifted(self, page: Text) -> None:
        """Raise Stopped if the page, as it was just read, stops the bot."""
        if page.text:
            raise Stopped(f"{self.title} is not empty")
        if page.text is None or page.revision == self._lifted_at:
            return
        # A player who moves the page away takes its history along.
        pages: list[str | int] = [self.title, *(move.page_id for move in moves(self._client, self.title))]
        by_staff = filter(None, (next(self._staff_edits(page), None) for page in pages))
        last = max(by_staff, key=lambda revision: revision.moment, default=None)
        if last and last.digest != digest_of(""):
            raise Stopped(
                f"{last.user} stopped the bot on {self.title}, and only staff can lift that:"
                " save any text there as staff, then empty it"
            )
        self._lifted_at = page.revision

    def _staff_edits(self, page: str | int) -> Iterator[Revision]:
        """Newest first. Protecting or moving a page adds a revision with the same text, which is no edit."""
        for revision, before in pairwise(chain(newest_revisions(self._client, page), [None])):
            is_edit = revision and not (before and before.digest and before.digest == revision.digest)
            if revision and is_edit and self._staff.saved(revision):
                yield revision
