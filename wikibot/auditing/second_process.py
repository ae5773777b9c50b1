"""Does work in a copy of this process meanwhile, where there is a second core to run it."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

T = TypeVar("T")


def is_available() -> bool:
    """Copying a process is safe only on Linux, and only while it has one thread."""
    return sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1 and threading.active_count() == 1


@contextmanager
def meanwhile(work: Callable[[], list[T]]) -> Iterator[Callable[[], list[T]]]:
    """Start the work, and give a function that waits for its results. If the copy fails, there are none."""
    from multiprocessing import get_context

    receiver, sender = get_context("fork").Pipe(duplex=False)

    def send() -> None:
        receiver.close()
        with suppress(BaseException):
            sender.send(work())

    def results() -> list[T]:
        with suppress(EOFError):
            return list(receiver.recv())
        return []

    process = get_context("fork").Process(target=send)
    # Otherwise each collection would go through the pages that both processes share, and so copy them.
    gc.freeze()
    process.start()
    sender.close()
    try:
        yield results
    finally:
        process.kill()
        process.join()
        gc.unfreeze()
