"""A name in a plot means whoever had it when staff wrote it."""

import pytest

from tests.support.cases import START, Case, alice, bob, play_on_paper, play_on_wiki, staff
from tests.support.story import APPROVED, SIGNED, PaperWiki, plot, sheet

UNKNOWN, REDIRECT, MOVE = {None: ["unknown-character"]}, ["redirect-claim"], ["move-claim"]
osk, rename = bob.save(sheet(), on="Osk"), alice.move("Wren")
new_maren, approve = bob.save(sheet("craft=1")), staff.append(APPROVED)
called_thistle = staff.replace("combat=1", "name=Thistle|combat=1"), approve
namesake = bob.save(sheet("name=Thistle"), on="Osk"), staff.append(APPROVED, on="Osk")


def cast(name, on="Bell"):
    return staff.save(plot(f"[[{name}]]", f"date=2024-05-{10 + ord(on[0]) % 10}"), on=on)


def to(title):
    return f"#REDIRECT [[{title}]]"


ON_A_WIKI = [
    Case("a name matches nobody", [cast("Marn")], 10, UNKNOWN, pasted=11),
    Case("a character is moved twice", [cast("Maren"), rename, alice.move("Osk", on="Wren")], {"Osk": 11}),
    Case("staff write the old title", [rename, cast("Maren")], {"Wren": 11}),
    Case("a move leaves no redirect", [cast("Maren"), staff.move("Wren", noredirect=True)], {"Wren": 11}),
    Case("staff save a redirect", [cast("Marn"), staff.save(to("Maren"), on="Marn")], 11),
    Case("a player saves a redirect", [cast("Marn"), alice.save(to("Maren"), on="Marn")], 10, REDIRECT, 11),
    Case(
        "a player retargets a move's redirect",
        [osk, cast("Maren"), rename, bob.save(to("Osk"))],
        {"Wren": 11, "Osk": 10},
        {"Wren": REDIRECT, "Osk": REDIRECT},
        pasted={"Wren": 10, "Osk": 11},
    ),
    Case(
        "a player moves onto a name",
        [cast("Marn"), alice.move("Marn")],
        {"Marn": 10},
        {"Marn": MOVE},
        {"Marn": 11},
    ),
    Case("and moves back", [cast("Marn"), alice.move("Marn"), alice.move("Maren", on="Marn")], 10, MOVE),
    Case("a page goes and comes back", [cast("Maren"), rename, alice.move("Maren", on="Wren")], 11),
]

ON_PAPER = [
    Case("both titles are in the cast", [rename, staff.save(plot("Maren, Wren"), on="Bell")], {"Wren": 11}),
    Case("a title is in another case", [cast("MAREN")], 11),
    Case("the approved name", [*called_thistle, cast("Thistle")], 11),
    Case(
        "a name that was not approved",
        [alice.replace("|combat", "|name=Thistle|combat"), cast("Thistle")],
        10,
        UNKNOWN,
    ),
    Case(
        "a player changes the approved name",
        [*called_thistle, cast("Thistle"), alice.replace("Thistle", "Wren")],
        11,
    ),
    Case("a new approval does not take up an old name", [cast("Thistle"), *called_thistle], 10, UNKNOWN),
    Case(
        "two have the approved name",
        [*called_thistle, *namesake, cast("Thistle")],
        {"Maren": 10, "Osk": 10},
        UNKNOWN,
    ),
    Case(
        "a namesake comes later",
        [*called_thistle, cast("Thistle"), *namesake],
        {"Maren": 11, "Osk": 10},
    ),
    Case(
        "a draft takes that title later",
        [*called_thistle, cast("Thistle"), bob.save(sheet(), on="Thistle")],
        {"Maren": 11, "Thistle": 10},
    ),
    Case(
        "a player moves to that title later",
        [osk, *called_thistle, cast("Thistle"), bob.move("Thistle", on="Osk")],
        {"Maren": 11, "Thistle": 10},
    ),
    Case(
        "a player's redirect agrees with it",
        [*called_thistle, cast("Thistle"), bob.save(to("Maren"), on="Thistle")],
        11,
    ),
    Case(
        "a draft makes its case ambiguous",
        [cast("MAREN"), bob.save(sheet(), on="MaReN")],
        {"Maren": 11, "MaReN": 10},
    ),
    Case("the sheet is written after the plot", [cast("Osk"), osk], {"Maren": 10, "Osk": 11}),
    Case(
        "a biography is moved, and then gets a sheet",
        [
            bob.save("Born.", on="Osk"),
            cast("Osk"),
            bob.move("Wren", on="Osk"),
            bob.append(sheet(), on="Wren"),
        ],
        {"Maren": 10, "Wren": 11},
    ),
    Case(
        "a draft is moved into place, and then approved",
        [
            bob.save(sheet(), on="User:Bob/Osk"),
            cast("Osk"),
            bob.move("Osk", on="User:Bob/Osk"),
            staff.append(APPROVED, on="Osk"),
        ],
        {"Maren": 10, "Osk": 11},
    ),
    Case(
        "approving again does not confirm a move",
        [cast("Marn"), alice.move("Marn"), staff.append(APPROVED, on="Marn")],
        {"Marn": 10},
        {"Marn": MOVE},
    ),
    Case("staff move a page onto a name", [cast("Marn"), staff.move("Marn")], {"Marn": 11}),
    Case("staff write the new title", [rename, cast("Wren")], {"Wren": 11}),
    Case("a player blanks a move's redirect", [rename, cast("Maren"), bob.save("")], {"Wren": 11}),
    Case("a player moves a move's redirect", [rename, cast("Maren"), bob.move("Osk")], {"Wren": 11}),
    Case(
        "a player mends a double redirect",
        [cast("Maren"), rename, alice.move("Osk", on="Wren"), bob.save(to("Osk"))],
        {"Osk": 11},
    ),
    Case(
        "a player moves staff's redirect",
        [staff.save(to("Maren"), on="Marn"), cast("Marn"), bob.move("Osk", on="Marn")],
        11,
    ),
    Case(
        "the target of staff's redirect is moved",
        [staff.save(to("Maren"), on="Marn"), cast("Marn"), rename],
        {"Wren": 11},
    ),
    Case(
        "a player moves onto the target of staff's redirect",
        [staff.save(to("Wren"), on="Marn"), cast("Marn"), rename],
        {"Wren": 10},
        UNKNOWN,
    ),
    Case(
        "a player retargets staff's redirect",
        [osk, staff.save(to("Maren"), on="Marn"), cast("Marn"), bob.save(to("Osk"), on="Marn")],
        {"Maren": 11, "Osk": 10},
        {"Maren": REDIRECT, "Osk": REDIRECT},
    ),
    Case(
        "staff retarget a redirect",
        [osk, cast("Maren"), rename, staff.save(to("Osk"))],
        {"Wren": 10, "Osk": 11},
    ),
    Case(
        "staff's find-and-replace reaches a player's redirect",
        [cast("Marn"), alice.save(to("Maren"), on="Marn"), rename, staff.save(to("Wren"), on="Marn")],
        {"Wren": 10},
        {"Wren": REDIRECT},
        pasted={"Wren": 11},
    ),
    Case(
        "staff point a player's redirect at someone else",
        [osk, cast("Marn"), alice.save(to("Maren"), on="Marn"), staff.save(to("Osk"), on="Marn")],
        {"Maren": 10, "Osk": 10},
        {"Osk": ["redirect-claim"]},
        pasted={"Maren": 10, "Osk": 11},
    ),
    Case("staff merge two pages", [osk, cast("Osk"), staff.save(to("Maren"), on="Osk")], 11),
    Case(
        "staff's revert does not vouch for a redirect",
        [
            cast("Marn"),
            alice.save(to("Maren"), on="Marn"),
            bob.save("", on="Marn"),
            staff.revert(1, on="Marn"),
        ],
        10,
        REDIRECT,
    ),
    Case(
        "a redirect's summary pretends to be a move's",
        [
            cast("Marn"),
            alice.save(to("Maren"), on="Marn", summary="Alice moved page [[Marn001]] to [[Maren001]]"),
        ],
        10,
        REDIRECT,
    ),
    Case(
        "an edit's summary does",
        [cast("Marn"), alice.save(f"{START} Hi", summary="[[Marn001]] to")],
        10,
        UNKNOWN,
    ),
    Case(
        "redirects form a loop",
        [staff.save(to("Wren"), on="Marn"), staff.save(to("Marn"), on="Wren"), cast("Marn")],
        10,
        UNKNOWN,
    ),
    Case(
        "a draft takes over an old title",
        [cast("Maren"), rename, new_maren, cast("Maren", "Fair")],
        {"Wren": 12, "Maren": 10},
    ),
    Case(
        "staff approve it, and it has the title from then on",
        [cast("Maren"), rename, new_maren, approve, cast("Maren", "Fair"), cast("Maren", "Recap")],
        {"Wren": 11, "Maren": 12},
    ),
    Case(
        "confirming an old plot does not hand it to the new holder",
        [cast("Maren"), rename, new_maren, approve, staff.replace("}}", f"{SIGNED}}}}}", on="Bell")],
        {"Wren": 11, "Maren": 10},
    ),
    Case(
        "a title is handed on twice",
        [
            cast("Maren"),
            staff.move("Wren", noredirect=True),
            new_maren,
            cast("Maren", "Fair"),
            bob.move("Osk"),
        ],
        {"Wren": 11, "Osk": 11},
    ),
]


@pytest.mark.parametrize("case", ON_A_WIKI + ON_PAPER, ids=repr)
def test_on_paper(case, tmp_path):
    play_on_paper(case, tmp_path)


def test_the_nearest_title_is_named_and_offered_only_when_it_is_close(tmp_path):
    wiki = PaperWiki()
    wiki["Staffer"].save("Maren", sheet() + plot("Marn, Quigley"))
    findings = wiki.audit(tmp_path)["findings"]
    assert [(f["message"].partition(". ")[2], f["decisions"][0]["words"]) for f in findings] == [
        ("The nearest is “Maren”.", "Accept that “Marn” in the plot “Bell” means Maren"),
        ("The nearest is “Maren”.", "Refuse the name “Quigley” in the plot “Bell”"),
    ]


def test_on_a_real_wiki_and_its_export(wiki, tmp_path):
    play_on_wiki(ON_A_WIKI, wiki, tmp_path)


def test_a_misspelt_first_name_points_to_its_character(tmp_path):
    wiki = PaperWiki()
    wiki["Alice"].save("Maren Thistledown", sheet())
    wiki["Staffer"].save("Wren", sheet() + plot("Marren"))
    [finding] = wiki.audit(tmp_path)["findings"]
    assert finding["message"].endswith("The nearest is “Maren Thistledown”.")
