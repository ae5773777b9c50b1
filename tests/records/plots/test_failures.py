"""A bug that one name in a cast sets off is the failure of one page."""

import pytest

from tests.support.bot import by_title
from tests.support.story import APPROVED, PaperWiki, plot, sheet
from wikibot.auditing import cast_lookup
from wikibot.auditing.context import AuditContext
from wikibot.records.plots.names import NameResolver


@pytest.mark.parametrize(
    ("owner", "function", "is_at_fault", "failed", "earned"),
    [
        (NameResolver, "resolve", lambda _, title, *rest: title == "Marn", "Gate", 11),
        (NameResolver, "nearest", lambda *_: True, "Gate", 12),
        (cast_lookup, "participations", lambda history: history.page.title == "Gate", "Gate", 11),
        (AuditContext, "is_character", lambda _, page: page.title == "Maren", "Maren", 12),
    ],
)
def test_the_other_pages_are_audited(tmp_path, monkeypatch, owner, function, is_at_fault, failed, earned):
    wiki, original = PaperWiki(), getattr(owner, function)
    for title in ("Maren", "Osk"):
        wiki["Staffer"].save(title, f"{sheet()}\n{APPROVED}")
    wiki["Staffer"].save("Bell", plot("Osk"))
    wiki["Staffer"].save("Gate", plot("[[Osk]], [[Marn]]", "name=Gate|date=2024-05-13"))
    monkeypatch.setattr(owner, function, lambda *given: 1 / 0 if is_at_fault(*given) else original(*given))

    report = wiki.audit(tmp_path)
    assert by_title(report)["Osk"]["earned"] == earned
    assert [found["page"] for found in report["findings"] if found["code"] == "audit-failed"] == [failed]
    assert by_title(wiki.audit(tmp_path, pages=["Osk"]))["Osk"]["earned"] == earned
