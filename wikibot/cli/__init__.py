"""The command line."""

from wikibot.cli.main import main

__all__ = ["main"]
