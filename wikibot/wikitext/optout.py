"""The {{bots}} and {{nobots}} convention."""

from collections.abc import Iterator

from wikibot.wikitext.calls import arguments_of, without_comments
from wikibot.wikitext.scanner import Scan
from wikibot.wikitext.titles import TEMPLATE, Titles
from wikibot.words import fold

_STANDARD = Titles()
_EVERY_ACCOUNT = frozenset({"all", "wikibot"})


def denies(text: str, found: Scan, account: str, titles: Titles = _STANDARD) -> bool:
    """Whether the page asks this bot not to edit it. Of several templates, any refusal holds."""
    us = _EVERY_ACCOUNT | {fold(account)}
    return any(
        us & lists.get("deny", set()) or not us & lists.get("allow", {"none" if name == "nobots" else "all"})
        for name, lists in _requests(text, found, titles)
    )


def declines_messages(text: str, found: Scan, titles: Titles = _STANDARD) -> bool:
    return any(_EVERY_ACCOUNT & lists.get("optout", set()) for _, lists in _requests(text, found, titles))


def _requests(text: str, found: Scan, titles: Titles) -> Iterator[tuple[str, dict[str, set[str]]]]:
    """Each use of either template, with the names in each of its fields that is not blank."""
    for call in found.calls:
        namespace, name = titles.split(call.name, TEMPLATE)
        if namespace == TEMPLATE and fold(name) in ("bots", "nobots"):
            fields = {fold(key): without_comments(raw) for key, raw in arguments_of(text, call).items()}
            lists = {key: {_account(item, titles) for item in raw.split(",")} for key, raw in fields.items()}
            yield fold(name), {key: names for key, names in lists.items() if any(names)}


def _account(written: str, titles: Titles) -> str:
    """Return the account name in `SheetBot`, `[[User:SheetBot]]` or a bot password's `SheetBot@audit`."""
    name = written.strip().strip("[]").partition("|")[0].partition("@")[0]
    return fold(titles.split(name)[1])
