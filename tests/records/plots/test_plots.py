"""A plot pays each character that staff named, once."""

import pytest

import wikibot
from tests.support.bot import by_title, codes
from tests.support.cases import Case, alice, bob, play_on_paper, play_on_wiki, staff
from tests.support.story import SIGNED, PaperWiki, plot, sheet
from tests.support.traffic import recorded
from wikibot.records.plots import casts

BELL, BOTH = plot("[[Maren]]"), plot("[[Maren]], [[Osk]]")
NAMELESS = plot("[[Maren]]", "date=2024-05-12")
CLAIM, ALTERED, REPEATED = ["plot-claim"], ["plot-altered"], ["repeated-plot"]
osk, told = bob.save(sheet(), on="Osk"), staff.save(BELL, on="Bell")
told_of_both, nameless = staff.save(BOTH, on="Bell"), staff.save(NAMELESS, on="Bell")
join = bob.replace("[[Maren]]", "[[Maren]], [[Osk]]", on="Bell")
rename, respell = bob.move("Wren", on="Osk"), staff.replace("[[Osk]]", "[[Wren]]", on="Bell")
blank = bob.save("", on="Bell")


def pair(maren, osk):
    return {"Maren": maren, "Osk": osk}


ON_A_WIKI = [
    Case("one edit pays the cast", [osk, told_of_both], pair(11, 11)),
    Case("a player writes a plot", [alice.save(BELL, on="Bell")], 10, CLAIM, pasted=11),
    Case("a player adds a name", [osk, told, join], pair(11, 10), {"Osk": CLAIM}, pasted=pair(11, 11)),
    Case(
        "a player takes a name out",
        [osk, told_of_both, alice.replace(", [[Osk]]", "", on="Bell")],
        pair(11, 11),
        {"Osk": ALTERED},
        pasted=pair(11, 10),
    ),
    Case(
        "staff's find-and-replace reaches a player's plot",
        [osk, bob.save(plot("[[Osk]]"), on="Bell"), rename, respell],
        {"Maren": 10, "Wren": 10},
        {"Wren": CLAIM},
        pasted={"Maren": 10, "Wren": 11},
    ),
    Case("a player blanks the page", [told, blank], 11, ALTERED, pasted=10),
    Case("staff blank the page", [told, staff.save("", on="Bell")], 10),
    Case("an admin deletes the page", [told, staff.delete(on="Bell")], 10),
    Case(
        "moving its page does not repeat it",
        [nameless, staff.save(BELL, on="Recap"), alice.move("Fair", on="Bell")],
        11,
        REPEATED,
    ),
]

ON_PAPER = [
    Case(
        "a field is given twice",
        [staff.save(plot("Maren", "characters=Osk"), on="Bell")],
        11,
        {None: ["given-twice"]},
    ),
    Case("staff add a name", [osk, told, staff.save(BOTH, on="Bell")], pair(11, 11)),
    Case("staff remove a name", [osk, told_of_both, staff.replace(", [[Osk]]", "", on="Bell")], pair(11, 10)),
    Case("a name is listed twice", [staff.save(plot("[[Maren]], Maren, [[Maren|her]]"), on="Bell")], 11),
    Case(
        "a plot is told on two pages",
        [told, staff.save(plot("Maren", "name=bell"), on="Recap")],
        11,
        REPEATED,
        pasted=12,
    ),
    Case("two plots share a page", [staff.save(BELL + plot("Maren", "name=Fair"), on="Recap")], 12),
    Case("a plot stands on the sheet's page", [staff.append(BELL)], 11),
    Case(
        "a plot in the future",
        [staff.save(plot("Maren", "date=2099-01-01"), on="Bell")],
        10,
        ["future-plot"],
        10,
    ),
    Case("a plot has no cast", [staff.save("{{TP|name=Bell}}", on="Bell")], 10, {None: ["empty-cast"]}),
    Case("one name has two dates", [told, staff.save(BELL.replace("-12", "-19"), on="Recap")], 11, REPEATED),
    Case(
        "no name has two dates",
        [staff.save(NAMELESS + NAMELESS.replace("-12", "-19"), on="Bell")],
        11,
        REPEATED,
    ),
    Case(
        "staff's find-and-replace reaches their own plot",
        [osk, told_of_both, rename, respell],
        {"Maren": 11, "Wren": 11},
    ),
    Case(
        "it reaches a name that a player added",
        [osk, told, join, rename, respell],
        {"Maren": 11, "Wren": 10},
        {"Wren": CLAIM},
    ),
    Case(
        "it reaches a player's twin of staff's plot",
        [osk, told, bob.save(plot("[[Osk]]") + BELL, on="Bell"), rename, respell],
        {"Maren": 11, "Wren": 10},
        {"Wren": CLAIM},
    ),
    Case(
        "it turns staff's name into one that a player added",
        [osk, told_of_both, rename, bob.replace("[[Osk]]", "[[Osk]], [[Wren]]", on="Bell"), respell],
        {"Maren": 11, "Wren": 11},
        {"Wren": ALTERED + CLAIM},
    ),
    Case(
        "staff respell a claim and add a name",
        [
            osk,
            bob.save(plot("[[Osk]]"), on="Bell"),
            bob.move("Osk Ironhand", on="Osk"),
            staff.save(plot("Maren, Osk Ironhand"), on="Bell"),
        ],
        {"Maren": 10, "Osk Ironhand": 10},
        {"Maren": CLAIM, "Osk Ironhand": CLAIM},
    ),
    Case(
        "staff remove a claim and add a name elsewhere",
        [osk, told, bob.save(plot("Wren, Maren"), on="Bell"), told_of_both],
        pair(11, 10),
        {"Osk": CLAIM},
    ),
    Case("a plot in the Template namespace", [staff.save(BELL, on="Template:Bell")], 10),
    Case(
        "a player moves one out of there",
        [staff.save(BELL, on="Template:Bell"), alice.move("Bell", on="Template:Bell")],
        10,
    ),
    Case("a player moves one into there", [told, bob.move("Template:Bell", on="Bell")], 11),
    Case("a player copies a plot", [told, alice.save(BELL.replace("Bell", "Fair"), on="Fair")], 11, CLAIM),
    Case("a player renames it", [told, alice.replace("Bell", "Fair", on="Bell")], 11, ALTERED, pasted=11),
    Case("a player postdates it", [told, bob.replace("2024", "2099", on="Bell")], 11, ALTERED),
    Case("a player garbles its date", [told, bob.replace("2024-05-12", "May", on="Bell")], 11, ALTERED),
    Case(
        "a player rewrites its layout",
        [told, bob.save(plot("\n* Maren", "date=12 May 2024|name=bell"), on="Bell")],
        11,
    ),
    Case("staff revert a blanking", [told, blank, staff.revert(1, on="Bell")], 11),
    Case(
        "staff's revert brings back a claim",
        [osk, told, join, blank, staff.revert(2, on="Bell")],
        pair(11, 10),
        {"Osk": CLAIM},
    ),
    Case(
        "staff edit the story",
        [osk, told, join, staff.append("The end.", on="Bell")],
        pair(11, 10),
        {"Osk": CLAIM},
    ),
    Case(
        "staff edit the date",
        [osk, told, join, staff.replace("-12", "-13", on="Bell")],
        pair(11, 10),
        {"Maren": ALTERED, "Osk": ALTERED},
        pasted=pair(11, 11),
    ),
    Case(
        "staff add one name to a player's plot",
        [osk, bob.save(plot("[[Osk]]"), on="Bell"), told_of_both],
        pair(10, 10),
        {"Maren": CLAIM, "Osk": CLAIM},
        pasted=pair(11, 11),
    ),
    Case(
        "a player confirms",
        [osk, told, bob.save(BOTH.replace("}}", f"{SIGNED}}}}}"), on="Bell")],
        pair(11, 10),
        {"Osk": CLAIM},
    ),
    Case(
        "a name comes after the confirmation",
        [osk, staff.save(BELL.replace("}}", f"{SIGNED}}}}}"), on="Bell"), join],
        pair(11, 10),
        {"Osk": CLAIM},
        pasted=pair(11, 11),
    ),
    Case(
        "a player puts a twin in front of it",
        [osk, told, bob.save(f"{plot('[[Osk]]')}\n{BELL}", on="Bell")],
        pair(11, 10),
        {"Osk": CLAIM},
        pasted=pair(11, 11),
    ),
    Case(
        "staff mend the braces behind which a name was added",
        [osk, told, bob.save(BOTH[:-1], on="Bell"), staff.save(BOTH, on="Bell")],
        pair(11, 10),
        {"Osk": CLAIM},
        pasted=pair(11, 11),
    ),
    Case(
        "staff mend a cast behind which a name was added",
        [osk, told, bob.save(plot("[[Maren]], {{x}}, [[Osk]]"), on="Bell"), told_of_both],
        pair(11, 10),
        {"Osk": CLAIM},
    ),
    Case("staff mend their own braces", [staff.save(BELL[:-1], on="Bell"), told], 10, CLAIM, pasted=11),
    Case(
        "a plot is broken",
        [told, bob.save(BELL[:-1], on="Bell")],
        11,
        {"Maren": ALTERED, None: ["unreadable-plot"]},
    ),
    Case(
        "a player corrects staff's unreadable date",
        [staff.save(plot("[[Maren]]", "name=Bell|date=May"), on="Bell"), alice.save(BELL, on="Bell")],
        None,
        {"Maren": [*ALTERED, "unreadable-plot"], None: ["unreadable-plot"]},
        pasted=11,
    ),
    Case(
        "a player's plot cannot be read",
        [alice.save(plot("Maren", "date=May"), on="Bell")],
        10,
        {"Maren": CLAIM, None: ["unreadable-plot"]},
    ),
    Case("a nameless plot is blanked", [nameless, blank], 11, ALTERED, pasted=10),
    Case(
        "a name with markup is blanked",
        [staff.save(plot("Maren", "name=Bell &#124; [1] &amp; co's"), on="Bell"), blank],
        11,
        ALTERED,
        10,
    ),
    Case(
        "a player moves a plot onto another's name",
        [staff.save(NAMELESS, on="Fair"), staff.save(BELL, on="Recap"), bob.move("Bell", on="Fair")],
        12,
    ),
    Case(
        "staff retell a plot by its new title",
        [staff.save(NAMELESS, on="Fair"), bob.move("Bell", on="Fair"), staff.save(BELL, on="Recap")],
        11,
        REPEATED,
    ),
    Case(
        "a title is used for one plot after another",
        [nameless, staff.move("Fair", on="Bell"), nameless],
        11,
        CLAIM,
        12,
    ),
]


@pytest.mark.parametrize("case", ON_A_WIKI + ON_PAPER, ids=repr)
def test_on_paper(case, tmp_path):
    play_on_paper(case, tmp_path)


def test_on_a_real_wiki_and_its_export(wiki, tmp_path):
    play_on_wiki(ON_A_WIKI, wiki, tmp_path)


def test_a_players_plot_that_names_everyone_tells_staff_once(tmp_path):
    wiki, heroes = PaperWiki(upgraded=True), [f"Hero {number}" for number in range(30)]
    for hero in heroes:
        wiki["Alice"].save(hero, sheet())
    wiki["Staffer"].save("Bell", plot(heroes[0]))
    wiki["Bob"].save("Bell", plot(", ".join(heroes)))
    report = wiki.audit(tmp_path)
    assert [(s["earned"], codes(s)) for s in report["sheets"]] == [(11, []), *[(10, [])] * 29]
    [finding] = report["findings"]
    assert (finding["code"], finding["page"]) == ("plot-claim", "Bell")
    assert all(hero in finding["decisions"][0]["words"] for hero in heroes[1:])

    wiki["Staffer"].append("Bell", finding["paste"])
    report = wiki.audit(tmp_path)
    assert ({s["earned"] for s in report["sheets"]}, report["findings"]) == ({11}, [])


def test_junk_names_cost_no_requests_before_or_after_a_rollback(wiki):
    def requests():
        wikibot.audit(wiki=wiki.api)
        with recorded(wiki) as traffic:
            assert by_title(wikibot.audit(wiki=wiki.api))["Maren"]["earned"] == 11
        return len([asked for asked in traffic if "titles" in asked])

    wiki["Alice"].save("Maren", sheet())
    wiki["Staffer"].save("Bell", BELL)
    usual = requests()
    for stem in "AB":
        wiki["Bob"].save("Bell", plot(", ".join(f"{stem}{number}" for number in range(150))))
    assert requests() == usual
    wiki["Staffer"].save("Bell", BELL)
    assert requests() == usual


def test_a_bug_in_reading_one_plot_is_reported_and_costs_nobody_a_point(tmp_path, monkeypatch):
    read_plot, wiki = casts.read_plot, PaperWiki(upgraded=True)
    monkeypatch.setattr(
        casts, "read_plot", lambda use, words: 1 / 0 if "Osk" in str(use) else read_plot(use, words)
    )
    wiki["Alice"].save("Maren", sheet())
    wiki["Staffer"].save("Bell", BELL)
    wiki["Bob"].save("Bell", BOTH)
    wiki["Bob"].save("Fair", BOTH)
    report = wiki.audit(tmp_path)
    assert report["sheets"][0]["earned"] == 11
    assert [finding["message"] for finding in report["findings"]] == [
        f"The plot “{page}” cannot be read: a bug in the bot stopped it (ZeroDivisionError)."
        for page in ("Bell", "Fair")
    ]


def test_staff_are_told_once_that_a_large_plot_was_removed(tmp_path):
    wiki, cast = PaperWiki(upgraded=True), [f"Hero {number}" for number in range(6)]
    for title in cast:
        wiki["Alice"].save(title, sheet())
    wiki["Staffer"].save("Bell", plot(", ".join(cast), "name=Bell|bp=2"))
    wiki["Bob"].save("Bell", "")
    report = wiki.audit(tmp_path)
    assert [(found["earned"], codes(found)) for found in report["sheets"]] == [(12, [])] * 6
    [finding] = report["findings"]
    assert [finding["code"]] == ALTERED
    wiki["Staffer"].append("Bell", finding["decisions"][1]["paste"])
    report = wiki.audit(tmp_path)
    assert [finding["severity"] for finding in report["findings"]] == ["warning"]
    assert (report["sheets"][0]["earned"], codes(report["sheets"][0])) == (12, [])
