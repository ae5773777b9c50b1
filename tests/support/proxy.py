"""A proxy on loopback, in front of the test wiki, that breaks requests and lets people edit in between.

A rule is a function of one `Exchange`. Unless it answers the request itself, the wiki does.
"""

import json
import select
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import requests

_PASSED_ON = ("content-type", "set-cookie", "retry-after", "x-database-lag", "location")


class Exchange:
    def __init__(self, handler, origin):
        self._handler, self.url = handler, origin + handler.path
        self._body = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        self.path, self.headers = handler.path, dict(handler.headers)
        self.form = dict(parse_qsl(self._body.decode(), keep_blank_values=True))
        self.is_answered = False

    @property
    def is_edit(self):
        return self.form.get("action") == "edit"

    def is_job(self, job):
        return self.is_edit and f"(wikibot {job}," in self.form["summary"]

    def ask_wiki(self):
        return requests.post(self.url, self._body, headers=self.headers, allow_redirects=False, timeout=120)

    def pass_on(self, change=lambda body: body):
        reply = self.ask_wiki()
        headers = [(name, value) for name, value in reply.raw.headers.items() if name.lower() in _PASSED_ON]
        self.answer(reply.status_code, change(reply.content), headers)

    def answer(self, status, body=b"", headers=(), length=None):
        self.is_answered = True
        self._handler.send_response(status)
        for name, value in (*headers, ("Content-Length", length or len(body))):
            self._handler.send_header(name, value)
        self._handler.end_headers()
        self._handler.wfile.write(body)

    def hang_up(self):
        self.is_answered = True

    def wait_for_the_bot_to_hang_up(self):
        select.select([self._handler.connection], [], [], 120)
        self.hang_up()


class Proxy:
    def __init__(self, origin):
        self.seen, self._rules, self._errors = [], [], []
        proxy = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                proxy._serve(Exchange(self, origin))

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.api = f"{self.url}/api.php"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def always(self, rule, when=lambda exchange: True):
        self._rules.append((when, rule, False))

    def once(self, rule, when=lambda exchange: True):
        """Each request uses up at most one such rule, so several for one condition run in turn."""
        self._rules.append((when, rule, True))

    def before(self, job, action):
        """Something that happens between the bot's read and its next write for this job."""
        self.once(lambda exchange: action(), lambda exchange: exchange.is_job(job))

    def clear(self):
        self._rules.clear()

    @property
    def edits(self):
        return [exchange.form for exchange in self.seen if exchange.is_edit]

    def close(self):
        self._server.shutdown()
        self._server.server_close()
        if self._errors:
            raise self._errors[0]
        assert not any(is_once for *_, is_once in self._rules), "a rule never came into play"

    def _serve(self, exchange):
        self.seen.append(exchange)
        try:
            if entry := next((entry for entry in self._rules if entry[0](exchange)), None):
                _, rule, is_once = entry
                if is_once:
                    self._rules.remove(entry)
                rule(exchange)
            if not exchange.is_answered:
                exchange.pass_on()
        except (ConnectionError, requests.ConnectionError):
            pass  # The bot was killed, or the wiki is down.
        except Exception as error:
            self._errors.append(error)


def status(code, retry_after=None):
    headers = [("Retry-After", retry_after)] if retry_after else []
    return lambda exchange: exchange.answer(code, b"<h1>Trouble</h1>", headers)


def after_the_wiki_acted(fault):
    def rule(exchange):
        exchange.ask_wiki()
        fault(exchange)

    return rule


def cut_short(exchange):
    body = exchange.ask_wiki().content
    exchange.answer(200, body[: len(body) // 2], length=len(body))


def stale_token(exchange):
    exchange._body = exchange._body.replace(b"token=", b"token=0")


def expired_login(exchange):
    exchange.headers.pop("Cookie", None)


def _database_error(exchange):
    error = {"code": "internal_api_error_DBQueryError", "info": "Deadlock"}
    exchange.answer(200, json.dumps({"error": error}).encode())


FAULTS = {
    "timeout": Exchange.wait_for_the_bot_to_hang_up,
    "timeout after acting": after_the_wiki_acted(Exchange.wait_for_the_bot_to_hang_up),
    "429": status(429, retry_after="1"),
    "500": status(500),
    "503": status(503),
    "502 after acting": after_the_wiki_acted(status(502)),
    "HTML with status 200": status(200),
    "a gateway's JSON": lambda exchange: exchange.answer(200, b'{"message": "Try later"}'),
    "maintenance redirect": lambda exchange: exchange.answer(302, headers=[("Location", "/down.html")]),
    "database error": _database_error,
    "PHP notice": lambda exchange: exchange.pass_on(lambda body: b"<b>Notice</b>: undefined" + body),
    "cut reply": cut_short,
    "lost request": Exchange.hang_up,
    "lost reply": after_the_wiki_acted(Exchange.hang_up),
    "stale token": stale_token,
    "expired login": expired_login,
}
