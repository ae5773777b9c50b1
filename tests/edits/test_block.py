"""The bot's block on a shared page."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikibot.edits.block import Block, added
from wikibot.mediawiki.edits import CannotSave

NOTE, TABLE = Block("note", takes_replies=True), Block("table")
OLD = "Old greeting\n* Old one\n* Old two\n{|\n|-\n| old\n|-\n| older\n|}"
NEW = "New greeting\n* New one"
PAGE = NOTE.put("Intro", OLD, heading="Audit")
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
    result = NOTE.put(edited, NEW, heading="Audit")
    assert without_markers(result) == f"Intro\n\n== Audit ==\n{NEW}{expected_after_the_note}"
    assert NOTE.put(result, NEW, heading="Audit") == result


def test_a_reply_stays_in_place_until_there_is_news_but_a_forged_row_does_not():
    replied = PAGE.replace("one\n", "one\n*: Why?\n")
    assert NOTE.put(replied, OLD, heading="Audit") == replied
    assert NOTE.put(PAGE.replace("* Old one\n", ""), OLD, heading="Audit") == PAGE
    table = TABLE.put(None, OLD)
    assert TABLE.put(table.replace("| older", "| forged\n| older"), OLD) == f"{table}\n| forged"


def test_a_long_table_leaves_nothing_of_its_own_behind():
    rows = "\n".join(f"|-\n| row {n}" for n in range(300))
    page = TABLE.put(None, rows).replace("| row 9\n|-\n", "| row 9\nOne\n|-\n").replace("| row 10\n", "")
    assert TABLE.put(page, NEW).replace("\n|-", "") == TABLE.put(None, NEW) + "\nOne"


def test_a_body_that_the_wiki_would_normalise_is_recognised_again():
    assert TABLE.put(None, "Zoe\u0308\r\nnext \n") == TABLE.put(None, "Zoë\nnext")


def test_a_newer_format_is_left_alone():
    with pytest.raises(CannotSave, match="newer version"):
        NOTE.put(PAGE.replace("format=1", "format=2"), NEW)


@pytest.mark.parametrize("opener", ["<!-- never closed", "<nowiki>never closed"])
def test_a_section_is_not_added_where_it_would_be_swallowed(opener):
    assert added(f"Intro\n== Old ==\n{opener}", "== New ==") == f"Intro\n== New ==\n\n== Old ==\n{opener}"


@given(st.lists(st.tuples(st.integers(0, 20), st.sampled_from([":", "* ", "== ", "| ", " "])), max_size=6))
def test_lines_added_anywhere_are_each_kept_once(insertions):
    lines = PAGE.split("\n")
    for serial, (position, start) in enumerate(insertions):
        lines.insert(position, f"{start}words {serial} ==")
    result = NOTE.put("\n".join(lines), NEW, heading="Audit")
    assert [line for line in result.split("\n") if "words" in line] == [x for x in lines if "words" in x]
    assert "old" not in result.lower()
