"""The checks that every edit must pass before it is saved."""

import re
from collections import Counter

from wikibot.mediawiki.client import Client, ReadRefused
from wikibot.mediawiki.edits import CannotSave, Change, Skip, as_saved
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.wikitext.dialect import Dialect
from wikibot.wikitext.optout import declines_messages, denies
from wikibot.wikitext.scanner import PastLimit, scan
from wikibot.words import quoted

_MESSAGES = (Job.NOTE, Job.NOTICE)
_MAY_OPT_OUT = re.compile(r"(?i)bots[\s_]*[|}<]")
_NEVER_SUBST = "#|(?:fullurl|PAGESIZE|REVISIONID|REVISIONUSER|DISPLAYTITLE):"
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
    old, new = page.text or "", change.text
    if lost := (_words(old) - _words(change.removes)) - (_words(new) - _words(change.adds)):
        raise CannotSave(f"it would remove text that is not the bot's own: {quoted(' '.join(lost))}")


def _words(text: str) -> Counter[str]:
    return Counter(_WORD_OR_SIGN.findall(as_saved(text)))


def require_consent(page: Text, job: Job, account: str | None, dialect: Dialect) -> None:
    """Skip a page that opts out with {{bots}} or {{nobots}}."""
    if not page.text or not _MAY_OPT_OUT.search(page.text):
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
