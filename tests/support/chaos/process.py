"""The bot in a process that can be killed, and that never really waits."""

from multiprocessing.connection import wait
from types import SimpleNamespace

import requests

from tests.support import forked
from wikibot.commands import watch
from wikibot.mediawiki import retry

TIMED_OUT = 599
"""The proxy answers with this status where it would stay silent, and the bot then meets a timeout at once."""


class BotProcess:
    """One run of a command. A `watch` stands still before each look at the wiki, until `go_on`.

    Its clock counts each wait at `pace` times its length, so at a low pace it rides out longer outages.
    """

    def __init__(self, bot, *arguments, pace):
        self._streams = [bot.folder / name for name in ("out", "err")]
        for stream in self._streams:
            stream.write_text("")
        self._pipe, theirs = forked.FORKS.Pipe()
        command = (list(arguments), bot.folder, bot.env, self._streams)
        self._process = forked.FORKS.Process(target=_hurried, args=(theirs, command, pace), daemon=True)
        self._process.start()
        theirs.close()

    def rests(self):
        """Wait until it stands still, which gives True, or until it has ended."""
        assert wait([self._pipe], timeout=900), "the bot hangs"
        try:
            return self._pipe.recv()
        except (EOFError, ConnectionError):
            return False

    def go_on(self, seconds=0):
        """Let a watch look again, as if this many more seconds had passed."""
        self._pipe.send(seconds)
        return self.rests()

    def kill(self):
        self._process.kill()

    def terminate(self):
        self._process.terminate()

    def result(self):
        """The exit status, and all that it printed."""
        self._process.join(900)
        return self._process.exitcode, "".join(stream.read_text("utf-8") for stream in self._streams)


def _hurried(pipe, command, pace):
    sleeps, send = [], requests.adapters.HTTPAdapter.send

    def send_or_time_out(*arguments, **options):
        reply = send(*arguments, **options)
        if reply.status_code == TIMED_OUT:
            raise requests.ReadTimeout
        return reply

    def rest(seconds):
        pipe.send(True)
        sleeps.append(max(seconds, 0) + pipe.recv())

    retry.time = SimpleNamespace(monotonic=lambda: sum(sleeps), sleep=lambda wait: sleeps.append(wait * pace))
    retry.REPLY_SECONDS, watch.pause = 600, rest
    requests.adapters.HTTPAdapter.send = send_or_time_out
    forked.command(*command)
