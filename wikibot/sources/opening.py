"""Picks the source that a command's options ask for."""

import os
import re
from pathlib import Path

from wikibot.config.options import Options
from wikibot.errors import WikibotError
from wikibot.sources.base import Source
from wikibot.sources.files import Files


def open_source(options: Options) -> Source:
    if not options.paths:
        return _open_wiki(options)
    if missing := [path for path in options.paths if not path.exists()]:
        raise WikibotError(f"There is no file or folder {missing[0]}.")
    if archives := [path for path in options.paths if path.suffix.lower() in (".zip", ".7z")]:
        raise WikibotError(f"{archives[0]} is a compressed archive. Unpack it first.")
    if not any(map(_is_export, options.paths)):
        return Files(options.paths)
    if len(options.paths) > 1:
        raise WikibotError("An XML export is audited by itself, without other paths.")
    from wikibot.sources.export import Export

    return Export(options.paths[0])


def _is_export(path: Path) -> bool:
    """A browser may save an export under any name. Read as one page, it would give wrong results."""
    if path.is_dir() or path.suffix.lower() in (".xml", ".gz", ".bz2", ".xz", ".zst"):
        return not path.is_dir()
    if path.is_file() and os.access(path, os.R_OK):
        with path.open("rb") as file:
            return re.match(rb"\W*(?:\?xml[^>]*>\W*)?(?<=<)mediawiki[\s>]", file.read(200)) is not None
    return False


def _open_wiki(options: Options) -> Source:
    # Imported here so that work on files does not wait for the network libraries to load.
    from wikibot.mediawiki.client import Client
    from wikibot.mediawiki.credentials import Credentials
    from wikibot.sources.live import LiveWiki

    local = options.local
    if not local.wiki:
        raise WikibotError(
            "Which wiki? Give --wiki with the address of its api.php, or the path of some sheets."
        )
    return LiveWiki(Client(local.wiki, Credentials.from_environment(local.username), local.contact))
