"""What each of the wiki's reasons for refusing an edit means for the run."""

from enum import Enum, auto

from wikibot.mediawiki.client import LOGGED_OUT
from wikibot.mediawiki.transport import Refusal


class Remedy(Enum):
    READ_AGAIN = auto()
    NEW_TOKEN = auto()
    SLOW_DOWN = auto()
    END_THE_RUN = auto()
    SKIP_THE_PAGE = auto()
    SKIP_THIS_TEXT = auto()
    """Sending it again would only fill the filter's log, and may get the account blocked."""


_CODES = {
    Remedy.READ_AGAIN: (
        "editconflict",
        "articleexists",
        "missingtitle",
        "nosuchpageid",
        "nosuchrevid",
        "pagedeleted",
        "edit-gone-missing",
        "edit-already-exists",
    ),
    Remedy.NEW_TOKEN: ("badtoken", *LOGGED_OUT),
    Remedy.SLOW_DOWN: ("ratelimited",),
    Remedy.END_THE_RUN: (
        "blocked",
        "autoblocked",
        "readonly",
        "writeapidenied",
        "noapiwrite",
        "confirmemail",
    ),
}
_FILTERS = ("abusefilter", "spam", "captcha")


def remedy_for(refusal: Refusal) -> Remedy:
    if refusal.error.get("blockinfo", {}).get("blockpartial"):
        return Remedy.SKIP_THE_PAGE
    if refusal.code.startswith(_FILTERS):
        return Remedy.SKIP_THIS_TEXT
    return next((remedy for remedy, codes in _CODES.items() if refusal.code in codes), Remedy.SKIP_THE_PAGE)
