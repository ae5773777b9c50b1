"""Wikis to measure on.

Their pages go straight into MediaWiki 1.39's tables, because its importer would take a quarter of an hour.
"""

import hashlib
import re
import shutil
import sqlite3
import string
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import partial

from tests.support import mediawiki
from tests.support.people import Wiki

_DIGITS = string.digits + string.ascii_lowercase
_NO_SUMMARY = _MAIN_SLOT = _WIKITEXT = 1
_TEMPLATE_NAMESPACE = 10
_NAMESPACES = {"": 0, "Talk": 1, "TestWiki": 4}


def install(folder):
    mediawiki.install(folder, "1.39")
    return folder


@contextmanager
def running(installed, folder, pages):
    """Serve a copy of an installation, with these (title, history) pairs added to its main namespace."""
    shutil.copytree(installed, folder, ignore=shutil.ignore_patterns("l10n"))
    with closing(sqlite3.connect(folder / "db" / "my_wiki.sqlite")) as database, database:
        for title, history in pages:
            _add_page(database, title, history)
    wiki = Wiki(folder)
    wiki.maintain("rebuildrecentchanges")
    wiki.maintain("initSiteStats", "--update")
    # Queued jobs would otherwise run inside the requests being timed.
    wiki.configure("$wgJobRunRate = 0;")
    wiki.start()
    try:
        yield wiki
    finally:
        wiki.stop()


def save_as_bot(wiki, edits):
    """Add a revision by the bot to each of these (title, text) pairs, on a wiki that is running."""
    now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    with closing(sqlite3.connect(wiki.folder / "db" / "my_wiki.sqlite")) as database, database:
        for title, text in edits:
            _add_page(database, title, [(now, "SheetBot", text.rstrip())])


def _add_page(database, title, history):
    """A page that exists already gets these revisions after its own, and keeps its list of templates."""
    insert, last_text = partial(_insert, database), history[-1][2]
    prefix, _, name = title.replace(" ", "_").rpartition(":")
    place = _NAMESPACES[prefix], name
    query = "SELECT page_id, page_latest FROM page WHERE page_namespace = ? AND page_title = ?"
    old, revision = database.execute(query, place).fetchone() or (None, 0)
    page = old or insert(
        "page",
        page_namespace=place[0],
        page_title=name,
        page_is_new=len(history) == 1,
        page_random=0.5,
        page_touched=_timestamp(history[-1][0]),
        page_latest=0,
        page_len=len(last_text.encode()),
        page_content_model="wikitext",
    )
    for when, user, text in history:
        size, digest = len(text.encode()), _digest(text)
        address = f"tt:{insert('text', old_text=text, old_flags='utf-8')}"
        content = insert(
            "content",
            content_size=size,
            content_sha1=digest,
            content_model=_WIKITEXT,
            content_address=address,
        )
        [actor] = database.execute("SELECT actor_id FROM actor WHERE actor_name = ?", [user]).fetchone()
        revision = insert(
            "revision",
            rev_page=page,
            rev_actor=actor,
            rev_timestamp=_timestamp(when),
            rev_len=size,
            rev_parent_id=revision,
            rev_sha1=digest,
        )
        insert("revision_comment_temp", revcomment_rev=revision, revcomment_comment_id=_NO_SUMMARY)
        insert(
            "slots",
            slot_revision_id=revision,
            slot_role_id=_MAIN_SLOT,
            slot_content_id=content,
            slot_origin=revision,
        )
    database.execute("UPDATE page SET page_latest = ? WHERE page_id = ?", [revision, page])
    if old or prefix:
        return
    for name in sorted({name.replace(" ", "_") for name in re.findall(r"\{\{([\w ]+)", last_text)}):
        known = database.execute("SELECT lt_id FROM linktarget WHERE lt_title = ?", [name]).fetchone()
        target = known[0] if known else insert("linktarget", lt_namespace=_TEMPLATE_NAMESPACE, lt_title=name)
        insert("templatelinks", tl_from=page, tl_target_id=target)


def _insert(database, table, **row):
    statement = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    return database.execute(statement, list(row.values())).lastrowid


def _timestamp(when):
    """A date or a time in ISO form, as MediaWiki stores it. A bare date means noon."""
    return re.sub(r"\D", "", when if "T" in when else f"{when}T12:00:00")


def _digest(text):
    """A text's SHA-1 in base 36, as MediaWiki stores it."""
    number = int(hashlib.sha1(text.encode()).hexdigest(), 16)
    return "".join(_DIGITS[number // 36**place % 36] for place in reversed(range(31)))
