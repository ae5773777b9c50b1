"""The connection that every query and edit goes through."""

import logging
import time
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Literal, TypeVar

from wikibot.errors import WikibotError
from wikibot.mediawiki.credentials import Credentials
from wikibot.mediawiki.edits import CannotSave
from wikibot.mediawiki.retry import Backoff, TransientError
from wikibot.mediawiki.signals import stop_if_asked
from wikibot.mediawiki.site import SITE_QUERY, Site
from wikibot.mediawiki.transport import CONTACT_ADVICE, ApiError, Json, Transport
from wikibot.model.page import Text
from wikibot.progress import track
from wikibot.wikitext.quoting import one_line

log = logging.getLogger(__name__)
T = TypeVar("T")
MAXLAG = 5
LOGGED_OUT = ("assertnameduserfailed", "assertuserfailed", "readapidenied")
_FIRST_TRIES = 6
"""An address that has never answered is more likely wrong than down, so it gets about three seconds."""
_LOGINS = 6
_VISITORS_BATCH = 50
_NOT_ACCEPTED = "The wiki did not accept the login. For OAuth, it needs the OAuth extension."


class LoginFailed(WikibotError):
    """The wiki did not accept the credentials, or keeps logging the bot out."""


class ReadRefused(WikibotError):
    """The wiki answered a query with an error."""

    def __init__(self, refusal: ApiError) -> None:
        super().__init__(f"The wiki refused to answer: {refusal}")
        self.code, self.reason = refusal.code, str(refusal)


class TextUnavailable(CannotSave, WikibotError):
    """A page exists, but the wiki could not give its text. An edit that needs the text fails by itself."""


class _UnavailableText(Text):
    """Stands for such a page. Reading its text raises, so that no caller can take it for an empty page."""

    @property
    def text(self) -> str:
        raise TextUnavailable(f"the wiki could not give the text of {self.title}")


def text_if_available(page: Text) -> str | None:
    """For a caller that only looks for a marker on the page, and does not write to it."""
    return None if isinstance(page, _UnavailableText) else page.text


class Client:
    """A session with one wiki. It logs in when it must, retries failed reads, and follows continuations."""

    def __init__(self, address: str, credentials: Credentials, contact: str | None = None) -> None:
        self._credentials = credentials
        self._transport = Transport(address, credentials, contact)
        self.url = self._transport.url
        self.backoff = Backoff(self.url)
        self.account: str | None = None
        self._warned: set[str] = set()
        self._clock_reading = datetime.now(UTC), time.monotonic()
        if credentials.username:
            self.log_in()
        reply = self.read("query", **SITE_QUERY)
        if "continue" in reply:
            raise WikibotError("The wiki cut its description of itself short. Raise its $wgAPIMaxResultSize.")
        self.site = Site.of(reply.get("query", {}), self.url)
        if credentials and not self.site.account:
            raise LoginFailed(_NOT_ACCEPTED)
        self.account = self.site.account
        if contact or self.account:
            self._transport.introduce(contact or f"User:{self.account}")
        else:
            self.warn(CONTACT_ADVICE)

    def now(self) -> datetime:
        """The time by the wiki's clock, which every reply states. This machine's clock may be wrong."""
        stated, received = self._clock_reading
        return stated + timedelta(seconds=time.monotonic() - received)

    def warn(self, message: str) -> None:
        """Tell the admin something once, however many requests or passes of `watch` meet it."""
        if message not in self._warned:
            self._warned.add(message)
            log.warning("%s", message)

    def forget_session(self) -> None:
        """Drop the login, so that the next read logs in again."""
        self._transport.forget_session()

    def log_in(self) -> None:
        if not self._credentials.username:
            raise LoginFailed(_NOT_ACCEPTED)
        backoff = Backoff(self.url)
        sessions_lost = 0
        while sessions_lost < _LOGINS:
            # A token is good for one try, and a session that is logged in may not log in again.
            self.forget_session()
            try:
                result = self._login_result()
            except TransientError as failure:
                self.backoff.count(failure)
                backoff.wait_or_raise(failure)
                continue
            except ApiError as refusal:
                result = {"reason": {"text": str(refusal)}}
            if result.get("result") == "Success":
                self.account = result.get("lgusername", self.account)
                return
            why = result.get("reason", {"code": result.get("result")})
            if why.get("code") not in ("NeedToken", "WrongToken", "sessionlost"):
                break
            sessions_lost += 1
        reason = self._credentials.redact(" ".join(str(why.get("text") or why.get("code")).split()))
        raise LoginFailed(f"Could not log in as {self._credentials.username}: {reason}")

    def _login_result(self) -> Json:
        reply = self._send_with_retries("query", {"meta": "tokens", "type": "login"})
        if not (token := reply.get("query", {}).get("tokens", {}).get("logintoken")):
            # This raises a clearer message if the wiki is too old, or is no wiki.
            Site.of(self._send_with_retries("query", SITE_QUERY).get("query", {}), self.url)
        login = {"lgname": self._credentials.username, "lgpassword": self._credentials.password}
        # Only with this format does the wiki give a code for the reason of a failure.
        login |= {"lgtoken": token, "errorformat": "plaintext"}
        result: Json = self._send("login", login).get("login", {})
        return result

    def send_once(self, action: str, **parameters: object) -> Json:
        """Send a request that must not be repeated blindly, such as an edit."""
        return self._send(action, self._as_account(parameters))

    def read(self, action: Literal["query", "parse"], **parameters: object) -> Json:
        """Send a request that changes nothing, until it is answered. An expired login is renewed."""
        for _ in range(_LOGINS):
            try:
                return self._send_with_retries(action, self._as_account(parameters))
            except ApiError as refusal:
                if refusal.code not in LOGGED_OUT:
                    raise ReadRefused(refusal) from None
                if not self._credentials:
                    raise WikibotError(
                        "This wiki is private. Set WIKIBOT_USERNAME and WIKIBOT_PASSWORD."
                    ) from None
                self.log_in()
        raise LoginFailed(f"The wiki does not let {self.account} stay logged in and read.")

    def query(self, **parameters: object) -> Iterator[Json]:
        """Each part of a query's answer, through all its continuations."""
        position: Json = {}
        while True:
            reply = self.read("query", **parameters, **position)
            yield reply.get("query", {})
            if not (position := reply.get("continue", {})):
                return

    def listing(self, key: str, **parameters: object) -> Iterator[Json]:
        """The items under one key of a query's answer. Under "pages", one page can come several times."""
        for part in self.query(**parameters):
            yield from part.get(key, ())

    def batches(self, things: Sequence[T]) -> list[Sequence[T]]:
        size = self.site.batch_size
        return [things[start : start + size] for start in range(0, len(things), size)]

    def texts(self, titles: Iterable[str]) -> dict[str, Text]:
        """Each page as it stands, by the title asked for. Its text and revision come from the same reply."""
        wanted = list(dict.fromkeys(titles))
        renamed: dict[str, str] = {}
        found: dict[str, Text] = {}
        for batch in self.batches(wanted):
            for part in self.query(titles=batch, prop="revisions", rvprop="ids|user|content", rvslots="main"):
                renamed |= {pair["from"]: pair["to"] for pair in part.get("normalized", ())}
                for page in part.get("pages", ()):
                    title, page_id = page.get("title"), page.get("pageid")
                    for revision in page.get("revisions", ()):
                        text = text_of(revision)
                        kind = _UnavailableText if text is None else Text
                        found[title] = kind(title, text, page_id, revision["revid"], revision.get("user", ""))
                    if page_id:
                        # The revision may yet come in a later part of the answer.
                        found.setdefault(title, _UnavailableText(title, None, page_id))
        return {title: found.get(normal := renamed.get(title, title), Text(normal)) for title in wanted}

    def revision_texts(self, ids: Sequence[int]) -> Iterator[tuple[int, str]]:
        """The text of each revision that exists, is not hidden, and that the wiki could read."""
        query = {"prop": "revisions", "rvprop": "ids|content", "rvslots": "main"}
        for batch in track(self.batches(ids), "Reading revisions", worth_showing=2):
            for page in self.listing("pages", revids=batch, **query):
                for revision in page.get("revisions", ()):
                    if (text := text_of(revision)) is not None:
                        yield revision["revid"], text

    def private_titles(self, titles: Sequence[str]) -> set[str]:
        """Those of these pages that a visitor cannot read. None counts on a wiki that is closed to them."""
        private: set[str] = set()
        for start in range(0, len(titles), _VISITORS_BATCH):
            query = {
                "titles": titles[start : start + _VISITORS_BATCH],
                "prop": "info",
                "intestactions": "read",
            }
            try:
                reply = self._send_with_retries("query", query | {"maxlag": MAXLAG}, self._transport.visitor)[
                    "query"
                ]
            except ApiError as refusal:
                if refusal.code == "readapidenied":
                    return set()
                raise WikibotError(f"The wiki will not say what visitors can read: {refusal}") from None
            pages = {page["title"] for page in reply["pages"] if not page.get("actions", {}).get("read")}
            private |= pages | {pair["from"] for pair in reply.get("normalized", ()) if pair["to"] in pages}
        return private

    def _as_account(self, parameters: Json) -> Json:
        # Without the assertion, an expired login would silently go on as a visitor.
        return {"maxlag": MAXLAG, "assertuser": self.account, **parameters}

    def _send_with_retries(self, action: str, parameters: Json, by: Transport | None = None) -> Json:
        while True:
            stop_if_asked()
            try:
                return self._send(action, parameters, by)
            except TransientError as failure:
                self.backoff.wait_or_raise(failure, _FIRST_TRIES if failure.may_be_wrong_address else None)

    def _send(self, action: str, parameters: Json, by: Transport | None = None) -> Json:
        try:
            reply = (by or self._transport).send(action, {"curtimestamp": True, **parameters})
        except ApiError:
            self.backoff.reset()
            raise
        self.backoff.reset()
        if "curtimestamp" in reply:
            self._clock_reading = datetime.fromisoformat(reply["curtimestamp"]), time.monotonic()
        for module in reply.get("warnings", {}).values():
            for warning in module.get("warnings", "").splitlines():
                # A reply that was cut for its size is completed by its continuation.
                if not ("continue" in reply and "result was truncated" in warning):
                    self.warn(f"The wiki warns: {one_line(self._credentials.redact(warning))}")
        return reply


def text_of(revision: Json) -> str | None:
    """None when the text is hidden, even from an admin's login, or when the wiki's storage failed."""
    slot = revision.get("slots", {}).get("main", {})
    return None if slot.get("texthidden") or slot.get("textmissing") else slot.get("content")
