"""Holds the wiki against the table's own record. It reads pages with none of the bot's code."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from tests.support.challenges import answers, log_of
from tests.support.chaos.table import SCENE

_ON_A_SHEET = re.compile(r"Words \d+\.|Deed \d+\.|\{BP entry\|[^{}]*|combat = \d")
_ELSEWHERE = re.compile(r"Remark \d+\.")


def assert_counts_are_right(table):
    for character in table.characters:
        text, earned, spent = table.wiki.text(character.title), character.earned, 2 + character.combat
        assert _counts(text) == (earned, spent, earned - spent), text


def assert_no_text_was_lost_or_doubled(table):
    """Each thing that was typed stands once, and no edit of the bot's ever dropped or repeated one."""
    pages = [(title, typed, _ELSEWHERE) for title, typed in table.remarks.items()]
    for character in table.characters:
        pages += [(character.title, character.on_sheet, _ON_A_SHEET)]
        pages += [(character.talk, character.on_talk, _ELSEWHERE)]
    for title, typed, pattern in pages:
        for revision, before, after in _bot_edits(table, title):
            assert Counter(pattern.findall(after)) == Counter(pattern.findall(before)), (title, revision)
        text = table.wiki.text(title) or ""
        assert [words for words in typed if text.count(words) != 1] == [], text


def assert_no_bp_was_forged(table):
    """Each total that the bot ever wrote had been earned by then, and none is below an earlier one."""
    for character in table.characters:
        highest = 0
        for revision, before, after in _bot_edits(table, character.title):
            if (earned := _counts(after)[0]) != _counts(before)[0]:
                assert character.totals.get(earned, revision) < revision, (revision, character.totals, after)
                assert earned >= highest, (revision, after)
                highest = earned


def assert_no_message_was_doubled(table):
    wiki = table.wiki
    for character in table.characters:
        talk = wiki.text(character.talk)
        assert talk.count("== Sheet audit ==") == talk.count("<!-- wikibot note ") == 1, talk
    notices = wiki.text("User talk:Alice")
    keys = [e["comment"].partition(":")[0] for e in _history(table, "User talk:Alice") if _is_bots(e)]
    assert len(keys) == len(set(keys)) == notices.count("<!-- wikibot notice "), notices
    assert not table.admin.call("query", list="recentchanges", rcshow="anon")["query"]["recentchanges"]


def assert_each_challenge_was_rolled_once(table):
    shown = answers(table.wiki.text(SCENE))
    assert sorted(answer["kind"] for answer in shown) == sorted(table.asked)
    assert [answer for answer in shown if "result" not in answer] == []
    logs = set(map(log_of, shown))
    logged = [answer for log in logs for answer in answers(table.wiki.text(log))]
    assert sorted(logged, key=str) == sorted(shown, key=str)
    ever = defaultdict(set)
    for revision in (revision for title in (SCENE, *logs) for revision in _history(table, title)):
        for answer in answers(_text(revision)):
            if answer.get("result", "triumph") != "triumph":
                ever[answer["kind"]].add((answer["id"], answer["result"]))
    assert ever == {answer["kind"]: {(answer["id"], answer["result"])} for answer in shown}


def _counts(text):
    """BP earned, BP spent and Fortune, as typed. None stands for anything but a bare number."""
    text = re.sub(r"(?s)<!--.*?-->", "", text)
    found = (re.search(rf"\| {name} =\s*(-?\d+)\s*\|", text) for name in ("bp earned", "bp spent", "fortune"))
    return tuple(match and int(match[1]) for match in found)


def _bot_edits(table, title):
    """Each of the bot's edits to a page, oldest first: its id, and the text before and after it."""
    for parent, revision in pairwise([None, *_history(table, title)]):
        if _is_bots(revision):
            yield revision["revid"], _text(parent) if parent else "", _text(revision)


def _history(table, title):
    query = {"prop": "revisions", "rvprop": "ids|user|comment|content", "rvslots": "main", "rvlimit": "max"}
    revisions, position = [], {}
    while position is not None:
        reply = table.admin.call("query", titles=title, rvdir="newer", **query, **position)
        revisions += reply["query"]["pages"][0].get("revisions", ())
        position = reply.get("continue")
    return revisions


def _is_bots(revision):
    return revision["user"] == "SheetBot"


def _text(revision):
    return revision["slots"]["main"]["content"]
