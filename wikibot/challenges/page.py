"""A page's challenges and sections, and its text with some of them changed."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Mapping

from wikibot.challenges.records import ChallengeCall, ChallengeRecord, as_value, challenge_calls
from wikibot.wikitext.dialect import Dialect
from wikibot.wikitext.markup import display_text
from wikibot.wikitext.quoting import one_line
from wikibot.wikitext.scanner import blank_out, scan
from wikibot.words import shortened

_HEADING = re.compile(r"^=[^\n]+=[ \t]*$", re.MULTILINE)
Section = int | str
"""A section's place on the page, where the lead is 0; or the name of one that the page has lost."""


class ScenePage:
    """A page's text with its challenges and its sections. Raises PastLimit if it cannot be read."""

    def __init__(self, text: str, dialect: Dialect) -> None:
        self.text, self._dialect = text, dialect
        found = scan(text, dialect.tags)
        self.calls = challenge_calls(text, found, dialect)
        self._end = len(text) if found.open_comment is None else found.open_comment
        headings = list(_HEADING.finditer(blank_out(text, found.inert)))
        self._starts = [heading.start() for heading in headings]
        self._names = ["", *(shortened(one_line(display_text(h[0].strip("= \t"))), 100) for h in headings)]

    def section_of(self, call: ChallengeCall) -> int:
        return bisect(self._starts, call.call.start)

    def section_called(self, name: str) -> Section:
        return {each: place for place, each in enumerate(self._names)}.get(name, name)

    def name_of(self, section: Section) -> str:
        return section if isinstance(section, str) else self._names[section]

    def is_settled(self, own: Iterable[ChallengeRecord], known: Mapping[str, ChallengeRecord]) -> bool:
        """Whether it shows exactly these records and needs no edit, so that its history can go unread."""
        shown = Counter(call.record for call in self.calls if call.record)
        others = (call for call in self.calls if not call.record)
        return shown == Counter(own) and not any(
            call.is_pending or (call.claims_answer and call.text != unverified(call, known))
            for call in others
        )

    def rewritten(
        self, texts: Mapping[ChallengeCall, str], added: Mapping[Section, list[str]], on_top: bool = False
    ) -> str:
        """The text with these calls replaced, and with lines added at the ends of sections."""
        ends = [*self._starts, self._end]
        edits = [(call.call.start, call.call.end, text) for call, text in texts.items()]
        for section, lines in sorted(added.items(), key=lambda item: isinstance(item[0], str)):
            at = ends[section] if isinstance(section, int) else self._end
            heading = [f"== {as_value(section)} =="] if isinstance(section, str) else []
            if on_top or any(call.call.start < at < call.call.end for call in self.calls):
                at, heading = 0, []
            before = "\n" if at and self.text[at - 1] != "\n" else ""
            edits.append((at, at, before + "".join(f"{line}\n" for line in (*heading, *lines))))
        pieces, position = [], 0
        for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self.text[position:start], text]
            position = end
        return "".join([*pieces, self.text[position:]])


def unverified(call: ChallengeCall, known: Mapping[str, ChallengeRecord]) -> str:
    """The text of a call that looks answered, but is not the place of a record."""
    record = known.get(call.arguments.get("id", ""))
    arguments = {name: value for name, value in call.arguments.items() if name != "unverified"}
    return call.marked(unverified="copy" if record and record.arguments == arguments else "typed")
