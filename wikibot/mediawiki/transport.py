"""Sends one request to the API, and tells a failure that is worth retrying from one that is not."""

import json
import os
import time
from email.utils import parsedate_to_datetime
from functools import cached_property
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

import mwclient
import requests

from wikibot.errors import WikibotError
from wikibot.mediawiki import retry
from wikibot.mediawiki.credentials import Credentials
from wikibot.mediawiki.retry import TransientError
from wikibot.version import __version__
from wikibot.wikitext.quoting import one_line

Json = dict[str, Any]
_ADVICE = "Give the address of its api.php, which the wiki's page Special:Version shows."
CONTACT_ADVICE = (
    "Some hosts admit only bots that say who runs them: set WIKIBOT_CONTACT to an e-mail address."
)
_QUOTED_CHARACTERS = 120
_TRANSIENT_CODES = ("maxlag", "internal_api_error_DB", "internal_api_error_Wikimedia\\Rdbms")
_TRANSIENT_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


class ApiError(Exception):
    """The wiki understood the request, and said no."""

    def __init__(self, code: str, info: str, error: Json | None = None) -> None:
        super().__init__(f"{info} ({code})")
        self.code, self.error = code, error or {}


class Address(NamedTuple):
    """Where a wiki's api.php is, in the three parts that mwclient takes."""

    scheme: str
    host: str
    script_path: str

    @classmethod
    def of(cls, typed: str) -> "Address":
        """Takes the address of api.php, of index.php, or of their folder."""
        try:
            parts = urlsplit(typed.strip())
            is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_address = False
        # This comes first, so that no message repeats an address with a password in it.
        if "@" in typed and (not is_address or "@" in parts.netloc):
            raise WikibotError(
                "The wiki's address holds a login. Use WIKIBOT_USERNAME and WIKIBOT_PASSWORD instead."
            )
        if not is_address:
            raise WikibotError(
                f"The wiki's address must look like https://example.org/w/api.php, not {typed}."
            )
        folder = parts.path.rstrip("/").removesuffix("/api.php").partition("/index.php")[0].rstrip("/")
        return cls(parts.scheme, parts.netloc, f"{folder}/")

    @property
    def api(self) -> str:
        return f"{self.scheme}://{self.host}{self.script_path}api.php"


class Transport:
    """The HTTP connection to one wiki. It never retries: `Client` does."""

    def __init__(self, typed_address: str, credentials: Credentials, contact: str | None) -> None:
        address = Address.of(typed_address)
        self.url, self._credentials = address.api, credentials
        account = (credentials.username or "").partition("@")[0]
        self._site = mwclient.Site(
            address.host,
            path=address.script_path,
            scheme=address.scheme,
            do_init=False,
            max_retries=0,
            connection_options={"timeout": (retry.CONNECT_SECONDS, retry.REPLY_SECONDS)},
            **credentials.oauth,
        )
        self._library = str(self._site.connection.headers["User-Agent"])
        self.introduce(contact or (f"User:{account}" if account else "no contact given"))
        self._site.connection.hooks["response"].append(self._inspect)
        self._started = self._retry_after = 0.0
        self._has_answered, self._process = False, os.getpid()

    @cached_property
    def visitor(self) -> "Transport":
        """A second connection, which is never logged in."""
        visitor = Transport(self.url, Credentials(), self._about)
        visitor._has_answered = True
        return visitor

    def introduce(self, contact: str) -> None:
        self._about = contact
        agent = f"wikibot/{__version__} ({quote(contact, safe=' :/@;,+')}) {self._library}"
        self._site.connection.headers["User-Agent"] = agent

    def forget_session(self) -> None:
        self._site.connection.cookies.clear()

    def send(self, action: str, parameters: Json) -> Json:
        """Raises TransientError if a retry may help, ApiError if the wiki said no, or else WikibotError."""
        data = {"action": action, "format": "json", "formatversion": 2}
        # MediaWiki takes a flag as set whatever its value, so one that is False must be left out.
        data |= {name: _encoded(v) for name, v in parameters.items() if v is not None and v is not False}
        body = self._post(data)
        if (reply := _answer_in(body, action)) is None:
            start = one_line(self._credentials.redact(body[:10_000]))[:_QUOTED_CHARACTERS]
            sent = f'Its reply starts "{start}"' if start else "Its reply is empty"
            raise self._no_answer(
                f"does not answer like a MediaWiki API (see its page Special:Version). {sent}"
            )
        self._has_answered = True
        if error := reply.get("error"):
            code = str(error["code"])
            if code.startswith(_TRANSIENT_CODES):
                raise TransientError(f"is overloaded ({code})", self._started, self._retry_after)
            raise ApiError(code, self._credentials.redact(" ".join(str(error.get("info")).split())), error)
        return reply

    def _post(self, data: Json) -> str:
        if os.getpid() != self._process:
            raise WikibotError("A copy of the process must not use the connection that it shares.")
        self._started = retry.now()
        try:
            # PHP sends a byte order mark first when LocalSettings.php was saved with one.
            return str(self._site.raw_call("api", data, retry_on_error=False)).lstrip("\ufeff")
        except requests.exceptions.SSLError:
            raise self._no_answer("has no valid TLS certificate, or does not use https") from None
        except requests.Timeout:
            raise TransientError("did not answer in time", self._started) from None
        except (requests.RequestException, mwclient.errors.MwClientError):
            raise self._no_answer("cannot be reached, or dropped the connection") from None

    def _no_answer(self, cause: str) -> TransientError:
        return TransientError(cause, self._started, may_be_wrong_address=not self._has_answered)

    def _inspect(self, response: requests.Response, **_: object) -> None:
        """Runs before mwclient sees a reply, because it would follow a redirect and drop Retry-After."""
        status, self._retry_after = response.status_code, _seconds(response.headers.get("Retry-After", "0"))
        if "X-Database-Lag" in response.headers:
            raise TransientError("is overloaded (maxlag)", self._started, self._retry_after)
        if status == HTTPStatus.OK:
            return
        cause = f"answers with HTTP {status}"
        if response.is_redirect:
            cause = f"redirects to {self._credentials.redact(response.headers['Location'].partition('?')[0])}"
        # At an address that has worked, these are a maintenance page or a site being redeployed.
        is_outage = self._has_answered and (response.is_redirect or status == HTTPStatus.NOT_FOUND)
        if is_outage or status in _TRANSIENT_STATUSES or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise TransientError(cause, self._started, self._retry_after, status)
        hint = f" {CONTACT_ADVICE}" if status == HTTPStatus.FORBIDDEN else ""
        if self._has_answered:
            raise ApiError(f"HTTP {status}", f"The web server or its firewall turned the request away.{hint}")
        raise WikibotError(f"{self.url} {cause}. {_ADVICE}{hint}")


def _answer_in(body: str, action: str) -> Json | None:
    """The API's reply, or None. A gateway's own JSON must not pass for a wiki that has no sheets."""
    try:
        reply = json.loads(body)
    except ValueError:
        return None
    match reply:
        case {"error": {"code": _, "info": _}}:
            return dict(reply)
        case {"errors": [{"code": code, "text": text}, *_]}:
            return {"error": {"code": code, "info": text}}
        case dict() if "error" not in reply:
            # A query with no results has no key of its own.
            keys = {action, "batchcomplete", "continue"} if action == "query" else {action}
            return reply if keys & reply.keys() else None
    return None


def _encoded(value: object) -> object:
    return "|".join(map(str, value)) if isinstance(value, list | tuple) else 1 if value is True else value


def _seconds(retry_after: str) -> float:
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except ValueError:
        return 0
