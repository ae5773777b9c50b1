"""The rules of a scene, played on paper: the bot's own code reads an export, and no wiki is waited for."""

from collections import Counter
from datetime import timedelta
from fractions import Fraction
from random import Random

import icepool
import pytest

from tests.support.challenges import CLIMB, answers, ask
from tests.support.story import APPROVED, PaperWiki, entry, sheet
from wikibot.auditing.context import AuditContext
from wikibot.challenges.history import ChallengeHistory, with_checksum
from wikibot.challenges.page import ScenePage
from wikibot.challenges.records import learn, settled
from wikibot.challenges.scene import Adjudicator, fresh_dice
from wikibot.challenges.sheets import PastSheets
from wikibot.challenges.update import SceneUpdate
from wikibot.config.options import Options
from wikibot.mediawiki.signed_edits import SummarisedRevision
from wikibot.model.page import Revision, digest_of
from wikibot.model.summaries import Job, job_of, mark
from wikibot.sources.opening import open_source

SHEETS = {
    "Osk": sheet(
        "player=Alice|prowess=2|combat=2|health=1|specialties=Combat (Spears)|powers=Grip (+2): holding on"
    ),
    "Maren": sheet("player=Bob|strength=1|combat=1|mysticism=1"),
    "Wren": sheet("player=Alice|abilities=Body 3, Mind 4|skills=Climbing (Body)", "D6"),
    "Tam": sheet("player=Bob|abilities=Body 2, Mind 3|skills=Sneaking (Body)", "D6"),
    "Pike": sheet("player=Alice|class=Specialist|level=1|climb=5", "LotFP"),
    "Smudge": sheet("player=Alice|prowess=lots"),
}
SWORDS = ask("Osk", attribute="Prowess", skill="Combat", opponent="[[Maren]]", kind="swords")
PARRY = ask("Maren", attribute="Strength", skill="Combat", opponent="[[Osk]]")


class LoadedDice(Random):
    """Gives the rolls that it is told to, and notes the highest that each could have been."""

    def __init__(self):
        super().__init__()
        self.rolls, self.values = [], []

    def randint(self, least, most):
        self.values.append(most)
        return self.rolls.pop(0)


class Table:
    """A game on paper, with the bot's part of a run for one page at a time."""

    def __init__(self, folder, config="", prepare=lambda wiki: None):
        self.wiki, self.known, self.dice = PaperWiki(), {}, LoadedDice()
        for title, text in SHEETS.items():
            self.wiki["Staffer"].save(title, text)
            self.wiki["Staffer"].append(title, APPROVED)
        prepare(self.wiki)
        settings = folder / "table.toml"
        settings.write_text(
            f'bot_accounts = ["SheetBot", "ArchiveBot"]\nstaff.narrators.accounts = ["Nora"]\n{config}'
        )
        options = Options(
            paths=(self.wiki.export(folder / "table.xml"),), config=settings, staff=("Staffer",)
        )
        source = open_source(options)
        self.context = AuditContext.of(source, options)
        self.sheets = PastSheets(source, self.context)

    def play(self, user, text, *rolls, on="Scene"):
        """Someone adds to the scene, and the bot answers with these rolls. Returns the last answer."""
        self.wiki[user].append(on, text)
        self.dice.rolls, self.dice.values = list(rolls), []
        found = self.answer(on, lambda id: self.dice)
        assert not self.dice.rolls
        return found[-1]

    def answer(self, title, dice):
        saved, texts, parent = [], {}, 0
        for r in self.wiki.pages[title]:
            revision = Revision(
                r.id, parent, int(r.time.timestamp()), r.user, digest_of(r.text), job_of(r.summary)
            )
            saved.append(SummarisedRevision(revision, r.summary))
            texts[r.id], parent = r.text, r.id
        history = ChallengeHistory(saved, texts, None, self.context)
        learn(self.known, history.records.values())
        self.known |= settled(self.known)
        page_id = saved[0].revision.id
        own = [record for record in self.known.values() if record.page == page_id]
        adjudicator = Adjudicator(self.context, self.sheets, dice, self.known, page_id, title)
        page = ScenePage(history.text, self.context.vocabulary.dialect)
        if change := SceneUpdate(page, history, own, adjudicator).change():
            summary = f"{change.summary} {mark(Job.CHALLENGE, '20240101-000000-0000')}"
            self.wiki["SheetBot"].save(title, change.text, summary)
        return answers(self.wiki.text(title))

    @property
    def scene(self):
        return answers(self.wiki.text("Scene"))


@pytest.fixture
def table(tmp_path):
    return Table(tmp_path)


def test_a_fight_keeps_each_kinds_first_result_and_carries_fatigue_until_both_sides_close_it(table):
    assert table.play("Alice", SWORDS)["result"] == "waiting"
    assert "already waiting" in table.play("Alice", SWORDS)["refused"]
    assert table.play("Alice", PARRY)["refused"].startswith("Alice asked for Maren")
    parry = table.play("Bob", PARRY, 3, 9)
    osk, maren = table.dice.values
    assert (table.scene[0]["result"], parry["result"]) == ("significant failure", "significant success")
    assert parry["fatigue"] == table.scene[0]["fatigue"] == "Osk: Prowess −1, Health −1. Maren: Strength −1."

    assert "Put back" not in table.wiki.text("Scene")

    spell = ask("Maren", attribute="Resolve", skill="Mysticism", cost="2 Resolve", opponent="[[Osk]]")
    waiting = table.play("Bob", spell)
    dodge = table.play("Alice", ask(answers=waiting["id"], attribute="Prowess", skill="Combat"), 1, 4)
    assert table.dice.values[1] == osk - 1
    assert (
        dodge["fatigue"]
        == "Maren: Strength −1, Resolve −2, Fortune −1, Endurance −1. Osk: Prowess −1, Health −1."
    )

    again = table.play("Bob", ask("Maren", attribute="Strength", opponent="[[Osk]]", kind="Swords"))
    assert (again["result"], again["kept"]) == ("significant success", parry["id"])

    assert table.play("Alice", ask("Osk", close="yes"))["remark"].endswith("closed for Maren too.")
    table.play("Alice", CLIMB, 1)
    assert table.dice.values == [osk - 1]
    assert table.play("Bob", ask(close="yes"))["result"] == "closed"
    assert "fatigue" not in table.play("Alice", CLIMB.replace("Hard", "5"), 1) and table.dice.values == [osk]
    assert table.play("Alice", SWORDS)["result"] == "significant failure", "closing gives no second roll"

    table.play("Alice", f"== The next day ==\n{SWORDS}")
    assert table.play("Bob", PARRY, 5, 5)["result"] == "draw" and table.dice.values == [osk, maren]


@pytest.mark.parametrize("lasts", [False, True])
def test_closing_a_conflict_tells_staff_what_to_record_if_fatigue_lasts(tmp_path, lasts):
    table = Table(tmp_path, "rules.ffad.fatigue.temporary = false" if lasts else "")
    table.play("Alice", SWORDS)
    table.play("Bob", PARRY, 3, 9)
    table.play("Alice", ask("Osk", attribute="Resolve", cost="2 Fortune", difficulty=5), 5)
    table.play("Alice", ask("Wren", ability="Mind"), 4)
    assert "fatigue" not in table.play("Alice", ask("Osk", close="yes"))
    closed = table.play("Bob", ask("Maren", close="yes"))
    lost = "Osk: Prowess −1, Health −1, Fortune −2. Maren: Strength −1."
    assert (closed["result"], closed.get("fatigue")) == ("closed", lost if lasts else None)
    assert closed.get("remark", "").startswith("Fatigue lasts on this wiki. Staff lower") == lasts


def test_renaming_a_heading_or_moving_an_answer_starts_no_new_scene(table):
    table.play("Alice", f"== Duel ==\n{SWORDS}")
    table.play("Bob", PARRY, 1, 2)
    table.wiki["Alice"].replace("Scene", "Duel", "Brawl")
    assert table.play("Alice", SWORDS)["kept"]
    table.wiki["Alice"].save("Scene", "== Duel ==")
    table.play("Alice", "Nothing happened.")
    assert [answer["result"] for answer in table.scene] == ["failure", "success", "failure"]


def test_an_answer_by_link_and_a_close_below_it_go_to_the_scene_of_their_challenge(table):
    waiting = table.play("Alice", f"== Duel ==\n{SWORDS}\n== Market ==")
    haggle = table.play("Alice", ask("Wren", ability="Mind", opponent="[[Tam]]"))
    table.play("Bob", ask(answers=waiting["id"], attribute="Strength") + ask(close=waiting["id"]), 1, 2)
    duel, market = map(answers, table.wiki.text("Scene").split("== Market =="))
    assert [answer["result"] for answer in duel] == ["failure", "success", "closing"]
    assert market == [haggle]
    assert "fatigue" not in table.play("Bob", ask("Maren", attribute="Presence", difficulty=5), 1)
    table.play("Alice", ask(close=waiting["id"]))
    assert [answer["result"] for answer in table.scene[3:5]] == ["closed", "waiting"]
    assert "closed already" in table.play("Alice", ask(close=waiting["id"]))["refused"]


def test_an_answer_on_another_page_settles_its_challenge_and_the_next_exchange_is_tired(table):
    waiting = table.play("Alice", SWORDS)
    reply = table.play("Bob", ask(answers=waiting["id"], attribute="Strength"), 1, 2, on="User talk:Bob")
    [first], osk = table.answer("Scene", None), table.dice.values[0]
    assert (first["result"], reply["result"], first["fatigue"]) == ("failure", "success", reply["fatigue"])
    second = table.play(
        "Alice", ask(follows=first["id"], attribute="Prowess", skill="Combat"), on="Elsewhere"
    )
    assert (second["name"], second["versus"], second["result"]) == ("Osk", "Maren", "waiting")
    table.play("Bob", ask(answers=second["id"], attribute="Strength"), 1, 1)
    assert table.dice.values[0] == osk - 1


@pytest.mark.parametrize(
    ("first", "second", "results"),
    [
        ("Trivial", "Impossible", ["success", "spectacular failure"]),
        ("Impossible", "Trivial", ["spectacular failure", "success"]),
    ],
)
def test_a_result_is_never_carried_to_another_difficulty(table, first, second, results):
    asked = (ask("Osk", attribute="Prowess", difficulty=each, kind="climb") for each in (first, second))
    assert [table.play("Alice", request, 2)["result"] for request in asked] == results
    table.play("Nora", ask("Osk", attribute="Prowess", opponent="the troll", against=1), 9, 1)
    assert table.play("Alice", ask("Osk", attribute="Prowess", opponent="Troll"))["kept"]
    strong = table.play("Nora", ask("Osk", attribute="Prowess", opponent="the troll", against=30), 1, 30)
    assert strong["result"] == "spectacular failure"


@pytest.mark.parametrize(
    ("character", "first", "again"),
    [
        ("Osk", "attribute=Prowess|difficulty=Hard", "attribute=prowess|difficulty=10"),
        ("Osk", "attribute=Prowess|difficulty=Very Hard", "difficulty=very-hard|attribute=Prowess"),
        ("Osk", "attribute=Prowess|difficulty=Hard", "attribute=Prowess|difficulty=Hard|tenacity=Health"),
        (
            "Osk",
            "attribute=Prowess|skill=Combat (Spears)|difficulty=5",
            "attribute=Prowess|specialty=yes|difficulty=5",
        ),
        ("Wren", "skill=Climbing", "skill=climbing|ability=Body|difficulty=+0"),
        ("Wren", "ability=Mind|skill=Lore", "ability=Mind|skill=History"),
        ("Pike", "skill=Climb", "skill=CLIMB"),
    ],
)
def test_a_move_keeps_its_result_however_it_is_spelt(table, character, first, again):
    rolled = table.play("Alice", f"{{{{Challenge|character=[[{character}]]|{first}}}}}", 2)
    assert table.play("Alice", f"{{{{Challenge|character={character}|{again}}}}}")["kept"] == rolled["id"]


def test_a_second_try_anywhere_within_a_week_shows_the_earlier_one(table):
    first = table.play("Alice", f'<div style="display:none">{CLIMB}</div>', 1)
    second = table.play("Alice", f"== Again ==\n{CLIMB}", 6)
    third = table.play("Alice", CLIMB.replace("Hard", "10"), 10, on="User:Alice/Dice")
    assert "tries" not in first
    assert [(a["tries"], a["earlier"], a["earlier_result"], a["earlier_title"]) for a in (second, third)] == [
        ("1", first["id"], "significant failure", "Scene"),
        ("2", second["id"], "failure", "Scene"),
    ]
    assert "tries" not in table.play("Alice", CLIMB.replace("Hard", "Average"), 1)
    table.wiki.now += timedelta(days=8)
    assert "tries" not in table.play("Alice", CLIMB, 1)


def test_a_roll_that_is_removed_goes_back_to_its_scene_under_a_new_heading(table):
    table.play("Alice", f"== Cliff ==\n{CLIMB}", 1)
    first = table.wiki.text("Scene").splitlines()[-1]
    table.play("Alice", CLIMB.replace("Hard", "Average"), 1)
    table.wiki["Alice"].save(
        "Scene", table.wiki.text("Scene").replace(first, "").replace("= Cliff", "= The cliff")
    )
    assert len(table.answer("Scene", None)) == 2 and "== Cliff ==" not in table.wiki.text("Scene")


def test_a_blanked_section_comes_back_under_its_own_heading(table):
    answer = table.play("Alice", f"== Cliff ==\n{CLIMB}\n== Market ==\nFish.", 1)
    table.wiki["Alice"].save("Scene", "== Market ==\nFish.")
    table.answer("Scene", None)
    assert list(map(answers, table.wiki.text("Scene").split("== Cliff =="))) == [[], [answer]]


def test_only_those_in_a_conflict_close_it_and_a_creatures_needs_a_narrator(table):
    table.play("Alice", ask("Osk", attribute="Prowess", opponent="the troll"))
    table.play("Bob", ask("Maren", attribute="Presence", difficulty=5), 1)
    assert table.play("Bob", ask("Maren", close="yes"))["refused"] == "Maren has no part in this conflict."
    table.play("Nora", ask(answers=table.scene[0]["id"], against=12), 1, 2)
    assert table.play("Alice", ask("Osk", close="yes"))["remark"].endswith(
        "closed for the troll (by a narrator) too."
    )
    assert table.play("Alice", CLIMB, 1)["fatigue"] == "Osk: Prowess −1, Health −1."
    assert table.play("Nora", ask(close="yes"))["result"] == "closed"


def test_a_narrators_creature_acts(tmp_path):
    table = Table(tmp_path, 'rules.ffad.challenges.tie = "actor"')
    swing = "{{Challenge|character=the troll|against=12|opponent=[[Osk]]|kind=%s}}"
    assert table.play("Bob", swing % "club")["refused"].startswith(
        "Only staff or a narrator can play the troll"
    )
    waiting = table.play("Nora", swing % "club")
    assert table.play("Bob", ask(answers=waiting["id"], attribute="Health"))["refused"].startswith(
        "Bob asked"
    )
    dodge = table.play("Alice", ask(answers=waiting["id"], attribute="Prowess"), 4, 4)
    assert (table.scene[1]["result"], dodge["result"], table.dice.values[0]) == ("success", "failure", 12)
    assert dodge["fatigue"] == "Osk: Prowess −1, Health −1."
    table.play("Nora", swing % "bite")
    mirrored = table.play("Alice", ask("Osk", attribute="Prowess", opponent="The Troll"), 1, 11)
    assert mirrored["result"] == "spectacular success"
    table.play("Nora", swing.replace("Osk", "Wren") % "club")
    assert table.play("Alice", ask("Wren", ability="Mind", opponent="the troll"), 6, 1)["result"] == "failure"


def test_before_the_roll_a_request_can_be_corrected_withdrawn_or_declined(table):
    table.play("Alice", ask("Osk", attribute="Prowess", opponent="Marenn"))
    table.wiki["Bob"].replace("Scene", "attribute=Prowess", "attribute=Presence")
    assert [(a["attribute"], a["result"]) for a in table.answer("Scene", None)] == [("Prowess", "waiting")]
    table.wiki["Alice"].replace("Scene", "opponent=Marenn", "opponent=[[Maren]]")
    old, new = table.answer("Scene", None)
    assert (old["result"], new["result"], new["versus"], new["by"]) == (
        "withdrawn",
        "waiting",
        "Maren",
        "Alice",
    )

    assert table.play("Carol", ask(cancel=new["id"]))["refused"].startswith("Carol asked for Maren")
    table.play("Bob", ask(cancel=new["id"]))
    table.play("Alice", ask(cancel=table.play("Alice", SWORDS)["id"]))
    before = table.wiki.text("Scene")
    table.play("Alice", SWORDS)
    table.wiki["Alice"].save("Scene", before)
    results = [answer.get("result") for answer in table.answer("Scene", None)]
    assert results == ["withdrawn", "declined", None, "declined", *["withdrawn"] * 3]
    assert "no longer waiting" in table.play("Bob", ask(answers=new["id"], attribute="Health"))["refused"]


def test_a_challenge_that_waited_in_format_2_is_answered_in_its_old_scene(table):
    waiting = table.play("Alice", f"== Duel ==\n{SWORDS}")
    old = table.wiki.text("Scene").replace(f"|scene={waiting['id']}", "")
    summary = f"{with_checksum('Answer', old)} {mark(Job.CHALLENGE, '20240101-000000-0000')}"
    table.wiki["SheetBot"].save("Scene", old, summary)
    table.known.clear()
    table.play("Bob", PARRY, 1, 2)
    assert [(a["result"], "scene" in a) for a in table.scene] == [("failure", False), ("success", True)]
    assert table.play("Alice", SWORDS)["kept"] == waiting["id"]


def test_a_helpless_character_rolls_no_more_until_a_narrator_closes_the_conflict(table):
    spell = table.play("Alice", ask("Osk", attribute="Resolve", cost="30 Fortune", difficulty=5), 5)
    assert spell["fatigue"] == "Osk: Fortune −30. Osk is helpless."
    assert table.play("Alice", CLIMB)["refused"].startswith("Osk is helpless")
    table.play("Bob", PARRY)
    assert table.play("Nora", ask(close="yes"))["result"] == "closed"
    assert table.scene[2]["result"] == "lapsed"
    assert table.play("Alice", CLIMB, 10)["result"] == "success"


def test_what_fits_adds_to_the_value_and_a_copied_request_keeps_its_result_for_a_day(table):
    first = table.play("Alice", CLIMB, 1)
    [plain] = table.dice.values
    copy = table.play("Alice", CLIMB.replace("Hard", "hard"))
    assert (copy["result"], copy["kept"]) == (first["result"], first["id"])
    assert table.play("Alice", f"{CLIMB[:-2]}|kind=the second wall}}}}", 10)["result"] == "success"
    table.wiki.now += timedelta(days=1)
    assert table.play("Alice", CLIMB, 10)["result"] == "success"
    table.play("Alice", f"{CLIMB[:-2]}|specialty=Spears|power=Grip}}}}", 1)
    assert table.dice.values == [plain + 4]


def test_only_narrators_and_staff_give_a_value_for_an_opponent_with_no_sheet(table):
    troll = ask("Osk", attribute="Prowess", opponent="the troll", against=12)
    assert table.play("Alice", troll)["refused"].startswith("Only staff or a narrator")
    assert table.play("Nora", troll, 9, 2)["result"] == "significant success" and table.dice.values[1] == 12

    waiting = table.play("Alice", ask("Osk", attribute="Prowess", opponent="the ogre"))
    assert table.play("Bob", ask(answers=waiting["id"], against=1))["refused"].startswith("Only staff")
    assert (
        table.play("Staffer", ask(answers=waiting["id"], against=20), 1, 20)["result"]
        == "spectacular success"
    )
    assert table.scene[2]["result"] == "spectacular failure"


def test_d6_and_lotfp_roll_on_their_sheets(table):
    assert table.play("Alice", ask("Wren", skill="Climbing", difficulty=-1), 2, 4)["result"] == "failure"
    assert table.play("Alice", ask("Wren", ability="Mind"), 4)["result"] == "success"
    table.play("Bob", ask("Tam", skill="Sneaking", opponent="[[Wren]]"))
    assert table.play("Alice", ask("Wren", ability="Mind", opponent="[[Tam]]"), 4, 2)["result"] == "draw"
    assert [table.play("Alice", ask("Pike", skill="Climb", kind=n), n)["result"] for n in (5, 6)] == [
        "success",
        "failure",
    ]


DOCK = entry("type=grant|bp=-12")


@pytest.mark.parametrize("broken", [DOCK[:-1], DOCK[1:], f"<!-- {DOCK}"])
def test_a_broken_entry_stops_no_roll_and_breaking_a_dock_gains_nothing(tmp_path, broken):
    def prepare(wiki):
        for title in ("Docked", "Broken"):
            wiki["Staffer"].save(title, f"{wiki.text('Osk')}\n{DOCK}")
        wiki["Alice"].replace("Broken", DOCK, broken)

    table, values = Table(tmp_path, prepare=prepare), {}
    for title in ("Osk", "Docked", "Broken"):
        table.play("Alice", CLIMB.replace("Osk", title), 1)
        [values[title]] = table.dice.values
    assert values["Broken"] == values["Docked"] < values["Osk"]


def test_a_roll_needs_the_whole_build_and_fortune_only_where_the_game_has_it(tmp_path):
    def prepare(wiki):
        for title in ("Osk", "Wren"):
            wiki["Staffer"].append(title, entry("type=paused|date=soon"))
        wiki["Bob"].replace("Maren", "}}", "}")

    table = Table(tmp_path, prepare=prepare)
    assert table.play("Alice", CLIMB)["refused"].startswith("What Osk has earned is unknown")
    assert table.play("Alice", ask("Wren", ability="Mind"), 4)["result"] == "success"
    assert table.play("Bob", PARRY)["refused"].startswith("The sheet of Maren could not be read")


REFUSALS = {
    ask(attribute="Prowess", difficulty="Hard"): "Who acts?",
    ask("Oks", attribute="Prowess", difficulty="Hard"): "“Oks” had no character sheet",
    ask("Smudge", attribute="Prowess", difficulty="Hard"): "could not be read",
    ask("Osk", difficulty="Hard"): "Which attribute",
    ask("Osk", attribute="Prowess"): "Give a difficulty or an opponent.",
    ask("Osk", attribute="Prowess 9", difficulty="Hard"): "is not an attribute",
    ask("Osk", attribute="Prowess", skill="Combat 9", difficulty="Hard"): "is not a skill",
    ask("Osk", attribute="Prowess", bonus=9, difficulty="Hard"): "There is no field “bonus”",
    ask("Osk", attribute="Prowess", power="Flight", difficulty="Hard"): "is not a power of Osk",
    ask("Osk", attribute="Prowess", difficulty="Hrad"): "The nearest is Hard.",
    ask("Osk", attribute="Prowess", difficulty="Easy"): "Choose Trivial, Average, Hard, Very Hard or",
    ask("Osk", attribute="Prowess", difficulty="Hard", opponent="[[Maren]]"): "not both",
    ask("Osk", attribute="Prowess", opponent="[[Osk]]"): "its own opponent",
    ask("Osk", attribute="Prowess", opponent="[[Marn]]"): "“Marn” has no character sheet",
    ask("Osk", attribute="Prowess", opponent="[[Tam]]"): "different games",
    ask("Osk", attribute="Prowess", difficulty="Hard", kind="{{TP}}x"): "a few plain words",
    ask("Osk", close="yes"): "no open conflict",
    ask(answers="1-1"): "no challenge with the id",
    ask("Wren", skill="Climbng", ability="Body"): "Did you mean Climbing?",
    ask("Wren", ability=6): "Its score comes from the sheet.",
    ask("Wren", attribute="Body"): "D6 has no “attribute”",
    ask("Wren", ability="Body", difficulty="Hard"): "A difficulty is a number",
    ask("Pike", skill=6): "Its score comes from the sheet.",
    ask("Pike", skill="Climb", opponent="a wall"): "no opposed rolls",
    "{{Challenge|Osk}}": "needs a field's name",
}


def test_a_request_that_cannot_be_rolled_says_why_and_keeps_its_text(table):
    for request, reason in REFUSALS.items():
        table.play("Alice", request)
        last = table.wiki.text("Scene").rpartition("\n")[2]
        assert last.startswith(f"{request[:-2]}|refused="), last
        assert reason in answers("{{Challenge|" + last.removeprefix(request[:-2]))[0]["refused"], last
    assert not table.known


@pytest.mark.parametrize(
    "hiding", ["<!-- %s -->", "<nowiki>%s</nowiki>", "<!-- %s", "<nowiki>\n== A ==\n%s</nowiki>"]
)
def test_an_answer_that_is_hidden_is_put_back_where_it_shows(table, hiding):
    answer = table.play("Alice", CLIMB, 1)
    table.wiki["Alice"].save("Scene", hiding % table.wiki.text("Scene"))
    table.answer("Scene", None)
    [shown] = ScenePage(table.wiki.text("Scene"), table.context.vocabulary.dialect).calls
    assert answers(shown.text) == [answer]


def test_another_bot_may_archive_a_scene_and_vouches_for_nothing_that_it_copies(table):
    table.play("Alice", CLIMB, 1)
    forged = table.wiki.text("Scene").replace("significant failure", "success").replace("-1|", "-2|")
    table.wiki["ArchiveBot"].save("Scene", "Archived.")
    assert table.answer("Scene", None) == []
    table.wiki["ArchiveBot"].save("Archive", forged)
    assert table.answer("Archive", None)[0]["unverified"] == "typed" and len(table.known) == 1


def test_after_staff_clear_a_scene_only_a_later_request_is_rolled_anew(table):
    first = table.play("Alice", CLIMB, 1)
    table.wiki["Staffer"].save("Scene", "Cleared.")
    assert table.play("Alice", CLIMB) == first
    table.wiki["Staffer"].save("Scene", "Cleared again.")
    table.wiki.now += timedelta(days=2)
    assert table.play("Alice", CLIMB, 10)["result"] == "success"


def test_ten_thousand_rolls_follow_the_exact_odds(tmp_path):
    """With the bot's own dice. Fair ones fail this about once in a million runs."""
    table, dice, seen = Table(tmp_path, "challenges_per_hour = 100"), fresh_dice(), Counter()
    table.play("Alice", CLIMB, 1)
    [value] = table.dice.values
    rolls = "".join(f"{CLIMB[:-2]}|kind={number}}}}}" for number in range(25))
    for page in range(400):
        table.known.clear()
        table.wiki["Alice"].save(f"Scene {page}", rolls)
        seen.update(answer["result"] for answer in table.answer(f"Scene {page}", dice))
    bands = {
        -10: "significant failure",
        -5: "failure",
        -1: "success",
        4: "significant success",
        9: "spectacular success",
    }
    degrees = (icepool.d(value) - 10).map(lambda m: next(bands[top] for top in reversed(bands) if m > top))
    expected = {name: 10_000 * Fraction(n, degrees.denominator()) for name, n in degrees.items()}
    assert seen.total() == 10_000 and seen.keys() == expected.keys() and len(seen) >= 3
    assert sum((seen[name] - mean) ** 2 / mean for name, mean in expected.items()) < 31
