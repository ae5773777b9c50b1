"""Addresses, logins and secrets."""

import ast
import logging
import socket
import sqlite3
from contextlib import closing
from urllib.parse import unquote

import pytest
from oauthlib.oauth1 import Client as OAuthClient
from oauthlib.oauth1.rfc5849.utils import parse_authorization_header

from tests.support.hurried import InProcess
from tests.support.mediawiki import BOT_PASSWORD
from tests.support.proxy import status
from tests.support.sheets import add_sheets, saved_by_bot
from wikibot import resources
from wikibot.mediawiki.transport import Address
from wikibot.version import __version__

OAUTH = {
    "WIKIBOT_OAUTH_CONSUMER_TOKEN": "consumer-token",
    "WIKIBOT_OAUTH_CONSUMER_SECRET": "consumer-secret",
    "WIKIBOT_OAUTH_ACCESS_TOKEN": "access-token",
    "WIKIBOT_OAUTH_ACCESS_SECRET": "access-secret",
}


@pytest.fixture
def visitor(proxy, clock, tmp_path):
    return InProcess(tmp_path, proxy.api, account=None)


@pytest.mark.parametrize(
    ("typed", "api"),
    [
        ("https://example.org/w/api.php", "https://example.org/w/api.php"),
        (" https://example.org/api.php?action=help ", "https://example.org/api.php"),
        ("https://example.org/de/", "https://example.org/de/api.php"),
        ("https://example.org/myapi.php", "https://example.org/myapi.php/api.php"),
        ("http://example.org:8080", "http://example.org:8080/api.php"),
        ("https://example.org/a/b/index.php/Main_Page", "https://example.org/a/b/api.php"),
    ],
)
def test_an_address(typed, api):
    assert Address.of(typed).api == api


@pytest.mark.parametrize(
    ("environment", "words"),
    [
        ({"WIKIBOT_WIKI": "example.org/w/api.php"}, "must look like"),
        ({"WIKIBOT_WIKI": "http://127.0.0.1:port/api.php"}, "must look like"),
        ({"WIKIBOT_WIKI": "http://Bot:hunter2hunter2@127.0.0.1/api.php"}, "holds a login"),
        ({"WIKIBOT_WIKI": "Bot:hunter2hunter2@127.0.0.1/api.php"}, "holds a login"),
        ({"WIKIBOT_WIKI": "http://Bot:hunter2/hunter2@127.0.0.1/api.php"}, "holds a login"),
        ({"WIKIBOT_USERNAME": "SheetBot@wikibot"}, "set WIKIBOT_PASSWORD"),
        ({"WIKIBOT_PASSWORD": "hunter2hunter2"}, "WIKIBOT_USERNAME is not"),
        ({"WIKIBOT_OAUTH_CONSUMER_TOKEN": "hunter2hunter2"}, "WIKIBOT_OAUTH_CONSUMER_SECRET is not set"),
        ({}, "cannot be reached"),
    ],
)
def test_a_bad_address_or_half_a_login_is_one_plain_line(environment, words, tmp_path, clock):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        here = f"127.0.0.1:{closed.getsockname()[1]}"
        command = InProcess(tmp_path, f"http://{here}/api.php", account=None)
        command.env |= {name: value.replace("@127.0.0.1", f"@{here}") for name, value in environment.items()}
        result = command("audit")
    result.assert_could_not_run(words)
    assert "hunter2" not in result.err
    assert clock.monotonic() < 5


def test_a_wrong_path_password_or_version_is_one_plain_line(wiki, proxy, hurried, visitor):
    hurried("audit", "--wiki", f"{proxy.url}/w/load.php/x").assert_could_not_run("Special:Version")
    visitor("run", "--apply").assert_could_not_run("never edits logged out")

    proxy.once(lambda exchange: exchange.answer(301, headers=[("Location", f"{wiki.api}?x=1")]))
    hurried("audit").assert_could_not_run(f"redirects to {wiki.api}.")

    proxy.always(
        lambda exchange: exchange.pass_on(lambda body: body.replace(b"MediaWiki 1.", b"MediaWiki 1.34."))
    )
    hurried("audit").assert_could_not_run("MediaWiki 1.34", "1.35 or later")

    proxy.clear()
    proxy.seen.clear()
    hurried.env["WIKIBOT_PASSWORD"] = BOT_PASSWORD[::-1]
    hurried("run", "--apply").assert_could_not_run("Could not log in as SheetBot@wikibot", "password")
    assert sum(exchange.form["action"] == "login" for exchange in proxy.seen) == 1


def test_a_visitor_reads_a_public_wiki_at_any_script_path(wiki, proxy, visitor):
    add_sheets(wiki, "Osk")

    def serve_deeper(exchange):
        exchange.url = wiki.api
        exchange.pass_on(lambda body: b"\xef\xbb\xbf" + body)

    proxy.always(serve_deeper, lambda exchange: exchange.path == "/games/de/api.php")
    proxy.always(status(404))

    assert visitor.sheets("--wiki", f"{proxy.url}/games/de/api.php")["Osk"]["earned"] == 14
    assert "Nothing was saved" in visitor("run", "--wiki", f"{proxy.url}/games/de/").out
    visitor("audit").assert_could_not_run("HTTP 404", "Special:Version")


def test_a_private_wiki_needs_a_login_and_gets_a_new_one_when_it_expires(wiki, proxy, hurried, visitor):
    add_sheets(wiki, "Osk")
    wiki.configure("$wgGroupPermissions['*']['read'] = $wgGroupPermissions['*']['edit'] = false;")
    visitor("audit").assert_could_not_run("private", "WIKIBOT_USERNAME")

    def log_out(exchange):
        with closing(sqlite3.connect(wiki.folder / "db/wikicache.sqlite")) as sessions, sessions:
            sessions.execute("DELETE FROM objectcache")
        wiki.forget_people()

    proxy.once(log_out, lambda exchange: exchange.is_job("counts"))
    hurried.env["WIKIBOT_PASSWORD"] += "\r\n"
    hurried.apply("award")

    assert saved_by_bot(wiki, "counts") == ["Osk"]
    assert sum(exchange.form["action"] == "login" for exchange in proxy.seen) == 2


@pytest.mark.every_version
def test_a_session_that_is_lost_during_the_login_is_made_again(wiki, proxy, hurried):
    add_sheets(wiki, "Osk")
    proxy.once(lambda exchange: exchange.headers.pop("Cookie"), lambda e: e.form["action"] == "login")
    hurried.apply("award")

    assert saved_by_bot(wiki, "counts") == ["Osk"]
    assert sum(exchange.form["action"] == "login" for exchange in proxy.seen) == 2


def test_oauth_signs_every_request(wiki, proxy, visitor):
    """The proxy stands in for the OAuth extension: it checks the signature, and lends SheetBot's session."""
    add_sheets(wiki, "Osk")
    visitor.env |= OAUTH
    visitor("audit").assert_could_not_run("OAuth extension")
    session = "; ".join(f"{cookie.name}={cookie.value}" for cookie in wiki["SheetBot"]._session.cookies)

    def authorise(exchange):
        sent = {
            key: unquote(value)
            for key, value in parse_authorization_header(exchange.headers["Authorization"])
        }
        signer = OAuthClient(*OAUTH.values(), nonce=sent["oauth_nonce"], timestamp=sent["oauth_timestamp"])
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        expected = signer.sign(proxy.api, "POST", exchange.form, form)[1]["Authorization"]
        assert exchange.headers["Authorization"] == expected
        exchange.headers["Cookie"] = session

    proxy.always(authorise, lambda exchange: "Authorization" in exchange.headers)
    visitor.apply("award")
    unsigned = [e.form for e in proxy.seen if "Authorization" not in e.headers]
    assert {form.get("intestactions") for form in unsigned} == {"read"}, "only what a visitor may read"

    assert saved_by_bot(wiki, "counts") == ["Osk"]


def test_the_bot_says_who_it_is_and_never_its_password(wiki, proxy, hurried, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    add_sheets(wiki, "Osk", combat=3)
    echo = f'{{"error": {{"code": "bad", "info": "Bad request: lgpassword={BOT_PASSWORD}"}}}}'.encode()
    results = []
    for fault in (
        status(500),
        lambda exchange: exchange.answer(200, b"<pre>" + echo),
        lambda exchange: exchange.answer(200, echo),
        lambda exchange: exchange.answer(302, headers=[("Location", f"/{BOT_PASSWORD}?{BOT_PASSWORD}")]),
    ):
        proxy.once(fault, lambda exchange: exchange.form["action"] == "login")
        results.append(hurried("audit", "--verbose"))
    results.append(hurried("run", "--apply", "--verbose"))
    assert [result.status for result in results] == [1, 1, 2, 1, 0]
    assert all(
        e.headers["User-Agent"].startswith(f"wikibot/{__version__} (User:SheetBot) ") for e in proxy.seen
    )
    hurried.configure(f'password = "{BOT_PASSWORD}"')
    results.append(hurried("audit"))

    assert "trying again" in caplog.text
    assert BOT_PASSWORD not in f"{results} {caplog.text} {[exchange.path for exchange in proxy.seen]}"
    cached = [file.read_bytes() for file in (tmp_path / "cache").iterdir()]
    assert any(cached)
    assert not any(BOT_PASSWORD.encode() in content for content in cached)

    hurried.configure('contact = "gm@example.org"')
    hurried("audit")
    assert "(gm@example.org)" in proxy.seen[-1].headers["User-Agent"]


def test_only_the_gate_can_send_an_edit():
    users = {
        name: set() for name in ("mwclient", "requests", "Transport", "_transport", "send_once", "csrftoken")
    }
    actions = set()
    for file in resources.PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            for field in ("id", "attr", "name", "module", "value"):
                word = getattr(node, field, None)
                if isinstance(word, str) and word.partition(".")[0] in users:
                    users[word.partition(".")[0]].add(file.stem)
            if isinstance(node, ast.Call) and getattr(node.func, "attr", None) == "read" and node.keywords:
                actions |= {first.value for first in node.args[:1] if isinstance(first, ast.Constant)}

    assert users == {
        "mwclient": {"transport", "main"},  # which only quiets its log
        "requests": {"transport", "sending"},  # which only calls the monitor
        "Transport": {"transport", "client"},
        "_transport": {"client"},
        "send_once": {"client", "gate"},
        "csrftoken": {"gate"},
    }
    assert actions == {"query", "parse"}


def test_only_the_mediawiki_package_builds_a_request():
    senders = {"read", "query", "listing", "send_once"}
    builders = {
        file.relative_to(resources.PACKAGE).parts[0]
        for file in resources.PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "attr", None) in senders
        # Other classes have a `read` too.
        if node.func.attr != "read" or "client" in ast.unparse(node.func) or _is_an_action(node.args[:1])
    }
    assert builders == {"mediawiki"}


def _is_an_action(arguments):
    return any(getattr(first, "value", None) in ("query", "parse") for first in arguments)
