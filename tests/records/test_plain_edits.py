"""Only a plain edit by staff changes what counts. Any other leaves one question, which one link settles."""

import pytest

from tests.support.bot import codes
from tests.support.cases import START, Case, alice, bob, play_on_paper, play_on_wiki, staff
from tests.support.story import SIGNED, PaperWiki, entry, plot, sheet
from tests.wikitext.test_editing import game
from wikibot.pages.counts import with_counts

GRANT, BIG, DOCK = entry("type=grant|bp=2"), entry("type=grant|bp=50"), entry("type=grant|bp=-3")
BELL, BOTH, RICH = plot("[[Maren]]"), plot("[[Maren]], [[Osk]]"), plot("[[Maren]]", "name=Bell|bp=30")
CLAIM, ALTERED, PLOT_CLAIM = ["pending-claim"], ["entry-altered"], ["plot-claim"]
granted, docked, claimed = staff.append(GRANT), staff.append(DOCK), alice.append(BIG)
osk, told = bob.save(sheet(), on="Osk"), staff.save(BELL, on="Bell")


def moved_up(record):
    return [staff.replace(record, ""), staff.save(f"{record}\n{START}")]


ON_A_WIKI = [
    Case("staff cut and paste a claim", [claimed, *moved_up(BIG)], 10, CLAIM, pasted=60),
    Case("staff cut and paste their own", [granted, *moved_up(GRANT)], 12),
    Case(
        "staff archive a player's plot",
        [alice.save(RICH, on="Bell"), staff.save(RICH, on="Recap")],
        10,
        PLOT_CLAIM,
        40,
    ),
    Case(
        "staff archive their own",
        [told, staff.save(f"Old.\n{BELL}", on="Recap"), staff.save("Moved.", on="Bell")],
        11,
    ),
    Case("a story and its plot", [staff.save(f"Once.\n{BELL}", on="Bell")], 10, PLOT_CLAIM, pasted=11),
    Case("a story and a grant", [staff.append(f"Well done.\n{GRANT}")], 10, CLAIM, pasted=12),
    Case("a grant is saved twice", [granted, granted], 12, CLAIM, pasted=14),
    Case("a brace is added", [alice.append(BIG[:-1]), staff.replace("50}", "50}}")], 10, CLAIM, pasted=60),
    Case(
        "a comment closes one that a player opened",
        [docked, alice.replace(DOCK, f"<!--{DOCK}"), staff.append("<!-- Check the ranks. -->")],
        7,
        ALTERED,
        pasted=10,
    ),
    Case(
        "a leftover subst: is on the page",
        [alice.append("{{subst:Gift}}"), granted],
        10,
        ["leftover-subst", *CLAIM],
    ),
]

DISGUISES = [
    *(form % BIG for form in ("<!--%s-->", "<nowiki>%s</nowiki>", "<s>%s</s>", "<pre>%s</pre>")),
    BIG[1:],
    BIG.replace("BP entry", "Please"),
    BIG.replace("grant", "grnat"),
    BIG.replace("50", "50|date=soon"),
]
COUNTED = sheet("combat=1|bp earned=10")

ON_PAPER = [
    *(
        Case(f"staff mend {text!r}", [alice.append(text), staff.save(f"{START}\n{BIG}")], 10, CLAIM)
        for text in DISGUISES
    ),
    *(
        Case(
            f"staff copy a claim out of {text!r}",
            [alice.append(text), staff.save(START), staff.append(BIG)],
            10,
            CLAIM,
        )
        for text in DISGUISES[:4]
    ),
    Case(
        "staff raise a count too",
        [
            alice.replace(sheet("combat=1"), COUNTED),
            staff.save(f"{START.replace(sheet('combat=1'), COUNTED.replace('10', '12'))}\n{GRANT}"),
        ],
        12,
    ),
    Case("staff raise a rank too", [staff.save(f"{START.replace('=1', '=2')}\n{GRANT}")], 10, CLAIM),
    Case("staff add a heading too", [staff.append(f"== Grants ==\n{GRANT}")], 12),
    Case(
        "staff swap a claim for a grant",
        [claimed, staff.replace(BIG, entry("paused") + GRANT)],
        10,
        CLAIM * 2,
    ),
    Case("staff correct a claim and confirm it", [claimed, staff.replace("50", f"2{SIGNED}")], 12),
    Case(
        "staff grant what a player has claimed, with a note",
        [claimed, staff.append(BIG.replace("}}", "|note=Yes}}"))],
        60,
        CLAIM,
    ),
    Case(
        "staff paste a claim without its signature",
        [alice.append(BIG.replace("}}", "|confirmed=yes}}")), staff.save(START), staff.append(BIG)],
        10,
        CLAIM,
    ),
    Case(
        "a player's confirmation comes back",
        [
            alice.append(BIG.replace("}}", "|confirmed=yes}}")),
            alice.replace("|confirmed=yes", ""),
            staff.revert(2),
        ],
        10,
        CLAIM,
    ),
    Case(
        "a player's confirmation is uncovered",
        [alice.append(BIG.replace("}}", "|confirmed=<!--yes-->}}")), staff.replace("<!--yes-->", "yes")],
        10,
        CLAIM,
    ),
    Case(
        "a link in a player's confirmation is respelt",
        [alice.append(BIG.replace("}}", "|confirmed=[[Osk]]}}")), staff.replace("[[Osk]]", "[[Wren]]")],
        10,
        CLAIM,
    ),
    Case(
        "staff undo the edit that put a dock back",
        [docked, alice.revert(1), alice.revert(2), staff.revert(1)],
        7,
        ALTERED,
    ),
    Case(
        "staff undo a player who took back a change",
        [granted, alice.replace(GRANT, BIG), bob.revert(2), staff.revert(3)],
        12,
        ALTERED,
    ),
    Case(
        "staff put their entry back, and correct it",
        [granted, alice.replace(GRANT, BIG), staff.revert(2), staff.replace("bp=2", "bp=3")],
        13,
    ),
    Case(
        "a new grant is not one that a player removed",
        [granted, alice.revert(1), staff.append(GRANT.replace("}}", "|note=More}}"))],
        14,
        ALTERED,
    ),
    Case(
        "staff uncomment a player's name",
        [osk, told, bob.save(plot("[[Maren]]<!--, [[Osk]]-->"), on="Bell"), staff.save(BOTH, on="Bell")],
        {"Maren": 11, "Osk": 10},
        {"Osk": PLOT_CLAIM},
        pasted={"Maren": 11, "Osk": 11},
    ),
    Case(
        "staff archive a plot that a player joined",
        [osk, told, bob.save(BOTH, on="Bell"), staff.save(BOTH, on="Recap")],
        {"Maren": 11, "Osk": 10},
        {"Osk": PLOT_CLAIM},
    ),
    Case(
        "staff archive a plot with no name",
        [staff.save(plot("Maren", "bp=3"), on=on) for on in ("Bell", "Recap")],
        13,
        ["repeated-plot"],
        16,
    ),
    Case("staff's entry lacks a brace", [staff.append(GRANT[:-1])], 10, ["broken-template"]),
]


@pytest.mark.parametrize("case", ON_A_WIKI + ON_PAPER, ids=repr)
def test_on_paper(case, tmp_path):
    play_on_paper(case, tmp_path)


def test_on_a_real_wiki_and_its_export(wiki, tmp_path):
    play_on_wiki(ON_A_WIKI, wiki, tmp_path)


BEFORE_THE_UPGRADE = [
    Case("a story and its plot", [staff.save(f"Once.\n{BELL}", on="Bell")], 11),
    Case("a rank and a grant", [staff.save(f"{START.replace('=1', '=2')}\n{GRANT}")], 12),
    Case("a grant is withdrawn with a remark", [granted, staff.replace(GRANT, "Withdrawn.")], 10),
    Case("two alike are two", [granted, granted], 14),
    Case("staff correct a claim's amount", [claimed, staff.replace(BIG, GRANT)], 12),
    Case(
        "staff type a pause that a player had typed",
        [alice.append(entry("paused")), staff.save(f"{START} No."), staff.append(entry("paused"))],
        10,
    ),
    Case(
        "staff add one name to a player's plot",
        [osk, bob.save(plot("[[Osk]]"), on="Bell"), staff.save(BOTH, on="Bell")],
        {"Maren": 11, "Osk": 10},
        {"Osk": PLOT_CLAIM},
    ),
    *(
        Case(
            f"staff mend their own {text!r}",
            [
                staff.append(text),
                alice.replace("=1", "=2"),
                staff.save(f"{START.replace('=1', '=2')}\n{BIG}"),
            ],
            60,
        )
        for text in DISGUISES
    ),
    *(
        Case(f"staff mend {text!r}", [alice.append(text), staff.save(f"{START}\n{BIG}")], 10, CLAIM)
        for text in DISGUISES
    ),
    Case(
        "staff mend in two edits",
        [alice.append(f"<!--{BIG[:-1]}-->"), staff.replace("50}", "50}}"), staff.save(f"{START}\n{BIG}")],
        10,
        CLAIM,
    ),
    Case(
        "two claims that ran together are mended",
        [
            alice.append(f"{GRANT[:-1]}\n{BIG[1:]}"),
            staff.replace("bp=2}", "bp=2}}"),
            staff.replace(BIG[1:], BIG),
        ],
        10,
        CLAIM * 2,
    ),
    *(case for case in ON_A_WIKI if "cut and paste" in case.what or "archive a" in case.what),
]


@pytest.mark.parametrize("case", BEFORE_THE_UPGRADE, ids=repr)
def test_edits_from_before_the_upgrade(case, tmp_path):
    play_on_paper(case, tmp_path, before_upgrade=True)


@pytest.mark.parametrize("before_upgrade", [False, True])
def test_an_entry_that_comes_to_light_with_the_counts_is_a_claim(tmp_path, before_upgrade):
    """The bot moves text out of a count field, and here it runs under a staff login."""
    hidden = START.replace("combat=1", f"combat=1|fortune=1\n<poem>{BIG}</poem>")
    steps = [alice.save(hidden), staff.save(with_counts(hidden, {"fortune": "9"}, game()))]
    play_on_paper(Case("counts", steps, 10, CLAIM), tmp_path, before_upgrade=before_upgrade)


def test_a_new_plot_that_looks_like_a_copy_of_an_old_one_is_asked_about(tmp_path):
    wiki = PaperWiki()
    wiki["Alice"].save("Maren", sheet())
    wiki["Staffer"].append("Maren", entry("approved"))
    wiki["Staffer"].save("First session", plot("[[Maren]]", "bp=3"))
    wiki.upgraded = wiki.now
    wiki["Staffer"].save("Second session", plot("[[Maren]]", "bp=3"))
    [maren] = wiki.audit(tmp_path)["sheets"]
    assert (maren["earned"], codes(maren)) == (13, ["repeated-plot"])
    wiki["Staffer"].append("Maren", maren["findings"][0]["decisions"][0]["paste"])
    [maren] = wiki.audit(tmp_path)["sheets"]
    assert (maren["earned"], codes(maren)) == (16, [])
