"""Checks a page as a whole, once its lines are read, for signs that the reading is incomplete."""

import re
from collections.abc import Iterator
from dataclasses import replace

from wikibot.adoption import phrases
from wikibot.adoption.labels import Topic
from wikibot.adoption.outline import Line
from wikibot.adoption.totals import AWARD, DATE
from wikibot.adoption.transcript import Transcript
from wikibot.games.model import Trait
from wikibot.games.reading.assembly import Sheet
from wikibot.words import fold, listed, quoted

_WHOLE_PAGE = Line(0, "")
_AMOUNT = re.compile(
    r"(?i)(?:\d|\b(?:one|two|three|a)) ?(?:more |extra )?(?:bps?|xp|build points?|pts)\b|\d points?\b"
    r"|\b(?:bps?|xp|build points|experience|(?<!\ba )fortune|points (?:spent|earned|used|left))\b(?! mod)"
    r"\W{0,3}(?:\w+ ){0,3}\W?\d\d?\b|\b(?:one|two|three|four|five|\d) (?:time|tp|staff) (?:award|grant)"
    r"|\b(?:spent|earned):? (?:\d\d?|ten|eleven|twelve|\w+teen|twenty)\b(?! (?!as|plus|points|pts|bps)\w+s\b)"
    r"|\d (?:spent|earned|unspent|fortune)|\b(?:spent|earned) (?:\w+ ){1,2}(?:bps?|points?)\b"
)
_CHANGES = "raised?|bought|purchased?|increased|bumped|picked up|added"
_CHANGE = phrases.any_of(_CHANGES + "|lowered|points?|ranks?")
_DONE = phrases.any_of(_CHANGES + "|took|got|gained|learn(?:ed|t)|update|edit|spent|now|start(?:ed|ing)")
_WISHED = re.compile(phrases.WISH.pattern + r".*?(?=\b(?:but|so|though|with|has|have|is)\b|[;)]|$)")
_LOOSE_RANK = re.compile(r"(?<![\w.,])[1-5]\b(?!,\d| (?!as\b|is\b|plus|dots|levels)[a-z]+s\b| of the)")
_WORKED_ROLL = re.compile(r"\b10 ?\+ ?[A-Z\d].*\+")
_BOUGHT = r"(?:bought|purchased|picked up) (?!the )(?-i:[A-Z])"
_UPDATE = re.compile(r"(?i)^(?:update|edit)s?\b.*\b(?:bought|took|learn|added|now)|" + _BOUGHT)
_AGAINST = phrases.any_of(r"(?:distrust|fear|hate|hunt|dislike|disclaim|avoid)s|against|by the|afraid of")
_KINDS = {
    "sorcery": re.compile(r"(?i:sorcery|(?:(?<=is a )|(?<!\ba ))sorcer(?:er|ess)\b)|[Pp]ath of [A-Z]\w+"),
    "psionics": re.compile(r"(?i)\b(?:psion|telepath|telekine|clairvoy|precog)\w*"),
    "specialties": re.compile(r"(?i)\bspecial(?:i?t|i[sz])\w+"),
    "powers": re.compile(r"(?i:\((?:power|spell|gift|endowment|enchant\w+)\b)|the (?:spell|power) [A-Z]\w+"),
    "race": re.compile(r"(?i:\btrue race\b|\bbloodline\b|\bfae\b)|\bTrue [A-Z]\w+"),
}
"""Words by which prose may tell of a purchase. They matter when the sheet has none of that kind."""
_MISREAD = (
    "too-many-specialties",
    "power-needs-sorcery",
    "power-needs-psionics",
    "unlisted-name",
    "price-differs",
)
_SOMEONE = re.compile(r"(?!The |Good |Bad )[A-Z]\w+(?: [A-Z]\w+)*(?:,? the .*| \(.*)?|(?:Her|His|My) \w+")
"""Matches a heading that may be the name of another character."""


def check_layout(transcript: Transcript, template: Sheet) -> None:
    """Doubt a page that may hold more than one character or version, or whose dashes may be minus signs."""
    labels, parts = transcript.labels, dict[tuple[str, ...], list[Trait]]()
    for value in transcript.values:
        sheet = labels.read((value.name, value.raw))
        if value.name not in labels.layout.texts and (labels.system.spent(sheet.build) or _ranks(sheet)):
            parts.setdefault(value.owner, []).extend(labels.traits(value.name, value.raw))
    if _ranks(template):
        parts.setdefault((), []).extend(trait for trait in template.build.values() if trait.line)
    # A heading that is the character's own name sets nothing apart, unless there is another like it.
    named = [o for o in parts if o and {*re.findall(r"\w+", fold(" ".join(o)))} <= transcript.own_name]
    if len(named) == 1:
        parts.setdefault((), []).extend(parts.pop(named[0]))
    parts = {o: part for o, part in parts.items() if not o or any(t not in parts.get((), ()) for t in part)}
    # Attributes and skills under two headings are one sheet, and so are strengths and weaknesses.
    groups = [g for part in parts.values() for g in {(trait.kind, trait.level < 0) for trait in part}]
    keys = [key for part in parts.values() for key in {trait.key for trait in part}]
    is_named = any(_SOMEONE.fullmatch(o[-1]) or phrases.OTHERS.search(o[-1]) for o in parts if o)
    is_stray = () in parts and any(sum(trait.ranked for trait in parts[o]) < 2 for o in parts if o)
    if len(parts) > 1 and (is_named or is_stray or len(groups) > len({*groups}) or len(keys) > len({*keys})):
        places = listed(sorted(quoted(owner[-1]) for owner in parts if owner))
        reason = f"Some purchases stand apart, under {places}. A page holds one character, with one sheet"
        (transcript.hold if len(keys) > len({*keys}) else transcript.doubt)(_WHOLE_PAGE, reason)
    ranks = [value for value in transcript.values if value.name in labels.layout.ranks]
    for line in transcript.dashed if len(transcript.dashed) < max(3, len(ranks) / 2) else ():
        transcript.doubt(line, "has a dash that may be a minus sign")
    if len(transcript.outdated) * 2 > len(transcript.values) * 3 and not _ranks(template):
        transcript.hold(transcript.outdated[0].line, "is marked as old, but no full sheet is newer")


def _ranks(sheet: Sheet) -> list[int]:
    return [trait.level for trait in sheet.build.values() if trait.ranked and trait.line]


class ProseCheck:
    """Searches the text that gave nothing for a price, or for a trait that the sheet lacks."""

    def __init__(self, transcript: Transcript, sheet: Sheet) -> None:
        self._transcript, self._labels, self._sheet = transcript, transcript.labels, sheet
        self._levels = {fold(_own_name(trait)): trait.level for trait in sheet.build.values() if trait.name}
        names, rank = "|".join(map(re.escape, self._labels.layout.ranks)) or "(?!)", self._labels.rank_pattern
        self._names = phrases.any_of(names)
        self._ranked = re.compile(
            rf"(?i)\b({names})\b\W{{0,3}}?(?:(?:from )?{rank} ?(?:to|→|-+>) ?"
            rf"|(?:(?:is|of|at|to|up|now|score|rank)\b\W+?){{0,3}})({rank})"
            rf"|(?<!\w)({rank}) (?:(?:in|at|to|both) ){{0,2}}({names})\b"
        )
        self.named: set[str] = set()
        """The traits to which the prose seems to give a rank that the sheet does not."""

    def run(self) -> None:
        transcript = self._transcript
        for text, whole in transcript.prose:
            for sentence in re.split(r"(?<=[a-z)][.!?]) (?=[A-Z])", text):
                line = replace(whole, text=sentence)
                self._check_ranks(line, sentence if _DONE.search(sentence) else _WISHED.sub("", sentence))
                self._check_purchases(line)
        for line in transcript.spending:
            # "Raised Combat to 2" must not go beyond the sheet, and "Bought Telepathy" must be on it.
            is_beyond = any(said > level for match, _, said, level in self._ranks_in(line.text) if match[1])
            if is_beyond or not self._is_on_sheet(line.text):
                transcript.doubt(line, "may be a purchase that the sheet lacks")
        for name, _, line in transcript.figures:
            if name == AWARD and self._is_on_sheet(line.text) and "+" not in line.text:
                transcript.hold(line, "may be an award or a purchase")

    def _ranks_in(self, text: str) -> Iterator[tuple[re.Match[str], str, list[int], list[int]]]:
        """Yield each mention of a rank, with the trait's name, the rank given and the sheet's rank."""
        for match in self._ranked.finditer(text):
            name = fold(match[1] or match[4])
            said = _ranks(self._labels.read((name, match[2] or match[3])))
            yield match, name, said, [self._levels.get(name, 0)]

    def _check_ranks(self, line: Line, text: str) -> None:
        is_history = bool(_CHANGE.search(text) or _DONE.search(text) or DATE.match(text))
        # A change may be newer than the page's totals, so they do not settle it.
        doubt = self._transcript.hold if is_history else self._transcript.doubt
        for match, name, said, level in self._ranks_in(text):
            # "Her health is poor" is plain English, unlike "Her Health is Weak".
            is_plain = match[0].islower() and not re.search(r"\d", match[0])
            # "Raised Combat to 1" may be a step on the way to the sheet's rank.
            is_step = re.search(_CHANGES, text.lower()) and "+" not in match[0] and [0] < said < level
            if not (is_plain or is_step or said == level):
                self.named.add(name)
                doubt(line, f"may give a rank in {name.title()}")
        # In "bought +1 Combat", the figure may be an increase even if it equals the sheet's rank.
        rest = self._ranked.sub(lambda match: match[0] * bool(is_history and match[3]), text)
        words = self._names.findall(rest)
        # A trait's name in lower case may be plain English, and "3 years" is no rank.
        is_ranked = any(map(str.istitle, words)) and (_CHANGE.search(text) or _LOOSE_RANK.search(rest))
        is_bought = re.search(rf"(?i)\b(?:{_CHANGES}|lowered)\b(?! (?:by|in|as)\b)|\bpoints?\b", text)
        if words and (is_ranked or is_bought) and not _WORKED_ROLL.search(text):
            self.named.update(map(fold, words))
            self._transcript.doubt(line, f"may give a rank in {words[0].title()}")
        if self._labels.system.earning and phrases.BONUS.search(rest) and not _WORKED_ROLL.search(text):
            doubt(line, "may give a price, a bonus or a total")

    def _check_purchases(self, line: Line) -> None:
        text, doubt = line.text, self._transcript.doubt
        if self._labels.system.earning and _AMOUNT.search(text):
            self._transcript.hold(line, "may give a price, a bonus or a total")
        if _UPDATE.search(text) and not self._is_on_sheet(text):
            doubt(line, "may be a purchase that the sheet lacks")
        if line.kind == "item" and line.links and not self._labels.meaning(line.links[0]):
            # "[[Osk]] - a sorcerer" describes someone else.
            text = re.sub(rf"^{re.escape(line.links[0])}(?::| [-–—]) (?:an? )?\w+", "", text)
        for clause in re.split(r"[.;,]| but ", re.sub(r'["“][^"”]*["”]', "", text)):
            is_denied = any(pattern.search(clause) for pattern in (phrases.NEGATION, phrases.WISH, _AGAINST))
            for name, pattern in _KINDS.items() if not is_denied else ():
                if (word := pattern.search(clause)) and self._is_new(name, text):
                    doubt(line, f"mentions {quoted(word[0].strip('('))}, which was not read as a purchase")

    def _is_on_sheet(self, text: str) -> bool:
        words = fold(re.sub(r"[.,:;()]", " ", text))
        return any(level and f" {name} " in f" {words} " for name, level in self._levels.items())

    def _is_new(self, name: str, text: str) -> bool:
        """Whether the sheet may lack the purchase, of this list or field, that a sentence mentions."""
        labels, sheet = self._labels, self._sheet
        if name in (texts := labels.layout.texts):
            return not labels.cost(*((v.name, v.raw) for v in sheet.values.values() if v.name in texts))
        if name == "specialties" and (skills := self._names.findall(text)):
            return not any(fold(skill) in fold(self._transcript.fields().get(name, "")) for skill in skills)
        kinds = {t.kind for t in labels.traits(name, "Combat (Knots)" if name == "specialties" else "Knots")}
        return name == "powers" or bool(kinds and kinds.isdisjoint(t.kind for t in sheet.build.values()))


def check_build(transcript: Transcript, sheet: Sheet) -> None:
    """Doubt a build whose faults suggest that the text was misread, such as a spell with no path."""
    system, fields = transcript.labels.system, transcript.fields()
    codes = _MISREAD + ("ability-without-order",) * bool(transcript.labels.cost(("orders", "Knots")))
    for finding in (*sheet.findings, *(f for f in system.check(sheet.build, None) if f.code in codes)):
        if finding.field in fields:
            transcript.doubt(_WHOLE_PAGE, finding.message.rstrip("."))
    if system.earning and not _ranks(sheet):
        transcript.doubt(_WHOLE_PAGE, "No ranks were read from the page")


def check_transclusions(root: Line, transcript: Transcript, title: str) -> None:
    """Doubt another page that is shown within this one, if its name suggests part of a sheet."""
    for line in root.walk():
        for call in line.templates:
            folder, slash, name = call.name.lstrip(":").rpartition("/")
            is_sheet = transcript.labels.meaning(name) not in (None, Topic.BIOGRAPHY)
            if slash and folder not in ("", title) and is_sheet:
                transcript.hold(replace(line, text=call.name), "is another page, which was not read")


def is_retired(root: Line, transcript: Transcript, title: str) -> bool:
    """Look for a template, a category or a sentence that retires the character. Doubt one that only may."""
    calls = [(line, call.name.removeprefix("Category:")) for line in root.walk() for call in line.templates]
    lines = [replace(line, text=name, kind="box") for line, name in calls]
    # What follows a link, or stands in a list of people, is about someone else.
    jobs = [line for line in root.walk() if re.fullmatch(r"(?i)(?:occupation|job|profession):?", line.text)]
    in_story = {child for line in jobs for child in line.children if phrases.RETIRED.search(child.text)}
    lines += (line for line in root.walk() if line not in in_story and not _is_about_another(line, title))
    marks = [line for line in lines if any(p.search(line.text) for p in (phrases.RETIRED, phrases.RETIRING))]
    is_active = any(phrases.ACTIVE.search(line.text) for line in lines)
    # A heading such as "Retired" may stand over a list of other characters.
    if not is_active and any(all(c.kind != "item" for c in line.children) for line in marks):
        return True
    for line in marks or ([] if is_active else lines):
        if marks or phrases.OUT_OF_PLAY.search(line.text):
            transcript.hold(line, "may mean that the character is not in play")
    return False


def _is_about_another(line: Line, title: str) -> bool:
    before = re.split(r"(?i)retire|dead|deceased|no longer|out of play|hiatus", line.text)[0]
    is_listed = line.kind == "item" and not re.match(r"(?i)status|retired|this character", line.text)
    return is_listed or any(link in before.split(". ")[-1] for link in line.links if link != title)


def _own_name(trait: Trait) -> str:
    """A specialty goes by its narrow field, and not by its skill."""
    return trait.detail if trait.kind == "specialty" else trait.name
