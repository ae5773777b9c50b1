"""Wikis to measure on. Loading takes minutes, so each is kept, and every measurement gets a copy."""

import shutil
from contextlib import contextmanager
from itertools import islice

from bench import pages
from tests.support import mediawiki
from tests.support.people import Wiki

# Each wiki is another one with more pages.
_RECIPES = {
    "sheets": ("empty", lambda: pages.game(1_000)),
    "many-sheets": ("sheets", lambda: islice(pages.game(10_000), len(list(pages.game(1_000))), None)),
    "long-history": ("empty", lambda: pages.long_history(2_000)),
    "other-pages": ("sheets", lambda: pages.other_pages(20_000)),
}
_PAGES_PER_IMPORT = 500


def stored(store, name):
    folder = store / name
    if (folder / "ready").exists():
        return folder
    shutil.rmtree(folder, ignore_errors=True)
    if name == "empty":
        mediawiki.install(folder)
    else:
        base, more = _RECIPES[name]
        _copy(stored(store, base), folder)
        print(f"Loading the wiki {name} into {folder}", flush=True)
        wiki, rest = Wiki(folder), more()
        while batch := dict(islice(rest, _PAGES_PER_IMPORT)):
            # Link tables take most of an import's time, and only a template's latest use needs them.
            linked = {title: history[-1:] for title, history in batch.items() if "{{" in history[-1][2]}
            earlier = {
                title: history[:-1] if title in linked else history for title, history in batch.items()
            }
            wiki.load({title: history for title, history in earlier.items() if history}, "--no-updates")
            wiki.load(linked)
        wiki.maintain("rebuildrecentchanges")
        wiki.maintain("initSiteStats", "--update")
    (folder / "ready").touch()
    return folder


@contextmanager
def running(store, name, folder):
    _copy(stored(store, name), folder)
    wiki = Wiki(folder)
    # Imports queue jobs, which would otherwise run inside the requests being timed.
    wiki.configure("$wgJobRunRate = 0;")
    wiki.start()
    try:
        yield wiki
    finally:
        wiki.stop()


def _copy(source, target):
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("l10n", "ready"))
