"""The index: a wiki page on which the bot lists the pages and template aliases that it knows.

It lets the bot find a sheet or a plot that no longer uses its template, and an alias whose redirect is gone.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

_PAGE = re.compile(r"^\* (\d{1,12}) \[\[:([^\]|\n]+)\]\]", re.MULTILINE)
_ALIAS = re.compile(
    r"^\* \[\[:Template:([^\]|\n]+)\]\] is read as \[\[:Template:([^\]|\n]+)\]\]", re.MULTILINE
)
_INTRODUCTION = (
    "The sheet and plot pages that the audit bot knows, with their page ids. It uses this list to find a page"
    " that was blanked or broken, and reads only the version that it saved itself."
)


class Index(NamedTuple):
    """What one revision of the index lists."""

    pages: Mapping[int, str] = {}
    """The title of each sheet and plot page, by id."""
    aliases: Mapping[str, str] = {}
    """The template that each alias stands for. Both are named without their namespace."""
    saved: int | None = None
    """When the bot saved it. None if there is no index that is certainly the bot's."""

    @property
    def since(self) -> int:
        """The time from which the index may have missed a change, given that a run takes time."""
        return self.saved - 24 * 3600 if self.saved else 0


def index_text(pages: Mapping[int, str], aliases: Mapping[str, str] = {}) -> str:
    lines = [f"* {id} [[:{title}]]" for id, title in sorted(pages.items())]
    lines += [f"* [[:Template:{alias}]] is read as [[:Template:{name}]]" for alias, name in aliases.items()]
    return "\n".join([_INTRODUCTION, *lines])


def read_index(text: str, saved: int | None) -> Index:
    """Aliases decide what pays, so they are read only if the bot is known to have saved the text."""
    pages = {int(id): title for id, title in _PAGE.findall(text)}
    return Index(pages, dict(_ALIAS.findall(text)) if saved else {}, saved)
