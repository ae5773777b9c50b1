"""A purchase is priced once, by the rules and the build of its moment."""

import pytest

from tests.support import ROOT
from tests.support.bot import codes
from tests.support.choices import on_paper
from tests.support.story import APPROVED, PaperWiki, entry, sheet
from wikibot.auditing.batch import audit_as_asked
from wikibot.config.options import Options
from wikibot.reports.data import report_data

CONFIG = f"games = ['{ROOT}/fixtures/games/runes.toml']"


@pytest.fixture
def runes(wren):
    """Audits a character that was approved with these fields in January, and then edited."""

    def audit(fields, *edits, rules=None, **options):
        history = [f"2024-01-01 {fields}", "2024-01-02: approved", *edits]
        return wren(history, rules, system="Runes", config=CONFIG, **options)

    return audit


RUNES, QUICK = "runes=Oak 5", "talents=Quick"
STORIES = {
    "a later talent": ("", [f"2024-02-01 {RUNES}", f"2024-06-01 {RUNES}|{QUICK}"], 5 * 4 + 3),
    "an earlier talent": ("", [f"2024-02-01 {QUICK}", f"2024-06-01 {RUNES}|{QUICK}"], 3 + 5 * 2),
    "a talent in the same edit": ("", [f"2024-02-01 {RUNES}|{QUICK}"], 3 + 5 * 2),
    "a talent that was only borrowed": (
        "",
        [f"2024-01-31 {QUICK}", f"2024-02-01T01:00:00Z {RUNES}|{QUICK}", f"2024-02-01T02:00:00Z {RUNES}"],
        5 * 4,
    ),
    "ranks wiped and typed again after a talent": (
        "",
        [f"2024-02-01 {RUNES}", f"2024-06-01 {QUICK}", f"2024-06-02 {RUNES}|{QUICK}"],
        5 * 4 + 3,
    ),
    "a change of clan": (
        "clan=Ember",
        ["2024-02-01 clan=Ember|fire=4", "2024-03-01 clan=Frost|fire=4", "2024-03-02: approved"],
        4 * 5,
    ),
    "a rank after a change of clan": (
        "clan=Ember|fire=1",
        ["2024-03-01 clan=Frost|fire=1", "2024-03-02: approved", "2024-04-01 clan=Frost|fire=2"],
        5 + 7,
    ),
    "giving up returns what was paid": (
        "clan=Ember|fire=2",
        [
            "2024-03-01 clan=Frost|fire=2",
            "2024-03-02: approved",
            "2024-04-01 clan=Frost|fire=1",
            "2024-04-02: approved",
        ],
        5,
    ),
    "a flaw is bought off": ("flaws=Lame", ["2024-02-01 "], -3 + 6),
    "a flaw is put back in time": ("flaws=Lame", ["2024-02-01 ", "2024-02-02 flaws=Lame"], -3),
}


@pytest.mark.parametrize(("fields", "edits", "spent"), STORIES.values(), ids=STORIES)
def test_what_was_paid_stays_paid(runes, fields, edits, spent):
    statement = runes(fields, *edits)
    assert (statement["spent"], codes(statement)) == (spent, [])
    assert sum(cost["points"] for cost in statement["costs"]) == spent


def test_a_lawful_creation_stays_lawful(runes):
    rules = '[[runes.changes]]\nfrom = "2024-03-01"\ntraits.attributes.creation.free = 1'
    statement = runes("wits=4", "2024-02-01 wits=2", "2024-02-02: approved", "2024-04-01 wits=3", rules=rules)
    assert (statement["spent"], codes(statement)) == (2 * 2, [])


def test_a_dated_change_may_price_by_the_new_rank(runes):
    rules = '[[runes.changes]]\nfrom = "2024-03-01"\ntraits.attributes.cost.per_new_rank = 3'
    assert runes("", "2024-02-01 wits=2", "2024-04-01 wits=3", rules=rules)["spent"] == 2 * 1 + 3 * 3


@pytest.mark.parametrize(("day", "found"), [("2024-01-21", ["wait-not-over"]), ("2024-01-22", [])])
def test_each_rank_takes_its_waiting_time(runes, day, found):
    assert codes(runes("", "2024-01-03 ice=2|fire=1", day=day)) == found


def test_an_opening_balance_says_what_was_spent(wren):
    edits = [
        "2024-01-01 wits=5|might=3|fire=2",
        "2024-01-02: type=opening|bp=24|spent=6",
        "2024-01-03: approved",
    ]
    veteran = wren(edits, None, system="Runes", config=CONFIG)
    assert (veteran["earned"], veteran["spent"], veteran["purchases"], codes(veteran)) == (24, 6, [], [])
    later = wren([*edits, "2024-02-01 wits=5|might=4|fire=2"], None, system="Runes", config=CONFIG)
    assert (later["spent"], [each["item"] for each in later["purchases"]]) == (6 + 2 * 3, ["Might 3 → 4"])


class Table:
    """Alice's character on paper, with staff who follow the links that its statement offers."""

    def __init__(self, folder, fields, first=APPROVED):
        self.wiki, self.folder = PaperWiki(upgraded=True), folder
        (folder / "wikibot.toml").write_text(CONFIG)
        self.wiki["Alice"].save("Wren", sheet(fields, "Runes"))
        self.wiki["Staffer"].append("Wren", first)

    def edit(self, old, new):
        self.wiki["Alice"].replace("Wren", old, new)

    def report(self):
        return audit_as_asked(Options((self.wiki.export(self.folder / "paper.xml"),), staff=("Staffer",)))

    def data(self):
        return report_data(self.report())["sheets"][0]

    def decide(self, words, user="Staffer", **blanks):
        found = (each for finding in self.report().sheets[0].findings for each in finding.decisions)
        on_paper(self.wiki[user], next(each for each in found if each.words.startswith(words)), **blanks)

    def states(self):
        data = self.data()
        return data["spent"], [(each["points"], each["state"]) for each in data["purchases"]]


def test_a_purchase_under_review_is_pending_and_a_refused_one_costs_nothing(tmp_path):
    table = Table(tmp_path, "gifts=")
    table.edit("gifts=", "gifts=Sight")
    assert table.states() == (1.5, [(1.5, "pending")])
    table.decide("Accept")
    table.edit("Sight", "Sight, Flight")
    assert table.states() == (3, [(1.5, None), (1.5, "pending")])
    table.decide("Refuse", reason="No wings.")
    spent, purchases = table.states()
    assert (spent, purchases[-1][1]) == (1.5, "refused")
    assert {"item": "Flight", "points": 0, "detail": "gift; refused, and not charged"} in table.data()[
        "costs"
    ]


@pytest.mark.parametrize(("user", "spent"), [("Staffer", 2 + 7), ("Alice", 7 + 7)])
def test_only_staff_set_the_price_of_a_purchase(tmp_path, user, spent):
    table = Table(tmp_path, "fire=0")
    table.edit("fire=0", "fire=1")
    paste = table.data()["purchases"][0]["decisions"][0]["paste"]
    table.edit("fire=1", "fire=2")
    table.wiki[user].append("Wren", paste.replace("|bp=|", "|bp=2|"))
    assert table.data()["spent"] == spent


def test_staff_reopen_a_creation_that_they_approved_too_early(tmp_path):
    table = Table(tmp_path, "wits=2")
    table.edit("wits=2", "might=4")
    assert (table.data()["spent"], codes(table.data())) == (2 + 4 + 6, ["trait-lowered"])
    table.wiki["Staffer"].append("Wren", entry("type=reopened"))
    table.edit("might=4", "might=3|wits=2")
    assert (table.data()["spent"], codes(table.data())) == (0, ["creation-reopened"])
    table.decide("Approve")
    table.edit("wits=2", "wits=3")
    assert (table.data()["spent"], codes(table.data())) == (4, [])


def test_no_purchase_is_invented_for_a_veteran_whose_spending_is_unknown(tmp_path):
    table = Table(tmp_path, "wits=5|might=3", f"{entry('type=opening|bp=24')}\n{APPROVED}")
    assert (table.data()["spent"], codes(table.data())) == (None, ["spent-unknown"])
    table.decide("Enter", spent=6)
    assert (table.data()["earned"], table.data()["spent"], codes(table.data())) == (24, 6, [])


def test_an_item_of_a_requirement_may_compare_a_value(audit_text):
    rules = '[runes]\nvalues.Tier = "wits"\ntraits.talents.requires.Quick = ["Tier < 2"]'
    found = (audit_text(sheet(f"wits={n}|{QUICK}", "Runes"), config=CONFIG, rules=rules) for n in (1, 2))
    assert list(map(codes, found)) == [[], ["prerequisite-missing"]]


def test_a_statement_gives_one_answer_on_what_can_be_bought(audit_text):
    advice = " ".join(audit_text(sheet("prowess=20|combat=-2|craft=-2"))["advice"])
    assert "No more BP can be spent" in advice and "still pay for 4 skill ranks" in advice
