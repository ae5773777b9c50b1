"""Pages with no template."""

import time
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.adoption import proposal_for, proposals, unread_lines
from wikibot.adoption.planner import Planner
from wikibot.adoption.proposal import Proposal
from wikibot.adoption.survey import survey_prose
from wikibot.auditing.context import AuditContext
from wikibot.config.options import Options
from wikibot.model.page import Text
from wikibot.sources.files import Files

FIXTURES = Path(__file__).parents[2] / "fixtures" / "adopt"
EXPECTED = tomllib.loads((FIXTURES / "expected.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", sorted(path.stem for path in FIXTURES.glob("*.wiki")))
def test_fixture(name):
    proposal = proposals(FIXTURES / f"{name}.wiki")[name]
    found = {
        "result": proposal.result,
        "approved": proposal.approved and str(proposal.approved),
        "kept": proposal.kept,
        "spent": proposal.after and proposal.after.spent,
        "unread": unread_lines(proposal),
        "template": proposal.template,
    }
    assert {key: value for key, value in found.items() if value is not None} == EXPECTED[name]
    assert (FIXTURES / f"{name}.wiki").read_text(encoding="utf-8") in proposal.text(proposal.entries)


def table(*rows):
    return "{|\n" + "\n|-\n".join(rows) + "\n|}"


# The text, the fields that it gives, and its lines that are listed.
CASES = [
    ("- Craft 1", {"craft": "1"}, []),
    ("-Craft 1", {"craft": "1"}, []),
    ("– Craft: 1", {"craft": "1"}, []),
    ("• Craft +1", {"craft": "+1"}, []),
    (":: Craft = 1", {"craft": "1"}, []),
    ("Craft -1", {"craft": "-1"}, []),
    ("Craft - -1", {"craft": "-1"}, []),
    ("Craft – Trained", {"craft": "Trained"}, []),
    ("Craft - 1", {"craft": "Craft - 1"}, [1]),
    ("Craft-1", {"craft": "Craft-1"}, [1]),
    ("Craft (1)", {"craft": "1"}, []),
    ("Craft (Pots): 1", {"craft": "1 (Pots)"}, []),
    ("Craft 1.5", {"craft": "1.5"}, [1]),
    ("Race: [[Fae]], Player: Bob", {"race": "Fae", "player": "Bob"}, []),
    ("Craft: ●○○", {"craft": "●○○"}, []),
    ("Craft: ?", {"craft": "?"}, [1]),
    ("Craft: {{#expr:1+1}}", {"craft": "<nowiki>Craft: &#123;&#123;#expr:1+1&#125;&#125;</nowiki>"}, [1]),
    ("Craft: 1<ref>2 since May</ref>", {"craft": "1"}, []),
    ("Craft: 1\nCraft: Trained", {"craft": "1"}, []),
    ("Craft: 1\nCraft: self-taught", {"craft": "1"}, [2]),
    ("Craft: 1 (1 BP)", {"craft": "1"}, []),
    ("== Skills ==\nCraft: lots", {"craft": "lots"}, [2]),
    ("Craft/Driver: 1/2", {"craft": "/Driver: 1/2"}, [1]),
    ("Craft: [[File:Two dots.png|20px]]", {"craft": "a picture"}, [1]),
    ("[[File:Wren.png|20px|At [[Home]]]] Craft: 1", {"craft": "1"}, []),
    ("Craft: none", {}, []),
    ("Craft: she mends what she breaks", {}, [1]),
    ("; Craft : 1", {"craft": "1"}, []),
    ("; Craft\n: 1", {"craft": "1"}, []),
    ("=== Craft ===\n1", {"craft": "1"}, []),
    ("=== Craft: 1 ===", {"craft": "1"}, []),
    ("[[Craft]] 1, [[Animal Ken]] 2", {"craft": "1", "animal ken": "2"}, []),
    ("Craft: 1 | Driver: 2 / Combat: -1", {"craft": "1", "driver": "2", "combat": "-1"}, []),
    ("Race: Fae, Age: 24", {"race": "Fae"}, [1]),
    ("Age: 24, Race: Fae", {"race": "Fae"}, [1]),
    ("Her horse: Strength 3", {}, [1]),
    ("Craft 2 boats, and she will be free.", {}, [1]),
    ("Sorcery: Fire; Psionics: Telepathy", {"sorcery": "Fire", "psionics": "Telepathy"}, []),
    ("Sorcery: She has never studied it", {}, [1]),
    ("Sorcery: Fire<br>Wards<br>Age: 24", {"sorcery": "Fire"}, [1]),
    ("Sorcery: Fire 2", {"sorcery": "Fire 2"}, [1]),
    ("'''Sorcery:'''\n* Fire\n\n* Wards\nHer things:\n* Sword", {"sorcery": "Fire, Wards"}, []),
    ("== Sorcery ==\n* Fire\n** Hot", {"sorcery": "Fire"}, [3]),
    ("== Sorcery ==\n* Fire\n'''Gear'''\n* Sword", {"sorcery": "Fire"}, [3]),
    ("== Sorcery ==\n* Fire\n== Gear ==\n* Sword", {"sorcery": "Fire"}, []),
    ("== Powers ==\n=== Iron Grip ===\nShe holds on.", {}, [2]),
    ("Specialties: Combat: Spears, Craft: Pots", {"specialties": "\n* Combat: Spears\n* Craft: Pots"}, []),
    ("* Craft: 1\n** Specialty: Pots", {"craft": "1 (Pots)"}, []),
    ("* Craft: 1\n** She learned it from her aunt.", {"craft": "1"}, [2]),
    ("* Health: 1\n** Sturdy", {"health": "1"}, [2]),
    ("{{Infobox\n|age=24\n|race=Fae\n}}\nCraft: 1\nIn 1203.", {"race": "Fae", "craft": "1"}, [2, 6]),
    ("{{TP|name=Fair|date=2024-01-01}}\n<includeonly>Craft: 1</includeonly>", {}, []),
    (table("| Craft || 1 || 3"), {"craft": "1 / 3"}, [2]),
    (table("| Craft || 1 || Luck || 3"), {"craft": "1"}, [2]),
    (table("! Sorcery !! Fire", "! Race !! Fae"), {"sorcery": "Fire", "race": "Fae"}, []),
    (table("| Craft || || 3"), {}, [2]),
    (table("| rowspan=2 | Might || Health || 1", "| Empathy || -1"), {"health": "1", "empathy": "-1"}, []),
    (table("| Craft || Driver", "| 1 || 2"), {"craft": "1", "driver": "2"}, []),
    (table("! Craft !! Trained", "! Driver !! Poor"), {"craft": "Trained", "driver": "Poor"}, []),
    (table("! !! Craft", "| Base || 1", "| Total || 2"), {"craft": "1 / 2"}, [4, 6]),
    (table("! Craft !! Driver", "| colspan=2 | 1"), {}, [4]),
    (table("! Sorcery\n|\n* Fire\n* Wards"), {"sorcery": "Fire, Wards"}, []),
    (table("|\n* Craft: 1\n|\n* Driver: 2"), {"craft": "1", "driver": "2"}, []),
    (table("! Name !! Bonus", "| Iron Grip || +2"), {}, [4]),
    ("{|\n| Craft || 1", {"craft": "1"}, []),
]  # fmt: skip


@pytest.fixture(scope="module")
def planner():
    return Planner(Files([]), AuditContext.of(Files([]), Options()), None)


@pytest.mark.parametrize(("text", "fields", "unread"), CASES)
def test_way_of_writing(planner, text, fields, unread):
    survey = survey_prose(f"== Sheet ==\n* Prowess: 2\n\n{text}", list(planner.labels.values()))
    assert survey.fields == {"prowess": "2", **fields}
    assert sorted({line.line - 3 for line in survey.unread}) == unread


def test_what_cannot_be_read_is_an_error_afterwards_and_never_0(tmp_path):
    for line in ("Craft - 1", "Craft: lots", "Craft: 1\nCraft: 2", "Carft 1", "Skills: Occult 1"):
        after = proposal_for(tmp_path, f"Prowess: 2\n{line}").after
        assert (after.spent, after.verdict) == (None, "error"), line


def test_a_page_of_ranks_that_cannot_be_read_still_has_a_sheet(tmp_path):
    assert proposal_for(tmp_path, "Craft - 1\nCombat - 2").after.verdict == "error"


def test_a_wikis_own_labels_are_those_of_its_config(tmp_path):
    (tmp_path / "wikibot.toml").write_text(
        'ignore_fields = ["wealth"]\n[templates.ffad.fields]\nKampf = "combat"\nBP = "fortune"\n'
    )
    proposal = proposal_for(tmp_path, "* Kampf: 2\n* Wealth: 2\n* BP: 14")
    assert (proposal.survey.fields, proposal.kept, unread_lines(proposal)) == ({"combat": "2"}, 16, [2])


def test_a_template_that_is_not_mapped_is_not_copied(tmp_path):
    proposal = proposal_for(tmp_path, "{{Hero\n| prowess = 2\n| combat = 1\n}}")
    assert (proposal.result, proposal.template) == ("held", None)
    assert "“Hero”" in proposal.reason
    assert "[templates.ffad]" in proposal.reason


def test_the_system_can_be_named(tmp_path):
    text = "Level: 2\nCombat: 1"
    assert "--system" in proposal_for(tmp_path, text).reason
    assert proposal_for(tmp_path, text, system="ffad").survey.fields == {"combat": "1"}


PIECES = [
    "|",
    "=",
    "}}",
    "{{",
    "{{BP entry|grant|bp=9}}",
    "~~~~",
    "[[",
    "]]",
    "<!--",
    "<nowiki>",
    "</nowiki>",
]
PIECES += ["{{subst:X}}", "'''", "word", " ", "2", ",", "(", ")", ":", "-{", "&amp;"]
ESCAPED = ["".join(f"&#{ord(character)};" for character in piece) for piece in PIECES]
WORDS = st.lists(st.sampled_from(PIECES + ESCAPED), max_size=6).map("".join)


@settings(max_examples=200)
@given(st.sampled_from(["Name", "Race", "Sorcery", "Powers", "Craft", "Craft: 1\n** "]), WORDS)
def test_a_players_words_stay_inside_their_field(planner, label, words):
    survey = survey_prose(f"Prowess: 2\n* {label}: {words}".replace("** : ", "** "), [planner.labels["ffad"]])
    content = planner.game.reader.read(Proposal(Text("Wren"), survey=survey).template)
    assert [[field.written for field in use.fields] for use in content.uses] == [list(survey.fields)]
    assert (content.damage, content.leftovers) == ((), ())


@pytest.mark.parametrize(
    "piece", ["'''a:''' ", "* Combat: 1\n", "{|\n|Craft||1\n", "Combat: 1, " * 80 + "\n"]
)
def test_a_huge_page_is_held_and_does_not_stall_the_batch(tmp_path, piece):
    started = time.process_time()
    proposal = proposal_for(tmp_path, piece * (400_000 // len(piece)))
    assert "more than 3,000 lines" in proposal.reason
    assert time.process_time() - started < 5
