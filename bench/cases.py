"""What the benchmark measures. Each group returns its figures by name, and sentences that compare them."""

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
        _ratio(figures, PEER_HISTORIES, FIRST),
        _ratio(figures, FIRST, floor),
        _ratio(figures, PEER_CURRENT, LATER),
        *(_ratio(figures, name, baseline) for name, baseline in baselines.items()),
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
    assert not figures[run].traffic.edits
    return figures, []


def limits(bench):
    """A first run with the wiki's default rate limits, which allow 90 edits a minute. It is timed once."""
    sheets = bench.sized(100)
    runner = bench.runner(pages.game(sheets))
    runner.wikibot("init", "--apply", "--throttle", "0")
    runner.wiki.configure("$wgRateLimits = MediaWiki\\MainConfigSchema::RateLimits['default'];")
    figure, report = runner.wikibot("run", "--apply")
    edits = sum(edit["status"] == "saved" for edit in report["edits"])
    pace = f"{edits} edits, at {60 * edits / figure.seconds:.0f} a minute of the 90 allowed"
    return {f"A first run on {sheets} sheets": figure}, [pace]


def long(bench):
    """One history at two lengths, without a story and with a long one."""
    figures, ratios = {}, []
    for story, words in (("no story", 0), ("a 40 KB story", 6_300)):
        cases, sizes = {}, []
        for revisions in map(bench.sized, (500, 5_000)):
            [(title, history)] = pages.long_history(revisions, words)
            sizes.append(sum(len(text) for _, _, text in history))
            name = f"{revisions:,} revisions with {story}"
            cases[name] = partial(bench.runner([(title, history)]).first_audit, expect=1)
        figures |= in_turns(bench.rounds, cases)
        ratios.append(f"{_ratio(figures, *reversed(cases))}, for {sizes[1] / sizes[0]:.1f} times the text")
    return figures, ratios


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
    return figures, [_ratio(figures, unmatched, known)]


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
        _ratio(figures, many_first, first),
        _ratio(figures, many_again, again),
        _ratio(figures, crowded_first, first),
    ]


GROUPS = {group.__name__: group for group in (usual, idle, limits, long, names, large, watch)}


def _ratio(figures, name, other):
    return f"“{name}” takes {figures[name].seconds / figures[other].seconds:.1f} times as long as “{other}”"
