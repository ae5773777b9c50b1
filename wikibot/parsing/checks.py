"""What can go wrong in reading a page, whatever the game."""

import re

from wikibot.model.findings import Finding, Place, define
from wikibot.words import quoted

UNREADABLE_VALUE = define(
    "unreadable-value",
    "error",
    """A value is not something the bot can read, such as a rank of "lots" or 1.5, or a word and a number
    that disagree. It is never taken as 0: the totals stay unknown until it is rewritten.""",
    hides_totals=True,
    names_its_place=True,
)
UNKNOWN_TRAIT = define(
    "unknown-trait",
    "error",
    """A field or list item looks like a purchase, but the game has nothing of that name. It is usually a
    slip of the keyboard. If the field means something else on this wiki, an admin adds it to
    ignore_fields.""",
    hides_totals=True,
)
SWALLOWED_FIELD = define(
    "swallowed-field",
    "error",
    """A field stands inside another field's value, so the wiki does not see it. The usual causes are a
    missing pipe, a missing equals sign, or a link or tag that closes too late.""",
    hides_totals=True,
)
CONFLICTING_RANKS = define(
    "conflicting-ranks",
    "error",
    "One trait has different ranks in two different fields, and the bot cannot tell which is meant.",
    hides_totals=True,
)
BROKEN_TEMPLATE = define(
    "broken-template",
    "error",
    """The wiki cannot see the sheet, an entry or a plot, because a brace is missing or a link or comment is
    never closed.""",
    hides_totals=True,
)
PAGE_REFUSED = define(
    "page-refused",
    "error",
    """The page was not read: it is past a limit on size, nesting or unclosed markup, or it is a file that
    is not UTF-8 text.""",
    hides_totals=True,
)
SHEET_MISSING = define(
    "sheet-missing",
    "error",
    """The page held a sheet, and someone who is not staff removed it. The character keeps what it earned.
    Restore the sheet; or, if it is meant to go, staff retire the character or delete the page.""",
    hides_totals=True,
)
SECOND_SHEET = define(
    "second-sheet",
    "error",
    "A page holds one character. Entries, plots and notes all go by the page, so each sheet needs its own.",
    hides_totals=True,
)
GIVEN_TWICE = define(
    "given-twice",
    "warning",
    """A field or an item appears twice. Of two fields the last counts, even if it is blank, as it does on
    the wiki. An item listed twice counts once.""",
)
FIELD_NOT_SHOWN = define(
    "field-not-shown",
    "warning",
    """The bot reads this field, but the sheet template does not show it, because the wiki needs field
    names spelt exactly, capitals and underscores included.""",
)
STRAY_TEXT = define(
    "stray-text",
    "warning",
    "Text follows a pipe with no field name, so the sheet does not show it and the bot does not count it.",
)
NOT_COUNTED = define(
    "not-counted",
    "warning",
    """Something looks like a purchase, but stands where the bot does not count it: in a field that the game
    does not have, or outside the sheet. If the field is the player's own business, an admin adds it to
    ignore_fields.""",
)
COMMA_IN_ITEM = define(
    "comma-in-item",
    "warning",
    """An item could be read as one purchase or as several, because of a comma, a slash, an "and" or a line
    break. The finding says which way the bot counted it.""",
)
LEFTOVER_SUBST = define(
    "leftover-subst",
    "warning",
    """The page holds a subst: or a signature that was never expanded. It could expand under the name of
    whoever saves next, so entries that change in the edit that clears it are not vouched for.""",
)

REMOVE_NOWIKI = (
    "Use “Edit source” to remove <nowiki> and </nowiki>. VisualEditor adds them to markup that is typed"
    " into it, and they turn the markup into plain text."
)
_MARKUP_IN_NOWIKI = re.compile(r"(?i)<nowiki>(?:[^<\[\]{}|=']|'(?!'))*+(?!</nowiki)(?:[<\[\]{}|=]|'')")


def unreadable(text: str, reason: object, at: Place, raw: str, example: str | None) -> Finding:
    """Report `text`, which is all or part of the value `raw`, and show an example of the right form."""
    fix = f"Write it like “{example}”." if example else "Rewrite it as plain text."
    if _MARKUP_IN_NOWIKI.search(raw):
        fix = f"{REMOVE_NOWIKI} {fix}"
    message = f"In {at.field}, {quoted(text)} {reason}."
    return UNREADABLE_VALUE(message, fix, at, subject=f"{at.field}: {quoted(text)}")
