"""Titles follow each wiki's own rules: its namespaces, its capitals and its talk pages."""

import pytest

from tests.support.bot import by_title, codes
from tests.support.hurried import InProcess
from tests.support.sheets import EARNED, add_sheets, outcomes, sheet
from tests.support.story import plot
from wikibot import audit

PLOT_BP = 1


def test_a_gendered_namespace_is_one_namespace_in_every_spelling(wiki, clock, tmp_path):
    wiki.configure("$wgLanguageCode = 'de';")
    bot = InProcess(tmp_path, wiki.api)
    wiki["Alice"].do("options", optionname="gender", optionvalue="female")
    wiki["Staffer"].save("User:Alice/Marn", sheet(combat=3))
    wiki["Staffer"].save("Before the move", "{{TP|date=2024-02-01|characters=[[Benutzer:Alice/Marn]]}}")
    wiki["Alice"].move("User:Alice/Marn", "User:Alice/Maren", noredirect=1)
    for prefix in ("Benutzerin", "Benutzer", "User"):
        wiki["Staffer"].save(
            f"As {prefix}", f"{{{{TP|date=2024-02-01|characters=[[{prefix}:Alice/Maren]]}}}}"
        )

    def standing(*arguments):
        report = bot.report(*arguments)
        assert report["findings"] == []
        return {title: found["earned"] for title, found in by_title(report).items()}

    paid = EARNED + 4 * PLOT_BP
    assert standing() == standing("--page", "User:Alice/Maren") == {"Benutzerin:Alice/Maren": paid}
    assert outcomes(bot.apply("run"), "note") == {"Benutzerin Diskussion:Alice/Maren": "saved"}
    assert bot.apply("run") == []

    wiki["Alice"].do("options", optionname="gender", optionvalue="male")
    assert standing() == {"Benutzer:Alice/Maren": paid}


@pytest.mark.every_version
def test_notes_and_plots_reach_a_title_whatever_the_wiki_does_to_its_first_letter(wiki, clock, tmp_path):
    wiki.configure("$wgCapitalLinkOverrides = [NS_PROJECT => false];")
    bot = InProcess(tmp_path, wiki.api)
    bot.configure('namespaces = [0, "Project"]')
    typed = ("Project:osk", "Project:Osk", "ნინო", "ßen", "ſina", "ǆem", "élan")
    add_sheets(wiki, *typed, combat=3)
    wiki["Staffer"].save("Bell", plot(", ".join(f"[[{title}]]" for title in typed if title != "Project:Osk")))
    reply = wiki["Admin"].call("query", titles="|".join(typed), prop="info", inprop="associatedpage")
    talk_pages = {page["title"]: page["associatedpage"] for page in reply["query"]["pages"]}

    assert outcomes(bot.apply("comment"), "note") == dict.fromkeys(talk_pages.values(), "saved")
    expected = dict.fromkeys(talk_pages, EARNED + PLOT_BP) | {"TestWiki:Osk": EARNED}
    assert {title: found["earned"] for title, found in bot.sheets().items()} == expected
    export = audit(wiki.export(tmp_path / "wiki.xml"), staff=["Staffer"])
    assert {title: found["earned"] for title, found in by_title(export).items()} == expected


def test_a_sheet_on_a_talk_page_gets_no_note_and_keeps_its_findings(wiki, clock, tmp_path):
    bot = InProcess(tmp_path, wiki.api)
    add_sheets(wiki, "Maren", combat=3)
    wiki["Alice"].move("Maren", "Talk:Maren")

    assert outcomes(bot.apply("run"), "note")["Talk:Maren"].startswith("skipped: the sheet is on a talk page")
    assert "Sheet audit" not in wiki.text("Talk:Maren")
    assert codes(bot.sheets()["Talk:Maren"]) == ["skill-above-maximum"]
    assert "Talk:Maren" in wiki.text("Project:Sheet audit")
