"""The command with its waits skipped, in the test's own process."""

import signal

import pytest
from click.testing import CliRunner

from tests.support.bot import Bot, Result
from tests.support.proxy import Proxy
from wikibot.cli import main
from wikibot.commands import watch as watching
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


@pytest.fixture
def watch(hurried, monkeypatch):
    """Runs `watch` with a story: a generator, which goes on one step each time that the bot waits."""

    def run(story, *arguments):
        real_pause, failures = watching.pause, []

        def pause(seconds):
            try:
                next(story)
            except Exception as error:
                # The command would report a story's failure as a bug of its own, in one line.
                failures.extend([] if isinstance(error, StopIteration) else [error])
                signal.raise_signal(signal.SIGTERM)
            real_pause(seconds)

        with monkeypatch.context() as patch:
            patch.setattr(watching, "pause", pause)
            result = hurried("watch", *arguments)
        if failures:
            raise failures[0]
        return result

    return run
