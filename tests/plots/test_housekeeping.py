"""Staff who undo, mend or uncomment a plot neither confirm a player's names nor withdraw their own."""

import pytest

from tests.support.cases import Case, alice, bob, play_on_paper, play_on_wiki, staff
from tests.support.story import plot, sheet

BELL, BOTH = plot("[[Maren]]"), plot("[[Maren]], [[Osk]]")
FAIR = plot("[[Osk]]", "name=Fair|date=2024-06-01")
OSK_WAITS = {"Maren": 11, "Osk": 10}, {"Osk": ["plot-claim"]}
BOTH_PAID = {"Maren": 11, "Osk": 11}


def edits(*steps):
    """Osk gets a sheet, and then each person in turn saves a text on the page Bell."""
    return [bob.save(sheet(), on="Osk"), *(who.save(text, on="Bell") for who, text in steps)]


ON_A_WIKI = [
    Case(
        "staff undo a wipe after another edit",
        edits(
            (staff, BELL), (bob, BOTH), (bob, "Gone."), (alice, "Gone.\n\nMore."), (staff, f"{BOTH}\n\nMore.")
        ),
        *OSK_WAITS,
        pasted=BOTH_PAID,
    ),
    Case(
        "staff add the brace to a player's plot",
        edits((staff, BELL), (bob, f"{BELL}\n{FAIR[:-1]}"), (staff, f"{BELL}\n{FAIR}")),
        *OSK_WAITS,
    ),
    Case(
        "staff's comment closes one that a player opened",
        edits((staff, BELL), (bob, f"<!--\n{BELL}"), (staff, f"<!--\n{BELL}\n<!-- To do -->")),
        {"Maren": 11, "Osk": 10},
        ["plot-altered"],
    ),
]

ON_PAPER = [
    Case(
        "staff undo the wipe of a player's own plot",
        edits(
            (staff, BELL),
            (bob, f"{BELL}\n{FAIR}"),
            (bob, "Gone."),
            (alice, "Gone.\n\nMore."),
            (staff, f"{BELL}\n{FAIR}\n\nMore."),
        ),
        *OSK_WAITS,
    ),
    Case(
        "staff undo the emptying of a cast",
        edits(
            (staff, BELL),
            (bob, BOTH),
            (bob, plot("")),
            (alice, f"{plot('')}\n\nMore."),
            (staff, f"{BOTH}\n\nMore."),
        ),
        *OSK_WAITS,
    ),
    Case(
        "staff uncomment a player's plot",
        edits((staff, BELL), (bob, f"{BELL}\n<!-- {FAIR} -->"), (staff, f"{BELL}\n{FAIR}")),
        *OSK_WAITS,
    ),
    Case(
        "staff uncomment a player's name",
        edits((staff, BELL), (bob, plot("[[Maren]]<!--, [[Osk]]-->")), (staff, BOTH)),
        *OSK_WAITS,
        pasted=BOTH_PAID,
    ),
    Case(
        "staff unstrike a player's name",
        edits((staff, BELL), (bob, plot("[[Maren]], <s>[[Osk]]</s>")), (staff, BOTH)),
        *OSK_WAITS,
    ),
    Case(
        "staff correct a field that a player misspelt",
        edits((staff, BELL), (bob, BELL + FAIR.replace("characters", "charcters")), (staff, BELL + FAIR)),
        *OSK_WAITS,
    ),
    Case(
        "staff move a player's name into the cast from a field that is not read",
        edits((staff, BELL), (bob, plot("[[Maren]]|[[Osk]]")), (staff, BOTH)),
        *OSK_WAITS,
    ),
    Case(
        "staff mend a plot that its player confirmed",
        edits((staff, BELL), (bob, BOTH[:-2] + "|confirmed=yes}"), (staff, BOTH[:-2] + "|confirmed=yes}}")),
        *OSK_WAITS,
    ),
    Case(
        "staff's find-and-replace reaches a player's confirmation",
        edits(
            (staff, BELL),
            (bob, plot("Maren, Osk|confirmed=[[Gift]]")),
            (staff, plot("Maren, Osk|confirmed=[[Gift shop]]")),
        ),
        *OSK_WAITS,
    ),
    Case(
        "a player comments out staff's name, and staff close the comment",
        edits(
            (staff, BOTH), (bob, plot("[[Maren]]<!--, [[Osk]]")), (staff, plot("[[Maren]]<!--, [[Osk]]-->"))
        ),
        BOTH_PAID,
        {"Osk": ["plot-altered"]},
    ),
    Case(
        "staff undo their own rollback of a player's plot",
        edits(
            (staff, BELL),
            (bob, f"{BELL}\n{FAIR}"),
            (staff, BELL),
            (alice, f"More.\n{BELL}"),
            (staff, f"More.\n{BELL}\n{FAIR}"),
        ),
        *OSK_WAITS,
    ),
    Case("staff uncomment their own plot", edits((staff, f"<!-- {BOTH} -->"), (staff, BOTH)), BOTH_PAID),
    Case(
        "staff write a plot for a name that a player once withdrew",
        edits((staff, BELL), (bob, BOTH), (bob, BELL), (staff, f"{BELL}\n{FAIR}")),
        BOTH_PAID,
    ),
]


@pytest.mark.parametrize("case", ON_A_WIKI + ON_PAPER, ids=repr)
def test_on_paper(case, tmp_path):
    play_on_paper(case, tmp_path)


def test_on_a_real_wiki_and_its_export(wiki, tmp_path):
    play_on_wiki(ON_A_WIKI, wiki, tmp_path)
