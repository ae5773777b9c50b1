"""Follows the README and every page of the manual, on a real wiki that holds the demo game."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from scripts import reference
from tests.support import DEMO, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE_WIKI = "https://example.org/w/api.php"
_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
_COMMAND = re.compile(r"(?:\w+=\S+ )*wikibot ")


def steps_in(page):
    for language, text in _BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "sh":
            lines = text.replace("\\\n", "").splitlines()
            yield from (("sh", line) for line in lines if _COMMAND.match(line))
        elif language == "toml" or (language == "python" and "import wikibot" in text):
            yield language, text


@pytest.mark.parametrize("page", [page for page in PAGES if any(steps_in(page))], ids=lambda page: page.name)
def test_the_examples_work(page, wiki, bot, tmp_path):
    wiki.load_file(DEMO)
    wiki["Admin"].replace("MediaWiki:Wikibot.json", "{", '{"throttle": 0,')
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    environment = bot.env | {"PATH": f"{Path(sys.executable).parent}:{bot.env['PATH']}"}

    def run(*command, statuses=(0,)):
        if command[0] == "wikibot":
            result = bot(*command[1:])
            assert result.status in statuses and "Traceback" not in result.err, f"{command}\n{result.err}"
            return result.out
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
        )
        assert done.returncode in statuses and "Traceback" not in done.stderr, f"{command}\n{done.stderr}"
        return done.stdout

    for language, text in steps_in(page):
        text = text.replace(EXAMPLE_WIKI, wiki.api)
        if language == "sh":
            needs_shell = re.search(r"^\w+=|[|<>$;&*~#]", text)
            # The demo game has errors, so an audit of it exits with 1, as does a run that is capped.
            statuses = (0, 1) if re.match(r"(?:\w+=\S+ )*wikibot (?:audit\b|.* --max-edits)", text) else (0,)
            run(*(("sh", "-c", text) if needs_shell else shlex.split(text)), statuses=statuses)
        elif language == "python":
            promised = re.findall(r"^# (.*)", text, re.MULTILINE)
            assert run(sys.executable, "-c", text).splitlines() == promised
        else:
            name = re.match(r"(?:# (\S+\.toml)\n)?", text)[1] or "example.toml"
            (tmp_path / name).write_text(text, encoding="utf-8")
            if re.search(r"^title = ", text, re.MULTILINE):
                run("wikibot", "game", "check", name, statuses=[0])
                continue
            is_rules = re.search(r"^\[+(ffad|d6|lotfp)\b", text, re.MULTILINE)
            run("wikibot", "audit", DEMO, "--rules" if is_rules else "--config", name, statuses=[1])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = _BLOCK.sub("", page.read_text(encoding="utf-8"))
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose)):
        name, _, anchor = target.partition("#")
        file = page.parent / name if name else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings], (
                target
            )


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_generated_pages_are_current():
    stale = [name for name, text in reference.pages().items() if (ROOT / name).read_text("utf-8") != text]
    assert stale == [], "run: make docs"
