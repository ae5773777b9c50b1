"""FFaD's tables."""

from datetime import date, timedelta

import pytest

from tests.support.bot import codes
from tests.support.games import CASES, sheet_text
from wikibot.challenges.dice.ffad.degrees import degree
from wikibot.challenges.dice.rules import FFaDRules
from wikibot.config.games import games_from

TABLES = CASES["ffad"]
RULES = FFaDRules.of(games_from([])["ffad"])


@pytest.mark.parametrize(("refund", "rows"), TABLES["group_costs"].items())
def test_group_costs(refund, rows, audit_history):
    pages = {
        f"Ranks {a} {b}": [("2024-01-01", "Alice", sheet_text("ffad", f"prowess={a}|strength={b}"))]
        for a in range(-2, 4)
        for b in range(-2, 4)
    }
    sheets = audit_history(pages, rules=f'ffad.attributes.refund = "{refund}"')
    for a, row in enumerate(rows, -2):
        for b, cost in enumerate(row, -2):
            assert sheets[f"Ranks {a} {b}"]["spent"] == sheets[f"Ranks {b} {a}"]["spent"] == cost, (a, b)


@pytest.mark.parametrize(("start", "due"), TABLES["time_awards"].items())
def test_time_awards_count_on_their_day_whatever_else_was_earned(start, due, audit_text):
    text = sheet_text("ffad", "") + f"{{{{BP entry|approved|{start}}}}} {{{{BP entry|grant|{start}|5}}}}"
    sheet = audit_text(text, as_of=due[-1])
    assert [date.fromisoformat(line["date"]) for line in sheet["ledger"] if line["source"] == "time"] == due
    assert sheet["earned"] == 21
    eve = audit_text(text, as_of=due[-1] - timedelta(1))
    assert (eve["earned"], eve["next_award"]) == (20, str(due[-1]))


def test_fortune_modifiers():
    table = TABLES["fortune_modifiers"]
    assert {fortune: RULES.fortune.modifier(int(fortune)) for fortune in table} == table


@pytest.mark.parametrize(("name", "ends"), TABLES["degrees"].items())
def test_degrees(name, ends):
    margins = range(ends[0], ends[1] + 1)
    assert {degree(RULES.challenges, margin, opposed=False) for margin in margins} == {name}


@pytest.mark.parametrize("breadth", ["broad", "narrow"])
def test_scopes(breadth, audit_text):
    for scope in TABLES["scopes"][breadth]:
        sheet = audit_text(sheet_text("ffad", f"powers={{{{Power|name=Knack|bonus=1|scope={scope}}}}}"))
        assert codes(sheet) == (["scope-too-broad"] if breadth == "broad" else []), scope
