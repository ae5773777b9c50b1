"""Follows docs/adding-a-system.md in a copy of the project."""

import ast
import re
import shutil
from pathlib import Path

from tests.support.bot import codes
from wikibot.systems.registry import SYSTEMS

ROOT = Path(__file__).parents[2]
BLOCKS = re.findall(
    r"^```(\w+)\n(.*?)^```", (ROOT / "docs/adding-a-system.md").read_text("utf-8"), re.S | re.M
)


def follow_the_page(folder):
    for name in ("wikibot", "rules", "templates"):
        shutil.copytree(ROOT / name, folder / name)
    for language, code in BLOCKS:
        if language == "diff":
            new_import, old, new = (line[1:] for line in code.splitlines())
            registry = folder / "wikibot/systems/registry.py"
            assert old in registry.read_text("utf-8")
            registry.write_text(registry.read_text("utf-8").replace(old, f"{new_import}\n{new}"), "utf-8")
        else:
            path = folder / code.split()[1]
            path.parent.mkdir(exist_ok=True)
            path.write_text(code, "utf-8")


def test_the_toy_system_works_on_a_real_wiki(wiki, bot):
    # The command runs in this folder, so Python finds the copy first.
    follow_the_page(bot.folder)
    bot.configure('install = ["coins"]')
    bot.apply("init")
    wiki["Staffer"].save("Wren", "{{Coins sheet|grit=3|wits=2}}{{BP entry|approved}}")
    assert re.search(r"Grit</span>\W*(&#\w+;)?3", wiki.html("Wren"))

    bot.apply("run")
    assert "The sheet is 1 over its budget." in wiki.html("Talk:Wren")
    assert "Grit 3, Wits 2" in wiki.html("Project:Sheet audit")
    wiki["Alice"].replace("Wren", "wits=2", "wits=0")
    sheet = bot.sheets()["Wren"]
    assert (sheet["system"], codes(sheet)) == ("coins", ["trait-lowered"])
    assert "from +1 to 0" in sheet["findings"][0]["message"]

    assert (
        bot("odds", "coins", "--sheet", "Wren", "--trait", "grit", "--format", "json").data["success"]
        == "7/8"
    )
    assert bot("challenge", "coins", "--sheet", "Wren", "--trait", "wits").out.startswith("Failure\n")


def test_only_the_registry_names_a_system():
    names = {word for system in SYSTEMS.values() for word in (system.id, system.title, system.template)}
    for path in (ROOT / "wikibot").rglob("*.py"):
        if path.name == "registry.py" or SYSTEMS.keys() & set(path.relative_to(ROOT).parts):
            continue
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert not names & {*node.module.split("."), *(alias.name for alias in node.names)}, path
            elif isinstance(node, ast.Constant):
                assert node.value not in names, path
