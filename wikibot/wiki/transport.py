"""One request to the API, with every kind of failure sorted into three."""

import json
import time
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import quote, urlsplit

import mwclient
import requests

from wikibot.errors import WikibotError
from wikibot.version import __version__
from wikibot.wiki.credentials import Credentials
from wikibot.wiki.patience import CONNECT_SECONDS, REPLY_SECONDS, Fault

Json = dict[str, Any]
_ADVICE = "Give the address of its api.php, which the wiki's page Special:Version shows."
_PASSING_CODES = ("maxlag", "internal_api_error_DB", "internal_api_error_Wikimedia\\Rdbms")


class Refusal(Exception):
    """The wiki understood the request, and said no."""

    def __init__(self, code: str, info: str, error: Json) -> None:
        super().__init__(f"{info} ({code})")
        self.code, self.error = code, error


class Transport:
    def __init__(self, address: str, credentials: Credentials, contact: str | None) -> None:
        scheme, host, path = _split(address)
        self.url = f"{scheme}://{host}{path}api.php"
        self._credentials = credentials
        account = (credentials.username or "").partition("@")[0]
        about = contact or (f"User:{account}" if account else "character sheet audits")
        self._site = mwclient.Site(
            host,
            path=path,
            scheme=scheme,
            do_init=False,
            max_retries=0,
            clients_useragent=f"wikibot/{__version__} ({quote(about, safe=' :/@;,+')})",
            connection_options={"timeout": (CONNECT_SECONDS, REPLY_SECONDS)},
            **credentials.oauth,
        )
        self._site.connection.hooks["response"].append(self._inspect)
        self._started = self._retry_after = 0.0

    def forget_session(self) -> None:
        self._site.connection.cookies.clear()

    def send(self, action: str, parameters: Json) -> Json:
        """Raises Fault for what may pass, Refusal for the wiki's errors, and WikibotError for the rest."""
        data = {"action": action, "format": "json", "formatversion": 2}
        data |= {name: _encoded(value) for name, value in parameters.items() if value is not None}
        self._started = time.monotonic()
        try:
            reply = json.loads(self._site.raw_call("api", data, retry_on_error=False))
        except requests.exceptions.SSLError:
            raise WikibotError(
                f"The wiki at {self.url} has no valid TLS certificate, or does not use https."
            ) from None
        except requests.Timeout:
            raise Fault("did not answer in time", self._started, is_busy=True) from None
        except (requests.RequestException, mwclient.errors.MwClientError):
            raise Fault("cannot be reached, or dropped the connection", self._started) from None
        except ValueError:
            reply = None
        if not isinstance(reply, dict):
            raise Fault("does not answer like a MediaWiki API (see its page Special:Version)", self._started)
        if isinstance(error := reply.get("error"), dict):
            code, info = (
                str(error.get("code")),
                self._credentials.redact(" ".join(str(error.get("info")).split())),
            )
            if code.startswith(_PASSING_CODES):
                raise Fault(f"is overloaded ({code})", self._started, self._retry_after, is_busy=True)
            raise Refusal(code, info, error)
        return reply

    def _inspect(self, response: requests.Response, **_: object) -> None:
        """Runs before mwclient sees a reply, because it would follow a redirect and drop Retry-After."""
        status, self._retry_after = response.status_code, _seconds(response.headers.get("Retry-After", "0"))
        if response.is_redirect:
            target = self._credentials.redact(response.headers["Location"].partition("?")[0])
            raise WikibotError(f"{self.url} redirects to {target}. {_ADVICE}")
        if status in (408, 429) or status >= 500 or "X-Database-Lag" in response.headers:
            cause = "is overloaded (maxlag)" if status == 200 else f"answers with HTTP {status}"
            raise Fault(cause, self._started, self._retry_after, is_busy=True)
        if status != 200:
            raise WikibotError(f"{self.url} answers with HTTP {status}. {_ADVICE}")


def _split(address: str) -> tuple[str, str, str]:
    try:
        parts = urlsplit(address.strip())
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if "@" in address.partition("//")[2].partition("/")[0]:
        raise WikibotError(
            "The wiki's address holds a login. Use WIKIBOT_USERNAME and WIKIBOT_PASSWORD instead."
        )
    if not is_address:
        raise WikibotError(f"The wiki's address must look like https://example.org/w/api.php, not {address}.")
    folder = parts.path.removesuffix("api.php").removesuffix("index.php").rstrip("/")
    return parts.scheme, parts.netloc, f"{folder}/"


def _encoded(value: object) -> object:
    return "|".join(map(str, value)) if isinstance(value, list | tuple) else 1 if value is True else value


def _seconds(retry_after: str) -> float:
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except ValueError:
        return 0
