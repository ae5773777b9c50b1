"""House rules with a date: what they pay, what they charge, and what they leave alone."""

import json
import re
from datetime import date

import pytest

from tests.support.bot import codes
from tests.support.story import entry, plot, sheet
from wikibot.errors import WikibotError
from wikibot.records.answers import item_key

MONTHLY = '[ffad.earning]\ngaps = "fixed"\n'


def change(day, *rules, game="ffad"):
    return "\n".join([f"[[{game}.changes]]", f"from = {day}", *rules, ""])


def lines(statement, source):
    return [(line["date"], line["points"]) for line in statement["ledger"] if line["source"] == source]


APPROVED = ["2024-01-20 sorcery=Fire", "2024-01-24: approved"]


def test_each_award_is_paid_by_the_rules_of_its_own_day(wren):
    days = ["2024-02-29", "2024-03-01"]
    plots = {
        f"Plot {day}": [("2024-06-01", "Staffer", plot("[[Wren]]", f"name={day}|date={day}"))] for day in days
    }
    rules = change("2024-03-01", "earning.per_plot = 2", "earning.per_award = 5", "earning.starting = 20")
    statement = wren(APPROVED, rules, "2024-07-01", pages=plots)
    assert lines(statement, "plot") == [("2024-02-29", 1), ("2024-03-01", 2)]
    assert lines(statement, "time") == [("2024-01-31", 1), ("2024-02-29", 1), ("2024-04-30", 5)]
    assert statement["earned"] == 20


SCHEDULES = {
    "from the last award": (
        change("2024-05-10", 'earning.gaps = "fixed"'),
        [],
        "01-31 02-29 04-30 05-30 06-30 07-30 08-30",
    ),
    "no back pay": (change("2024-07-10", 'earning.gaps = "fixed"'), [], "01-31 02-29 04-30 07-30 08-30"),
    "longer gaps": (MONTHLY + change("2024-03-15", "earning.gap_months = 3"), [], "01-31 02-29 05-29 08-29"),
    "growing gaps keep their place": (
        change("2024-03-01", "earning.gap_days = 10"),
        [],
        "01-31 02-29 03-20 04-19 05-29 07-18",
    ),
    "before any award": (change("2024-01-30", "earning.first_award_days = 3"), [], "02-27 04-27 07-27"),
    "other changes leave the month's end alone": (
        MONTHLY + change("2024-03-01", "earning.per_award = 2"),
        ["2024-06-01: retired"],
        "01-31 02-29 03-31 04-30 05-31",
    ),
    "stopped and started": (
        MONTHLY
        + change("2024-03-01", "earning.per_award = 0")
        + change("2024-07-01", "earning.per_award = 1"),
        [],
        "01-31 02-29 07-31 08-31",
    ),
    "a pause across the change": (
        change("2024-05-10", 'earning.gaps = "fixed"'),
        ["2024-05-05: paused", "2024-06-04: resumed"],
        "01-31 02-29 04-30 06-29 07-30 08-29",
    ),
}


@pytest.mark.parametrize(("rules", "edits", "expected"), SCHEDULES.values(), ids=SCHEDULES)
def test_a_changed_schedule(wren, rules, edits, expected):
    assert (
        " ".join(day[5:] for day, _ in lines(wren(APPROVED + edits, rules, "2024-09-01"), "time")) == expected
    )


def test_a_draft_gets_the_new_starting_points_from_the_day_of_the_change(wren):
    rules = change("2024-03-01", "earning.starting = 12", "sorcery.cost = 3")
    draft = wren(APPROVED[:1], rules)
    assert (lines(draft, "creation"), draft["spent"]) == ([("2024-01-20", 10), ("2024-03-01", 2)], 3)
    approved = wren([APPROVED[0], "2024-03-01: approved"], rules)
    assert (lines(approved, "creation"), approved["spent"]) == ([("2024-03-01", 12)], 3)
    backdated = wren([APPROVED[0], "2024-03-01: approved|2024-02-01"], rules)
    assert (lines(backdated, "creation"), backdated["spent"]) == ([("2024-02-01", 10)], 2)


DEARER = change("2025-03-01", "sorcery.cost = 3", "skills.cost = 2", "powers.cost_per_bonus = 2")
GRIP = "powers={{Power|name=Grip|bonus=%d|scope=%s}}"
# What Wren has at approval, her later edits, and what she has then spent.
PRICES = {
    "kept": ("sorcery=Fire", [], 2),
    "bought on the eve": ("", ["2025-02-28T23:59:59Z sorcery=Fire"], 2),
    "bought at midnight": ("", ["2025-03-01T00:00:00Z sorcery=Fire"], 3),
    "one of each": ("sorcery=Fire", ["2025-04-01 sorcery=Fire, Ice"], 5),
    "a second rank": ("combat=1", ["2025-04-01 combat=2"], 3),
    "a penalty bought off": ("combat=1|craft=-1", ["2025-04-01 combat=1"], 2),
    "a new penalty": ("combat=1", ["2025-04-01 combat=1|craft=-1|driver=1", "2025-04-02: approved"], 1),
    "given up": ("sorcery=Fire", ["2025-04-01 sorcery=Ice", "2025-04-02: approved"], 3),
    "given up, and bought again": (
        "sorcery=Fire",
        ["2025-04-01 ", "2025-04-02: approved", "2025-04-03 sorcery=Fire"],
        3,
    ),
    "approved again": ("sorcery=Fire", ["2025-04-02: approved"], 2),
    "blanked over the change": ("sorcery=Fire", ["2025-02-20 ", "2025-03-20 sorcery=Fire"], 2),
    "settled, then blanked": ("", ["2025-01-01 sorcery=Fire", "2025-02-20 ", "2025-03-20 sorcery=Fire"], 2),
    "a slip into a penalty": ("", ["2025-02-20 combat=-1", "2025-03-20 combat=1"], 2),
    "taken back in time": ("", ["2025-01-01 sorcery=Fire", "2025-01-02 ", "2025-03-20 sorcery=Fire"], 3),
    "never afforded": (
        "",
        ["2025-01-01 sorcery=Fire|strength=90", "2025-02-01 ", "2025-03-20 sorcery=Fire"],
        3,
    ),
    "a power reworded": (GRIP % (2, "ropes"), ["2025-04-01 " + GRIP % (2, "wet ropes")], 2),
    "a power improved": (GRIP % (2, "ropes"), ["2025-04-01 " + GRIP % (3, "ropes")], 4),
    "a power weakened": (GRIP % (2, "ropes"), ["2025-04-01 " + GRIP % (1, "ropes")], 1),
}


@pytest.mark.parametrize(("fields", "edits", "spent"), PRICES.values(), ids=PRICES)
def test_a_character_keeps_the_price_that_it_paid(wren, fields, edits, spent):
    assert wren([f"2024-01-20 {fields}", "2024-01-24: approved", *edits], DEARER)["spent"] == spent


def test_the_statement_shows_old_prices_as_such(wren):
    edits = ["2024-01-20 sorcery=Fire, Air|combat=1", "2024-01-24: approved"]
    edits += ["2025-04-01 sorcery=Fire, Air, Ice|combat=2", "2025-07-01 sorcery=Fire, Ice, Oak|combat=2"]
    statement = wren([*edits, "2025-07-02: approved"], DEARER + change("2025-06-01", "sorcery.cost = 5"))
    assert [tuple(cost.values()) for cost in statement["costs"]] == [
        ("Skills", 3, "Combat +2; paid 1 at creation + 2 on 2025-04-01"),
        ("Fire", 2, "sorcery path; paid 2 at creation"),
        ("Ice", 3, "sorcery path; paid 3 on 2025-04-01"),
        ("Oak", 5, "sorcery path"),
    ]
    assert {(p["item"], p["points"]) for p in statement["purchases"]} == {
        ("Added sorcery path Ice", 3),
        ("Combat +1 → +2", 2),
        ("Removed sorcery path Air", -2),
        ("Added sorcery path Oak", 5),
    }


def test_an_old_price_may_stay_noted_on_the_sheet(wren):
    rules = change("2025-03-01", "sorcery.cost = 3", "orders.cost = 1")
    edits = ["2024-01-20 sorcery=Fire (2 BP)|orders=Night Watch (0 BP), Legion 9", "2024-01-24: approved"]
    statement = wren(edits, rules)
    assert (statement["spent"], codes(statement)) == (2, [])
    assert codes(wren(["2024-01-20 sorcery=Fire (7 BP)"], rules)) == ["price-differs"]


def accepted(code, revision, path):
    item = f"{revision}-{item_key(code, 'sorcery path', path)}"
    return f"2025-04-02: type=accepted|code={code}|item={item}"


def test_an_accepted_new_name_keeps_the_price_and_an_accepted_loss_ends_it(wren):
    renamed = wren([*APPROVED, "2025-04-01 sorcery=Flame", accepted("item-renamed", 3, "flame")], DEARER)
    assert (renamed["spent"], codes(renamed)) == (2, [])
    edits = [*APPROVED, "2025-04-01 ", accepted("trait-lowered", 3, "fire"), "2025-05-01 sorcery=Fire"]
    assert wren(edits, DEARER)["spent"] == 3


def test_a_cheaper_price_gives_nothing_back_until_it_reprices(wren):
    assert wren(APPROVED, change("2025-03-01", "sorcery.cost = 0"))["spent"] == 2
    assert wren(APPROVED, DEARER + change("2025-06-01", "reprice = true"), "2025-05-31")["spent"] == 2
    assert wren(APPROVED, DEARER + change("2025-06-01", "reprice = true"), "2025-06-01")["spent"] == 3


STRICTER = [
    "skills.maximum = 1",
    'sorcery.names = ["Ice"]',
    "fortune.minimum = 0",
    "specialties.minimum_rank = 1",
]
OLD = "combat=2|sorcery=Fire|specialties=Craft (Pots)|strength=14"
LIMITS = {
    "all was lawful": (OLD, [], []),
    "a new rank": ("combat=2", ["2025-04-01 combat=2|craft=2"], ["skill-above-maximum"]),
    "higher still": ("combat=2", ["2025-04-01 combat=3"], ["skill-above-maximum"]),
    "a new name": ("sorcery=Fire", ["2025-04-01 sorcery=Fire, Air"], ["unlisted-name"]),
    "further into debt": (OLD, [f"2025-04-01 {OLD}|health=1"], ["fortune-below-minimum"]),
    "never lawful": ("combat=3", [], ["skill-above-maximum"]),
    "no excuse to lower": ("combat=2", ["2025-04-01 combat=1"], ["trait-lowered"]),
    "settled under the old rules": ("", ["2025-01-01 combat=2", "2025-04-01 combat=1"], ["trait-lowered"]),
    "an error can be taken back": ("", ["2025-04-01 combat=2", "2025-05-01 combat=1"], []),
}


@pytest.mark.parametrize(("fields", "edits", "expected"), LIMITS.values(), ids=LIMITS)
def test_a_character_keeps_what_was_lawful(wren, fields, edits, expected):
    rules = change("2025-03-01", *STRICTER) + change("2025-09-01", "earning.per_plot = 2")
    assert codes(wren([f"2024-01-20 {fields}", "2024-01-24: approved", *edits], rules)) == expected


def test_repricing_can_overspend_a_character_but_leaves_it_its_limits(wren):
    rules = change("2025-03-01", "reprice = true", "sorcery.cost = 30", "skills.maximum = 1")
    edits = ["2024-01-20 sorcery=Fire|combat=2", "2024-01-24: approved"]
    assert codes(wren(edits, rules)) == ["fortune-below-minimum"]
    assert codes(wren([*edits, "2025-04-01 combat=2"], rules)) == []


def test_a_plain_file_counts_as_bought_at_its_approval(audit_text):
    text = sheet("sorcery=Fire") + entry("approved|2024-01-24")
    assert audit_text(text, rules=DEARER, as_of=date(2026, 1, 1))["spent"] == 2


GAME = {
    "id": "tiny",
    "title": "Tiny",
    "currency": "XP",
    "earning": {"starting": 12, "per_award": 1, "gap_months": 12},
    "pools": {"gear points": {"size": 4}},
    "traits": {
        "skills": {"shape": "ranks", "names": ["Lore", "Aim"], "maximum": 5, "cost": {"per_new_rank": 1}},
        "gear": {"shape": "list", "cost": 2, "pool": "gear points"},
    },
}


def test_a_game_from_a_file(wren, tmp_path):
    rules = ["traits.skills.cost.per_new_rank = 3", "traits.skills.maximum = 3", "traits.gear.cost = 3"]
    rules = change(
        "2025-03-01", *rules, "earning.per_award = 4", 'traits.gear.after_approval = "fixed"', game="tiny"
    )
    config = "games = [" + re.sub(r'":', '" =', json.dumps(GAME)) + "]"
    edits = [
        "2024-01-20 lore=4|aim=1|gear=Rope",
        "2024-01-24: approved",
        "2024-02-01 lore=4|aim=1|gear=Rope, Axe",
    ]

    def audit(*more, rules=rules):
        statement = wren([*edits, *more], rules, "2026-02-01", "Tiny", config=config)
        return statement["earned"], statement["spent"], codes(statement)

    assert audit() == (17, 11, [])
    assert audit("2026-01-25 lore=4|aim=2|gear=Rope, Axe") == (17, 17, [])
    assert audit("2026-01-25 lore=4|aim=1|gear=Rope, Axe, Saw")[2] == ["change-forbidden", "pool-overspent"]
    assert audit(rules=rules + "reprice = true") == (17, 33, ["overspent", "pool-overspent"])
    for mistake, words in {
        'traits.skills.names = ["Lore"]': "cannot take away “aim”",
        "traits.skills.start = 1": "what a blank sheet starts with",
        'currency = "gold"': "cannot rename",
    }.items():
        with pytest.raises(WikibotError, match=words):
            audit(rules=change("2025-03-01", mistake, game="tiny"))


def test_the_changes_of_every_layer_count_in_the_order_of_their_dates(wren):
    config = change("2025-03-01", "sorcery.cost = 3", game="rules.ffad")
    rules = change('"2024-06-01"', "sorcery.cost = 7", "psionics.cost = 5")
    assert wren(["2024-01-20 sorcery=Fire|psionics=Far Sight"], rules, config=config)["spent"] == 8


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("[ffad.changes]\nfrom = 2025-03-01", "in double brackets"),
        ("[[ffad.changes]]\nsorcery.cost = 3", "change 1 of ffad: it needs the day"),
        (change('"1 March"'), "change 1 of ffad: from: "),
        (change("2025-03-01", 'reprice = "yes"'), "reprice: it should be a valid boolean"),
        (change("2025-03-01", "sorcery.costt = 3"), r"\(from 2025-03-01\): unknown key ffad.sorcery.costt"),
        (change("2025-03-01", 'skills.names = ["Linguistics"]'), "cannot take away"),
        (change("2025-03-01", "skills.words.Trained = 2"), "what the rank “trained” means"),
    ],
)
def test_a_mistake_in_a_change_is_named(wren, rules, words):
    with pytest.raises(WikibotError, match=words):
        wren(APPROVED, rules)
