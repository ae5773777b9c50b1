"""Installs and upgrades pages, and tells the bot's own text from a person's.

Each installed page ends with a seal: a comment that holds a digest of the text before it. The account that
saved a page proves nothing, because staff may run `init` under their own login.
"""

import re
from dataclasses import dataclass

from wikibot.auditing.context import AuditContext
from wikibot.mediawiki.client import Client, text_if_available
from wikibot.mediawiki.edits import Change, Edit, Skip
from wikibot.mediawiki.revisions import newest_revisions
from wikibot.model.page import Text, digest_of
from wikibot.model.summaries import Job
from wikibot.pages.install.pages import InstalledPages, installed_among
from wikibot.pages.preloads import Preloads
from wikibot.sources.base import Source
from wikibot.wikitext.titles import TEMPLATE

FORMAT = 3
"""Raise this when the help starts to link to a page that an earlier `init` did not install."""
_SEAL_DIGITS = 12
_SEAL = re.compile(r"<noinclude><!-- wikibot init format=(\d{1,9}) digest=(\w+)[^>]*--></noinclude>\Z")


@dataclass(frozen=True)
class InstallEdit(Edit):
    """Creates a page, or replaces it if it is still as `init` left it."""

    job = Job.INIT
    client: Client
    text: str
    overwrite: bool = False

    def change(self, page: Text) -> Change | None:
        if page.text is None:
            return Change(self.text, "Install")
        if page.text == self.text:
            return None
        if not (objection := self.objection(page.text)):
            summary = "Update to the rules in force" if page.text else "Install"
            return Change(self.text, summary, removes=page.text)
        if not self.overwrite:
            raise Skip(f"{objection}; --overwrite replaces it")
        return Change(self.text, "Replace with the standard page, as asked", removes=page.text)

    def objection(self, text: str) -> str | None:
        """Why a page with this text is not the bot's to replace, or None if it is."""
        seal = _SEAL.search(text)
        history = newest_revisions(self.client, self.title)
        last = next((revision for revision in history if revision.job in (Job.INIT, Job.UNDO)), None)
        if seal and int(seal[1]) > FORMAT:
            return "a newer version of wikibot installed it"
        if not seal and not last:
            return "a person wrote it"
        # History shows a revert to an older version. The seal shows an edit that the wiki merged with ours.
        is_as_left = last is None or last.digest == digest_of(text)
        is_intact = seal[2] == digest_of(text[: seal.start()], _SEAL_DIGITS) if seal else not text
        return None if is_as_left and is_intact else "a person changed it"


def outdated_pages(source: Source, context: AuditContext, preloads: Preloads | None) -> list[InstallEdit]:
    """The edits that bring the templates, the forms and the help up to the rules in force.

    They touch only pages that this version's `init` installed and that no person has changed since, and any
    missing page that those need. They offer only the games whose forms are installed.
    """
    if source.client is None or preloads is None:
        return []
    wanted = context.settings.install or context.games
    games = installed_among(
        (context.games[name] for name in wanted if name in context.games), source, context
    )
    if not games:
        return []
    installed = InstalledPages.of(source, context, games, preloads)
    if installed.currency.casefold() != preloads.currency.casefold():
        # The help would link to templates that only `init` can install.
        return []
    due = {title: sealed(text) for title, text in installed.all().items()}
    pages = source.texts(due)
    texts = {title: text_if_available(page) or "" for title, page in pages.items()}
    ours = [title for title, text in texts.items() if (seal := _SEAL.search(text)) and int(seal[1]) == FORMAT]
    edits = {
        title: InstallEdit(title, source.client, text) for title, text in due.items() if text != texts[title]
    }
    changed = [title for title in ours if title in edits and not edits[title].objection(texts[title])]

    def is_needed(title: str) -> bool:
        namespace, name = context.titles.split(title)
        if namespace == TEMPLATE:
            return any(f"{{{{{name}|" in due[user] for user in changed)
        return title.startswith(f"{help_page}/") and help_page in ours

    help_page = context.titles.normal(context.settings.help_page)
    return [
        edit
        for title, edit in edits.items()
        if title in changed or (not pages[title].page_id and is_needed(title))
    ]


def is_current(text: str) -> bool:
    """Whether a page was installed in this format or a later one, whatever a person has done to it since."""
    return any(int(number) >= FORMAT for number in re.findall(r"<!-- wikibot init format=(\d{1,9})", text))


def sealed(text: str) -> str:
    return (
        f"{text}<noinclude><!-- wikibot init format={FORMAT} digest={digest_of(text, _SEAL_DIGITS)}"
        " Once this page is edited, wikibot stops upgrading it. --></noinclude>"
    )
