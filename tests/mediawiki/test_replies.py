"""Replies that a healthy wiki does not give. `responses` stands between the bot and a real wiki."""

import json
from urllib.parse import parse_qsl

import pytest
import responses
import urllib3

from tests.support.hurried import InProcess
from tests.support.mediawiki import BOT_PASSWORD
from tests.support.sheets import add_sheets, counts, outcomes, sheet
from wikibot.mediawiki.client import Client
from wikibot.mediawiki.credentials import Credentials

NOWHERE = "http://127.0.0.1:9/api.php"
"""No request reaches this address, because `responses` answers first."""


@pytest.fixture
def mocked():
    with responses.RequestsMock(assert_all_requests_are_fired=False) as mock:
        yield mock


def alter_replies(mocked, wiki, change):
    """The wiki answers, and `change` edits each reply in place."""

    def relay(request):
        answer = urllib3.request("POST", wiki.api, body=request.body, headers=request.headers, timeout=60)
        change(reply := answer.json(), dict(parse_qsl(request.body)))
        cookies = [("Set-Cookie", cookie) for cookie in answer.headers.getlist("Set-Cookie")]
        return 200, cookies, json.dumps(reply)

    mocked.add_callback("POST", wiki.api, relay)


def lose_text(page):
    page["revisions"][0]["slots"]["main"] = {"textmissing": True}


def test_a_page_whose_text_the_wiki_cannot_give_is_never_taken_for_empty(wiki, clock, mocked, tmp_path):
    bot, damage = InProcess(tmp_path, wiki.api), {}

    def change(reply, asked):
        for page in reply.get("query", {}).get("pages", ()):
            if page["title"] in damage and "content" in asked.get("rvprop", ""):
                damage[page["title"]](page)

    alter_replies(mocked, wiki, change)
    add_sheets(wiki, "Maren", "Osk", combat=3)
    wiki["Bob"].save("Talk:Osk", "A long discussion.")
    wiki["Staffer"].save("User:SheetBot/Stop", "Stop!")
    wiki["Admin"].save("MediaWiki:Wikibot.json", '{"throttle": 0}')

    damage = {"MediaWiki:Wikibot.json": lose_text}
    bot("audit").assert_could_not_run("the text of MediaWiki:Wikibot.json")

    for fault in (lose_text, lambda page: page.pop("revisions")):
        damage = {"User:SheetBot/Stop": fault}
        reasons = {edit["reason"] for edit in bot.apply("comment", status=1)}
        assert reasons == {"the wiki could not give the text of User:SheetBot/Stop"}
    assert wiki.edits_by() == []

    wiki["Staffer"].save("User:SheetBot/Stop", "")
    damage = {"Talk:Osk": lose_text}
    assert {edit["title"]: edit["reason"] for edit in bot.apply("comment", status=1)} == {
        "Talk:Maren": None,
        "Talk:Osk": "the wiki could not give the text of Talk:Osk",
    }

    bot.configure("notify = true")
    wiki["Staffer"].save("Project:Sheet audit", "Our own list.")
    damage["TestWiki:Sheet audit"] = lose_text
    edits = bot.apply("run", status=1)
    assert {edit["title"] for edit in edits if edit["status"] == "failed"} == damage.keys()
    assert outcomes(edits, "notice") == {"User talk:Alice": "saved"}
    damage = {}
    assert wiki.text("Talk:Osk") == "A long discussion."
    assert wiki.text("Project:Sheet audit") == "Our own list."


def test_awards_go_by_the_wikis_clock_and_its_warnings_are_shown_once(wiki, clock, mocked, tmp_path, caplog):
    wiki.load({"Osk": [("2024-01-24", "Staffer", sheet(entries="{{BP entry|approved}}"))]})
    alter_replies(mocked, wiki, lambda reply, asked: reply.update(curtimestamp="2024-01-30T12:00:00Z"))
    InProcess(tmp_path, wiki.api).apply("award")
    assert counts(wiki.text("Osk"))[0] == 10
    assert "2024-01-31" in wiki.text("Osk")
    assert "run 20240130-" in wiki.edits_by()[0]["comment"]

    client = Client(wiki.api, Credentials(), "gm@example.org")
    assert caplog.messages == []

    for _ in range(2):
        client.read("query", meta="siteinfo", colour="blue")
    assert caplog.messages == ["The wiki warns: Unrecognized parameter: colour."]


@pytest.mark.parametrize(
    ("status", "body", "words"),
    [
        (
            200,
            "<b>Notice</b>:\n Undefined $wgFoo\x1b[2J" + "x" * 500,
            'starts "<b>Notice</b>: Undefined $wgFoo',
        ),
        (200, "x" * 110 + BOT_PASSWORD, 'x…"'),
        (200, '{"error": "Try later"}', 'starts "{"error": "Try later"}"'),
        (200, "", "Its reply is empty"),
        (403, "Forbidden", "set WIKIBOT_CONTACT"),
    ],
    ids=["PHP notice", "echoed password", "gateway", "empty", "403"],
)
def test_a_reply_that_is_not_the_apis_is_explained(status, body, words, mocked, clock, tmp_path):
    mocked.post(NOWHERE, status=status, body=body)
    result = InProcess(tmp_path, NOWHERE)("audit")
    result.assert_could_not_run(words)
    assert len(result.err) < 300
    assert "\x1b" not in result.err
