"""No edit removes a person's text, and one page's failure is not the run's."""

import difflib
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.sheets import EARNED, add_sheets, counts, outcomes, sheet
from tests.support.statements import demo_report
from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Counts
from wikibot.commands.undo import UndoEdit
from wikibot.config.options import Options
from wikibot.mediawiki import gate
from wikibot.mediawiki.edit_guards import require_nothing_lost
from wikibot.mediawiki.edits import CannotSave, Change
from wikibot.model.page import Text
from wikibot.pages import block
from wikibot.pages.counts import CountsEdit
from wikibot.parsing.layout import COUNT_FIELDS
from wikibot.sources.files import Files
from wikibot.wikitext.diffing import unified_diff

STORY = "She left the valley in 1999, and never looked back."
GRANT = "{{BP entry|grant|2024-03-01|2}}"
WORDS = st.lists(st.sampled_from(["Combat", "is", "12", ":)", "{{x}}", "界", "Zoë"]), min_size=1)


def test_what_is_typed_after_a_count_stays_and_an_entry_there_counts(wiki, hurried):
    typed = {
        "Story": ("next award =\n", f"next award = 2024-02-01\n{STORY}\n"),
        "Entry": ("next award =\n", f"next award = 2024-02-01\n{GRANT}\n"),
        "Inline": ("bp earned =", f"bp earned = 3 {GRANT}"),
    }
    for title, (old, new) in typed.items():
        wiki["Staffer"].save(title, sheet().replace(old, new))
    before = {title: wiki.text(title) for title in typed}

    result = hurried("award", "--apply", "--format", "json").data

    assert f"| next award =\n}}}}\n{STORY}\n" in wiki.text("Story")
    assert STORY in wiki.html("Story")
    sheets = hurried.sheets()
    for title in ("Entry", "Inline"):
        assert (wiki.text(title).count(GRANT), counts(wiki.text(title))[0]) == (1, EARNED + 2)
        assert (sheets[title]["earned"], sheets[title]["findings"]) == (EARNED + 2, [])
    assert hurried.apply("award") == []
    hurried.apply("undo", result["run"])
    assert {title: wiki.text(title) for title in typed} == before


def test_a_faulty_planner_loses_nothing_and_a_bug_fails_only_its_page(wiki, proxy, hurried, monkeypatch):
    add_sheets(wiki, "Careless", "Planning", "Saving", "Sound", combat=3)
    wiki["Bob"].save("Talk:Planning", "Breaks the planner.")
    inserted, expands = block.added, gate.require_nothing_expands

    def careless(text, *more):
        if "Breaks" in text:
            raise KeyError("planning")
        return inserted("", *more)

    def crashing(client, title, text):
        return 1 / 0 if title == "Saving" else expands(client, title, text)

    monkeypatch.setattr(block, "added", careless)
    monkeypatch.setattr(gate, "require_nothing_expands", crashing)
    # This comes after the plan, so only the gate can see it.
    proxy.before("note", lambda: wiki["Bob"].save("Talk:Careless", "Combat"))

    edits = hurried.apply("run", status=1)

    notes = outcomes(edits, "note")
    assert notes["Talk:Careless"] == "failed: it would remove text that is not the bot's own: “Combat”"
    assert wiki.text("Talk:Careless") == "Combat"
    assert "KeyError" in notes["Talk:Planning"]
    assert "ZeroDivisionError" in outcomes(edits, "counts")["Saving"]
    assert notes["Talk:Sound"] == outcomes(edits, "counts")["Sound"] == "saved"
    assert set(outcomes(edits, "dashboard").values()) == {"saved"}


TYPED = [
    *("12", "-3", "2024-02-01", "4 March 2024", " ", "\n", "?", "n/a", "'''", "<b>", "</b>", "(May)", "Zoë"),
    *(STORY, GRANT, "\n== Story ==\n", "<!-- a\nb -->", "<s>3</s>", "<ref>7</ref>", "[[Osk|him]]", "\n* one"),
]


@cache
def game():
    return AuditContext.of(Files([]), Options())


@settings(max_examples=150)
@given(
    st.lists(st.lists(st.sampled_from(TYPED), max_size=4), min_size=4, max_size=4),
    st.booleans(),
    st.sampled_from([None, datetime(2099, 1, 1, tzinfo=UTC)]),
)
def test_counts_and_their_undo_pass_the_gate_and_keep_what_was_typed(typed, has_next_award, now):
    due = dict(zip(COUNT_FIELDS, ["14", "4", "10", "2025-01-31" * has_next_award], strict=True))
    before = sheet()
    for name, pieces in zip(due, typed, strict=True):
        before = before.replace(f"{name} =", f"{name} = {''.join(pieces)}")
    statement = replace(demo_report().sheets[0], revision=1, counts=Counts(due))
    page = Text("Wren", before, 1, 1)

    change = CountsEdit("Wren", game(), statement, False, now).change(page)

    require_nothing_lost(page, change)
    for piece in set(TYPED[TYPED.index("?") :]):
        assert change.text.count(piece.strip()) >= before.count(piece.strip())
    saved = Text("Wren", f"Later.\n{change.text}", 1, 3)
    undone = UndoEdit("Wren", "run", 1, [(before, change.text)]).change(saved)
    require_nothing_lost(saved, undone)
    assert undone.text == f"Later.\n{before}"


@given(WORDS, WORDS, WORDS, st.data())
def test_text_may_move_but_no_word_may_go_undeclared(theirs, old, new, data):
    page = Text("Page", " ".join([*theirs, *old]))
    kept = data.draw(st.permutations(theirs))
    declared = {"summary": "", "removes": " ".join(old), "adds": " ".join(new)}
    require_nothing_lost(page, Change("\n".join([*new, *kept]), **declared))
    with pytest.raises(CannotSave):
        require_nothing_lost(page, Change("\n".join([*new, *kept[1:]]), **declared))


@given(*[st.lists(st.sampled_from("abcd"))] * 2)
def test_the_diff_that_is_shown_is_the_usual_one(old, new):
    assert list(unified_diff(old, new)) == list(difflib.unified_diff(old, new, lineterm="", n=1))[2:]
