"""The features that stand outside the core, each whole in its own folder.

The core imports none of them. It looks in each folder for the parts below, and a feature has those that it
needs. So deleting a folder, and its line in `FEATURES`, leaves a working bot.

    checks.py    findings(character, spent, is_approved) adds to a character's statement.
    rules.py     validate(game, origin) refuses house rules that the feature cannot work with.
    jobs.py      before(workspace) works at the start of `run`, and after(workspace, report) at its end.
                 ended(trouble, is_good) hears how a command that keeps the wiki, or a pass of `watch`, went.
    install.py   values(pages) is given to the wiki's templates, and install(pages) adds pages to `init`.
                 after_init(workspace, context) works at its end, and for_script(game) adds to a game's data.
    standing.py  published(now, findings) ends a statement page, if is_installed(source).
    script/      main.js starts its part of the script on the wiki.
    cli.py       has a function for each of its commands.
    templates/   help, staff, dashboard, state and footer (.wiki.j2) are added to those pages, and to a sheet.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from wikibot.resources import PACKAGE

FEATURES: dict[str, tuple[str, ...]] = {
    "adoption": ("adopt",),
    "alerts": (),
    "builder": ("script",),
    "challenges": ("odds", "challenge"),
}
"""Each feature's folder, with its commands."""


@cache
def hooks(module: str, function: str) -> list[Callable[..., Any]]:
    """Return this function of each feature that has it."""
    present = (feature for feature in FEATURES if (PACKAGE / feature / f"{module}.py").exists())
    found = (getattr(import_module(f"wikibot.{feature}.{module}"), function, None) for feature in present)
    return list(filter(None, found))


@cache
def fragments(name: str) -> list[str]:
    """Return the name of this Jinja template in each feature that has it."""
    file = f"{name}.wiki.j2"
    return [f"{feature}/{file}" for feature in FEATURES if (PACKAGE / feature / "templates" / file).exists()]
