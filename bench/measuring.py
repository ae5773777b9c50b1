"""Measures whole processes, from start to exit."""

import json
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.support import ROOT
from tests.support.bot import Bot
from tests.support.traffic import Traffic, recorded

_HERE = Path(__file__).parent


class Figure(NamedTuple):
    """What one process took, and what it asked of the wiki."""

    seconds: float
    cpu_seconds: float
    megabytes: float
    traffic: Traffic


class Runner:
    """Runs programs against one wiki, under the same login. `code` is the checkout of wikibot to run."""

    def __init__(self, wiki, folder, code=ROOT):
        folder.mkdir(exist_ok=True)
        self.wiki, self.folder, self.bot = wiki, folder, Bot(folder, wiki.api)
        self.bot.env["PYTHONPATH"] = str(code)

    def wikibot(self, *arguments):
        figure, output = self.python("-m", "wikibot", *arguments, "--format", "json")
        return figure, json.loads(output)

    def audit(self, *arguments, expect):
        figure, report = self.wikibot("audit", *arguments)
        verified = [
            sheet for sheet in report["sheets"] if sheet["history"] == "full" and sheet["earned"] > 10
        ]
        assert len(verified) == expect, f"{len(verified)} sheets were verified"
        return figure

    def first_audit(self, *arguments, expect):
        shutil.rmtree(self.bot.env["WIKIBOT_CACHE_DIR"], ignore_errors=True)
        return self.audit(*arguments, expect=expect)

    def peer(self, what, *, expect):
        figure, output = self.python(_HERE / "peer.py", self.wiki.api, what)
        assert int(output) == expect, f"Pywikibot read {output} texts"
        return figure

    def floor(self, audit):
        """Fetch what an audit fetched, and parse none of it."""
        queries = self.folder / "queries.json"
        queries.write_text(
            json.dumps([q for q in audit.traffic if q["action"] == "query" and "assertuser" in q])
        )
        figure, output = self.python(_HERE / "floor.py", self.wiki.api, queries)
        assert int(output) == len(audit.traffic.revisions_fetched), f"{output} texts were fetched"
        return figure

    def python(self, *arguments):
        result = self.folder / "measured.json"
        with recorded(self.wiki) as traffic:
            done = subprocess.run(
                [sys.executable, _HERE / "stopwatch.py", result, sys.executable, *arguments],
                cwd=self.folder,
                env=self.bot.env,
                capture_output=True,
                check=True,
            )
        status, *measured = json.loads(result.read_text())
        assert status in (0, 1) and done.stdout, done.stderr.decode()
        return Figure(*measured, traffic), done.stdout


def in_turns(rounds, cases):
    """Each case's median round. They take turns, so that a busy spell slows all alike."""
    figures = {name: [] for name in cases}
    for _ in range(rounds):
        for name, case in cases.items():
            figures[name].append(case())
    return {name: statistics.median_low(runs) for name, runs in figures.items()}
