"""The part of a shared page that is the bot's own. Whatever people write, inside it or around it, is kept.

The opening marker holds a short hash of each line that the bot wrote. That tells its lines from a person's
without asking the wiki for history.
"""

import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from hashlib import blake2b

from wikibot.wiki.edits import CannotSave
from wikibot.wikitext.scanner import PastLimit, scan

FORMAT = 1
_HASH_LENGTH = 4
_END = "<!-- wikibot end: replies and other text go below this line -->"
_ANY_END = re.compile(r"<!-- wikibot end\b[^>\n]*-->")
_HEADING = re.compile(r"^=+[^\n]*=[ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    name: str

    def attributes(self, text: str | None) -> dict[str, str] | None:
        """What the marker holds, or None when the page has no such block."""
        marker = self._marker(text or "")
        return dict(re.findall(r"(\w+)=(\S*)", marker[1])) if marker else None

    def put(
        self,
        text: str | None,
        body: str,
        *,
        heading: str | None = None,
        attributes: Mapping[str, str] | None = None,
    ) -> str:
        """The page with this body in the block."""
        text, lines = text or "", body.split("\n")
        values = {"format": FORMAT, **(attributes or {}), "lines": "".join(map(_hash, lines))}
        marker = (
            f"<!-- wikibot {self.name} {' '.join(f'{name}={value}' for name, value in values.items())} -->"
        )
        block = f"{marker}\n{body}\n{_END}"
        old = self._marker(text)
        if old is None:
            return _inserted(text, block, heading)
        stored = self.attributes(text) or {}
        if stored.get("format", "").isdecimal() and int(stored["format"]) > FORMAT:
            raise CannotSave(f"its {self.name} was written by a newer version of wikibot")
        if end := _ANY_END.search(text, old.end()):
            inside, after = text[old.end() : end.start()], text[end.end() :]
        else:
            inside, after = text[old.end() :], ""
        theirs = _not_ours(inside.removeprefix("\n").removesuffix("\n").split("\n"), stored.get("lines", ""))
        return f"{text[: old.start()]}{block}{theirs}{after}"

    def _marker(self, text: str) -> re.Match[str] | None:
        return re.search(rf"<!-- wikibot {self.name} (format=[^>\n]*) -->", text)


def _hash(line: str) -> str:
    return b64encode(blake2b(line.encode(), digest_size=3).digest(), altchars=b"_.").decode()


def _not_ours(lines: list[str], hashes: str) -> str:
    ours = [hashes[start : start + _HASH_LENGTH] for start in range(0, len(hashes), _HASH_LENGTH)]
    present = list(map(_hash, lines))
    if present == ours:
        return ""
    changes = SequenceMatcher(None, ours, present).get_opcodes()
    theirs = "\n".join(
        line for tag, _, _, start, end in changes if tag != "equal" for line in lines[start:end]
    )
    return f"\n{theirs}" if theirs.strip() else ""


def _inserted(text: str, block: str, heading: str | None) -> str:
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
