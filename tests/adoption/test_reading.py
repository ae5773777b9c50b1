"""How a page's text is read, and when it is held."""

import time
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.adoption import score
from tests.support.adoption import proposal_for, proposals, unread_lines
from wikibot.adoption.planner import Planner
from wikibot.adoption.proposal import Proposal
from wikibot.adoption.suggested_config import config_text
from wikibot.adoption.suggestions import suggestions
from wikibot.adoption.survey import Unread, survey
from wikibot.auditing.context import AuditContext
from wikibot.config.options import Options
from wikibot.model.page import Text
from wikibot.sources.files import Files

FIXTURES = Path(__file__).parents[2] / "fixtures" / "adopt"
EXPECTED = tomllib.loads((FIXTURES / "expected.toml").read_text(encoding="utf-8"))
WAYS = [
    (text.strip("\n"), outcome.strip())
    for case in (FIXTURES / "ways.txt").read_text(encoding="utf-8").split("\n@@ ")[1:]
    for outcome, _, text in [case.partition("\n")]
]


@pytest.fixture(scope="module")
def planner():
    return Planner(Files([]), AuditContext.of(Files([]), Options()), None)


def read(planner, text):
    return survey("Wren", text, {}, planner.labels["ffad"], None, ())


@pytest.mark.parametrize("name", sorted(path.stem for path in FIXTURES.glob("*.wiki")))
def test_fixture(name):
    Path("wikibot.toml").write_text(
        'ignore_fields = ["age", "story", "cost", "height", "luck", "hit points", "heroes"]'
    )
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
    if proposal.survey:
        assert (FIXTURES / f"{name}.wiki").read_text(encoding="utf-8") in proposal.text(proposal.entries)


def test_no_free_form_page_is_approved_with_a_wrong_total():
    outcomes = score.score(FIXTURES / "held-out")
    assert outcomes[score.WRONG] == {} and len(outcomes[score.HELD]) + len(outcomes[score.RIGHT]) >= 59


def test_the_score_tells_a_wrong_total_from_a_held_or_missed_page(tmp_path):
    pages = {"Wrong": "Combat: 1", "Right": "Combat: 2", "Held": "Combat: 2\nCraft: ?", "Missed": "Hello."}
    for title, text in pages.items():
        (tmp_path / f"{title}.wiki").write_text(text)
    (tmp_path / "labels.toml").write_text("".join(f"[{title}]\nspent = 2\n" for title in pages))
    assert {outcome: list(titles) for outcome, titles in score.score(tmp_path).items()} == {
        score.WRONG: ["Wrong"],
        score.RIGHT: ["Right"],
        score.HELD: ["Held"],
        score.MISSED: ["Missed"],
    }


@pytest.mark.parametrize(("text", "outcome"), WAYS)
def test_way_of_writing(planner, text, outcome):
    found = read(planner, f"== Stats ==\n* Prowess: 2\n\n{text}")
    spent = found.labels.game.spent(found.sheet.build) - 2
    earned = f" earned {found.totals.earned}" * (found.totals.earned is not None)
    assert ("held" if found.unread else f"{spent}{earned}{' retired' * found.is_retired}") == outcome, found


def test_an_opening_that_rests_on_fortune_counts_the_race(tmp_path):
    proposal = proposal_for(tmp_path, "Race: Fae bloodline\nProwess: 3\nFortune: 6")
    assert (proposal.result, proposal.after.earned, proposal.after.spent) == ("adopt", 10, 4)


def test_a_page_that_is_held_for_its_bp_spent_keeps_the_total_of_its_own_figures(planner):
    found = read(planner, "Prowess: 12\nSpent: 11\nFortune: 3")
    assert ([each.text for each in found.unread], found.totals.earned) == (["Spent: 11"], 14)


def test_a_page_of_ranks_that_cannot_be_read_is_held_and_not_missed(tmp_path):
    for text in (
        "Craft - 1\nCombat - 2",
        "Str: 1\nDex: 2\nCon: 3",
        "Craft: 1.5\nCombat: 1/2",
        "After the war, her Craft is 1 and her Combat is 2.",
    ):
        assert proposal_for(tmp_path, text).result == "held", text


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("== Abilities ==\n* Melee 3", "abilities"),
        ("* XP: 0/1200 (+10%)", "xp"),
        ("Gifts: Wings", "gifts"),
        ("{{Infobox|gimmick=Wings}}", "gimmick"),
        ("== Wish list ==\n* Wits 3", "wish list"),
        ("== Birch ==\n* Wits 3", "birch"),
        ("== History ==\nShe was born in 1985.", "history"),
        ("Luck ●●○", "luck"),
    ],
)
def test_whatever_is_not_read_holds_the_page_until_its_label_is_ignored(tmp_path, text, label):
    page = f"{text}\n== Attributes ==\n* Strength 2\nShe is not a bad sort.".replace(
        "She is", "== Notes ==\nShe is"
    )
    Path("wikibot.toml").write_text('games = ["dots"]\ninstall = ["dots"]')
    held = proposal_for(tmp_path, page)
    assert (held.result, held.entries) == ("held", [])
    found = suggestions({"Wren": held.reading})
    assert any(f"1 page has “{label}”" in each.message for each in found)
    Path("wikibot.toml").write_text(f'games = ["dots"]\nignore_fields = ["{label}", "infobox"]')
    assert proposal_for(tmp_path, page, system="dots").result == "adopt"


def test_a_wikis_own_labels_are_those_of_its_config(tmp_path):
    (tmp_path / "wikibot.toml").write_text(
        'ignore_fields = ["wealth"]\n[templates.ffad.fields]\nKampf = "combat"\nBP = "fortune"\n'
    )
    proposal = proposal_for(tmp_path, "* Kampf: 2\n* Wealth: 2\n* BP: 14")
    assert (proposal.result, proposal.fields, proposal.kept) == ("adopt", {"combat": "2"}, 16)


def test_the_suggested_settings_can_be_pasted_and_ignore_nothing_unasked(tmp_path):
    for title in ("Wren", "Osk"):
        (tmp_path / f"{title}.wiki").write_text(
            "{{Hero\n|prow=2\n|combat=1\n|hlth=1\n|total_bp=14\n|luck=3\n}}"
        )

    def settings():
        return config_text(suggestions({title: p.reading for title, p in proposals(tmp_path).items()}))

    assert {(p.result, p.changes_page) for p in proposals(tmp_path).values()} == {("held", False)}
    Path("wikibot.toml").write_text(first := settings())
    assert {p.result for p in proposals(tmp_path).values()} == {"held"}
    Path("wikibot.toml").write_text(first.replace('# "luck"', '"luck"'))
    after = [(p.result, p.template, p.kept, p.after.spent) for p in proposals(tmp_path).values()]
    assert (after, settings()) == ([("adopt", None, 14, 4)] * 2, "")


def test_the_system_can_be_named(tmp_path):
    text = "Level: 2\nCombat: 1"
    assert "--system" in proposal_for(tmp_path, text).reason
    assert proposal_for(tmp_path, text, system="ffad").fields == {"combat": "1"}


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
PIECES += ["{{subst:X}}", "'''", "word", " ", "2", ",", "(", ")", ":", "-{", "&amp;", "{{Power|name=", "Fae"]
ESCAPED = ["".join(f"&#{ord(character)};" for character in piece) for piece in PIECES]
WORDS = st.lists(st.sampled_from(PIECES + ESCAPED), max_size=6).map("".join)


@settings(max_examples=200)
@given(st.sampled_from(["Name", "Race", "Sorcery", "Powers", "Craft", "Craft: 1\n** "]), WORDS)
def test_a_players_words_stay_inside_their_field(planner, label, words):
    found = read(planner, f"Prowess: 2\n* {label}: {words}".replace("** : ", "** "))
    proposal = Proposal(
        Text("Wren"), planner.context.reader, "held", survey=found, fields=found.fields, approves=True
    )
    proposal.unread = [Unread(1, "not understood", words)]
    proposal.survey = replace(found, lines=frozenset())
    content = planner.context.reader.read(proposal.text([]))
    assert [[field.written for field in use.fields] for use in content.uses] == [
        [*found.fields, "adoption record"]
    ]
    assert (content.damage, content.leftovers) == ((), ())


@pytest.mark.parametrize(
    "piece", ["'''a:''' ", "* Combat: 1\n", "{|\n|Craft||1\n", "Combat: 1, " * 80 + "\n", "* a<br>", "{{a|\n"]
)
def test_a_huge_page_is_held_and_does_not_stall_the_batch(tmp_path, piece):
    started = time.process_time()
    proposal = proposal_for(tmp_path, piece * (400_000 // len(piece)))
    assert "The page was not read" in proposal.reason
    assert "bug" not in proposal.reason
    assert time.process_time() - started < 5
