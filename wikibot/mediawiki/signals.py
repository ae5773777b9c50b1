"""SIGTERM and Ctrl-C stop the bot at once, unless an edit is on its way: then it waits for the answer."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace

_state = SimpleNamespace(is_asked=False, is_held=False)


@contextmanager
def on_signals() -> Iterator[None]:
    """Inside this block, both signals raise KeyboardInterrupt."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGTERM, signal.SIGINT) if is_main else ()
    previous = {number: signal.signal(number, _ask) for number in numbers}
    try:
        yield
    finally:
        _state.is_asked = False
        for number, handler in previous.items():
            signal.signal(number, handler)


@contextmanager
def held_off() -> Iterator[None]:
    """Inside this block, a first signal is only remembered, for `stop_if_asked`. A second stops the bot."""
    _state.is_held = True
    try:
        yield
    finally:
        _state.is_held = False


def stop_if_asked() -> None:
    if _state.is_asked:
        raise KeyboardInterrupt


def _ask(*_: object) -> None:
    is_repeated, _state.is_asked = _state.is_asked, True
    if is_repeated or not _state.is_held:
        raise KeyboardInterrupt
