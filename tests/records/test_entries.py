"""An entry counts by who saved it."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support.cases import START, Case, alice, bob, bot, play_on_paper, play_on_wiki, staff
from tests.support.story import SIGNED, entry, sheet

GRANT, BIG = entry("grant|2024-03-01|2"), entry("grant|2024-03-01|20")
DOCK = entry("grant|2024-04-01|-3")
SANDBOX = "User:Bob/Osk"
CLAIM, ALTERED = ["pending-claim"], ["entry-altered"]
granted, docked = staff.append(GRANT), staff.append(DOCK)
confirm = staff.replace("|2}}", f"|2{SIGNED}}}}}")
unclear = staff.append(entry("grant|1/4/2024|-3"))
MISSING = ["sheet-missing"]
unsheet, categorize = alice.replace(sheet("combat=1"), "Gone."), staff.append("[[Category:Stubs]]")
clear_osk = bob.save("", on="Osk"), staff.append("[[Category:Stubs]]", on="Osk")
WAIVER = entry("waiver|code=entry-altered")

ON_A_WIKI = [
    Case("staff add an entry", [granted], 12),
    Case("staff change it", [granted, staff.replace("|2}}", "|3}}")], 13),
    Case("staff remove it", [granted, staff.replace(GRANT, "")], 10),
    Case("staff replace it with a remark", [granted, staff.replace(GRANT, "Gone.")], 12, ALTERED, pasted=10),
    Case("a player adds one", [alice.append(GRANT)], 10, CLAIM, pasted=12),
    Case("a player copies one", [granted, alice.append(GRANT)], 12, CLAIM, pasted=14),
    Case("a later staff edit confirms nothing", [alice.append(BIG), granted], 12, CLAIM),
    Case(
        "a player types a signature",
        [alice.append(entry("grant||2|confirmed=[[User:Staffer]]"))],
        10,
        CLAIM,
        12,
    ),
    Case("a player changes one", [granted, alice.replace(GRANT, BIG)], 12, ALTERED, pasted=30),
    Case("a player removes a dock", [docked, alice.replace(DOCK, "")], 7, ALTERED, pasted=10),
    Case("staff revert tampering", [granted, alice.replace(GRANT, BIG), staff.revert(2)], 12),
    Case(
        "staff's revert brings back a claim", [alice.append(BIG), bob.save("Boo"), staff.revert(2)], 10, CLAIM
    ),
    Case("a player's revert is an edit", [granted, staff.replace(GRANT, ""), alice.revert(2)], 10, CLAIM),
    Case("the author is hidden", [granted, staff.hide(2, "user")], 10, CLAIM, pasted=12),
    Case("the text is hidden", [granted, alice.append("Hi"), staff.hide(2)], 10, CLAIM, pasted=12),
    Case("a hidden text was a player's", [alice.append(GRANT), staff.append("Hi"), staff.hide(2)], 10, CLAIM),
    Case("the bot is not staff", [bot.append(GRANT)], 10, CLAIM),
    Case("a move takes the history along", [granted, alice.move("Wren")], {"Wren": 12}),
    Case(
        "staff's move confirms nothing",
        [alice.append(BIG), staff.move("Wren")],
        {"Wren": 10},
        {"Wren": CLAIM},
    ),
    Case("a player blanks the page", [docked, bob.save("")], 7, [*ALTERED, *ALTERED, "sheet-missing"]),
]

ON_PAPER = [
    Case("a field is given twice", [staff.append(entry("grant|bp=1|bp=2"))], 12, ["given-twice"]),
    Case("staff strike one out", [granted, staff.replace(GRANT, f"<s>{GRANT}</s>")], 12, ALTERED, pasted=10),
    Case("a player strikes one out", [docked, alice.replace(DOCK, f"<s>{DOCK}</s>")], 7, ALTERED),
    Case("two alike in one edit are two", [staff.append(GRANT * 2)], 14),
    Case("staff remove one of two alike", [staff.append(GRANT * 2), staff.replace(GRANT, "")], 12),
    Case(
        "layout means nothing",
        [granted, alice.replace(GRANT, entry("bp = +2\n|date=1 March 2024|type=Grant"))],
        12,
    ),
    Case("a note means nothing", [granted, alice.replace("|2}}", "|2|note=Well earned}}")], 12),
    Case("order means nothing", [granted, docked, alice.save(f"{DOCK}\n{GRANT}\n{START}")], 9),
    Case("staff edit a claim's note", [alice.append(GRANT), staff.replace("|2}}", "|2|Hm}}")], 10, CLAIM),
    Case(
        "staff correct a claim's amount", [alice.append(BIG), staff.replace(BIG, GRANT)], 10, CLAIM, pasted=12
    ),
    Case("staff remove a claim", [alice.append(BIG), staff.replace(BIG, "No.")], 10),
    Case("a player withdraws a claim", [alice.append(BIG), alice.replace(BIG, "")], 10),
    Case(
        "a confirmed claim is changed",
        [alice.append(GRANT), confirm, alice.replace("|2|", "|9|")],
        12,
        ALTERED,
    ),
    Case("a confirmation is deleted", [alice.append(GRANT), confirm, alice.revert(2)], 12),
    Case("confirming staff's own pays once", [granted, confirm], 12),
    Case(
        "staff remove the original of a copy",
        [granted, alice.append(GRANT), staff.replace(GRANT, "")],
        12,
    ),
    Case("the copy goes with it", [granted, alice.append(GRANT), staff.save(START)], 10),
    Case("a player puts one back", [granted, bob.replace(GRANT, ""), alice.append(f"Back: {GRANT}")], 12),
    Case("it is put back twice", [granted, bob.replace(GRANT, ""), alice.append(GRANT * 2)], 12, CLAIM),
    Case(
        "staff correct a change",
        [granted, alice.replace(GRANT, BIG), staff.replace("|20}}", "|3}}")],
        12,
        ALTERED,
        13,
    ),
    Case(
        "staff remove a forged version",
        [docked, alice.replace("|-3", "|3"), staff.save(f"{START} No.")],
        7,
        ALTERED,
        10,
    ),
    Case("a player comments one out", [docked, alice.replace(DOCK, f"<!--{DOCK}-->")], 7, ALTERED),
    Case("a player garbles one", [docked, alice.replace("2024-04-01", "soon")], 7, ALTERED),
    Case(
        "a player breaks its braces", [docked, alice.replace("-3}}", "-3}")], 7, [*ALTERED, "broken-template"]
    ),
    Case("an unreadable claim hides no total", [alice.append(entry("grant||lots"))], 10, CLAIM),
    Case(
        "staff put one back, and withdraw it",
        [granted, alice.replace(GRANT, ""), granted, staff.replace(GRANT, "")],
        10,
    ),
    Case(
        "a revert restores the latest revision of that text",
        [docked, alice.revert(1), bob.save("Boo"), staff.revert(1)],
        7,
        ALTERED,
    ),
    Case("staff take back their own entry", [granted, staff.revert(1)], 10),
    Case("staff bring it back", [granted, staff.revert(1), staff.revert(2)], 12),
    Case(
        "closing a comment does not vouch for what it hid",
        [alice.append(f"<!-- {BIG}"), staff.replace("<!--", "<!-- -->")],
        10,
        CLAIM,
    ),
    Case("an entry in #if", [alice.append(f"{{{{#if:|{BIG}}}}}"), staff.save(f"{START}\n{BIG}")], 10, CLAIM),
    Case("staff's entry cannot be read", [staff.append(entry("grant|March|2"))], None, ["unreadable-entry"]),
    Case(
        "a player corrects it",
        [staff.append(entry("grant|March|2")), alice.replace("March", "2024-03-01")],
        None,
        [*ALTERED, "unreadable-entry"],
        pasted=12,
    ),
    Case("a player removes it", [unclear, alice.revert(1)], None, [*ALTERED, "unreadable-entry"]),
    Case(
        "staff write another",
        [unclear, alice.revert(1), granted],
        None,
        [*ALTERED, "unreadable-entry"],
        pasted=12,
    ),
    Case("staff accept its removal", [unclear, alice.revert(1), staff.append(WAIVER)], 10),
    Case(
        "an earlier waiver accepts nothing",
        [staff.append(WAIVER), unclear, alice.revert(2)],
        None,
        [*ALTERED, "unreadable-entry"],
    ),
    Case("an entry far ahead", [staff.append(entry("grant|2124-03-01|2"))], 10, ["future-entry"], pasted=10),
    Case(
        "an entry months ahead",
        [staff.append(entry(f"paused|{datetime.now(UTC).date() + timedelta(300)}"))],
        10,
    ),
    Case(
        "a revision that is refused is a gap",
        [alice.append(BIG + "{{a|" * 9_000), staff.save(f"{START}\n{BIG}")],
        10,
        CLAIM,
    ),
    Case("a player moves it out of sight", [docked, bob.move("Help:Maren")], {"Help:Maren": 7}),
    Case("staff move it out of the game", [staff.move("Help:Maren")], {}),
    Case("a player clears a sandbox", [bob.save(sheet(), on=SANDBOX), bob.save("Done.", on=SANDBOX)], 10),
    Case(
        "someone else clears it",
        [bob.save(sheet(), on=SANDBOX), alice.save("", on=SANDBOX)],
        {"Maren": 10, SANDBOX: 10},
        {SANDBOX: ["sheet-missing"]},
    ),
    Case(
        "a player clears an approved sheet there",
        [
            bob.save(sheet(), on=SANDBOX),
            staff.append(entry("approved"), on=SANDBOX),
            bob.save("", on=SANDBOX),
        ],
        {"Maren": 10, SANDBOX: 10},
        {SANDBOX: [*ALTERED, "sheet-missing"]},
    ),
    Case(
        "a player redirects the template",
        [docked, bob.save("#REDIRECT [[Template:TP]]", on="Template:BP entry")],
        7,
    ),
    Case("or the other way", [docked, bob.save("#REDIRECT [[Template:BP entry]]", on="Template:TP")], 7),
    Case(
        "or to a sheet's", [docked, bob.save("#REDIRECT [[Template:FFaD sheet]]", on="Template:D6 sheet")], 7
    ),
    Case("staff close the page", [staff.save("Gone.")], {}),
    Case("or remove a broken sheet", [bob.replace("=1}}", "=1"), staff.save("Gone.")], {}),
    Case("or redirect a blanked page", [bob.save(""), staff.save("#REDIRECT [[Lost]]")], {}),
    Case("a category closes nothing", [unsheet, categorize], 10, MISSING, pasted={}),
    Case("nor on a blanked page", [bob.save(""), categorize], 10, [*ALTERED, *MISSING]),
    Case("nor does blanking spam", [bob.save("Spam"), staff.save("")], 10, [*ALTERED, *MISSING]),
    Case(
        "nor closing a player's comment",
        [bob.save(f"<!--{START}"), staff.append("<!-- Checked -->")],
        10,
        [*ALTERED, *MISSING],
    ),
    Case("retiring a blanked page closes it", [bob.save(""), staff.append(entry("retired"))], {}),
    Case("any edit closes a cleared draft", [bob.save(sheet(), on="Osk"), *clear_osk], 10),
    Case(
        "moving a blanked page does not close it",
        [bob.save(""), staff.move("Wren")],
        {"Wren": 10},
        {"Wren": [*ALTERED, "sheet-missing"]},
    ),
    Case(
        "a sheet is pasted to a new page",
        [granted, alice.save(f"{START}\n{GRANT}", on="Wren")],
        {"Maren": 12, "Wren": 10},
        {"Wren": CLAIM * 2},
    ),
    Case(
        "a player changes the system",
        [alice.replace("FFaD sheet|combat=1", "D6 sheet")],
        None,
        ["system-changed"],
    ),
]


@pytest.mark.parametrize("case", ON_A_WIKI + ON_PAPER, ids=repr)
def test_on_paper(case, tmp_path):
    play_on_paper(case, tmp_path)


def test_on_a_real_wiki_and_its_export(wiki, tmp_path):
    play_on_wiki(ON_A_WIKI, wiki, tmp_path)


def test_a_missing_sheet_is_no_longer_the_players_error_once_staff_have_edited_the_page(audit_history):
    edits = [("2024-01-20", "Staffer", START), ("2024-02-01", "Alice", entry("approved"))]
    tidied = [*edits, ("2024-03-01", "Staffer", f"{entry('approved')} [[Category:Stubs]]")]
    redirected = [
        ("2024-02-01", "Bob", "#REDIRECT [[Lost]]"),
        ("2024-03-01", "Staffer", "#REDIRECT [[Found]]"),
    ]
    sheets = audit_history({"Maren": edits, "Osk": tidied, "Wren": [edits[0], *redirected]})
    assert [sheet["verdict"] for sheet in sheets.values()] == ["error", "review", "review"]


@pytest.mark.parametrize(
    ("author", "dated", "earned"),
    [
        ("Alice", "grant|2024-03-01|50", 0),
        ("Alice", f"grant|2024-03-01|50{SIGNED}", 50),
        ("Alice", "grant|2024-02-14|50", 50),
        ("Staffer", "grant|2024-03-01|50", 50),
    ],
)
def test_spelling_out_the_date_that_a_claim_had_does_not_confirm_it(audit_history, author, dated, earned):
    edits = [
        ("2024-01-20", "Staffer", START),
        ("2024-03-01", author, START + entry("grant||50")),
        ("2024-03-09", "Staffer", START + entry(dated.replace("~~~~", "Staffer"))),
    ]
    ledger = audit_history({"Maren": edits})["Maren"]["ledger"]
    assert sum(line["points"] for line in ledger if line["source"] == "grant") == earned
