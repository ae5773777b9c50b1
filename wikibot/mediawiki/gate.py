"""The one gate. Nothing else in the program sends an edit."""

import secrets
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus

from wikibot.errors import WikibotError
from wikibot.mediawiki.client import LOGGED_OUT, Client
from wikibot.mediawiki.edit_guards import StopPage, require_nothing_expands, require_permitted, stop_title
from wikibot.mediawiki.edits import CannotSave, Change, Edit, Halt, Outcome, Stale, as_saved, needed_change
from wikibot.mediawiki.retry import Backoff, TransientError, Unreachable, now
from wikibot.mediawiki.revisions import saved_revision
from wikibot.mediawiki.signals import held_off
from wikibot.mediawiki.site import OWN_STYLES
from wikibot.mediawiki.storage import exclusive
from wikibot.mediawiki.throttle import Throttle
from wikibot.mediawiki.transport import ApiError, Json
from wikibot.model.page import Revision, Text
from wikibot.model.summaries import Job, mark
from wikibot.records.staff import Staff
from wikibot.wikitext.quoting import quote_summary
from wikibot.words import shortened

_TRIES = 25
_TRIES_AFTER_A_CRASH = 3
_SUMMARY_CHARACTERS = 420
_FILTERED_SECONDS = 3600
_LOCK_SECONDS = 600
# The codes with which the wiki refuses an edit.
_CONFLICTS = ("editconflict", "articleexists", "edit-already-exists")
_GONE = ("missingtitle", "nosuchpageid", "nosuchrevid", "pagedeleted", "edit-gone-missing")
_NO_EDITS = ("blocked", "autoblocked", "readonly", "writeapidenied", "noapiwrite", "confirmemail")
_FILTERS = ("abusefilter", "spam", "captcha")


class NoLogin(WikibotError):
    """There is no account to save edits under."""


@dataclass
class Saving:
    """How far the saving of one page has come. It lasts when a stale edit is replaced by a new one."""

    record: Callable[[Outcome], None]
    backoff: Backoff
    existed: set[str]
    """The titles under which the page has been seen. The bot does not create those again."""
    tries: int = 0
    was_saved: bool = False
    unanswered: tuple[Text, Change] | None = None
    """A try that got no answer. It may have been saved, or may yet be."""
    unchanged: Text | None = None
    """The page as it was when the wiki answered that the edit changed nothing."""
    rate_limited: int = 0


class Gate:
    """Saves edits one at a time, each on the page's latest text, and only if every guard allows it."""

    def __init__(
        self,
        client: Client,
        staff: Staff,
        throttle: float | None,
        max_edits: int | None,
        bot: str | None = None,
    ) -> None:
        """`bot` is the account whose stop page counts as well, when a person has logged in."""
        if not client.account:
            raise NoLogin("The bot never edits logged out. Set WIKIBOT_USERNAME and WIKIBOT_PASSWORD.")
        self._client, self._account, self._max_edits = client, client.account, max_edits
        self._throttle = Throttle(throttle, client.site.rate_limits)
        self._stoppers = dict.fromkeys([client.account, bot or client.account])
        self._token: str | None = None
        self._purged: deque[float] = deque(
            maxlen=max((most for most, _ in client.site.link_purges), default=0)
        )
        self._filtered: dict[str, tuple[str, str, float]] = {}
        self._edits, self._has_crashed = 0, False
        self.begin_run(staff)

    def begin_run(self, staff: Staff) -> None:
        self._stop_pages = {stop_title(name): StopPage(self._client, name, staff) for name in self._stoppers}
        self.run = f"{self._client.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        self.halted: Halt | None = None

    @property
    def has_reached_max_edits(self) -> bool:
        return self._max_edits is not None and self._edits >= self._max_edits

    def begin_save(self, planned_on: Text, record: Callable[[Outcome], None]) -> Saving:
        """`record` is called for each revision that is saved."""
        existed = set() if planned_on.text is None else {planned_on.title}
        return Saving(record, Backoff(self._client.url), existed)

    def save(self, edit: Edit, saving: Saving) -> bool:
        """Read, compute and write until the page is right. Returns False if the edit has become stale.

        Raises Skip or CannotSave when it gives up.
        """
        try:
            if self.halted:
                raise self.halted.with_traceback(None)
            while saving.tries < _TRIES:
                saving.tries += 1
                # The wait comes before the read, to leave the least time for an edit in between.
                if not self.has_reached_max_edits:
                    self._throttle.wait()
                # Two commands that both read a page and then both wrote it could add the same text twice.
                with exclusive(self._client.site.script, "save", _LOCK_SECONDS):
                    is_right = self._try(edit, saving)
                if is_right:
                    if saving.was_saved and edit.shown_on:
                        self.purge(edit.shown_on)
                    return True
        except Stale:
            return False
        except Halt as reason:
            self.halted = reason
            raise
        raise CannotSave("the page kept changing, or the wiki kept dropping the login")

    def protect(self, title: str) -> None:
        """Let only administrators edit or move a page. Raises CannotSave if the wiki refuses."""
        self._require_not_stopped(self._client.texts(self._stop_pages))
        if self.halted:
            raise self.halted.with_traceback(None)
        reason = f"Players must not alter it {mark(Job.INIT, self.run)}"
        request = {"protections": "edit=sysop|move=sysop", "reason": reason, "watchlist": "nochange"}
        try:
            self._client.send_once("protect", title=title, token=self._csrf_token(), **request)
        except (ApiError, TransientError) as refusal:
            raise CannotSave(f"it could not be protected: {refusal}") from None

    def _require_not_stopped(self, pages: dict[str, Text]) -> None:
        for title, stop_page in self._stop_pages.items():
            stop_page.require_lifted(pages[title])

    def _csrf_token(self) -> str:
        if self._token is None:
            self._token = self._client.read("query", meta="tokens")["query"]["tokens"]["csrftoken"]
        return self._token

    def purge(self, page: int | str) -> None:
        """Ask the wiki to render a page afresh. Its job queue does later whatever it leaves undone.

        Once the limit on purges that update links is spent, it refuses edits too. So half is left unused.
        """
        limits = self._client.site.link_purges
        has_room = all(
            2 * sum(now() - at <= seconds for at in self._purged) < most for most, seconds in limits
        )
        if has_room:
            self._purged.append(now())
        with suppress(ApiError, TransientError):
            which = {"pageids" if isinstance(page, int) else "titles": page}
            self._client.send_once("purge", **which, forcelinkupdate=has_room)

    def _try(self, edit: Edit, saving: Saving) -> bool:
        """Returns whether the page is now known to be right."""
        pages = self._client.texts([edit.title, *self._stop_pages, *edit.depends_on])
        page = pages[edit.title]
        if saving.unanswered and self._was_saved(edit, saving.unanswered[0]):
            self._record_saved(edit, saving, *saving.unanswered)
        if any(pages[title].revision != revision for title, revision in edit.depends_on.items()):
            raise Stale
        if page.text is not None:
            saving.existed.add(page.title)
        elif page.title in saving.existed:
            raise CannotSave("the page was deleted or moved meanwhile")
        if page == saving.unchanged or not (change := needed_change(edit, page)):
            return True
        self._require_not_stopped(pages)
        self._permit(edit, page, change)
        try:
            return self._write(edit, saving, page, change)
        except TransientError as failure:
            saving.unanswered = page, change
            self._wait_to_retry(saving, failure)
        except ApiError as refusal:
            self._recover(saving, refusal, page, change)
        return False

    def _permit(self, edit: Edit, page: Text, change: Change) -> None:
        require_permitted(page, change, edit.job, self._client.account, self._client.site.dialect)
        if self.has_reached_max_edits:
            raise Halt(f"the limit of --max-edits ({self._max_edits}) was reached")
        text, reason, until = self._filtered.get(page.title, ("", "", 0))
        if text == (change.unrolled or change.text) and reason and now() < until:
            raise CannotSave(reason)
        require_nothing_expands(self._client, page.title, change.text)

    def _write(self, edit: Edit, saving: Saving, page: Text, change: Change) -> bool:
        self._csrf_token()
        summary = (
            f"{shortened(quote_summary(change.summary), _SUMMARY_CHARACTERS)} {mark(edit.job, self.run)}"
        )
        with held_off():
            try:
                result = self._send(page, change.text, summary)
            finally:
                self._throttle.record()
            if "newrevid" not in result:
                saving.unchanged = page
                return False
            revision = saved_revision(result, self._account, summary, as_saved(change.text))
            # If the parent differs, the wiki merged in someone's edit, which may change what is right.
            is_as_sent = revision.parent == (page.revision or 0)
            self._record_saved(edit, saving, page, change, revision if is_as_sent else None)
        return is_as_sent

    def _send(self, page: Text, text: str, summary: str) -> Json:
        # basetimestamp is never sent: with it, the wiki overlooks an edit made in the same second.
        existing = {"pageid": page.page_id, "baserevid": page.revision, "nocreate": True}
        result: Json = self._client.send_once(
            "edit",
            **(existing if page.page_id else {"title": page.title, "createonly": True}),
            text=text,
            summary=summary,
            bot=True,
            notminor=True,
            watchlist="nochange",
            # Last, so that a request cut short is refused.
            token=self._token,
        )["edit"]
        if "captcha" in result:
            raise ApiError("captcha", "The wiki asks for a captcha.")
        if result.get("result") != "Success":
            raise ApiError(", ".join(sorted(result.keys() - {"result"})), "The wiki refused the edit.")
        return result

    def _record_saved(
        self, edit: Edit, saving: Saving, page: Text, change: Change, revision: Revision | None = None
    ) -> None:
        self._edits += 1
        saving.unanswered, self._has_crashed = None, False
        saving.was_saved = True
        saving.record(
            Outcome(page.title, edit.job, "saved", before=page.text, change=change, revision=revision)
        )

    def _was_saved(self, edit: Edit, base: Text) -> bool:
        page = {"pageids": base.page_id} if base.page_id else {"titles": base.title}
        query = {"prop": "revisions", "rvprop": "ids|comment", "rvuser": self._client.account, "rvlimit": 5}
        return any(
            revision["revid"] > (base.revision or 0)
            and revision.get("comment", "").endswith(mark(edit.job, self.run))
            for found in self._client.read("query", **page, **query)["query"]["pages"]
            for revision in found.get("revisions", ())
        )

    def _wait_to_retry(self, saving: Saving, failure: TransientError) -> None:
        self._client.backoff.count(failure)
        try:
            saving.backoff.wait_or_raise(failure, _TRIES_AFTER_A_CRASH if self._has_crashed else None)
        except Unreachable:
            # One page that crashes the wiki must not hold up the rest for ever. A second one ends the run.
            if self._has_crashed or failure.status != HTTPStatus.INTERNAL_SERVER_ERROR:
                raise
            self._has_crashed = True
            raise CannotSave(f"the wiki {failure.cause} each time") from None

    def _recover(self, saving: Saving, refusal: ApiError, page: Text, change: Change) -> None:
        """Return if the edit is worth another try."""
        if refusal.error.get("blockinfo", {}).get("blockpartial"):
            raise CannotSave(str(refusal))
        if refusal.code == "mycustomcssprotected":
            raise CannotSave(self._client.site.missing_grants(OWN_STYLES) or str(refusal))
        if refusal.code in _NO_EDITS:
            raise Halt(str(refusal))
        if refusal.code.startswith(_FILTERS):
            # Sending the same text again would fill the filter's log, and may get the bot blocked.
            text = change.unrolled or change.text
            self._filtered[page.title] = text, str(refusal), now() + _FILTERED_SECONDS
        if refusal.code == "abusefilter-warning":
            # In the same session, the next try would mean "save anyway": a person's decision.
            self._client.forget_session()
            self._token = None
        if refusal.code in ("badtoken", *LOGGED_OUT):
            # The next read logs in again if it has to.
            self._token = None
        elif refusal.code == "ratelimited":
            saving.rate_limited += 1
            self._throttle.back_off(saving.rate_limited)
        elif refusal.code not in (*_CONFLICTS, *_GONE):
            raise CannotSave(str(refusal))
