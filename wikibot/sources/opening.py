"""Picks the source that a command's options ask for."""

from typing import TYPE_CHECKING

from wikibot.config.options import Options
from wikibot.errors import WikibotError
from wikibot.sources.base import Source
from wikibot.sources.files import Files

if TYPE_CHECKING:
    from wikibot.sources.live import LiveWiki


def open_source(options: Options) -> Source:
    if not options.paths:
        return open_wiki(options)
    if missing := [path for path in options.paths if not path.exists()]:
        raise WikibotError(f"There is no file or folder {missing[0]}.")
    if packed := [
        path for path in options.paths if path.suffix.lower() in (".gz", ".bz2", ".zip", ".7z", ".zst")
    ]:
        raise WikibotError(f"{packed[0]} is compressed. Unpack it first.")
    if not any(path.suffix.lower() == ".xml" and not path.is_dir() for path in options.paths):
        return Files(options.paths)
    if len(options.paths) > 1:
        raise WikibotError("An XML export is audited by itself, without other paths.")
    from wikibot.sources.export import Export

    return Export(options.paths[0])


def open_wiki(options: Options) -> "LiveWiki":
    # Imported here so that work on files does not wait for the network libraries to load.
    from wikibot.sources.live import LiveWiki
    from wikibot.wiki.client import Client
    from wikibot.wiki.credentials import Credentials

    local = options.local
    if not local.wiki:
        raise WikibotError(
            "Which wiki? Give --wiki with the address of its api.php, or the path of some sheets."
        )
    return LiveWiki(Client(local.wiki, Credentials.from_environment(local.username), local.contact))
