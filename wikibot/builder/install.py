"""Installs the script, and the lines in the wiki's own script that load it on the pages that need it."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from wikibot.auditing.context import AuditContext
from wikibot.commands.workspace import Workspace
from wikibot.features import FEATURES
from wikibot.mediawiki.edits import Change, Edit, is_done
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.resources import PACKAGE
from wikibot.sources.base import Source

SCRIPT_PAGE, SITE_SCRIPT = "MediaWiki:Custom-Wikibot.js", "MediaWiki:Common.js"
LOADER = f"""\
// wikibot: loads the sheet builder and staff's queue on the pages that have them.
if (document.querySelector('.wikibot-script')) {{
\tmw.loader.load(mw.config.get('wgScript') + '?title={SCRIPT_PAGE}&action=raw&ctype=text/javascript');
}}"""
_HEAD = "// wikibot writes this page, and replaces it at each upgrade."
_IMPORT = re.compile(r'(?m)^import [^;]* from "([^"]+)";\n')


def is_installed(source: Source) -> bool:
    return bool(source.versions([SCRIPT_PAGE]))


def script_text(context: AuditContext) -> str:
    """Every feature's modules as one script, each after those that it imports."""
    modules: dict[Path, str] = {}

    def add(path: Path) -> None:
        if path not in modules:
            text = path.read_text(encoding="utf-8")
            for imported in _IMPORT.findall(text):
                add((path.parent / imported).resolve())
            modules[path] = re.sub(r"(?m)^export |^ */\*\*(?:[^*]|\*(?!/))*\*/\n", "", _IMPORT.sub("", text))

    for feature in FEATURES:
        for main in (PACKAGE / feature / "script").glob("main.js"):
            add(main.resolve())
    style = "".join((PACKAGE / "builder" / "script" / "style.css").read_text(encoding="utf-8").split("\n"))
    site = {
        "bots": sorted(context.bots),
        "dashboard": context.titles.normal(context.settings.dashboard),
        "style": style,
    }
    # The wiki expands signatures even in a script, except inside nowiki, which the code must not close.
    code = "\n".join(modules.values()).replace("</nowiki", r"<\/nowiki")
    lines = _HEAD, "// <nowiki>", "(function () {", '"use strict";', f"const SITE = {json.dumps(site)};", code
    return "\n".join([*lines, "})();", "// </nowiki>"])


@dataclass(frozen=True)
class _ScriptEdit(Edit):
    job = Job.INIT
    text: str

    def change(self, page: Text) -> Change | None:
        is_ours = (page.text or "").startswith(_HEAD)
        return Change(self.text, "Install the builder and the queue", removes=(page.text or "") * is_ours)


@dataclass(frozen=True)
class _LoaderEdit(Edit):
    job = Job.INIT

    def change(self, page: Text) -> Change | None:
        if SCRIPT_PAGE in (page.text or ""):
            return None
        return Change(
            f"{page.text or ''}\n\n{LOADER}".lstrip(), "Load the builder and the queue where needed"
        )


def after_init(workspace: Workspace, context: AuditContext) -> None:
    """`context` knows which accounts are the bot's."""
    client, text = workspace.source.connection(), script_text(context)
    edits = [_ScriptEdit(SCRIPT_PAGE, text), _LoaderEdit(SITE_SCRIPT)]
    if "editsitejs" in client.site.rights:
        workspace.carry_out(edits)
    elif not all(is_done(edit, workspace.source.texts([edit.title])[edit.title]) for edit in edits):
        workspace.notices.append(
            "The builder and the live queue need an interface administrator, whose bot password has the grant"
            " “Edit sitewide and user CSS/JS”. Run init under such a login, or paste what `wikibot script`"
            f" prints into {SCRIPT_PAGE}, and what `wikibot script --loader` prints at the end of"
            f" {SITE_SCRIPT}."
        )
