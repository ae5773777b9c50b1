"""What the benchmark measures. Each group returns its figures by name, and a list of (is met, target)."""

import time
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import chain, count

from bench import pages
from bench.measuring import Runner, in_turns
from bench.watching import watch

FIRST, NEXT, LATER = "First audit, empty cache", "Next audit, nothing changed", "Audit on a later day"
PEER_HISTORIES, PEER_CURRENT = "Pywikibot: the histories", "Pywikibot: the current text"
_IMPORTS = "import wikibot.cli.auditing, wikibot.sources.live; print('done')"


def usual(bench):
    """A game of the usual size, beside Pywikibot and the floor."""
    sheets = bench.sized(1_000)
    runner = bench.runner(pages.game(sheets))
    # The first requests fill PHP's caches and Pywikibot's own.
    first = runner.audit(expect=sheets)
    runner.peer("current", expect=sheets)
    days = (str(datetime.now(UTC).date() + timedelta(ahead)) for ahead in count(1))

    def one_changed():
        runner.wiki["Alice"].append(pages.title(3), "One more line of story.")
        return runner.audit(expect=sheets)

    floor, changed = "Floor: the same requests, nothing parsed", "One sheet changed"
    cases = {
        PEER_HISTORIES: lambda: runner.peer("histories", expect=5 * sheets),
        floor: lambda: runner.floor(first),
        "`--page`, empty cache": lambda: runner.first_audit("--page", pages.title(3), expect=1),
        FIRST: lambda: runner.first_audit(expect=sheets),
        PEER_CURRENT: lambda: runner.peer("current", expect=sheets),
        NEXT: lambda: runner.audit(expect=sheets),
        LATER: lambda: runner.audit("--as-of", next(days), expect=sheets),
        "Imports alone": lambda: runner.python("-c", _IMPORTS)[0],
    }
    baselines = {name: f"{name} (baseline)" for name in (FIRST, NEXT, LATER) if bench.baseline}
    if bench.baseline:
        other = Runner(runner.wiki, runner.folder / "baseline", bench.baseline)
        cases[baselines[FIRST]] = lambda: other.first_audit(expect=sheets)
        cases[baselines[NEXT]] = lambda: other.audit(expect=sheets)
        cases[baselines[LATER]] = lambda: other.audit("--as-of", next(days), expect=sheets)
    figures = in_turns(bench.rounds, cases)
    runner.audit(expect=sheets)
    figures |= in_turns(bench.rounds, {changed: one_changed})
    return figures, [
        _faster(figures, FIRST, PEER_HISTORIES, 8),
        _requests(figures, FIRST, 40),
        _faster(figures, NEXT, PEER_CURRENT, 2),
        _faster(figures, LATER, PEER_CURRENT, 3),
        _requests(figures, LATER, 12),
        (not figures[LATER].traffic.for_text, f"{LATER}: no page text"),
        (len(figures[changed].traffic.revisions_fetched) == 1, f"{changed}: one revision fetched"),
        *(_within(figures, name, baseline, 1) for name, baseline in baselines.items()),
    ]


def idle(bench):
    """A wiki on which `init` has installed statement pages. It is small, since each page takes an edit."""
    sheets = bench.sized(100)
    runner = bench.runner(pages.game(sheets))
    runner.wikibot("init", "--apply", "--throttle", "0")
    _, first = runner.wikibot("run", "--apply", "--throttle", "0")
    assert sum(edit["job"] == "statement" for edit in first["edits"]) >= sheets
    # What was saved in the last two seconds is not cached yet.
    time.sleep(2)
    runner.wikibot("run", "--apply", "--throttle", "0")
    audit, run = f"{sheets:,} sheets after `init`, next audit", "The same, `run --apply` with nothing to do"
    cases = {audit: lambda: runner.audit(expect=sheets), run: lambda: runner.wikibot("run", "--apply")[0]}
    figures = in_turns(bench.rounds, cases)
    return figures, [(not figures[run].traffic.edits, "`run --apply` with nothing to do: no edit")]


def long(bench):
    """One long history, at three lengths."""
    cases = {}
    for revisions in map(bench.sized, (750, 1_500, 3_000)):
        runner = bench.runner(pages.long_history(revisions))
        cases[f"A 40 KB sheet with {revisions:,} revisions"] = partial(runner.first_audit, expect=1)
    figures, (shortest, _, longest) = in_turns(bench.rounds, cases), cases
    memory = figures[longest].megabytes / figures[shortest].megabytes
    return figures, [
        _within(figures, longest, shortest, 4),
        (memory <= 4, f"{longest}: {memory:.2f} times the memory of “{shortest}” (at most 4)"),
    ]


def names(bench):
    """Many plots, with and without names that match no sheet."""
    sheets, plots, unknown = map(bench.sized, (500, 2_000, 200))
    known, unmatched = f"{sheets:,} sheets and {plots:,} plots, next audit", f"With {unknown} unknown names"
    cases = {
        name: partial(bench.runner(pages.busy_game(sheets, plots, number)).audit, expect=sheets)
        for name, number in ((known, 0), (unmatched, unknown))
    }
    in_turns(1, cases)
    figures = in_turns(bench.rounds, cases)
    return figures, [_within(figures, unmatched, known, 1.2)]


def large(bench):
    """Ten times the sheets, and twenty other pages for each sheet. Each first audit is measured once."""
    sheets = bench.sized(1_000)
    wikis = (
        (f"{sheets:,} sheets", sheets, ()),
        (f"{10 * sheets:,} sheets", 10 * sheets, ()),
        (f"{20 * sheets:,} other pages", sheets, pages.other_pages(20 * sheets)),
    )
    figures = {}
    for name, size, others in wikis:
        runner = bench.runner(chain(pages.game(size), others))
        figures[f"{name}, first audit"] = runner.first_audit(expect=size)
        figures |= in_turns(bench.rounds, {f"{name}, next audit": partial(runner.audit, expect=size)})
    first, again, many_first, many_again, crowded_first, _ = figures
    return figures, [
        _within(figures, many_first, first, 12),
        _within(figures, many_again, again, 12),
        (figures[many_first].megabytes < 400, f"{many_first}: under 400 MB"),
        _within(figures, crowded_first, first, 1.5),
    ]


GROUPS = {group.__name__: group for group in (usual, idle, long, names, large, watch)}


def _faster(figures, ours, peer, least):
    times = figures[peer].seconds / figures[ours].seconds
    return times >= least, f"{ours}: {times:.1f} times as fast as “{peer}” (at least {least})"


def _within(figures, name, other, most):
    times = figures[name].seconds / figures[other].seconds
    return times <= most, f"{name}: {times:.2f} times the time of “{other}” (at most {most})"


def _requests(figures, name, most):
    return len(
        figures[name].traffic
    ) <= most, f"{name}: {len(figures[name].traffic)} requests (at most {most})"
