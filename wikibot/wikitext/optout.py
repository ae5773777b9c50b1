"""The {{bots}} and {{nobots}} convention."""

from collections.abc import Iterator

from wikibot.wikitext.scanner import Scan, arguments_of, without_comments
from wikibot.words import fold


def denies(text: str, found: Scan, account: str) -> bool:
    """Whether the page asks this bot not to edit it. Of several templates, any refusal holds."""
    us = {"all", "wikibot", fold(account)}
    for name, lists in _requests(text, found):
        allowed, denied = lists.get("allow"), lists.get("deny")
        if denied and denied & us:
            return True
        if allowed is not None and not allowed & us:
            return True
        if name == "nobots" and not allowed and not denied:
            return True
    return False


def declines_messages(text: str, found: Scan) -> bool:
    return any(lists.get("optout", set()) & {"all", "wikibot"} for _, lists in _requests(text, found))


def _requests(text: str, found: Scan) -> Iterator[tuple[str, dict[str, set[str]]]]:
    for call in found.calls:
        name = fold(call.name.rpartition(":")[2])
        if name in ("bots", "nobots"):
            values = {
                fold(key): without_comments(raw).strip() for key, raw in arguments_of(text, call).items()
            }
            yield name, {key: set(map(_account, value.split(","))) for key, value in values.items() if value}


def _account(text: str) -> str:
    return fold(text).removeprefix("user:")
