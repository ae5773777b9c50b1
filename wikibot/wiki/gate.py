"""The one gate. Nothing else in the program sends an edit."""

import re
import secrets
from datetime import UTC, datetime

from wikibot.errors import WikibotError
from wikibot.reading.page import Text
from wikibot.reading.summaries import mark
from wikibot.wiki.client import LOGGED_OUT, Client
from wikibot.wiki.consent import require_consent
from wikibot.wiki.edits import CannotSave, Change, Edit, Outcome, Skip, Stale
from wikibot.wiki.pacing import Pace, TooSlow
from wikibot.wiki.patience import Fault, Patience
from wikibot.wiki.transport import Json, Refusal
from wikibot.wikitext.quoting import quote_summary

_TRIES = 25
_RATE_LIMIT_WAITS = 3
_SUMMARY_CHARACTERS = 420
_CHANGED_MEANWHILE = (
    "editconflict",
    "articleexists",
    "missingtitle",
    "nosuchpageid",
    "nosuchrevid",
    "pagedeleted",
)
_ENDS_THE_RUN = ("blocked", "autoblocked", "readonly", "writeapidenied", "noapiwrite", "confirmemail")
_MAY_EXPAND = re.compile(r"~~~|\{\{[^{}|]{0,40}:|\|\]\]|\[\[\|")


class _Halt(Exception):
    """No further edit is to be sent in this run."""


class Gate:
    def __init__(self, client: Client, throttle: float, max_edits: int | None) -> None:
        if not client.account:
            raise WikibotError("The bot never edits logged out. Set WIKIBOT_USERNAME and WIKIBOT_PASSWORD.")
        self._client, self._max_edits = client, max_edits
        self._pace = Pace(throttle, client.site.rate_limits)
        self._stop_page = f"User:{client.account}/Stop"
        self._token: str | None = None
        self._warned: dict[tuple[str, str], str] = {}
        self.edits = 0
        self.begin_run()

    def begin_run(self) -> None:
        self.run = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        self.halted: str | None = None

    @property
    def is_spent(self) -> bool:
        return self._max_edits is not None and self.edits >= self._max_edits

    def save(self, edit: Edit, planned_on: Text) -> Outcome | None:
        """Read, compute and write until the page is right. None when it turns out to need no edit."""
        try:
            if self.halted:
                raise _Halt(self.halted)
            return self._settle(edit, planned_on)
        except Skip as reason:
            return Outcome(edit.title, edit.job, "skipped", str(reason))
        except CannotSave as reason:
            return Outcome(edit.title, edit.job, "failed", str(reason))
        except TooSlow:
            self.halted = "the account's rate limit allows no more edits for now"
        except _Halt as reason:
            self.halted = str(reason)
        return Outcome(edit.title, edit.job, "failed", self.halted)

    def _settle(self, edit: Edit, planned_on: Text) -> Outcome | None:
        patience = Patience(f"The wiki at {self._client.url}")
        saved: Outcome | None = None
        unanswered: tuple[Outcome, Text] | None = None
        rate_limited = 0
        for _ in range(_TRIES):
            # The wait comes before the read, to leave the least time for an edit in between.
            if not self.is_spent:
                self._pace.wait()
            pages = self._client.texts([edit.title, self._stop_page, *edit.related])
            page = pages[edit.title]
            if unanswered and self._was_saved(unanswered[1]):
                self._count()
                saved = unanswered[0]
            unanswered = None
            try:
                edit.refresh(pages)
            except Stale:
                continue
            if page.text is None and page.title == planned_on.title and planned_on.text is not None:
                raise CannotSave("the page was deleted meanwhile")
            if (change := edit.change(page)) is None or change.text.rstrip() == page.text:
                return saved
            self._permit(edit, page, change, pages[self._stop_page])
            outcome = Outcome(page.title, edit.job, "saved", before=page.text, change=change)
            try:
                result = self._send(edit, page, change)
            except Fault as fault:
                unanswered = outcome, page
                self._client.patience.note(fault)
                patience.endure(fault)
            except Refusal as refusal:
                rate_limited += refusal.code == "ratelimited"
                self._recover(refusal, page, change, rate_limited)
            else:
                if "newrevid" not in result:
                    return saved
                self._count()
                saved = outcome
                # Otherwise the wiki merged in someone's edit, which may change what is right.
                if result.get("oldrevid", 0) == (page.revision or 0):
                    return saved
        raise CannotSave("the page kept changing, or the wiki kept dropping the login")

    def _count(self) -> None:
        self.edits += 1
        self._pace.record()

    def _was_saved(self, base: Text) -> bool:
        """Whether an edit whose reply was lost is in the page's history."""
        page = {"pageids": base.page_id} if base.page_id else {"titles": base.title}
        reply = self._client.read(
            "query", **page, prop="revisions", rvprop="ids", rvuser=self._client.account, rvlimit=1
        )
        revisions = reply["query"]["pages"][0].get("revisions", ())
        return any(revision["revid"] > (base.revision or 0) for revision in revisions)

    def _permit(self, edit: Edit, page: Text, change: Change, stop_page: Text) -> None:
        if (stop_page.text or "").strip():
            raise _Halt(f"{self._stop_page} is not empty")
        require_consent(page, edit.job, self._client.account, self._client.site.dialect.tags)
        if self.is_spent:
            raise _Halt(f"the limit of {self._max_edits} edits was reached")
        if warning := self._warned.get((page.title, change.text)):
            raise CannotSave(warning)
        if _MAY_EXPAND.search(change.text):
            reply = self._client.read("parse", title=page.title, text=change.text, onlypst=True)
            if reply["parse"]["text"].rstrip() != change.text.rstrip():
                raise CannotSave("saving would expand a subst: or a signature that someone left on the page")

    def _send(self, edit: Edit, page: Text, change: Change) -> Json:
        if self._token is None:
            self._token = self._client.read("query", meta="tokens")["query"]["tokens"]["csrftoken"]
        summary = quote_summary(change.summary)
        if len(summary) > _SUMMARY_CHARACTERS:
            summary = summary[:_SUMMARY_CHARACTERS] + "…"
        # basetimestamp is never sent: with it, the wiki overlooks an edit made in the same second.
        existing = {"pageid": page.page_id, "baserevid": page.revision, "nocreate": True}
        result: Json = self._client.send_once(
            "edit",
            **(existing if page.page_id else {"title": page.title, "createonly": True}),
            text=change.text,
            summary=f"{summary} {mark(edit.job, self.run)}",
            bot=True,
            notminor=True,
            watchlist="nochange",
            token=self._token,
        ).get("edit", {})
        if result.get("result") != "Success":
            cause = (
                "it asks for a captcha"
                if "captcha" in result
                else ", ".join(sorted(result.keys() - {"result"}))
            )
            raise CannotSave(f"the wiki refused the edit: {cause}")
        return result

    def _recover(self, refusal: Refusal, page: Text, change: Change, rate_limited: int) -> None:
        """Return if the edit is worth another try."""
        code = refusal.code
        if code == "badtoken" or code in (*LOGGED_OUT, "readapidenied"):
            # The next read logs in again if it has to.
            self._token = None
        elif code == "ratelimited":
            if rate_limited > _RATE_LIMIT_WAITS:
                raise TooSlow
            self._pace.back_off()
        elif code in _ENDS_THE_RUN and not refusal.error.get("blockinfo", {}).get("blockpartial"):
            raise _Halt(str(refusal))
        elif code not in _CHANGED_MEANWHILE:
            if code == "abusefilter-warning":
                # The wiki takes a second try as "save anyway", which is a person's decision.
                self._warned[page.title, change.text] = str(refusal)
            raise CannotSave(str(refusal))
