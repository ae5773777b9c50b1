"""What a statement page tells the templates, planned from an export."""

import re
from dataclasses import replace

import pytest

from tests.support.statements import demo_report
from tests.support.story import PaperWiki, entry, sheet
from wikibot.adoption.checks import ADOPTION_HELD
from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Counts
from wikibot.config.options import Options
from wikibot.pages.statement.text import statement_body
from wikibot.sources.files import Files


@pytest.fixture
def paper():
    wiki = PaperWiki()
    wiki["Staffer"].save("Template:Wikibot statement", "Installed")
    wiki["Alice"].save("Wren", sheet("combat=1"))
    wiki["Staffer"].append("Wren", entry("approved|2024-01-24"))
    return wiki


@pytest.fixture
def planned(paper, command):
    def text():
        export = paper.export(command.folder / "paper.xml")
        edits = command("comment", export, "--staff", "Staffer", "--format", "json").data["edits"]
        (diff,) = (edit["diff"] for edit in edits if edit["job"] == "statement")
        return diff.replace("\n+", "\n")

    return text


def value(text, key):
    """The words that the page gives for the key that starts like this."""
    line = re.search(rf"(?m)^\|{re.escape(key)}[^=\n]*=(.*)", text)[1]
    return re.sub(r"<[^>]*>|\[\[[^|\]]*\||\]\]", "", line)


def test_each_entry_says_whether_it_counts(paper, planned):
    staffs = ["grant|2024-02-01|1", "opening|2024-03-01|20", "grant|2024-04-01|2|Fair", "grant|2099-01-01|3"]
    paper["Staffer"].append("Wren", "\n".join(map(entry, staffs)))
    paper["Alice"].replace("Wren", "Fair", "Hero of the realm")
    paper["Alice"].append("Wren", entry("grant|2024-05-01|4") + entry("grant|2024-06-01|5"))
    refused, accepted = re.findall(r"type&#61;refused.*?item&#61;(\w+)", planned())
    paper["Staffer"].append(
        "Wren", entry(f"refused|item={refused}") + entry(f"refused|note=No|item={accepted}")
    )
    paper["Staffer"].append("Wren", entry(f"accepted|item={accepted}"))

    text = planned()

    assert value(text, "grant/2024-02-01").startswith("Superseded")
    assert value(text, "opening") == "Counts from 2024-03-01, vouched by Staffer"
    assert value(text, "grant/2024-04-01").endswith("its words were edited later")
    assert value(text, "grant/2099").startswith("Will count from 2099-01-01")
    assert value(text, "grant/2024-05-01") == "Does not count A claim for 2024-05-01 that staff turned down"
    assert value(text, "grant/2024-06-01") == "Counts from 2024-06-01, vouched by Staffer"
    assert value(text, f"refused////{accepted}").startswith("Superseded")


def test_an_unreadable_entry_makes_the_totals_unknown_and_a_retired_sheet_asks_nothing(paper, planned):
    paper["Staffer"].append("Wren", entry("grant|2024-02-01|lots"))
    text = planned()
    assert [value(text, key) for key in ("bp earned", "fortune", "next award")] == ["unknown", "unknown", ""]
    assert value(text, "grant") == "Does not count The bot cannot read it"
    assert "Waiting for staff" in value(text, "state")

    paper["Staffer"].append("Wren", entry("retired"))
    assert value(planned(), "state") == "Retired"


def test_held_counts_and_a_held_adoption_give_the_sheet_no_totals():
    game, sound = AuditContext.of(Files([]), Options()), replace(demo_report().sheets[0], status="draft")
    held = replace(sound, counts=Counts(held=True))
    adopted = replace(sound, findings=(ADOPTION_HELD("Held.", "Wait."),))
    bodies = [statement_body(statement, game, None, 1) for statement in (sound, held, adopted)]
    assert ["|bp earned=" in body for body in bodies] == [True, False, False]
