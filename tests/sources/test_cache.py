"""The cache saves requests, and never changes an answer."""

import json
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import date
from itertools import count

import pytest

import wikibot
from tests.support.bot import by_title, codes
from tests.support.traffic import recorded
from wikibot import resources
from wikibot.auditing import statement_cache

NAMES = ["Maren", "Osk", "Sable", "Grist"]


def history(name):
    sheet = f"{{{{FFaD sheet|name={name}|player=Alice|combat=2}}}}"
    approved = sheet + "\n{{BP entry|approved|2024-01-24}}"
    granted = approved + "\n{{BP entry|grant|2024-03-01|2}}"
    return [
        ("2024-01-20", "Alice", sheet),
        ("2024-01-24", "Staffer", approved),
        ("2024-03-01", "Staffer", granted),
        ("2024-04-01", "Alice", granted + "\nA story."),
    ]


class Auditor:
    def __init__(self, wiki, folder, monkeypatch):
        self.wiki, self.folder, self._monkeypatch, self._numbers = wiki, folder, monkeypatch, count()
        self.options = {"wiki": wiki.api, "as_of": date(2024, 8, 1)}

    def __call__(self, cache="cache", **options):
        self._monkeypatch.setenv("WIKIBOT_CACHE_DIR", str(self.folder / cache))
        self._monkeypatch.setenv("WIKIBOT_CONTACT", "gm@example.org")
        return wikibot.audit(**self.options | options)

    def warm(self):
        # A page that changed in the last two seconds is not cached.
        time.sleep(2)
        return self()

    def both_ways(self):
        """The sheets, once the cached answer is seen to equal the uncached one."""
        cached = self()
        assert cached == self(f"empty-{next(self._numbers)}")
        return by_title(cached)

    @property
    def file(self):
        return next((self.folder / "cache").glob("*.sqlite"))


@pytest.fixture
def audit(wiki, tmp_path, monkeypatch):
    plot = "{{TP|date=2024-05-12|characters=[[Maren]], [[Osk]]}}"
    wiki.load({name: history(name) for name in NAMES} | {"The Bell": [("2024-05-12", "Staffer", plot)]})
    auditor = Auditor(wiki, tmp_path, monkeypatch)
    assert [sheet["earned"] for sheet in auditor.warm()["sheets"]] == [16, 17, 17, 16]
    return auditor


def test_only_what_changed_is_fetched_and_worked_out(wiki, audit, monkeypatch):
    drawn_up, statement_of = [], statement_cache.statement_of
    monkeypatch.setattr(
        statement_cache,
        "statement_of",
        lambda *given: drawn_up.append(given[0].page.title) or statement_of(*given),
    )
    with recorded(wiki) as traffic:
        audit()
    assert (traffic.for_text, drawn_up) == ([], [])
    assert len(traffic) <= 20

    revision = wiki["Alice"].append("Osk", "More story.")
    with recorded(wiki) as traffic:
        audit()
    assert (traffic.revisions_fetched, drawn_up) == ([revision], ["Osk"])

    needed = [r["revid"] for title in ("Sable", "The Bell") for r in wiki["Admin"].history(title)]
    with recorded(wiki) as traffic:
        assert by_title(audit("empty", pages="Sable")).keys() == {"Sable"}
    assert sorted(traffic.revisions_fetched) == sorted(needed)


def test_after_a_move_a_deletion_and_a_restoration(wiki, audit):
    wiki["Alice"].move("Maren", "Maren Thistledown")
    sheets = audit.both_ways()
    assert "Maren" not in sheets
    assert sheets["Maren Thistledown"]["earned"] == 17

    audit.warm()
    wiki["Admin"].do("delete", title="The Bell")
    wiki["Admin"].do("delete", title="Sable")
    sheets = audit.both_ways()
    assert "Sable" not in sheets
    assert sheets["Osk"]["earned"] == 16

    wiki["Admin"].do("undelete", title="The Bell")
    wiki["Admin"].do("undelete", title="Sable", timestamps="20240120120000|20240124120000|20240401120000")
    sheets = audit.both_ways()
    assert sheets["Osk"]["earned"] == 17
    assert (sheets["Sable"]["earned"], codes(sheets["Sable"])) == (14, ["pending-claim"])

    audit.warm()
    wiki["Admin"].do("undelete", title="Sable")
    assert audit.both_ways()["Sable"]["earned"] == 16


def test_after_a_revision_is_hidden_and_shown_again(wiki, audit):
    for title, what in (("Sable", "user"), ("Grist", "content")):
        wiki["Admin"].hide(title, wiki["Admin"].history(title)[1]["revid"], what)
    sheets = audit.both_ways()
    assert (sheets["Sable"]["earned"], sheets["Grist"]["earned"]) == (14, 14)

    audit.warm()
    grant = wiki["Admin"].history("Sable")[1]["revid"]
    wiki["Admin"].do("revisiondelete", type="revision", target="Sable", ids=grant, show="user")
    assert audit.both_ways()["Sable"]["earned"] == 16


def test_after_a_change_of_plot_staff_rules_settings_or_date(wiki, audit, tmp_path):
    wiki["Staffer"].replace("The Bell", "[[Osk]]", "[[Grist]]")
    assert [audit.both_ways()[name]["earned"] for name in ("Osk", "Grist")] == [16, 17]

    wiki["Bob"].append("Sable", "{{BP entry|grant|2024-06-01|5}}")
    audit.warm()
    audit.options["staff"] = ["Bob"]
    assert audit.both_ways()["Sable"]["earned"] == 21

    wiki["Admin"].save("MediaWiki:Wikibot.json", '{"rules": {"ffad": {"earning": {"starting": 20}}}}')
    assert audit.both_ways()["Sable"]["earned"] == 31

    (tmp_path / "house.toml").write_text("[ffad.skills]\nmaximum = 1")
    audit.options["rules"] = tmp_path / "house.toml"
    assert "skill-above-maximum" in codes(audit.both_ways()["Sable"])

    audit.options["as_of"] = date(2024, 12, 1)
    assert audit.both_ways()["Sable"]["earned"] == 32

    # With no logged promotion, a member always was one.
    wiki.maintain("emptyUserGroup", "sysop")
    assert audit.both_ways()["Osk"]["status"] == "draft"


def test_after_a_new_version_of_the_bot(audit, bot, tmp_path):
    """The new version reads a page differently, though it has the same number."""
    for folder in (resources.PACKAGE, resources.RULES, resources.TEMPLATES):
        shutil.copytree(folder, tmp_path / "new" / folder.name)
    with (tmp_path / "new/wikibot/parsing/reader.py").open("a") as source:
        source.write(
            "\nReader.read = lambda self, text, read=Reader.read: read(self, text.replace('t=2', 't=1'))"
        )
    command = [sys.executable, "-m", "wikibot", "audit", "--as-of=2024-08-01", "--format=json"]
    anonymous = {name: value for name, value in bot.env.items() if "USERNAME" not in name}
    del anonymous["WIKIBOT_PASSWORD"]
    done = subprocess.run(command, cwd=tmp_path / "new", env=anonymous, capture_output=True, check=True)
    assert done.stdout.count(b'"spent": 1,') == len(NAMES)


def test_a_damaged_cache_is_rebuilt_without_fuss(wiki, audit, caplog):
    def sql(statement):
        with closing(sqlite3.connect(audit.file)) as connection, connection:
            assert connection.execute(statement).rowcount

    right = audit()
    for damage in (
        lambda: audit.file.write_bytes(b"not a database " * 100),
        lambda: audit.file.write_bytes(audit.file.read_bytes()[:5000]),
        lambda: audit.file.write_bytes(audit.file.read_bytes().replace(b"CREATE TABLE", b"CREATE \xffABLE")),
        lambda: sql(
            "UPDATE items SET value = CAST(replace(value, '17', '99') AS BLOB) WHERE kind = 'statements'"
        ),
        lambda: sql("DELETE FROM items WHERE kind IN ('page contents', 'statements')"),
        lambda: sql("ALTER TABLE items RENAME COLUMN value TO other"),
    ):
        damage()
        assert audit() == right
    with recorded(wiki) as traffic:
        audit()
    assert (traffic.for_text, caplog.text) == ([], "")

    (audit.folder / "a file").touch()
    assert audit("a file/cache") == right
    assert "this run goes without" in caplog.text


def test_what_a_faulty_wiki_leaves_out_is_not_kept(wiki, audit, proxy):
    def through_the_proxy(spoil=None):
        def rule(exchange):
            def change(body):
                reply = json.loads(body)
                query = reply.get("query", {})
                for page in (*query.get("pages", ()), *query.get("allrevisions", ())):
                    page["revisions"] = list(filter(None, map(spoil, page.get("revisions", ()))))
                return json.dumps(reply).encode()

            exchange.pass_on(change)

        proxy.clear()
        if spoil:
            proxy.always(rule)
        return by_title(audit(wiki=proxy.api))["Sable"]

    def lagging(revision):
        return None if revision["revid"] == grant else revision

    def lost(slot):
        return lambda r: r | {"slots": {"main": slot}} if r["revid"] == grant and "slots" in r else r

    grant = wiki["Staffer"].append("Sable", "{{BP entry|grant|2024-06-01|5}}")
    time.sleep(2)
    assert through_the_proxy(lagging)["earned"] == 16
    for slot in ({"textmissing": True}, {"content": ""}):
        unread = through_the_proxy(lost(slot))
        assert (unread["earned"], codes(unread)) == (16, ["page-refused"])
    assert through_the_proxy()["earned"] == 21


def test_a_name_that_a_block_hides_is_not_published_again(wiki, audit):
    wiki.configure("$wgGroupPermissions['sysop']['hideuser'] = true;")
    wiki["Bob"].append("Osk", "{{BP entry|grant|2024-06-01|5}}")
    assert "Bob" in json.dumps(audit.warm())
    wiki["Admin"].do("block", user="Bob", expiry="infinite", hidename=1)
    assert "Bob" not in json.dumps(audit())
    wiki["Admin"].do("unblock", user="Bob")
    assert "Bob" in json.dumps(audit())
