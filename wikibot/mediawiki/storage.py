"""The files that the bot keeps on its own machine for each wiki: the cache, and the lock on writing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir

from platformdirs import user_cache_path

from wikibot.errors import WikibotError
from wikibot.model.page import digest_of


def local_file(url: str, suffix: str) -> Path:
    folder = os.environ.get("WIKIBOT_CACHE_DIR") or user_cache_path("wikibot")
    return Path(folder) / f"{digest_of(url, 16)}{suffix}"


@contextmanager
def exclusive(script: str) -> Iterator[None]:
    """Allow one writing run at a time, since two at once could both add the same text.

    `script` is the address that the wiki gives for itself, which is the same however it was reached.
    A run holds two locks. The one in the cache folder reaches containers that share only that folder. The
    one in the temporary folder still holds when someone deletes the cache.
    """
    in_cache = local_file(script, ".lock").resolve()
    in_temporary = Path(gettempdir()) / f"wikibot-{digest_of(ascii(in_cache), 16)}.lock"
    with _locked(in_cache, "WIKIBOT_CACHE_DIR"), _locked(in_temporary, "TMPDIR"):
        yield


@contextmanager
def _locked(path: Path, variable: str) -> Iterator[None]:
    # Imported here because it is slow to load, and an audit takes no lock.
    from filelock import FileLock, Timeout

    lock = FileLock(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0)
    except Timeout:
        raise WikibotError(
            f"Another wikibot run is writing to this wiki: it holds the lock {path}."
        ) from None
    except OSError as error:
        raise WikibotError(f"Cannot make the lock {path}: {error.strerror}. Set {variable}.") from None
    try:
        yield
    finally:
        lock.release()
