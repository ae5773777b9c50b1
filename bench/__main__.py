"""`make bench`: prints the tables of docs/figures.md, and the ratios within each."""

import compileall
import os
import platform
import tempfile
import time
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path

import click

from bench import wikis
from bench.cases import GROUPS
from bench.measuring import Runner
from tests.support import ROOT


class Bench(ExitStack):
    """The options that a group of cases runs under, and its wikis, which are stopped when it ends."""

    def __init__(self, installed, rounds, scale, baseline):
        super().__init__()
        self._installed, self.rounds, self._scale, self.baseline = installed, rounds, scale, baseline

    def sized(self, number):
        return max(5, round(number * self._scale))

    def runner(self, pages):
        """Start a wiki that has these pages."""
        folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        return Runner(self.enter_context(wikis.running(self._installed, folder / "wiki", pages)), folder)


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
@click.option("--rounds", default=3, show_default=True, type=click.IntRange(1))
@click.option("--scale", default=1.0, help="Multiply every size by this.")
@click.option("--quick", is_flag=True, help="Measure only the group usual.")
@click.option(
    "--baseline",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="Another checkout of wikibot, to measure beside this one.",
)
def main(groups, rounds, scale, quick, baseline):
    """Measure these groups of cases, or all of them."""
    # Installing compiles a package, as it did Pywikibot; a checkout may not be compiled.
    for checkout in filter(None, (ROOT, baseline)):
        compileall.compile_dir(checkout / "wikibot", quiet=1)
    started = time.monotonic()
    print(
        f"Median of {rounds} rounds on {os.cpu_count()} cores, with Python {platform.python_version()}"
        f" and Pywikibot {version('pywikibot')}."
    )
    with tempfile.TemporaryDirectory() as folder:
        installed = wikis.install(Path(folder))
        for group in groups or (["usual"] if quick else GROUPS):
            with Bench(installed, rounds, scale, baseline) as bench:
                figures, ratios = GROUPS[group](bench)
            print(f"\nGroup {group}:")
            _print_table(figures)
            print("", *(f"- {ratio}" for ratio in ratios), sep="\n")
    print(f"\nThe benchmark took {time.monotonic() - started:.0f} seconds.")


def _print_table(figures):
    print(
        "\n| Case | Seconds | CPU seconds | Requests | With page text | Peak MB |\n|---|--:|--:|--:|--:|--:|"
    )
    for name, (seconds, cpu_seconds, megabytes, traffic) in figures.items():
        requests = f"{len(traffic):,} | {len(traffic.for_text):,}"
        print(f"| {name} | {seconds:.2f} | {cpu_seconds:.2f} | {requests} | {megabytes:.0f} |", flush=True)


main()
