"""Checks a purchase that has a name and no rank, such as a power.

Any words can be a name, so without this a placeholder, a heading or a remark would be charged for.
"""

import re

from wikibot.wikitext.markup import Item, Unreadable
from wikibot.wikitext.numbers import FULL_DOTS
from wikibot.words import fold, quoted

_LEFT_OVER_MARKUP = re.compile(r"[=|{}<>]|\[\[|\]\]|~~")
_PLACEHOLDER = re.compile(
    r"tb[acd]|to ?do|wip|yes|true|false|x+|etc|unknown|undecided|pending|coming soon|secret|various|several"
    r"|many|to be (?:decided|determined|added|announced|confirmed)|see .*|(?:none|n/a)[ :].*|not yet.*"
)
_LABEL = re.compile(
    r"(?:total|cost|price|bonus|scope|effect|note|description|spell|gift|power|path|field|other)s?(?: ?:.*)?"
)
_SENTENCE = re.compile(
    r"(?i:she|he|it|they|this|which|who|that|lets|allows|gives|grants|can|cannot|but|a little)\b ."
    r"|.* (?:she|he|it|they|her|his|him|them|their|is|was|can)\b"
)
_NOT_YET = re.compile(r"(?i)\((?:planned|future|wanted|later|next|lost|former(?:ly)?|not yet[^()]*)\)|\?$")


def validate_item(item: Item, name: str) -> None:
    """Raise Unreadable if a list item, read as a purchase called `name`, may be something else."""
    if leftover := _LEFT_OVER_MARKUP.search(name):
        cause = "a pipe is missing" if leftover[0] == "=" else "some markup is not closed"
        raise Unreadable(f"has {quoted(leftover[0])} in a name, so it seems that {cause}")
    refuse_placeholder(name)
    if not item.templates:
        _check_plain_item(item, name)


def refuse_placeholder(name: str) -> None:
    if not re.search(r"[^\W\d_]", name) or _PLACEHOLDER.fullmatch(fold(name).strip("().!?… ")):
        raise Unreadable("does not name anything; leave it out until there is something to name")


def _check_plain_item(item: Item, name: str) -> None:
    if item.text.endswith(":") or (_LABEL.fullmatch(fold(name)) and ":" in item.text):
        raise Unreadable("looks like a heading or a label, and a list has none")
    if item.indented or item.text.startswith("("):
        raise Unreadable("may be a purchase, or a remark on the one before it")
    is_prose = item.wrapped and re.fullmatch(r"\w+(?: [a-z]\w*){2,}\.|\w+(?: [a-z]\w*){4,}", item.text)
    if is_prose or _SENTENCE.match(re.split(r"[(:]| [-–—] ", name[:200])[0]):
        raise Unreadable("reads like a sentence, not a name; a description goes after a name and a colon")
    if re.match(r"\[\[\]\] ?\[\[\]\]", item.unlinked.lstrip("*#: ")):
        raise Unreadable("has two links with no comma between them, so it may be one thing or two")
    if _NOT_YET.search(item.text[: len(name) + 40]):
        raise Unreadable("may not be held; strike it out, or take the doubt away")
    if name[-1] in FULL_DOTS:
        raise Unreadable("has dots, but it is either held or not")
