"""One writing run at a time for each wiki. Two at once could both add the same text."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from wikibot.errors import WikibotError
from wikibot.mediawiki.storage import local_file


@contextmanager
def exclusive(script: str) -> Iterator[None]:
    """`script` is the address that the wiki gives for itself, which is the same however it was reached."""
    path = local_file(script, ".lock")
    lock = FileLock(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0)
    except Timeout:
        raise WikibotError(
            f"Another wikibot run is writing to this wiki: it holds the lock {path}."
        ) from None
    except OSError as error:
        raise WikibotError(f"Cannot make the lock {path}: {error.strerror}. Set WIKIBOT_CACHE_DIR.") from None
    try:
        yield
    finally:
        lock.release()
