"""A session with one wiki: logging in, and reading with bounded retries."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from wikibot.errors import WikibotError
from wikibot.progress import track
from wikibot.reading.page import Text
from wikibot.wiki.credentials import Credentials
from wikibot.wiki.patience import Fault, Patience
from wikibot.wiki.site import SITE_QUERY, Site
from wikibot.wiki.transport import Json, Refusal, Transport

T = TypeVar("T")
MAXLAG = 5
LOGGED_OUT = ("assertnameduserfailed", "assertuserfailed")
_FIRST_TRIES = 6
"""An address that has never answered is more likely wrong than down, so it gets about three seconds."""
_LOGINS = 6


class LoginFailed(WikibotError):
    pass


class Client:
    def __init__(self, address: str, credentials: Credentials, contact: str | None = None) -> None:
        self._credentials = credentials
        self._transport = Transport(address, credentials, contact)
        self.url = self._transport.url
        self.patience = Patience(f"The wiki at {self.url}")
        self._has_answered = False
        self.account: str | None = None
        if credentials.username:
            self.log_in()
        self.site = Site.of(self.read("query", **SITE_QUERY).get("query", {}), self.url)
        if credentials and not self.site.account:
            raise LoginFailed("The wiki did not accept the login. For OAuth, it needs the OAuth extension.")
        self.account = self.site.account

    def log_in(self) -> None:
        if not self._credentials.username:
            raise LoginFailed("The wiki no longer accepts the OAuth credentials.")
        patience = Patience(f"The wiki at {self.url}")
        sessions_lost = 0
        while sessions_lost < _LOGINS:
            # A token is good for one try, and a session that is logged in may not log in again.
            self._transport.forget_session()
            try:
                result = self._login_result()
            except Fault as fault:
                self.patience.note(fault)
                patience.endure(fault)
                continue
            except Refusal as refusal:
                result = {"reason": str(refusal)}
            if result.get("result") == "Success":
                self.account = result.get("lgusername", self.account)
                return
            if result.get("result") not in ("NeedToken", "WrongToken") and "timed out" not in str(result):
                break
            sessions_lost += 1
        reason = self._credentials.redact(" ".join(str(result.get("reason", result.get("result"))).split()))
        raise LoginFailed(f"Could not log in as {self._credentials.username}: {reason}")

    def _login_result(self) -> Json:
        tokens = (
            self._persist("query", {"meta": "tokens", "type": "login"}).get("query", {}).get("tokens", {})
        )
        if "logintoken" not in tokens:
            Site.of(self._persist("query", SITE_QUERY).get("query", {}), self.url)
        login = {"lgname": self._credentials.username, "lgpassword": self._credentials.password}
        result: Json = self._send("login", login | {"lgtoken": tokens.get("logintoken")}).get("login", {})
        return result

    def send_once(self, action: str, **parameters: object) -> Json:
        """One try, as the bot's account. Raises Fault or Refusal."""
        return self._send(action, self._as_account(parameters))

    def read(self, action: str, **parameters: object) -> Json:
        for _ in range(_LOGINS):
            try:
                return self._persist(action, self._as_account(parameters))
            except Refusal as refusal:
                # Without the assertion, an expired login would silently read as a visitor.
                is_private = refusal.code == "readapidenied"
                if self.account and (refusal.code in LOGGED_OUT or is_private):
                    self.log_in()
                elif is_private:
                    raise WikibotError(
                        "This wiki is private. Set WIKIBOT_USERNAME and WIKIBOT_PASSWORD."
                    ) from None
                else:
                    raise WikibotError(f"The wiki refused to answer: {refusal}.") from None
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
        """The items of a list, or with "pages", the pages. A page can come in several parts."""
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
            for part in self.query(titles=batch, prop="revisions", rvprop="ids|content", rvslots="main"):
                renamed |= {pair["from"]: pair["to"] for pair in part.get("normalized", ())}
                for page in part.get("pages", ()):
                    for revision in page.get("revisions", ()):
                        text = revision["slots"]["main"].get("content", "")
                        found[page["title"]] = Text(page["title"], text, page["pageid"], revision["revid"])
        return {title: found.get(normal := renamed.get(title, title), Text(normal)) for title in wanted}

    def revision_texts(self, ids: Sequence[int]) -> Iterator[tuple[int, str]]:
        """The text of each revision that exists and is not hidden."""
        query = {"prop": "revisions", "rvprop": "ids|content", "rvslots": "main"}
        for batch in track(self.batches(ids), "Reading revisions", worth_showing=2):
            for page in self.listing("pages", revids=batch, **query):
                for revision in page.get("revisions", ()):
                    slot = revision.get("slots", {}).get("main", {})
                    if "content" in slot and not slot.get("texthidden"):
                        yield revision["revid"], slot["content"]

    def _as_account(self, parameters: Json) -> Json:
        return {"maxlag": MAXLAG, "assertuser": self.account, **parameters}

    def _persist(self, action: str, parameters: Json) -> Json:
        while True:
            try:
                return self._send(action, parameters)
            except Fault as fault:
                self.patience.endure(fault, None if self._has_answered or fault.is_busy else _FIRST_TRIES)

    def _send(self, action: str, parameters: Json) -> Json:
        reply = self._transport.send(action, parameters)
        self._has_answered = True
        self.patience.reset()
        return reply
