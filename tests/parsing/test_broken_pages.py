"""What is wrong with how a page is written reaches the report, and stops the counts."""

from tests.support.bot import codes

SHEET = "{{FFaD sheet\n| race = [[Fae]]\n| combat = 2 <!-- max -->\n}}"
MISHAPS = {
    "No brace": ("\n}}", "\n}", "broken-template", 1),
    "Open link": ("]]", "]", "broken-template", 2),
    "Open comment": (" -->", "", "broken-template", 3),
    "Misnamed": ("sheet", "Sheet", "broken-template", 1),
    "No pipe": ("\n| combat", "\ncombat", "swallowed-field", 3),
    "No rank": ("= 2", "= lots", "unreadable-value", 3),
    "Too deep": ("= 2", "= " + "{{a|" * 50, "page-refused", 1),
}


def test_a_character_whose_sheet_breaks_is_reported_and_gets_no_counts(wiki, bot):
    for title, (old, new, *_) in MISHAPS.items():
        wiki["Alice"].save(title, SHEET)
        wiki["Alice"].replace(title, old, new)
    wiki["Alice"].save("Whole", SHEET)

    sheets = bot.sheets()
    for title, (*_, code, line) in MISHAPS.items():
        sheet = sheets[title]
        assert (codes(sheet), sheet["findings"][0]["line"], sheet["spent"]) == ([code], line, None), title
    bot.apply("award")
    assert {edit["title"] for edit in wiki.edits_by()} & set(sheets) == {"Whole"}


def test_a_field_given_twice_in_an_entry_is_a_warning(audit_text):
    entries = "{{BP entry|approved|2024-01-24}}{{BP entry|paused|2024-01-25}}"
    sheet = audit_text(SHEET + entries + "\n{{BP entry|grant|2024-01-24|bp=1|bp=2}}")
    assert (sheet["earned"], codes(sheet), sheet["findings"][0]["line"]) == (12, ["given-twice"], 5)
