"""A page's figures are read by the rules under which the audit will count them."""

from datetime import date

import pytest

from tests.support.adoption import proposals
from tests.support.export import export_xml

RANKS = "* Combat: 1\n* Strength: 2\n* Resolve: 1\nSorcery: Fire, Earth\n"
CHANGE = "[[ffad.changes]]\nfrom = 2025-03-01\nsorcery.cost = 3\nearning = { per_plot = 2, starting = 12 }\n"
LATER = "Approved: 2025-04-01\n"


@pytest.mark.parametrize(
    ("text", "more_rules", "expected"),
    [
        ("BP earned: 17\nBP spent: 8", "", ("adopt", 17, 8)),
        ("BP earned: 17\nBP spent: 10", "", ("held", 17, 10)),
        ("Fortune: 5", "", ("adopt", 13, 8)),
        ("Fortune: 5", "reprice = true", ("adopt", 15, 10)),
        (f"{LATER}Fortune: 5", "", ("adopt", 15, 10)),
        ("Approved: 2024-02-01\n== Sorcery ==\n* Wards (2 BP)", "", ("adopt", None, 10)),
        ("== BP log ==\n* 2024-02-01: +1 time\n* 2024-03-01: +1 plot", "", ("adopt", 12, 8)),
    ],
)
def test_result_kept_total_and_cost(tmp_path, text, more_rules, expected):
    export, rules = tmp_path / "wiki.xml", tmp_path / "rules.toml"
    export.write_text(export_xml({"Osk": [("2024-01-10", "Alice", RANKS + text)]}), encoding="utf-8")
    rules.write_text(CHANGE + more_rules, encoding="utf-8")
    osk = proposals(export, pages=("Osk",), rules=rules, as_of=date(2025, 8, 1))["Osk"]
    assert (osk.result, osk.kept, osk.after.spent) == expected
