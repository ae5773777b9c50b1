"""The index of known pages, which finds a sheet or plot again after it drops out of its template's list."""

import re
from collections.abc import Mapping

_LINE = re.compile(r"^\* (\d{1,12}) \[\[:([^\]|\n]+)\]\]", re.MULTILINE)
_INTRODUCTION = (
    "The sheet and plot pages that the audit bot knows, with their page ids. It uses this list to find a page"
    " that was blanked or broken, and reads only the version that it saved itself."
)


def index_text(pages: Mapping[int, str]) -> str:
    return "\n".join([_INTRODUCTION, *(f"* {id} [[:{title}]]" for id, title in sorted(pages.items()))])


def read_index(text: str) -> dict[int, str]:
    return {int(id): title for id, title in _LINE.findall(text)}
