"""Runs the `wikibot` command as a user would: in its own process, with its own environment."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass

from tests.support import forked
from tests.support.mediawiki import BOT_PASSWORD


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def data(self):
        return json.loads(self.out)

    def assert_could_not_run(self, *words):
        assert self.status == 2, self
        assert len(self.err.strip().splitlines()) == 1, self.err
        assert "A bug" not in self.err
        for word in words:
            assert word in self.err


class Bot:
    def __init__(self, folder, api=None, account="SheetBot"):
        self.folder = folder
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("WIKIBOT_")}
        self.env["WIKIBOT_CACHE_DIR"] = str(folder / "cache")
        if api:
            self.env["WIKIBOT_WIKI"] = api
        if api and not account:
            self.env["WIKIBOT_CONTACT"] = "gm@example.org"
        if api and account:
            self.env |= {"WIKIBOT_USERNAME": f"{account}@wikibot", "WIKIBOT_PASSWORD": BOT_PASSWORD}

    def start(self, *arguments, shown=False):
        command = [sys.executable, "-m", "wikibot", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(command, cwd=self.folder, env=self.env, **({} if shown else pipes))

    def __call__(self, *arguments, timeout=150):
        return Result(*forked.run(list(map(str, arguments)), self.folder, self.env, timeout))

    def apply(self, command, *arguments, status=0):
        """Run a writing command for real, and return its edits."""
        result = self(command, *arguments, "--apply", "--throttle", "0", "--format", "json")
        assert result.status == status, (result.err, re.findall(r'"reason": "(.*?)",', result.out))
        return result.data["edits"]

    def report(self, *arguments):
        result = self("audit", *arguments, "--format", "json")
        assert result.status in (0, 1), result
        return result.data

    def sheets(self, *arguments):
        return by_title(self.report(*arguments))

    def configure(self, toml):
        (self.folder / "wikibot.toml").write_text(toml, encoding="utf-8")


def by_title(report):
    return {sheet["title"]: sheet for sheet in report["sheets"]}


def codes(sheet):
    return sorted(finding["code"] for finding in sheet["findings"] if not finding["waived"])
