"""Debian's Chromium, driven by Playwright."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest

HOW_TO_INSTALL = "needs Chromium: apt-get install --no-install-recommends chromium fonts-dejavu-core"
DESKTOP = {"width": 1200, "height": 800}
PHONE = {"width": 375, "height": 740}
NARROW = {"width": 360, "height": 740}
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


def logged_in(browser, wiki, name, **options):
    """A tab in which this person is logged in. Its `errors` are those that any script has thrown."""
    context = browser.new_context(**{"viewport": DESKTOP, **options})
    cookies, _ = wiki[name].login
    context.add_cookies([{"name": key, "value": value, "url": wiki.url} for key, value in cookies.items()])
    page = context.new_page()
    page.set_default_timeout(60_000)
    page.errors = []
    page.on("pageerror", lambda error: page.errors.append(error))
    return page


def visit(page, wiki, title, **query):
    page.goto(f"{wiki.url}/index.php?{urlencode({'title': title, **query})}")


def install_script(wiki, bot):
    """Run `init` as an interface administrator, and then the bot."""
    wiki.configure("$wgUseDatabaseMessages = true;")
    type(bot)(bot.folder, bot.env["WIKIBOT_WIKI"], "Admin").apply("init")
    bot.apply("run")


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")


_SPOILT_WORDS = """boxes => boxes.flatMap(box => {
    const edges = box.getBoundingClientRect(), found = [];
    const texts = document.createTreeWalker(box, NodeFilter.SHOW_TEXT), range = document.createRange();
    while (texts.nextNode()) {
        for (const word of texts.currentNode.data.matchAll(/[\\p{L}\\d]+/gu)) {
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            const pieces = [...range.getClientRects()];
            if (pieces.some(piece => piece.left < edges.left || piece.right > edges.right)) {
                found.push("cut off: " + word[0]);
            } else if (pieces.length > 1) {
                found.push("broken: " + word[0]);
            }
        }
    }
    return found;
})"""


def spoilt_words(page, selector):
    """The words and numbers in these boxes that stick out of them, or are broken across lines."""
    return page.eval_on_selector_all(selector, _SPOILT_WORDS)
