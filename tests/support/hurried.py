"""The command with its waits skipped, in the test's own process."""

import pytest
from click.testing import CliRunner

from tests.support.bot import Bot, Result
from tests.support.proxy import Proxy
from wikibot.cli import main
from wikibot.mediawiki import retry


class Clock:
    """Stands in for the time module. A sleep is recorded, and moves the clock on at once."""

    def __init__(self):
        self.sleeps, self.on_sleep = [], lambda: None

    def monotonic(self):
        # Time that really passes is left out, so that a busy machine changes no result.
        return sum(self.sleeps)

    def sleep(self, seconds):
        self.sleeps.append(seconds)
        self.on_sleep()


class InProcess(Bot):
    def __call__(self, *arguments):
        ours = {name: value for name, value in self.env.items() if name.startswith("WIKIBOT_")}
        result = CliRunner().invoke(main, list(map(str, arguments)), env=ours, catch_exceptions=False)
        return Result(result.exit_code, result.stdout, result.stderr)


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(retry, "time", clock := Clock())
    return clock


@pytest.fixture
def proxy(wiki):
    proxy = Proxy(wiki.url)
    yield proxy
    proxy.close()


@pytest.fixture
def hurried(proxy, clock, tmp_path):
    """The command as SheetBot, through the proxy and on the clock."""
    return InProcess(tmp_path, proxy.api)
