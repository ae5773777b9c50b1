"""Reads ranks and their specialties, such as "Combat +2 (Spears), Craft 1"."""

import re
from collections.abc import Iterator

from wikibot.adoption import phrases
from wikibot.adoption.labels import as_value
from wikibot.adoption.outline import Line
from wikibot.adoption.phrases import DASH, HEDGE, PRICE, SPECIALTY, is_name
from wikibot.adoption.transcript import Transcript
from wikibot.wikitext.markup import is_nothing
from wikibot.wikitext.numbers import FULL_DOTS
from wikibot.words import quoted, squashed

SPECIALTIES = "specialties"
_NAME = r"(?P<name>[^\W\d_]+(?:[ _][^\W\d_]+){0,2}?)"
_BRACKET = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_AFTER_SEPARATOR = re.compile(rf"(?:[,;|/•·.&]|\band| {DASH}(?= )|(?<=[\d)\]{FULL_DOTS}○])) ?(?=\S)")
_COMMENT = re.compile(
    r"(?i)(?:was|raised|up from|bought|max(?:ed)?|from|learn(?:ed|t)|thanks|because|due|s?he|they|i)\b"
)
"""A remark that starts like this names no specialty."""
_SPECIALTY_RANK = re.compile(r"[ :(]+\+?[34]\)?$|(?<=\w) \(\+2\)$")
_NOT_A_FIELD = phrases.any_of(r"\w+(?:ly|ish|taught)|just|only|very|too|bit|little|new|rusty|basics?|so|sort")


class RankReader:
    """Finds the ranks in a line. A line must begin with one, and all that follows is accounted for."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript, self._labels = transcript, transcript.labels
        self.rank = self._labels.rank_pattern
        self._name_first = re.compile(
            rf"(?i){_NAME}\.?(?P<before> ?\([^()\d]*\))?"
            rf"(?P<gap> ?(?:[:=]|(?: ?\.){{2,}}|…+|{DASH}(?=[ +]))? ?)"
            rf"(?P<open>[(\[])?(?P<rank>{self.rank})(?(open)(?:[)\]]|(?P<more>[,;:] )))"
        )
        self._rank_first = re.compile(
            rf"(?i)(?P<rank>{self.rank}) (?:in )?{_NAME}(?= ?(?:$|[^\w ]|and\b|with\b))"
            r"(?P<before>)(?P<gap>)(?P<more>)"
        )

    def match(self, text: str, start: int = 0) -> re.Match[str] | None:
        matches = (pattern.match(text, start) for pattern in (self._name_first, self._rank_first))
        return next((match for match in matches if match and self._labels.rank(match["name"])), None)

    def is_rank_only(self, text: str) -> bool:
        """Whether a text in a list of specialties gives ranks, unlike "Combat (Spears) 4"."""
        return bool((match := self.match(text)) and not match["before"] and match.re is self._name_first)

    def read(self, text: str, line: Line, owner: tuple[str, ...]) -> str | None:
        """Add each rank in the text, and return the name of the last."""
        name = None
        for match, tail in self._statements(text):
            name, rank = self._labels.rank(match["name"]) or "", match["rank"]
            if not self._labels.exact(match["name"]) and not name.startswith(match["name"].lower()):
                self._transcript.remarks.append(f"{quoted(match['name'])} is read as {name.title()}.")
            if re.search(DASH, match["gap"]) and rank[0].isdigit():
                self._transcript.dashed.append(line)
            if match.re is self._name_first and re.match(r"[-–]\d", text[match.end("name") :]):
                self._transcript.doubt(line, "has a dash that may be a minus sign")
            if self._transcript.add(name, rank, line, owner):
                self._tail(name, f"{match['before'] or ''}{'(' * bool(match['more'])}{tail}", line, owner)
        return name

    def _statements(self, text: str) -> Iterator[tuple[re.Match[str], str]]:
        """Yield each rank with the text that stands between it and the next."""
        current = self.match(text)
        for gap in _AFTER_SEPARATOR.finditer(text):
            if not current or gap.start() < current.end():
                continue
            tail = text[current.end() : gap.start()]
            is_enclosed = sum(map(tail.count, "([")) + bool(current["more"]) > sum(map(tail.count, ")]"))
            if not is_enclosed and (following := self.match(text, gap.end())):
                yield current, tail
                current = following
        if current:
            yield current, text[current.end() :]

    def _tail(self, name: str, tail: str, line: Line, owner: tuple[str, ...]) -> None:
        """Account for what follows a rank: its word, its price, a specialty, or a comment."""
        tail = PRICE.sub("", tail)
        outside = _BRACKET.sub("", tail).strip(" ,;.|/•·")
        leading, rest = re.split(r"(?s)^((?: ?[(\[][^()\[\]]*[)\]])*)", tail)[1:]
        for remark in _BRACKET.findall(leading if SPECIALTY.search(outside) else tail):
            self.remark(name, remark, line, owner)
        if SPECIALTY.search(outside):
            rest = re.sub(rf"(?i)^\W*(?:{self.rank}\W+)?(?:with |w/ ?)?(?:an? )?", "", rest)
            self.specialty(rest, name, line, owner)
        elif re.match(rf"(?i)(?::|=|{DASH}+ )|{self.rank}$", outside) and not outside[0].isdigit():
            self.remark(name, re.sub(rf"^(?::|=|{DASH}+ )", "", outside), line, owner, is_likely=False)
        elif tail.startswith(". ") and not HEDGE.search(outside) and not re.search(r"\d", outside):
            self._transcript.prose.append((outside, line))
        elif outside and not phrases.DERIVED.fullmatch(outside):
            self._transcript.doubt(line, f"{quoted(outside)} was not understood")

    def remark(
        self, name: str, text: str, line: Line, owner: tuple[str, ...], *, is_likely: bool = True
    ) -> None:
        """Read a remark on a rank. A short name is a specialty: likely so in brackets or as a bullet."""
        text = PRICE.sub("", text).replace("()", "").strip(" ,;.")
        rank = next((value.raw for value in reversed(self._transcript.values) if value.name == name), "")
        if restated := re.match(rf"(?i)({self.rank})(?:$|[,;] )", text):
            if not self._labels.can_read(name, f"{rank} ({restated[1]})"):
                self._transcript.doubt(line, "gives two ranks")
            text = text[restated.end() :]
        if is_nothing(text) or phrases.DERIVED.fullmatch(text):
            return
        is_bought = self._labels.cost((name, rank)) > 0
        is_comment = _COMMENT.match(text) or (phrases.NEGATION.match(text) and not is_bought)
        if is_comment and not (SPECIALTY.search(text) or HEDGE.search(text)):
            self._transcript.prose.append((text, line))
        elif SPECIALTY.search(text):
            self.specialty(text, name, line, owner)
        elif HEDGE.search(text) or re.search(r"\d", text := _SPECIALTY_RANK.sub("", text)):
            self._transcript.doubt(line, f"{quoted(text)} was not understood")
        elif not is_name(text) or (not is_likely and len(text.split()) > 2 and not text.istitle()):
            self._transcript.prose.append((text, line))
            if is_likely and len(text.split()) < 7 and self._takes_specialty(name):
                self._transcript.doubt(line, f"{quoted(text)} may be a specialty")
        elif self._takes_specialty(name):
            self.specialty(text, name, line, owner)
            # "Society -1 (rude)" and "Combat 1 (barely)" are more likely comments.
            if not (is_likely and is_bought) or "," in text or _NOT_A_FIELD.search(text):
                self._transcript.doubt(line, f"{quoted(text)} is taken as a specialty")

    def specialty(self, text: str, skill: str | None, line: Line, owner: tuple[str, ...]) -> str | None:
        """Add a specialty, and return its skill. `skill` is used unless the text names one."""
        bare = re.sub(r"[ :(=]+\+?\d\)?(?=$|[ ,)])", " ", PRICE.sub("", SPECIALTY.sub(":", text)))
        parts = [part.strip(" ,;.") for part in re.split(rf"[:()\[\]]| {DASH}+ |^{DASH}", bare)]
        parts = list(filter(None, parts))
        if parts and "/" in parts[0] and any(map(self._skill, parts[0].split("/"))):
            parts[:1] = map(str.strip, parts[0].split("/", 1))
        if all(map(is_nothing, parts)):
            return skill
        for part in parts[:2] if len(parts) > 1 else ():
            if named := self._skill(part):
                skill = named
                parts.remove(part)
                break
        names = [name.strip() for name in re.split("[,;]", parts[0])]
        last = self._transcript.values[-1].name if self._transcript.values else ""
        if not skill and (skill := self._skill(last)):
            self._transcript.doubt(line, f"is taken as a specialty in {last.title()}")
        if not skill:
            self._transcript.doubt(line, "does not say which skill has the specialty")
        elif HEDGE.search(text) or not all(map(is_name, names)) or squashed(names[0]) == squashed(skill):
            self._transcript.doubt(line)
        else:
            for name in names:
                self._transcript.add(SPECIALTIES, as_value(f"{skill.title()} ({name})"), line, owner)
            if any(map(is_name, parts[1:])):
                self._transcript.doubt(line, "may name more than one specialty")
            self._transcript.prose += [(part, line) for part in parts[1:]]
        return skill

    def _skill(self, text: str) -> str | None:
        name = self._labels.rank(text.strip())
        return name if name and self._takes_specialty(name) else None

    def _takes_specialty(self, name: str) -> bool:
        return self._labels.can_read(SPECIALTIES, f"{name} (Knots)")
