"""What is wrong with how a page is written reaches the report, and stops the counts."""

import pytest

from tests.support.bot import codes

SHEET = "{{FFaD sheet\n| race = [[Fae]]\n| combat = 2 <!-- max -->\n}}"
MISHAPS = {
    "No brace": ("\n}}", "\n}", "broken-template", 4),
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


AT_THE_END = "Add }} after the last field, which seems to end with"
LONG_SHEET = """Wren is a fox :-}
{{FFaD sheet
| name = Wren
| powers =
* {{Power|name=Rally}}
* {{Power|name=Shout|cost=1}}
| story = She wrote {sic} and left :-}

Later she came back.
| combat = 2 <!-- max -->
| languages = [[Trade]]
}}
{{BP entry|approved|2024-01-24}}
{{BP entry
| type = paused
| date = 2024-02-01
}}
{|
| style="color:red" | a
|}
More about Wren."""


@pytest.mark.parametrize(
    ("whole", "broken", "line", "field", "fix"),
    [
        ("Rally}}", "Rally}", 5, "powers", "Add a second } to “* {{Power|name=Rally}”."),
        ("Rally}}", "Rally", 5, "powers", "Add }} at the end of the template “{{Power”."),
        ("cost=1}}", "cost=1", 6, "powers", "Add }} at the end of the template “{{Power”."),
        ("{{Power|name=Shout", "{Power|name=Shout", 6, "powers", "Add a second { to “{Power”."),
        ("]]\n}}", "]]\n}", 12, "languages", "Add a second } to the } that stands on a line of its own."),
        ("]]\n}}", "]]", 11, "languages", f"{AT_THE_END} “| languages = [[Trade]]”."),
        ("[[Trade]]", "[[Trade]", 11, "languages", "Close the link “[[Trade]” with ]]."),
        (" -->", "", 10, "combat", "End the comment with -->."),
        ("01-24}}", "01-24}", 13, None, "Add a second } to “{{BP entry|approved|2024-01-24}”."),
        ("01-24}}", "01-24", 13, None, AT_THE_END + " “{{BP entry|approved|2024-01-24”."),
        ("02-01\n}}", "02-01", 16, "date", f"{AT_THE_END} “| date = 2024-02-01”."),
    ],
)
def test_broken_markup_is_reported_where_it_is(whole, broken, line, field, fix, audit_text):
    assert codes(audit_text(LONG_SHEET)).count("broken-template") == 0
    findings = audit_text(LONG_SHEET.replace(whole, broken))["findings"]
    first = next(finding for finding in findings if finding["code"] == "broken-template")
    assert (first["line"], first["field"], first["fix"]) == (line, field, fix)
