"""The lock on writing."""

import shutil

import pytest

import wikibot
from wikibot.mediawiki.storage import exclusive


def test_deleting_the_cache_does_not_free_the_lock(tmp_path):
    with exclusive("wiki"):
        shutil.rmtree(tmp_path / "cache")
        with pytest.raises(wikibot.WikibotError, match="Another wikibot run"), exclusive("wiki"):
            pass
        with exclusive("another wiki"):
            pass
