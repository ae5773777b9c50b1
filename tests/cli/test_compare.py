"""`audit --rules FILE --compare`."""

import pytest

from tests.support.hurried import InProcess
from tests.support.statements import AUDIT_DEMO
from tests.support.story import entry, sheet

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


def test_it_says_when_rules_with_no_date_would_move_these_totals(command, tmp_path):
    data = command(*COMPARE, "--format", "json").data
    assert data["notices"][0].startswith("This shows FFaD's rules applied to the past too.")
    (tmp_path / "new.toml").write_text("[ffad.skills]\nmaximum = 3")
    assert "no date" not in command(*COMPARE).out


def test_a_change_to_come_is_previewed_on_its_first_day(command, tmp_path):
    (tmp_path / "Draft.wiki").write_text(sheet("sorcery=Fire"))
    (tmp_path / "Wren.wiki").write_text(sheet("sorcery=Fire") + entry("approved|2024-01-01"))
    (tmp_path / "new.toml").write_text(
        "[[ffad.changes]]\nfrom = 2099-03-01\nsorcery.cost = 3\nearning.per_plot = 2"
    )
    data = command("audit", tmp_path, "--rules", "new.toml", "--compare", "--format", "json").data
    assert (data["as_of"], [change["title"] for change in data["changes"]]) == ("2099-03-01", ["Draft"])
    assert (
        data["notices"][0]
        == "From 2099-03-01, in FFaD: BP for each plot: 2 (was 1). Sorcery cost: 3 (was 2)."
    )
