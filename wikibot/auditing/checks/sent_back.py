"""A draft that staff have sent back stays out of their queue until its player edits it."""

from collections.abc import Iterator

from wikibot.auditing.character import CharacterPage
from wikibot.model.decisions import SENT_BACK
from wikibot.model.findings import Finding, define
from wikibot.records.answers import with_refusal
from wikibot.records.entries import CountedEntry, of_type
from wikibot.records.moves import is_unchanged

DRAFT_SENT_BACK = define(
    "sent-back",
    "error",
    """Staff ask for changes to this draft before they approve it. It returns to their queue as soon as its
    player edits the page.""",
)


def sent_back(character: CharacterPage, entries: list[CountedEntry]) -> Iterator[Finding]:
    page, owners = character.page, character.owners
    last = max(of_type(SENT_BACK, entries), key=lambda counted: counted.voucher.moment, default=None)
    if last and not any(
        revision.moment > last.voucher.moment
        and revision.user in (owners.at(None), owners.player)
        and not (revision.job or is_unchanged(page, index))
        for index, revision in enumerate(page.revisions)
    ):
        fix = "Edit the sheet, and it goes back to staff."
        finding = DRAFT_SENT_BACK("", fix, subject=str(last.voucher.time))
        yield with_refusal(finding, "sent this draft back", last.entry, last.voucher)
