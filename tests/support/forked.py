"""Runs the `wikibot` command in a forked process that has its modules loaded already.

Importing them is half of what a short command costs. The tests of installation, of the terminal and of
signals start the command afresh.
"""

import multiprocessing
import os
import sys
from contextlib import chdir
from multiprocessing import forkserver
from pathlib import Path
from tempfile import TemporaryDirectory

FORKS = multiprocessing.get_context("forkserver")
_PRELOADED = "tests.support.preloaded"
FORKS.set_forkserver_preload(["tests.support.forked", _PRELOADED])


def start():
    """Start the process that is forked. It finds the modules to load through its working folder."""
    with chdir(Path(__file__).parents[2]):
        forkserver.ensure_running()


def run(arguments, folder, env, timeout):
    """Return the command's exit status, its output and its error output."""
    start()
    with TemporaryDirectory() as scratch:
        streams = [Path(scratch, name) for name in ("out", "err")]
        process = FORKS.Process(target=command, args=(arguments, folder, env, streams))
        process.start()
        process.join(timeout)
        if process.is_alive():
            process.kill()
            raise TimeoutError(arguments)
        return process.exitcode, *(stream.read_text("utf-8") for stream in streams)


def command(arguments, folder, env, streams):
    """The body of the forked process. `streams` are the files for its output and its error output."""
    from wikibot.cli import main

    assert _PRELOADED in sys.modules, "it cannot be imported, which the fork server does not report"

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    for stream, path in zip((sys.stdout, sys.stderr), streams, strict=True):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), stream.fileno())
        stream.reconfigure(encoding=env.get("PYTHONIOENCODING", "utf-8"), errors=stream.errors)
    main(arguments, prog_name="wikibot")
