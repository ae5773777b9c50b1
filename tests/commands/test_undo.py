"""Taking back a run."""

import pytest

from tests.support.sheets import add_sheets, outcomes, sheet
from wikibot.commands.undo import taken_back
from wikibot.mediawiki.edits import CannotSave

SECTION = "== Audit ==/<!-- wikibot note -->"


@pytest.mark.parametrize(
    ("before", "after", "now", "result"),
    [
        ("a/b/c", "a/B/c", "a/B/c", "a/b/c"),
        ("a/b/c", "a/B/c", "x/y/a/B/C", "x/y/a/b/C"),
        ("a/b/c/d", "a/B/c/D/e", "B/new/c/D/e", "b/new/c/d"),
        ("a/b/c", "a/c", "x/a/c", "x/a/b/c"),
        ("a/b/c", "a/B/c", "x/a/b/c", "x/a/b/c"),
        ("a", f"a//{SECTION}", f"a//{SECTION}//== Next ==/b", "a//== Next ==/b"),
        ("a/b/c", "a/B/c", "a/B!/c", None),
        ("a/b/c", "a/B/c", "a/c", None),
        ("a/b/c/d", "a/B/C/d", "a/B/between/C/d", None),
        ("a", f"a//{SECTION}", f"a//{SECTION}/:A reply", None),
    ],
)
def test_only_lines_that_nobody_has_touched_are_taken_back(before, after, now, result):
    """A slash stands for a line end."""
    texts = [text.replace("/", "\n") for text in (now, before, after)]
    if result is None:
        with pytest.raises(CannotSave):
            taken_back(*texts)
    else:
        assert taken_back(*texts) == result.replace("/", "\n")


def test_undo_takes_back_one_run_and_lists_what_it_must_leave(wiki, proxy, hurried):
    alice = wiki["Alice"]
    add_sheets(wiki, "Earlier")
    hurried.apply("award", "--page", "Earlier")
    earlier = wiki.text("Earlier")
    add_sheets(wiki, "Merged", "Moved", "Retyped", combat=3)
    alice.save("Talk:Moved", "Hello.")
    proxy.before("counts", lambda: alice.replace("Merged", "Top.", "New top."))
    run = hurried("run", "--apply", "--format", "json").data["run"]
    assert all(edit["comment"].endswith(f", run {run})") for edit in wiki.edits_by()[2:])
    alice.move("Moved", "New home")
    alice.replace("New home", "grey", "green")
    alice.replace("Retyped", "bp spent = 5", "bp spent = 6")
    alice.append("Talk:Retyped", ":A reply.")
    left = {title: wiki.text(title) for title in ("Retyped", "Talk:Retyped")}

    sent = len(proxy.edits)
    assert "Would save Merged" in hurried("undo", run).out
    assert len(proxy.edits) == sent

    proxy.before("undo", lambda: alice.replace("Merged", "grey", "blue"))
    result = outcomes(hurried.apply("undo", run, status=1), "undo")

    assert wiki.text("Merged") == sheet(combat=3).replace("Top.", "New top.").replace("grey", "blue")
    assert wiki.text("New home") == sheet(combat=3).replace("grey", "green")
    assert wiki.text("Talk:New home") == "Hello."
    assert wiki.text("Talk:Merged") == wiki.text("Project:Sheet audit") == ""
    assert wiki.text("Earlier") == earlier
    assert {title: wiki.text(title) for title in left} == left
    assert {title for title, outcome in result.items() if outcome != "saved"} == set(left)
    assert set(outcomes(hurried.apply("undo", run, status=1), "undo")) == set(left)

    hurried("undo", "yesterday").assert_could_not_run("not a run id")
    hurried("undo", "20240801-120000-3fa9").assert_could_not_run("no edit from run")
    summary = "Adopted: approved as of today (wikibot adopt, run 20240801-120000-3fa9)"
    wiki["SheetBot"].save("Old", "{{BP entry|type=approved}}", summary=summary)
    hurried("undo", "20240801-120000-3fa9", "--apply").assert_could_not_run("staff account")
