"""Measures `watch` on a wiki where `init` has run: what each kind of edit costs it, and its memory.

Run by itself, as `python -m bench.watching`, it prints only these figures.
"""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from statistics import median_low
from typing import NamedTuple

from bench import pages
from tests.support.bot import Bot
from tests.support.traffic import recorded

STORY, BUILD, ERROR = "a sheet's story", "a sheet's build", "a sheet's build, with a new error"
UNRELATED = "another page"
# The real command, except that it reports what it has used, and waits for a line, before each look.
_STEPPED = """
import os, resource, sys, time
from wikibot.cli import main
from wikibot.commands import watch

def pause(seconds):
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print([time.process_time(), peak], file=report, flush=True)
    if not sys.stdin.readline():
        raise KeyboardInterrupt

report, watch.pause = os.fdopen(os.dup(1), "w"), pause
os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
main(["watch", "--apply", "--throttle", "0"])
"""


class Cost(NamedTuple):
    """What one look of `watch` takes, with the pass that follows it."""

    cpu_seconds: float
    requests: int
    saves: int
    peak_megabytes: float


@contextmanager
def watching(wiki, folder):
    """Starts `watch`, and gives a function that lets it look once and returns the Cost."""
    bot, pipes = Bot(folder, wiki.api), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", _STEPPED], cwd=folder, env=bot.env, **pipes) as process:
        used, _ = json.loads(process.stdout.readline())

        def look():
            nonlocal used
            with recorded(wiki) as traffic:
                print(file=process.stdin, flush=True)
                before, (used, peak) = used, json.loads(process.stdout.readline())
            return Cost(used - before, len(traffic), len(traffic.edits), peak)

        look()
        yield look


def costs(wiki, look, rounds):
    """The median cost of each kind of edit. The sheets that it changes are ones without an error."""
    alice, found = wiki["Alice"], {kind: [] for kind in (STORY, BUILD, ERROR, UNRELATED)}
    for number in range(rounds):
        title = pages.title(10 * number + 3)
        edits = {
            STORY: (alice.append, title, "One more line of story."),
            BUILD: (alice.replace, title, "Trade (spoken)", "Trade (spoken), Sylvan (spoken)"),
            ERROR: (alice.replace, title, "| combat = ", "| combat = 1"),
            UNRELATED: (alice.append, "Tavern", "Nothing to do with sheets."),
        }
        for kind, (edit, *arguments) in edits.items():
            edit(*arguments)
            found[kind].append(look())
    return {kind: Cost(*map(median_low, zip(*each, strict=True))) for kind, each in found.items()}


def memory(wiki, look, edits, sheets, per_look):
    """The peak megabytes after each quarter of these edits to sheets."""
    peaks = []
    for number in range(1, edits + 1):
        wiki["Alice"].append(pages.title(number % sheets), f"Chapter {number}.")
        if number % per_look == 0:
            peaks.append(look().peak_megabytes)
    return [peaks[len(peaks) * quarter // 4 - 1] for quarter in (1, 2, 3, 4)]


def settle(wiki, folder):
    """Run `init`, and save every count, note and statement."""
    folder.mkdir(parents=True, exist_ok=True)
    bot = Bot(folder, wiki.api)
    for command in ("init", "run"):
        with bot.start(command, "--apply", "--throttle", "0") as process:
            _, errors = process.communicate()
        assert process.returncode == 0, errors
    # What was saved in the last two seconds is not cached yet.
    time.sleep(2)
