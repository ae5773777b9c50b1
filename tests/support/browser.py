"""Debian's Chromium, driven by Playwright."""

import shutil
from contextlib import contextmanager

import pytest

HOW_TO_INSTALL = "needs Chromium: apt-get install --no-install-recommends chromium fonts-dejavu-core"
DESKTOP = {"width": 1200, "height": 800}
PHONE = {"width": 375, "height": 740}
_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    path = shutil.which("chromium")
    if not path:
        pytest.skip(HOW_TO_INSTALL)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=_QUIET)
        try:
            yield launched
        finally:
            launched.close()


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
