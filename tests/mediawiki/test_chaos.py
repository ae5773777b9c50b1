"""Runs and watches through a proxy that breaks requests and kills the bot, while people edit.

CHAOS_FAULTS makes the run longer. CHAOS_SEEDS, such as "1 2 3", gives one part for each seed, on a wiki of
its own. MEDIAWIKI chooses the version.
"""

import os
import re
import shutil
from random import Random

import pytest

from tests.support.bot import Bot
from tests.support.chaos import oracle
from tests.support.chaos.faults import Faults
from tests.support.chaos.process import BotProcess
from tests.support.chaos.table import SETTINGS, Table

WANTED = int(os.environ.get("CHAOS_FAULTS", "19"))
SEEDS = list(map(int, os.environ.get("CHAOS_SEEDS", "1").split()))
SHEETS, PASSES, ACTS = (5, 4, 4) if WANTED > 100 else (2, 1, 1)
"""A watch makes PASSES passes after its first, and people take ACTS steps before each."""
HOUR = 3600


class Chaos:
    def __init__(self, wiki, bot, seed):
        self.bot, self.random, self.process, self.runs = bot, Random(seed), None, 0
        self.table = Table(wiki, self.random, SHEETS)
        self.faults = Faults(self.random, WANTED, kill=lambda: self.process.kill(), race=self.race)

    def race(self, exchange):
        if exchange.is_job("challenge") or exchange.is_job("log"):
            self.table.play()
        elif page_id := exchange.form.get("pageid"):
            self.table.act(self.table.admin.call("query", pageids=page_id)["query"]["pages"][0]["title"])
        else:
            self.table.act(exchange.form["title"])

    def people_edit(self):
        for _ in range(ACTS):
            self.table.act()

    def start(self, command):
        self.runs += 1
        self.process = BotProcess(self.bot, command, "--apply", pace=1 if self.runs % 3 == 0 else 0.1)
        return self.process.rests()

    def end(self):
        status, output = self.process.result()
        assert not re.search(r"(?i)\ba bug\b|Traceback|it would remove text", output), output
        return status, output

    def run(self):
        self.start("run")
        return self.end()

    def watch(self):
        """A watch meets a midnight. Unless it is killed, it must put all right in the calm that follows."""
        is_alive = self.start("watch")
        midnight = self.random.randrange(PASSES)
        for number in range(PASSES):
            if is_alive:
                self.people_edit()
                if number == midnight:
                    self.table.midnight()
                is_alive = self.process.go_on()
        if is_alive:
            self.faults.is_calm = True
            # After an outage it rests twice before it looks again.
            assert self.process.go_on(), self.end()
            self.table.finish()
            assert self.process.go_on(HOUR), self.end()
            oracle.assert_counts_are_right(self.table)
            self.faults.is_calm = False
            self.process.terminate()
        self.end()


@pytest.mark.parametrize("seed", SEEDS)
def test_no_text_is_lost_no_bp_is_forged_and_nothing_is_doubled(wiki, proxy, tmp_path, seed):
    bot = Bot(tmp_path, proxy.api)
    bot.configure(SETTINGS)
    chaos = Chaos(wiki, bot, seed)
    table, faults = chaos.table, chaos.faults
    bot.apply("init", "--page", "Template:Wikibot statement", "--page", "User:SheetBot/preload/entry.css")
    table.sit_down()
    table.begin(table.decide, table.undo, table.mend, table.replace, table.cut_and_paste, table.tidy)
    table.begin(table.in_a_count, table.in_the_note, table.on_the_bots_pages, table.challenge)

    proxy.always(faults)
    while faults.are_left or not table.done["midnight"]:
        chaos.people_edit()
        chaos.run() if chaos.runs % 4 == 0 else chaos.watch()
        if chaos.runs % 5 == 0:
            shutil.rmtree(bot.env["WIKIBOT_CACHE_DIR"], ignore_errors=True)
    table.finish()
    status, output = chaos.run()
    kills = faults.dealt["kill"] + faults.dealt["kill after acting"]
    print(
        f"\nSeed {seed}, MediaWiki {(wiki.folder / 'version').read_text()}: {faults.dealt.total()} faults"
        f" ({faults.on_edits} on edits, {kills} kills, {faults.dealt['missing text']} missing texts)"
        f" in {chaos.runs} runs of {len(proxy.seen)} requests;"
        f" {faults.races} races; acts: {dict(sorted(table.done.items()))}"
    )

    assert status == 0, output
    assert "Saved " not in output or bot.apply("run") == []
    oracle.assert_counts_are_right(table)
    oracle.assert_no_text_was_lost_or_doubled(table)
    oracle.assert_no_bp_was_forged(table)
    oracle.assert_no_message_was_doubled(table)
    oracle.assert_each_challenge_was_rolled_once(table)
    assert faults.dealt.keys() == faults.kinds.keys()
