from datetime import date

import pytest

import wikibot
from tests.support import DEMO


def test_the_public_names():
    assert wikibot.__all__ == ["WikibotError", "__version__", "audit"]


def test_audit_returns_what_the_command_prints(command):
    printed = command.report(DEMO, "--as-of", "2024-08-01", "--category", "Heroes")
    assert wikibot.audit(DEMO, as_of=date(2024, 8, 1), categories=["Heroes"]) == printed


def test_audit_raises_what_the_command_would_say():
    with pytest.raises(wikibot.WikibotError, match="There is no file or folder"):
        wikibot.audit("missing.wiki")


def test_the_demo_game():
    report = wikibot.audit(DEMO, as_of=date(2024, 8, 1))
    standings = {
        sheet["title"]: (
            sheet["status"],
            sheet["earned"],
            sheet["spent"],
            *(f["code"] for f in sheet["findings"]),
        )
        for sheet in report["sheets"]
    }
    assert standings == {
        "Bram Copperkettle": ("active", 13, 8, "pending-claim"),
        "Fenwick Mudge": ("draft", 10, None, "unreadable-value", "unknown-trait"),
        "Grist": ("active", 15, 8, "entry-altered"),
        "Hollis Greymane": ("paused", 13, 11),
        "Juniper Vale": ("active", 13, 11),
        "Maren Thistledown": ("active", 17, 15),
        "Old Corvin": ("retired", 25, 17),
        "Osk": ("active", 15, 11, "skill-above-maximum"),
        "Sable": ("active", 15, 12, "power-needs-review"),
        "Tansy Quill": ("active", 13, 7, "trait-lowered"),
        "Wren Ashby": ("draft", 10, 8),
        "Ysolde Varn": ("active", 14, 26, "fortune-below-minimum"),
    }
    assert [finding["code"] for finding in report["findings"]] == ["unknown-character"]
