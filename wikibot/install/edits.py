"""Installs and upgrades pages, and tells the bot's own text from a person's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from wikibot.edits.workspace import Workspace
from wikibot.errors import WikibotError
from wikibot.install.pages import pages_to_install
from wikibot.mediawiki.client import Client
from wikibot.mediawiki.edits import Change, Edit, Skip
from wikibot.mediawiki.revisions import newest_revisions
from wikibot.model.page import Text, digest_of
from wikibot.model.summaries import Job
from wikibot.words import nearest

FORMAT = 1
_SEAL = re.compile(r"<noinclude><!-- wikibot init format=(\d{1,9}) digest=(\w+)[^>]*--></noinclude>\Z")
_FIRST_WITH_CHOICES = (1, 37)
"""Before this version, TemplateData refuses a page that offers a field's choices."""


@dataclass(frozen=True)
class InstallEdit(Edit):
    """Creates a page, or replaces it if it is still as `init` left it."""

    job = Job.INIT
    client: Client
    text: str
    overwrite: bool

    def change(self, page: Text) -> Change | None:
        if page.text is None:
            return Change(self.text, "Install")
        if page.text == self.text:
            return None
        if not (objection := self._objection(page.text)):
            return Change(
                self.text, "Update to the rules in force" if page.text else "Install", removes=page.text
            )
        if not self.overwrite:
            raise Skip(f"{objection}; --overwrite replaces it")
        return Change(self.text, "Replace with the standard page, as asked", removes=page.text)

    def _objection(self, text: str) -> str | None:
        """Why the page is not the bot's to replace. The account proves nothing: staff may run `init`."""
        seal = _SEAL.search(text)
        history = newest_revisions(self.client, self.title)
        last = next((revision for revision in history if revision.job in (Job.INIT, Job.UNDO)), None)
        if seal and int(seal[1]) > FORMAT:
            return "a newer version of wikibot installed it"
        if not seal and not last:
            return "a person wrote it"
        # History shows a revert to an older version; the seal shows an edit that the wiki merged with ours.
        is_as_left = last is None or last.digest == digest_of(text)
        is_intact = seal[2] == _digest(text[: seal.start()]) if seal else not text
        return None if is_as_left and is_intact else "a person changed it"


def install(workspace: Workspace, client: Client, only: Sequence[str], overwrite: bool) -> None:
    game = workspace.game
    pages = pages_to_install(game, offers_choices=client.site.version >= _FIRST_WITH_CHOICES)
    wanted = [game.titles.normal(title) for title in only]
    if unknown := [title for title in wanted if title not in pages]:
        raise WikibotError(
            f"init does not install {unknown[0]}. The nearest is {nearest(unknown[0], pages)}."
        )
    if not client.site.has_parser_functions:
        workspace.notices.append(
            "This wiki lacks ParserFunctions, so the templates will show raw code. It comes with MediaWiki:"
            " add wfLoadExtension( 'ParserFunctions' ); to LocalSettings.php."
        )
    chosen = [title for title in pages if title in wanted or not wanted]
    workspace.carry_out([InstallEdit(title, client, sealed(pages[title]), overwrite) for title in chosen])


def sealed(text: str) -> str:
    return (
        f"{text}<noinclude><!-- wikibot init format={FORMAT} digest={_digest(text)}"
        " Once this page is edited, wikibot stops upgrading it. --></noinclude>"
    )


def _digest(text: str) -> str:
    return digest_of(text)[:12]
