"""`audit --rules FILE --compare`."""

import pytest

from tests.support.hurried import InProcess
from tests.support.statements import AUDIT_DEMO

COMPARE = (*AUDIT_DEMO, "--rules", "new.toml", "--compare")


@pytest.fixture
def command(tmp_path):
    (tmp_path / "new.toml").write_text("[ffad.skills]\nmaximum = 3\n[ffad.psionics]\ncost = 3\n")
    return InProcess(tmp_path)


def test_json_lists_only_the_sheets_that_would_change(command):
    data = command(*COMPARE, "--format", "json").data
    changes = {change["title"]: change for change in data["changes"]}
    assert list(changes) == ["Maren Thistledown", "Old Corvin", "Osk", "Ysolde Varn"]
    totals = {"earned": 15, "spent": 11, "fortune": 4}
    assert changes["Osk"]["before"] == {"verdict": "error", **totals, "codes": ["skill-above-maximum"]}
    assert changes["Osk"]["after"] == {"verdict": "ok", **totals, "codes": []}


def test_text_shows_each_change_and_its_cause(command):
    lines = [" ".join(line.split()) for line in command(*COMPARE).out.splitlines()]
    assert "Maren Thistledown ok 17 15 → 16 2 → 1" in lines
    assert "Osk error → ok 15 11 4 −skill-above-maximum" in lines
    assert any(line.startswith("These rules would change 4 of") for line in lines)


def test_it_needs_rules_to_compare_with(command):
    command(*AUDIT_DEMO, "--compare").assert_could_not_run("--rules")
