"""Audits role-playing character sheets on a MediaWiki.

What is exported here is the whole public API. Every submodule is private, and may change in any release.
"""

from wikibot.api import audit
from wikibot.errors import WikibotError
from wikibot.version import __version__

__all__ = ["WikibotError", "__version__", "audit"]
