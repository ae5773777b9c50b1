"""`make bench`: prints the figures, and whether each target holds."""

import compileall
import tempfile
import time
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path

import click
from platformdirs import user_cache_path

from bench import pages, wikis
from bench.measuring import Runner, in_turns
from wikibot import resources

SHEETS = 1_000
FIRST, NEXT = "First audit, empty cache", "Next audit, nothing changed"
PEER_HISTORIES, PEER_CURRENT = "Pywikibot: the histories", "Pywikibot: the current text"
ONE_PAGE, ONE_CHANGED = "`--page`, empty cache", "One sheet changed"
IDLE_RUN = "`run --apply`, nothing to change"
MANY_FIRST, MANY_NEXT = "10,000 sheets, first audit", "10,000 sheets, next audit"
LONG = "One sheet with 2,000 revisions, first audit"
CROWDED_FIRST, CROWDED_NEXT = "20,000 other pages, first audit", "20,000 other pages, next audit"


@click.command()
@click.option("--rounds", default=5, show_default=True, type=click.IntRange(1))
@click.option("--quick", is_flag=True, help="Leave out the large wikis, which take longest to load.")
@click.option(
    "--store", type=Path, default=user_cache_path("wikibot-bench"), help="Where loaded wikis are kept."
)
def main(rounds, quick, store):
    # Installing compiles a package, as it did Pywikibot; a checkout may not be compiled.
    compileall.compile_dir(resources.PACKAGE, quiet=1)
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))

        def runner(name):
            wiki = stack.enter_context(wikis.running(store.resolve(), name, root / name / "wiki"))
            return Runner(wiki, root / name)

        usual = runner("sheets")
        # The first requests fill PHP's caches and Pywikibot's own.
        usual.audit(expect=SHEETS)
        usual.peer("current", expect=SHEETS)
        cases = _usual_cases(usual)
        if not quick:
            cases |= _large_cases(runner("many-sheets"), runner("long-history"), runner("other-pages"))
        figures = in_turns(rounds, cases) | _after_edits(usual, rounds)
    print(f"Median of {rounds} rounds. Pywikibot {version('pywikibot')}.\n")
    print("| Case | Seconds | Requests | With page text | Peak MB |\n|---|--:|--:|--:|--:|")
    for name, (seconds, megabytes, traffic) in figures.items():
        print(f"| {name} | {seconds:.2f} | {len(traffic):,} | {len(traffic.for_text):,} | {megabytes:.0f} |")
    print()
    for holds, target in _targets(figures):
        print("met   " if holds else "MISSED", target)


def _usual_cases(usual):
    return {
        PEER_HISTORIES: lambda: usual.peer("histories", expect=5 * SHEETS),
        ONE_PAGE: lambda: usual.first_audit("--page", pages.title(3), expect=1),
        FIRST: lambda: usual.first_audit(expect=SHEETS),
        PEER_CURRENT: lambda: usual.peer("current", expect=SHEETS),
        NEXT: lambda: usual.audit(expect=SHEETS),
    }


def _large_cases(many, long, crowded):
    return {
        MANY_FIRST: lambda: many.first_audit(expect=10 * SHEETS),
        MANY_NEXT: lambda: many.audit(expect=10 * SHEETS),
        LONG: lambda: long.first_audit(expect=1),
        CROWDED_FIRST: lambda: crowded.first_audit(expect=SHEETS),
        CROWDED_NEXT: lambda: crowded.audit(expect=SHEETS),
    }


def _after_edits(usual, rounds):
    def one_changed():
        usual.wiki["Alice"].append(pages.title(3), "One more line of story.")
        return usual.audit(expect=SHEETS)

    figures = in_turns(rounds, {ONE_CHANGED: one_changed})
    print("Saving every count and note once", flush=True)
    usual.wikibot("run", "--apply", "--throttle", "0")
    # What was saved in the last two seconds is not cached yet.
    time.sleep(2)
    usual.audit(expect=SHEETS)
    return figures | in_turns(rounds, {IDLE_RUN: lambda: usual.wikibot("run", "--apply")[0]})


def _targets(figures):
    def ratio(slow, fast):
        return figures[slow].seconds / figures[fast].seconds

    for ours, peer, times, requests in ((FIRST, PEER_HISTORIES, 4, 40), (NEXT, PEER_CURRENT, 2, 20)):
        yield ratio(peer, ours) >= times, f"{ours}: {ratio(peer, ours):.1f} times as fast (at least {times})"
        yield len(figures[ours].traffic) <= requests, f"{ours}: at most {requests} requests"
    yield not figures[NEXT].traffic.for_text, f"{NEXT}: no page text"
    yield not figures[IDLE_RUN].traffic.edits, f"{IDLE_RUN}: no edit"
    yield len(figures[ONE_CHANGED].traffic.revisions_fetched) == 1, f"{ONE_CHANGED}: one revision fetched"
    for many, usual in ((MANY_FIRST, FIRST), (MANY_NEXT, NEXT)) if MANY_FIRST in figures else ():
        yield ratio(many, usual) <= 12, f"{many}: {ratio(many, usual):.1f} times the time (at most 12)"
        yield figures[many].megabytes < 400, f"{many}: under 400 MB"
    if CROWDED_FIRST in figures:
        yield (
            ratio(CROWDED_FIRST, FIRST) < 1.5,
            f"{CROWDED_FIRST}: {ratio(CROWDED_FIRST, FIRST):.1f} times the time",
        )


main()
