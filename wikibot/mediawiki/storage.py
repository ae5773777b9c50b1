"""The files that the bot keeps on its own machine for each wiki: the cache, and the locks."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import gettempdir

from platformdirs import user_cache_path

from wikibot.errors import WikibotError
from wikibot.model.page import digest_of


class Busy(WikibotError):
    """Another process holds the lock."""


def local_file(url: str, suffix: str) -> Path:
    folder = os.environ.get("WIKIBOT_CACHE_DIR") or user_cache_path("wikibot")
    return Path(folder) / f"{digest_of(url, 16)}{suffix}"


@contextmanager
def exclusive(script: str, purpose: str = "run", seconds: float = 0) -> Iterator[None]:
    """Let one process at a time do something on a wiki, and wait so many seconds for its turn.

    `script` is the address that the wiki gives for itself, which is the same however it was reached.
    There are two locks, and either will do where the other cannot be made. The one in the cache folder
    reaches containers that share only that folder. The one in the temporary folder outlasts a deleted cache.
    """
    # Imported here because it is slow to load, and an audit takes no lock.
    from filelock import FileLock, Timeout

    in_cache = local_file(script, f".{purpose}.lock").resolve()
    in_temporary = Path(gettempdir()) / f"wikibot-{digest_of(ascii(in_cache), 16)}.lock"
    with ExitStack() as held:
        errors = []
        for path in (in_cache, in_temporary):
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                held.enter_context(FileLock(path, timeout=seconds))
            except Timeout:
                raise Busy(
                    f"Another wikibot run is writing to this wiki: it holds the lock {path}. If that is"
                    " watch, it does this work too, and a restart makes it read your files at once."
                ) from None
            except OSError as error:
                errors.append(error)
        if len(errors) > 1:
            raise WikibotError(
                f"Cannot make the lock {in_cache}: {errors[0].strerror}. Set WIKIBOT_CACHE_DIR."
            )
        yield
