"""Waivers, and staff's decisions on their own characters."""

import pytest

from tests.support.cases import Case, alice, play_on_paper, staff
from tests.support.story import SIGNED, entry, plot, sheet

WAIVER = entry("waiver|code=skill-above-maximum")
TOO_HIGH, OWN = ["skill-above-maximum"], ["own-award"]
raised, waived = alice.replace("combat=1", "combat=3"), staff.append(WAIVER)
staffs_own = staff.replace("|combat", "|player=[[User:staffer|me]]|combat")
APPROVED_OWN = OWN
"""While the sheet names them, staff's approval of it is pointed out too."""

CASES = [
    Case("staff allow a finding", [raised, waived], 10),
    Case("a player cannot", [raised, alice.append(WAIVER)], 10, ["pending-claim", *TOO_HIGH]),
    Case("until staff confirm it", [raised, alice.append(WAIVER), staff.replace("mum", f"mum{SIGNED}")], 10),
    Case("a later finding of that code", [raised, waived, alice.replace("=3", "=3|craft=3")], 10, TOO_HIGH),
    Case("a waiver saved beforehand", [waived, raised], 10, TOO_HIGH),
    Case("the finding grows", [raised, waived, alice.replace("=3", "=4")], 10, TOO_HIGH),
    Case("the finding moves down the page", [raised, waived, alice.replace("|combat", "\n\n|combat")], 10),
    Case("a player removes the waiver", [raised, waived, alice.revert(2)], 10, ["entry-altered"]),
    Case("staff remove it", [raised, waived, staff.revert(2)], 10, TOO_HIGH),
    Case(
        "putting it back covers nothing new",
        [raised, waived, alice.revert(2), alice.replace("=3", "=3|craft=3"), waived],
        10,
        TOO_HIGH,
    ),
    Case(
        "a waiver in the future",
        [raised, staff.append(WAIVER.replace("|", "|date=2099-01-01|type=", 1))],
        10,
        ["future-entry", *TOO_HIGH],
    ),
    Case(
        "a code that no check has",
        [raised, staff.append(entry("waiver|code=skill-high"))],
        10,
        [*TOO_HIGH, "unknown-waiver"],
    ),
    Case("a lowering", [alice.replace("combat=1", ""), staff.append(entry("waiver|code=trait-lowered"))], 10),
    Case(
        "a waived claim pays nothing",
        [alice.append(entry("grant||5")), staff.append(entry("waiver|code=pending-claim"))],
        10,
    ),
    Case(
        "a grant to one's own character",
        [staffs_own, staff.append(entry("grant||2"))],
        12,
        APPROVED_OWN + OWN,
    ),
    Case("a dock is not pointed out", [staffs_own, staff.append(entry("grant||-2"))], 8, APPROVED_OWN),
    Case("a plot for one's own", [staffs_own, staff.save(plot("Maren"), on="Bell")], 11, APPROVED_OWN + OWN),
    Case(
        "blanking the player hides nothing",
        [staffs_own, staff.save(plot("Maren"), on="Bell"), staff.revert(1)],
        11,
        OWN,
    ),
    Case(
        "a sheet in one's own user space",
        [staff.append(text, on="User:Staffer/Osk") for text in (sheet(), entry("grant||2"))],
        {"Maren": 10, "User:Staffer/Osk": 12},
        {"User:Staffer/Osk": OWN},
    ),
]


@pytest.mark.parametrize("case", CASES, ids=repr)
def test_case(case, tmp_path):
    play_on_paper(case, tmp_path)


def test_a_waived_finding_stays_in_the_report_and_does_not_decide_the_verdict(audit_history):
    found = audit_history({"Maren": [("2024-01-01", "Staffer", sheet("player=Alice|combat=3") + WAIVER)]})[
        "Maren"
    ]
    assert found["verdict"] == "ok"
    assert [(finding["code"], finding["waived"]) for finding in found["findings"]] == [(*TOO_HIGH, True)]
