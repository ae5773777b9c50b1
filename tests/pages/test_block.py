"""The bot's block on a shared page."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikibot.mediawiki.edit_guards import require_nothing_lost
from wikibot.mediawiki.edits import CannotSave
from wikibot.model.page import Text
from wikibot.pages.block import Block, added
from wikibot.pages.dashboard.edits import DASHBOARD
from wikibot.wikitext.diffing import unified_diff


def put(block, text, body, **more):
    change = block.put(text, body, "Summary", **more)
    require_nothing_lost(Text("Page", text), change)
    return change.text


NOTE, TABLE = Block("note", keeps_replies_inside=True), Block("table")
OLD = "Old greeting\n* Old one\n* Old two\n{|\n|-\n| old\n|-\n| older\n|}"
NEW = "New greeting\n* New one"
PAGE = put(NOTE, "Intro", OLD, heading="Audit")
MARKER, END = (line for line in PAGE.split("\n") if line.startswith("<!--"))


def without_markers(text):
    return "\n".join(line for line in text.split("\n") if line != END and "format=" not in line)


@pytest.mark.parametrize(
    ("edited", "expected_after_the_note"),
    [
        pytest.param(PAGE, "", id="untouched"),
        pytest.param(f"{PAGE}\n:Reply\n\n== Next ==\nMore", "\n:Reply\n\n== Next ==\nMore", id="below"),
        pytest.param(PAGE.replace("one\n", "one\n*: Why?\n"), "\n*: Why?", id="inside"),
        pytest.param(PAGE.replace("Old two", "Old two Done!"), "\n* Old two Done!", id="on the bot's line"),
        pytest.param(PAGE.replace(MARKER, f"{MARKER}Hm."), "\nHm.", id="on the marker's line"),
        pytest.param(PAGE.replace("* Old one\n", ""), "", id="a line removed"),
        pytest.param(PAGE.replace(END, ":Reply"), "\n:Reply", id="the closing marker removed"),
        pytest.param(
            PAGE.replace(f"{OLD}\n{END}", "Mine:\n{|\n|-\n| mine\n|}\n\n== Quote ==\n* Old two"),
            "\nMine:\n{|\n|-\n| mine\n|}\n\n== Quote ==\n* Old two",
            id="replaced by a table and a quotation",
        ),
    ],
)
def test_what_people_wrote_survives_a_new_note(edited, expected_after_the_note):
    result = put(NOTE, edited, NEW, heading="Audit")
    assert without_markers(result) == f"Intro\n\n== Audit ==\n{NEW}{expected_after_the_note}"
    assert put(NOTE, result, NEW, heading="Audit") == result


def test_a_reply_stays_in_place_until_there_is_news_but_a_forged_row_does_not():
    replied = PAGE.replace("one\n", "one\n*: Why?\n")
    assert put(NOTE, replied, OLD, heading="Audit") == replied
    assert put(NOTE, PAGE.replace("* Old one\n", ""), OLD, heading="Audit") == PAGE
    table = put(TABLE, None, OLD)
    assert put(TABLE, table.replace("| older", "| forged\n| older"), OLD) == f"{table}\n| forged"


def test_a_long_table_leaves_nothing_of_its_own_behind():
    rows = "\n".join(f"|-\n| row {n}" for n in range(300))
    page = put(TABLE, None, rows).replace("| row 9\n|-\n", "| row 9\nOne\n|-\n").replace("| row 10\n", "")
    assert put(TABLE, page, NEW).replace("\n|-", "") == put(TABLE, None, NEW) + "\nOne"


def test_a_body_that_the_wiki_would_normalise_is_recognised_again():
    assert put(TABLE, None, "Zoe\u0308\r\nnext \n") == put(TABLE, None, "Zoë\nnext")


@pytest.mark.parametrize("version", ["2", "9" * 4_400], ids=len)
def test_a_newer_format_is_left_alone(version):
    with pytest.raises(CannotSave, match="newer version"):
        put(NOTE, PAGE.replace("format=1", f"format={version}"), NEW)


@pytest.mark.parametrize("opener", ["<!-- never closed", "<nowiki>never closed"])
def test_a_section_is_not_added_where_it_would_be_swallowed(opener):
    assert added(f"Intro\n== Old ==\n{opener}", "== New ==") == f"Intro\n== New ==\n\n== Old ==\n{opener}"


@given(st.lists(st.tuples(st.integers(0, 20), st.sampled_from([":", "* ", "== ", "| ", " "])), max_size=6))
def test_lines_added_anywhere_are_each_kept_once(insertions):
    lines = PAGE.split("\n")
    for serial, (position, start) in enumerate(insertions):
        lines.insert(position, f"{start}words {serial} ==")
    result = put(NOTE, "\n".join(lines), NEW, heading="Audit")
    assert [line for line in result.split("\n") if "words" in line] == [x for x in lines if "words" in x]
    assert "old" not in result.lower()


def test_words_typed_inside_the_markers_are_kept():
    edited = PAGE.replace("format=1", "format=1 please stop").replace("this line", "this line, Bob")
    result = put(NOTE, edited, NEW)
    assert result.endswith("this line, Bob -->\n<!-- please stop -->")
    assert put(NOTE, result, NEW) == result


def rows(word):
    return "\n".join(f"|-\n| {word} {n}" for n in range(1_000))


HOSTILE = {
    "repeated lines": lambda: put(NOTE, None, "a\n" * 4_000).replace("\na\na", "\na\nb\na"),
    "many lines, each repeated": lambda: put(
        NOTE, None, "\n".join(str(n % 150) for n in range(30_000))
    ).replace("\n7\n", "\nx\n"),
    "equals signs": lambda: PAGE.replace(END, "=" * 150_000 + "x"),
    "headings": lambda: put(NOTE, None, "\n".join(f"={n}=" for n in range(30_000))).replace(END, ""),
    "a long word in the marker": lambda: PAGE.replace("format=1", "format=1 " + "a" * 150_000),
    "unclosed markers": lambda: PAGE.replace(END, "<!-- wikibot end " * 20_000),
    "find and replace": lambda: put(NOTE, None, rows("Hero")).replace("Hero", "Zero"),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_no_page_stalls_the_block_or_its_diff(name):
    page, start = HOSTILE[name](), time.process_time()
    result = put(NOTE, page, rows("Hero") + "\nNews")
    assert "+News" in unified_diff(page.split("\n"), result.split("\n"))
    assert time.process_time() - start < 5
    assert result.count("Zero") == page.count("Zero")


def test_a_link_for_staff_that_a_player_altered_is_kept_as_plain_text():
    link = "[https://wiki.example.org/index.php?preload=Entry&preloadparams%5B%5D=approved Approve]"
    altered = DASHBOARD.put(None, link, "").text.replace("approved", "grant")
    block, _, below = DASHBOARD.put(altered, link, "").text.partition("wikibot end")
    assert link in block and "grant" in below and "[" not in below and "https:" not in below
