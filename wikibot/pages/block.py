"""The part of a shared page that is the bot's own. Whatever people write, inside it or around it, is kept.

The opening marker holds a short hash of each line that the bot wrote. That tells its lines from a person's
without asking the wiki for history.
"""

import re
from base64 import b64encode
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from hashlib import blake2b

from wikibot.mediawiki.edits import CannotSave, Change, as_saved
from wikibot.wikitext.diffing import LineMatcher
from wikibot.wikitext.quoting import escape
from wikibot.wikitext.scanner import PastLimit, scan

FORMAT = 1
_HASH_LENGTH = 4
_MARKUP = "<{[~"
_LINK_MARKUP = _MARKUP + ":"
"""The colon is here because the wiki makes a link of a bare address."""
_FILLS_EDIT_BOX = re.compile(r"preload|section=new")
_END = "<!-- wikibot end: replies and other text go below this line -->"
_ANY_END = re.compile(r"<!-- wikibot end\b[^<>\n]*-->")
_ATTRIBUTE = re.compile(r"(?<!\S)(\w++)=(\S*)")
_HEADING = re.compile(r"^=[^\n]*=[ \t]*+$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    """A kind of block, such as the note. Its name stands in the opening marker."""

    name: str
    keeps_replies_inside: bool = False
    """Whether lines that people put inside may stay there until the bot has something new to say."""
    has_staff_links: bool = False
    """Whether it holds links that fill the edit box. One that a person changed is kept only as plain text."""

    def attributes(self, text: str | None) -> dict[str, str] | None:
        """What the marker holds, or None when the page has no such block."""
        marker = self._marker(text or "")
        return dict(_ATTRIBUTE.findall(marker[1])) if marker else None

    def own_lines(self, text: str) -> list[str]:
        """The lines of the block that are still as the bot wrote them."""
        if not (marker := self._marker(text)):
            return []
        hashes, present, _, _ = self._contents(text, marker)
        matches = LineMatcher(hashes, list(map(_hash, present))).get_opcodes()
        return [line for tag, _, _, start, end in matches if tag == "equal" for line in present[start:end]]

    def put(
        self,
        text: str | None,
        body: str,
        summary: str,
        *,
        heading: str | None = None,
        attributes: Mapping[str, str] | None = None,
    ) -> Change:
        """The change that puts this body in the block, and moves people's lines from inside to below it."""
        text, body = text or "", as_saved(body)
        lines = body.split("\n")
        values = {"format": FORMAT, **(attributes or {}), "lines": "".join(map(_hash, lines))}
        marker = self._opening(values.items())
        old = self._marker(text)
        if old is None:
            block = f"{marker}\n{body}\n{_END}"
            return Change(_inserted(text, block, heading), summary, adds=block)
        stored = self.attributes(text) or {}
        if stored["format"].isdecimal() and float(stored["format"]) > FORMAT:
            raise CannotSave(f"its {self.name} was written by a newer version of wikibot")
        hashes, present, end, resume = self._contents(text, old)
        known, present_hashes = set(hashes), list(map(_hash, present))
        if self.keeps_replies_inside and end and old[0] == marker and _appear_in_order(lines, present):
            return Change(text, summary)
        # People may have typed inside the markers too.
        remark = _ATTRIBUTE.sub("", old[1]).strip()
        closing = end or _END
        theirs, escaped = _peoples_lines(present, present_hashes, hashes), ""
        if self.has_staff_links and _FILLS_EDIT_BOX.search(theirs):
            theirs, escaped = escape(theirs, _LINK_MARKUP), "".join(c for c in theirs if c in _LINK_MARKUP)
        theirs += f"\n<!-- {remark} -->" if remark else ""
        old_marker = self._opening(_ATTRIBUTE.findall(old[1]))
        ours = (line for line, hashed in zip(present, present_hashes, strict=True) if hashed in known)
        return Change(
            f"{text[: old.start()]}{marker}\n{body}\n{closing}{theirs}{text[resume:]}",
            summary,
            removes="\n".join([old_marker, escaped, *ours]),
            adds=f"{marker}\n{body}",
        )

    def put_first(
        self, text: str | None, body: str, summary: str, attributes: Mapping[str, str] | None = None
    ) -> Change:
        """Like `put`, for a page whose markup is trusted. All else goes below the block, as plain text."""
        block = self.put(None, body, summary, attributes=attributes)
        if text in (None, block.text):
            return block
        change = self.put(text, body, summary, attributes=attributes)
        theirs = change.text.replace(change.adds, "", 1).replace(_END, "", 1).strip()
        escaped = "".join(character for character in theirs if character in _MARKUP)
        new = f"{block.text}\n\n{escape(theirs, _MARKUP)}"
        return change._replace(text=new, removes=f"{change.removes}\n{escaped}")

    def _contents(self, text: str, marker: re.Match[str]) -> tuple[list[str], list[str], str | None, int]:
        """The marker's hashes, the block's lines, its closing marker if any, and where the page goes on."""
        hashes = re.findall("." * _HASH_LENGTH, dict(_ATTRIBUTE.findall(marker[1])).get("lines", ""))
        end = _ANY_END.search(text, marker.end())
        stop, resume = end.span() if end else (_section_end(text, marker.end(), set(hashes)),) * 2
        lines = text[marker.end() : stop].removeprefix("\n").removesuffix("\n").split("\n")
        return hashes, lines, end[0] if end else None, resume

    def _opening(self, attributes: Iterable[tuple[str, object]]) -> str:
        return f"<!-- wikibot {self.name} {' '.join(f'{name}={value}' for name, value in attributes)} -->"

    def _marker(self, text: str) -> re.Match[str] | None:
        return re.search(rf"<!-- wikibot {self.name} (format=[^<>\n]*) -->", text)


def _hash(line: str) -> str:
    return b64encode(blake2b(line.encode(), digest_size=3).digest(), altchars=b"_.").decode()


def _section_end(text: str, start: int, hashes: set[str]) -> int:
    """Where a block that has lost its closing marker ends at the latest: before a person's heading."""
    foreign = (found for found in _HEADING.finditer(text, start) if _hash(found[0]) not in hashes)
    return start + len(text[start : next((found.start() for found in foreign), len(text))].rstrip("\n"))


def _appear_in_order(lines: list[str], among: list[str]) -> bool:
    remaining = iter(among)
    return all(line in remaining for line in lines)


def _peoples_lines(lines: list[str], present: list[str], ours: list[str]) -> str:
    """The lines that people added or changed. `present` holds the lines' hashes, and `ours` the bot's."""
    if present == ours:
        return ""
    theirs: list[str] = []
    for tag, _, _, start, end in LineMatcher(ours, present).get_opcodes():
        # Bare markup between a person's lines, such as a table's "|-", may be theirs even if it matches.
        if tag != "equal" or (start and not any(map(str.isalnum, "".join(lines[start:end])))):
            theirs += lines[start:end]
    return "".join(f"\n{line}" for line in theirs) if any(map(str.strip, theirs)) else ""


def _inserted(text: str, block: str, heading: str | None) -> str:
    """The page with a new block, under its heading if it has one."""
    if heading:
        # The marker may have been deleted from under the heading.
        if old := re.search(rf"(?m)^== *{re.escape(heading)} *== *$", text[: _visible_end(text)]):
            return f"{text[: old.end()]}\n{block}{text[old.end() :]}"
        block = f"== {heading} ==\n{block}"
    return added(text, block)


def added(text: str, section: str) -> str:
    """The page with a section at its end, or as near to the end as it would still be seen."""
    end = _visible_end(text)
    if end == len(text):
        return f"{text}\n\n{section}" if text.strip() else section
    start = max(
        (match.start() for match in _HEADING.finditer(text, 0, end)), default=text.rfind("\n", 0, end) + 1
    )
    return f"{text[:start]}{section}\n\n{text[start:]}"


def _visible_end(text: str) -> int:
    """Where an unclosed comment or tag starts, which would swallow anything added after it."""
    try:
        found = scan(text)
    except PastLimit as limit:
        raise CannotSave(f"the page is past a limit: {limit}") from None
    return min([*found.open_tags, len(text) if found.open_comment is None else found.open_comment])
