"""Runs the command on a pseudo-terminal."""

import os
import pty
import re
import subprocess
import sys
import termios
from contextlib import suppress

from tests.support.bot import Result

_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]|\x1b\].*?\x1b\\")
_OVERRIDES = ("NO_COLOR", "FORCE_COLOR", "COLUMNS", "LINES", "TTY_COMPATIBLE", "TTY_INTERACTIVE")


def on_terminal(bot, *arguments, columns=80, lines=24, pipe_stdout=False, **env):
    """`err` is what reached the screen, and `out` what went down the pipe."""
    screen, device = pty.openpty()
    termios.tcsetwinsize(device, (lines, columns))
    inherited = {name: value for name, value in bot.env.items() if name not in _OVERRIDES}
    piped, shown = bot.folder / "piped.txt", b""
    with piped.open("wb") as file:
        process = subprocess.Popen(
            [sys.executable, "-m", "wikibot", *map(str, arguments)],
            cwd=bot.folder,
            env={**inherited, "TERM": "xterm", "PYTHONIOENCODING": "utf-8", **env},
            stdin=device,
            stdout=file if pipe_stdout else device,
            stderr=device,
        )
    os.close(device)
    # Linux ends a pseudo-terminal with an error instead of an empty read.
    with suppress(OSError):
        while chunk := os.read(screen, 65_536):
            shown += chunk
    os.close(screen)
    text = shown.decode().replace("\r\n", "\n")
    return Result(process.wait(), piped.read_text(encoding="utf-8"), text)


def visible(text):
    return _ESCAPES.sub("", text)
