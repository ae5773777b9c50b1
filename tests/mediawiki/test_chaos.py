"""Runs through a proxy that breaks requests and kills the bot, while people edit between read and write.

CHAOS_FAULTS and CHAOS_SEED choose a longer or another run.
"""

import os
import random
import re
import shutil
import subprocess
import sys
import threading
from collections import Counter, defaultdict
from itertools import count

from tests.support.challenges import answers, ask, log_of
from tests.support.proxy import FAULTS, after_the_wiki_acted
from tests.support.sheets import EARNED, add_sheets, counts

WANTED = int(os.environ.get("CHAOS_FAULTS", "18"))
SEED = int(os.environ.get("CHAOS_SEED", "1"))
SHEETS = 6 if WANTED > 100 else 3
REPLY_SECONDS = "2"


class Character:
    """What people have done to one sheet, kept apart from anything that the bot computes."""

    def __init__(self, title):
        self.title, self.combat, self.granted = title, 3, 0
        self.on_sheet, self.on_talk = [], []


class Chaos:
    def __init__(self, wiki, folder, env):
        self.wiki, self.folder, self.env = wiki, folder, env
        self.random, self.serial, self.lock = random.Random(SEED), count(1), threading.Lock()
        self.characters = [Character(f"Hero {n}") for n in range(SHEETS)]
        self.faults, self.races, self.runs = Counter(), Counter(), 0
        self.kinds = FAULTS | {"kill": self.kill, "kill after acting": after_the_wiki_acted(self.kill)}
        self.deck, self.process = [], None
        self.asked, self.in_scene = [], []

    def run(self):
        command = [sys.executable, "-m", "tests.support.hurried", REPLY_SECONDS, "run", "--apply"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        self.process = subprocess.Popen(command, cwd=self.folder, env=self.env, **pipes)
        self.runs += 1
        output = self.process.communicate(timeout=900)[0]
        assert "A bug" not in output and "Traceback" not in output, output
        with self.lock:
            return self.process.returncode, output

    def kill(self, exchange):
        self.process.kill()
        exchange.hang_up()

    def meddle(self, exchange):
        with self.lock:
            if self.faults.total() >= WANTED:
                return
            if exchange.is_edit and self.random.random() < 0.5:
                is_roll = exchange.is_job("challenge") or exchange.is_job("log")
                self.races[
                    self.someone_plays() if is_roll else self.someone_edits(self.target_of(exchange))
                ] += 1
            if self.random.random() >= (0.55 if exchange.is_edit else 0.06):
                return
            # Dealt from a deck, so that even a short run meets every kind.
            self.deck = self.deck or self.random.sample(sorted(self.kinds), len(self.kinds))
            if self.deck[-1] == "stale token" and not exchange.is_edit:
                return
            self.faults[kind := self.deck.pop()] += 1
        self.kinds[kind](exchange)

    def target_of(self, exchange):
        if "pageid" in exchange.form:
            pages = self.wiki["Admin"].call("query", pageids=exchange.form["pageid"])["query"]["pages"]
            title = pages[0]["title"]
        else:
            title = exchange.form["title"]
        aimed_at = [c for c in self.characters if c.title == title.removeprefix("Talk:")]
        return self.random.choice(aimed_at or self.characters)

    def someone_edits(self, character):
        acts = [self.prose, self.beside, self.respend, self.grant, self.reply, self.interject, self.move]
        act = self.random.choices(acts, weights=[3, 2, 4, 3, 4, 2, 1])[0]
        act(character, f"Words {next(self.serial)}.")
        return act.__name__

    def someone_plays(self):
        act = self.random.choice([self.challenge, self.narrate, self.strip_answer, self.change_answer])
        act()
        return act.__name__

    def challenge(self):
        self.asked.append(kind := f"try {next(self.serial)}")
        title = self.random.choice(self.characters).title
        self.wiki["Alice"].append("Scene", ask(title, attribute="Prowess", difficulty=5, kind=kind))

    def narrate(self):
        self.in_scene.append(words := f"Words {next(self.serial)}.")
        self.wiki["Bob"].save("Scene", f"{words}\n\n\n{self.wiki.text('Scene')}")

    def strip_answer(self):
        self.wiki["Alice"].save("Scene", re.sub(r"\|id=[^{}]*", "", self.wiki.text("Scene"), count=1))

    def change_answer(self):
        self.wiki["Alice"].save("Scene", re.sub(r"result=[^|]*", "result=triumph", self.wiki.text("Scene")))

    def assert_each_challenge_has_one_answer(self):
        shown = answers(self.wiki.text("Scene"))
        assert sorted(answer["kind"] for answer in shown) == sorted(self.asked)
        logs = set(map(log_of, shown))
        logged = [answer for log in logs for answer in answers(self.wiki.text(log))]
        assert sorted(logged, key=str) == sorted(shown, key=str)
        ever = defaultdict(set)
        for revision in (
            revision for title in ("Scene", *logs) for revision in self.wiki["Admin"].history(title)
        ):
            for answer in answers(revision["slots"]["main"]["content"]):
                if answer.get("result", "triumph") != "triumph":
                    ever[answer["kind"]].add((answer["id"], answer["result"]))
        assert ever == {answer["kind"]: {(answer["id"], answer["result"])} for answer in shown}
        assert all(self.wiki.text("Scene").count(words) == 1 for words in self.in_scene)

    def prose(self, character, words):
        self.wiki["Alice"].replace(character.title, "Top.", f"Top. {words}")
        character.on_sheet.append(words)

    def beside(self, character, words):
        self.wiki["Alice"].replace(character.title, "grey", f"grey {words}")
        character.on_sheet.append(words)

    def respend(self, character, _):
        old, character.combat = character.combat, self.random.choice([2, 3, 4, 5])
        self.wiki["Alice"].replace(character.title, f"combat = {old}", f"combat = {character.combat}")

    def grant(self, character, words):
        points = self.random.choice([1, 2])
        self.wiki["Staffer"].append(character.title, f"{{{{BP entry|grant|2024-03-01|{points}|{words}}}}}")
        character.granted += points
        character.on_sheet.append(words)

    def reply(self, character, words):
        self.wiki["Bob"].append(f"Talk:{character.title}", f":{words}")
        character.on_talk.append(words)

    def interject(self, character, words):
        talk = f"Talk:{character.title}"
        if "\n* " not in (self.wiki.text(talk) or ""):
            self.reply(character, words)
        else:
            self.wiki["Bob"].replace(talk, "\n* ", f"\n:{words}\n* ")
            character.on_talk.append(words)

    def move(self, character, _):
        old, character.title = character.title, f"Hero {SHEETS + next(self.serial)}"
        self.wiki["Alice"].move(old, character.title)


def test_every_human_edit_stays_every_count_is_right_and_each_sheet_has_one_note(
    wiki, proxy, hurried, tmp_path, pytestconfig
):
    hurried.configure("notify = true\nchallenges_per_hour = 1000")
    chaos = Chaos(wiki, tmp_path, hurried.env | {"PYTHONPATH": str(pytestconfig.rootpath)})
    add_sheets(wiki, *(character.title for character in chaos.characters), combat=3)
    for character in chaos.characters[::2]:
        chaos.reply(character, "First words.")
    hurried.apply("comment")

    proxy.always(chaos.meddle)
    while chaos.faults.total() < WANTED:
        for character in chaos.characters:
            chaos.respend(character, None)
        chaos.challenge()
        chaos.challenge()
        chaos.run()
        if chaos.runs % 3 == 0:
            shutil.rmtree(hurried.env["WIKIBOT_CACHE_DIR"])
    status, output = chaos.run()
    assert status == 0, output
    assert hurried.apply("run") == []

    for character in chaos.characters:
        text, talk = wiki.text(character.title), wiki.text(f"Talk:{character.title}")
        earned, spent = EARNED + character.granted, 2 + character.combat
        assert f"combat = {character.combat}\n" in text
        assert counts(text) == (earned, spent, earned - spent)
        assert [text.count(words) for words in character.on_sheet] == [1] * len(character.on_sheet)
        assert [talk.count(words) for words in character.on_talk] == [1] * len(character.on_talk)
        assert talk.count("== Sheet audit ==") == talk.count("<!-- wikibot note ") == 1
        assert talk.count("Combat is +") == (character.combat > 2)
    chaos.assert_each_challenge_has_one_answer()
    notices = [edit["comment"].partition(":")[0] for edit in wiki.edits_by() if edit["ns"] == 3]
    assert len(notices) == len(set(notices)) == wiki.text("User talk:Alice").count("<!-- wikibot notice ")
    assert not wiki["Admin"].call("query", list="recentchanges", rcshow="anon")["query"]["recentchanges"]
    assert chaos.faults.keys() == chaos.kinds.keys()
    kills = chaos.faults["kill"] + chaos.faults["kill after acting"]
    print(
        f"\n{chaos.faults.total()} faults of {len(chaos.faults)} kinds ({kills} kills) in {chaos.runs} runs;"
        f" {chaos.races.total()} human edits between a read and a write; {len(wiki.edits_by())} bot edits;"
        f" {len(chaos.asked)} challenges"
    )
