"""Follows a page's headings and bullets, to tell which label each fragment stands under."""

import re
from collections.abc import Container

from wikibot.adoption.fragments import Fragment
from wikibot.adoption.splitting import Labelled

_SUBTITLE = re.compile(r"'''[^']+'''\s*:?|<(b|u|big)>.*</\1>\s*:?|.{1,40}:")


class Outline:
    def __init__(self, lists: Container[str]) -> None:
        self._lists = lists
        self._section: tuple[str, int] | None = None
        """The list that a heading names, and that heading's level."""
        self._list: str | None = None
        self._outside_table: str | None = None
        self._open: tuple[Labelled, Fragment] | None = None

    def heading(self, said: Labelled, fragment: Fragment) -> str | None:
        """Returns the list in whose section this heading stands, since it may name one of its items."""
        named = said.name if said.name in self._lists and not said.value else None
        self._open = (said, fragment) if said.name and not said.value and not named else None
        self._list = named
        if fragment.kind == "caption":
            return None
        self._outside_table = named
        if not said.name and self._section and fragment.depth > self._section[1]:
            return self._section[0]
        self._section = (named, fragment.depth) if named else None
        return None

    def end_table(self) -> None:
        self._list, self._open = self._outside_table, None

    def open(self, said: Labelled, fragment: Fragment) -> None:
        """What follows may belong to this label."""
        self._open = said, fragment

    def place(self, said: Labelled, fragment: Fragment) -> tuple[Labelled, str | None]:
        """The fragment with the label from above, if it is that label's value; and the list it is in."""
        above, listed = self._above(fragment), self._list
        if not fragment.depth and not said.name and _SUBTITLE.fullmatch(fragment.raw):
            # The bullets under a bold "Equipment" are not more of the section's sorcery.
            self._list = self._outside_table = None
        if above and above.name in self._lists:
            return said, above.name
        if above and not said.name:
            self._open = None
            return above._replace(value=fragment.text), listed
        return said, listed

    def _above(self, fragment: Fragment) -> Labelled | None:
        if not self._open:
            return None
        said, at = self._open
        if at.kind in ("heading", "caption") or fragment.depth > at.depth:
            return said
        # A list may go on after a <br>.
        if fragment.line == at.line and fragment.kind == "text":
            return said
        self._open = None
        return None
