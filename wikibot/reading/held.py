"""Things that are held by name. Any words make a name, so whatever is not one must be caught here."""

import re

from wikibot.wikitext.markup import Item, Unreadable
from wikibot.words import fold, quoted

_LEFT_OVER_MARKUP = re.compile(r"[=|{}<>]|\[\[|\]\]|~~")
_PLACEHOLDER = re.compile(
    r"tb[acd]|to ?do|wip|yes|x+|etc|unknown|undecided|pending|coming soon|secret|various|several|many"
    r"|to be (?:decided|determined|added|announced|confirmed)|see .*|none[ :].*|not yet.*"
)


def check_held(item: Item, name: str) -> None:
    """Raise Unreadable unless an item that was read as a thing of this name surely is one."""
    if leftover := _LEFT_OVER_MARKUP.search(name):
        cause = "a pipe is missing" if leftover[0] == "=" else "some markup is not closed"
        raise Unreadable(f"has {quoted(leftover[0])} in a name, so it seems that {cause}")
    refuse_placeholder(name)
    if re.match(r"\[\[\]\] ?\[\[\]\]", item.unlinked.lstrip("*#: ")):
        raise Unreadable("has two links with no comma between them, so it may be one thing or two")
    if item.text.endswith(":") and not item.templates:
        raise Unreadable("looks like a heading, and a list has none")
    if item.indented and not item.templates:
        raise Unreadable("is indented, so it may be a purchase or a remark on the line above")


def refuse_placeholder(name: str) -> None:
    if not re.search(r"[^\W\d_]", name) or _PLACEHOLDER.fullmatch(fold(name).strip("().!?… ")):
        raise Unreadable("does not name anything yet; leave it out until it does")
