"""A game's own rules for awards: a day for everyone, limits, fractions, formulas and amounts by name."""

from datetime import date

import pytest

from tests.support.bot import codes
from tests.support.story import entry, plot, sheet
from wikibot.errors import WikibotError

MONTHLY = '[ffad.earning]\ngaps = "fixed"\nfirst_award_days = "none"\n'
APPROVED = ["2024-01-20 combat=1", "2024-01-20: approved"]


def awards(result, source="time"):
    return [(line["date"], line["points"]) for line in result["ledger"] if line["source"] == source]


def plots(*days, cast="[[Wren]]"):
    return {f"Plot {n}": [(day, "Staffer", plot(cast, f"name=Plot {n}"))] for n, day in enumerate(days)}


@pytest.mark.parametrize(
    ("rules", "edits", "days"),
    [
        ("award_day = 1", [], ["02-01", "03-01", "04-01"]),
        ("award_day = 20", [], ["02-20", "03-20", "04-20"]),
        ("award_day = 31", [], ["01-31", "02-29", "03-31", "04-30"]),
        ("award_day = 1\ngap_months = 2", [], ["02-01", "04-01"]),
        ("award_day = 1", ["2024-02-10: paused", "2024-03-05: resumed"], ["02-01", "04-01"]),
        ("award_day = 1", ["2024-02-10: paused"], ["02-01"]),
    ],
)
def test_award_day(wren, rules, edits, days):
    assert awards(wren(APPROVED + edits, MONTHLY + rules, "2024-04-30")) == [(f"2024-{d}", 1) for d in days]


def test_award_day_waits_for_the_first_days(wren):
    rules = '[ffad.earning]\ngaps = "fixed"\nfirst_award_days = 14\naward_day = 1'
    assert awards(wren(APPROVED, rules, "2024-04-30")) == [("2024-03-01", 1), ("2024-04-01", 1)]


def test_plots_pay_at_most_so_much_in_a_month(wren):
    pages = plots("2024-02-03", "2024-02-10", "2024-02-29", "2024-03-01")
    result = wren(APPROVED, "[ffad.earning]\nper_plot = 2\nmax_per_month = 3", "2024-03-02", pages=pages)
    assert [points for _, points in awards(result, "plot")] == [2, 1, 0, 2]
    reasons = [line["reason"] for line in result["ledger"] if line["source"] == "plot"]
    assert reasons[1] == "Plot: Plot 1 (1 of 2 withheld: plots pay at most 3 in a month)"


def test_a_cap_withholds_until_there_is_room(wren):
    edits = [*APPROVED, "2024-02-25: grant|bp=5", "2024-04-01: dock|bp=2"]
    result = wren(edits, MONTHLY + "cap = 14", "2024-04-30")
    assert [line["points"] for line in result["ledger"]] == [10, 1, 3, 0, -2, 1]
    assert "2 of 5 withheld: a character earns at most 14 in all" in result["ledger"][2]["reason"]


def test_an_opening_balance_above_the_cap_stands(wren):
    assert wren([*APPROVED, "2024-02-25: opening|bp=30"], MONTHLY + "cap = 14", "2024-04-30")["earned"] == 30


def test_fractions_are_exact(wren):
    rules = (
        '[ffad.earning]\ngaps = "fixed"\ngap_days = 1\nfirst_award_days = 1\nper_award = 0.1\nper_plot = 0.4'
    )
    result = wren([*APPROVED, "2024-01-22: grant|bp=0.25"], rules, "2024-01-23", pages=plots("2024-01-21"))
    assert (result["earned"], result["fortune"]) == (10.95, 9.95)


def test_formulas_let_newcomers_catch_up(wren):
    rules = 'starting = "10 + 12 * (year - 2023) + month"\nper_award = "5 if earned < 30 else months"'
    result = wren(APPROVED, MONTHLY + rules, "2024-05-30")
    assert [line["points"] for line in result["ledger"]] == [23, 5, 5, 3, 4]


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ('per_award = "combat"', "earned, months, year and month"),
        ('cap = "2 +"', "not a formula"),
        ("per_plot = -0.5", "greater than or equal to 0"),
        ("award_day = 1\ngap_days = 7", "not both"),
    ],
)
def test_a_wrong_rule_is_named(wren, rule, said):
    with pytest.raises(WikibotError, match=said):
        wren(APPROVED, f"[ffad.earning]\n{rule}")


def _cast(audit_history, history, config=None):
    pages = {
        name: [("2024-01-01", "Alice", sheet()), ("2024-01-02", "Staffer", sheet() + entry("approved"))]
        for name in ("Ada", "Osk")
    }
    sheets = audit_history({**pages, "Bell": history}, as_of=date(2024, 6, 1), config=config)
    return [(sum(points for _, points in awards(each, "plot")), codes(each)) for each in sheets.values()]


@pytest.mark.parametrize(
    ("cast", "paid"),
    [
        ("[[Ada]] (3 BP), [[Osk]] (5)", [3, 5]),
        ("[[Ada]] (+3) and [[Osk]]", [3, 1]),
        ("\n* [[Ada|the Fox]]: 2.5\n* [[Osk]] - 0 BP", [2.5, 0]),
        ("Ada (3), Osk: 4 points", [3, 4]),
        ("[[Ada]] (2nd half), [[Osk]] (age 12)", [1, 1]),
    ],
)
def test_a_cast_gives_each_name_its_own_amount(audit_history, cast, paid):
    assert _cast(audit_history, [("2024-05-12", "Staffer", plot(cast))]) == [(points, []) for points in paid]


@pytest.mark.parametrize(
    "cast", ["[[Ada]] and [[Osk]] (3 BP each)", "[[Ada]] (-3), [[Osk]]", "[[Ada]] (3), [[Osk]], [[Ada]] (4)"]
)
def test_an_amount_that_is_not_clear_is_asked_about(audit_history, cast):
    assert _cast(audit_history, [("2024-05-12", "Staffer", plot(cast))]) == [(0, ["unreadable-plot"])] * 2


@pytest.mark.parametrize("before", ["", " (1)", " (3)"])
def test_a_player_cannot_change_an_amount(audit_history, before):
    history = [
        ("2024-05-12", "Staffer", plot(f"[[Ada]]{before}, [[Osk]]")),
        ("2024-05-13", "Alice", plot("[[Ada]] (30), [[Osk]]")),
    ]
    assert _cast(audit_history, history) == [(3 if "3" in before else 1, ["plot-altered"]), (1, [])]


def test_a_narrators_amounts_stay_limited_when_staff_set_another(audit_history):
    history = [
        ("2024-05-12", "Wick", plot("[[Ada]] (50)")),
        ("2024-05-13", "Staffer", plot("[[Ada]] (50), [[Osk]] (9)")),
    ]
    config = '[staff.narrators]\naccounts = ["Wick"]\nmax_bp = 2'
    assert _cast(audit_history, history, config) == [(2, ["above-narrator-limit"]), (9, [])]
