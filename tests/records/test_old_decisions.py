"""Decisions that the links of format 2 saved still hold, also once an import has changed every id.

Each entry here is what that release offered for the history above it.
"""

from datetime import UTC, datetime

import pytest

from tests.support.bot import by_title, codes
from tests.support.story import APPROVED, SIGNED, PaperWiki, entry, plot, sheet

CAST = ["Maren", "Osk", "Wren", "Pip", "Sable", "Grist"]


def a_claim_for_many(wiki):
    wiki["Alice"].save("Bell", plot(", ".join(CAST)))
    fields = (
        "note=Accept, pay all 6. 6 names in the plots on this page wait for staff. The first, in the plot"
        " “Bell”, was saved on 2024-05-12 by Alice. They are Maren, Osk, Wren, Pip, Sable and "
        "Gr…|item=all-295059f8dcadd72b78a0"
    )
    return "Bell", fields, 11


def a_misspelt_name(wiki):
    wiki["Staffer"].save("Bell", plot("[[Marin]]"))
    fields = (
        "note=Accept, pay Maren. The name “Marin” in the plot “Bell” matches no character. The nearest is"
        " “Maren”.|item=13-0-272103c9f0f84f2278de-13-1"
    )
    return "Bell", fields, 11


def a_plot_is_redated(wiki):
    wiki["Staffer"].save("Bell", plot("[[Maren]]"))
    wiki["Alice"].replace("Bell", "2024-05-12", "2024-05-11")
    fields = (
        "note=Accept “Bell”, dated 2024-05-11. The plot “Bell” was changed on 2024-05-12 by "
        "Alice.|item=13-0-41d1fdaf4f527ac12663"
    )
    return "Bell", fields, 11


def a_plot_is_removed(wiki):
    wiki["Staffer"].save("Bell", plot("[[Maren]]"))
    wiki["Alice"].save("Bell", "It never rang.")
    fields = (
        "note=Accept, stop paying the whole cast. The plot “Bell” was removed on 2024-05-12 by "
        "Alice.|item=13-0-a7b6871899a7e603037c"
    )
    return "Bell", fields, 10


def a_rule_is_broken(wiki):
    wiki["Alice"].save("Maren", f"{sheet('combat=3')}\n{APPROVED}")
    fields = "note=Accept as an exception. Combat is +3, but a skill stops at +2.|item=32cd2249f1e15b9782db-1"
    return "Maren", fields, 10


def two_grants_are_dated_far_ahead(wiki):
    accept = "note=Accept the date. Staff's entry, a grant of +%d BP dated 2031-01-01, lies more than a year"
    accept += " ahead, and does nothing until then.|item=%s"
    for points in (2, 3):
        wiki["Staffer"].append("Maren", entry(f"grant|2031-01-01|{points}"))
    wiki["Staffer"].append("Maren", entry(f"type=accepted|{accept % (2, '5090f7b58e14eaf06cdd')}{SIGNED}"))
    return "Maren", accept % (3, "a6e27ef3af759f73709d"), 10


def six_characters(shift):
    wiki = PaperWiki(datetime(2024, 5, 12, tzinfo=UTC))
    for number in range(shift):
        wiki["Bob"].save("Welcome", f"Edit {number} shifts the ids.")
    for title in CAST:
        wiki["Alice"].save(title, sheet())
        wiki["Staffer"].append(title, APPROVED)
    return wiki


@pytest.mark.parametrize("shift", [0, 3])
@pytest.mark.parametrize(
    "history",
    [
        a_claim_for_many,
        a_misspelt_name,
        a_plot_is_redated,
        a_plot_is_removed,
        a_rule_is_broken,
        two_grants_are_dated_far_ahead,
    ],
)
def test_an_old_acceptance_settles_its_question(history, shift, tmp_path):
    page, fields, earned = history(wiki := six_characters(shift))
    wiki["Staffer"].append(page, f"{{{{BP entry|type=accepted|{fields}|confirmed=~~~~}}}}")
    report = wiki.audit(tmp_path, as_of=wiki.now.date())
    maren = by_title(report)["Maren"]
    assert (maren["earned"], codes(maren), report["findings"]) == (earned, [], [])
