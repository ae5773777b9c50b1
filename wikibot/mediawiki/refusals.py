"""What each of the wiki's reasons for refusing an edit means for the run."""

from enum import Enum, auto

from wikibot.mediawiki.client import LOGGED_OUT
from wikibot.mediawiki.transport import ApiError


class Remedy(Enum):
    """What the gate does after the wiki has refused an edit."""

    READ_AGAIN = auto()
    NEW_TOKEN = auto()
    SLOW_DOWN = auto()
    END_THE_RUN = auto()
    SKIP_THE_PAGE = auto()
    SKIP_THIS_TEXT = auto()
    """A filter refused the text. Sending it again would fill its log, and may get the bot blocked."""


_CONFLICTS = ("editconflict", "articleexists", "edit-already-exists")
_GONE = ("missingtitle", "nosuchpageid", "nosuchrevid", "pagedeleted", "edit-gone-missing")
_NO_EDITS = ("blocked", "autoblocked", "readonly", "writeapidenied", "noapiwrite", "confirmemail")
_REMEDIES = {
    **dict.fromkeys((*_CONFLICTS, *_GONE), Remedy.READ_AGAIN),
    **dict.fromkeys(("badtoken", *LOGGED_OUT), Remedy.NEW_TOKEN),
    **dict.fromkeys(_NO_EDITS, Remedy.END_THE_RUN),
    "ratelimited": Remedy.SLOW_DOWN,
}
_FILTERS = ("abusefilter", "spam", "captcha")


def remedy_for(refusal: ApiError) -> Remedy:
    if refusal.error.get("blockinfo", {}).get("blockpartial"):
        return Remedy.SKIP_THE_PAGE
    if refusal.code.startswith(_FILTERS):
        return Remedy.SKIP_THIS_TEXT
    return _REMEDIES.get(refusal.code, Remedy.SKIP_THE_PAGE)
