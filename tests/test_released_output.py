"""What users see changes only on purpose.

After a deliberate change, run these tests with UPDATE_EXPECTED=1, and read the diff of `fixtures/expected/`.
"""

import json
import os
import re

import pytest

from tests.support import DEMO, ROOT
from tests.support.export import export_xml

FIXTURES = ROOT / "fixtures"
FORMAT_1 = FIXTURES / "format-1"
WIKIS = {
    "demo": (DEMO, "--as-of", "2024-08-01"),
    "format-1": (FORMAT_1 / "wiki.xml", "--config", FORMAT_1 / "config.toml", "--as-of", "2025-01-02"),
}


def assert_expected(name, text):
    path = FIXTURES / "expected" / name
    if os.environ.get("UPDATE_EXPECTED"):
        path.write_text(text, "utf-8")
    assert text == path.read_text("utf-8")


@pytest.mark.parametrize("name", WIKIS)
def test_the_report_and_the_planned_edits_are_as_expected(name, command):
    report = command.report(*WIKIS[name])
    text = json.dumps(report, indent=1, ensure_ascii=False).replace(f"{ROOT}/", "")
    assert_expected(f"{name}.json", f"{text}\n")

    edits = command("run", *WIKIS[name], "--format", "json").data["edits"]
    diffs = [f"=== {edit['title']}: {edit['summary'] or edit['reason']}\n{edit['diff']}\n" for edit in edits]
    assert_expected(f"{name}.diff", "".join(diffs))


def error_hashes(command, texts):
    """The `errors=` attribute of the note for each of these pages."""
    pages = {f"Sheet {n}": [("2024-01-01", "Alice", text)] for n, text in enumerate(texts)}
    (command.folder / "sheets.xml").write_text(export_xml(pages), "utf-8")
    edits = command("comment", "sheets.xml", "--staff", "Staffer", "--format", "json").data["edits"]
    found = {edit["title"]: re.search(r" errors=(\S+)", edit["diff"] or "") for edit in edits}
    return {text: match[1] for n, text in enumerate(texts) if (match := found.get(f"Talk:Sheet {n}"))}


def test_an_error_keeps_the_hash_that_notes_stored_for_it(command):
    """A note alerts its player when a hash is new. These came from format 1, and must never be updated."""
    stored = json.loads((FIXTURES / "error-hashes.json").read_text("utf-8"))
    assert error_hashes(command, list(stored)) == stored
