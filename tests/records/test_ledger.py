"""What entries and the calendar add up to."""

from datetime import date

import pytest

from tests.support.bot import codes
from tests.support.story import entry, plot, sheet

APPROVED = "approved|2024-01-24"
AWARDS = ["2024-01-31", "2024-02-29", "2024-04-30", "2024-07-31", "2024-11-30", "2025-04-30"]

# Staff's entries, the date asked about, then earned, status and the next award.
CASES = {
    "a draft": ([], "2024-08-01", 10, "draft", None),
    "the day before an award": ([APPROVED], "2024-01-30", 10, "active", "2024-01-31"),
    "the day of an award": ([APPROVED], "2024-01-31", 11, "active", "2024-02-29"),
    "before the approval": ([APPROVED], "2024-01-23", 10, "draft", None),
    "far ahead": ([APPROVED], "2034-01-01", 25, "active", "2034-01-31"),
    "the first approval starts the clock": (
        ["approved|2024-06-01", APPROVED],
        "2024-08-01",
        14,
        "active",
        "2024-11-30",
    ),
    "grants leave the gaps alone": (
        [APPROVED, "grant|2024-02-01|5"],
        "2024-08-01",
        19,
        "active",
        "2024-11-30",
    ),
    "a dock with or without its sign": (
        [APPROVED, "dock|2024-02-01|2", "Dock|2024-02-02|-3"],
        "2024-08-01",
        9,
        "active",
        "2024-11-30",
    ),
    "a grant in the future": ([APPROVED, "grant|2024-08-02|5"], "2024-08-01", 14, "active", "2024-11-30"),
    "a dock": ([APPROVED, "grant|2024-08-01|-20"], "2024-08-01", -6, "active", "2024-11-30"),
    "an opening replaces its own day too": (
        [APPROVED, "grant|2024-04-30|5", "opening|2024-04-30|30", "grant|2024-05-01|2"],
        "2024-08-01",
        33,
        "active",
        "2024-11-30",
    ),
    "before an opening": ([APPROVED, "opening|2024-04-30|30"], "2024-04-29", 12, "active", "2024-04-30"),
    "the later of two openings": (
        [APPROVED, "opening|2024-05-01|20", "opening|2024-03-01|30"],
        "2024-08-01",
        21,
        "active",
        "2024-11-30",
    ),
    "an award on the day of a pause": ([APPROVED, "paused|2024-02-29"], "2025-01-01", 12, "paused", None),
    "a pause the day before": ([APPROVED, "paused|2024-02-28"], "2025-01-01", 11, "paused", None),
    "retirement": ([APPROVED, "retired|2024-04-30"], "2025-01-01", 13, "retired", None),
    "a pause still to come": ([APPROVED, "paused|2024-09-01"], "2024-08-01", 14, "active", "2024-11-30"),
    "ten days' pause": (
        [APPROVED, "paused|2024-03-01", "resumed|2024-03-11"],
        "2024-08-01",
        13,
        "active",
        "2024-08-10",
    ),
    "two pauses": (
        [APPROVED, "paused|2024-03-01", "resumed|2024-03-11", "retired|2024-05-05", "resumed|2024-05-07"],
        "2024-05-11",
        12,
        "active",
        "2024-05-12",
    ),
    "retiring while paused": (
        [APPROVED, "paused|2024-03-01", "retired|2024-03-05", "resumed|2024-03-11"],
        "2024-04-01",
        12,
        "active",
        "2024-05-10",
    ),
    "resuming what never stopped": (
        [APPROVED, "resumed|2024-03-11"],
        "2024-08-01",
        14,
        "active",
        "2024-11-30",
    ),
    "a pause before the approval": (
        ["paused|2024-01-01", "resumed|2024-01-10", APPROVED],
        "2024-01-24",
        10,
        "active",
        "2024-01-31",
    ),
    "a grant while paused": (
        [APPROVED, "paused|2024-02-01", "grant|2024-03-01|2"],
        "2024-08-01",
        13,
        "paused",
        None,
    ),
    "the end of the calendar": ([APPROVED], "9999-12-31", 448, "active", None),
}


def by_staff(*entries):
    return [
        ("2024-01-20", "Alice", sheet()),
        ("2024-08-15", "Staffer", sheet() + "".join(map(entry, entries))),
    ]


@pytest.mark.parametrize("name", CASES)
def test_standing(name, audit_history):
    entries, day, *expected = CASES[name]
    found = audit_history({"Maren": by_staff(*entries)}, as_of=date.fromisoformat(day))["Maren"]
    assert [found["earned"], found["status"], found["next_award"]] == expected


@pytest.mark.parametrize(
    ("start", "awards"),
    [
        ("2024-01-24", AWARDS),
        ("2023-12-31", ["2024-01-07", "2024-02-07", "2024-04-07", "2024-07-07", "2024-11-07", "2025-04-07"]),
    ],
)
def test_time_awards_never_drift(start, awards, audit_history):
    found = audit_history({"Maren": by_staff(f"approved|{start}")}, as_of=date(2025, 5, 1))["Maren"]
    assert [line["date"] for line in found["ledger"] if line["source"] == "time"] == awards


def test_each_line_has_its_date_amount_reason_voucher_and_link(audit_history):
    approved = sheet() + entry(APPROVED)
    granted = approved + entry("grant|2024-02-10|2|Ran the fair")
    pages = {
        "Maren": [
            ("2024-01-24", "Staffer", approved),
            ("2024-02-12", "Osric", granted),
            ("2024-02-20", "Staffer", granted + entry("grant||-1")),
        ],
        "Bell": [("2024-02-15", "Osric", plot("Maren", "name=The Bell"))],
    }
    ledger = audit_history(pages, as_of=date(2024, 2, 21), staff=["Staffer", "Osric"])["Maren"]["ledger"]
    assert [
        (x["date"], x["points"], x["reason"], x["vouched_by"], x["url"].partition("?")[2]) for x in ledger
    ] == [
        ("2024-01-24", 10, "Starting BP", "Staffer", "diff=1"),
        ("2024-01-31", 1, "Time award 1", "Staffer", "diff=1"),
        ("2024-02-10", 2, "Grant: Ran the fair", "Osric", "diff=2"),
        ("2024-02-15", 1, "Plot: The Bell", "Osric", "diff=3"),
        ("2024-02-20", -1, "Dock", "Staffer", "diff=4"),
    ]


# Each later revision's entries, a month apart from January, then the date of the grant that counts.
UNDATED = {
    "it has its revision's date": ([("Staffer", "grant||2")], "2024-01-01"),
    "correcting the amount keeps it": ([("Staffer", "grant||2"), ("Staffer", "grant||3")], "2024-01-01"),
    "putting it back keeps it": (
        [("Staffer", "grant||2"), ("Bob", ""), ("Staffer", "grant||2|Back")],
        "2024-01-01",
    ),
    "a confirmed claim keeps its own": (
        [("Alice", "grant||2"), ("Staffer", "grant||2|confirmed=y")],
        "2024-01-01",
    ),
    "what replaces a claim does not": ([("Alice", "grant||9"), ("Staffer", "grant||2")], "2024-02-01"),
    "the note tells which of two stayed": (
        [("Staffer", "grant||2|A"), ("Staffer", "grant||2|A;grant||2|B"), ("Staffer", "grant||2|B")],
        "2024-02-01",
    ),
}


@pytest.mark.parametrize("name", UNDATED)
def test_an_undated_entry(name, audit_history):
    edits, day = UNDATED[name]
    revisions = [
        (f"2024-{month:02}-01", user, sheet() + "".join(map(entry, filter(None, entries.split(";")))))
        for month, (user, entries) in enumerate(edits, 1)
    ]
    ledger = audit_history({"Maren": revisions})["Maren"]["ledger"]
    assert [line["date"] for line in ledger if line["source"] == "grant"] == [day]


def test_an_opening_replaces_plots_too(audit_history):
    pages = {
        "Maren": by_staff("opening|2024-05-12|30"),
        "Log": [("2024-08-20", "Staffer", plot("Maren") + plot("Maren", "name=Fair|date=2024-05-13"))],
    }
    assert [line["source"] for line in audit_history(pages)["Maren"]["ledger"]] == ["opening", "plot"]


def test_house_rules_set_the_clock(audit_history):
    rules = '[ffad.earning]\nstart = "page-creation"\ngaps = "fixed"\nstarting = 5\nper_award = 2'
    found = audit_history({"Maren": by_staff("approved|2024-04-01")}, rules=rules, as_of=date(2024, 4, 1))[
        "Maren"
    ]
    assert (found["earned"], found["next_award"]) == (5 + 3 * 2, "2024-04-27")


def test_a_plain_file_is_taken_as_written(audit_text):
    found = audit_text(sheet() + entry(APPROVED) + entry("grant||2") + plot("Wren"), as_of=date(2024, 8, 1))
    assert (found["earned"], found["history"], codes(found)) == (17, "none", [])
