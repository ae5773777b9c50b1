"""Runs fixtures/cases/."""

from datetime import date
from pathlib import Path

import pytest

from tests.support.bot import codes
from tests.support.games import CASES, SYSTEMS, run, save_characters, sheet_text
from wikibot.errors import WikibotError

APPROVAL = "\n{{BP entry|approved}}"


def cases(table):
    return [
        pytest.param(system, name, case, id=f"{system}: {name}")
        for system, tables in CASES.items()
        for name, case in tables[table].items()
    ]


def house_rules(system, case):
    return f"[{system}]\n{case.get('rules', '')}"


def play(command, system, case, more=""):
    save_characters(system)
    Path("house.toml").write_text(house_rules(system, case), encoding="utf-8")
    result = run(f"{command} {system} {case['options']} --rules house.toml {more}")
    assert (result.status, result.err) == (0, "")
    return result


def assert_as_expected(sheet, case):
    assert codes(sheet) == case.get("findings", []), sheet["findings"]
    assert case.get("says", "") in " ".join(f"{f['message']} {f['fix']}" for f in sheet["findings"])
    assert sheet["verdict"] == case.get("verdict", sheet["verdict"])
    for name, expected in case.get("totals", {}).items():
        assert sheet[name] == (None if expected == "null" else expected), name
    if "costs" in case:
        assert {cost["item"]: cost["points"] for cost in sheet["costs"]} == case["costs"]
        assert sheet["spent"] == sum(case["costs"].values())


@pytest.mark.parametrize(("system", "name", "case"), cases("sheet"))
def test_sheet(system, name, case, audit_text):
    assert_as_expected(audit_text(sheet_text(system, case["fields"]), rules=house_rules(system, case)), case)


@pytest.mark.parametrize(("system", "name", "case"), cases("career"))
def test_career(system, name, case, audit_history):
    first = sheet_text(system, case["approved"])
    history = [
        (str(case.get("created", "2023-12-31")), "Alice", first),
        ("2024-01-01", "Staffer", first + APPROVAL),
    ]
    for day, fields in case.get("then", {}).items():
        history.append((day, "Alice", sheet_text(system, fields) + APPROVAL))
    if day := case.get("approved_again"):
        history.append((str(day), "Staffer", history[-1][2] + APPROVAL))
    as_of = case.get("as_of", date(2024, 12, 1))
    assert_as_expected(
        audit_history({"Wren": history}, rules=house_rules(system, case), as_of=as_of)["Wren"], case
    )


@pytest.mark.parametrize(("system", "name", "case"), cases("odds"))
def test_odds(system, name, case):
    odds = play("odds", system, case, "--format json").data
    assert odds["success"] == case["success"]
    possible = {outcome: chance for outcome, chance in odds["outcomes"].items() if chance != "0"}
    assert possible == case.get("outcomes", possible)


@pytest.mark.parametrize(("system", "name", "case"), cases("challenge"))
def test_challenge(system, name, case, monkeypatch):
    rolls = [tuple(map(int, roll.split(" of "))) for roll in case["rolls"]]

    class LoadedDice:
        def randint(self, low, high):
            roll, sides = rolls.pop(0)
            assert (low, high) == (1, sides)
            return roll

    monkeypatch.setattr("wikibot.challenges.cli.SystemRandom", LoadedDice)
    assert play("challenge", system, case).out.rstrip() == case["prints"]
    assert rolls == []


@pytest.mark.parametrize(("system", "options", "words"), cases("refused"))
def test_refused(system, options, words):
    save_characters(system)
    result = run(f"challenge {system} {options}")
    result.assert_could_not_run(words)
    assert result.out == ""


@pytest.mark.parametrize(("system", "rules", "words"), cases("bad_rules"))
def test_bad_rules(system, rules, words, audit_text):
    with pytest.raises(WikibotError, match=words):
        audit_text(sheet_text(system, ""), rules=f"[{system}]\n{rules}")


@pytest.mark.parametrize("system", CASES)
def test_every_rule_has_a_case(system):
    # How a value is written is the business of fixtures/forms/.
    rules = set(SYSTEMS[system].definition.checks)
    tables = (CASES[system]["sheet"], CASES[system]["career"])
    assert rules
    assert rules <= {code for table in tables for case in table.values() for code in case.get("findings", [])}


def test_d6_learning_counts_from_the_date_that_the_approval_states(audit_history):
    entry = "{{BP entry|approved|2024-01-01}}"
    history = [
        ("2024-05-31", "Alice", "The page is hers."),
        ("2024-06-01", "Staffer", sheet_text("d6", "abilities=Mind 3") + entry),
        ("2024-06-02", "Alice", sheet_text("d6", "abilities=Mind 3|skills=Lore (Mind)") + entry),
    ]
    assert codes(audit_history({"Wren": history}, as_of=date(2024, 6, 3))["Wren"]) == []
