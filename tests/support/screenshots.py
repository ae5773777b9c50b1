"""Makes the pictures in docs/images from the demo game: python -m tests.support.screenshots"""

import io
import tempfile
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

from tests.support import mediawiki
from tests.support.bot import Bot
from tests.support.browser import DESKTOP, chromium, install_script, logged_in, visit
from tests.support.people import Wiki
from tests.support.statements import AUDIT_DEMO, DEMO, DEMO_DAY
from tests.support.terminal import on_terminal

IMAGES = DEMO.parent.parent / "docs" / "images"
COLUMNS = 112
_WIKI_PAGES = {
    "dashboard": ("Project:Sheet audit", 1000, 700),
    "sheet": ("Maren Thistledown", 680, 1000),
    "note": ("Talk:Osk", 1000, 500),
}
"""Each picture's page, and the most of its width and height to show."""
_COLOURS = ["000000", "ff8f87", "70d09b", "e8bd54", "7db8e8", "d2a8ff", "76d6e0", "e8e6e1"]
_THEME = TerminalTheme((31, 36, 43), (232, 230, 225), [tuple(bytes.fromhex(colour)) for colour in _COLOURS])
# Rich's own template fetches a font.
_SVG = """\
<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>
.{unique_id}-matrix {{ font: {char_height}px Menlo, Consolas, "DejaVu Sans Mono", monospace }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})" class="{unique_id}-matrix">{matrix}</g>
</svg>
"""


def terminal(folder):
    screen = on_terminal(Bot(folder), *AUDIT_DEMO, columns=COLUMNS, lines=30).err
    console = Console(record=True, width=COLUMNS, file=io.StringIO(), highlight=False)
    console.print(f"[green]$[/] wikibot audit fixtures/{DEMO.name} --as-of {DEMO_DAY}")
    console.print(Text.from_ansi(screen.rstrip()))
    console.save_svg(IMAGES / "audit.svg", title="", theme=_THEME, code_format=_SVG, unique_id="t")


def report(folder, page):
    path = folder / "report.html"
    path.write_text(Bot(folder)(*AUDIT_DEMO, "--format", "html").out, encoding="utf-8")
    page.goto(path.as_uri())
    page.wait_for_selector("#trend svg")
    page.screenshot(path=IMAGES / "report.png")


def builder(wiki, browser):
    page = logged_in(browser, wiki, "Alice", viewport={"width": 1000, "height": 760})
    visit(page, wiki, "Maren Thistledown")
    page.get_by_role("button", name="Open the builder").click()
    page.get_by_role("combobox", name="Prowess", exact=True).select_option("4")
    page.evaluate("scrollTo(0, 0)")
    page.screenshot(path=IMAGES / "builder.png", clip={"x": 180, "y": 90, "width": 820, "height": 670})


def wiki_pages(folder, page):
    mediawiki.install(folder / "wiki")
    wiki = Wiki(folder / "wiki")
    wiki.start()
    try:
        wiki.load_file(DEMO)
        install_script(wiki, Bot(folder, wiki.api))
        builder(wiki, page.context.browser)
        for name, (title, most_width, most_height) in _WIKI_PAGES.items():
            page.goto(f"{wiki.url}/index.php?title={title}", wait_until="networkidle")
            box = page.locator("#mw-content-text").bounding_box()
            size = {
                "width": min(box["width"], most_width) + 24,
                "height": min(box["height"], most_height) + 12,
            }
            area = {"x": box["x"] - 12, "y": box["y"] - 6, **size}
            page.screenshot(path=IMAGES / f"{name}.png", full_page=True, clip=area)
    finally:
        wiki.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        terminal(Path(name))
        report(Path(name), browser.new_page(viewport=DESKTOP))
        wiki_pages(Path(name), browser.new_page(viewport=DESKTOP))
