"""Where a wiki's cache and lock are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path

from wikibot.model.page import digest_of


def local_file(url: str, suffix: str) -> Path:
    folder = os.environ.get("WIKIBOT_CACHE_DIR") or user_cache_path("wikibot")
    return Path(folder) / f"{digest_of(url)[:16]}{suffix}"
