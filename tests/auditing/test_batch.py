"""A bug that one page sets off is that page's failure."""

from tests.support.bot import by_title, codes
from tests.support.hurried import InProcess
from tests.support.story import APPROVED, PaperWiki, plot, sheet
from wikibot.auditing import statement_cache
from wikibot.parsing import reader
from wikibot.records.plots import casts, title_ownership


def test_a_sheet_that_cannot_be_audited_is_reported_and_gets_no_edit(tmp_path, monkeypatch):
    def failing(character, *rest, original=statement_cache.statement_of):
        return 1 / 0 if character.page.title == "Maren" else original(character, *rest)

    monkeypatch.setattr(statement_cache, "statement_of", failing)
    wiki, command = PaperWiki(), InProcess(tmp_path)
    for title in ("Maren", "Osk"):
        wiki["Staffer"].save(title, sheet("player=Alice") + APPROVED)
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
    assert [(edit["title"], edit["status"]) for edit in edits] == [("Maren", "failed"), ("Osk", "planned")]


def test_a_page_that_cannot_be_replayed_leaves_the_other_plots_paying(tmp_path, monkeypatch):
    def break_on(title, module, name):
        original = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda page, *rest: 1 / 0 if page.title == title else original(page, *rest)
        )

    wiki = PaperWiki()
    wiki["Alice"].save("Maren", sheet("name=Osk the Bold"))
    for title in ("Maren", "Osk"):
        wiki["Staffer"].save(title, f"{sheet(f'name={title} the Bold')}\n{APPROVED}")
    wiki["Staffer"].save("Bell", plot("Osk the Bold"))
    wiki["Staffer"].save("Gate", plot("Osk", "name=Gate|date=2024-05-13"))
    assert by_title(wiki.audit(tmp_path))["Osk"]["earned"] == 12

    break_on("Gate", casts, "read_edits")
    break_on("Maren", title_ownership, "entry_history")
    report = wiki.audit(tmp_path)
    assert by_title(report)["Osk"]["earned"] == 11
    assert {finding["page"] for finding in report["findings"]} == {"Gate", "Maren"}


def test_a_text_that_cannot_be_read_is_refused(audit_history, monkeypatch):
    read = reader.ScannedPage
    monkeypatch.setattr(
        reader, "ScannedPage", lambda text, tags: 1 / 0 if "Maren" in text else read(text, tags)
    )
    sheets = audit_history(
        {name: [("2024-01-20", "Alice", sheet(f"name={name}"))] for name in ("Maren", "Osk")}
    )
    assert (codes(sheets["Maren"]), codes(sheets["Osk"])) == (["page-refused"], [])
