"""Staff's housekeeping creates and destroys no BP, and what staff simply type still counts."""

from itertools import permutations, product

import pytest

import wikibot
from tests.support.bot import by_title, codes
from tests.support.cases import START, Case, alice, bob, play_on_paper, play_on_wiki, staff
from tests.support.story import APPROVED, SIGNED, PaperWiki, entry, plot, sheet

GRANT, BIG, DOCK = entry("type=grant|bp=2"), entry("type=grant|bp=50"), entry("type=grant|bp=-3")
BELL, BOTH = plot("[[Maren]]"), plot("[[Maren]], [[Osk]]")
CLAIM, ALTERED = ["pending-claim"], ["entry-altered"]
UNPAID, OSK_CLAIMS = {"Maren": 11, "Osk": 10}, {"Osk": ["plot-claim"]}
granted, docked, claimed = staff.append(GRANT), staff.append(DOCK), alice.append(BIG)
osk, told = bob.save(sheet(), on="Osk"), staff.save(BELL, on="Bell")
wipe, chat = alice.save(sheet("combat=1")), bob.append("Hi")
uncomment = staff.save(f"{START}\n{BIG}")


def restore(*entries):
    return staff.save("\n".join([START, *entries, "Hi"]))


def on_bell(person, *texts):
    return [person.save(text, on="Bell") for text in texts]


ON_A_WIKI = [
    Case(
        "two broken claims that ran together are mended in turn",
        [
            alice.append(f"{GRANT[:-1]}\n{BIG[1:]}"),
            staff.replace("bp=2}", "bp=2}}"),
            staff.replace(BIG[1:], BIG),
        ],
        10,
        CLAIM * 2,
    ),
    Case("a wipe is undone", [granted, claimed, wipe, chat, restore(GRANT, BIG)], 12, CLAIM, pasted=62),
    Case("a brace is added", [alice.append(BIG[:-1]), staff.replace("50}", "50}}")], 10, CLAIM, pasted=60),
    Case(
        "a brace is added to a changed entry",
        [granted, alice.replace("bp=2}}", "bp=20}"), staff.replace("20}", "20}}")],
        12,
        ALTERED,
        pasted=30,
    ),
    Case(
        "a comment closes one that a player opened",
        [docked, alice.replace(DOCK, f"<!--{DOCK}"), staff.append("<!-- Check the ranks. -->")],
        7,
        ALTERED,
        pasted=7,
    ),
    Case(
        "the wipe of a plot is undone",
        [
            osk,
            told,
            bob.save(BOTH, on="Bell"),
            bob.save("Boo", on="Bell"),
            staff.save(f"{BOTH} Hi", on="Bell"),
        ],
        UNPAID,
        OSK_CLAIMS,
        pasted={"Maren": 11, "Osk": 11},
    ),
]

DISGUISES = [
    *(
        form % BIG
        for form in ("<!--%s-->", "<nowiki>%s</nowiki>", "<s>%s</s>", "<pre>%s</pre>", "<ref>%s</ref>")
    ),
    BIG[1:],
    BIG[2:-2],
    BIG[:-2],
    BIG.replace("entry", "entyr"),
    BIG.replace("BP entry", "Please"),
    BIG.replace("entry|", "entry "),
    BIG.replace("|bp", " bp"),
    BIG.replace("grant", "grnat"),
    BIG.replace("50", "50|date=soon"),
    BIG.replace("50}}", "&#53;<!-- -->0}"),
    "{{BP entry|grant|note=a}\nb|3=50}",
]

ON_PAPER = [
    *(Case(f"staff mend {text!r}", [alice.append(text), uncomment], 10, CLAIM) for text in DISGUISES),
    *(
        Case(f"staff mend their own {text!r}", [staff.append(text), bob.replace("=1", "=2"), uncomment], 60)
        for text in DISGUISES
    ),
    Case(
        "staff mend it in two edits",
        [alice.append(f"<!--{BIG[:-2]}|note=Hm-->"), staff.replace("|note=Hm", "}}"), uncomment],
        10,
        CLAIM,
    ),
    Case(
        "a player changes staff's unreadable entry",
        [
            staff.append(GRANT.replace("grant", "grnat")),
            alice.replace("bp=2", "bp=50"),
            staff.replace("grnat", "grant"),
        ],
        10,
        CLAIM,
    ),
    Case(
        "staff mend one of two that are misspelt alike",
        [
            alice.append(f"{GRANT}{BIG}".replace("grant", "grnat")),
            staff.replace("grnat|bp=50", "grant|bp=50"),
        ],
        10,
        CLAIM * 2,
    ),
    *(
        Case(
            f"staff turn {old!r} into {new!r}",
            [alice.append(old), staff.replace(old, new), uncomment],
            10,
            CLAIM,
        )
        for old, new in permutations([BIG[:-1], f"<!--{BIG}-->", BIG.replace("grant", "grnat")], 2)
    ),
    *(
        Case(
            f"staff restore a plot with a claimed name from {text!r}",
            [osk, told, *on_bell(bob, BOTH), *on_bell(staff, text, f"{text} Hi", f"{BOTH} Hi")],
            UNPAID,
            OSK_CLAIMS,
        )
        for text in ("Gone", BOTH[:-1], f"<!--{BOTH}-->")
    ),
    Case(
        "staff date a player's plot anew as they uncomment it",
        [*on_bell(alice, BELL), *on_bell(staff, f"<!--{BELL}-->", BELL.replace("05-12", "05-13"))],
        10,
        ["plot-claim"],
    ),
    Case(
        "staff remove a player's plot and record their own",
        [*on_bell(alice, BELL), *on_bell(staff, "No.", BELL.replace("05-12", "05-13"))],
        11,
    ),
    Case(
        "staff uncomment a plot's amount",
        [told, *on_bell(bob, f"{BELL[:-2]}<!--|bp=50-->}}}}"), *on_bell(staff, f"{BELL[:-2]}|bp=50}}}}")],
        11,
        ["plot-altered"],
    ),
    Case("staff mend and confirm", [alice.append(BIG[:-1]), staff.replace("50}", f"50{SIGNED}}}}}")], 60),
    Case(
        "the confirmation was the player's",
        [alice.append(BIG.replace("}}", "|confirmed=yes}")), staff.replace("yes}", "yes}}")],
        10,
        CLAIM,
    ),
    *(
        Case(
            f"staff close {text!r}",
            [alice.append(f"{text}}}"), staff.save(f"{START}\n{text}}}}}")],
            10,
            CLAIM,
        )
        for text in (
            "{{BP entry|grant||50|confirmed=y<!-- -->es",
            "{{BP entry|grant||50|confirmed=a}b",
            "{{BP entry|grant||50|note=\n{{x}}|confirmed=yes",
            "{{BP entry|grant|note=a}\n{{x}}||50",
            "{{BP entry|grant|note={{x|{{y}}}}||50",
        )
    ),
    Case("staff write another amount", [alice.append(BIG[:-1]), staff.replace("50}", "2}}")], 12),
    Case("staff type beside a remnant", [alice.append(f"<!--{BIG}-->"), staff.append(BIG)], 60),
    Case(
        "a player edits what staff commented out",
        [staff.append(f"<!--{GRANT}-->"), alice.replace("bp=2", "bp=50"), uncomment],
        10,
        CLAIM,
    ),
    Case(
        "staff comment out a claim, and in again",
        [claimed, staff.replace(BIG, f"<!--{BIG}-->"), chat, restore(BIG)],
        10,
        CLAIM,
    ),
    Case(
        "a claim comes back with a story",
        [alice.append(f"Once.\n{BIG}"), alice.save(START), chat, restore("Once.", BIG)],
        10,
        CLAIM,
    ),
    Case(
        "a changed entry comes back",
        [granted, alice.replace(GRANT, BIG), wipe, chat, restore(BIG)],
        12,
        ALTERED,
    ),
    Case("a copy comes back", [granted, alice.append(GRANT), wipe, chat, restore(GRANT, GRANT)], 12, CLAIM),
    Case(
        "a claim's amount comes back",
        [claimed, alice.replace(BIG, f"{GRANT}\nBoo"), chat, restore(BIG)],
        10,
        CLAIM,
    ),
    Case(
        "a player's confirmation comes back",
        [
            alice.append(BIG.replace("}}", "|confirmed=yes}}")),
            alice.replace("|confirmed=yes", ""),
            chat,
            staff.replace("50", "50|confirmed=yes"),
        ],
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
        "staff type what a player withdrew", [claimed, alice.save(f"{START}\nSorry."), staff.append(BIG)], 60
    ),
    Case(
        "staff remove a claim that they confirmed",
        [alice.append(f"Please:\n{BIG}"), staff.replace("50}", f"50{SIGNED}}}"), chat, restore()],
        10,
    ),
    Case("staff type what they once refused", [claimed, staff.replace(BIG, "No."), staff.append(BIG)], 60),
    Case(
        "staff undo the edit that put a dock back",
        [docked, alice.save(f"{START}\nA"), alice.append(f"{DOCK}\nBoo"), chat, restore("A")],
        7,
        ALTERED,
    ),
    Case(
        "tidying recreates the text before a dock",
        [docked, alice.replace(DOCK, "Boo"), staff.revert(1)],
        7,
        ALTERED,
    ),
    Case(
        "tidying recreates the text with a withdrawn grant",
        [granted, staff.revert(1), alice.append(f"{GRANT}\nBoo"), staff.revert(2)],
        10,
        CLAIM,
    ),
    *(
        Case(
            f"staff close a player's <{tag}>",
            [docked, alice.replace(DOCK, f"<{tag}>{DOCK}"), staff.append(text)],
            7,
            [*ALTERED, *more],
        )
        for tag, text, *more in (("nowiki", "<nowiki>[[x]]</nowiki>", "not-counted"), ("s", "</s>"))
    ),
    Case(
        "staff delete a dock in an open comment", [docked, alice.replace(DOCK, f"<!--{DOCK}"), restore()], 10
    ),
    Case(
        "staff comment out a dock in two edits",
        [docked, staff.replace(DOCK, f"<!--{DOCK}"), staff.append("-->")],
        10,
    ),
    *(
        Case(f"staff restore a player's plot after {text!r}", [*steps, told], 10, ["plot-claim"], pasted=11)
        for text, steps in {
            "a wipe": [alice.save(f"{BELL} Once.", on="Bell"), alice.save("Boo", on="Bell")],
            "a lost brace": [alice.save(BELL[:-1], on="Bell")],
            "a comment": [alice.save(f"<!--{BELL}-->", on="Bell")],
        }.items()
    ),
    Case(
        "staff uncomment a name",
        [osk, told, bob.save(plot("[[Maren]]<!--, [[Osk]]-->"), on="Bell"), staff.save(BOTH, on="Bell")],
        UNPAID,
        OSK_CLAIMS,
    ),
    Case(
        "a comment closes over a plot",
        [told, bob.save(f"<!--{BELL}", on="Bell"), staff.append("<!-- Hm -->", on="Bell")],
        11,
        ["plot-altered"],
    ),
    Case(
        "staff add a name that a player withdrew",
        [
            osk,
            told,
            bob.save(BOTH, on="Bell"),
            bob.save(BELL, on="Bell"),
            staff.save(f"{BOTH} Yes.", on="Bell"),
        ],
        {"Maren": 11, "Osk": 11},
    ),
]


@pytest.mark.parametrize("case", ON_A_WIKI + ON_PAPER, ids=repr)
def test_on_paper(case, tmp_path):
    play_on_paper(case, tmp_path)


@pytest.mark.parametrize("author", ["Alice", "Staffer"])
def test_records_that_ran_together_stay_their_authors_in_any_order_of_mending(author, tmp_path):
    kinds = [
        (lambda n: entry(f"grant|2024-05-12|{50 + n}|Deed"), (50, 51)),
        (lambda n: entry(f"type=grant|bp={50 + n}"), (50, 51)),
        (lambda n: plot("[[Maren]]", f"name=Maren {n}|date=2024-05-12"), (1, 1)),
    ]
    wiki, expected = PaperWiki(), {}
    for (first, pays), (second, also), cut, order in product(kinds, kinds, (1, 2), range(3)):
        title = f"Maren{len(expected)}"
        a, b = (text.replace("Maren", title) for text in (first(0), second(1)))
        wiki["Alice"].save(title, sheet())
        wiki["Staffer"].save(title, START)
        wiki[author].save(title, f"{START}\n{a[:-cut]}\n{b[cut:]}")
        for text in ([], [f"{a}\n{b[cut:]}"], [f"{a[:-cut]}\n{b}"])[order] + [f"{a}\n{b}"]:
            wiki["Staffer"].save(title, f"{START}\n{text}")
        expected[title] = 10 + (pays[0] + also[1] if author == "Staffer" else 0)
    assert {title: found["earned"] for title, found in by_title(wiki.audit(tmp_path)).items()} == expected


def test_on_a_real_wiki_and_its_export(wiki, tmp_path):
    play_on_wiki(ON_A_WIKI, wiki, tmp_path)


@pytest.mark.every_version
def test_the_undo_link_puts_back_a_claim_as_a_claim(wiki, tmp_path):
    wiki["Bob"].save("Maren", sheet())
    wiki["Staffer"].save("Maren", f"{sheet()}\n\nOnce.\n\n{APPROVED}")
    wiki["Alice"].append("Maren", BIG)
    withdrawal = wiki["Alice"].replace("Maren", BIG, "")
    wiki["Bob"].replace("Maren", sheet(), sheet("combat=1"))
    wiki["Staffer"].do("edit", title="Maren", undo=withdrawal)
    exported = wikibot.audit(wiki.export(tmp_path / "wiki.xml"), staff=["Staffer"])
    for found in (by_title(report)["Maren"] for report in (wikibot.audit(wiki=wiki.api), exported)):
        assert (found["earned"], codes(found)) == (10, CLAIM)
        assert "put back what someone else had written" in found["findings"][0]["message"]
