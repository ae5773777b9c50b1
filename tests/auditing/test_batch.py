"""A bug that one page sets off is that page's failure."""

from tests.support.bot import by_title, codes
from tests.support.hurried import InProcess
from tests.support.story import APPROVED, PaperWiki, sheet
from wikibot.auditing import batch


def test_a_sheet_that_cannot_be_audited_is_reported_and_gets_no_edit(tmp_path, monkeypatch):
    def failing(character, *rest, original=batch.statement_of):
        return 1 / 0 if character.page.title == "Maren" else original(character, *rest)

    monkeypatch.setattr(batch, "statement_of", failing)
    wiki, command = PaperWiki(), InProcess(tmp_path)
    for title in ("Maren", "Osk"):
        wiki["Staffer"].save(title, f"{sheet()}\n{APPROVED}")
    options = wiki.export(tmp_path / "wiki.xml"), "--staff", "Staffer", "--format", "json"

    result = command("audit", *options)
    report = result.data
    assert result.status == 1
    assert [(title, codes(sheet)) for title, sheet in by_title(report).items()] == [("Osk", [])]
    assert [(finding["page"], finding["code"]) for finding in report["findings"]] == [
        ("Maren", "audit-failed")
    ]
    assert command("audit", *options, "--page", "Maren").data["findings"] == report["findings"]
    edits = command("award", *options).data["edits"]
    assert [edit["title"] for edit in edits if edit["status"] == "planned"] == ["Osk"]
