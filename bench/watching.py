"""Measures `watch` on a wiki where `init` has run: what each kind of edit costs it, and its memory."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from statistics import median_low

from bench import pages, wikis
from bench.measuring import Figure
from tests.support.traffic import recorded

STORY, BUILD, ERROR = "an edit to a story", "an edit to a build", "an edit that makes an error"
SHEET, PLOT, UNRELATED = "a new sheet", "a new plot", "an edit to another page"
_EDITS_PER_LOOK = 20
_EDITS_PER_SHEET = 5
_PLANNED = """
import json
from wikibot.cli.session import connected, context_for, workspace_for
from wikibot.commands import jobs
from wikibot.config.options import Options

source = connected(Options(), False)
workspace = workspace_for(source, context_for(source, Options()), Options(), False, "json")
jobs.carry_out(workspace, jobs.run(workspace, False))
print(json.dumps([(o.job, o.title, o.change.text) for o in workspace.outcomes if o.change]))
"""
# The real command, except that it reports what it has used, and waits for a line, before each look.
_STEPPED = """
import os, sys, time
from wikibot.cli import main
from wikibot.commands import watch

def pause(seconds):
    # getrusage would give the benchmark's own peak, which a child process inherits.
    with open("/proc/self/status") as status:
        peak = int(status.read().split("VmHWM:")[1].split()[0]) / 1024
    print([time.process_time(), peak], file=report, flush=True)
    if not sys.stdin.readline():
        raise KeyboardInterrupt

report, watch.pause = os.fdopen(os.dup(1), "w"), pause
os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
main(["watch", "--apply", "--throttle", "0"])
"""


@contextmanager
def watching(runner):
    """Start `watch`, and give a function that lets it look once and returns the Figure for that."""
    command, pipes = [sys.executable, "-c", _STEPPED], {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=runner.folder, env=runner.bot.env, text=True, **pipes) as process:
        used, _ = json.loads(process.stdout.readline())

        def look():
            nonlocal used
            with recorded(runner.wiki) as traffic:
                started = time.perf_counter()
                print(file=process.stdin, flush=True)
                before, (used, peak) = used, json.loads(process.stdout.readline())
                return Figure(time.perf_counter() - started, used - before, peak, traffic)

        look()
        yield look


def costs(wiki, look, rounds, sheets):
    """The median Figure for each kind of edit, each to a sheet that has had no edit and no error."""
    alice, found = wiki["Alice"], {kind: [] for kind in (STORY, BUILD, ERROR, SHEET, PLOT, UNRELATED)}
    for number in range(rounds):
        story, build, error = (pages.title((10 * number + last) % sheets) for last in (3, 4, 5))
        edits = {
            STORY: (alice.append, story, "One more line of story."),
            BUILD: (alice.replace, build, "| languages", "| psionics = Empathy\n| languages"),
            ERROR: (alice.replace, error, "| combat = ", "| combat = 1"),
            SHEET: (alice.save, f"Newcomer {number}", "{{FFaD sheet|prowess=1}}"),
            PLOT: (wiki["Staffer"].save, f"New plot {number}", f"{{{{TP|characters=[[{story}]]}}}}"),
            UNRELATED: (alice.append, "Tavern", "Nothing to do with sheets."),
        }
        for kind, (edit, *arguments) in edits.items():
            edit(*arguments)
            found[kind].append(look())
    return {kind: median_low(figures) for kind, figures in found.items()}


def memory(wiki, look, edits, sheets):
    """The peak megabytes after each quarter of these edits. The wiki's time to save them limits the looks.

    Most go to pages without a sheet, as on a real wiki. Each of the others goes to another sheet.
    """
    peaks = []
    for number in range(1, edits + 1):
        sheet, rest = divmod(number, _EDITS_PER_SHEET)
        title = f"Tavern {number}" if rest else pages.title(sheet % sheets)
        wiki["Alice"].append(title, f"Chapter {number}.")
        if number % _EDITS_PER_LOOK == 0 or number == edits:
            peaks.append(look().megabytes)
    return [peaks[(len(peaks) - 1) * quarter // 4] for quarter in (1, 2, 3, 4)]


def settled(runner):
    """Run `init`, and put what `run` would save into the database, since the wiki would take minutes."""
    runner.wikibot("init", "--apply", "--throttle", "0")
    for wanted in ({"counts"}, {"note", "statement"}):
        _, planned = runner.python("-c", _PLANNED)
        edits = [(title, text) for job, title, text in json.loads(planned) if job in wanted]
        wikis.save_as_bot(runner.wiki, edits)
    runner.wikibot("run", "--apply", "--throttle", "0")
    return runner


def watch(bench):
    """`watch` after `init`, at two sizes, and then its memory on the smaller wiki."""
    few, many, edits = map(bench.sized, (1_000, 10_000, 2_000))
    found = {}
    for sheets in (few, many):
        runner = settled(bench.runner(pages.game(sheets)))
        with watching(runner) as look:
            found[sheets] = costs(runner.wiki, look, bench.rounds, sheets)
            if sheets == few:
                peaks = memory(runner.wiki, look, edits, sheets)
    figures = {
        f"`watch` on {sheets:,} sheets, {kind}": figure
        for sheets, by_kind in found.items()
        for kind, figure in by_kind.items()
    }
    quarters = ", ".join(f"{peak:.0f}" for peak in peaks)
    return figures, [f"After each quarter of {edits:,} edits, its peak is {quarters} MB"]
