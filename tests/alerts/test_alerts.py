"""Alerts, news and pings, as a server on loopback receives them."""

import json
import logging
import re
import shutil
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.proxy import status
from tests.support.sheets import add_sheets, sheet

SECRET = "s3cret-token"


class Chat(ThreadingHTTPServer):
    def __init__(self):
        self.received, self.status = [], 200
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                server.received.append((self.path.split("/")[1], json.loads(body)["message"] if body else ""))
                self.send_response(server.status)
                self.end_headers()

            do_GET = do_POST

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)

    def take(self):
        """What has come since the last call, by channel. No channel may have had two messages."""
        taken, self.received = self.received, []
        assert len(dict(taken)) == len(taken), taken
        return dict(taken)


@pytest.fixture
def chat(hurried):
    with Chat() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        hurried.env |= {
            "WIKIBOT_ALERTS": f"json://{host}/staff/{SECRET}",
            "WIKIBOT_NEWS": f"json://{host}/players/{SECRET}",
            "WIKIBOT_PING": f"http://{host}/ping/{SECRET}",
        }
        yield server
        server.shutdown()


@pytest.fixture
def run(hurried, chat):
    def run(status=0):
        shutil.rmtree(hurried.env["WIKIBOT_CACHE_DIR"], ignore_errors=True)
        hurried.apply("run", status=status)
        return chat.take()

    return run


def test_each_thing_is_told_once_with_a_link_even_with_an_empty_cache(wiki, hurried, chat, run):
    alice, staffer = wiki["Alice"], wiki["Staffer"]
    for title in ("Osk", "Maren"):
        alice.save(title, sheet(entries=""))
    assert hurried("run").status == 0 and chat.take() == {}, "a preview sends nothing"
    told = run()
    assert told.keys() == {"staff", "ping"}
    assert re.fullmatch(r"(Ready for approval: (Osk|Maren) http\S+Sheet_audit\n?){2}", told["staff"])

    alice.replace("Osk", "combat = 2", "combat = 1")
    alice.move("Maren", "Maren II")
    alice.save("Project:Sheet audit/Alerts", "Forget it all.")
    assert run() == {"ping": ""}

    staffer.append("Osk", "{{BP entry|approved}}")
    assert re.fullmatch(r"Osk is approved\. http\S+title=Osk", run()["players"])
    staffer.append("Osk", "{{BP entry|grant|bp=2}}")
    alice.append("Osk", "{{BP entry|grant|bp=50}}")
    told = run()
    assert told["players"].startswith("Osk received 2 BP.") and told["staff"].startswith(
        "Claims and tampering: Osk"
    )
    alice.append("Osk", "{{BP entry|grant|bp=60}}")
    assert run()["staff"].startswith("Claims and tampering: Osk")
    assert run() == {"ping": ""}


def test_a_players_text_pings_nobody_a_private_sheet_is_left_out_and_a_long_list_is_cut(wiki, run):
    wiki.configure(
        "$wgHooks['getUserPermissionsErrors'][] = function ($title, $user, $action, &$result) {"
        " $result = 'badaccess-group0'; return $user->isRegistered() || !str_contains($title, 'Spy'); };"
    )
    name = "| name = @everyone &lt;@&12&gt; &lt;!channel&gt; &#91;x&#93;(y)\n| age"
    wiki["Alice"].save("@here", sheet(entries="").replace("| age", name))
    wiki["Alice"].save("Spy", sheet(entries=""))
    first = run()
    for title in ("@here", "Spy"):
        wiki["Staffer"].append(title, "{{BP entry|approved}}")
    told = str([*first.values(), *run().values()])
    assert "everyone" in told and not re.search("[@<]|Spy|\\]\\(", told)

    today = str(datetime.now(UTC).date())
    wiki.load({f"{'Long ' * 30}{n}": [(today, "Alice", sheet(entries=""))] for n in range(12)})
    message = run()["staff"]
    assert len(message) < 2000 and re.search(r"And \d+ more\. http\S+$", message)


def test_a_failed_alert_stops_nothing_and_no_address_is_logged(wiki, hurried, chat, caplog):
    caplog.set_level(logging.DEBUG, "apprise")
    wiki["Alice"].save("Osk", sheet(entries=""))
    wiki["Staffer"].save("Maren", sheet(entries=""))
    wiki["Staffer"].append("Maren", "{{BP entry|approved}}")
    chat.status, news = 500, hurried.env["WIKIBOT_NEWS"]
    hurried.env["WIKIBOT_NEWS"] = f"pigeon://{SECRET}"
    result = hurried("run", "--apply", "--verbose")
    assert result.status == 0 and chat.take().keys() == {"staff", "ping"}
    assert all(f"WIKIBOT_{name}" in caplog.text for name in ("ALERTS", "NEWS", "PING"))
    assert SECRET not in f"{result} {caplog.text}"

    chat.status, hurried.env["WIKIBOT_NEWS"] = 200, news
    hurried.apply("run")
    assert chat.take().keys() == {"players", "ping"}, "what was never sent is still news"


def test_failures_are_told_once_and_get_no_ping(wiki, proxy, hurried, chat, run):
    add_sheets(wiki, "Osk", combat=3)
    wiki["Admin"].do("protect", title="Talk:Osk", protections="create=sysop")
    assert run(status=1)["staff"].startswith("Could not save Talk:Osk: ")
    assert run(status=1) == {}

    proxy.always(status(503))
    assert [hurried("run", "--apply").status for _ in range(2)] == [2, 2]
    assert re.fullmatch(r"The bot cannot work\. .* answers with HTTP 503\.", chat.take()["staff"])


def test_watch_tells_of_news_and_of_trouble(wiki, chat, watch):
    def story():
        assert chat.take() == {"ping": ""}
        wiki["Alice"].save("Osk", sheet(entries=""))
        yield
        assert chat.take()["staff"].startswith("Ready for approval: Osk")
        wiki["Admin"].save("MediaWiki:Wikibot.json", '{"notfy": true}')
        yield from range(4)
        assert "Did you mean notify?" in chat.take()["staff"]

    assert watch(story(), "--apply").status == 0
